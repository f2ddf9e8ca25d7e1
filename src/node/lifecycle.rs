//! Noticing a dead node, tainting it, and evicting pods for taints. Upstream: `nodelifecycle`, `tainteviction`.

use crate::api::placement::{Taint, UNREACHABLE};
use crate::cluster::{Cluster, NodeHealth, Target};
use crate::model::{Fact, Millis, NodeEvent, NodeId, PodId, Removal, SECOND};

const GRACE: Millis = 50 * SECOND;

pub fn sync(cluster: &mut Cluster, id: NodeId) {
    match cluster[id].health {
        _ if cluster[id].gone => return,
        NodeHealth::Silent { since } if cluster.now < since + GRACE => {
            cluster
                .agenda
                .no_later_than(Target::Node(id), since + GRACE, true);
        }
        NodeHealth::Silent { .. } => {
            cluster.record(Fact::Node {
                node: id,
                event: NodeEvent::Unreachable,
            });
            set_health(cluster, id, NodeHealth::Unreachable);
        }
        NodeHealth::Unreachable if !cluster[id].has_taint(UNREACHABLE, "NoExecute") => {
            begin_evictions(cluster, id)
        }
        _ => {}
    }
    evict_for_taints(cluster, id);
}

pub(super) fn set_health(cluster: &mut Cluster, id: NodeId, health: NodeHealth) {
    let now = cluster.now;
    cluster.update_node(id, &mut |node| {
        node.health = health;
        node.taints.retain(|(taint, _)| taint.key != UNREACHABLE);
        node.taints.extend(
            (health == NodeHealth::Unreachable)
                .then(|| (Taint::bare(UNREACHABLE, "NoSchedule"), now)),
        );
    });
    pods_on(cluster, id)
        .into_iter()
        .for_each(|pod| cluster.agenda.no_later_than(Target::Pod(pod), now, true));
    let is_down = |node: &crate::cluster::Node| node.health == NodeHealth::Unreachable;
    let all_down = cluster.all_nodes().all(|(_, node)| is_down(node));
    for other in cluster
        .all_nodes()
        .filter(|(_, node)| is_down(node))
        .map(|(id, _)| id)
        .collect::<Vec<_>>()
    {
        // With every node down, the fault is more likely the control plane's, so nothing is evicted.
        cluster.update_node(other, &mut |node| {
            node.taints.retain(|(taint, _)| {
                !(all_down && taint.key == UNREACHABLE && taint.effect == "NoExecute")
            });
        });
    }
}

/// Adds the NoExecute taint, to one node at a time, and more slowly or not at all when most of the cluster is down.
fn begin_evictions(cluster: &mut Cluster, id: NodeId) {
    let (now, total) = (cluster.now, cluster.all_nodes().count());
    let down = cluster
        .all_nodes()
        .filter(|(_, node)| node.health == NodeHealth::Unreachable)
        .count();
    let interval = match down > 2 && down * 100 >= total * 55 {
        _ if down == total => return,
        true if total <= 50 => return,
        true => 100 * SECOND,
        false => 10 * SECOND,
    };
    let taints = cluster.all_nodes().flat_map(|(_, node)| &node.taints);
    let latest = taints
        .filter(|(taint, _)| taint.key == UNREACHABLE && taint.effect == "NoExecute")
        .map(|(_, at)| *at)
        .max();
    match latest.map(|at| at + interval).filter(|turn| *turn > now) {
        Some(turn) => cluster.agenda.no_later_than(Target::Node(id), turn, true),
        None => cluster.update_node(id, &mut |node| {
            node.taints
                .push((Taint::bare(UNREACHABLE, "NoExecute"), now))
        }),
    }
}

fn evict_for_taints(cluster: &mut Cluster, id: NodeId) {
    let taints: Vec<_> = cluster[id]
        .taints
        .iter()
        .filter(|(taint, _)| taint.effect == "NoExecute")
        .cloned()
        .collect();
    for pod_id in if taints.is_empty() {
        Vec::new()
    } else {
        pods_on(cluster, id)
    } {
        let pod = &cluster[pod_id];
        let endures = |(taint, since): &(Taint, Millis)| {
            Some(
                pod.created.max(*since)
                    + pod
                        .template
                        .spec
                        .placement
                        .endures(taint, pod.pinned.is_some())?,
            )
        };
        match taints
            .iter()
            .filter_map(endures)
            .min()
            .filter(|_| pod.is_active())
        {
            Some(at) if at <= cluster.now => cluster.delete_pod(pod_id, None, Removal::Taint, None),
            Some(at) => cluster.agenda.no_later_than(Target::Node(id), at, true),
            None => {}
        }
    }
}

pub fn pods_on(cluster: &Cluster, node: NodeId) -> Vec<PodId> {
    cluster
        .all_pods()
        .filter(|(_, pod)| pod.node == Some(node))
        .map(|(id, _)| id)
        .collect()
}
