//! Parts of a manifest that several kinds fill in and read alike.

use super::Profile;
use crate::api::{Amount, Json, Strategy, StrategyType, defaults};
use serde_json::Value;

/// The defaults that follow from a kind's profile.
pub fn fill_defaults(profile: &Profile, doc: &mut Value) {
    if let Some(replicas) = profile.default_replicas() {
        doc.default_to("spec.replicas", replicas);
    }
    if profile.version_kind.is_some() {
        doc.default_to("spec.revisionHistoryLimit", defaults::HISTORY_LIMIT);
    }
    if profile.has_deadline {
        doc.default_to("spec.progressDeadlineSeconds", defaults::DEADLINE_SECONDS);
    }

    if let Some(path) = profile.strategy_path
        && let Some(Strategy::Rolling { surge, unavailable }) = profile.default_strategy
    {
        fill_rolling_update(doc.slot(path), surge, unavailable);
    }
}

fn fill_rolling_update(strategy: &mut Value, surge: Amount, unavailable: Amount) {
    strategy.default_to("type", StrategyType::RollingUpdate.name());
    if strategy_type(strategy) != Some(StrategyType::RollingUpdate) {
        return;
    }

    // An empty string is not left out: validation refuses it.
    if !strategy.has("rollingUpdate.maxSurge") {
        strategy.put("rollingUpdate.maxSurge", surge.value());
    }
    if !strategy.has("rollingUpdate.maxUnavailable") {
        strategy.put("rollingUpdate.maxUnavailable", unavailable.value());
    }
}

pub fn strategy_type(strategy: &Value) -> Option<StrategyType> {
    StrategyType::named(strategy.text("type"))
}

/// Reads the strategy of a kind that is paced by `maxSurge` and `maxUnavailable`.
pub fn read_strategy(strategy: &Value) -> Strategy {
    let amount = |path| Amount::read(strategy.at(path)).unwrap_or(Amount::Pods(0));
    match strategy_type(strategy) {
        Some(StrategyType::RollingUpdate) => Strategy::Rolling {
            surge: amount("rollingUpdate.maxSurge"),
            unavailable: amount("rollingUpdate.maxUnavailable"),
        },
        Some(StrategyType::Recreate) => Strategy::Recreate,
        Some(StrategyType::OnDelete) | None => Strategy::OnDelete,
    }
}
