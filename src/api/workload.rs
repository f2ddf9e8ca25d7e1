//! The typed spec of anything that holds a pod template.

use super::{Json, Kind, Selector};
use crate::model::{Millis, SECOND};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetKind {
    Deployment,
    ReplicaSet,
    StatefulSet,
    DaemonSet,
    ControllerRevision,
}

impl SetKind {
    /// The kinds that people write.
    pub fn of(kind: &Kind) -> Option<Self> {
        Self::named(&kind.name).filter(|_| kind.group == "apps")
    }

    pub fn named(name: &str) -> Option<Self> {
        [
            Self::Deployment,
            Self::ReplicaSet,
            Self::StatefulSet,
            Self::DaemonSet,
        ]
        .into_iter()
        .find(|k| k.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Deployment => "Deployment",
            Self::ReplicaSet => "ReplicaSet",
            Self::StatefulSet => "StatefulSet",
            Self::DaemonSet => "DaemonSet",
            Self::ControllerRevision => "ControllerRevision",
        }
    }

    pub fn strategy_path(self) -> &'static str {
        if self == Self::Deployment {
            "spec.strategy"
        } else {
            "spec.updateStrategy"
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Pods(u32),
    Percent(u32),
}

impl Amount {
    pub fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| {
            digits
                .trim()
                .parse()
                .ok()
                .filter(|number| *number <= i32::MAX as u32)
        };
        text.trim().strip_suffix('%').map_or_else(
            || number(text).map(Self::Pods),
            |digits| number(digits).map(Self::Percent),
        )
    }

    pub fn read(value: &Value) -> Option<Self> {
        Self::parse(&super::json::plain(value))
    }

    /// Whether it is `0` or `0%`.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Pods(0) | Self::Percent(0))
    }

    pub fn rounded_up(self, total: u32) -> u32 {
        self.of(total, 99)
    }

    pub fn rounded_down(self, total: u32) -> u32 {
        self.of(total, 0)
    }

    fn of(self, total: u32, bias: u64) -> u32 {
        match self {
            Self::Pods(pods) => pods,
            Self::Percent(percent) => {
                ((u64::from(percent) * u64::from(total) + bias) / 100).min(i32::MAX as u64) as u32
            }
        }
    }

    pub fn value(self) -> Value {
        match self {
            Self::Pods(pods) => pods.into(),
            Self::Percent(percent) => format!("{percent}%").into(),
        }
    }
}

impl std::fmt::Display for Amount {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&super::json::plain(&self.value()))
    }
}

/// A manifest's `strategy.type` or `updateStrategy.type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrategyType {
    RollingUpdate,
    Recreate,
    OnDelete,
}

impl StrategyType {
    pub fn name(self) -> &'static str {
        match self {
            Self::RollingUpdate => "RollingUpdate",
            Self::Recreate => "Recreate",
            Self::OnDelete => "OnDelete",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::RollingUpdate, Self::Recreate, Self::OnDelete]
            .into_iter()
            .find(|one| one.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Rolling {
        surge: Amount,
        unavailable: Amount,
    },
    /// A StatefulSet's RollingUpdate. No partition means that the `rollingUpdate` block is absent.
    Ordinal {
        partition: Option<u32>,
    },
    Recreate,
    OnDelete,
}

// SHIM: use SetKind::strategy_in(doc)
#[derive(Clone, Debug, PartialEq)]
pub struct WorkloadSpec {
    pub selector: Selector,
    pub strategy: Strategy,
    pub min_ready: Millis,
    pub history_limit: u32,
    pub deadline: Option<Millis>,
    pub paused: bool,
    pub parallel: bool,
    pub first_ordinal: u32,
}

impl WorkloadSpec {
    pub fn read(kind: SetKind, doc: &Value) -> Self {
        let block = doc.at(kind.strategy_path());
        let amount =
            |key: &str| Amount::read(block.at("rollingUpdate").at(key)).unwrap_or(Amount::Pods(0));
        let strategy = match block.text("type") {
            "Recreate" => Strategy::Recreate,
            "RollingUpdate" if kind == SetKind::StatefulSet => Strategy::Ordinal {
                partition: block
                    .has("rollingUpdate")
                    .then(|| block.number("rollingUpdate.partition")),
            },
            "RollingUpdate" => Strategy::Rolling {
                surge: amount("maxSurge"),
                unavailable: amount("maxUnavailable"),
            },
            _ => Strategy::OnDelete,
        };
        let deadline = doc.number("spec.progressDeadlineSeconds");
        Self {
            selector: Selector::read(doc.at("spec.selector")),
            strategy,
            min_ready: Millis::from(doc.number("spec.minReadySeconds")) * SECOND,
            history_limit: doc.number("spec.revisionHistoryLimit"),
            deadline: (1..i32::MAX as u32)
                .contains(&deadline)
                .then_some(Millis::from(deadline) * SECOND),
            paused: doc.flag("spec.paused"),
            parallel: doc.text("spec.podManagementPolicy") == "Parallel",
            first_ordinal: doc.number("spec.ordinals.start"),
        }
    }
}

impl Strategy {
    /// How many pods may be extra and how many may be missing, out of `desired`.
    // SHIM: use Set::allowance() or kind.profile().allowance(strategy, desired)
    pub fn allowance(self, kind: SetKind, desired: u32) -> (u32, u32) {
        let Self::Rolling { surge, unavailable } = self else {
            return (0, 0);
        };
        let extra = surge.rounded_up(desired);
        let missing = match kind {
            SetKind::DaemonSet => unavailable.rounded_up(desired),
            _ => unavailable.rounded_down(desired),
        };
        (
            extra,
            if (extra, missing) == (0, 0) {
                1
            } else {
                missing
            }
            .min(desired),
        )
    }
}

/// `maxSurge` and `maxUnavailable` in whole pods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Allowance {
    pub surge: u32,
    pub unavailable: u32,
}
