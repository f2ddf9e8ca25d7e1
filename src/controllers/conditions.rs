//! The conditions in a set's status, and their order.

use crate::cluster::{Cluster, Condition};
use crate::model::{PodRefusal, SetId, order};
use std::rc::Rc;

/// A condition's type, and what it says.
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

/// The reasons that a Progressing condition gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Created,
    Found,
    Updated,
    Complete,
    TimedOut,
    Paused,
    Resumed,
}

impl Progress {
    /// The condition's `status`.
    pub fn status(self) -> &'static str {
        match self {
            Self::Created | Self::Found | Self::Updated | Self::Complete => "True",
            Self::TimedOut => "False",
            Self::Paused | Self::Resumed => "Unknown",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Progressing {
    pub progress: Progress,
    pub new_set: Option<SetId>,
}

/// The conditions that one set shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Conditions {
    pub available: Option<Condition<bool>>,
    pub replica_failure: Option<Condition<Rc<PodRefusal>>>,
    pub progressing: Option<Condition<Progressing>>,
}

impl Conditions {
    pub fn progress(&self) -> Option<Progress> {
        Some(self.progressing.as_ref()?.state.progress)
    }

    /// A rewritten condition goes to the end of the list. Of those that one sync wrote, Available
    /// comes first and Progressing last.
    pub fn in_order(self) -> Vec<Condition<ConditionState>> {
        let mut list = Vec::new();
        if let Some(condition) = self.available {
            list.push(condition.map(ConditionState::Available));
        }
        if let Some(condition) = self.replica_failure {
            list.push(condition.map(ConditionState::ReplicaFailure));
        }
        if let Some(condition) = self.progressing {
            list.push(condition.map(|state| ConditionState::Progressing {
                progress: state.progress,
                new_set: state.new_set,
            }));
        }

        order::sort_by_key(&mut list, |condition| condition.tick);
        list
    }
}

/// A condition that begins in this unit of work.
pub(super) fn starting_now<T>(cluster: &Cluster, state: T) -> Condition<T> {
    Condition {
        state,
        updated: cluster.now,
        transitioned: cluster.now,
        tick: cluster.tick,
    }
}
