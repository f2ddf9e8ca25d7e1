//! Noticing a dead node, tainting it, and evicting pods for taints. Upstream: `nodelifecycle`, `tainteviction`.

use crate::api::placement::{Effect, Taint, UNREACHABLE};
use crate::cluster::{Cluster, Node, NodeHealth, Target, Wake};
use crate::model::{Fact, Millis, NodeEvent, NodeId, PodId, Removal, SECOND};

/// How long a node may be silent before it counts as unreachable.
const MONITOR_GRACE: Millis = 50 * SECOND;
/// The time between the evictions of two nodes, normally and when most nodes are down.
const EVICTION_INTERVAL: Millis = 10 * SECOND;
const SLOW_EVICTION_INTERVAL: Millis = 100 * SECOND;
const UNHEALTHY_PERCENT: usize = 55;
const LARGE_CLUSTER_NODES: usize = 50;

/// Makes all the changes to a node that are due, and sets its timer for the next.
pub fn sync(cluster: &mut Cluster, id: NodeId) {
    if cluster[id].gone {
        return;
    }

    match cluster[id].health {
        NodeHealth::Ready => {}
        NodeHealth::Silent { since } if cluster.now < since + MONITOR_GRACE => {
            wake_by(cluster, id, since + MONITOR_GRACE);
        }
        NodeHealth::Silent { .. } => {
            cluster.record(Fact::Node {
                node: id,
                event: NodeEvent::Unreachable,
            });
            set_health(cluster, id, NodeHealth::Unreachable);
        }
        NodeHealth::Unreachable => begin_evictions(cluster, id),
    }
    evict_for_taints(cluster, id);
}

/// With those that are terminating.
pub fn pods_on(cluster: &Cluster, node: NodeId) -> Vec<PodId> {
    cluster
        .all_pods()
        .filter(|(_, pod)| pod.node == Some(node))
        .map(|(id, _)| id)
        .collect()
}

pub(super) fn set_health(cluster: &mut Cluster, id: NodeId, health: NodeHealth) {
    let now = cluster.now;
    cluster.update_node(id, &mut |node| {
        node.health = health;
        node.remove_taints(|taint| taint.key == UNREACHABLE);
        if health == NodeHealth::Unreachable {
            node.add_taint(Taint::new(UNREACHABLE, Effect::NoSchedule), now);
        }
    });
    for pod in pods_on(cluster, id) {
        cluster.agenda.wake_by(Target::Pod(pod), Wake::awaited(now));
    }

    // Each unreachable node is looked at again, since the pace of evictions depends on how many there are.
    // With every node down, the fault is more likely the control plane's, so nothing is evicted.
    let unreachable = unreachable_nodes(cluster);
    let all_are_down = unreachable.len() == cluster.all_nodes().count();
    for other in unreachable {
        cluster.update_node(other, &mut |node| {
            if all_are_down {
                node.remove_taints(is_eviction_taint);
            }
        });
    }
}

fn wake_by(cluster: &mut Cluster, id: NodeId, at: Millis) {
    cluster.agenda.wake_by(Target::Node(id), Wake::awaited(at));
}

fn unreachable_nodes(cluster: &Cluster) -> Vec<NodeId> {
    cluster
        .all_nodes()
        .filter(|(_, node)| node.health == NodeHealth::Unreachable)
        .map(|(id, _)| id)
        .collect()
}

fn is_eviction_taint(taint: &Taint) -> bool {
    taint.key == UNREACHABLE && taint.has_effect(Effect::NoExecute)
}

fn evicting_since(node: &Node) -> Option<Millis> {
    let mut taints = node.added_taints();
    Some(taints.find(|added| is_eviction_taint(added.taint))?.since)
}

/// Adds the NoExecute taint, to one node at a time.
fn begin_evictions(cluster: &mut Cluster, id: NodeId) {
    if evicting_since(&cluster[id]).is_some() {
        return;
    }
    let down = unreachable_nodes(cluster).len();
    let Some(interval) = eviction_interval(down, cluster.all_nodes().count()) else {
        return;
    };

    let now = cluster.now;
    let latest = cluster
        .all_nodes()
        .filter_map(|(_, node)| evicting_since(node))
        .max();
    match latest {
        Some(latest) if latest + interval > now => wake_by(cluster, id, latest + interval),
        _ => cluster.update_node(id, &mut |node| {
            node.add_taint(Taint::new(UNREACHABLE, Effect::NoExecute), now);
        }),
    }
}

/// Evictions slow down when most of a large cluster is down, and stop when most of a small one is.
fn eviction_interval(down: usize, total: usize) -> Option<Millis> {
    let most_are_down = down > 2 && down * 100 >= total * UNHEALTHY_PERCENT;
    if down == total {
        None
    } else if most_are_down {
        (total > LARGE_CLUSTER_NODES).then_some(SLOW_EVICTION_INTERVAL)
    } else {
        Some(EVICTION_INTERVAL)
    }
}

fn evict_for_taints(cluster: &mut Cluster, id: NodeId) {
    let evicts = |taint: &Taint| taint.has_effect(Effect::NoExecute);
    if !cluster[id].taints().any(evicts) {
        return;
    }

    for pod in pods_on(cluster, id) {
        match eviction_time(cluster, id, pod) {
            Some(at) if at <= cluster.now => cluster.delete_pod(pod, None, Removal::Taint, None),
            Some(at) => wake_by(cluster, id, at),
            None => {}
        }
    }
}

/// When the first of a pod's tolerations for its node's NoExecute taints runs out.
fn eviction_time(cluster: &Cluster, node: NodeId, pod: PodId) -> Option<Millis> {
    let pod = &cluster[pod];
    if !pod.is_active() {
        return None;
    }

    let placement = &pod.template.spec.placement;
    cluster[node]
        .added_taints()
        .filter(|added| added.taint.has_effect(Effect::NoExecute))
        .filter_map(|added| {
            let lasts =
                placement.toleration_period(added.taint, super::scheduler::class_of(pod))?;
            Some(pod.created.max(added.since) + lasts)
        })
        .min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evictions_slow_down_and_stop_as_more_nodes_fail() {
        assert_eq!(eviction_interval(2, 3), Some(10 * SECOND));
        assert_eq!(eviction_interval(3, 5), None);
        assert_eq!(eviction_interval(54, 100), Some(10 * SECOND));
        assert_eq!(eviction_interval(55, 100), Some(100 * SECOND));
        assert_eq!(eviction_interval(100, 100), None);
    }
}
