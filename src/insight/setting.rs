//! What a setting comes to in pods, and what a fault needs in the manifest in order to show.

use super::Story;
use crate::api::{Allowance, Amount, Json, Strategy};
use crate::controllers::Rounding;
use crate::model::{BehaviourSpec, Fault, SECOND};
use crate::scenario::{APP, Focus, Knob, NamedEdit, POD, Scenario, Setting};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// With no surge and nothing unavailable, no rollout could move.
    BothZero,
    Extra(u32),
    Unavailable(u32),
    /// By a partition.
    Updated {
        pods: u32,
        of: u32,
    },
}

/// A percentage of the desired pods, and the whole number that Kubernetes makes of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub percent: u32,
    pub of: u32,
    pub pods: u32,
    /// It rounds to 0 and so does the surge, so Kubernetes takes 1.
    pub is_raised_from_zero: bool,
}

/// A workload's settings as its file has them, valid or not.
pub struct Settings<'a> {
    pub scenario: &'a Scenario,
    pub focus: &'a Focus,
    pub desired: u32,
}

impl Settings<'_> {
    fn amount(&self, knob: Knob) -> Option<Amount> {
        knob.current(self.scenario, self.focus).map(Setting::amount)
    }

    fn allowance(&self) -> Option<Allowance> {
        let strategy = Strategy::Rolling {
            surge: self.amount(Knob::MaxSurge)?,
            unavailable: self.amount(Knob::MaxUnavailable)?,
        };
        Some(self.focus.kind.profile().allowance(strategy, self.desired))
    }

    /// In pods, for the two settings that may be a percentage.
    fn pods(&self, knob: Knob) -> Option<u32> {
        let allowance = self.allowance().unwrap_or_default();
        match knob {
            Knob::MaxSurge => Some(allowance.surge),
            Knob::MaxUnavailable => Some(allowance.unavailable),
            _ => None,
        }
    }

    fn rounding(&self, knob: Knob) -> Rounding {
        if knob == Knob::MaxSurge {
            Rounding::Up
        } else {
            self.focus.kind.profile().unavailable_rounding
        }
    }

    pub fn effect(&self, knob: Knob) -> Option<Effect> {
        let is_zero = |knob| self.amount(knob).is_some_and(Amount::is_zero);
        match knob {
            Knob::MaxSurge | Knob::MaxUnavailable
                if is_zero(Knob::MaxSurge) && is_zero(Knob::MaxUnavailable) =>
            {
                Some(Effect::BothZero)
            }
            Knob::MaxSurge => self.pods(knob).map(Effect::Extra),
            Knob::MaxUnavailable => self.pods(knob).map(Effect::Unavailable),
            Knob::Partition => {
                let partition = knob
                    .current(self.scenario, self.focus)
                    .map_or(0, Setting::number);
                Some(Effect::Updated {
                    pods: self.desired.saturating_sub(partition),
                    of: self.desired,
                })
            }
            Knob::Replicas | Knob::Nodes | Knob::MinReadySeconds | Knob::PreStop => None,
        }
    }

    /// `None` unless the setting is a percentage.
    pub fn share(&self, knob: Knob) -> Option<Share> {
        let amount @ Amount::Percent(percent) = self.amount(knob)? else {
            return None;
        };
        if self.effect(knob) == Some(Effect::BothZero) {
            return None;
        }
        let pods = self.pods(knob)?;
        let is_raised_from_zero =
            self.rounding(knob) == Rounding::Down && pods > amount.rounded_down(self.desired);
        Some(Share {
            percent,
            of: self.desired,
            pods,
            is_raised_from_zero,
        })
    }

    /// The same number of pods as a percentage, or the other way round.
    pub fn in_other_unit(&self, knob: Knob) -> Option<Setting> {
        let pods = self.pods(knob)?;
        let Some(Amount::Pods(written)) = self.amount(knob) else {
            return Some(knob.with_number(pods));
        };

        // The percentage rounds against Kubernetes' own way, so that it comes back to these pods.
        let hundredfold = written.min(self.desired) * 100;
        let percent = match self.rounding(knob) {
            Rounding::Up => hundredfold / self.desired.max(1),
            Rounding::Down => hundredfold.div_ceil(self.desired.max(1)),
        };
        knob.with(Amount::Percent(percent))
    }
}

/// What a run lacks, without which the new version's fault changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    ReadinessProbe,
    ReadinessProbeForBoot,
    LivenessProbe,
    InitContainer,
    /// How a version stops shows only when it is replaced.
    AnotherRollout,
}

impl Need {
    /// `scenario` is as it is written, which may be ahead of the story.
    pub fn of(behaviour: &BehaviourSpec, scenario: &Scenario, story: &Story) -> Option<Self> {
        let doc = story.focus.as_ref()?.doc(scenario);
        let lacks = |key: &str| !doc.is_null() && !doc.at(APP).has(key);
        let stops_slowly =
            behaviour.stop_seconds.is_some() || behaviour.fault == Some(Fault::IgnoreSigterm);
        let is_replaced = story.run().cluster()[story.workload?].revision > 2;

        match behaviour.fault {
            Some(Fault::NeverReady | Fault::Unready | Fault::Flapping)
                if lacks("readinessProbe") =>
            {
                Some(Self::ReadinessProbe)
            }
            None if behaviour.boot_seconds.is_some() && lacks("readinessProbe") => {
                Some(Self::ReadinessProbeForBoot)
            }
            Some(Fault::Hang) if lacks("livenessProbe") => Some(Self::LivenessProbe),
            Some(Fault::InitFails) if !doc.at(POD).has("initContainers") => {
                Some(Self::InitContainer)
            }
            _ if stops_slowly && !is_replaced => Some(Self::AnotherRollout),
            _ => None,
        }
    }

    pub fn edit(self, story: &Story) -> NamedEdit {
        match self {
            Self::ReadinessProbe | Self::ReadinessProbeForBoot => NamedEdit::AddReadinessProbe,
            Self::LivenessProbe => NamedEdit::AddLivenessProbe,
            Self::InitContainer => NamedEdit::AddInitContainer,
            Self::AnotherRollout => {
                let script_end = story
                    .run()
                    .lines
                    .last()
                    .map_or(story.run().origin, |line| line.ended);
                let rest_of_run = story.end().saturating_sub(script_end) / SECOND * SECOND;
                NamedEdit::RollAgain {
                    after: rest_of_run + 5 * SECOND,
                }
            }
        }
    }
}
