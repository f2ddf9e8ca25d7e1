//! `kubectl describe`, for what is neither a workload nor a pod.

use super::events::Event;
use super::kinds::Workload;
use super::sheet::Sheet;
use super::{CpuUsage, describe_pod, endpoints, first_few, render, render_pod, tabs};
use crate::api::json::plain;
use crate::api::placement::Taint;
use crate::api::{Json, Selector, quantity};
use crate::cluster::{Cluster, Ref, Row};
use crate::kubectl::targets::Found;
use crate::model::{Millis, NodeId, ObjectId};
use crate::node::lifecycle::pods_on;
use serde_json::Value;

/// With no `events`, that section is left out.
pub fn object(cluster: &Cluster, found: &Found, events: Option<&[Event]>) -> String {
    let doc = render::object(cluster, found);
    let mut sheet = Sheet::default();
    sheet.field("Name", &found.name);
    if found.kind.namespaced {
        sheet.field("Namespace", &found.namespace);
    }

    match found.target {
        Ref::Pod(pod) => describe_pod::pod(&mut sheet, &cluster[pod], &doc),
        Ref::Object(id) => body(&mut sheet, cluster, found, id, doc),
    }
    if let Some(events) = events
        && !found.kind.is("ResourceQuota")
    {
        event_table(&mut sheet, events, cluster.now);
    }
    tabs::align(&sheet.text, 2)
}

/// Unaligned, as `rollout history --revision` prints it.
pub fn template(template: &Value) -> String {
    let mut sheet = Sheet::default();
    describe_pod::template(&mut sheet, template);
    sheet.text
}

fn body(sheet: &mut Sheet, cluster: &Cluster, found: &Found, id: ObjectId, mut doc: Value) {
    match cluster[id].row {
        Row::Set(set) => {
            let workload = Workload::of(cluster, set);
            workload.printer().describe(workload, &doc, sheet);
        }
        Row::Node(id) => node(sheet, cluster, id, &doc),
        _ if found.kind.is("Service") => service(sheet, cluster, id, &doc),
        _ if found.kind.is("HorizontalPodAutoscaler") => autoscaler(sheet, &doc),
        _ if found.kind.is("ResourceQuota") => quota(sheet, &doc),
        _ if found.kind.is("Secret") => {
            doc.map_mut()
                .retain(|key, _| key == "metadata" || key == "type");
            sheet.whole_document(&doc);
        }
        _ => sheet.whole_document(&doc),
    }
}

fn event_table(sheet: &mut Sheet, events: &[Event], now: Millis) {
    if events.is_empty() {
        sheet.field("Events", "<none>");
        return;
    }

    sheet.line("Events:");
    sheet.row(&["Type", "Reason", "Age", "From", "Message"]);
    sheet.row(&["----", "------", "----", "----", "-------"]);
    for event in events {
        sheet.row(&[
            event.kind(),
            event.reason,
            &event.age(now),
            event.source,
            &event.message,
        ]);
    }
}

fn quota(sheet: &mut Sheet, doc: &Value) {
    sheet.line("Resource\tUsed\tHard");
    sheet.line("--------\t----\t----");
    for (name, hard) in doc.entries("status.hard") {
        let used = &doc.at("status.used")[name];
        sheet.line(&format!("{name}\t{}\t{}", plain(used), plain(hard)));
    }
}

fn autoscaler(sheet: &mut Sheet, doc: &Value) {
    let kind = doc.text("spec.scaleTargetRef.kind");
    let name = doc.text("spec.scaleTargetRef.name");
    sheet.labels_and_annotations(doc);
    sheet.field("Reference", format!("{kind}/{name}"));

    let CpuUsage { current, target } = CpuUsage::of(doc);
    sheet.field("Metrics", "( current / target )");
    sheet.field(
        "  resource cpu on pods  (as a percentage of request)",
        format!("{current} / {target}"),
    );

    let current = doc.number("status.currentReplicas");
    let desired = doc.number("status.desiredReplicas");
    sheet.field("Min replicas", plain(doc.at("spec.minReplicas")));
    sheet.field("Max replicas", plain(doc.at("spec.maxReplicas")));
    sheet.field(
        &format!("{kind} pods"),
        format!("{current} current / {desired} desired"),
    );
}

fn service(sheet: &mut Sheet, cluster: &Cluster, id: ObjectId, doc: &Value) {
    sheet.labels_and_annotations(doc);
    sheet.field("Selector", Selector::from_map(doc.at("spec.selector")));
    for (name, path) in [
        ("Type", "spec.type"),
        ("IP Family Policy", "spec.ipFamilyPolicy"),
        ("IP Families", "spec.ipFamilies[0]"),
        ("IP", "spec.clusterIP"),
        ("IPs", "spec.clusterIP"),
        ("LoadBalancer Ingress", "status.loadBalancer.ingress[0].ip"),
    ] {
        if doc.has(path) {
            sheet.field(name, doc.text(path));
        }
    }

    let addresses: Vec<String> = endpoints::of_service(cluster, id)
        .into_iter()
        .filter(|endpoint| endpoint.is_ready)
        .map(|endpoint| render_pod::address(endpoint.pod))
        .collect();
    for port in doc.list("spec.ports") {
        service_port(sheet, port, &addresses);
    }

    sheet.field("Session Affinity", doc.text("spec.sessionAffinity"));
    sheet.field(
        "Internal Traffic Policy",
        doc.text("spec.internalTrafficPolicy"),
    );
}

fn service_port(sheet: &mut Sheet, port: &Value, addresses: &[String]) {
    let name = port["name"].as_str().unwrap_or("<unset>");
    let protocol = port.text("protocol");
    let target = plain(&port["targetPort"]);
    sheet.field("Port", format!("{name}\t{}/{protocol}", port["port"]));
    sheet.field("TargetPort", format!("{target}/{protocol}"));
    if port.has("nodePort") {
        sheet.field(
            "NodePort",
            format!("{name}\t{}/{protocol}", port["nodePort"]),
        );
    }

    let endpoints: Vec<String> = addresses
        .iter()
        .map(|address| format!("{address}:{target}"))
        .collect();
    sheet.field("Endpoints", first_few(&endpoints));
}

fn node(sheet: &mut Sheet, cluster: &Cluster, id: NodeId, doc: &Value) {
    let node = &cluster[id];
    let taints: Vec<String> = doc
        .list("spec.taints")
        .iter()
        .map(|taint| Taint::read(taint).to_string())
        .collect();
    sheet.labels_and_annotations(doc);
    sheet.list("Taints", &taints);
    sheet.field("Unschedulable", node.cordoned);
    sheet.conditions(doc);

    sheet.field(
        "Non-terminated Pods",
        format!("({} in total)", node.pod_count),
    );
    sheet.row(&["Namespace", "Name", "CPU Requests", "Memory Requests"]);
    for pod in pods_on(cluster, id) {
        let pod = &cluster[pod];
        let request = |name| quantity::of(name, pod.template.spec.requests.amount(name));
        sheet.row(&[
            &pod.namespace,
            &pod.name(),
            &request("cpu"),
            &request("memory"),
        ]);
    }

    sheet.line("Allocated resources:");
    sheet.row(&["Resource", "Requests", "Allocatable"]);
    for name in ["cpu", "memory"] {
        let requested = quantity::of(name, node.requested.amount(name));
        let size = node.capacity(name).map(|size| quantity::of(name, size));
        sheet.row(&[name, &requested, size.as_deref().unwrap_or("unlimited")]);
    }
}
