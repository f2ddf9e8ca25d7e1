//! The kinds that stand around a workload.

use super::Check;
use crate::api::Json;

pub fn service(check: &mut Check) {
    let doc = check.doc;
    let ports = doc.list("spec.ports");
    check.one_of(
        "spec.type",
        &["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"],
    );
    check.labels("spec.selector");

    let needs_ports =
        doc.text("spec.clusterIP") != "None" && doc.text("spec.type") != "ExternalName";
    if needs_ports && ports.is_empty() {
        check.required("spec.ports", "");
    }
    for (index, port) in ports.iter().enumerate() {
        check.port(&format!("spec.ports[{index}].port"));
        if ports.len() > 1 && port.text("name").is_empty() {
            check.required(&format!("spec.ports[{index}].name"), "");
        }
    }
}

pub fn autoscaler(check: &mut Check) {
    let doc = check.doc;
    for path in ["spec.scaleTargetRef.kind", "spec.scaleTargetRef.name"] {
        if doc.text(path).is_empty() {
            check.required(path, "");
        }
    }

    if doc.number("spec.minReplicas") == 0 {
        check.invalid("spec.minReplicas", "must be greater than or equal to 1");
    }
    if doc.number("spec.maxReplicas") < doc.number("spec.minReplicas") {
        check.invalid(
            "spec.maxReplicas",
            "must be greater than or equal to `minReplicas`",
        );
    }
}

pub fn disruption_budget(check: &mut Check) {
    check.selector("spec.selector");

    check.amount_up_to_all("spec.minAvailable");
    check.amount_up_to_all("spec.maxUnavailable");
    if check.doc.has("spec.minAvailable") && check.doc.has("spec.maxUnavailable") {
        check.invalid("spec", "minAvailable and maxUnavailable cannot be both set");
    }
}

pub fn node(check: &mut Check) {
    for taint in check.items("spec.taints") {
        super::placement::effect(check, &taint);
    }
}
