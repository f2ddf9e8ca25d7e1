//! Gives pods their nodes, or says why none fits. There is no preemption.

use super::neighbours::Neighbours;
use crate::api::placement::UNSCHEDULABLE;
use crate::cluster::{Cluster, Node, Pod, Target};
use crate::model::{Misfit, NodeId, PodEvent, PodId, Unfit, UnfitNodes};

use std::rc::Rc;

pub fn schedule(cluster: &mut Cluster) {
    let mut waiting = std::mem::take(&mut cluster.unscheduled);
    // A pod that fits nowhere speaks for the pods like it that follow.
    let mut last_misfit: Option<(PodId, Rc<Misfit>)> = None;
    waiting.retain(|id| {
        let (id, pod) = (*id, &cluster[*id]);
        if !pod.is_active() {
            return false;
        }
        let alike =
            |other: &Pod| Rc::ptr_eq(&other.labels, &pod.labels) && other.pinned == pod.pinned;
        let known = last_misfit
            .as_ref()
            .filter(|(other, _)| alike(&cluster[*other]))
            .map(|(_, misfit)| misfit.clone());
        let misfit = match known.map_or_else(|| choose(cluster, pod), Err) {
            Ok(node) => {
                cluster.update_pod(id, &mut |pod| (pod.node, pod.misfit) = (Some(node), None));
                cluster.record_pod(id, PodEvent::Scheduled(node));
                cluster
                    .agenda
                    .no_later_than(Target::Pod(id), cluster.now, true);
                return false;
            }
            Err(misfit) => misfit,
        };
        if pod.misfit.as_ref() != Some(&misfit) {
            cluster.update_pod(id, &mut |pod| pod.misfit = Some(misfit.clone()));
            cluster.record_pod(id, PodEvent::Unschedulable(misfit.clone()));
        }
        last_misfit = Some((id, misfit));
        true
    });
    cluster.unscheduled = waiting;
}

fn choose(cluster: &Cluster, pod: &Pod) -> Result<NodeId, Rc<Misfit>> {
    let (spec, total) = (&pod.template.spec, || cluster.all_nodes().count() as u32);
    let is_missing = |claim: &&String| {
        cluster
            .object_named("PersistentVolumeClaim", &pod.namespace, claim)
            .is_none()
    };
    if let Some(claim) = spec.claims.iter().find(is_missing) {
        let reasons = vec![UnfitNodes {
            reason: Unfit::MissingClaim(claim.clone()),
            nodes: total(),
        }];
        return Err(Rc::new(Misfit {
            reasons,
            nodes: total(),
        }));
    }
    let neighbours = Neighbours::survey(cluster, pod);
    let crowd = pod
        .workload
        .map_or(&[][..], |workload| &cluster[workload].crowd);
    let candidates = pod.pinned.map_or(0..cluster.nodes.len(), |node| {
        node.index()..node.index() + 1
    });
    let (mut best, mut reasons, mut found) = (None, Vec::<UnfitNodes>::new(), Vec::new());
    for (index, node) in candidates
        .map(|index| (index, &cluster.nodes[index]))
        .filter(|(_, node)| !node.gone)
    {
        filter(pod, node, &mut found);
        if found.is_empty() {
            match neighbours.judge(index) {
                // Stated preferences first, then away from its own workload, then the emptier node.
                Ok(score) => {
                    let rank = (
                        -score - preference(pod, node),
                        crowd.get(index).copied().unwrap_or(0),
                        node.pod_count,
                        index,
                    );
                    best = Some(best.map_or(rank, |best| rank.min(best)));
                }
                Err(reason) => found.push(reason),
            }
        }
        while let Some(reason) = found.pop() {
            match reasons.iter_mut().find(|known| known.reason == reason) {
                Some(known) => known.nodes += 1,
                None => reasons.push(UnfitNodes { reason, nodes: 1 }),
            }
        }
    }
    best.map(|(.., index)| NodeId::at(index)).ok_or_else(|| {
        reasons.sort_by_key(|one| std::cmp::Reverse(one.nodes));
        reasons.extend((pod.pinned.is_some() && total() > 1).then(|| UnfitNodes {
            reason: Unfit::NotItsNode,
            nodes: total() - 1,
        }));
        Rc::new(Misfit {
            reasons,
            nodes: total(),
        })
    })
}

/// A node reports its first failing filter only, but every resource that it lacks.
fn filter(pod: &Pod, node: &Node, found: &mut Vec<Unfit>) {
    let (spec, placement) = (&pod.template.spec, &pod.template.spec.placement);
    let mut refusing = node
        .taints
        .iter()
        .filter(|(taint, _)| !placement.admitted_by(taint, pod.pinned.is_some()));
    let is_taken = |port: &String| {
        node.residents
            .iter()
            .any(|group| group.template.spec.placement.host_ports.contains(port))
    };
    if let Some((first, _)) = refusing.next() {
        let cordoned =
            first.key == UNSCHEDULABLE || refusing.any(|(taint, _)| taint.key == UNSCHEDULABLE);
        found.push(if cordoned {
            Unfit::Cordoned
        } else {
            Unfit::Taint
        });
    } else if !placement.selects(&node.name, &node.labels) {
        found.push(Unfit::Selector);
    } else if placement.host_ports.iter().any(is_taken) {
        found.push(Unfit::HostPort);
    } else {
        if node
            .allocatable
            .get("pods")
            .is_some_and(|most| i64::from(node.pod_count) * 1000 >= *most)
        {
            found.push(Unfit::TooManyPods);
        }
        for (name, asked) in spec.requests.iter().filter(|(_, asked)| **asked > 0) {
            if let Some(size) = node
                .capacity(name)
                .filter(|size| *asked > size.saturating_sub(node.requested.amount(name)))
            {
                found.push(Unfit::Insufficient {
                    resource: name.clone(),
                    exceeds_whole_node: *asked > size,
                });
            }
        }
    }
}

fn preference(pod: &Pod, node: &Node) -> i64 {
    let placement = &pod.template.spec.placement;
    let liked = placement
        .preferred_nodes
        .iter()
        .filter(|(_, term)| term.matches(&node.name, &node.labels));
    let disliked = node.taints.iter().filter(|(taint, _)| {
        taint.effect == "PreferNoSchedule" && placement.toleration(taint).is_none()
    });
    liked.map(|(weight, _)| weight).sum::<i64>() - 100 * disliked.count() as i64
}
