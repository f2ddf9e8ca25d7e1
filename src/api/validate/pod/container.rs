//! One container of a pod: its image, environment, resources, ports, probes and hooks.

use crate::api::validate::Check;
use crate::api::{Json, Role, quantity};

const PROBES_AND_HOOKS: [&str; 5] = [
    "startupProbe",
    "readinessProbe",
    "livenessProbe",
    "lifecycle.preStop",
    "lifecycle.postStart",
];
const HANDLERS: [&str; 5] = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"];
const PROBE_NUMBERS: [&str; 5] = [
    "initialDelaySeconds",
    "timeoutSeconds",
    "periodSeconds",
    "successThreshold",
    "failureThreshold",
];

/// What a container is checked against.
pub struct PodContext<'a> {
    pub volumes: Vec<&'a str>,
    pub host_network: bool,
    pub grace_seconds: u32,
}

pub fn check(check: &mut Check, path: &str, role: Role, pod: &PodContext) {
    let at = |key: &str| format!("{path}.{key}");
    check.dns_label(&at("name"));
    if check.doc.at(path).text("image").is_empty() {
        check.required(&at("image"), "");
    }
    check.one_of(&at("imagePullPolicy"), &["Always", "IfNotPresent", "Never"]);
    check.unique(&at("volumeMounts"), "mountPath");

    environment(check, &at("env"));
    mounts(check, &at("volumeMounts"), pod);
    resources(check, &at("resources"));
    ports(check, &at("ports"), pod);

    for key in PROBES_AND_HOOKS {
        let path = at(key);
        if !check.doc.has(&path) {
            continue;
        }
        if role == Role::Init {
            check.forbidden(
                &path,
                "may not be set for init containers without restartPolicy=Always",
            );
        }
        handler(check, &path, pod);
        for number in PROBE_NUMBERS {
            check.not_negative(&format!("{path}.{number}"));
        }
        if key != "readinessProbe" && check.doc.at(&path).number("successThreshold") > 1 {
            check.invalid(&format!("{path}.successThreshold"), "must be 1");
        }
    }
}

fn environment(check: &mut Check, list: &str) {
    for path in check.items(list) {
        let variable = check.doc.at(&path);
        if variable.text("name").is_empty() {
            check.required(&format!("{path}.name"), "");
        } else if variable.has("valueFrom") && !variable.text("value").is_empty() {
            let message = "Invalid value: \"\": may not be specified when `value` is not empty";
            check.fail(&format!("{path}.valueFrom"), message.to_owned());
        }
    }
}

fn mounts(check: &mut Check, list: &str, pod: &PodContext) {
    for path in check.items(list) {
        let name = check.doc.at(&path).at("name");
        if !pod.volumes.contains(&name.text("")) {
            check.fail(&format!("{path}.name"), format!("Not found: {name}"));
        }
    }
}

fn resources(check: &mut Check, path: &str) {
    let written = check.doc.at(path);
    let limits = quantity::resources(written.at("limits"));
    for (name, &request) in quantity::resources(written.at("requests")).iter() {
        let mut refuse_request = |rule: &str| {
            let amount = quantity::of(name, request);
            let message = format!("Invalid value: \"{amount}\": {rule}");
            check.fail(&format!("{path}.requests"), message);
        };

        match limits.get(name) {
            _ if request < 0 => refuse_request("must be greater than or equal to 0"),
            Some(&limit) if limit < request => {
                let limit = quantity::of(name, limit);
                refuse_request(&format!(
                    "must be less than or equal to {name} limit of {limit}"
                ));
            }
            None if !can_overcommit(name) => {
                check.required(
                    &format!("{path}.limits"),
                    ": Limit must be set for non overcommitable resources",
                );
            }
            _ => {}
        }
    }
}

fn can_overcommit(resource: &str) -> bool {
    let is_extended = resource.contains('/') && !resource.contains("kubernetes.io/");
    !is_extended && !resource.starts_with("hugepages-")
}

fn ports(check: &mut Check, list: &str, pod: &PodContext) {
    check.unique(list, "name");
    for path in check.items(list) {
        let at = |key: &str| format!("{path}.{key}");
        check.port(&at("containerPort"));
        check.port_name(&at("name"));
        check.one_of(&at("protocol"), &["SCTP", "TCP", "UDP"]);

        let port = check.doc.at(&path);
        let host_port = port.number("hostPort");
        if pod.host_network && host_port != 0 && host_port != port.number("containerPort") {
            check.invalid(
                &at("hostPort"),
                "must match `containerPort` when `hostNetwork` is true",
            );
        }
    }
}

/// A probe or a hook does exactly one thing.
fn handler(check: &mut Check, path: &str, pod: &PodContext) {
    let at = |key: &str| format!("{path}.{key}");
    let written = check.doc.at(path);
    let handlers: Vec<&str> = HANDLERS
        .into_iter()
        .filter(|key| written.has(key))
        .collect();

    match handlers[..] {
        [] => {
            check.required(path, ": must specify a handler type");
            check.hint("add `httpGet`, `tcpSocket` or `exec`");
        }
        [_, second, ..] => check.forbidden(&at(second), "may not specify more than 1 handler type"),
        ["exec"] if written.has("exec.command") => {}
        ["exec"] => check.required(&at("exec.command"), ""),
        ["sleep"] => sleep(check, &at("sleep"), pod.grace_seconds),
        [network] => check.port(&format!("{path}.{network}.port")),
    }
}

fn sleep(check: &mut Check, path: &str, grace: u32) {
    let seconds = check.doc.at(path)["seconds"].as_i64().unwrap_or(0);
    if !(0..=grace.into()).contains(&seconds) {
        let rule = "must be non-negative and less than terminationGracePeriodSeconds";
        check.fail(path, format!("Invalid value: {seconds}: {rule} ({grace})"));
    }
}
