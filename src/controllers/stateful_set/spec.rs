//! A StatefulSet's own fields, and the API server's defaults and rules for them.

use super::claims::Retention;
use super::{DEFAULT_PARTITION, DEFAULT_STRATEGY, STRATEGY_PATH};
use crate::api::{Check, Json, Strategy, StrategyType};
use crate::controllers::manifest::strategy_type;
use serde_json::Value;

const MANAGEMENT: &str = "spec.podManagementPolicy";
const ROLLING_UPDATE: &str = "spec.updateStrategy.rollingUpdate";
const PARTITION: &str = "spec.updateStrategy.rollingUpdate.partition";
const WHEN_DELETED: &str = "spec.persistentVolumeClaimRetentionPolicy.whenDeleted";
const WHEN_SCALED: &str = "spec.persistentVolumeClaimRetentionPolicy.whenScaled";

/// The only fields of `spec` that an update may change, in the order of the API server's message.
const MUTABLE: [&str; 7] = [
    "replicas",
    "ordinals",
    "template",
    "updateStrategy",
    "revisionHistoryLimit",
    "persistentVolumeClaimRetentionPolicy",
    "minReadySeconds",
];

#[derive(Clone, Copy)]
pub struct Spec {
    pub strategy: Strategy,
    pub history_limit: u32,
    /// `OrderedReady`, not `Parallel`.
    pub is_ordered: bool,
    pub first_ordinal: u32,
    pub when_deleted: Retention,
    pub when_scaled: Retention,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            strategy: DEFAULT_STRATEGY,
            ..Self::read(&Value::Null)
        }
    }
}

impl Spec {
    pub fn read(doc: &Value) -> Self {
        let strategy = match strategy_type(doc.at(STRATEGY_PATH)) {
            Some(StrategyType::RollingUpdate) => Strategy::Ordinal {
                partition: doc.has(ROLLING_UPDATE).then(|| doc.number(PARTITION)),
            },
            _ => Strategy::OnDelete,
        };
        Self {
            strategy,
            history_limit: doc.number("spec.revisionHistoryLimit"),
            is_ordered: doc.text(MANAGEMENT) != "Parallel",
            first_ordinal: doc.number("spec.ordinals.start"),
            when_deleted: Retention::named(doc.text(WHEN_DELETED)),
            when_scaled: Retention::named(doc.text(WHEN_SCALED)),
        }
    }

    /// How many of the lowest ordinals an update leaves alone.
    pub fn partition(&self) -> u32 {
        match self.strategy {
            Strategy::Ordinal {
                partition: Some(partition),
            } => partition,
            _ => DEFAULT_PARTITION,
        }
    }
}

pub fn fill_defaults(doc: &mut Value) {
    doc.default_to(MANAGEMENT, "OrderedReady");
    doc.default_to(WHEN_DELETED, "Retain");
    doc.default_to(WHEN_SCALED, "Retain");

    // An explicit `type: RollingUpdate` gets no `rollingUpdate` block.
    let strategy = doc.slot(STRATEGY_PATH);
    let is_rolling = strategy_type(strategy) == Some(StrategyType::RollingUpdate);
    if !strategy.has("type") || (is_rolling && strategy.has("rollingUpdate")) {
        strategy.put("type", StrategyType::RollingUpdate.name());
        strategy.default_to("rollingUpdate.partition", DEFAULT_PARTITION);
    }
    // Its feature gate is off in 1.34.
    strategy.take_at("rollingUpdate.maxUnavailable");

    for claim in doc.list_mut("spec.volumeClaimTemplates") {
        for key in ["apiVersion", "kind", "status", "metadata.creationTimestamp"] {
            claim.take_at(key);
        }
        claim.default_to("spec.volumeMode", "Filesystem");
    }
}

pub fn check_policies(check: &mut Check) {
    let doc = check.doc;
    if !["OrderedReady", "Parallel"].contains(&doc.text(MANAGEMENT)) {
        check.invalid(MANAGEMENT, "must be 'OrderedReady' or 'Parallel'");
    }

    match strategy_type(doc.at(STRATEGY_PATH)) {
        Some(StrategyType::RollingUpdate) => check.not_negative(PARTITION),
        Some(StrategyType::OnDelete) if doc.has(ROLLING_UPDATE) => {
            check.invalid(
                ROLLING_UPDATE,
                "only allowed for updateStrategy 'RollingUpdate'",
            );
        }
        Some(StrategyType::OnDelete) => {}
        _ => check.invalid(STRATEGY_PATH, "must be 'RollingUpdate' or 'OnDelete'"),
    }
}

pub fn check_update(check: &mut Check, live: &Value) {
    if immutable_part(live) == immutable_part(check.doc) {
        return;
    }

    let [others @ .., last] = MUTABLE;
    let fields = format!("'{}' and '{last}'", others.join("', '"));
    let rule = format!("updates to statefulset spec for fields other than {fields} are forbidden");
    check.forbidden("spec", &rule);
}

fn immutable_part(doc: &Value) -> Value {
    let mut spec = doc.at("spec").clone();
    spec.map_mut()
        .retain(|key, _| !MUTABLE.contains(&key.as_str()));
    spec
}
