//! A Service's EndpointSlice and Endpoints, which are worked out when asked for and never stored.

use super::render_pod::{address, has_address};
use crate::api::json::{from_labels, object};
use crate::api::{Json, Selector};
use crate::cluster::{Cluster, Pod};
use crate::kubectl::targets::{Found, SERVICE_NAME};
use crate::model::{ObjectId, PodId};
use serde_json::{Value, json};

pub struct Endpoint {
    pub pod: PodId,
    pub is_ready: bool,
}

pub fn of_service(cluster: &Cluster, service: ObjectId) -> Vec<Endpoint> {
    let service = &cluster[service];
    let selector = Selector::from_map(service.doc.at("spec.selector"));
    if selector.0.is_empty() {
        return Vec::new();
    }

    // Only a pod with an ordinal has labels of its own to add, and adding them costs a copy.
    let is_selected = |pod: &Pod| match pod.ordinal() {
        Some(_) => selector.matches(&pod.all_labels()),
        None => selector.matches(&pod.labels),
    };
    let publishes_unready = service.doc.flag("spec.publishNotReadyAddresses");
    cluster
        .all_pods()
        .filter(|(_, pod)| {
            pod.namespace == service.namespace && is_selected(pod) && has_address(pod)
        })
        .map(|(id, pod)| Endpoint {
            pod: id,
            is_ready: publishes_unready || (pod.is_ready() && pod.is_active()),
        })
        .collect()
}

pub fn document(cluster: &Cluster, service: ObjectId, found: &Found) -> Value {
    let endpoints = of_service(cluster, service);
    let service = &cluster[service];
    let ports: Vec<Value> = service.doc.list("spec.ports").iter().map(port).collect();
    let mut labels = service.doc.labels("metadata.labels");

    let mut doc = if found.kind.is("EndpointSlice") {
        labels.insert(SERVICE_NAME.into(), service.name.to_string());
        let entries: Vec<Value> = endpoints
            .iter()
            .map(|endpoint| slice_entry(cluster, endpoint))
            .collect();
        json!({"addressType": "IPv4", "ports": ports, "endpoints": entries})
    } else {
        let addresses: Vec<Value> = endpoints
            .iter()
            .filter(|endpoint| endpoint.is_ready)
            .map(|endpoint| json!({"ip": address(endpoint.pod)}))
            .collect();
        json!({"subsets": [{"addresses": addresses, "ports": ports}]})
    };

    let metadata = object([
        ("name", found.name.as_str().into()),
        ("namespace", (*found.namespace).into()),
        ("labels", from_labels(&labels)),
    ]);
    doc.put("apiVersion", found.kind.versions[0].as_str());
    doc.put("kind", found.kind.name.as_str());
    doc.put("metadata", metadata);
    doc
}

fn port(service_port: &Value) -> Value {
    object([
        ("name", service_port["name"].clone()),
        ("port", service_port["targetPort"].clone()),
        ("protocol", service_port["protocol"].clone()),
    ])
}

fn slice_entry(cluster: &Cluster, endpoint: &Endpoint) -> Value {
    let pod = &cluster[endpoint.pod];
    let mut entry = json!({
        "addresses": [address(endpoint.pod)],
        "conditions": {
            "ready": endpoint.is_ready,
            "serving": pod.is_ready(),
            "terminating": !pod.is_active(),
        },
        "targetRef": {"kind": "Pod", "name": pod.name(), "namespace": pod.namespace},
    });
    if let Some(node) = pod.node {
        entry.put("nodeName", &*cluster[node].name);
    }
    entry
}
