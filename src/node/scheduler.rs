//! Gives pods their nodes, or says why none fits. There is no preemption.

use super::neighbours::Neighbours;
use crate::api::placement::{Effect, PodClass, UNSCHEDULABLE};
use crate::cluster::{Cluster, Node, Pod, Target, Wake};
use crate::model::{Misfit, NodeId, PodEvent, PodId, Unfit, UnfitNodes, order};
use std::cmp::Reverse;
use std::rc::Rc;

/// What a node loses for each PreferNoSchedule taint that the pod does not tolerate.
const TAINT_PENALTY: i64 = 100;

/// How well a node suits a pod. The least is best, and the fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NodeRank {
    stated_preference: Reverse<i64>,
    pods_of_workload: u32,
    pods: u32,
    node: NodeId,
}

/// Tries every pod that has no node, in the order in which they came.
pub fn schedule(cluster: &mut Cluster) {
    let mut waiting = std::mem::take(&mut cluster.unscheduled);
    let mut last_unschedulable: Option<PodId> = None;
    waiting.retain(|&id| {
        let pod = &cluster[id];
        if !pod.is_active() {
            return false;
        }

        // A pod that fits nowhere speaks for the pods like it that follow.
        let known_misfit = last_unschedulable
            .map(|other| &cluster[other])
            .filter(|other| Rc::ptr_eq(&other.labels, &pod.labels) && other.pinned == pod.pinned)
            .and_then(|other| other.misfit.clone());
        let choice = match known_misfit {
            Some(misfit) => Err(misfit),
            None => choose(cluster, pod).map_err(Rc::new),
        };

        match choice {
            Ok(node) => {
                bind(cluster, id, node);
                false
            }
            Err(misfit) => {
                mark_unschedulable(cluster, id, misfit);
                last_unschedulable = Some(id);
                true
            }
        }
    });
    cluster.unscheduled = waiting;
}

pub(super) fn class_of(pod: &Pod) -> PodClass {
    match pod.pinned {
        Some(_) => PodClass::Daemon,
        None => PodClass::Ordinary,
    }
}

fn bind(cluster: &mut Cluster, id: PodId, node: NodeId) {
    cluster.update_pod(id, &mut |pod| {
        pod.node = Some(node);
        pod.misfit = None;
    });
    cluster.record_pod(id, PodEvent::Scheduled(node));
    cluster
        .agenda
        .wake_by(Target::Pod(id), Wake::awaited(cluster.now));
}

fn mark_unschedulable(cluster: &mut Cluster, id: PodId, misfit: Rc<Misfit>) {
    if cluster[id].misfit.as_ref() != Some(&misfit) {
        cluster.update_pod(id, &mut |pod| pod.misfit = Some(misfit.clone()));
        cluster.record_pod(id, PodEvent::Unschedulable(misfit));
    }
}

fn choose(cluster: &Cluster, pod: &Pod) -> Result<NodeId, Misfit> {
    check_claims(cluster, pod)?;

    let neighbours = Neighbours::survey(cluster, pod);
    let workload = pod.workload.map(|id| &cluster[id]);
    let candidates = match pod.pinned {
        Some(node) => node.index()..node.index() + 1,
        None => 0..cluster.nodes.len(),
    };

    let mut best: Option<NodeRank> = None;
    let mut reasons = Vec::new();
    let mut objections = Vec::new();
    for index in candidates.filter(|index| !cluster.nodes[*index].gone) {
        let id = NodeId::at(index);
        let node = &cluster[id];
        filter(pod, node, &mut objections);
        if objections.is_empty() {
            match neighbours.judge(index) {
                Ok(score) => {
                    let rank = NodeRank {
                        stated_preference: Reverse(score + preference(pod, node)),
                        pods_of_workload: workload.map_or(0, |set| set.active_pods_on(id)),
                        pods: node.pod_count,
                        node: id,
                    };
                    best = Some(best.map_or(rank, |best| best.min(rank)));
                }
                Err(objection) => objections.push(objection),
            }
        }
        while let Some(objection) = objections.pop() {
            tally(&mut reasons, objection);
        }
    }

    best.map(|rank| rank.node)
        .ok_or_else(|| misfit(cluster, pod, reasons))
}

fn check_claims(cluster: &Cluster, pod: &Pod) -> Result<(), Misfit> {
    for claim in &pod.template.spec.claims {
        let found = cluster.object_named("PersistentVolumeClaim", &pod.namespace, claim);
        if found.is_none() {
            let nodes = cluster.all_nodes().count() as u32;
            let reason = Unfit::MissingClaim(claim.clone());
            return Err(Misfit {
                reasons: vec![UnfitNodes { reason, nodes }],
                nodes,
            });
        }
    }
    Ok(())
}

fn tally(reasons: &mut Vec<UnfitNodes>, reason: Unfit) {
    match reasons.iter_mut().find(|known| known.reason == reason) {
        Some(known) => known.nodes += 1,
        None => reasons.push(UnfitNodes { reason, nodes: 1 }),
    }
}

fn misfit(cluster: &Cluster, pod: &Pod, mut reasons: Vec<UnfitNodes>) -> Misfit {
    let nodes = cluster.all_nodes().count() as u32;
    order::sort_by_key(&mut reasons, |reason| Reverse(reason.nodes));
    if pod.pinned.is_some() && nodes > 1 {
        reasons.push(UnfitNodes {
            reason: Unfit::NotItsNode,
            nodes: nodes - 1,
        });
    }
    Misfit { reasons, nodes }
}

/// A node reports its first failing filter only, but every resource that it lacks.
fn filter(pod: &Pod, node: &Node, objections: &mut Vec<Unfit>) {
    let placement = &pod.template.spec.placement;
    let mut untolerated = node
        .taints()
        .filter(|taint| !placement.tolerates(taint, class_of(pod)))
        .peekable();
    let is_taken = |port: &String| {
        let mut residents = node.residents.iter();
        residents.any(|group| group.template.spec.placement.host_ports.contains(port))
    };

    if untolerated.peek().is_some() {
        let is_cordoned = untolerated.any(|taint| taint.key == UNSCHEDULABLE);
        objections.push(if is_cordoned {
            Unfit::Cordoned
        } else {
            Unfit::Taint
        });
    } else if !placement.selects(&node.name, &node.labels) {
        objections.push(Unfit::Selector);
    } else if placement.host_ports.iter().any(is_taken) {
        objections.push(Unfit::HostPort);
    } else {
        filter_resources(pod, node, objections);
    }
}

fn filter_resources(pod: &Pod, node: &Node, objections: &mut Vec<Unfit>) {
    if let Some(&thousandths) = node.allocatable.get("pods")
        && i64::from(node.pod_count) * 1000 >= thousandths
    {
        objections.push(Unfit::TooManyPods);
    }

    for (name, &request) in pod.template.spec.requests.iter() {
        if request > 0
            && let Some(capacity) = node.capacity(name)
            && request > capacity.saturating_sub(node.requested.amount(name))
        {
            objections.push(Unfit::Insufficient {
                resource: name.clone(),
                exceeds_whole_node: request > capacity,
            });
        }
    }
}

/// The score from preferred node affinity and PreferNoSchedule taints.
fn preference(pod: &Pod, node: &Node) -> i64 {
    let placement = &pod.template.spec.placement;
    let mut score = 0;
    for preferred in &placement.preferred_nodes {
        if preferred.term.matches(&node.name, &node.labels) {
            score += preferred.weight;
        }
    }
    for taint in node.taints() {
        if taint.has_effect(Effect::PreferNoSchedule) && placement.toleration(taint).is_none() {
            score -= TAINT_PENALTY;
        }
    }
    score
}
