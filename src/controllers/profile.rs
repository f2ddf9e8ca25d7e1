//! What differs between the kinds of workload. Each says it once, beside its controller, and the other layers ask.
//!
//! `view.rs` reads the same differences from a running `Set`.

use crate::api::{Allowance, Amount, SetKind, Strategy, StrategyType, defaults};
use serde_json::Value;

pub struct Profile {
    /// The kind that keeps each of its templates. Without one it has no rollouts and no history.
    pub version_kind: Option<SetKind>,
    /// The label that tells the pods of one version from the others.
    pub version_label: Option<&'static str>,
    /// Whether it has `spec.replicas`.
    pub scales: bool,
    /// Whether it has `spec.paused`.
    pub pauses: bool,
    /// Whether it has `spec.progressDeadlineSeconds`.
    pub has_deadline: bool,
    /// Where its manifest keeps its strategy.
    pub strategy_path: Option<&'static str>,
    /// The default first.
    pub strategies: &'static [StrategyType],
    /// What a manifest that says nothing gets.
    pub default_strategy: Option<Strategy>,
    pub pacing: Pacing,
    /// Which way a percentage in `maxUnavailable` goes. One in `maxSurge` always goes up.
    pub unavailable_rounding: Rounding,
    pub layout: Layout,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    Down,
    Up,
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
    pub fn profile(self) -> &'static Profile {
        self.controller().profile()
    }

    /// Where a manifest keeps its strategy. For a kind without one, the path leads to nothing.
    pub fn strategy_path(self) -> &'static str {
        self.profile()
            .strategy_path
            .unwrap_or("spec.updateStrategy")
    }

    /// The strategy in an admitted document of this kind.
    pub fn strategy_in(self, doc: &Value) -> Option<Strategy> {
        self.controller().strategy_in(doc)
    }
}

impl Profile {
    pub fn default_replicas(&self) -> Option<u32> {
        self.scales.then_some(defaults::REPLICAS)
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

#[cfg(test)]
mod tests {
    use super::*;
    use Amount::{Percent, Pods};
    use SetKind::{DaemonSet, Deployment};

    #[test]
    fn each_kind_rounds_its_allowance_its_own_way() {
        // Kind, maxSurge, maxUnavailable and replicas; then pods that may be extra, and missing.
        let cases = [
            (Deployment, Percent(25), Percent(25), 10, 3, 2),
            (Deployment, Percent(25), Percent(25), 3, 1, 0),
            (Deployment, Pods(0), Percent(25), 3, 0, 1),
            (Deployment, Pods(0), Pods(9), 3, 0, 3),
            (Deployment, Percent(25), Percent(25), 0, 0, 0),
            (DaemonSet, Pods(0), Percent(25), 10, 0, 3),
        ];
        for (kind, surge, unavailable, desired, extra, missing) in cases {
            let strategy = Strategy::Rolling { surge, unavailable };
            let expected = Allowance {
                surge: extra,
                unavailable: missing,
            };
            let allowance = kind.profile().allowance(strategy, desired);
            assert_eq!(allowance, expected, "{kind:?} of {desired}, {strategy:?}");
        }
    }
}
