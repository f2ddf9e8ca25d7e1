//! What the other layers read of a set's own kind. What all kinds have is in `cluster/set.rs`.

use super::conditions::Conditions;
use super::{ConditionState, Progress};
use crate::api::{Allowance, Strategy};
use crate::cluster::{Condition, Set, Status};
use crate::model::{Millis, SetId};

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

/// All that a watch of a set's status sees. Two differ when the watch would get an event.
#[derive(Clone, Debug, PartialEq)]
pub struct StatusSnapshot {
    generation: u32,
    status: Status,
    kind_status: KindStatus,
    conditions: Conditions,
}

impl Set {
    /// `None` for a kind that has no rollouts.
    pub fn strategy(&self) -> Option<Strategy> {
        self.kind.controller().strategy(self)
    }

    /// `maxSurge` and `maxUnavailable` at its present size. Both are 0 if it has neither.
    pub fn allowance(&self) -> Allowance {
        match self.strategy() {
            Some(strategy) => self.kind.profile().allowance(strategy, self.replicas),
            None => Allowance::default(),
        }
    }

    pub fn is_paused(&self) -> bool {
        self.kind.controller().is_paused(self)
    }

    /// `progressDeadlineSeconds`.
    pub fn deadline(&self) -> Option<Millis> {
        self.kind.controller().deadline(self)
    }

    /// Whether it does nothing more while one pod is unsettled: a StatefulSet under `OrderedReady`.
    pub fn is_ordered(&self) -> bool {
        self.kind.controller().is_ordered(self)
    }

    /// `ordinals.start`, or 0.
    pub fn first_ordinal(&self) -> u32 {
        self.kind.controller().first_ordinal(self)
    }

    /// The reason of its Progressing condition.
    pub fn progress(&self) -> Option<Progress> {
        self.kind.controller().conditions(self).progress()
    }

    pub fn kind_status(&self) -> KindStatus {
        self.kind.controller().kind_status(self)
    }

    /// `status.conditions`, in the API server's order.
    pub fn conditions(&self) -> Vec<Condition<ConditionState>> {
        self.kind.controller().conditions(self).in_order()
    }

    pub fn status_snapshot(&self) -> StatusSnapshot {
        StatusSnapshot {
            generation: self.generation,
            status: self.status.clone(),
            kind_status: self.kind_status(),
            conditions: self.kind.controller().conditions(self),
        }
    }
}
