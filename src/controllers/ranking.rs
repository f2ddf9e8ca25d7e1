//! Which pods a shrinking ReplicaSet deletes. Upstream: `ActivePodsWithRanks` in `controller_utils.go`.
//!
//! Upstream puts ages in power-of-two buckets and lets the random UID decide within one. Comparing exact ages
//! is one of the orders that this allows, and it keeps the ranking fixed while time passes.

use crate::cluster::{Cluster, Pod, agenda::grown};
use crate::model::{Millis, PodId, Rank, SetId};
use std::cmp::Reverse;

/// The lower key goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    scheduled: bool,
    started: bool,
    ready: bool,
    cost: i32,
    crowd: Reverse<u32>,
    ready_since: Reverse<Option<Millis>>,
    restarts: Reverse<u32>,
    created: Reverse<Millis>,
    pod: Reverse<PodId>,
}

fn key(cluster: &Cluster, set: SetId, id: PodId) -> Key {
    let pod = &cluster[id];
    let crowd = cluster[set]
        .owner
        .zip(pod.node)
        .and_then(|(owner, node)| cluster[owner].crowd.get(node.index()));
    Key {
        scheduled: pod.node.is_some(),
        started: pod.has_started(),
        ready: pod.is_ready(),
        cost: pod.deletion_cost,
        crowd: Reverse(crowd.copied().unwrap_or(0)),
        ready_since: Reverse(pod.ready_since),
        restarts: Reverse(pod.restarts()),
        created: Reverse(pod.created),
        pod: Reverse(id),
    }
}

/// The `count` pods to delete, each with the rule that put it ahead of the first pod that stays.
pub fn first_to_go(cluster: &mut Cluster, set: SetId, count: usize) -> Vec<(PodId, Rank)> {
    let mut by_node = cluster[set]
        .notes
        .ranking
        .take()
        .unwrap_or_else(|| rank_on_each_node(cluster, set));
    // Crowding is the same for all pods of a node, so only the head of each node's list can be among the first.
    let mut keys: Vec<Key> = Vec::new();
    for pods in &mut by_node {
        let is_ours = |pod: &PodId| cluster[*pod].is_active() && cluster[*pod].owner == Some(set);
        while pods.pop_if(|pod| !is_ours(pod)).is_some() {}
        keys.extend(
            pods.iter()
                .rev()
                .filter(|pod| is_ours(pod))
                .take(count + 1)
                .map(|pod| key(cluster, set, *pod)),
        );
    }
    cluster[set].notes.ranking = Some(by_node);
    let first_kept = (keys.len() > count).then(|| *keys.select_nth_unstable(count).1);
    keys.truncate(count);
    keys.sort_unstable();
    keys.iter()
        .map(|key| {
            (
                key.pod.0,
                deciding_rule(key, first_kept, &cluster[key.pod.0]),
            )
        })
        .collect()
}

fn rank_on_each_node(cluster: &Cluster, set: SetId) -> Vec<Vec<PodId>> {
    let mut keys: Vec<Key> = cluster[set]
        .pods
        .iter()
        .copied()
        .map(|pod| key(cluster, set, pod))
        .collect();
    keys.sort_by(|a, b| b.cmp(a));
    let mut by_node: Vec<Vec<PodId>> = Vec::new();
    for Key {
        pod: Reverse(pod), ..
    } in keys
    {
        grown(
            &mut by_node,
            cluster[pod].node.map_or(0, |node| node.index() + 1),
        )
        .push(pod);
    }
    by_node
}

fn deciding_rule(key: &Key, kept: Option<Key>, pod: &Pod) -> Rank {
    let Some(kept) = kept else { return Rank::All };
    match pod.node {
        _ if key.scheduled != kept.scheduled => Rank::Unscheduled,
        _ if key.started != kept.started => Rank::NotStarted,
        _ if key.ready != kept.ready => Rank::NotReady,
        _ if key.cost != kept.cost => Rank::Cost(key.cost),
        Some(node) if key.crowd != kept.crowd => Rank::CrowdedNode {
            node,
            pods: key.crowd.0,
        },
        _ if key.ready_since != kept.ready_since => Rank::ReadyLatest,
        _ if key.restarts != kept.restarts => Rank::Restarts(key.restarts.0),
        _ if key.created != kept.created => Rank::Newest,
        _ => Rank::Tie,
    }
}
