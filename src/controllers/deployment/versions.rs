//! A Deployment's ReplicaSets: making them, bringing an old one back, and cleaning them up.

use crate::api::json::from_labels;
use crate::api::selector::Requirement;
use crate::api::{Json, SetKind};
use crate::cluster::{Cluster, HASH_LABEL, LAST_APPLIED};
use crate::controllers::history::{self, LabelValue};
use crate::controllers::replica_set::{DESIRED_REPLICAS, MAX_REPLICAS, REVISION};
use crate::model::SetId;

/// The numbers that a ReplicaSet had before, with commas between them.
const REVISION_HISTORY: &str = "deployment.kubernetes.io/revision-history";
const REVISION_HISTORY_BYTES: usize = 2000;

/// Annotations that neither pass from a workload to its version nor come back on an undo.
pub fn is_bookkeeping(key: &str) -> bool {
    let keys = [
        LAST_APPLIED,
        REVISION,
        REVISION_HISTORY,
        DESIRED_REPLICAS,
        MAX_REPLICAS,
        "deprecated.deployment.rollback.to",
    ];
    keys.contains(&key)
}

/// The ReplicaSet for the Deployment's template, if it exists. It is made the latest and brought up to date.
pub fn find_new_set(cluster: &mut Cluster, id: SetId) -> Option<SetId> {
    let new_set = cluster.newest_version(id)?;
    let was = cluster[new_set].revision;
    history::make_latest(cluster, id, new_set);

    let is_renumbered = cluster[new_set].revision != was;
    if is_renumbered && was > 0 {
        remember_revision(cluster, new_set, was);
    }
    if is_renumbered || cluster[id].status.observed != cluster[id].generation {
        history::copy_annotations(cluster, id, new_set);
        copy_min_ready(cluster, id, new_set);
    }
    Some(new_set)
}

/// Makes the ReplicaSet for the Deployment's template, with no replicas.
pub fn create_new_set(cluster: &mut Cluster, id: SetId) -> SetId {
    let deployment = &cluster[id];
    let selector = cluster[deployment.object].doc.at("spec.selector");
    let mut draft = history::draft(
        cluster,
        id,
        SetKind::ReplicaSet,
        HASH_LABEL,
        LabelValue::Hash,
    );
    let hash = draft.pod_labels.value(HASH_LABEL).unwrap_or_default();

    draft
        .doc
        .put("spec.template", deployment.template.doc.clone());
    draft.doc.put(
        "spec.template.metadata.labels",
        from_labels(&draft.pod_labels),
    );
    draft.doc.put("spec.selector", selector.clone());
    draft
        .doc
        .put_key("spec.selector.matchLabels", HASH_LABEL, hash);
    draft.selector.0.push(Requirement::equals(HASH_LABEL, hash));

    let new_set = history::create(cluster, draft);
    copy_min_ready(cluster, id, new_set);
    new_set
}

fn copy_min_ready(cluster: &mut Cluster, id: SetId, new_set: SetId) {
    const PATH: &str = "spec.minReadySeconds";

    let seconds = cluster[cluster[id].object].doc.at(PATH).clone();
    let doc = cluster.doc_mut(cluster[new_set].object);
    if seconds.is_null() {
        doc.take_at(PATH);
    } else {
        doc.put(PATH, seconds);
    }
    cluster.set_min_ready(new_set, cluster[id].min_ready());
}

fn remember_revision(cluster: &mut Cluster, set: SetId, revision: u32) {
    let doc = cluster.doc_mut(cluster[set].object);
    let earlier = doc.at("metadata.annotations")[REVISION_HISTORY].text("");
    let all = format!("{earlier},{revision}");

    // The oldest numbers make room.
    let mut kept = all.as_str();
    while kept.starts_with(',') || kept.len() > REVISION_HISTORY_BYTES {
        kept = kept.split_once(',').map_or("", |(_, rest)| rest);
    }
    doc.put_key("metadata.annotations", REVISION_HISTORY, kept);
}

/// An old set that still has pods counts toward the limit and stays, and no other goes in its place.
pub fn prune(cluster: &mut Cluster, id: SetId, new_set: Option<SetId>, limit: u32) {
    let Some(mut old) = history::overfull(cluster, id, new_set, limit) else {
        return;
    };

    old.truncate(old.len().saturating_sub(limit as usize));
    old.retain(|set| cluster[*set].replicas == 0 && cluster[*set].tally.active == 0);
    history::prune(cluster, old, limit);
}
