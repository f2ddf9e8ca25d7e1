//! The parts of `kubectl describe` that are about a pod or its template.

use super::sheet::Sheet;
use super::{ConditionStatus, or_none};
use crate::api::Json;
use crate::api::json::plain;
use crate::api::placement::{Effect, NOT_READY, Taint, UNREACHABLE};
use crate::cluster::{Container, Exit, Pod};
use crate::model::time::rfc1123;
use serde_json::Value;

struct ContainerList {
    title: &'static str,
    spec_key: &'static str,
    status_key: &'static str,
}

/// In the order of a pod's own `containers`.
const CONTAINER_LISTS: [ContainerList; 2] = [
    ContainerList {
        title: "Init Containers",
        spec_key: "initContainers",
        status_key: "initContainerStatuses",
    },
    ContainerList {
        title: "Containers",
        spec_key: "containers",
        status_key: "containerStatuses",
    },
];

pub fn template(sheet: &mut Sheet, template: &Value) {
    let spec = template.at("spec");
    sheet.line("Pod Template:");
    sheet.list("  Labels", &template.labels("metadata.labels").pairs());
    if template.has("metadata.annotations") {
        sheet.annotations("  Annotations", template.at("metadata.annotations"));
    }
    if spec.has("serviceAccountName") {
        sheet.field("  Service Account", spec.text("serviceAccountName"));
    }

    for list in CONTAINER_LISTS
        .iter()
        .filter(|list| spec.has(list.spec_key))
    {
        sheet.line(&format!("  {}:", list.title));
        for container in spec.list(list.spec_key) {
            sheet.line(&format!("   {}:", container.text("name")));
            what_it_runs(sheet, container);
            how_it_is_set_up(sheet, container);
        }
    }

    sheet.heading("  Volumes", spec.list("volumes"));
    volumes(sheet, spec, "   ");
    sheet.list("  Node-Selectors", &spec.labels("nodeSelector").pairs());
    sheet.list("  Tolerations", &tolerations(spec));
}

pub fn pod(sheet: &mut Sheet, pod: &Pod, doc: &Value) {
    let spec = doc.at("spec");
    let status = doc.at("status");
    let account = spec["serviceAccountName"].as_str().unwrap_or("default");
    let node = spec["nodeName"].as_str().map(|node| format!("{node}/"));
    sheet.field("Priority", 0);
    sheet.field("Service Account", account);
    sheet.field("Node", or_none(node.unwrap_or_default()));
    sheet.labels_and_annotations(doc);

    let phase = if pod.is_active() {
        status.text("phase")
    } else {
        "Terminating"
    };
    sheet.field("Status", phase);
    sheet.field("IP", status.text("podIP"));
    match status.text("podIP") {
        "" => sheet.field("IPs", "<none>"),
        address => sheet.line(&format!("IPs:\n  IP:\t{address}")),
    }
    sheet.owner(doc);
    containers(sheet, pod, doc);

    sheet.line("Conditions:");
    sheet.row(&["Type", "Status"]);
    for one in status.list("conditions") {
        sheet.line(&format!("  {} \t{} ", one.text("type"), one.text("status")));
    }

    sheet.heading("Volumes", spec.list("volumes"));
    volumes(sheet, spec, "  ");
    sheet.field("QoS Class", status.text("qosClass"));
    sheet.list("Node-Selectors", &spec.labels("nodeSelector").pairs());
    sheet.list(
        "Tolerations",
        &[tolerations(spec), default_tolerations(pod)].concat(),
    );
}

fn containers(sheet: &mut Sheet, pod: &Pod, doc: &Value) {
    let spec = doc.at("spec");
    let mut states = pod.containers.iter();
    for list in CONTAINER_LISTS
        .iter()
        .filter(|list| spec.has(list.spec_key))
    {
        sheet.line(&format!("{}:", list.title));

        // A pod with no node has no statuses.
        let mut statuses = doc.at("status").list(list.status_key).iter();
        for container in spec.list(list.spec_key) {
            sheet.line(&format!("  {}:", container.text("name")));
            what_it_runs(sheet, container);
            if let Some((state, status)) = states.next().zip(statuses.next()) {
                container_state(sheet, state, status);
            }
            how_it_is_set_up(sheet, container);
        }
    }
}

/// A container's image, ports and command.
fn what_it_runs(sheet: &mut Sheet, container: &Value) {
    sheet.field("    Image", container.text("image"));

    let ports = container.list("ports");
    let plural = if ports.len() > 1 { "s" } else { "" };
    for (title, key) in [("Port", "containerPort"), ("Host Port", "hostPort")] {
        let show = |port: &Value| format!("{}/{}", port.number(key), port.text("protocol"));
        let shown: Vec<String> = ports.iter().map(show).collect();
        sheet.field(&format!("    {title}{plural}"), or_none(shown.join(", ")));
    }

    for (title, key) in [("Command", "command"), ("Args", "args")] {
        if container.has(key) {
            let words = container.texts(key).join("\n      ");
            sheet.line(&format!("    {title}:\n      {words}"));
        }
    }
}

/// A container's resources, probes, environment and mounts.
fn how_it_is_set_up(sheet: &mut Sheet, container: &Value) {
    for (title, path) in [
        ("Limits", "resources.limits"),
        ("Requests", "resources.requests"),
    ] {
        if container.has(path) {
            sheet.line(&format!("    {title}:"));
        }
        for (name, amount) in container.labels(path).iter() {
            sheet.field(&format!("      {name}"), amount);
        }
    }

    for (title, key) in [
        ("Liveness", "livenessProbe"),
        ("Readiness", "readinessProbe"),
        ("Startup", "startupProbe"),
    ] {
        if let Some(value) = container.get(key) {
            sheet.field(&format!("    {title}"), probe(value));
        }
    }

    sheet.heading("    Environment", container.list("env"));
    for variable in container.list("env") {
        let value = if variable.has("valueFrom") {
            "<set from a reference>"
        } else {
            variable.text("value")
        };
        sheet.field(&format!("      {}", variable.text("name")), value);
    }

    sheet.heading("    Mounts", container.list("volumeMounts"));
    for mount in container.list("volumeMounts") {
        let path = mount.text("mountPath");
        let volume = mount.text("name");
        let mode = if mount.flag("readOnly") { "ro" } else { "rw" };
        sheet.line(&format!("      {path} from {volume} ({mode})"));
    }
}

fn container_state(sheet: &mut Sheet, state: &Container, status: &Value) {
    if state.is_running() {
        sheet.field("    State", "Running");
        sheet.field("      Started", rfc1123(state.started.unwrap_or(0)));
    } else if status.has("state.waiting") {
        sheet.field("    State", "Waiting");
        sheet.field("      Reason", status.text("state.waiting.reason"));
    }

    if let Some(exit) = state.last_exit {
        let title = if status.has("state.terminated") {
            "    State"
        } else {
            "    Last State"
        };
        terminated(sheet, title, exit);
    }
    sheet.field("    Ready", ConditionStatus::from(state.is_ready()));
    sheet.field("    Restart Count", state.restarts);
}

fn terminated(sheet: &mut Sheet, title: &str, exit: Exit) {
    sheet.field(title, "Terminated");
    sheet.field("      Reason", exit.reason());
    sheet.field("      Exit Code", exit.code);
    sheet.field("      Started", rfc1123(exit.started));
    sheet.field("      Finished", rfc1123(exit.at));
}

fn probe(probe: &Value) -> String {
    let text = |path: &str| plain(probe.at(path));
    let action = if probe.has("httpGet") {
        let scheme = text("httpGet.scheme").to_ascii_lowercase();
        format!(
            "http-get {scheme}://:{}{}",
            text("httpGet.port"),
            text("httpGet.path")
        )
    } else if probe.has("tcpSocket") {
        format!("tcp-socket :{}", text("tcpSocket.port"))
    } else if probe.has("grpc") {
        format!("grpc <pod>:{}", text("grpc.port"))
    } else {
        format!("exec [{}]", probe.texts("exec.command").join(" "))
    };

    format!(
        "{action} delay={}s timeout={}s period={}s #success={} #failure={}",
        probe.number("initialDelaySeconds"),
        probe.number("timeoutSeconds"),
        probe.number("periodSeconds"),
        probe.number("successThreshold"),
        probe.number("failureThreshold"),
    )
}

fn volumes(sheet: &mut Sheet, spec: &Value, indent: &str) {
    for volume in spec.list("volumes") {
        sheet.line(&format!("{indent}{}:", volume.text("name")));
        for (kind, source) in volume.entries("") {
            if kind == "name" {
                continue;
            }
            sheet.field("    Type", kind);
            for (key, value) in source.labels("").iter() {
                sheet.field(&format!("    {key}"), value);
            }
        }
    }
}

fn tolerations(spec: &Value) -> Vec<String> {
    let show = |toleration: &Value| {
        let mut text = Taint::read(toleration).to_string();
        if toleration.text("operator") == "Exists" {
            text += " op=Exists";
        }
        if let Some(seconds) = toleration.get("tolerationSeconds") {
            text += &format!(" for {seconds}s");
        }
        text.trim_start().to_owned()
    };
    spec.list("tolerations").iter().map(show).collect()
}

/// Those that Kubernetes adds to a pod that lacks them. A daemon's have no time limit.
fn default_tolerations(pod: &Pod) -> Vec<String> {
    let placement = &pod.template.spec.placement;
    let limit = if pod.pinned.is_some() {
        ""
    } else {
        " for 300s"
    };
    [NOT_READY, UNREACHABLE]
        .into_iter()
        .filter(|key| {
            placement
                .toleration(&Taint::new(key, Effect::NoExecute))
                .is_none()
        })
        .map(|key| format!("{key}:NoExecute op=Exists{limit}"))
        .collect()
}
