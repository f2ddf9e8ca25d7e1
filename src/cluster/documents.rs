//! The document that a client reads, changes and writes back: an object without its status.

use super::{Cluster, Node, Pod, Ref, Row};
use crate::api::json::from_labels;
use crate::api::placement::Taint;
use crate::api::{Json, quantity};
use crate::model::Labels;
use serde_json::{Value, json};

/// The label that tells one ReplicaSet's pods from another's. It plays no part in a template's identity.
pub const HASH_LABEL: &str = "pod-template-hash";
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";

impl Cluster {
    /// What was last written, with what the cluster has changed since.
    pub fn document(&self, target: Ref) -> Value {
        let object = match target {
            Ref::Pod(pod) => return pod_document(&self[pod]),
            Ref::Object(id) => &self[id],
        };

        match object.row {
            Row::Set(id) => {
                let mut doc = (*object.doc).clone();
                self[id].policy.overlay(&self[id], &mut doc);
                doc
            }
            Row::Node(node) => node_document(&self[node], &object.doc),
            Row::Autoscaler(_) | Row::None => (*object.doc).clone(),
        }
    }
}

fn node_document(node: &Node, stored: &Value) -> Value {
    let mut doc = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": &*node.name}});
    put_unless_null(&mut doc, "metadata.labels", from_labels(&node.labels));
    put_unless_null(
        &mut doc,
        "metadata.annotations",
        stored.at("metadata.annotations").clone(),
    );

    let taints: Vec<Value> = node.taints().map(Taint::value).collect();
    if !taints.is_empty() {
        doc.put("spec.taints", taints);
    }
    if node.cordoned {
        doc.put("spec.unschedulable", true);
    }

    let allocatable: Labels = node
        .allocatable
        .iter()
        .map(|(name, amount)| (name.clone(), quantity::of(name, *amount)))
        .collect();
    put_unless_null(&mut doc, "status.allocatable", from_labels(&allocatable));
    doc
}

fn pod_document(pod: &Pod) -> Value {
    let annotations = match &pod.annotations {
        Some(own) => from_labels(own),
        None => pod.template.doc.at("metadata.annotations").clone(),
    };

    let mut doc = json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": pod.name(), "namespace": &*pod.namespace},
    });
    put_unless_null(&mut doc, "metadata.labels", from_labels(&pod.all_labels()));
    put_unless_null(&mut doc, "metadata.annotations", annotations);
    put_unless_null(&mut doc, "spec", pod.template.doc.at("spec").clone());
    doc
}

fn put_unless_null(doc: &mut Value, path: &str, value: Value) {
    if !value.is_null() {
        doc.put(path, value);
    }
}

/// Whether an annotation repeats its whole object, as kubectl's does and other deploy tools' do.
pub fn holds_a_copy(key: &str, value: &Value) -> bool {
    let text = value.text("");
    let is_manifest = text.starts_with('{') && text.contains("\"kind\"");
    key == LAST_APPLIED || key.ends_with("/original") || is_manifest
}
