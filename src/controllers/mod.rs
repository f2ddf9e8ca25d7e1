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

pub use daemon_set::wants_node;
pub use profile::{Layout, Pacing, Profile};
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
