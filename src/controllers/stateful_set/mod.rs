//! StatefulSets: one pod for each ordinal, replaced from the highest down.
//! Upstream: `statefulset/stateful_set_control.go`.

mod claims;
mod ordinals;
mod spec;
mod sync;

pub use claims::claim_names;

use super::{
    Controller, KindStatus, Layout, Pacing, Profile, Rounding, controller_revision, manifest,
    ownership,
};
use crate::api::{Check, Json, SetKind, Strategy, StrategyType, WorkloadRules};
use crate::cluster::{Cluster, Pod, PodChange, Policy, Set};
use crate::model::{PodId, SetId};
use ordinals::Ordinals;
use serde_json::Value;
use spec::Spec;
use std::any::Any;
use std::rc::Rc;

const STRATEGY_PATH: &str = "spec.updateStrategy";
const DEFAULT_PARTITION: u32 = 0;
const DEFAULT_STRATEGY: Strategy = Strategy::Ordinal {
    partition: Some(DEFAULT_PARTITION),
};

static PROFILE: Profile = Profile {
    version_kind: Some(SetKind::ControllerRevision),
    version_label: Some(controller_revision::LABEL),
    scales: true,
    pauses: false,
    has_deadline: false,
    strategy_path: Some(STRATEGY_PATH),
    strategies: &[StrategyType::RollingUpdate, StrategyType::OnDelete],
    default_strategy: Some(DEFAULT_STRATEGY),
    pacing: Pacing::Partition,
    unavailable_rounding: Rounding::Down,
    layout: Layout::Ordinals,
};

#[derive(Clone, Default)]
struct State {
    spec: Spec,
    /// `currentRevision`: the last version that all its pods had.
    current_version: Option<SetId>,
    /// `currentReplicas`.
    current_pods: u32,
    ordinals: Ordinals,
}

fn state(set: &Set) -> &State {
    set.state()
}

/// Beside matching the selector, a pod must be named after the set.
fn is_member(set: &Set, pod: &Pod) -> bool {
    pod.ordinal().is_some() && pod.stem == set.name && ownership::selects(set, pod)
}

pub struct StatefulSet;

impl WorkloadRules for StatefulSet {
    fn fill_defaults(&self, doc: &mut Value) {
        manifest::fill_defaults(&PROFILE, doc);
        spec::fill_defaults(doc);
    }

    /// Its name is part of each pod's host name.
    fn needs_dns_label(&self) -> bool {
        true
    }

    fn validate(&self, check: &mut Check, live: Option<&Value>) {
        check.workload(SetKind::StatefulSet);
        spec::check_policies(check);
        if let Some(live) = live {
            spec::check_update(check, live);
        }
    }
}

impl Policy for StatefulSet {
    fn new_state(&self) -> Rc<dyn Any> {
        Rc::new(State::default())
    }

    fn written(&self, cluster: &mut Cluster, id: SetId, doc: &Value) {
        let ordinals = Ordinals::new(&cluster[id]);
        let state: &mut State = cluster[id].state_mut();
        state.spec = Spec::read(doc);
        state.ordinals = ordinals;
    }

    fn overlay(&self, set: &Set, doc: &mut Value) {
        doc.put("spec.replicas", set.replicas);
    }

    /// It learns that a pod has become available only from a timer of its own.
    fn pod_changed(&self, cluster: &mut Cluster, id: SetId, change: PodChange) {
        let state: &mut State = cluster[id].state_mut();
        state.ordinals.slots.touch_pod(change.pod);
        if change.is_visible {
            cluster.agenda.enqueue(id);
        }
    }

    fn deleted_with_pod(&self, cluster: &mut Cluster, id: SetId, pod: PodId) {
        claims::release(cluster, id, pod, state(&cluster[id]).spec.when_deleted);
    }
}

impl Controller for StatefulSet {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn claim(&self, cluster: &mut Cluster, id: SetId) {
        ownership::claim_versions(cluster, id);
        ownership::claim_pods(cluster, id, is_member);
    }

    fn sync(&self, cluster: &mut Cluster, id: SetId) {
        sync::sync(cluster, id);
    }

    fn recount(&self, cluster: &mut Cluster, id: SetId) {
        sync::recount(cluster, id);
    }

    fn kind_status(&self, set: &Set) -> KindStatus {
        KindStatus::StatefulSet {
            current_version: state(set).current_version,
            current: state(set).current_pods,
        }
    }

    fn strategy_in(&self, doc: &Value) -> Option<Strategy> {
        Some(Spec::read(doc).strategy)
    }

    fn strategy(&self, set: &Set) -> Option<Strategy> {
        Some(state(set).spec.strategy)
    }

    fn is_ordered(&self, set: &Set) -> bool {
        state(set).spec.is_ordered
    }

    fn first_ordinal(&self, set: &Set) -> u32 {
        state(set).spec.first_ordinal
    }
}
