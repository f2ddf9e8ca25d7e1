//! The columns of `kubectl get` for what is not a workload.

use super::kinds::Workload;
use super::table::Row;
use super::{CpuUsage, KUBERNETES_VERSION, first_few, or_none, render, render_pod};
use crate::api::json::plain;
use crate::api::{Json, Role, Selector};
use crate::cluster::{Cluster, Pod, Ref};
use crate::kubectl::targets::Found;
use crate::model::{Millis, PodId, time};
use serde_json::Value;

/// Adds the cells that follow an object's name.
pub fn fill(row: &mut Row, cluster: &Cluster, found: &Found) {
    let object = match found.target {
        Ref::Pod(id) => return pod(row, cluster, id),
        Ref::Object(id) => &cluster[id],
    };
    if let Some(set) = object.set() {
        let workload = Workload::of(cluster, set);
        return workload.printer().columns(workload, row);
    }

    let doc = &render::object(cluster, found);
    let age = cluster.now - object.created;
    // The first two have columns after the age.
    match found.kind.name.as_str() {
        "Service" => return service(row, doc, age),
        "Node" => return node(row, doc, age),
        "EndpointSlice" => endpoint_slice(row, doc),
        "Endpoints" => endpoints(row, doc),
        "HorizontalPodAutoscaler" => autoscaler(row, doc),
        "PodDisruptionBudget" => budget(row, doc),
        "ResourceQuota" => quota(row, doc),
        "PersistentVolumeClaim" => claim(row, doc),
        "Namespace" => row.cell("STATUS", doc.text("status.phase")),
        "ConfigMap" | "Secret" => {
            let keys = doc.entries("data").len() + doc.entries("stringData").len();
            row.cell("DATA", keys);
        }
        _ => {}
    }
    row.age(age);
}

fn pod(row: &mut Row, cluster: &Cluster, id: PodId) {
    let pod = &cluster[id];
    let now = cluster.now;

    let containers = pod.containers.iter().zip(&pod.template.spec.containers);
    let lasting = containers.filter(|(_, spec)| spec.role != Role::Init);
    let ready = lasting.clone().filter(|(state, _)| state.is_ready());
    row.cell("READY", format!("{}/{}", ready.count(), lasting.count()));
    row.cell("STATUS", pod_status(pod, now));

    let exits = pod.containers.iter().filter_map(|state| state.last_exit);
    let ago = match exits.map(|exit| exit.at).max() {
        Some(at) if pod.restarts() > 0 => format!(" ({} ago)", time::age(now - at)),
        _ => String::new(),
    };
    row.aging_cell("RESTARTS".into(), pod.restarts().to_string(), &ago);
    row.age(now - pod.created);

    let address = render_pod::has_address(pod).then(|| render_pod::address(id));
    row.wide("IP", address.as_deref().unwrap_or("<none>"));
    row.wide(
        "NODE",
        pod.node.map_or("<none>", |node| &cluster[node].name),
    );
    row.wide("NOMINATED NODE", "<none>");
    row.wide("READINESS GATES", "<none>");
}

/// A watch's last word on a deleted pod is how its container ended.
fn pod_status(pod: &Pod, now: Millis) -> String {
    if !pod.gone || !pod.has_started() {
        return pod.status(now);
    }
    let was_killed = pod
        .deletion()
        .is_some_and(|deletion| deletion.deadline <= now);
    if was_killed { "Error" } else { "Completed" }.to_owned()
}

/// A text for each item of the list at `path`.
fn each(doc: &Value, path: &str, show: impl Fn(&Value) -> String) -> Vec<String> {
    doc.list(path).iter().map(show).collect()
}

fn service(row: &mut Row, doc: &Value, age: Millis) {
    let external = doc.owned("status.loadBalancer.ingress[0].ip") + doc.text("spec.externalName");
    let ports = each(doc, "spec.ports", |port| {
        let protocol = port.text("protocol");
        match &port["nodePort"] {
            Value::Null => format!("{}/{protocol}", port["port"]),
            node_port => format!("{}:{node_port}/{protocol}", port["port"]),
        }
    });

    row.cell("TYPE", doc.text("spec.type"));
    row.cell("CLUSTER-IP", or_none(doc.owned("spec.clusterIP")));
    row.cell("EXTERNAL-IP", or_none(external));
    row.cell("PORT(S)", or_none(ports.join(",")));
    row.age(age);
    row.wide("SELECTOR", Selector::from_map(doc.at("spec.selector")));
}

fn node(row: &mut Row, doc: &Value, age: Millis) {
    let is_ready = doc.text("status.conditions[0].status") == "True";
    let mut status = if is_ready { "Ready" } else { "NotReady" }.to_owned();
    if doc.flag("spec.unschedulable") {
        status += ",SchedulingDisabled";
    }

    row.cell("STATUS", status);
    row.cell("ROLES", "<none>");
    row.age(age);
    row.cell("VERSION", KUBERNETES_VERSION);
    row.wide("INTERNAL-IP", "<none>");
    row.wide("EXTERNAL-IP", "<none>");
    row.wide("OS-IMAGE", "<unknown>");
    row.wide("KERNEL-VERSION", "<unknown>");
    row.wide("CONTAINER-RUNTIME", "<unknown>");
}

fn endpoint_slice(row: &mut Row, doc: &Value) {
    let ports = each(doc, "ports", |port| plain(&port["port"]));
    let addresses = each(doc, "endpoints", |endpoint| endpoint.owned("addresses[0]"));
    let addresses = if addresses.is_empty() {
        "<unset>"
    } else {
        &first_few(&addresses)
    };

    row.cell("ADDRESSTYPE", doc.text("addressType"));
    row.cell("PORTS", ports.join(","));
    row.cell("ENDPOINTS", addresses);
}

fn endpoints(row: &mut Row, doc: &Value) {
    let port = plain(doc.at("subsets[0].ports[0].port"));
    let addresses = each(doc, "subsets[0].addresses", |address| {
        format!("{}:{port}", address.text("ip"))
    });
    row.cell("ENDPOINTS", or_none(first_few(&addresses)));
}

fn autoscaler(row: &mut Row, doc: &Value) {
    let kind = doc.text("spec.scaleTargetRef.kind");
    let name = doc.text("spec.scaleTargetRef.name");
    let CpuUsage { current, target } = CpuUsage::of(doc);

    row.cell("REFERENCE", format!("{kind}/{name}"));
    row.cell("TARGETS", format!("cpu: {current}/{target}"));
    row.cell("MINPODS", plain(doc.at("spec.minReplicas")));
    row.cell("MAXPODS", plain(doc.at("spec.maxReplicas")));
    row.cell("REPLICAS", plain(doc.at("status.currentReplicas")));
}

fn budget(row: &mut Row, doc: &Value) {
    let bound = |path| match doc.at(path) {
        Value::Null => "N/A".to_owned(),
        amount => plain(amount),
    };
    row.cell("MIN AVAILABLE", bound("spec.minAvailable"));
    row.cell("MAX UNAVAILABLE", bound("spec.maxUnavailable"));
    row.cell("ALLOWED DISRUPTIONS", doc.at("status.disruptionsAllowed"));
}

fn quota(row: &mut Row, doc: &Value) {
    let mut requests = Vec::new();
    let mut limits = Vec::new();
    for (name, hard) in doc.entries("status.hard") {
        let used = &doc.at("status.used")[name];
        let usage = format!("{name}: {}/{}", plain(used), plain(hard));
        if name.starts_with("limits.") {
            limits.push(usage);
        } else {
            requests.push(usage);
        }
    }

    row.cell("REQUEST", requests.join(", "));
    row.cell("LIMIT", limits.join(", "));
}

fn claim(row: &mut Row, doc: &Value) {
    // `ReadWriteOnce` is RWO, and `ReadWriteMany` is RWX.
    let modes = each(doc, "spec.accessModes", |mode| {
        let mode = plain(mode).replace("Many", "X");
        mode.chars().filter(char::is_ascii_uppercase).collect()
    });

    row.cell("STATUS", doc.text("status.phase"));
    row.cell("VOLUME", format!("pvc-{}", doc.text("metadata.name")));
    row.cell("CAPACITY", plain(doc.at("spec.resources.requests.storage")));
    row.cell("ACCESS MODES", modes.join(","));
    row.cell("STORAGECLASS", doc.text("spec.storageClassName"));
    row.cell("VOLUMEATTRIBUTESCLASS", "<unset>");
}
