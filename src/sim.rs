//! The order in which things happen. At an instant, pods change first, then controllers settle; only then does time move.

use crate::cluster::{Cluster, Target};
use crate::controllers;
use crate::model::{Millis, SECOND};
use crate::node::{kubelet, lifecycle, scheduler};

/// How long a workload that is neither complete nor expecting anything is watched for a lucky turn.
const PATIENCE: Millis = 600 * SECOND;

/// Does one unit of what is due at this instant. Gives false once the instant has settled.
pub fn work(cluster: &mut Cluster) -> bool {
    if let Some(target) = cluster.agenda.take_due(cluster.now) {
        match target {
            Target::Node(node) => lifecycle::sync(cluster, node),
            Target::Pod(pod) => kubelet::sync(cluster, pod),
            Target::Set(set) => cluster.agenda.enqueue(set),
            Target::Autoscaler(index) => controllers::autoscaler::sync(cluster, index),
        }
    } else if std::mem::take(&mut cluster.scheduler_due) {
        scheduler::schedule(cluster);
    } else if let Some(set) = cluster.agenda.dequeue() {
        controllers::sync(cluster, set);
    } else {
        return false;
    }
    true
}

/// When the next thing that is worth waiting for happens. `None` means that the cluster has settled.
pub fn next_worthwhile(cluster: &mut Cluster) -> Option<Millis> {
    let next = cluster.agenda.next_time()?;
    let is_hopeful = |set: &crate::cluster::Set| {
        let waits = set.notes.rolling && set.notes.wait.is_some_and(|wait| !wait.is_manual());
        // A Deployment's deadline is awaited in its own right.
        waits && set.spec.deadline.is_none() && next < set.notes.last_move + PATIENCE
    };
    (cluster.agenda.is_awaiting() || cluster.all_sets().any(|(_, set)| is_hopeful(set)))
        .then_some(next)
}
