//! Deployments, which move replicas between ReplicaSets. They see those sets' sizes and status, not their pods.
//! Upstream: `pkg/controller/deployment`.

mod progress;
mod recreate;
mod rolling;
mod scaling;
mod spec;
mod sync;
mod versions;

pub use versions::is_bookkeeping;

use super::conditions::{Conditions, Progressing};
use super::{
    Controller, KindStatus, Layout, Pacing, Profile, Rounding, manifest, ownership, replica_set,
};
use crate::api::{Amount, Check, Json, SetKind, Strategy, StrategyType, WorkloadRules};
use crate::cluster::{Cluster, Condition, HASH_LABEL, Policy, Set};
use crate::model::{Millis, SetId};
use serde_json::Value;
use spec::Spec;
use std::any::Any;
use std::rc::Rc;

const STRATEGY_PATH: &str = "spec.strategy";
const DEFAULT_STRATEGY: Strategy = Strategy::Rolling {
    surge: Amount::Percent(25),
    unavailable: Amount::Percent(25),
};

static PROFILE: Profile = Profile {
    version_kind: Some(SetKind::ReplicaSet),
    version_label: Some(HASH_LABEL),
    scales: true,
    pauses: true,
    has_deadline: true,
    strategy_path: Some(STRATEGY_PATH),
    strategies: &[StrategyType::RollingUpdate, StrategyType::Recreate],
    default_strategy: Some(DEFAULT_STRATEGY),
    pacing: Pacing::SurgeAndUnavailable,
    unavailable_rounding: Rounding::Down,
    layout: Layout::Versions,
};

#[derive(Clone, Default)]
struct State {
    spec: Spec,
    available: Option<Condition<bool>>,
    progressing: Option<Condition<Progressing>>,
}

fn state(set: &Set) -> &State {
    set.state()
}

pub struct Deployment;

impl WorkloadRules for Deployment {
    fn fill_defaults(&self, doc: &mut Value) {
        manifest::fill_defaults(&PROFILE, doc);
    }

    fn validate(&self, check: &mut Check, live: Option<&Value>) {
        check.workload(SetKind::Deployment);
        spec::check_strategy(check);
        spec::check_deadline(check);
        check.selector_is_unchanged(live);
    }
}

impl Policy for Deployment {
    fn new_state(&self) -> Rc<dyn Any> {
        Rc::new(State::default())
    }

    /// Its annotations count too, because they pass to its newest ReplicaSet.
    fn starts_generation(&self, before: &Value, after: &Value) -> bool {
        let differs = |path| before.at(path) != after.at(path);
        differs("spec") || differs("metadata.annotations")
    }

    fn written(&self, cluster: &mut Cluster, id: SetId, doc: &Value) {
        cluster[id].state_mut::<State>().spec = Spec::read(doc);
    }

    fn overlay(&self, set: &Set, doc: &mut Value) {
        doc.put("spec.replicas", set.replicas);
        replica_set::annotate_revision(set, doc);
    }

    /// No ReplicaSet's status shows that the last old pod is gone, and Recreate waits for that.
    fn pod_removed(&self, cluster: &mut Cluster, id: SetId) {
        let set = &cluster[id];
        if set.tally.terminating == 0 && state(set).spec.strategy == Strategy::Recreate {
            cluster.agenda.enqueue(id);
        }
    }
}

impl Controller for Deployment {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn claim(&self, cluster: &mut Cluster, id: SetId) {
        ownership::claim_versions(cluster, id);
    }

    fn sync(&self, cluster: &mut Cluster, id: SetId) {
        sync::sync(cluster, id);
    }

    fn recount(&self, cluster: &mut Cluster, id: SetId) {
        sync::recount(cluster, id);
    }

    fn kind_status(&self, _set: &Set) -> KindStatus {
        KindStatus::Deployment
    }

    fn conditions(&self, set: &Set) -> Conditions {
        let state = state(set);
        Conditions {
            available: state.available.clone(),
            replica_failure: set.status.failure.clone(),
            progressing: state.progressing.clone(),
        }
    }

    fn strategy_in(&self, doc: &Value) -> Option<Strategy> {
        Some(Spec::read(doc).strategy)
    }

    fn strategy(&self, set: &Set) -> Option<Strategy> {
        Some(state(set).spec.strategy)
    }

    fn is_paused(&self, set: &Set) -> bool {
        state(set).spec.paused
    }

    fn deadline(&self, set: &Set) -> Option<Millis> {
        state(set).spec.deadline
    }
}
