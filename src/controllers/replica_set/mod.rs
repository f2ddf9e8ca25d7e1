//! ReplicaSets, which keep the number of active pods at `replicas`. Upstream: `replicaset/replica_set.go`.

mod ranking;
mod sync;

use super::conditions::Conditions;
use super::{Controller, KindStatus, Layout, Pacing, Profile, Rounding, manifest, ownership};
use crate::api::{Check, Json, SetKind, WorkloadRules};
use crate::cluster::{Cluster, PodChange, Policy, Set};
use crate::model::SetId;
use ranking::Ranking;
use serde_json::Value;
use std::any::Any;
use std::rc::Rc;

/// The annotation that numbers a Deployment's ReplicaSets.
pub const REVISION: &str = "deployment.kubernetes.io/revision";
pub const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
pub const MAX_REPLICAS: &str = "deployment.kubernetes.io/max-replicas";

static PROFILE: Profile = Profile {
    version_kind: None,
    version_label: None,
    scales: true,
    pauses: false,
    has_deadline: false,
    strategy_path: None,
    strategies: &[],
    default_strategy: None,
    pacing: Pacing::None,
    unavailable_rounding: Rounding::Down,
    layout: Layout::Versions,
};

#[derive(Clone, Default)]
pub struct State {
    pub sized_for: Option<SizedFor>,
    /// Dropped when one of its active pods changes.
    ranking: Option<Ranking>,
}

/// What its Deployment wanted when it last resized it.
#[derive(Clone, Copy, PartialEq)]
pub struct SizedFor {
    /// The `desired-replicas` annotation.
    pub desired: u32,
    /// The `max-replicas` annotation.
    pub ceiling: u32,
}

pub fn sized_for(set: &Set) -> Option<SizedFor> {
    set.state::<State>().sized_for
}

/// Writes the `revision` annotation of a ReplicaSet or a Deployment, once it has a number.
pub fn annotate_revision(set: &Set, doc: &mut Value) {
    if set.revision > 0 {
        annotate(doc, REVISION, set.revision);
    }
}

fn annotate(doc: &mut Value, key: &str, number: u32) {
    doc.put_key("metadata.annotations", key, number.to_string());
}

fn annotated(doc: &Value, key: &str) -> Option<u32> {
    doc.at("metadata.annotations")[key].text("").parse().ok()
}

pub struct ReplicaSet;

impl WorkloadRules for ReplicaSet {
    fn fill_defaults(&self, doc: &mut Value) {
        manifest::fill_defaults(&PROFILE, doc);
    }

    fn validate(&self, check: &mut Check, live: Option<&Value>) {
        check.workload(SetKind::ReplicaSet);
        check.selector_is_unchanged(live);
    }
}

impl Policy for ReplicaSet {
    fn new_state(&self) -> Rc<dyn Any> {
        Rc::new(State::default())
    }

    fn written(&self, cluster: &mut Cluster, id: SetId, doc: &Value) {
        let sizes = annotated(doc, DESIRED_REPLICAS).zip(annotated(doc, MAX_REPLICAS));
        let set = &mut cluster[id];
        set.revision = annotated(doc, REVISION).unwrap_or(0).min(i32::MAX as u32);
        set.state_mut::<State>().sized_for =
            sizes.map(|(desired, ceiling)| SizedFor { desired, ceiling });

        ownership::offer_version(cluster, id);
    }

    fn overlay(&self, set: &Set, doc: &mut Value) {
        doc.put("spec.replicas", set.replicas);
        annotate_revision(set, doc);
        if let Some(sized_for) = sized_for(set) {
            annotate(doc, DESIRED_REPLICAS, sized_for.desired);
            annotate(doc, MAX_REPLICAS, sized_for.ceiling);
        }
    }

    /// Alone among the kinds, it wakes at the very moment that a pod becomes available.
    fn pod_changed(&self, cluster: &mut Cluster, id: SetId, change: PodChange) {
        if cluster[change.pod].is_active() {
            cluster[id].state_mut::<State>().ranking = None;
        }
        cluster.agenda.enqueue(id);
    }

    fn orphaned(&self, cluster: &mut Cluster, id: SetId) {
        ownership::offer_version(cluster, id);
    }
}

impl Controller for ReplicaSet {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn claim(&self, cluster: &mut Cluster, id: SetId) {
        ownership::claim_pods(cluster, id, ownership::selects);
    }

    fn sync(&self, cluster: &mut Cluster, id: SetId) {
        sync::sync(cluster, id);
    }

    fn recount(&self, cluster: &mut Cluster, id: SetId) {
        sync::recount(cluster, id);
    }

    fn kind_status(&self, _set: &Set) -> KindStatus {
        KindStatus::ReplicaSet
    }

    fn conditions(&self, set: &Set) -> Conditions {
        Conditions {
            replica_failure: set.status.failure.clone(),
            ..Conditions::default()
        }
    }
}
