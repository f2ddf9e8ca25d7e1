//! A DaemonSet's own fields, and the API server's rules for them.

use super::{DEFAULT_STRATEGY, PROFILE, STRATEGY_PATH};
use crate::api::{Check, Json, Strategy, StrategyType};
use crate::controllers::manifest;
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Spec {
    pub strategy: Strategy,
    pub history_limit: u32,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            strategy: DEFAULT_STRATEGY,
            history_limit: 0,
        }
    }
}

impl Spec {
    pub fn read(doc: &Value) -> Self {
        Self {
            strategy: manifest::read_strategy(doc.at(STRATEGY_PATH)),
            history_limit: doc.number("spec.revisionHistoryLimit"),
        }
    }

    /// Whether an update starts a node's new pod before it stops the old one.
    pub fn surges(&self) -> bool {
        matches!(self.strategy, Strategy::Rolling { surge, .. } if !surge.is_zero())
    }
}

pub fn check_strategy(check: &mut Check) {
    match manifest::strategy_type(check.doc.at(STRATEGY_PATH)) {
        Some(StrategyType::RollingUpdate) => check_pace(check),
        _ => check.one_of("spec.updateStrategy.type", &["RollingUpdate", "OnDelete"]),
    }
}

fn check_pace(check: &mut Check) {
    const UNAVAILABLE: &str = "spec.updateStrategy.rollingUpdate.maxUnavailable";
    const SURGE: &str = "spec.updateStrategy.rollingUpdate.maxSurge";

    let unavailable = check.amount_up_to_all(UNAVAILABLE);
    let surge = check.amount_up_to_all(SURGE);
    let Some((surge, unavailable)) = surge.zip(unavailable) else {
        return;
    };
    if PROFILE.pacing.accepts(surge, unavailable) {
        return;
    }

    if surge.is_zero() {
        check.required(UNAVAILABLE, ": cannot be 0 when maxSurge is 0");
    } else {
        check.invalid(SURGE, "may not be set when maxUnavailable is non-zero");
        check.hint("set `maxUnavailable: 0`; it defaults to 1");
    }
}
