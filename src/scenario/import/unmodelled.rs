//! Fields that could change a real rollout, and that the engine does not act on.

use crate::api::Json;

use crate::scenario::POD;
use serde_json::Value;

const OF_POD: [(&str, &str); 7] = [
    (
        "readinessGates",
        "something outside the pod can hold back Ready",
    ),
    (
        "schedulingGates",
        "pods wait until something lifts the gate",
    ),
    (
        "priorityClassName",
        "a pod may preempt others to get a node",
    ),
    (
        "runtimeClassName",
        "it may add overhead and limit the choice of nodes",
    ),
    ("resourceClaims", "devices may be scarce"),
    ("overhead", "it adds to the pod's requests"),
    ("os", "nodes of that system are taken for granted"),
];

pub fn list(doc: &Value, around: &[&Value], has_limit_range: bool) -> Vec<String> {
    let (pod, mut found) = (doc.at(POD), Vec::new());
    let mut note = |is_there: bool, what: &str, why: &str| {
        found.extend(is_there.then(|| format!("Not modelled: {what} ({why}).")))
    };
    OF_POD
        .iter()
        .for_each(|(key, why)| note(pod.has(key), key, why));
    note(
        pod.text("schedulerName") != "default-scheduler",
        "schedulerName",
        "the default scheduler's rules are used",
    );
    let any_container = |test: &dyn Fn(&Value) -> bool| {
        pod.list("containers")
            .iter()
            .chain(pod.list("initContainers"))
            .any(test)
    };
    note(
        any_container(&|one| one.has("lifecycle.postStart")),
        "postStart",
        "the hook takes no time here",
    );
    let probe_grace = |one: &Value| {
        ["livenessProbe", "startupProbe"]
            .iter()
            .any(|probe| one[probe].has("terminationGracePeriodSeconds"))
    };
    note(
        any_container(&probe_grace),
        "a probe's terminationGracePeriodSeconds",
        "the pod's is used",
    );
    let text = pod.to_string();
    note(
        ["\"configMap", "\"secret"]
            .iter()
            .any(|key| text.contains(key)),
        "references to ConfigMaps and Secrets",
        "a missing one would keep the pod from starting",
    );
    note(
        text.contains("\"ephemeral\":") || doc.has("spec.volumeClaimTemplates"),
        "volume provisioning and attaching",
        "it takes no time here",
    );
    note(
        doc.at("spec.template.metadata")
            .to_string()
            .contains("inject"),
        "injected sidecars",
        "add them to the manifest to see their effect",
    );
    for other in around {
        let is_on_cpu = |metric: &Value| metric.text("resource.name") == "cpu";
        note(
            !other.list("spec.metrics").iter().all(is_on_cpu),
            "autoscaling on anything but CPU",
            "those metrics are ignored",
        );
        note(
            other.text("spec.externalTrafficPolicy") == "Local"
                || other.text("spec.internalTrafficPolicy") == "Local",
            "a Local traffic policy",
            "requests spread over all nodes",
        );
        note(
            other.text("spec.sessionAffinity") == "ClientIP",
            "sessionAffinity",
            "requests spread evenly",
        );
        note(
            other.has("spec.scopes") || other.has("spec.scopeSelector"),
            "a quota with scopes",
            "it is ignored",
        );
        note(
            other.to_string().contains("canary-by-header-pattern")
                || other.to_string().contains("RegularExpression"),
            "matching headers by pattern",
            "only exact values match",
        );
    }
    note(
        has_limit_range,
        "LimitRange",
        "its defaults are not added, so quotas are left out too",
    );
    found.dedup();
    found
}
