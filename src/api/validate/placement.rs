//! Where a pod may run: selectors, affinity, spread and tolerations.

use super::Check;
use crate::api::Json;
use crate::api::placement::{Effect, PREFERRED, REQUIRED};

/// `path` is that of a pod's spec.
pub fn check(check: &mut Check, path: &str) {
    check.labels(&format!("{path}.nodeSelector"));
    for constraint in check.items(&format!("{path}.topologySpreadConstraints")) {
        spread_constraint(check, &constraint);
    }
    for key in ["nodeAffinity", "podAffinity", "podAntiAffinity"] {
        affinity(check, &format!("{path}.affinity.{key}"));
    }
    node_terms(check, &format!("{path}.affinity.nodeAffinity.{REQUIRED}"));
    for item in check.items(&format!("{path}.tolerations")) {
        toleration(check, &item);
    }
}

/// The effect of the taint or toleration at `path`.
pub fn effect(check: &mut Check, path: &str) {
    check.one_of(&format!("{path}.effect"), &Effect::ALL.map(Effect::name));
}

fn spread_constraint(check: &mut Check, path: &str) {
    if check.doc.at(path).number("maxSkew") == 0 {
        check.invalid(&format!("{path}.maxSkew"), "must be greater than zero");
    }
    topology_key(check, path);
    check.one_of(
        &format!("{path}.whenUnsatisfiable"),
        &["DoNotSchedule", "ScheduleAnyway"],
    );
}

fn affinity(check: &mut Check, path: &str) {
    for term in check.items(&format!("{path}.{REQUIRED}")) {
        check.selector(&format!("{term}.labelSelector"));
        topology_key(check, &term);
    }
    for term in check.items(&format!("{path}.{PREFERRED}")) {
        if !(1..=100).contains(&check.doc.at(&term).number("weight")) {
            check.invalid(&format!("{term}.weight"), "must be in the range 1-100");
        }
    }
}

fn topology_key(check: &mut Check, term: &str) {
    if check.doc.at(term).text("topologyKey").is_empty() {
        check.required(&format!("{term}.topologyKey"), ": can not be empty");
    }
}

fn node_terms(check: &mut Check, path: &str) {
    let operators = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
    for term in check.items(&format!("{path}.nodeSelectorTerms")) {
        for expression in check.items(&format!("{term}.matchExpressions")) {
            check.one_of(&format!("{expression}.operator"), &operators);
        }
    }
}

fn toleration(check: &mut Check, path: &str) {
    let toleration = check.doc.at(path);
    let operator = format!("{path}.operator");
    match toleration.text("operator") {
        "Exists" if toleration.text("value").is_empty() => {}
        "Exists" => check.invalid(&operator, "value must be empty when `operator` is 'Exists'"),
        _ if toleration.text("key").is_empty() => {
            check.invalid(&operator, "operator must be Exists when `key` is empty")
        }
        "" => {}
        _ => check.one_of(&operator, &["Equal", "Exists"]),
    }

    if !toleration.text("effect").is_empty() {
        effect(check, path);
    }
}
