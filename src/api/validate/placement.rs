//! Where a pod may run: selectors, affinity, spread and tolerations.

use super::Check;
use crate::api::Json;
use crate::api::placement::{PREFERRED, REQUIRED};

pub fn check(check: &mut Check, path: &str) {
    check.labels(&format!("{path}.nodeSelector"));
    for at in check.items(&format!("{path}.topologySpreadConstraints")) {
        if check.doc.at(&at).number("maxSkew") == 0 {
            check.invalid(&format!("{at}.maxSkew"), "must be greater than zero");
        }
        topology_key(check, &at);
        check.one_of(
            &format!("{at}.whenUnsatisfiable"),
            &["DoNotSchedule", "ScheduleAnyway"],
        );
    }
    for kind in ["nodeAffinity", "podAffinity", "podAntiAffinity"] {
        for at in check.items(&format!("{path}.affinity.{kind}.{REQUIRED}")) {
            check.selector(&format!("{at}.labelSelector"));
            topology_key(check, &at);
        }
        for at in check.items(&format!("{path}.affinity.{kind}.{PREFERRED}")) {
            if !(1..=100).contains(&check.doc.at(&at).number("weight")) {
                check.invalid(&format!("{at}.weight"), "must be in the range 1-100");
            }
        }
    }
    for term in check.items(&format!(
        "{path}.affinity.nodeAffinity.{REQUIRED}.nodeSelectorTerms"
    )) {
        for at in check.items(&format!("{term}.matchExpressions")) {
            check.one_of(
                &format!("{at}.operator"),
                &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"],
            );
        }
    }
    for at in check.items(&format!("{path}.tolerations")) {
        let (toleration, operator) = (check.doc.at(&at), format!("{at}.operator"));
        match (
            toleration.text("operator"),
            toleration.text("key"),
            toleration.text("value"),
        ) {
            ("Exists", _, "") => {}
            ("Exists", ..) => {
                check.invalid(&operator, "value must be empty when `operator` is 'Exists'")
            }
            (_, "", _) => check.invalid(&operator, "operator must be Exists when `key` is empty"),
            ("", ..) => {}
            _ => check.one_of(&operator, &["Equal", "Exists"]),
        }
        if !toleration.text("effect").is_empty() {
            check.one_of(
                &format!("{at}.effect"),
                &["NoSchedule", "PreferNoSchedule", "NoExecute"],
            );
        }
    }
}

fn topology_key(check: &mut Check, term: &str) {
    if check.doc.at(term).text("topologyKey").is_empty() {
        check.required(&format!("{term}.topologyKey"), ": can not be empty");
    }
}
