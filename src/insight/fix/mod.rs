//! What may fix a finding. None is offered until a second run has shown that it helps.

mod edits;
mod ending;
mod goal;
mod trial;

pub use trial::{Effect, TriedFix};

use crate::model::{Millis, PodId};
use std::collections::BTreeMap;

/// A change to a scenario. One with `at` is a command that runs at that time; the rest are there from the start.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    RollBack {
        at: Millis,
        /// A revision before the previous one.
        to: Option<u32>,
    },
    /// Rolls back, and deletes the pods that the controller would not replace even then.
    RollBackAndDelete {
        at: Millis,
        to: Option<u32>,
        pods: Vec<PodId>,
    },
    DeleteStuckPods {
        at: Millis,
        pods: Vec<PodId>,
    },
    DeleteNodes {
        at: Millis,
        nodes: Vec<String>,
    },
    RestoreNodes {
        at: Millis,
        nodes: Vec<String>,
    },
    /// Annotates the workload, which wakes its controller.
    Nudge {
        at: Millis,
    },
    Uncordon {
        at: Millis,
        nodes: Vec<String>,
    },
    /// Holds the rest of the script back until the pods are available.
    WaitOutMinReady {
        at: Millis,
        wait: Millis,
    },

    /// Grows the cluster to this many nodes.
    AddNode {
        nodes: u32,
    },
    CreateServiceAccount {
        name: String,
    },
    DoubleQuotas(Vec<Quota>),
    /// Deletes the other pod that has this name.
    FreeName {
        pod: String,
    },

    /// Lets an old pod go before its replacement has to fit.
    MakeRoom,
    /// Starts a new pod before an old one goes.
    SurgeFirst,
    UseRecreate,
    AddReplicas {
        replicas: u32,
    },
    AllowUnavailable {
        pods: u32,
    },
    /// Has a bad pod fail before it counts as available.
    CatchWithMinReady {
        seconds: u32,
    },
    /// Gives one batch of old pods the time to stop before the next goes.
    PaceWithMinReady {
        seconds: u32,
    },
    /// Raises `progressDeadlineSeconds` to `seconds`.
    QuadrupleDeadline {
        seconds: u32,
    },
    /// Takes `replicas` out of the file, and first out of the last-applied annotation.
    RemoveReplicas {
        file: String,
    },

    AddReadinessProbe,
    AddLivenessProbe,
    /// `container` is the path to it in the manifest.
    AddStartupProbe {
        container: String,
        boot: Millis,
    },
    AddPreStop {
        seconds: u32,
        /// The longer grace period that the sleep needs, if it needs one.
        grace_seconds: Option<u32>,
        roll_again_at: Millis,
    },
    /// Moves on to the next rollout, whose old pods have the hook too.
    SeeNextRollout,
    LengthenGrace {
        seconds: u32,
    },
    ShortenGrace {
        seconds: u32,
    },
    /// Has the spread constraint count only the pods with the same value of this label.
    SpreadEachVersion {
        label: &'static str,
    },
}

impl Fix {
    pub fn rolls_back(&self) -> bool {
        matches!(self, Self::RollBack { .. } | Self::RollBackAndDelete { .. })
    }

    /// When its command runs. `None` for a fix that is there from the start.
    fn time(&self) -> Option<Millis> {
        match *self {
            Self::RollBack { at, .. }
            | Self::RollBackAndDelete { at, .. }
            | Self::DeleteStuckPods { at, .. }
            | Self::DeleteNodes { at, .. }
            | Self::RestoreNodes { at, .. }
            | Self::Nudge { at }
            | Self::Uncordon { at, .. }
            | Self::WaitOutMinReady { at, .. } => Some(at),
            _ => None,
        }
    }
}

/// A ResourceQuota as a fix would have it.
#[derive(Clone, Debug, PartialEq)]
pub struct Quota {
    pub name: String,
    /// Each resource's limit, in thousandths.
    pub hard: BTreeMap<String, i64>,
}
