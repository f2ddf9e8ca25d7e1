//! What the API server fills in, and what it drops.

use super::json::object;
use super::{Json, Kind, SetKind};
use serde_json::Value;

/// `terminationGracePeriodSeconds`.
pub const GRACE_SECONDS: u32 = 30;
/// A Deployment's `progressDeadlineSeconds`.
pub const DEADLINE_SECONDS: u32 = 600;
/// `revisionHistoryLimit`.
pub const HISTORY_LIMIT: u32 = 10;
pub const PROBE_PERIOD_SECONDS: u32 = 10;
pub const PROBE_TIMEOUT_SECONDS: u32 = 1;
pub const PROBE_SUCCESS_THRESHOLD: u32 = 1;
pub const PROBE_FAILURE_THRESHOLD: u32 = 3;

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

pub fn fill(kind: &Kind, doc: &mut Value) {
    for key in SERVER_OWNED {
        doc.slot("metadata").take_at(key);
    }
    if !kind.is("Node") {
        doc.take_at("status");
    }
    if let Some(set) = SetKind::of(kind) {
        workload(set, doc.slot("spec"));
    } else if kind.is("Pod") {
        pod(doc.slot("spec"));
    } else if kind.is("Service") {
        service(doc.slot("spec"));
    } else if kind.is("HorizontalPodAutoscaler") {
        doc.default_to("spec.minReplicas", 1);
        doc.default_to("spec.metrics", vec![cpu_metric(80.into())]);
    }
}

pub fn cpu_metric(percent: Value) -> Value {
    object([
        ("type", "Resource".into()),
        ("resource.name", "cpu".into()),
        ("resource.target.type", "Utilization".into()),
        ("resource.target.averageUtilization", percent),
    ])
}

fn workload(kind: SetKind, spec: &mut Value) {
    if kind != SetKind::DaemonSet {
        spec.default_to("replicas", 1);
    }
    if kind != SetKind::ReplicaSet {
        spec.default_to("revisionHistoryLimit", 10);
    }
    for (key, zero) in [
        ("minReadySeconds", Value::from(0)),
        ("paused", false.into()),
    ] {
        if *spec.at(key) == zero {
            spec.take_at(key);
        }
    }
    match kind {
        SetKind::Deployment => {
            spec.default_to("progressDeadlineSeconds", 600);
            rolling(spec.slot("strategy"), "25%".into(), "25%".into());
        }
        SetKind::DaemonSet => rolling(spec.slot("updateStrategy"), 0.into(), 1.into()),
        SetKind::StatefulSet => stateful(spec),
        _ => {}
    }
    spec.take_at("template.metadata.creationTimestamp");
    pod(spec.slot("template.spec"));
}

fn rolling(strategy: &mut Value, surge: Value, unavailable: Value) {
    strategy.default_to("type", "RollingUpdate");
    if strategy.text("type") == "RollingUpdate" {
        for (path, value) in [
            ("rollingUpdate.maxSurge", surge),
            ("rollingUpdate.maxUnavailable", unavailable),
        ] {
            if !strategy.has(path) {
                strategy.put(path, value);
            }
        }
    }
}

fn stateful(spec: &mut Value) {
    spec.default_to("podManagementPolicy", "OrderedReady");
    spec.default_to("persistentVolumeClaimRetentionPolicy.whenDeleted", "Retain");
    spec.default_to("persistentVolumeClaimRetentionPolicy.whenScaled", "Retain");
    let strategy = spec.slot("updateStrategy");
    // An explicit `type: RollingUpdate` gets no `rollingUpdate` block.
    if !strategy.has("type")
        || strategy.has("rollingUpdate") && strategy.text("type") == "RollingUpdate"
    {
        strategy.put("type", "RollingUpdate");
        strategy.default_to("rollingUpdate.partition", 0);
    }
    // Its feature gate is off in 1.34.
    strategy.take_at("rollingUpdate.maxUnavailable");
    for claim in spec.list_mut("volumeClaimTemplates") {
        for key in ["apiVersion", "kind", "status", "metadata.creationTimestamp"] {
            claim.take_at(key);
        }
        claim.default_to("spec.volumeMode", "Filesystem");
    }
}

fn pod(spec: &mut Value) {
    spec.default_to("restartPolicy", "Always");
    spec.default_to("dnsPolicy", "ClusterFirst");
    spec.default_to("schedulerName", "default-scheduler");
    spec.default_to("securityContext", object([]));
    spec.default_to("terminationGracePeriodSeconds", 30);
    if spec.has("serviceAccountName") || spec.has("serviceAccount") {
        spec.default_to("serviceAccountName", spec.owned("serviceAccount"));
        spec.put("serviceAccount", spec.owned("serviceAccountName"));
    }
    for list in ["initContainers", "containers"] {
        spec.list_mut(list).iter_mut().for_each(container);
    }
}

fn container(container: &mut Value) {
    let name = container
        .text("image")
        .rsplit('/')
        .next()
        .unwrap_or_default();
    let floats = !name.contains(':') || name.ends_with(":latest");
    container.default_to(
        "imagePullPolicy",
        if floats { "Always" } else { "IfNotPresent" },
    );
    container.default_to("resources", object([]));
    container.default_to("terminationMessagePath", "/dev/termination-log");
    container.default_to("terminationMessagePolicy", "File");
    container
        .list_mut("ports")
        .iter_mut()
        .for_each(|port| port.default_to("protocol", "TCP"));
    for key in ["startupProbe", "readinessProbe", "livenessProbe"] {
        let Some(probe) = container.get_mut(key) else {
            continue;
        };
        for (key, number) in [
            ("periodSeconds", 10),
            ("timeoutSeconds", 1),
            ("successThreshold", 1),
            ("failureThreshold", 3),
        ] {
            if probe.at(key).as_i64().unwrap_or(0) == 0 {
                probe.put(key, number);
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
