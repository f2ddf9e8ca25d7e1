//! The vocabulary that workloads share: their kinds, their strategies, and amounts of pods.

use super::Kind;
use super::json::plain;
use serde_json::Value;
use std::fmt;

/// Kubernetes keeps counts in 32 signed bits.
const LARGEST_COUNT: u32 = i32::MAX as u32;

/// The kinds that hold a pod template. `controllers` says how they differ.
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
    pub const WRITTEN: [Self; 4] = [
        Self::Deployment,
        Self::ReplicaSet,
        Self::StatefulSet,
        Self::DaemonSet,
    ];

    /// One of [`Self::WRITTEN`], unless it is a custom resource that only has the same name.
    pub fn of(kind: &Kind) -> Option<Self> {
        Self::named(&kind.name).filter(|found| found.group() == kind.group)
    }

    /// One of [`Self::WRITTEN`].
    pub fn named(name: &str) -> Option<Self> {
        Self::WRITTEN.into_iter().find(|kind| kind.name() == name)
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

    fn group(self) -> &'static str {
        match self {
            Self::Deployment
            | Self::ReplicaSet
            | Self::StatefulSet
            | Self::DaemonSet
            | Self::ControllerRevision => "apps",
        }
    }
}

/// A number of pods, or a share of some total.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Pods(u32),
    Percent(u32),
}

impl Amount {
    /// Reads `3` or `25%`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| {
            let number: u32 = digits.trim().parse().ok()?;
            (number <= LARGEST_COUNT).then_some(number)
        };
        match text.trim().strip_suffix('%') {
            Some(digits) => number(digits).map(Self::Percent),
            None => number(text).map(Self::Pods),
        }
    }

    pub fn read(value: &Value) -> Option<Self> {
        Self::parse(&plain(value))
    }

    /// Whether it is `0` or `0%`.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Pods(0) | Self::Percent(0))
    }

    /// In pods: 25% of 10 is 3.
    pub fn rounded_up(self, total: u32) -> u32 {
        self.of(total, |hundredths| hundredths.div_ceil(100))
    }

    /// In pods: 25% of 10 is 2.
    pub fn rounded_down(self, total: u32) -> u32 {
        self.of(total, |hundredths| hundredths / 100)
    }

    fn of(self, total: u32, round: fn(u64) -> u64) -> u32 {
        match self {
            Self::Pods(pods) => pods,
            Self::Percent(percent) => {
                let pods = round(u64::from(percent) * u64::from(total));
                pods.min(LARGEST_COUNT.into()) as u32
            }
        }
    }

    /// As a manifest holds it.
    pub fn value(self) -> Value {
        match self {
            Self::Pods(pods) => pods.into(),
            Self::Percent(_) => self.to_string().into(),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pods(pods) => write!(out, "{pods}"),
            Self::Percent(percent) => write!(out, "{percent}%"),
        }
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

/// A strategy with its settings.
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

/// `maxSurge` and `maxUnavailable` in whole pods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Allowance {
    pub surge: u32,
    pub unavailable: u32,
}
