//! Objects that an imported workload needs, and that its manifests leave out.

use super::fit::Workload;
use super::{Assumption, Import, nodes};
use crate::api::json::from_labels;
use crate::api::placement::Wish;
use crate::api::{Json, Selector};
use crate::scenario::NodeGroup;
use serde_json::{Value, json};

const BUILT_IN_NAMESPACES: [&str; 3] = ["default", "kube-system", "kube-public"];
const MOST_NODES_WITH_STAND_INS: u32 = 50;

/// The objects to apply before the workload. The scenario must have its nodes already.
pub fn make(import: &mut Import, workload: &Workload) -> Vec<Value> {
    let assumptions = &mut import.assumptions;
    let mut objects = Vec::new();

    let namespace = &workload.candidate.namespace;
    if !BUILT_IN_NAMESPACES.contains(&namespace.as_str()) {
        objects.push(object("Namespace", namespace));
        assumptions.push(Assumption::NamespaceExists(namespace.clone()));
    }

    let account = &workload.pod.service_account;
    if !account.is_empty() && account != "default" {
        objects.push(object("ServiceAccount", account));
        assumptions.push(Assumption::ServiceAccountExists(account.clone()));
    }

    for name in &workload.pod.claims {
        let mut known = workload.companions_of("PersistentVolumeClaim");
        if !known.any(|claim| claim.text("metadata.name") == name) {
            let mut claim = object("PersistentVolumeClaim", name);
            claim["spec"] = json!({"accessModes": ["ReadWriteMany"]});
            objects.push(claim);
            assumptions.push(Assumption::ClaimExists(name.clone()));
        }
    }

    let groups = import.scenario.nodes.groups();
    for (index, selector) in required_neighbours(workload).enumerate() {
        objects.extend(stand_ins(index, selector, &groups));
        assumptions.push(Assumption::NeighbourOnEveryNode(selector.clone()));
    }
    objects
}

fn object(kind: &str, name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}})
}

/// The pod affinities that the workload's own pods can't meet.
fn required_neighbours<'a>(workload: &'a Workload) -> impl Iterator<Item = &'a Selector> {
    let rules = workload.pod.placement.neighbours.iter();
    rules
        .filter(|rule| rule.wish == Wish::Together)
        .filter_map(|rule| rule.selector.as_ref())
        .filter(|selector| !selector.matches(&workload.labels))
}

/// A pod on each node that matches the `index`-th selector.
fn stand_ins(index: usize, selector: &Selector, groups: &[NodeGroup]) -> Vec<Value> {
    let labels = nodes::satisfying(&selector.0);
    let count = NodeGroup::total(groups).min(MOST_NODES_WITH_STAND_INS);

    let mut pods = Vec::new();
    for number in 1..=count {
        let host = match groups.get(number as usize - 1) {
            Some(single) if single.count.is_none() => single.name.clone(),
            _ => format!("node-{number}"),
        };

        let mut pod = object("Pod", &format!("stand-in-{index}-{number}"));
        if !labels.is_empty() {
            pod["metadata"]["labels"] = from_labels(&labels);
        }
        pod["spec"] = json!({
            "nodeName": host,
            "containers": [{"name": "stand-in", "image": "stand-in:1"}],
        });
        pods.push(pod);
    }
    pods
}
