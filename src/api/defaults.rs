//! What the API server fills in, and what it drops. Each kind of workload adds its own in `controllers`.

use super::{Json, Kind, WorkloadRules};
use serde_json::{Value, json};

pub const REPLICAS: u32 = 1;
/// `terminationGracePeriodSeconds`.
pub const GRACE_SECONDS: u32 = 30;
/// `progressDeadlineSeconds`.
pub const DEADLINE_SECONDS: u32 = 600;
/// `revisionHistoryLimit`.
pub const HISTORY_LIMIT: u32 = 10;
pub const PROBE_PERIOD_SECONDS: u32 = 10;
pub const PROBE_TIMEOUT_SECONDS: u32 = 1;
pub const PROBE_SUCCESS_THRESHOLD: u32 = 1;
pub const PROBE_FAILURE_THRESHOLD: u32 = 3;
/// An autoscaler's target, in percent of the CPU request.
pub const CPU_TARGET_PERCENT: u32 = 80;

/// The fields of `metadata` that a client cannot set.
const SERVER_OWNED: [&str; 8] = [
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "managedFields",
    "selfLink",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
];

pub(super) fn fill(rules: Option<&dyn WorkloadRules>, kind: &Kind, doc: &mut Value) {
    for key in SERVER_OWNED {
        doc.slot("metadata").take_at(key);
    }
    // A node's size is in its status.
    if !kind.is("Node") {
        doc.take_at("status");
    }

    if let Some(rules) = rules {
        rules.fill_defaults(doc);
        workload(doc.slot("spec"));
    } else if kind.is("Pod") {
        pod(doc.slot("spec"));
    } else if kind.is("Service") {
        service(doc.slot("spec"));
    } else if kind.is("HorizontalPodAutoscaler") {
        doc.default_to("spec.minReplicas", 1);
        doc.default_to("spec.metrics", vec![cpu_metric(CPU_TARGET_PERCENT.into())]);
    }
}

/// An autoscaler's metric for a target utilisation of CPU.
pub fn cpu_metric(percent: Value) -> Value {
    let mut target = json!({"type": "Utilization"});
    if !percent.is_null() {
        target.put("averageUtilization", percent);
    }
    json!({"type": "Resource", "resource": {"name": "cpu", "target": target}})
}

fn workload(spec: &mut Value) {
    // The API server leaves these out at their zero values.
    if *spec.at("minReadySeconds") == 0 {
        spec.take_at("minReadySeconds");
    }
    if *spec.at("paused") == false {
        spec.take_at("paused");
    }

    spec.take_at("template.metadata.creationTimestamp");
    pod(spec.slot("template.spec"));
}

fn pod(spec: &mut Value) {
    spec.default_to("restartPolicy", "Always");
    spec.default_to("dnsPolicy", "ClusterFirst");
    spec.default_to("schedulerName", "default-scheduler");
    spec.default_to("securityContext", json!({}));
    spec.default_to("terminationGracePeriodSeconds", GRACE_SECONDS);

    // The second is a deprecated name for the first, and they are kept alike.
    if spec.has("serviceAccountName") || spec.has("serviceAccount") {
        spec.default_to("serviceAccountName", spec.owned("serviceAccount"));
        spec.put("serviceAccount", spec.owned("serviceAccountName"));
    }

    for list in ["initContainers", "containers"] {
        for item in spec.list_mut(list) {
            container(item);
        }
    }
}

fn container(container: &mut Value) {
    container.default_to("imagePullPolicy", pull_policy(container.text("image")));
    container.default_to("resources", json!({}));
    container.default_to("terminationMessagePath", "/dev/termination-log");
    container.default_to("terminationMessagePolicy", "File");

    for port in container.list_mut("ports") {
        port.default_to("protocol", "TCP");
    }
    for key in ["startupProbe", "readinessProbe", "livenessProbe"] {
        if let Some(written) = container.get_mut(key) {
            probe(written);
        }
    }
}

fn pull_policy(image: &str) -> &'static str {
    // A registry's port has a colon too.
    let name = image.rsplit('/').next().unwrap_or_default();
    let is_pinned = name.contains(':') && !name.ends_with(":latest");
    if is_pinned { "IfNotPresent" } else { "Always" }
}

fn probe(probe: &mut Value) {
    let numbers = [
        ("periodSeconds", PROBE_PERIOD_SECONDS),
        ("timeoutSeconds", PROBE_TIMEOUT_SECONDS),
        ("successThreshold", PROBE_SUCCESS_THRESHOLD),
        ("failureThreshold", PROBE_FAILURE_THRESHOLD),
    ];
    for (key, default) in numbers {
        if probe.at(key).as_i64().unwrap_or(0) == 0 {
            probe.put(key, default);
        }
    }
    if *probe.at("initialDelaySeconds") == 0 {
        probe.take_at("initialDelaySeconds");
    }

    if probe.has("httpGet") {
        probe.default_to("httpGet.path", "/");
        probe.default_to("httpGet.scheme", "HTTP");
    }
}

fn service(spec: &mut Value) {
    spec.default_to("type", "ClusterIP");
    spec.default_to("sessionAffinity", "None");
    if spec.text("type") != "ExternalName" {
        spec.default_to("internalTrafficPolicy", "Cluster");
        spec.default_to("ipFamilyPolicy", "SingleStack");
        spec.default_to("ipFamilies", vec!["IPv4"]);
    }

    for port in spec.list_mut("ports") {
        port.default_to("protocol", "TCP");
        port.default_to("targetPort", port.at("port").clone());
    }
}
