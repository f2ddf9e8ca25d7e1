//! One pod on each wanted node. Upstream: `daemon/daemon_controller.go` and `update.go`.

use super::slots::Indexer;
use super::{history, report};
use crate::api::StrategyType;
use crate::api::{Amount, SetKind, Strategy};
use crate::cluster::{Cluster, Node, Set};
use crate::controllers::{Layout, Pacing, Profile};
use crate::model::{Budget, NodeId, PodId, Removal, SetId, Wait};

pub(super) static PROFILE: Profile = Profile {
    version_kind: Some(SetKind::ControllerRevision),
    version_label: Some("controller-revision-hash"),
    scales: false,
    pauses: false,
    has_deadline: false,
    strategies: &[StrategyType::RollingUpdate, StrategyType::OnDelete],
    pacing: Pacing::SurgeOrUnavailable,
    default_strategy: Some(crate::api::Strategy::Rolling {
        surge: crate::api::Amount::Pods(0),
        unavailable: crate::api::Amount::Pods(1),
    }),
    unavailable_rounding: crate::controllers::Rounding::Up,
    layout: Layout::Nodes,
};

const WANTED: usize = 0;
// These four judge a wanted node by its oldest pod, even one that is terminating.
const SCHEDULED: usize = 1;
const READY: usize = 2;
const AVAILABLE: usize = 3;
const UPDATED: usize = 4;
const MISSCHEDULED: usize = 5;
const NEEDS_POD: usize = 6;
const HAS_EXCESS: usize = 7;
/// Uses up maxUnavailable.
const UNAVAILABLE: usize = 8;
/// Uses up maxSurge.
const SURGING: usize = 9;
const ONLY_BROKEN_OLD: usize = 10;
const ONLY_HEALTHY_OLD: usize = 11;

/// Whether the DaemonSet would start a pod on a node, and whether one that is there may stay.
pub fn wants_node(set: &Set, node: &Node) -> (bool, bool) {
    let placement = &set.template.spec.placement;
    let selected = !node.gone && placement.selects(&node.name, &node.labels);
    let mut refusing = node
        .taints
        .iter()
        .filter(|(taint, _)| !placement.admitted_by(taint, true))
        .peekable();
    (
        selected && refusing.peek().is_none(),
        selected && refusing.all(|(taint, _)| taint.effect != "NoExecute"),
    )
}

pub fn sync(cluster: &mut Cluster, id: SetId) {
    let version = history::newest(cluster, id);
    refresh(cluster, id);
    let slots = &cluster[id].notes.slots;
    let (excess, mut bare) = (
        slots.first(HAS_EXCESS, u32::MAX),
        slots.first(NEEDS_POD, u32::MAX),
    );
    for node in &excess {
        for (pod, why) in excess_pods(cluster, id, *node, cluster[id].notes.slots.pods_in(*node)) {
            cluster.delete_pod(pod, Some(id), why, None);
        }
    }
    if excess.is_empty() && bare.is_empty() {
        bare = update(cluster, id);
    }
    let created = bare.into_iter().try_for_each(|node| {
        cluster
            .create_pod(id, version, None, Some(NodeId::at(node)))
            .map(drop)
    });
    report::creation(cluster, id, created);
    refresh(cluster, id);
    update_status(cluster, id);
    history::prune(cluster, id, Some(version));
}

fn surges(set: &Set) -> bool {
    matches!(set.spec.strategy, Strategy::Rolling { surge, .. } if !matches!(surge, Amount::Pods(0) | Amount::Percent(0)))
}

fn allowance(set: &Set) -> (u32, u32) {
    let (surge, unavailable) = set
        .spec
        .strategy
        .allowance(SetKind::DaemonSet, set.notes.slots.count(WANTED).max(1));
    (surge, unavailable)
}

fn refresh(cluster: &mut Cluster, id: SetId) {
    let indexer = Indexer {
        slot_count: cluster.nodes.len(),
        slot_of: &|pod| pod.pinned.or(pod.node).map(NodeId::index),
        describe: &|cluster, node, pods| describe(cluster, id, node, pods),
    };
    indexer.refresh(cluster, id);
}

fn describe(cluster: &Cluster, id: SetId, node: usize, pods: &[PodId]) -> [bool; 12] {
    let set = &cluster[id];
    let (wanted, _) = wants_node(set, &cluster.nodes[node]);
    let oldest = pods.first().map(|pod| &cluster[*pod]).filter(|_| wanted);
    let mut active = pods
        .iter()
        .map(|pod| &cluster[*pod])
        .filter(|pod| pod.is_active());
    let (first, has_second) = (active.next(), active.next().is_some());
    let only = first.filter(|_| !has_second);
    let only_old =
        only.filter(|pod| pod.template.hash != set.template.hash && (wanted || !surges(set)));
    [
        wanted,
        oldest.is_some(),
        oldest.is_some_and(|pod| pod.is_ready()),
        oldest.is_some_and(|pod| pod.available),
        oldest.is_some_and(|pod| pod.template.hash == set.template.hash),
        !wanted && !pods.is_empty(),
        wanted && (pods.is_empty() || surges(set) && first.is_none()),
        (has_second || !wanted) && !excess_pods(cluster, id, node, pods).is_empty(),
        (wanted || !pods.is_empty()) && !only.is_some_and(|pod| pod.available),
        has_second,
        only_old.is_some_and(|pod| !pod.available),
        only_old.is_some_and(|pod| pod.available),
    ]
}

/// Pods on a node that must go whatever the budget.
fn excess_pods(cluster: &Cluster, id: SetId, node: usize, pods: &[PodId]) -> Vec<(PodId, Removal)> {
    let set = &cluster[id];
    let active = pods.iter().copied().filter(|pod| cluster[*pod].is_active());
    if !wants_node(set, &cluster.nodes[node]).1 {
        return active.map(|pod| (pod, Removal::NodeUnwanted)).collect();
    }
    let oldest = |is_new: bool| {
        active
            .clone()
            .find(|pod| (cluster[*pod].template.hash == set.template.hash) == is_new)
    };
    let kept = match (oldest(false), oldest(true)) {
        _ if !surges(set) => [active.clone().next(), None],
        (Some(old), Some(new)) if cluster[new].available || !cluster[old].is_ready() => {
            [Some(new), None]
        }
        (old, new) => [old, new],
    };
    active
        .clone()
        .filter(|pod| !kept.contains(&Some(*pod)))
        .map(|pod| (pod, Removal::SurgeReplaced))
        .collect()
}

/// One step of a rolling update. Gives the nodes that get a surge pod.
fn update(cluster: &mut Cluster, id: SetId) -> Vec<usize> {
    let (set, slots) = (&cluster[id], &cluster[id].notes.slots);
    if set.spec.strategy == Strategy::OnDelete {
        return Vec::new();
    }
    let ((surge, allowed), mut broken) = (allowance(set), slots.first(ONLY_BROKEN_OLD, u32::MAX));
    if surges(set) {
        broken.extend(slots.first(ONLY_HEALTHY_OLD, surge.saturating_sub(slots.count(SURGING))));
        return broken;
    }
    let unavailable = slots.count(UNAVAILABLE);
    let healthy = slots.first(ONLY_HEALTHY_OLD, allowed.saturating_sub(unavailable));
    for (nodes, why) in [
        (broken, Removal::OutdatedAndUnavailable),
        (
            healthy,
            Removal::NodeBudget {
                unavailable,
                allowed,
            },
        ),
    ] {
        for node in nodes {
            let pods = cluster[id].notes.slots.pods_in(node);
            if let Some(pod) = pods.iter().copied().find(|pod| cluster[*pod].is_active()) {
                cluster.delete_pod(pod, Some(id), why, None);
            }
        }
    }
    Vec::new()
}

fn update_status(cluster: &mut Cluster, id: SetId) {
    let ((surge, allowed), surging) = (allowance(&cluster[id]), surges(&cluster[id]));
    let set = &mut cluster[id];
    let (slots, status) = (&set.notes.slots, &mut set.status);
    let desired = slots.count(WANTED);
    (status.replicas, status.ready, status.available) = (
        slots.count(SCHEDULED),
        slots.count(READY),
        slots.count(AVAILABLE),
    );
    (status.updated, status.misscheduled) = (slots.count(UPDATED), slots.count(MISSCHEDULED));
    (status.unavailable, status.observed, set.replicas) =
        (desired - status.available, set.generation, desired);
    let outdated = slots.count(ONLY_HEALTHY_OLD) + slots.count(ONLY_BROKEN_OLD);
    let wait = match set.spec.strategy {
        _ if [status.updated, status.available] == [desired; 2]
            && set.tally.available >= desired =>
        {
            None
        }
        Strategy::OnDelete if outdated > 0 && set.tally.available >= desired => {
            Some(Wait::OnDelete { outdated })
        }
        Strategy::Rolling { .. } if surging && slots.count(SURGING) > 0 => {
            Some(Wait::NodesSurging {
                surging: slots.count(SURGING),
                allowed: surge,
            })
        }
        Strategy::Rolling { .. } if !surging && outdated > 0 => Some(Wait::NodesUnavailable {
            unavailable: slots.count(UNAVAILABLE),
            allowed,
        }),
        _ if set.tally.available >= desired => Some(Wait::OldPodsToStop {
            remaining: set.tally.terminating,
        }),
        _ => Some(Wait::LastPods {
            available: set.tally.available,
            desired,
        }),
    };
    report::recheck_availability(cluster, id);
    report::standing(
        cluster,
        id,
        Budget {
            desired,
            floor: desired.saturating_sub(allowed),
            ceiling: desired + surge,
        },
        wait,
    );
}
