//! What differs between the kinds of workload. Each says it once, beside its controller, and the other layers ask.
//!
//! `view.rs` reads the same differences from a running `Set`.

use super::{daemon_set, deployment, history, replica_set, stateful_set};
use crate::api::{Allowance, Amount, SetKind, Strategy, StrategyType, WorkloadSpec};
use serde_json::Value;

pub struct Profile {
    /// The kind that keeps each of its templates. Without one it has no rollouts and no history.
    pub version_kind: Option<SetKind>,
    /// The label that tells the pods of one version from the others.
    pub version_label: Option<&'static str>,
    /// Whether it has `spec.replicas`.
    pub scales: bool,
    pub pauses: bool,
    /// Whether it has `spec.progressDeadlineSeconds`.
    pub has_deadline: bool,
    /// The default first.
    pub strategies: &'static [StrategyType],
    pub pacing: Pacing,
    pub layout: Layout,
    /// What a manifest that says nothing gets.
    pub default_strategy: Option<Strategy>,
    /// Which way a percentage in `maxUnavailable` goes. One in `maxSurge` always goes up.
    pub unavailable_rounding: Rounding,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    Down,
    Up,
}

impl Profile {
    pub fn default_replicas(&self) -> Option<u32> {
        self.scales.then_some(1)
    }

    pub fn default_surge(&self) -> Option<Amount> {
        match self.default_strategy? {
            Strategy::Rolling { surge, .. } => Some(surge),
            _ => None,
        }
    }

    pub fn default_unavailable(&self) -> Option<Amount> {
        match self.default_strategy? {
            Strategy::Rolling { unavailable, .. } => Some(unavailable),
            _ => None,
        }
    }

    /// How many pods may be extra and how many may be missing, out of `desired`.
    /// Both are 0 unless the strategy is `Rolling`.
    pub fn allowance(&self, strategy: Strategy, desired: u32) -> Allowance {
        let Strategy::Rolling { surge, unavailable } = strategy else {
            return Allowance::default();
        };
        let surge = surge.rounded_up(desired);
        let unavailable = match self.unavailable_rounding {
            Rounding::Down => unavailable.rounded_down(desired),
            Rounding::Up => unavailable.rounded_up(desired),
        };

        // Rounding must not leave a rollout with no way to move.
        let least = if surge == 0 { 1 } else { 0 };
        Allowance {
            surge,
            unavailable: unavailable.max(least).min(desired),
        }
    }
}

impl Pacing {
    /// Whether the API server takes this pair of `maxSurge` and `maxUnavailable`.
    pub fn accepts(self, surge: Amount, unavailable: Amount) -> bool {
        match self {
            Self::SurgeAndUnavailable => !surge.is_zero() || !unavailable.is_zero(),
            Self::SurgeOrUnavailable => surge.is_zero() != unavailable.is_zero(),
            Self::None | Self::Partition => false,
        }
    }
}

/// The settings of a kind's rolling update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pacing {
    None,
    /// `maxSurge` and `maxUnavailable`, together or alone.
    SurgeAndUnavailable,
    /// Exactly one of the two must be above 0.
    SurgeOrUnavailable,
    /// One pod at a time, down to `partition`.
    Partition,
}

/// How its pods stand on the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// A column for each version.
    Versions,
    Ordinals,
    Nodes,
}

impl SetKind {
    /// The strategy in an admitted document of this kind.
    pub fn strategy_in(self, doc: &Value) -> Option<Strategy> {
        self.profile().default_strategy?;
        Some(WorkloadSpec::read(self, doc).strategy)
    }

    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Deployment => &deployment::PROFILE,
            Self::ReplicaSet => &replica_set::PROFILE,
            Self::StatefulSet => &stateful_set::PROFILE,
            Self::DaemonSet => &daemon_set::PROFILE,
            Self::ControllerRevision => &history::REVISION_PROFILE,
        }
    }
}
