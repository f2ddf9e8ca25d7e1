//! Each workload's pod counts over time, taken once each instant has settled.

mod reader;

pub use reader::read;

use super::COLOURS;
use super::rollout::Attempt;
use crate::model::{Budget, Change, Millis};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub at: Millis,
    /// By the colour of their version.
    pub available: [u32; COLOURS],
    pub not_available: u32,
    pub terminating: u32,
    pub budget: Budget,
    /// What availability is judged against: the desired pods, less those of a scale-up still to come.
    pub owed: u32,
    /// It has yet to have all its pods for the first time.
    pub is_starting: bool,
    /// Requested by all its pods, in millicores.
    pub cpu: i64,
    /// Requested by all its pods, in thousandths of a byte.
    pub memory: i64,
}

#[derive(Clone, Default)]
pub struct Track {
    /// The first is the state before the script. Each differs from the one before.
    pub samples: Vec<Sample>,
    /// When the script first wrote the workload.
    pub first_write: Option<Millis>,
    /// When the last change completed, unless another began after that.
    pub completed: Option<Millis>,
    /// When the pods that it ends with began to fail again and again, or a lost node took some
    /// after its last rollout.
    pub degraded: Option<Millis>,
    pub deleted: Option<Millis>,
    /// When its pods were created or deleted.
    pub moves: Vec<Millis>,
    pub(super) attempts: Vec<Attempt>,
    /// When a pod stopped being ready in a way that recurs.
    pub(super) relapses: Vec<Millis>,
    pub(super) longest_scaling: Millis,
    scaling_since: Option<Millis>,
    /// When an autoscaler changed its replicas.
    autoscaled: Vec<Millis>,
}

impl Sample {
    pub fn all_available(&self) -> u32 {
        self.available.iter().sum()
    }

    /// Terminating pods included.
    pub fn pods(&self) -> u32 {
        self.all_available() + self.not_available + self.terminating
    }

    pub(super) fn sum(at: Millis, parts: impl Iterator<Item = Self>) -> Self {
        let mut sum = Self {
            at,
            ..Self::default()
        };
        for part in parts {
            for (total, count) in sum.available.iter_mut().zip(part.available) {
                *total += count;
            }
            sum.not_available += part.not_available;
            sum.terminating += part.terminating;
            sum.budget.desired = sum.budget.desired.saturating_add(part.budget.desired);
            sum.budget.floor = sum.budget.floor.saturating_add(part.budget.floor);
            sum.budget.ceiling = sum.budget.ceiling.saturating_add(part.budget.ceiling);
            sum.owed = sum.owed.saturating_add(part.owed);
            sum.cpu = sum.cpu.saturating_add(part.cpu);
            sum.memory = sum.memory.saturating_add(part.memory);
        }
        sum
    }
}

impl Track {
    /// The last sample at or before a time.
    pub fn at(&self, time: Millis) -> Sample {
        let taken = self.samples.partition_point(|sample| sample.at <= time);
        self.samples[..taken].last().copied().unwrap_or_default()
    }

    /// As `at`, but a workload that has been deleted has no budget and owes nothing.
    pub fn live_at(&self, time: Millis) -> Sample {
        let mut sample = self.at(time);
        if self.deleted.is_some_and(|deleted| deleted <= time) {
            sample.budget = Budget::default();
            sample.owed = 0;
        }
        sample
    }

    fn note_write(&mut self, at: Millis, change: Change) {
        self.first_write.get_or_insert(at);
        match change {
            Change::Created | Change::Template => {
                self.completed = None;
                self.degraded = None;
                self.begin_attempt(at);
            }
            Change::Scaled { .. } => {
                self.completed = None;
                self.scaling_since.get_or_insert(at);
            }
            Change::Deleted | Change::Orphaned => self.deleted = Some(at),
            Change::Paused | Change::Resumed | Change::Settings | Change::Unchanged => {}
        }
    }

    /// Changes that are made at one instant, or that pile up while it is paused, are one rollout.
    fn begin_attempt(&mut self, start: Millis) {
        let joins = self
            .open_attempt()
            .is_some_and(|open| open.start == start || open.revision.is_none());
        if !joins {
            self.attempts.push(Attempt {
                start,
                ..Attempt::default()
            });
        }
    }

    fn open_attempt(&mut self) -> Option<&mut Attempt> {
        self.attempts
            .last_mut()
            .filter(|last| last.completed.is_none())
    }

    fn note_completion(&mut self, at: Millis) {
        self.completed = Some(at);
        if let Some(open) = self.open_attempt() {
            open.completed = Some(at);
        }
        if let Some(since) = self.scaling_since.take() {
            self.longest_scaling = self.longest_scaling.max(at - since);
        }
    }

    /// Unlike a crash, this takes minutes to heal. During a rollout, it is the rollout that waits.
    fn note_lost_node(&mut self, at: Millis) {
        if self.open_attempt().is_none() {
            self.degraded.get_or_insert(at);
        }
    }

    fn note_move(&mut self, at: Millis) {
        if self.moves.last() != Some(&at) {
            self.moves.push(at);
        }
    }
}
