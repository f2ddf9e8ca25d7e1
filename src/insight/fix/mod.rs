//! What may fix a finding. None is offered until a second run has shown that it helps.

mod edits;
mod trial;

pub use trial::{Effect, TriedFix};

use crate::model::{Millis, PodId};
use std::collections::BTreeMap;

/// A change to a scenario. One with `at` is a command that runs at that time; the rest are there from the start.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    RollBack {
        at: Millis,
    },
    /// Rolls back, and deletes the pod that the controller would wait for even then.
    RollBackAndDelete {
        at: Millis,
        pod: PodId,
    },
    DeleteStuckPod {
        at: Millis,
        pod: PodId,
    },
    DeleteNode {
        at: Millis,
        node: String,
    },
    RestoreNode {
        at: Millis,
        node: String,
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
        roll_again_at: Millis,
    },
    /// Moves on to the next rollout, whose old pods have the hook too.
    SeeNextRollout,
    ShortenGrace {
        seconds: u32,
    },
    /// Has the spread constraint count only the pods with the same value of this label.
    SpreadEachVersion {
        label: &'static str,
    },
}

/// A ResourceQuota as a fix would have it.
#[derive(Clone, Debug, PartialEq)]
pub struct Quota {
    pub name: String,
    /// Each resource's limit, in thousandths.
    pub hard: BTreeMap<String, i64>,
}
