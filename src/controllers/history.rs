//! What all kinds with versions share: naming them, numbering them and cleaning them up.

use crate::api::json::from_labels;
use crate::api::{Json, SetKind};
use crate::cluster::{Cluster, NewVersion, Origin};
use crate::model::{Fact, SetId, order, random};
use serde_json::{Value, json};

/// What a version's label holds.
#[derive(Clone, Copy)]
pub enum LabelValue {
    /// `5d8f7c9b4`.
    Hash,
    /// `web-5d8f7c9b4`.
    Name,
}

/// The version that a workload's template needs, with its name, number and labels.
pub fn draft(
    cluster: &Cluster,
    workload: SetId,
    kind: SetKind,
    label: &str,
    value: LabelValue,
) -> NewVersion {
    let set = &cluster[workload];
    let hash = unused_hash(cluster, workload, kind);
    let name = format!("{}-{hash}", set.name);

    let mut pod_labels = set.template.labels.clone();
    let value = match value {
        LabelValue::Hash => hash,
        LabelValue::Name => name.clone(),
    };
    pod_labels.insert(label.to_owned(), value);

    NewVersion {
        kind,
        name,
        origin: Origin {
            workload,
            revision: next_revision(cluster, workload, None),
        },
        doc: json!({"metadata": {"labels": from_labels(&pod_labels)}}),
        pod_labels,
        selector: set.selector().clone(),
    }
}

/// Like upstream's `collisionCount`, this moves on to another hash while the name is taken.
fn unused_hash(cluster: &Cluster, workload: SetId, kind: SetKind) -> String {
    let set = &cluster[workload];
    let mut seed = set.template.name_seed();
    loop {
        let hash = random::template_hash(seed);
        let name = format!("{}-{hash}", set.name);
        if cluster.set_named(kind, &set.namespace, &name).is_none() {
            return hash;
        }
        seed = seed.wrapping_add(1);
    }
}

/// Stores a drafted version as its workload's latest.
pub fn create(cluster: &mut Cluster, draft: NewVersion) -> SetId {
    let Origin { workload, revision } = draft.origin;
    let version = cluster.add_version(draft);
    copy_annotations(cluster, workload, version);
    renumber(cluster, workload, version, revision);
    cluster[workload].revision = revision;
    version
}

/// Copies a workload's annotations, such as its change cause, to a version.
pub fn copy_annotations(cluster: &mut Cluster, workload: SetId, version: SetId) {
    let source = cluster[cluster[workload].object].doc.clone();
    let doc: &mut Value = cluster.doc_mut(cluster[version].object);
    for (key, value) in source.entries("metadata.annotations") {
        if !super::is_bookkeeping(key) {
            doc.put_key("metadata.annotations", key, value.clone());
        }
    }
}

/// Makes a version its workload's latest. An earlier one that is wanted again gets the next number.
pub fn make_latest(cluster: &mut Cluster, workload: SetId, version: SetId) {
    let revision = next_revision(cluster, workload, Some(version));
    if cluster[version].revision < revision {
        renumber(cluster, workload, version, revision);
    }
    cluster[workload].revision = cluster[version].revision;
}

fn renumber(cluster: &mut Cluster, workload: SetId, version: SetId, revision: u32) {
    let was = Some(cluster[version].revision).filter(|was| *was > 0);
    cluster[version].revision = revision;
    cluster.record(Fact::Revised {
        workload,
        version,
        revision,
        was,
    });
}

fn next_revision(cluster: &Cluster, workload: SetId, newest: Option<SetId>) -> u32 {
    let revisions = old_versions(cluster, workload, newest).map(|old| cluster[old].revision);
    1 + revisions.max().unwrap_or(0)
}

fn old_versions(
    cluster: &Cluster,
    workload: SetId,
    newest: Option<SetId>,
) -> impl Iterator<Item = SetId> {
    let versions = cluster[workload].versions.iter().copied();
    versions.filter(move |version| Some(*version) != newest)
}

/// All the old versions, lowest revision first, if there are more of them than `limit`.
///
/// The kinds differ in whether a version in use counts toward the limit, and whether another goes
/// in its place, so each chooses among these for itself.
pub fn overfull(
    cluster: &Cluster,
    workload: SetId,
    newest: Option<SetId>,
    limit: u32,
) -> Option<Vec<SetId>> {
    let old_count = cluster[workload]
        .versions
        .len()
        .saturating_sub(usize::from(newest.is_some()));
    if old_count <= limit as usize {
        return None;
    }

    let mut old: Vec<SetId> = old_versions(cluster, workload, newest).collect();
    order::sort_by_key(&mut old, |version| cluster[*version].revision);
    Some(old)
}

/// Deletes versions because of `revisionHistoryLimit`.
pub fn prune(cluster: &mut Cluster, versions: Vec<SetId>, limit: u32) {
    for version in versions {
        cluster.record(Fact::Pruned {
            version,
            revision: cluster[version].revision,
            limit,
        });
        cluster.discard(cluster[version].object);
    }
}
