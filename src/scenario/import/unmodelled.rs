//! Finding the fields that could change a real rollout, and that the engine does not act on.

use super::Unmodelled;
use super::fit::Workload;
use crate::api::Json;
use crate::scenario::POD;
use serde_json::Value;

const POD_FIELDS: [(&str, Unmodelled); 7] = [
    ("readinessGates", Unmodelled::ReadinessGates),
    ("schedulingGates", Unmodelled::SchedulingGates),
    ("priorityClassName", Unmodelled::PriorityClass),
    ("runtimeClassName", Unmodelled::RuntimeClass),
    ("resourceClaims", Unmodelled::ResourceClaims),
    ("overhead", Unmodelled::Overhead),
    ("os", Unmodelled::OperatingSystem),
];

pub fn list(workload: &Workload) -> Vec<Unmodelled> {
    let mut found = in_workload(workload.doc);
    for companion in workload.companions {
        for thing in in_companion(&companion.doc) {
            if !found.contains(&thing) {
                found.push(thing);
            }
        }
    }
    if workload.bundle.has_limit_range() {
        found.push(Unmodelled::LimitRange);
    }
    found
}

fn in_workload(doc: &Value) -> Vec<Unmodelled> {
    let pod = doc.at(POD);
    let mut found = Vec::new();
    for (key, thing) in POD_FIELDS {
        if pod.has(key) {
            found.push(thing);
        }
    }
    if pod.text("schedulerName") != "default-scheduler" {
        found.push(Unmodelled::Scheduler);
    }

    if any_container_has(pod, "lifecycle.postStart") {
        found.push(Unmodelled::PostStartHook);
    }
    if any_container_has(pod, "livenessProbe.terminationGracePeriodSeconds")
        || any_container_has(pod, "startupProbe.terminationGracePeriodSeconds")
    {
        found.push(Unmodelled::ProbeGracePeriod);
    }

    // Such as `configMapKeyRef`, `secretRef` and a volume's `secret`.
    if any_field(pod, &|key, _| {
        key.starts_with("configMap") || key.starts_with("secret")
    }) {
        found.push(Unmodelled::ConfigMapsAndSecrets);
    }
    let mut volumes = pod.list("volumes").iter();
    if volumes.any(|volume| volume.has("ephemeral")) || doc.has("spec.volumeClaimTemplates") {
        found.push(Unmodelled::VolumeProvisioning);
    }
    // Such as `sidecar.istio.io/inject` and `vault.hashicorp.com/agent-inject`.
    if any_field(doc.at("spec.template.metadata"), &|key, _| {
        key.contains("inject")
    }) {
        found.push(Unmodelled::InjectedSidecars);
    }
    found
}

fn in_companion(doc: &Value) -> Vec<Unmodelled> {
    let spec = &doc["spec"];
    let mut found = Vec::new();

    let mut metrics = spec.list("metrics").iter();
    if metrics.any(|metric| metric.text("resource.name") != "cpu") {
        found.push(Unmodelled::MetricsBeyondCpu);
    }
    if spec["externalTrafficPolicy"] == "Local" || spec["internalTrafficPolicy"] == "Local" {
        found.push(Unmodelled::LocalTrafficPolicy);
    }
    if spec["sessionAffinity"] == "ClientIP" {
        found.push(Unmodelled::SessionAffinity);
    }
    if spec.has("scopes") || spec.has("scopeSelector") {
        found.push(Unmodelled::QuotaScopes);
    }

    let is_pattern = |key: &str, value: &Value| {
        key.ends_with("/canary-by-header-pattern") || value == "RegularExpression"
    };
    if any_field(doc, &is_pattern) {
        found.push(Unmodelled::HeaderPatterns);
    }
    found
}

fn any_container_has(pod: &Value, path: &str) -> bool {
    let containers = pod.list("containers").iter();
    containers
        .chain(pod.list("initContainers"))
        .any(|container| container.has(path))
}

/// Whether a key and its value, at any depth, pass the test.
fn any_field(value: &Value, test: &dyn Fn(&str, &Value) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| any_field(item, test)),
        Value::Object(fields) => fields
            .iter()
            .any(|(key, value)| test(key, value) || any_field(value, test)),
        _ => false,
    }
}
