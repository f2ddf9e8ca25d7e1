//! The numbers that a slider or a sweep can change: a `Knob` names one, and a `Setting` gives it a value.

use super::{APP, Focus, Scenario};
use crate::api::{Amount, Json, SetKind, StrategyType};
use crate::controllers::Pacing;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knob {
    Replicas,
    MaxSurge,
    MaxUnavailable,
    Partition,
    MinReadySeconds,
    PreStop,
    Nodes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Replicas(u32),
    Nodes(u32),
    MaxSurge(Amount),
    MaxUnavailable(Amount),
    Partition(u32),
    MinReadySeconds(u32),
    /// How long the app's preStop hook sleeps. 0 is no hook.
    PreStopSeconds(u32),
}

impl Knob {
    pub const ALL: [Self; 7] = [
        Self::Replicas,
        Self::Nodes,
        Self::MaxSurge,
        Self::MaxUnavailable,
        Self::Partition,
        Self::MinReadySeconds,
        Self::PreStop,
    ];

    /// As lessons, attributes and the command line write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Replicas => "replicas",
            Self::MaxSurge => "maxSurge",
            Self::MaxUnavailable => "maxUnavailable",
            Self::Partition => "partition",
            Self::MinReadySeconds => "minReadySeconds",
            Self::PreStop => "preStop",
            Self::Nodes => "nodes",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|knob| knob.name() == name)
    }

    pub fn takes_percent(self) -> bool {
        matches!(self, Self::MaxSurge | Self::MaxUnavailable)
    }

    /// Whether it is a field of `rollingUpdate`, and so means nothing under another strategy.
    pub fn needs_rolling_update(self) -> bool {
        matches!(
            self,
            Self::MaxSurge | Self::MaxUnavailable | Self::Partition
        )
    }

    /// Where it stands in a manifest. No manifest has the path of `Nodes`.
    pub fn path(self, kind: SetKind) -> String {
        match self {
            Self::Replicas | Self::MinReadySeconds | Self::Nodes => format!("spec.{}", self.name()),
            Self::PreStop => format!("{APP}.lifecycle.preStop.sleep.seconds"),
            Self::MaxSurge | Self::MaxUnavailable | Self::Partition => {
                format!("{}.rollingUpdate.{}", kind.strategy_path(), self.name())
            }
        }
    }

    /// Whether a kind has it at all.
    pub fn belongs_to(self, kind: SetKind) -> bool {
        let profile = kind.profile();
        match self {
            Self::Replicas => profile.scales,
            Self::MaxSurge | Self::MaxUnavailable => matches!(
                profile.pacing,
                Pacing::SurgeAndUnavailable | Pacing::SurgeOrUnavailable
            ),
            Self::Partition => profile.pacing == Pacing::Partition,
            Self::MinReadySeconds | Self::PreStop | Self::Nodes => true,
        }
    }

    /// `None` for a percentage, unless the knob takes one.
    pub fn with(self, amount: Amount) -> Option<Setting> {
        match (self, amount) {
            (_, Amount::Pods(number)) => Some(self.with_number(number)),
            (Self::MaxSurge, Amount::Percent(_)) => Some(Setting::MaxSurge(amount)),
            (Self::MaxUnavailable, Amount::Percent(_)) => Some(Setting::MaxUnavailable(amount)),
            (_, Amount::Percent(_)) => None,
        }
    }

    /// `number` is in the knob's own unit: pods, nodes or seconds.
    pub fn with_number(self, number: u32) -> Setting {
        match self {
            Self::Replicas => Setting::Replicas(number),
            Self::Nodes => Setting::Nodes(number),
            Self::MaxSurge => Setting::MaxSurge(Amount::Pods(number)),
            Self::MaxUnavailable => Setting::MaxUnavailable(Amount::Pods(number)),
            Self::Partition => Setting::Partition(number),
            Self::MinReadySeconds => Setting::MinReadySeconds(number),
            Self::PreStop => Setting::PreStopSeconds(number),
        }
    }

    /// Its value in the focus's file, or Kubernetes' default. `None` if what is written is no value for it.
    pub fn current(self, scenario: &Scenario, focus: &Focus) -> Option<Setting> {
        if self == Self::Nodes {
            return Some(Setting::Nodes(scenario.nodes.total()));
        }

        let written = focus.doc(scenario).at(&self.path(focus.kind));
        if written.is_null() {
            return Some(self.default_for(focus.kind));
        }
        self.with(Amount::read(written)?)
    }

    fn default_for(self, kind: SetKind) -> Setting {
        let profile = kind.profile();
        let default = match self {
            Self::Replicas => profile.default_replicas().map(Setting::Replicas),
            Self::MaxSurge => profile.default_surge().map(Setting::MaxSurge),
            Self::MaxUnavailable => profile.default_unavailable().map(Setting::MaxUnavailable),
            Self::Partition | Self::MinReadySeconds | Self::PreStop | Self::Nodes => None,
        };
        default.unwrap_or(self.with_number(0))
    }
}

impl Setting {
    pub fn knob(self) -> Knob {
        match self {
            Self::Replicas(_) => Knob::Replicas,
            Self::Nodes(_) => Knob::Nodes,
            Self::MaxSurge(_) => Knob::MaxSurge,
            Self::MaxUnavailable(_) => Knob::MaxUnavailable,
            Self::Partition(_) => Knob::Partition,
            Self::MinReadySeconds(_) => Knob::MinReadySeconds,
            Self::PreStopSeconds(_) => Knob::PreStop,
        }
    }

    /// Its value as it is written: a plain number, or a percentage. The inverse of [`Knob::with`].
    pub fn amount(self) -> Amount {
        match self {
            Self::MaxSurge(amount) | Self::MaxUnavailable(amount) => amount,
            _ => Amount::Pods(self.number()),
        }
    }

    /// Its value without the unit: 25 for `25%`.
    pub fn number(self) -> u32 {
        match self {
            Self::MaxSurge(amount) | Self::MaxUnavailable(amount) => match amount {
                Amount::Pods(number) | Amount::Percent(number) => number,
            },
            Self::Replicas(number)
            | Self::Nodes(number)
            | Self::Partition(number)
            | Self::MinReadySeconds(number)
            | Self::PreStopSeconds(number) => number,
        }
    }
}

impl Scenario {
    /// The strategy in the focus's file, or its kind's default.
    /// `None` if what is written is no strategy, or if the kind has none.
    pub fn strategy_type(&self, focus: &Focus) -> Option<StrategyType> {
        let default = *focus.kind.profile().strategies.first()?;
        let written = focus.doc(self).at(focus.kind.strategy_path()).at("type");
        written.as_str().map_or(Some(default), StrategyType::named)
    }
}
