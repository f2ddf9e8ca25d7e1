//! The document that a client reads, changes and writes back: an object without its status.

use super::{Cluster, Node, Pod, Ref, Row, Set};
use crate::api::json::{from_labels, object};
use crate::api::{Json, SetKind, quantity};
use serde_json::Value;

pub const HASH_LABEL: &str = "pod-template-hash";
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";
pub const REVISION: &str = "deployment.kubernetes.io/revision";
pub(super) const REVISION_HISTORY: &str = "deployment.kubernetes.io/revision-history";
pub(super) const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
pub(super) const MAX_REPLICAS: &str = "deployment.kubernetes.io/max-replicas";

/// Annotations that neither pass from a Deployment to its ReplicaSet nor come back on an undo.
// SHIM: use controllers::is_bookkeeping
pub fn is_bookkeeping(key: &str) -> bool {
    [
        LAST_APPLIED,
        REVISION,
        REVISION_HISTORY,
        DESIRED_REPLICAS,
        MAX_REPLICAS,
        "deprecated.deployment.rollback.to",
    ]
    .contains(&key)
}

impl Cluster {
    pub fn document(&self, target: Ref) -> Value {
        match target {
            Ref::Pod(pod) => pod_document(&self[pod]),
            Ref::Object(id) => {
                let mut doc = (*self[id].doc).clone();
                match self[id].row {
                    Row::Set(set) => overlay_set(&mut doc, &self[set]),
                    Row::Node(node) => overlay_node(&mut doc, &self[node]),
                    _ => {}
                }
                doc
            }
        }
    }
}

fn overlay_set(doc: &mut Value, set: &Set) {
    let mut annotate =
        |key, number: u32| doc.put_key("metadata.annotations", key, number.to_string());
    match set.kind {
        SetKind::Deployment | SetKind::ReplicaSet if set.revision > 0 => {
            annotate(REVISION, set.revision)
        }
        _ => {}
    }
    if let Some((desired, most)) = set.sized_for {
        annotate(DESIRED_REPLICAS, desired);
        annotate(MAX_REPLICAS, most);
    }
    match set.kind {
        SetKind::ControllerRevision => doc.put("revision", set.revision),
        SetKind::DaemonSet => {}
        _ => doc.put("spec.replicas", set.replicas),
    }
}

fn overlay_node(doc: &mut Value, node: &Node) {
    let taints: Vec<Value> = node.taints.iter().map(|(taint, _)| taint.value()).collect();
    let sizes = node
        .allocatable
        .iter()
        .map(|(name, amount)| (name.clone(), quantity::of(name, *amount)));
    *doc = object([
        ("apiVersion", "v1".into()),
        ("kind", "Node".into()),
        ("metadata.name", (*node.name).into()),
        ("metadata.labels", from_labels(&node.labels)),
        (
            "metadata.annotations",
            doc.at("metadata.annotations").clone(),
        ),
        (
            "spec.taints",
            Some(taints).filter(|taints| !taints.is_empty()).into(),
        ),
        ("spec.unschedulable", node.cordoned.then_some(true).into()),
        ("status.allocatable", from_labels(&sizes.collect())),
    ]);
}

fn pod_document(pod: &Pod) -> Value {
    let inherited = || pod.template.doc.at("metadata.annotations").clone();
    object([
        ("apiVersion", "v1".into()),
        ("kind", "Pod".into()),
        ("metadata.name", pod.name().into()),
        ("metadata.namespace", (*pod.namespace).into()),
        ("metadata.labels", from_labels(&pod.all_labels())),
        (
            "metadata.annotations",
            pod.annotations
                .as_deref()
                .map_or_else(inherited, from_labels),
        ),
        ("spec", pod.template.doc.at("spec").clone()),
    ])
}

/// Whether an annotation repeats its whole object, as kubectl's does and other deploy tools' do.
pub fn holds_a_copy(key: &str, value: &Value) -> bool {
    key == LAST_APPLIED
        || key.ends_with("/original")
        || value.text("").starts_with('{') && value.text("").contains("\"kind\"")
}
