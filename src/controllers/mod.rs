//! The workload controllers. Each follows the decisions of its namesake in `kubernetes/pkg/controller`.

pub mod autoscaler;
mod daemon_set;
mod deployment;
pub mod disruption;
mod history;
mod ownership;
mod profile;
mod ranking;
mod replica_set;
mod report;
mod slots;
mod stateful_set;
mod view;

// SHIM: use node_fit
pub use daemon_set::wants_node;

pub use crate::api::admit;
pub use crate::cluster::{Progress, is_bookkeeping};
pub use profile::{Layout, Pacing, Profile, Rounding};
pub use report::tell_waits as record_waits;
pub use view::{ConditionState, KindStatus, StatusSnapshot};

// SHIM: use record_waits
pub use report::tell_waits;

use crate::api::SetKind;
use crate::cluster::Cluster;
use crate::model::SetId;

pub fn sync(cluster: &mut Cluster, id: SetId) {
    if cluster[id].gone {
        return;
    }
    if std::mem::take(&mut cluster[id].notes.must_claim) {
        ownership::claim(cluster, id);
    }
    match cluster[id].kind {
        SetKind::Deployment => deployment::sync(cluster, id),
        SetKind::ReplicaSet => replica_set::sync(cluster, id),
        SetKind::StatefulSet => stateful_set::sync(cluster, id),
        SetKind::DaemonSet => daemon_set::sync(cluster, id),
        SetKind::ControllerRevision => {}
    }
}

/// An empty cluster in which these controllers run.
pub fn new_cluster(behaviours: std::rc::Rc<crate::cluster::Behaviours>) -> Cluster {
    Cluster::new(behaviours)
}

/// The claims that a StatefulSet keeps for one of its pods. Other kinds have none.
pub fn claim_names(cluster: &Cluster, set: SetId, pod_name: &str) -> Vec<String> {
    cluster.claims_of(set, pod_name)
}

/// What a DaemonSet makes of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeFit {
    pub should_run: bool,
    /// Whether a pod that is already there may stay.
    pub may_stay: bool,
}

pub fn node_fit(set: &crate::cluster::Set, node: &crate::cluster::Node) -> NodeFit {
    let (should_run, may_stay) = wants_node(set, node);
    NodeFit {
        should_run,
        may_stay,
    }
}
