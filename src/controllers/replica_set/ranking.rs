//! Which pods a shrinking ReplicaSet deletes. Upstream: `ActivePodsWithRanks` in `controller_utils.go`.
//!
//! Upstream puts ages in power-of-two buckets and lets the random UID decide within one. Comparing exact ages
//! is one of the orders that this allows, and it keeps the ranking fixed while time passes.

use super::State;
use crate::cluster::agenda::grown;
use crate::cluster::{Cluster, Pod};
use crate::model::{Millis, PodId, Rank, SetId};
use std::cmp::Reverse;

/// A set's pods on each node, the next to go last. The first list is of those with no node.
///
/// Deleting a pod makes its node less crowded, which reorders the nodes but never the pods on one.
#[derive(Clone)]
pub struct Ranking {
    by_node: Vec<Vec<PodId>>,
}

/// The lower key goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    scheduled: bool,
    started: bool,
    ready: bool,
    cost: i32,
    /// The workload's active pods on the same node.
    crowding: Reverse<u32>,
    ready_since: Reverse<Option<Millis>>,
    restarts: Reverse<u32>,
    created: Reverse<Millis>,
    pod: Reverse<PodId>,
}

impl Key {
    fn of(cluster: &Cluster, set: SetId, id: PodId) -> Self {
        let pod = &cluster[id];
        let crowding = match (cluster[set].owner, pod.node) {
            (Some(owner), Some(node)) => cluster[owner].active_pods_on(node),
            _ => 0,
        };

        Self {
            scheduled: pod.node.is_some(),
            started: pod.has_started(),
            ready: pod.is_ready(),
            cost: pod.deletion_cost,
            crowding: Reverse(crowding),
            ready_since: Reverse(pod.ready_since),
            restarts: Reverse(pod.restarts()),
            created: Reverse(pod.created),
            pod: Reverse(id),
        }
    }

    fn pod(&self) -> PodId {
        self.pod.0
    }
}

/// The `count` pods to delete, each with the rule that put it ahead of the first pod that stays.
pub fn first_to_go(cluster: &mut Cluster, set: SetId, count: usize) -> Vec<(PodId, Rank)> {
    let known = cluster[set].state_mut::<State>().ranking.take();
    let mut ranking = known.unwrap_or_else(|| Ranking::of(cluster, set));
    let mut keys = ranking.leaders(cluster, set, count + 1);
    cluster[set].state_mut::<State>().ranking = Some(ranking);

    let first_kept = (keys.len() > count).then(|| *keys.select_nth_unstable(count).1);
    keys.truncate(count);
    keys.sort_unstable();

    let rule = |key: &Key| match &first_kept {
        Some(kept) => deciding_rule(key, kept, &cluster[key.pod()]),
        None => Rank::All,
    };
    keys.iter().map(|key| (key.pod(), rule(key))).collect()
}

impl Ranking {
    fn of(cluster: &Cluster, set: SetId) -> Self {
        let pods = cluster[set].pods.iter();
        let mut keys: Vec<Key> = pods.map(|pod| Key::of(cluster, set, *pod)).collect();
        keys.sort_unstable();

        let mut by_node: Vec<Vec<PodId>> = Vec::new();
        for key in keys.iter().rev() {
            let list = cluster[key.pod()].node.map_or(0, |node| node.index() + 1);
            grown(&mut by_node, list).push(key.pod());
        }
        Self { by_node }
    }

    /// The first `count` of each node's pods. The first `count` of all are among these.
    fn leaders(&mut self, cluster: &Cluster, set: SetId, count: usize) -> Vec<Key> {
        let is_ours = |pod: PodId| cluster[pod].is_active() && cluster[pod].owner == Some(set);
        let mut keys = Vec::new();
        for pods in &mut self.by_node {
            while pods.last().is_some_and(|pod| !is_ours(*pod)) {
                pods.pop();
            }
            let leaders = pods.iter().rev().filter(|pod| is_ours(**pod)).take(count);
            keys.extend(leaders.map(|pod| Key::of(cluster, set, *pod)));
        }
        keys
    }
}

fn deciding_rule(key: &Key, kept: &Key, pod: &Pod) -> Rank {
    if key.scheduled != kept.scheduled {
        Rank::Unscheduled
    } else if key.started != kept.started {
        Rank::NotStarted
    } else if key.ready != kept.ready {
        Rank::NotReady
    } else if key.cost != kept.cost {
        Rank::Cost(key.cost)
    } else if key.crowding != kept.crowding
        && let Some(node) = pod.node
    {
        Rank::CrowdedNode {
            node,
            pods: key.crowding.0,
        }
    } else if key.ready_since != kept.ready_since {
        Rank::ReadyLatest
    } else if key.restarts != kept.restarts {
        Rank::Restarts(key.restarts.0)
    } else if key.created != kept.created {
        Rank::Newest
    } else {
        Rank::Tie
    }
}
