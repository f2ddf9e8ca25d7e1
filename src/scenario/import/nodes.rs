//! Nodes with the names, labels, zones and resources that an imported workload asks for.

use crate::api::placement::{HOSTNAME, Wish};
use crate::api::selector::{Operator, Requirement, is_dns_subdomain};
use crate::api::{PodSpec, quantity};
use crate::model::Labels;
use crate::model::text::count;
use crate::scenario::NodeGroup;

pub fn satisfying(requirements: &[Requirement]) -> Labels {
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
    requirements
        .iter()
        .rev()
        .filter_map(|requirement| Some((requirement.key.clone(), value(requirement)?)))
        .collect()
}

fn required(pod: &PodSpec) -> Vec<Requirement> {
    let from_affinity = pod
        .placement
        .node_terms
        .first()
        .into_iter()
        .flat_map(|term| &term.labels.0);
    pod.placement
        .node_selector
        .0
        .iter()
        .chain(from_affinity)
        .cloned()
        .collect()
}

/// The only values that the pod accepts for a node's label. Empty if any will do.
fn accepted(pod: &PodSpec, key: &str) -> Vec<String> {
    let is_about_it =
        |requirement: &Requirement| requirement.key == key && requirement.operator == Operator::In;
    required(pod)
        .into_iter()
        .find(is_about_it)
        .map(|requirement| requirement.values)
        .unwrap_or_default()
}

/// The hosts that the pod is pinned to, if it is.
pub fn hosts(pod: &PodSpec) -> Vec<String> {
    if pod.placement.node_name.is_empty() {
        accepted(pod, HOSTNAME)
    } else {
        vec![pod.placement.node_name.clone()]
    }
}

pub fn fitted(
    pod: &PodSpec,
    total: u32,
    most_pods: u32,
    assumed: &mut Vec<String>,
) -> Vec<NodeGroup> {
    let zoned = || {
        pod.placement
            .neighbours
            .iter()
            .filter(|rule| !["", HOSTNAME].contains(&rule.topology.as_str()))
    };
    let mut alike = NodeGroup {
        labels: satisfying(&required(pod)),
        ..NodeGroup::plain(total)
    };
    for key in zoned().map(|rule| rule.topology.as_str()).chain([HOSTNAME]) {
        alike.labels.remove(&key.to_owned());
    }
    for (name, amount) in pod
        .requests
        .iter()
        .filter(|(name, _)| !["cpu", "memory", "ephemeral-storage"].contains(&name.as_str()))
    {
        alike.size.insert(
            name.clone(),
            amount.saturating_mul(i64::from(most_pods.max(1)) * 2),
        );
        assumed.push(format!(
            "Each node has {} of {name}, enough to surge. With none to spare, a surge pod stays Pending.",
            quantity::of(name, alike.size.amount(name))
        ));
    }
    let wanted =
        zoned().map(
            |rule| match (accepted(pod, &rule.topology).len() as u32, rule.wish) {
                (0, Wish::Apart) => total,
                (0, Wish::Spread { min_domains, .. }) => min_domains.clamp(3, 50),
                (0, _) => 3,
                (listed, _) => listed,
            },
        );
    let (zones, hosts) = (wanted.max().filter(|_| total > 1).unwrap_or(1), hosts(pod));
    let group = |index: u32| {
        let mut group = NodeGroup {
            count: Some(((total + zones - 1).saturating_sub(index) / zones).max(1)),
            ..alike.clone()
        };
        for rule in zoned() {
            let names = accepted(pod, &rule.topology);
            let name = names.get(index as usize % names.len().max(1)).cloned();
            group.labels.insert(
                rule.topology.clone(),
                name.unwrap_or(format!("zone-{}", index % zones + 1)),
            );
        }
        if let Some(host) = hosts.get(index as usize) {
            group.labels.insert(HOSTNAME.to_owned(), host.clone());
            (group.name, group.count) = (
                if is_dns_subdomain(host) {
                    host
                } else {
                    &alike.name
                }
                .clone(),
                None,
            );
        }
        group
    };
    let groups: Vec<NodeGroup> = (0..if hosts.is_empty() { zones } else { total })
        .map(group)
        .collect();
    let mut line = count(NodeGroup::total(&groups), "node") + " with CPU and memory to spare";
    line.extend(
        (!alike.labels.is_empty())
            .then(|| format!(", labelled {}", alike.labels.pairs().join(", "))),
    );
    line.extend(
        zoned()
            .next()
            .map(|rule| format!(", in {} ({})", count(zones, "zone"), rule.topology)),
    );
    assumed.insert(0, line + ".");
    groups
}
