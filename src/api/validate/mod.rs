//! The API server's rules for a decoded, defaulted object. The messages are its own.

mod check;
mod others;
mod placement;
mod pod;
mod workload;

pub use check::Check;

use super::{FieldError, Json, Kind, WorkloadRules};
use serde_json::Value;

pub fn object(
    rules: Option<&dyn WorkloadRules>,
    kind: &Kind,
    doc: &Value,
    live: Option<&Value>,
) -> Vec<FieldError> {
    let mut check = Check::new(doc);
    name(&mut check, rules, kind);
    check.labels("metadata.labels");

    if let Some(rules) = rules {
        rules.validate(&mut check, live);
    } else if kind.is("Pod") {
        pod::check_bare(&mut check, live);
    } else if kind.is("Service") {
        others::service(&mut check);
    } else if kind.is("HorizontalPodAutoscaler") {
        others::autoscaler(&mut check);
    } else if kind.is("PodDisruptionBudget") {
        others::disruption_budget(&mut check);
    } else if kind.is("Node") {
        others::node(&mut check);
    }
    check.errors
}

fn name(check: &mut Check, rules: Option<&dyn WorkloadRules>, kind: &Kind) {
    const NAME: &str = "metadata.name";

    let needs_label = kind.is("Service")
        || kind.is("Namespace")
        || rules.is_some_and(WorkloadRules::needs_dns_label);
    // Roles have names such as `system:node`.
    let takes_any = kind.group.starts_with("rbac");

    if check.doc.text(NAME).is_empty() {
        check.required(NAME, ": name or generateName is required");
    } else if needs_label {
        check.dns_label(NAME);
    } else if !takes_any {
        check.dns_subdomain(NAME);
    }
}
