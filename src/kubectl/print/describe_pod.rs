//! The parts of `kubectl describe` that are about a pod or its template.

use super::describe::Sheet;
use super::or_none;
use crate::api::Json;
use crate::api::json::plain;
use crate::api::placement::{NOT_READY, Taint, UNREACHABLE};
use crate::cluster::{Container, Exit, Pod};
use crate::model::time::rfc1123;
use serde_json::Value;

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
    for (title, list) in [
        ("Init Containers", "initContainers"),
        ("Containers", "containers"),
    ]
    .into_iter()
    .filter(|(_, list)| spec.has(list))
    {
        sheet.line(&format!("  {title}:"));
        for one in spec.list(list) {
            sheet.line(&format!("   {}:", one.text("name")));
            container(sheet, one, None);
        }
    }
    volumes(sheet, spec, "  ");
    sheet.list("  Node-Selectors", &spec.labels("nodeSelector").pairs());
    sheet.list("  Tolerations", &tolerations(spec));
}

pub fn pod(sheet: &mut Sheet, pod: &Pod, doc: &Value) {
    let (spec, status) = (doc.at("spec"), doc.at("status"));
    sheet.field("Priority", "0");
    sheet.field(
        "Service Account",
        spec["serviceAccountName"].as_str().unwrap_or("default"),
    );
    sheet.field(
        "Node",
        &or_none(
            spec["nodeName"]
                .as_str()
                .map(|node| format!("{node}/"))
                .unwrap_or_default(),
        ),
    );
    sheet.labels_and_annotations(doc);
    sheet.field(
        "Status",
        if pod.is_active() {
            status.text("phase")
        } else {
            "Terminating"
        },
    );
    sheet.field("IP", status.text("podIP"));
    match status.text("podIP") {
        "" => sheet.field("IPs", "<none>"),
        address => sheet.line(&format!("IPs:\n  IP:\t{address}")),
    }
    sheet.owner(doc);
    let mut states = pod.containers.iter();
    for (title, list, statuses) in [
        ("Init Containers", "initContainers", "initContainerStatuses"),
        ("Containers", "containers", "containerStatuses"),
    ] {
        if spec.has(list) {
            sheet.line(&format!("{title}:"));
        }
        for (index, one) in spec.list(list).iter().enumerate() {
            sheet.line(&format!("  {}:", one.text("name")));
            container(
                sheet,
                one,
                states.next().zip(status.list(statuses).get(index)),
            );
        }
    }
    sheet.line("Conditions:\n  Type\tStatus");
    status
        .list("conditions")
        .iter()
        .for_each(|one| sheet.line(&format!("  {} \t{} ", one.text("type"), one.text("status"))));
    volumes(sheet, spec, "");
    sheet.field("QoS Class", status.text("qosClass"));
    sheet.list("Node-Selectors", &spec.labels("nodeSelector").pairs());
    let mut all = tolerations(spec);
    for key in [NOT_READY, UNREACHABLE].into_iter().filter(|key| {
        pod.template
            .spec
            .placement
            .toleration(&Taint::bare(key, "NoExecute"))
            .is_none()
    }) {
        all.push(format!(
            "{key}:NoExecute op=Exists{}",
            if pod.pinned.is_some() {
                ""
            } else {
                " for 300s"
            }
        ));
    }
    sheet.list("Tolerations", &all);
}

fn container(sheet: &mut Sheet, spec: &Value, running: Option<(&Container, &Value)>) {
    sheet.field("    Image", spec.text("image"));
    for (title, key) in [("Port", "containerPort"), ("Host Port", "hostPort")] {
        let ports: Vec<String> = spec
            .list("ports")
            .iter()
            .map(|port| format!("{}/{}", port.number(key), port.text("protocol")))
            .collect();
        sheet.field(
            &format!("    {title}{}", if ports.len() > 1 { "s" } else { "" }),
            &or_none(ports.join(", ")),
        );
    }
    for (title, key) in [("Command", "command"), ("Args", "args")]
        .into_iter()
        .filter(|(_, key)| spec.has(key))
    {
        sheet.line(&format!(
            "    {title}:\n      {}",
            spec.texts(key).join("\n      ")
        ));
    }
    if let Some((state, status)) = running {
        container_state(sheet, state, status);
    }
    for (title, path) in [
        ("Limits", "resources.limits"),
        ("Requests", "resources.requests"),
    ]
    .into_iter()
    .filter(|(_, path)| spec.has(path))
    {
        sheet.line(&format!("    {title}:"));
        spec.labels(path)
            .iter()
            .for_each(|(name, amount)| sheet.field(&format!("      {name}"), amount));
    }
    for (title, key) in [
        ("Liveness", "livenessProbe"),
        ("Readiness", "readinessProbe"),
        ("Startup", "startupProbe"),
    ] {
        spec.get(key)
            .into_iter()
            .for_each(|value| sheet.field(&format!("    {title}"), &probe(value)));
    }
    let variable = |one: &Value| {
        format!(
            "{}:\t{}",
            one.text("name"),
            if one.has("valueFrom") {
                "<set from a reference>"
            } else {
                one.text("value")
            }
        )
    };
    let mount = |one: &Value| {
        format!(
            "{} from {} ({})",
            one.text("mountPath"),
            one.text("name"),
            if one.flag("readOnly") { "ro" } else { "rw" }
        )
    };
    for (title, lines) in [
        (
            "Environment",
            spec.list("env").iter().map(variable).collect::<Vec<_>>(),
        ),
        (
            "Mounts",
            spec.list("volumeMounts").iter().map(mount).collect(),
        ),
    ] {
        match lines.is_empty() {
            true => sheet.field(&format!("    {title}"), "<none>"),
            false => sheet.line(&format!("    {title}:\n      {}", lines.join("\n      "))),
        }
    }
}

fn container_state(sheet: &mut Sheet, state: &Container, status: &Value) {
    let ended = |sheet: &mut Sheet, title: &str, exit: Exit| {
        sheet.field(title, "Terminated");
        sheet.field("      Reason", exit.reason());
        sheet.field("      Exit Code", &exit.code.to_string());
        sheet.field("      Started", &rfc1123(exit.started));
        sheet.field("      Finished", &rfc1123(exit.at));
    };
    if state.is_running() {
        sheet.field("    State", "Running");
        sheet.field("      Started", &rfc1123(state.started.unwrap_or(0)));
    } else if status.has("state.waiting") {
        sheet.field("    State", "Waiting");
        sheet.field("      Reason", status.text("state.waiting.reason"));
    }
    if let Some(exit) = state.last_exit {
        ended(
            sheet,
            if status.has("state.terminated") {
                "    State"
            } else {
                "    Last State"
            },
            exit,
        );
    }
    sheet.field("    Ready", if state.is_ready() { "True" } else { "False" });
    sheet.field("    Restart Count", &state.restarts.to_string());
}

fn probe(probe: &Value) -> String {
    let text = |path: &str| plain(probe.at(path));
    let action = match ["httpGet", "tcpSocket", "grpc"]
        .into_iter()
        .find(|key| probe.has(key))
    {
        Some("httpGet") => format!(
            "http-get {}://:{}{}",
            text("httpGet.scheme").to_ascii_lowercase(),
            text("httpGet.port"),
            text("httpGet.path")
        ),
        Some("tcpSocket") => format!("tcp-socket :{}", text("tcpSocket.port")),
        Some(_) => format!("grpc <pod>:{}", text("grpc.port")),
        None => format!("exec [{}]", probe.texts("exec.command").join(" ")),
    };
    let [delay, timeout, period, success, failure] = [
        "initialDelaySeconds",
        "timeoutSeconds",
        "periodSeconds",
        "successThreshold",
        "failureThreshold",
    ]
    .map(|key| probe.number(key));
    format!(
        "{action} delay={delay}s timeout={timeout}s period={period}s #success={success} #failure={failure}"
    )
}

fn volumes(sheet: &mut Sheet, spec: &Value, indent: &str) {
    sheet.line(&format!(
        "{indent}Volumes:{}",
        if spec.has("volumes") { "" } else { "\t<none>" }
    ));
    for volume in spec.list("volumes") {
        sheet.line(&format!(
            "{}{}:",
            if indent.is_empty() { "  " } else { "   " },
            volume.text("name")
        ));
        for (kind, source) in volume
            .entries("")
            .into_iter()
            .filter(|(key, _)| *key != "name")
        {
            sheet.field("    Type", kind);
            source
                .labels("")
                .iter()
                .for_each(|(key, value)| sheet.field(&format!("    {key}"), value));
        }
    }
}

fn tolerations(spec: &Value) -> Vec<String> {
    let show = |one: &Value| {
        let exists = if one.text("operator") == "Exists" {
            " op=Exists"
        } else {
            ""
        };
        let lasts = one
            .get("tolerationSeconds")
            .map(|seconds| format!(" for {seconds}s"))
            .unwrap_or_default();
        format!("{}{exists}{lasts}", Taint::read(one))
            .trim_start()
            .to_owned()
    };
    spec.list("tolerations").iter().map(show).collect()
}
