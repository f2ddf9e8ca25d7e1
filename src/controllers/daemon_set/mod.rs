//! DaemonSets: one pod on each wanted node. Upstream: `daemon/daemon_controller.go` and `update.go`.

mod nodes;
mod spec;
mod sync;

pub use nodes::{NodeFit, node_fit};

use super::slots::Slots;
use super::{
    Controller, KindStatus, Layout, Pacing, Profile, Rounding, controller_revision, manifest,
    ownership,
};
use crate::api::{Amount, Check, SetKind, Strategy, StrategyType, WorkloadRules};
use crate::cluster::{Cluster, PodChange, Policy, Set, Target, Wake};
use crate::model::{NodeId, SECOND, SetId};
use nodes::NodeFlag;
use serde_json::Value;
use spec::Spec;
use std::any::Any;
use std::rc::Rc;

const STRATEGY_PATH: &str = "spec.updateStrategy";
const DEFAULT_STRATEGY: Strategy = Strategy::Rolling {
    surge: Amount::Pods(0),
    unavailable: Amount::Pods(1),
};

/// A pod that has lost Ready this often may do so for ever, so the run stops waiting for it.
const FLAPPING_LOSSES: u32 = 3;

static PROFILE: Profile = Profile {
    version_kind: Some(SetKind::ControllerRevision),
    version_label: Some(controller_revision::LABEL),
    scales: false,
    pauses: false,
    has_deadline: false,
    strategy_path: Some(STRATEGY_PATH),
    strategies: &[StrategyType::RollingUpdate, StrategyType::OnDelete],
    default_strategy: Some(DEFAULT_STRATEGY),
    pacing: Pacing::SurgeOrUnavailable,
    unavailable_rounding: Rounding::Up,
    layout: Layout::Nodes,
};

#[derive(Clone, Default)]
struct State {
    spec: Spec,
    /// `numberMisscheduled`.
    misscheduled: u32,
    /// A slot for each of the cluster's nodes.
    nodes: Slots<NodeFlag>,
}

fn state(set: &Set) -> &State {
    set.state()
}

pub struct DaemonSet;

impl WorkloadRules for DaemonSet {
    fn fill_defaults(&self, doc: &mut Value) {
        manifest::fill_defaults(&PROFILE, doc);
    }

    fn validate(&self, check: &mut Check, live: Option<&Value>) {
        check.workload(SetKind::DaemonSet);
        spec::check_strategy(check);
        check.selector_is_unchanged(live);
    }
}

impl Policy for DaemonSet {
    fn new_state(&self) -> Rc<dyn Any> {
        Rc::new(State::default())
    }

    fn written(&self, cluster: &mut Cluster, id: SetId, doc: &Value) {
        let nodes = Slots::new(&cluster[id], cluster.nodes.len());
        let state: &mut State = cluster[id].state_mut();
        state.spec = Spec::read(doc);
        state.nodes = nodes;
    }

    /// It looks again a second after a pod that has become Ready should be available.
    fn pod_changed(&self, cluster: &mut Cluster, id: SetId, change: PodChange) {
        cluster[id].state_mut::<State>().nodes.touch_pod(change.pod);
        if change.is_visible {
            cluster.agenda.enqueue(id);
        }

        let min_ready = cluster[id].min_ready();
        if change.became_ready && min_ready > 0 {
            let wake = Wake {
                at: cluster.now + min_ready + SECOND,
                awaited: cluster[change.pod].readiness_losses < FLAPPING_LOSSES,
            };
            cluster.agenda.wake_by(Target::Set(id), wake);
        }
    }

    fn watches_nodes(&self) -> bool {
        true
    }

    fn node_changed(&self, cluster: &mut Cluster, id: SetId, node: NodeId) {
        cluster[id]
            .state_mut::<State>()
            .nodes
            .touch_slot(node.index());
        cluster.agenda.enqueue(id);
    }
}

impl Controller for DaemonSet {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn claim(&self, cluster: &mut Cluster, id: SetId) {
        ownership::claim_versions(cluster, id);
        ownership::claim_pods(cluster, id, ownership::selects);
    }

    fn sync(&self, cluster: &mut Cluster, id: SetId) {
        sync::sync(cluster, id);
    }

    fn recount(&self, cluster: &mut Cluster, id: SetId) {
        sync::recount(cluster, id);
    }

    fn kind_status(&self, set: &Set) -> KindStatus {
        KindStatus::DaemonSet {
            misscheduled: state(set).misscheduled,
        }
    }

    fn strategy_in(&self, doc: &Value) -> Option<Strategy> {
        Some(Spec::read(doc).strategy)
    }

    fn strategy(&self, set: &Set) -> Option<Strategy> {
        Some(state(set).spec.strategy)
    }
}
