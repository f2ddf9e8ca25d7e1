//! Pod specs, in a template or on their own.

use super::Check;
use crate::api::{Json, quantity};
use serde_json::Value;

const MOST_CONTAINERS: usize = 100;
/// Of several sources in one volume, the API server takes these first, and blames the others.
const FIRST_SOURCES: [&str; 4] = ["emptyDir", "hostPath", "secret", "persistentVolumeClaim"];

pub fn check_bare(check: &mut Check, live: Option<&Value>) {
    check_spec(check, "spec");
    check.one_of("spec.restartPolicy", &["Always", "OnFailure", "Never"]);
    if live.is_some_and(|live| live.at("spec") != check.doc.at("spec")) {
        check.forbidden(
            "spec",
            "pod updates may not change the spec; the playground does not swap a pod's image either",
        );
        check.hint("change the template of its owner, or delete the pod and create it again");
    }
}

pub fn check_spec(check: &mut Check, path: &str) {
    let spec = check.doc.at(path);
    if spec.list("containers").is_empty() {
        check.required(&format!("{path}.containers"), "");
    }
    if spec.list("containers").len() + spec.list("initContainers").len() > MOST_CONTAINERS {
        return check.forbidden(
            &format!("{path}.containers"),
            "over the playground's limit of 100 containers",
        );
    }
    let mut volumes: Vec<&str> = check
        .doc
        .list("spec.volumeClaimTemplates")
        .iter()
        .map(|c| c.text("metadata.name"))
        .collect();
    for (index, volume) in spec.list("volumes").iter().enumerate() {
        check.dns_label(&format!("{path}.volumes[{index}].name"));
        volumes.push(volume.text("name"));
        let sources = || {
            volume
                .entries("")
                .into_iter()
                .filter(|(_, source)| source.is_object())
                .map(|(key, _)| key.as_str())
        };
        let first = FIRST_SOURCES
            .into_iter()
            .find(|first| sources().any(|key| key == *first))
            .or(sources().next());
        for extra in sources().filter(|key| Some(*key) != first) {
            check.forbidden(
                &format!("{path}.volumes[{index}].{extra}"),
                "may not specify more than 1 volume type",
            );
        }
    }
    check.unique(&format!("{path}.volumes"), "name");
    if spec.text("dnsPolicy") == "None" && !spec.has("dnsConfig") {
        check.required(
            &format!("{path}.dnsConfig"),
            ": must provide `dnsConfig` when `dnsPolicy` is None",
        );
    }
    let mut names = Vec::new();
    for list in ["containers", "initContainers"] {
        for (index, value) in spec.list(list).iter().enumerate() {
            let at = format!("{path}.{list}[{index}]");
            if names.contains(&value.text("name")) {
                check.fail(
                    &format!("{at}.name"),
                    format!("Duplicate value: {}", value.at("name")),
                );
            }
            names.push(value.text("name"));
            container(check, &at, &volumes);
            ports(check, &at, spec.flag("hostNetwork"));
            let runs_once = list == "initContainers" && value.text("restartPolicy") != "Always";
            probes_and_hooks(
                check,
                &at,
                runs_once,
                spec.number("terminationGracePeriodSeconds"),
            );
        }
    }
    super::placement::check(check, path);
}

fn ports(check: &mut Check, container: &str, is_on_host: bool) {
    let list = format!("{container}.ports");
    check.unique(&list, "name");
    for path in check.items(&list) {
        let (port, at) = (check.doc.at(&path), |key: &str| format!("{path}.{key}"));
        check.port(&at("containerPort"));
        check.port_name(&at("name"));
        check.one_of(&at("protocol"), &["SCTP", "TCP", "UDP"]);
        if is_on_host && ![0, port.number("containerPort")].contains(&port.number("hostPort")) {
            check.invalid(
                &at("hostPort"),
                "must match `containerPort` when `hostNetwork` is true",
            );
        }
    }
}

fn container(check: &mut Check, path: &str, volumes: &[&str]) {
    let (container, at) = (check.doc.at(path), |key: &str| format!("{path}.{key}"));
    check.dns_label(&at("name"));
    if container.text("image").is_empty() {
        check.required(&at("image"), "");
    }
    check.one_of(&at("imagePullPolicy"), &["Always", "IfNotPresent", "Never"]);
    check.unique(&at("volumeMounts"), "mountPath");
    for (index, variable) in container.list("env").iter().enumerate() {
        if variable.text("name").is_empty() {
            check.required(&at(&format!("env[{index}].name")), "");
        } else if variable.has("valueFrom") && !variable.text("value").is_empty() {
            let rule = "Invalid value: \"\": may not be specified when `value` is not empty";
            check.fail(&at(&format!("env[{index}].valueFrom")), rule.to_owned());
        }
    }
    for (index, mount) in container.list("volumeMounts").iter().enumerate() {
        if !volumes.contains(&mount.text("name")) {
            check.fail(
                &at(&format!("volumeMounts[{index}].name")),
                format!("Not found: {}", mount.at("name")),
            );
        }
    }
    let limits = quantity::resources(container.at("resources.limits"));
    for (name, request) in quantity::resources(container.at("resources.requests")).iter() {
        let rule = match limits.get(name) {
            _ if *request < 0 => "must be greater than or equal to 0".to_owned(),
            Some(limit) if limit < request => {
                format!(
                    "must be less than or equal to {name} limit of {}",
                    quantity::of(name, *limit)
                )
            }
            None if name.contains('/') && !name.contains("kubernetes.io/")
                || name.starts_with("hugepages-") =>
            {
                check.required(
                    &at("resources.limits"),
                    ": Limit must be set for non overcommitable resources",
                );
                continue;
            }
            _ => continue,
        };
        check.fail(
            &at("resources.requests"),
            format!(
                "Invalid value: \"{}\": {rule}",
                quantity::of(name, *request)
            ),
        );
    }
}

fn probes_and_hooks(check: &mut Check, container: &str, runs_once: bool, grace: u32) {
    for key in [
        "startupProbe",
        "readinessProbe",
        "livenessProbe",
        "lifecycle.preStop",
        "lifecycle.postStart",
    ] {
        let path = format!("{container}.{key}");
        let (value, at) = (check.doc.at(&path), |key: &str| format!("{path}.{key}"));
        if value.is_null() {
            continue;
        } else if runs_once {
            check.forbidden(
                &path,
                "may not be set for init containers without restartPolicy=Always",
            );
        }
        let mut handlers = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"]
            .into_iter()
            .filter(|key| value.has(key));
        match (handlers.next(), handlers.next()) {
            (None, _) => {
                check.required(&path, ": must specify a handler type");
                check.hint("add `httpGet`, `tcpSocket` or `exec`");
            }
            (_, Some(second)) => {
                check.forbidden(&at(second), "may not specify more than 1 handler type")
            }
            (Some("exec"), _) if !value.has("exec.command") => {
                check.required(&at("exec.command"), "")
            }
            (Some("sleep"), _)
                if !(0..=grace.into())
                    .contains(&value.at("sleep.seconds").as_i64().unwrap_or(0)) =>
            {
                let rule = format!(
                    "must be non-negative and less than terminationGracePeriodSeconds ({grace})"
                );
                check.fail(
                    &at("sleep"),
                    format!("Invalid value: {}: {rule}", value.at("sleep.seconds")),
                );
            }
            (Some("exec" | "sleep"), _) => {}
            (Some(handler), _) => check.port(&at(&format!("{handler}.port"))),
        }
        for number in [
            "initialDelaySeconds",
            "timeoutSeconds",
            "periodSeconds",
            "successThreshold",
            "failureThreshold",
        ] {
            check.not_negative(&at(number));
        }
        if key != "readinessProbe" && value.number("successThreshold") > 1 {
            check.invalid(&at("successThreshold"), "must be 1");
        }
    }
}
