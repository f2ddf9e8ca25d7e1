//! Each rollout of a workload, from its change to its end.

use super::availability::{Availability, Extremes};
use super::summary::{optional_seconds, seconds};
use super::{Analysis, Outcome, Track};
use crate::model::{Millis, SetId};
use serde::{Serialize, Serializer};

/// A creation, or a change of the pod template. Scaling is none.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rollout {
    /// `None` if it never got one, as while paused.
    pub revision: Option<u32>,
    /// The earlier revision whose template it brings back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restores: Option<u32>,
    pub outcome: RolloutOutcome,
    /// Since the script began. One that setup left unfinished starts at 0.
    #[serde(rename = "startSeconds", serialize_with = "seconds")]
    pub start: Millis,
    /// When it completed or was broken off, since the script began.
    #[serde(rename = "endSeconds", serialize_with = "optional_seconds")]
    pub end: Option<Millis>,
    /// `None` unless it completed.
    #[serde(rename = "seconds", serialize_with = "optional_seconds")]
    pub duration: Option<Millis>,
    pub replicas: u32,
    pub fewest_available: u32,
    pub most_pods: u32,
    pub failed_requests: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RolloutOutcome {
    /// No other rollout broke it off.
    Own(Outcome),
    Superseded,
    RolledBack,
}

/// What the journal says of a rollout. Its times are the run's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attempt {
    pub start: Millis,
    pub completed: Option<Millis>,
    pub revision: Option<u32>,
    pub restores: Option<u32>,
}

impl RolloutOutcome {
    /// As JSON spells it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Own(outcome) => outcome.word(),
            Self::Superseded => "superseded",
            Self::RolledBack => "rolled-back",
        }
    }
}

impl Serialize for RolloutOutcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word())
    }
}

impl Analysis {
    /// In order of time. A run with no verdict has none.
    pub fn rollouts(&self, workload: SetId) -> Vec<Rollout> {
        if self.no_verdict().is_some() {
            return Vec::new();
        }
        let indexes = 0..self.track(workload).attempts.len();
        indexes.map(|index| self.rollout(workload, index)).collect()
    }

    fn rollout(&self, workload: SetId, index: usize) -> Rollout {
        let track = self.track(workload);
        let attempt = track.attempts[index];
        let next = track.attempts.get(index + 1);
        let outcome = match (attempt.completed, next) {
            (Some(_), _) if track.relapses_after(index) => RolloutOutcome::Own(Outcome::Degraded),
            (Some(_), _) => RolloutOutcome::Own(Outcome::Complete),
            (None, Some(next)) if next.restores.is_some() => RolloutOutcome::RolledBack,
            (None, Some(_)) => RolloutOutcome::Superseded,
            (None, None) => RolloutOutcome::Own(self.final_outcome(workload)),
        };

        let origin = self.run.origin;
        let end = attempt.completed.or(next.map(|next| next.start));
        let extremes = track.extremes_of(index);
        let counted_until = track
            .drained(track.judged_until(index))
            .saturating_add(self.run.scenario.traffic.delay())
            .min(track.next_start(index));
        Rollout {
            revision: attempt.revision,
            restores: attempt.restores,
            outcome,
            start: attempt.start - origin,
            end: end.or(track.deleted).map(|end| end - origin),
            duration: attempt.completed.map(|at| at - attempt.start),
            replicas: extremes.availability.owed,
            fewest_available: extremes.availability.available,
            most_pods: extremes.most_pods,
            failed_requests: self.failed_between(workload, attempt.start, counted_until, &|_| true),
        }
    }
}

impl Track {
    /// The rollouts' figures, or the run's if it has none. A loss of availability counts wherever it falls.
    pub(super) fn extremes(&self) -> Extremes {
        let whole = Extremes::of(&self.samples);
        let each = (0..self.attempts.len()).map(|index| self.extremes_of(index));
        let mut extremes = each.reduce(Extremes::worse).unwrap_or(whole);
        if whole.availability.is_short() {
            extremes.availability = extremes.availability.worse(whole.availability);
        }
        extremes
    }

    /// Whether it was scaled to zero after it had had pods.
    pub(super) fn was_emptied(&self) -> bool {
        self.samples
            .iter()
            .any(|sample| sample.budget.desired == 0 && !sample.is_starting)
    }

    /// The longest time from a change to the next completion, so a rollout that is broken off counts
    /// toward the one that finishes. With no rollout, it is that of scaling.
    pub(super) fn longest_rollout(&self) -> Millis {
        let unbroken = self
            .attempts
            .split_inclusive(|attempt| attempt.completed.is_some());
        let took = unbroken.filter_map(|attempts| {
            let completed = attempts.last()?.completed?;
            // What setup left waiting is timed from when the script takes it up.
            let taken_up = self.first_write.filter(|at| *at <= completed);
            Some(completed - attempts[0].start.max(taken_up.unwrap_or(0)))
        });
        took.max().unwrap_or(self.longest_scaling)
    }

    fn extremes_of(&self, index: usize) -> Extremes {
        let start = self.attempts[index].start;
        let until = self.judged_until(index);

        // The sample at its end may already show the next command's work.
        let first = self.samples.partition_point(|sample| sample.at <= start) - 1;
        let beyond = self.samples.partition_point(|sample| sample.at < until);
        let samples = &self.samples[first..beyond.max(first + 1)];
        let mut extremes = Extremes::of(samples);

        // A creation that is broken off never brought the pods that it was excused.
        let last = samples[samples.len() - 1];
        if last.is_starting && self.attempts[index].completed.is_none() {
            extremes.availability = extremes.availability.worse(Availability {
                available: last.all_available(),
                owed: last.budget.desired,
            });
        }
        extremes
    }

    /// Its completion. One that doesn't complete, or whose pods don't last, answers for all until the next.
    fn judged_until(&self, index: usize) -> Millis {
        let completed = self.attempts[index].completed;
        completed
            .filter(|_| !self.relapses_after(index))
            .unwrap_or(self.next_start(index))
    }

    fn next_start(&self, index: usize) -> Millis {
        let next = self.attempts.get(index + 1);
        next.map_or(Millis::MAX, |next| next.start)
    }

    /// Whether pods keep failing once it has completed, and before the next starts.
    fn relapses_after(&self, index: usize) -> bool {
        let Some(completed) = self.attempts[index].completed else {
            return false;
        };
        let is_last = index + 1 == self.attempts.len();
        let earlier = self.relapses.partition_point(|at| *at < completed);
        let relapse = self.relapses.get(earlier);
        relapse.is_some_and(|at| *at < self.next_start(index))
            || (is_last && self.degraded.is_some())
    }

    /// The first time from `time` on at which no pod is terminating.
    fn drained(&self, time: Millis) -> Millis {
        let current = self.samples.partition_point(|sample| sample.at <= time) - 1;
        let mut later = self.samples[current..].iter();
        later
            .find(|sample| sample.terminating == 0)
            .map_or(Millis::MAX, |sample| sample.at.max(time))
    }
}
