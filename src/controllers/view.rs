//! What the other layers read of a set's own kind. What all kinds have is in `cluster/set.rs`.

use super::Progress;
use crate::api::{Allowance, SetKind, Strategy};
use crate::cluster::{Condition, Set, Status};
use crate::model::{Millis, PodRefusal, SetId};
use std::rc::Rc;

/// The part of `status` that only one kind has, apart from conditions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KindStatus {
    Deployment,
    ReplicaSet,
    StatefulSet {
        /// `currentRevision`.
        current_version: Option<SetId>,
        /// `currentReplicas`.
        current: u32,
    },
    DaemonSet {
        misscheduled: u32,
    },
    ControllerRevision,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ConditionState {
    Available(bool),
    Progressing {
        progress: Progress,
        /// The new ReplicaSet at the time, if there was one.
        new_set: Option<SetId>,
    },
    ReplicaFailure(Rc<PodRefusal>),
}

/// All that a watch of a set's status sees. Two differ when the watch would get an event.
#[derive(Clone, Debug, PartialEq)]
pub struct StatusSnapshot {
    generation: u32,
    status: Status,
}

impl Set {
    /// `None` for a kind that has no rollouts.
    pub fn strategy(&self) -> Option<Strategy> {
        self.kind
            .profile()
            .default_strategy
            .map(|_| self.spec.strategy)
    }

    /// `maxSurge` and `maxUnavailable` at its present size. Both are 0 if it has neither.
    pub fn allowance(&self) -> Allowance {
        self.kind
            .profile()
            .allowance(self.spec.strategy, self.replicas)
    }

    pub fn is_paused(&self) -> bool {
        self.spec.paused
    }

    /// `progressDeadlineSeconds`.
    pub fn deadline(&self) -> Option<Millis> {
        self.spec
            .deadline
            .filter(|_| self.kind.profile().has_deadline)
    }

    /// Whether it does nothing more while one pod is unsettled: a StatefulSet under `OrderedReady`.
    pub fn is_ordered(&self) -> bool {
        self.kind == SetKind::StatefulSet && !self.spec.parallel
    }

    /// `ordinals.start`, or 0.
    pub fn first_ordinal(&self) -> u32 {
        self.spec.first_ordinal
    }

    /// The reason of its Progressing condition.
    pub fn progress(&self) -> Option<Progress> {
        self.status.progress()
    }

    pub fn kind_status(&self) -> KindStatus {
        match self.kind {
            SetKind::Deployment => KindStatus::Deployment,
            SetKind::ReplicaSet => KindStatus::ReplicaSet,
            SetKind::StatefulSet => KindStatus::StatefulSet {
                current_version: self.status.current_version,
                current: self.status.current,
            },
            SetKind::DaemonSet => KindStatus::DaemonSet {
                misscheduled: self.status.misscheduled,
            },
            SetKind::ControllerRevision => KindStatus::ControllerRevision,
        }
    }

    /// `status.conditions`, in the API server's order. Read `state`, `updated` and `transitioned`.
    pub fn conditions(&self) -> Vec<Condition<ConditionState>> {
        fn with<T>(
            of: &Condition<T>,
            written: u32,
            state: ConditionState,
        ) -> Condition<ConditionState> {
            Condition {
                state,
                updated: of.updated,
                transitioned: of.transitioned,
                written,
            }
        }
        let mut all = Vec::new();
        if let Some(of) = &self.status.minimum_available {
            all.push(with(of, of.written, ConditionState::Available(of.state)));
        }
        if let Some(of) = &self.status.progressing {
            let (progress, new_set) = of.state;
            all.push(with(
                of,
                of.written,
                ConditionState::Progressing { progress, new_set },
            ));
        }
        if let (Some(of), SetKind::Deployment | SetKind::ReplicaSet) =
            (&self.status.failure, self.kind)
        {
            all.push(with(
                of,
                of.written * 2,
                ConditionState::ReplicaFailure(of.state.clone()),
            ));
        }
        all.sort_by_key(|condition| condition.written);
        all
    }

    pub fn status_snapshot(&self) -> StatusSnapshot {
        StatusSnapshot {
            generation: self.generation,
            status: self.status.clone(),
        }
    }
}
