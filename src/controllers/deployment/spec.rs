//! A Deployment's own fields, and the API server's rules for them.

use super::{DEFAULT_STRATEGY, PROFILE, STRATEGY_PATH};
use crate::api::{Check, Json, Strategy, StrategyType};
use crate::controllers::manifest;
use crate::model::{Millis, SECOND};
use serde_json::Value;

/// The `progressDeadlineSeconds` that means "never".
const NO_DEADLINE: u32 = i32::MAX as u32;

#[derive(Clone, Copy)]
pub struct Spec {
    pub strategy: Strategy,
    pub history_limit: u32,
    pub deadline: Option<Millis>,
    pub paused: bool,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            strategy: DEFAULT_STRATEGY,
            history_limit: 0,
            deadline: None,
            paused: false,
        }
    }
}

impl Spec {
    pub fn read(doc: &Value) -> Self {
        let deadline = match doc.number("spec.progressDeadlineSeconds") {
            0 | NO_DEADLINE => None,
            seconds => Some(Millis::from(seconds) * SECOND),
        };
        Self {
            strategy: manifest::read_strategy(doc.at(STRATEGY_PATH)),
            history_limit: doc.number("spec.revisionHistoryLimit"),
            deadline,
            paused: doc.flag("spec.paused"),
        }
    }
}

pub fn check_strategy(check: &mut Check) {
    const BLOCK: &str = "spec.strategy.rollingUpdate";

    match manifest::strategy_type(check.doc.at(STRATEGY_PATH)) {
        Some(StrategyType::RollingUpdate) => check_pace(check),
        Some(StrategyType::Recreate) if check.doc.has(BLOCK) => {
            check.forbidden(
                BLOCK,
                "may not be specified when strategy `type` is 'Recreate'",
            );
            check.hint("remove the `rollingUpdate` block; in a patch, set it to null");
        }
        _ => check.one_of("spec.strategy.type", &["Recreate", "RollingUpdate"]),
    }
}

fn check_pace(check: &mut Check) {
    const UNAVAILABLE: &str = "spec.strategy.rollingUpdate.maxUnavailable";

    let unavailable = check.amount_up_to_all(UNAVAILABLE);
    let surge = check.any_amount("spec.strategy.rollingUpdate.maxSurge");
    if let Some((surge, unavailable)) = surge.zip(unavailable)
        && !PROFILE.pacing.accepts(surge, unavailable)
    {
        check.invalid(UNAVAILABLE, "may not be 0 when `maxSurge` is 0");
        check.hint("raise one of the two: a rollout must be able to add a pod or to take one away");
    }
}

pub fn check_deadline(check: &mut Check) {
    const DEADLINE: &str = "spec.progressDeadlineSeconds";

    check.not_negative(DEADLINE);
    let seconds = |path| check.doc.at(path).as_i64().unwrap_or(0);
    if seconds(DEADLINE) <= seconds("spec.minReadySeconds") {
        check.invalid(DEADLINE, "must be greater than minReadySeconds");
    }
}
