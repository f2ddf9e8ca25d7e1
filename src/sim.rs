//! The order in which things happen. At an instant, pods change first, then controllers settle; only then does time move.

use crate::cluster::{Cluster, Set, Target};
use crate::controllers;
use crate::model::Millis;
use crate::node::{kubelet, lifecycle, scheduler};

/// Does one unit of what is due at this instant. Gives false once the instant has settled.
pub fn work(cluster: &mut Cluster) -> bool {
    if let Some(target) = cluster.agenda.take_due(cluster.now) {
        match target {
            Target::Node(node) => lifecycle::sync(cluster, node),
            Target::Pod(pod) => kubelet::sync(cluster, pod),
            Target::Set(set) => cluster.agenda.enqueue(set),
            Target::Autoscaler(index) => controllers::autoscaler::sync(cluster, index),
        }
    } else if cluster.scheduler_due {
        cluster.scheduler_due = false;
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
    let is_worthwhile =
        cluster.agenda.is_awaiting() || cluster.all_sets().any(|(_, set)| may_yet_move(set, next));
    is_worthwhile.then_some(next)
}

/// Whether a stalled rollout is still watched at that time, in case a pod comes right by itself.
fn may_yet_move(set: &Set, time: Millis) -> bool {
    let is_stalled = set.is_rolling() && set.wait().is_some_and(|wait| !wait.is_manual());

    // A progress deadline is awaited in its own right.
    is_stalled && set.deadline().is_none() && time < set.sync.last_move + controllers::PATIENCE
}
