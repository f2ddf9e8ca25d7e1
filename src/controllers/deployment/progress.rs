//! A Deployment's status, conditions and deadline. Upstream: `progress.go`.

use super::state;
use super::sync::Rollout;
use crate::api::Strategy;
use crate::cluster::{Condition, Status, Target, Wake};
use crate::controllers::conditions::{self, Progressing};
use crate::controllers::{Progress, report};
use crate::model::{Budget, Fact, Millis, SECOND, Wait};

impl Rollout<'_> {
    /// As of its last status.
    pub fn is_complete(&self) -> bool {
        let status = &self.deployment().status;
        status.replicas == self.desired
            && status.updated == self.desired
            && status.available == self.desired
            && status.observed >= self.deployment().generation
    }

    fn progressing(&self) -> Option<&Condition<Progressing>> {
        state(self.deployment()).progressing.as_ref()
    }

    fn progress(&self) -> Option<Progress> {
        Some(self.progressing()?.state.progress)
    }

    /// A pause stops the deadline's clock, unless that has already run out.
    pub fn note_pause(&mut self) {
        if self.spec.deadline.is_none() || self.progress() == Some(Progress::TimedOut) {
            return;
        }

        if self.spec.paused {
            self.set_progress(Progress::Paused);
        } else if self.progress() == Some(Progress::Paused) {
            self.set_progress(Progress::Resumed);
        }
    }

    /// Starts the clock for a ReplicaSet that it did not have to create.
    pub fn note_found_set(&mut self) {
        if self.spec.deadline.is_some() && self.new_set.is_some() && self.progressing().is_none() {
            self.set_progress(Progress::Found);
        }
    }

    /// An unchanged reason changes nothing, except that each sign of progress renews its time.
    pub fn set_progress(&mut self, progress: Progress) {
        let state = Progressing {
            progress,
            new_set: self.new_set,
        };
        let mut new = conditions::starting_now(self.cluster, state);

        if let Some(old) = self.progressing() {
            let is_repeat = match progress {
                Progress::Updated => old.state == new.state && old.updated == new.updated,
                _ => old.state.progress == progress,
            };
            if is_repeat {
                return;
            }
            if old.state.progress.status() == progress.status() {
                new.transitioned = old.transitioned;
            }
        }
        self.state_mut().progressing = Some(new);
    }

    /// Sums its ReplicaSets' status, and sets the Available condition.
    pub fn update_counts(&mut self) {
        let available = self.sum(|set| set.status.available);
        let status = Status {
            observed: self.deployment().generation,
            replicas: self.sum(|set| set.status.replicas),
            updated: self
                .new_set
                .map_or(0, |set| self.cluster[set].status.replicas),
            ready: self.sum(|set| set.status.ready),
            available,
            unavailable: self.requested().saturating_sub(available),
            failure: self.deployment().status.failure.clone(),
        };
        self.cluster[self.id].status = status;

        let has_minimum = available >= self.floor();
        let old = state(self.deployment()).available.as_ref();
        if old.is_none_or(|old| old.state != has_minimum) {
            self.state_mut().available = Some(conditions::starting_now(self.cluster, has_minimum));
        }
    }

    /// Takes ReplicaFailure from its new ReplicaSet, or else from any other.
    pub fn copy_failure(&mut self) {
        let sets = self.sets();
        let mut new_first = self.new_set.iter().chain(sets.iter());
        let failure = new_first.find_map(|set| self.cluster[*set].status.failure.clone());
        self.cluster[self.id].status.failure = failure;
    }

    pub fn update_progress(&mut self, before: &Status) {
        let Some(deadline) = self.spec.deadline else {
            self.state_mut().progressing = None;
            return;
        };

        // A finished Deployment stays so, whatever befalls its pods.
        let status = &self.deployment().status;
        if self.progress() == Some(Progress::Complete) && status.replicas == status.updated {
            return;
        }

        if self.is_complete() {
            self.set_progress(Progress::Complete);
        } else if has_progressed(before, status) {
            self.set_progress(Progress::Updated);
        } else if self
            .clock_started()
            .is_some_and(|since| since + deadline <= self.cluster.now)
        {
            self.set_progress(Progress::TimedOut);
            self.cluster.record(Fact::TimedOut {
                workload: self.id,
                seconds: (deadline / SECOND) as u32,
            });
        }
    }

    /// When the deadline began to count, if it is counting. Stored times have whole seconds.
    fn clock_started(&self) -> Option<Millis> {
        let condition = self.progressing()?;
        match condition.state.progress {
            Progress::Complete | Progress::TimedOut | Progress::Paused => None,
            Progress::Created | Progress::Found | Progress::Updated | Progress::Resumed => {
                Some(condition.updated / SECOND * SECOND)
            }
        }
    }

    /// Sets the deadline's timer, and notes where the rollout stands.
    pub fn report(&mut self) {
        let target = Target::Set(self.id);
        match self.deadline_timer() {
            Some(wake) => self.cluster.agenda.wake_by(target, wake),
            None => self.cluster.agenda.set(target, None),
        }

        let is_recreate = self.spec.strategy == Strategy::Recreate;
        let budget = Budget {
            desired: self.desired,
            floor: if is_recreate { 0 } else { self.floor() },
            ceiling: self.ceiling(),
        };
        let wait = self.wait();
        report::standing(self.cluster, self.id, budget, wait);
    }

    /// As upstream's does, it fires a second after the deadline.
    fn deadline_timer(&self) -> Option<Wake> {
        if self.spec.paused {
            return None;
        }

        let deadline = self.spec.deadline?;
        let now = self.cluster.now;
        Some(Wake {
            at: (self.clock_started()? + deadline).max(now) + SECOND,
            // Pods that keep regaining Ready postpone the deadline for ever, and the run must end.
            awaited: now < self.deployment().sync.last_move + deadline,
        })
    }

    fn wait(&self) -> Option<Wait> {
        let desired = self.desired;
        let requested = self.requested();
        if self.is_complete() && self.new_set.is_some() && requested == desired {
            return None;
        }

        let Status {
            available, updated, ..
        } = self.deployment().status;
        let new_size = self.new_set.map_or(0, |set| self.cluster[set].replicas);
        let wait = if self.spec.paused && (new_size != requested || self.new_set.is_none()) {
            Wait::Paused { updated, desired }
        } else if self.spec.strategy == Strategy::Recreate && self.old_pods() > 0 {
            Wait::OldPodsToStop {
                remaining: self.old_pods(),
            }
        } else if new_size == requested {
            Wait::LastPods { available, desired }
        } else {
            Wait::Budgets {
                available,
                floor: self.floor(),
                requested,
                ceiling: self.ceiling(),
            }
        };
        Some(wait)
    }
}

/// Upstream: `DeploymentProgressing`.
fn has_progressed(before: &Status, after: &Status) -> bool {
    let old_pods = |status: &Status| status.replicas.saturating_sub(status.updated);
    after.updated > before.updated
        || after.ready > before.ready
        || after.available > before.available
        || old_pods(after) < old_pods(before)
}
