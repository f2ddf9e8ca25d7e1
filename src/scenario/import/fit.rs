//! A cluster in which an imported workload can run, and a list of what that takes for granted.

use super::Candidate;
use crate::api::json::{from_labels, object};
use crate::api::placement::{HOSTNAME, Wish};
use crate::api::pod_spec::Hook;
use crate::api::selector::{Operator, Requirement};
use crate::api::{Json, PodSpec, SetKind, WorkloadSpec, quantity};
use crate::model::text::count;
use crate::model::time::spoken;
use crate::model::{Behaviour, BehaviourSpec, Labels, limits};
use crate::scenario::{NodeGroup, POD, Scenario};
use serde_json::Value;

/// Sets the scenario's nodes and timings, and gives the objects that have to exist first.
pub fn cluster(
    scenario: &mut Scenario,
    assumed: &mut Vec<String>,
    candidate: &Candidate,
    doc: &Value,
    around: &[&Value],
) -> Vec<Value> {
    let labels = doc.labels("spec.template.metadata.labels");
    let pod = PodSpec::read(doc.at(POD), &labels);
    let of_kind = |kind: &'static str| around.iter().filter(move |other| other.text("kind") == kind);
    let replicas = of_kind("HorizontalPodAutoscaler")
        .map(|hpa| hpa.number("spec.minReplicas"))
        .fold(doc.number("spec.replicas"), u32::max);
    let (surge, _) = WorkloadSpec::read(candidate.kind, doc).strategy.allowance(candidate.kind, replicas);
    let has_single_node_claim =
        of_kind("PersistentVolumeClaim").any(|claim| !claim.texts("spec.accessModes").concat().contains("Many"));
    let is_exclusive =
        pod.placement.neighbours.iter().any(|rule| rule.wish == Wish::Apart) || !pod.placement.host_ports.is_empty();
    let total = match candidate.kind {
        _ if !pod.placement.node_name.is_empty() => 1,
        _ if has_single_node_claim && (replicas > 1 || candidate.kind == SetKind::DaemonSet) => {
            assumed.push("Its pods share a ReadWriteOnce volume, so they are on one node. On any cluster that spreads them, those on other nodes never start.".to_owned());
            1
        }
        SetKind::DaemonSet => 3,
        _ if is_exclusive => (replicas.saturating_add(surge)).clamp(3, limits::NODES as u32),
        _ => 3,
    };
    if has_single_node_claim && total > 1 && surge > 0 {
        assumed.push("It has a ReadWriteOnce volume. A surging update hangs on any cluster where the new pod lands on another node, and works on a single node.".to_owned());
    }
    let groups = nodes(&pod, total, replicas.saturating_add(surge), assumed);
    scenario.nodes = NodeGroup::write(&groups);
    timings(scenario, assumed, &pod);
    let mut made = Vec::new();
    let mut make = |kind: &str, name: &str, mut doc: Value| {
        doc.put("apiVersion", "v1");
        doc.put("kind", kind);
        doc.put("metadata.name", name);
        made.push(doc);
    };
    if !["default", "kube-system", "kube-public"].contains(&candidate.namespace.as_str()) {
        make("Namespace", &candidate.namespace, object([]));
        assumed.push(format!("The namespace {} exists.", candidate.namespace));
    }
    if !["", "default"].contains(&pod.service_account.as_str()) {
        make("ServiceAccount", &pod.service_account, object([]));
        assumed.push(format!("The ServiceAccount {} exists.", pod.service_account));
    }
    for claim in pod
        .claims
        .iter()
        .filter(|claim| !of_kind("PersistentVolumeClaim").any(|known| known.text("metadata.name") == **claim))
    {
        make("PersistentVolumeClaim", claim, object([("spec.accessModes", vec!["ReadWriteMany"].into())]));
        assumed.push(format!("The claim {claim} exists and is ReadWriteMany. If it is ReadWriteOnce, a surging update hangs whenever the new pod lands on another node."));
    }
    let wanted = pod
        .placement
        .neighbours
        .iter()
        .filter(|rule| rule.wish == Wish::Together)
        .filter_map(|rule| rule.selector.as_ref());
    for (index, selector) in wanted.filter(|selector| !selector.matches(&labels)).enumerate() {
        let container = object([("name", "stand-in".into()), ("image", "stand-in:1".into())]);
        for node in 1..=total.min(50) {
            let spec =
                object([("nodeName", format!("node-{node}").into()), ("containers", vec![container.clone()].into())]);
            make(
                "Pod",
                &format!("stand-in-{index}-{node}"),
                object([("metadata.labels", from_labels(&satisfying(&selector.0))), ("spec", spec)]),
            );
        }
        assumed.push(format!("Every node runs a pod that matches {selector}, as its pod affinity requires."));
    }
    made
}

fn satisfying(requirements: &[Requirement]) -> Labels {
    let value = |requirement: &Requirement| {
        let bound = || requirement.values.first()?.parse::<i64>().ok();
        match requirement.operator {
            Operator::In => requirement.values.first().cloned(),
            Operator::Exists => Some("true".to_owned()),
            Operator::Gt => Some(bound()?.saturating_add(1).to_string()),
            Operator::Lt => Some(bound()?.saturating_sub(1).to_string()),
            Operator::NotIn | Operator::DoesNotExist => None,
        }
    };
    requirements.iter().rev().filter_map(|requirement| Some((requirement.key.clone(), value(requirement)?))).collect()
}

fn nodes(pod: &PodSpec, total: u32, most_pods: u32, assumed: &mut Vec<String>) -> Vec<NodeGroup> {
    let placement = &pod.placement;
    let required: Vec<Requirement> = placement
        .node_selector
        .0
        .iter()
        .chain(placement.node_terms.first().into_iter().flat_map(|term| &term.labels.0))
        .cloned()
        .collect();
    let mut alike = NodeGroup { labels: satisfying(&required), ..NodeGroup::plain(total) };
    alike.labels = alike
        .labels
        .iter()
        .filter(|(key, value)| (key.as_str(), value.as_str()) != ("kubernetes.io/os", "linux"))
        .cloned()
        .collect();
    for (name, amount) in
        pod.requests.iter().filter(|(name, _)| !["cpu", "memory", "ephemeral-storage"].contains(&name.as_str()))
    {
        alike.size.insert(name.clone(), amount.saturating_mul(i64::from(most_pods.max(1)) * 2));
        assumed.push(format!(
            "Each node has {} of {name}, enough to surge. With none to spare, a surge pod stays Pending.",
            quantity::of(name, alike.size.amount(name))
        ));
    }
    let labelled =
        if alike.labels.is_empty() { String::new() } else { format!(", labelled {}", alike.labels.pairs().join(", ")) };
    assumed.insert(0, format!("{} with CPU and memory to spare{labelled}.", count(total, "node")));
    if !placement.node_name.is_empty() {
        return vec![NodeGroup { name: placement.node_name.clone(), count: None, ..alike }];
    }
    let zoned: Vec<_> =
        placement.neighbours.iter().filter(|rule| rule.topology != HOSTNAME && !rule.topology.is_empty()).collect();
    let most_domains = zoned.iter().map(|rule| match rule.wish {
        Wish::Apart => total,
        Wish::Spread { min_domains, .. } => min_domains.clamp(3, 50),
        _ => 3,
    });
    let Some(zones) = most_domains.max().filter(|_| total > 1) else {
        zoned.iter().for_each(|rule| alike.labels.insert(rule.topology.clone(), "zone-1".to_owned()));
        return vec![alike];
    };
    assumed.insert(1, format!("They are in {zones} zones ({}).", zoned[0].topology));
    let zone = |index: u32| {
        let mut group = NodeGroup { count: Some(((total + zones - 1 - index) / zones).max(1)), ..alike.clone() };
        for rule in &zoned {
            let allowed = required
                .iter()
                .find(|requirement| requirement.key == rule.topology && requirement.operator == Operator::In);
            let name =
                allowed.and_then(|allowed| allowed.values.get(index as usize % allowed.values.len().max(1)).cloned());
            group.labels.insert(rule.topology.clone(), name.unwrap_or(format!("zone-{}", index + 1)));
        }
        group
    };
    (0..zones).map(zone).collect()
}

fn timings(scenario: &mut Scenario, assumed: &mut Vec<String>, pod: &PodSpec) {
    let mut spec = BehaviourSpec::default();
    // Whoever wrote a probe knew that the app boots before it gives up.
    let patience = pod.containers.iter().filter_map(|container| container.startup.or(container.liveness));
    let patience = patience
        .map(|probe| probe.delay.next_multiple_of(probe.period) + u64::from(probe.failures - 1) * probe.period)
        .min();
    spec.boot_seconds = patience.filter(|time| *time < Behaviour::default().boot).map(|time| (time / 1000) as f64);
    if let Some(container) = pod.containers.iter().find(|container| container.pre_stop == Hook::Opaque) {
        spec.hook_seconds = Some(5.0);
        assumed.push(format!("The preStop hook of {} takes 5 s, and the app serves meanwhile.", container.name));
    }
    let Behaviour { pull, boot, stop, .. } = Behaviour::default().with(&spec);
    assumed.push(format!(
        "An image pulls in {}, and an app boots in {} and stops serving at SIGTERM, then exits in {}.",
        spoken(pull),
        spoken(boot),
        spoken(stop)
    ));
    if spec != BehaviourSpec::default() {
        scenario.images.insert("*".to_owned(), spec);
    }
}
