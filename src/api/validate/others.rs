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
    if ports.is_empty()
        && doc.text("spec.clusterIP") != "None"
        && doc.text("spec.type") != "ExternalName"
    {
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
    if let (Some(_), Some(_)) = (
        check.amount("spec.minAvailable", true),
        check.amount("spec.maxUnavailable", true),
    ) {
        check.invalid("spec", "minAvailable and maxUnavailable cannot be both set");
    }
}

pub fn node(check: &mut Check) {
    for index in 0..check.doc.list("spec.taints").len() {
        check.one_of(
            &format!("spec.taints[{index}].effect"),
            &["NoSchedule", "PreferNoSchedule", "NoExecute"],
        );
    }
}
