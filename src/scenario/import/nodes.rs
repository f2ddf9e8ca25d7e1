//! Nodes with the names, labels, zones and resources that an imported workload asks for.

use super::{Assumption, Zones};
use crate::api::placement::{HOSTNAME, Wish};
use crate::api::selector::{Operator, Requirement, is_dns_subdomain};
use crate::api::{PodSpec, Resources};
use crate::model::Labels;
use crate::scenario::NodeGroup;

const USUAL_ZONES: u32 = 3;
const MOST_ZONES: u32 = 50;
/// A node that doesn't list these is never short of them.
const ORDINARY_RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

/// A node label, other than the host's name, by which the pod is placed among its neighbours.
struct Topology<'a> {
    key: &'a str,
    wish: Wish,
    /// The only values that the pod accepts. Empty if any will do.
    accepted: Vec<String>,
}

/// `count` nodes that suit the pod, with room for `most_pods` of it.
pub fn fitted(
    pod: &PodSpec,
    count: u32,
    most_pods: u32,
    assumptions: &mut Vec<Assumption>,
) -> Vec<NodeGroup> {
    let topologies = topologies(pod);
    let mut alike = NodeGroup::plain(count);
    alike.size = extended_resources(pod, most_pods, assumptions);
    alike.labels = satisfying(required(pod));
    alike.labels.remove(HOSTNAME);
    for topology in &topologies {
        alike.labels.remove(topology.key);
    }

    let zones = zone_count(&topologies, count);
    let hosts = hosts(pod);
    let group_count = if hosts.is_empty() { zones } else { count };
    let mut groups = Vec::new();
    for index in 0..group_count {
        let mut group = alike.clone();
        group.count = Some(nodes_in_zone(count, zones, index));
        for topology in &topologies {
            let zone = topology.zone_name(index, zones);
            group.labels.insert(topology.key.to_owned(), zone);
        }
        if let Some(host) = hosts.get(index as usize) {
            make_single_host(&mut group, host);
        }
        groups.push(group);
    }

    let summary = Assumption::Nodes {
        count: NodeGroup::total(&groups),
        labels: alike.labels,
        zones: topologies.first().map(|topology| Zones {
            count: zones,
            topology_key: topology.key.to_owned(),
        }),
    };
    assumptions.insert(0, summary);
    groups
}

/// The hosts that the pod is pinned to, if it is.
pub fn hosts(pod: &PodSpec) -> Vec<String> {
    if pod.placement.node_name.is_empty() {
        accepted(pod, HOSTNAME)
    } else {
        vec![pod.placement.node_name.clone()]
    }
}

/// Labels that meet the requirements. Of two about one key, the first wins.
pub fn satisfying<'a>(requirements: impl IntoIterator<Item = &'a Requirement>) -> Labels {
    let mut labels = Labels::default();
    for requirement in requirements {
        if let Some(value) = satisfying_value(requirement) {
            labels.entry(requirement.key.clone()).or_insert(value);
        }
    }
    labels
}

fn satisfying_value(requirement: &Requirement) -> Option<String> {
    let bound = || requirement.values.first()?.parse::<i64>().ok();
    match requirement.operator {
        Operator::In => requirement.values.first().cloned(),
        Operator::Exists => Some("true".to_owned()),
        Operator::Gt => Some(bound()?.saturating_add(1).to_string()),
        Operator::Lt => Some(bound()?.saturating_sub(1).to_string()),
        Operator::NotIn | Operator::DoesNotExist => None,
    }
}

/// The node selector, and the first term of the node affinity. Terms are alternatives, so one is enough.
fn required(pod: &PodSpec) -> impl Iterator<Item = &Requirement> {
    let first_term = pod.placement.node_terms.iter().take(1);
    let of_affinity = first_term.flat_map(|term| &term.labels.0);
    pod.placement.node_selector.0.iter().chain(of_affinity)
}

/// The only values that the pod accepts for a node's label. Empty if any will do.
fn accepted(pod: &PodSpec, key: &str) -> Vec<String> {
    required(pod)
        .find(|requirement| requirement.key == key && requirement.operator == Operator::In)
        .map(|requirement| requirement.values.clone())
        .unwrap_or_default()
}

/// Twice as much of each as all the pods need together.
fn extended_resources(
    pod: &PodSpec,
    most_pods: u32,
    assumptions: &mut Vec<Assumption>,
) -> Resources {
    let mut size = Resources::default();
    for (name, request) in pod.requests.iter() {
        if ORDINARY_RESOURCES.contains(&name.as_str()) {
            continue;
        }

        let thousandths = request.saturating_mul(i64::from(most_pods.max(1)) * 2);
        size.insert(name.clone(), thousandths);
        assumptions.push(Assumption::ExtendedResource {
            name: name.clone(),
            thousandths,
        });
    }
    size
}

fn topologies(pod: &PodSpec) -> Vec<Topology<'_>> {
    let rules = pod.placement.neighbours.iter();
    rules
        .filter(|rule| !rule.topology.is_empty() && rule.topology != HOSTNAME)
        .map(|rule| Topology {
            key: &rule.topology,
            wish: rule.wish,
            accepted: accepted(pod, &rule.topology),
        })
        .collect()
}

fn zone_count(topologies: &[Topology], nodes: u32) -> u32 {
    if nodes <= 1 {
        return 1;
    }
    let wanted = topologies.iter().map(|one| one.zones_wanted(nodes));
    wanted.max().unwrap_or(1)
}

impl Topology<'_> {
    fn zones_wanted(&self, nodes: u32) -> u32 {
        if !self.accepted.is_empty() {
            return self.accepted.len() as u32;
        }
        match self.wish {
            Wish::Apart => nodes,
            Wish::Spread { min_domains, .. } => min_domains.clamp(USUAL_ZONES, MOST_ZONES),
            _ => USUAL_ZONES,
        }
    }

    fn zone_name(&self, index: u32, zones: u32) -> String {
        if self.accepted.is_empty() {
            return format!("zone-{}", index % zones + 1);
        }
        self.accepted[index as usize % self.accepted.len()].clone()
    }
}

/// Deals the nodes out in turn, and leaves no zone empty: 7 in 3 zones are 3, 2 and 2; 2 are 1, 1 and 1.
fn nodes_in_zone(nodes: u32, zones: u32, index: u32) -> u32 {
    nodes.saturating_sub(index).div_ceil(zones).max(1)
}

fn make_single_host(group: &mut NodeGroup, host: &str) {
    group.count = None;
    group.labels.insert(HOSTNAME.to_owned(), host.to_owned());
    if is_dns_subdomain(host) {
        group.name = host.to_owned();
    }
}
