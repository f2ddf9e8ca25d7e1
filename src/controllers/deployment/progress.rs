//! A Deployment's status, conditions and deadline. Upstream: `progress.go`.

use super::Rollout;
use crate::api::Strategy;
use crate::cluster::{Condition, Progress, Status, Target};
use crate::controllers::report;
use crate::model::{Budget, Fact, SECOND, Wait};

impl Rollout<'_> {
    pub(super) fn is_complete(&self) -> bool {
        let (status, generation) = (&self.deployment().status, self.deployment().generation);
        [status.replicas, status.updated, status.available] == [self.desired; 3]
            && status.observed >= generation
    }

    pub(super) fn note_pause(&mut self) {
        let (spec, progress) = (&self.deployment().spec, self.deployment().status.progress());
        match progress {
            _ if spec.deadline.is_none() => {}
            Some(Progress::TimedOut) => {}
            Some(Progress::Paused) if !spec.paused => self.set_progress(Progress::Resumed),
            _ if spec.paused => self.set_progress(Progress::Paused),
            _ => {}
        }
    }

    /// An unchanged reason changes nothing, except that each sign of progress renews its time.
    pub(super) fn set_progress(&mut self, progress: Progress) {
        let (now, written, state) = (
            self.cluster.now,
            self.cluster.tick,
            (progress, self.new_set),
        );
        let condition = &mut self.cluster[self.id].status.progressing;
        let same_status = condition
            .as_ref()
            .filter(|old| old.state.0.status() == progress.status());
        let is_repeat = |old: &Condition<_>| match progress {
            Progress::Updated => (old.state, old.updated) == (state, now),
            _ => old.state.0 == progress,
        };
        if !same_status.is_some_and(is_repeat) {
            let transitioned = same_status.map_or(now, |old| old.transitioned);
            *condition = Some(Condition {
                state,
                updated: now,
                transitioned,
                written: written * 2 + 1,
            });
        }
    }

    pub(super) fn update_counts(&mut self) {
        let (replicas, ready) = (
            self.sum(|set| set.status.replicas),
            self.sum(|set| set.status.ready),
        );
        let (available, requested) = (self.sum(|set| set.status.available), self.requested());
        let updated = self
            .new_set
            .map_or(0, |set| self.cluster[set].status.replicas);
        let (now, written, state) = (
            self.cluster.now,
            self.cluster.tick * 2,
            available >= self.floor(),
        );
        let deployment = &mut self.cluster[self.id];
        let status = &mut deployment.status;
        (
            status.replicas,
            status.updated,
            status.ready,
            status.available,
        ) = (replicas, updated, ready, available);
        (status.unavailable, status.observed) =
            (requested.saturating_sub(available), deployment.generation);
        if status
            .minimum_available
            .as_ref()
            .is_none_or(|old| old.state != state)
        {
            status.minimum_available = Some(Condition {
                state,
                updated: now,
                transitioned: now,
                written,
            });
        }
    }

    pub(super) fn update_progress(&mut self, before: &Status) {
        let sets = self.sets();
        let failure = self
            .new_set
            .iter()
            .chain(sets.iter())
            .find_map(|set| self.cluster[*set].status.failure.clone());
        self.cluster[self.id].status.failure = failure;
        let Some(deadline) = self.deployment().spec.deadline else {
            self.cluster[self.id].status.progressing = None;
            return;
        };
        let (status, now) = (&self.deployment().status, self.cluster.now);
        let old_pods = |status: &Status| status.replicas.saturating_sub(status.updated);
        let progressed = status.updated > before.updated
            || status.ready > before.ready
            || status.available > before.available
            || old_pods(status) < old_pods(before);
        if status.progress() == Some(Progress::Complete) && status.replicas == status.updated {
            // A finished Deployment stays so, whatever befalls its pods.
        } else if self.is_complete() {
            self.set_progress(Progress::Complete);
        } else if progressed {
            self.set_progress(Progress::Updated);
        } else if self
            .clock_started()
            .is_some_and(|since| since + deadline <= now)
        {
            self.set_progress(Progress::TimedOut);
            self.cluster.record(Fact::TimedOut {
                workload: self.id,
                seconds: (deadline / SECOND) as u32,
            });
        }
    }

    /// When the deadline began to count, if it is counting. Stored times have whole seconds.
    fn clock_started(&self) -> Option<u64> {
        let condition = self.deployment().status.progressing.as_ref()?;
        let counts = !matches!(
            condition.state.0,
            Progress::Complete | Progress::TimedOut | Progress::Paused
        );
        counts.then_some(condition.updated / SECOND * SECOND)
    }

    pub(super) fn report(&mut self) {
        let (set, now, target) = (self.deployment(), self.cluster.now, Target::Set(self.id));
        let wait = self.wait();
        match self
            .clock_started()
            .zip(set.spec.deadline)
            .filter(|_| !set.spec.paused)
        {
            Some((since, deadline)) => {
                // Pods that keep regaining Ready postpone the deadline for ever, and the run must end.
                let awaited = now < set.notes.last_move + deadline;
                self.cluster.agenda.no_later_than(
                    target,
                    (since + deadline).max(now) + SECOND,
                    awaited,
                );
            }
            None => self.cluster.agenda.set(target, None),
        }
        let is_recreate = self.deployment().spec.strategy == Strategy::Recreate;
        let budget = Budget {
            desired: self.desired,
            floor: if is_recreate { 0 } else { self.floor() },
            ceiling: self.ceiling(),
        };
        report::standing(self.cluster, self.id, budget, wait);
    }

    fn wait(&self) -> Option<Wait> {
        let (set, desired, requested) = (self.deployment(), self.desired, self.requested());
        let Status {
            available, updated, ..
        } = set.status;
        let new_size = self.new_set.map_or(0, |set| self.cluster[set].replicas);
        Some(match set.spec.strategy {
            _ if self.is_complete() && self.new_set.is_some() && requested == desired => {
                return None;
            }
            _ if set.spec.paused && (new_size != requested || self.new_set.is_none()) => {
                Wait::Paused { updated, desired }
            }
            Strategy::Recreate if self.old_pods() > 0 => Wait::OldPodsToStop {
                remaining: self.old_pods(),
            },
            _ if new_size == requested => Wait::LastPods { available, desired },
            _ => Wait::Budgets {
                available,
                floor: self.floor(),
                requested,
                ceiling: self.ceiling(),
            },
        })
    }
}
