//! Gives pods their nodes, or says why none fits. There is no preemption.

use super::neighbours::Neighbours;
use crate::api::placement::UNSCHEDULABLE;
use crate::cluster::{Cluster, Misfit, Node, Pod, Target, Unfit};
use crate::model::{NodeId, PodEvent, PodId};
use std::collections::BTreeMap;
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
        let alike = |other: &Pod| Rc::ptr_eq(&other.labels, &pod.labels) && other.pinned == pod.pinned;
        let known = last_misfit.as_ref().filter(|(other, _)| alike(&cluster[*other])).map(|(_, misfit)| misfit.clone());
        let misfit = match known.map_or_else(|| choose(cluster, pod), Err) {
            Ok(node) => {
                cluster.update_pod(id, &mut |pod| (pod.node, pod.misfit) = (Some(node), None));
                cluster.record_pod(id, PodEvent::Scheduled(node));
                cluster.agenda.no_later_than(Target::Pod(id), cluster.now, true);
                return false;
            }
            Err(misfit) => misfit,
        };
        if pod.misfit.as_ref() != Some(&misfit) {
            cluster.update_pod(id, &mut |pod| pod.misfit = Some(misfit.clone()));
            cluster.record_pod(id, PodEvent::Unschedulable(misfit.message.clone()));
        }
        last_misfit = Some((id, misfit));
        true
    });
    cluster.unscheduled = waiting;
}

fn choose(cluster: &Cluster, pod: &Pod) -> Result<NodeId, Rc<Misfit>> {
    let (spec, total) = (&pod.template.spec, || cluster.all_nodes().count() as u32);
    let is_missing = |claim: &&String| cluster.object_named("PersistentVolumeClaim", &pod.namespace, claim).is_none();
    if let Some(claim) = spec.claims.iter().find(is_missing) {
        return Err(explain(vec![(Unfit::MissingClaim(claim.clone()), total())], total()));
    }
    let neighbours = Neighbours::survey(cluster, pod);
    let crowd = pod.workload.map_or(&[][..], |workload| &cluster[workload].crowd);
    let candidates = pod.pinned.map_or(0..cluster.nodes.len(), |node| node.index()..node.index() + 1);
    let (mut best, mut reasons, mut found) = (None, Vec::<(Unfit, u32)>::new(), Vec::new());
    for (index, node) in candidates.map(|index| (index, &cluster.nodes[index])).filter(|(_, node)| !node.gone) {
        filter(pod, node, &mut found);
        if found.is_empty() {
            match neighbours.judge(index) {
                // Stated preferences first, then away from its own workload, then the emptier node.
                Ok(score) => {
                    let rank =
                        (-score - preference(pod, node), crowd.get(index).copied().unwrap_or(0), node.pod_count, index);
                    best = Some(best.map_or(rank, |best| rank.min(best)));
                }
                Err(reason) => found.push(reason),
            }
        }
        while let Some(reason) = found.pop() {
            match reasons.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, nodes)) => *nodes += 1,
                None => reasons.push((reason, 1)),
            }
        }
    }
    best.map(|(.., index)| NodeId::at(index)).ok_or_else(|| {
        reasons.sort_by(|a, b| b.1.cmp(&a.1));
        reasons.extend((pod.pinned.is_some() && total() > 1).then(|| (Unfit::NotItsNode, total() - 1)));
        explain(reasons, total())
    })
}

/// A node reports its first failing filter only, but every resource that it lacks.
fn filter(pod: &Pod, node: &Node, found: &mut Vec<Unfit>) {
    let (spec, placement) = (&pod.template.spec, &pod.template.spec.placement);
    let mut refusing = node.taints.iter().filter(|(taint, _)| !placement.admitted_by(taint, pod.pinned.is_some()));
    let is_taken =
        |port: &String| node.residents.iter().any(|group| group.template.spec.placement.host_ports.contains(port));
    if let Some((first, _)) = refusing.next() {
        let cordoned = first.key == UNSCHEDULABLE || refusing.any(|(taint, _)| taint.key == UNSCHEDULABLE);
        found.push(if cordoned { Unfit::Cordoned } else { Unfit::Taint });
    } else if !placement.selects(&node.name, &node.labels) {
        found.push(Unfit::Selector);
    } else if placement.host_ports.iter().any(is_taken) {
        found.push(Unfit::HostPort);
    } else {
        if node.allocatable.get("pods").is_some_and(|most| i64::from(node.pod_count) * 1000 >= *most) {
            found.push(Unfit::TooManyPods);
        }
        for (name, asked) in spec.requests.iter().filter(|(_, asked)| **asked > 0) {
            if let Some(size) =
                node.capacity(name).filter(|size| *asked > size.saturating_sub(node.requested.amount(name)))
            {
                found.push(Unfit::Insufficient(name.clone(), *asked > size));
            }
        }
    }
}

fn preference(pod: &Pod, node: &Node) -> i64 {
    let placement = &pod.template.spec.placement;
    let liked = placement.preferred_nodes.iter().filter(|(_, term)| term.matches(&node.name, &node.labels));
    let disliked = node
        .taints
        .iter()
        .filter(|(taint, _)| taint.effect == "PreferNoSchedule" && placement.toleration(taint).is_none());
    liked.map(|(weight, _)| weight).sum::<i64>() - 100 * disliked.count() as i64
}

fn explain(reasons: Vec<(Unfit, u32)>, total: u32) -> Rc<Misfit> {
    let listed = |counts: BTreeMap<String, u32>| {
        let mut items: Vec<String> =
            counts.iter().filter(|(_, nodes)| **nodes > 0).map(|(text, nodes)| format!("{nodes} {text}")).collect();
        items.sort_by(String::cmp);
        items.join(", ")
    };
    let (mut counts, mut hopeless) = (BTreeMap::<String, u32>::default(), 0);
    for (reason, nodes) in &reasons {
        *counts.entry(wording(reason)).or_default() += nodes;
        use Unfit::{AntiAffinity, HostPort, Insufficient, OthersAntiAffinity, Spread, TooManyPods};
        if !matches!(
            reason,
            AntiAffinity | OthersAntiAffinity | HostPort | Spread | TooManyPods | Insufficient(_, false)
        ) {
            hopeless = total.min(hopeless + nodes);
        }
    }
    let preemption = [
        ("Preemption is not helpful for scheduling", hopeless),
        ("No preemption victims found for incoming pod", total - hopeless),
    ];
    let preemption = listed(preemption.into_iter().map(|(text, nodes)| (text.to_owned(), nodes)).collect());
    let causes =
        if let [(reason @ Unfit::MissingClaim(_), _)] = &reasons[..] { wording(reason) } else { listed(counts) };
    let none = format!("0/{total} nodes are available");
    let message = match total {
        0 => "no nodes available to schedule pods".to_owned(),
        _ => format!("{none}: {causes}. no new claims to deallocate, preemption: {none}: {preemption}."),
    };
    Rc::new(Misfit { reasons, message: message.into() })
}

fn wording(reason: &Unfit) -> String {
    let rest = match reason {
        Unfit::MissingClaim(claim) => return format!("persistentvolumeclaim \"{claim}\" not found"),
        Unfit::Insufficient(resource, _) => return format!("Insufficient {resource}"),
        Unfit::TooManyPods => return "Too many pods".to_owned(),
        Unfit::Cordoned => "were unschedulable",
        Unfit::Taint => "had untolerated taint(s)",
        Unfit::Selector => "didn't match Pod's node affinity/selector",
        Unfit::HostPort => "didn't have free ports for the requested pod ports",
        Unfit::Spread => "didn't match pod topology spread constraints",
        Unfit::SpreadLabel => "didn't match pod topology spread constraints (missing required label)",
        Unfit::Affinity => "didn't match pod affinity rules",
        Unfit::AntiAffinity => "didn't match pod anti-affinity rules",
        Unfit::OthersAntiAffinity => "didn't satisfy existing pods anti-affinity rules",
        Unfit::NotItsNode => "didn't satisfy plugin(s) [NodeAffinity]",
    };
    format!("node(s) {rest}")
}
