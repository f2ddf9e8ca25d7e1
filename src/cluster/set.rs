//! Anything that holds a pod template: a workload, or one version of it.

use super::{Slots, Template};
use crate::api::{SetKind, WorkloadSpec};
use crate::model::{Budget, Labels, Millis, ObjectId, PodId, PodRefusal, SetId, Wait};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone)]
pub struct Set {
    pub kind: SetKind,
    pub object: ObjectId,
    pub namespace: Rc<str>,
    pub name: Rc<str>,
    pub spec: Rc<WorkloadSpec>,
    pub replicas: u32,
    pub template: Rc<Template>,
    /// The labels that its pods get.
    pub pod_labels: Rc<Labels>,
    pub generation: u32,
    pub gone: bool,
    /// Names and draws come from this. It does not depend on the template, so an edit renames no pod.
    pub seed: u64,

    pub owner: Option<SetId>,
    /// A workload's ReplicaSets or ControllerRevisions, oldest first.
    pub versions: Rc<Vec<SetId>>,
    /// The pods that it owns, terminating ones included.
    pub pods: BTreeSet<PodId>,
    pub pods_created: u32,
    /// Counts its own pods and those of its versions.
    pub tally: Tally,
    /// Active pods of a workload on each node.
    pub crowd: Vec<u32>,

    pub revision: u32,
    /// The workload that made this version, and the revision number that it got then.
    pub origin: Option<(SetId, u32)>,
    /// A ReplicaSet's `desired-replicas` and `max-replicas` annotations.
    pub sized_for: Option<(u32, u32)>,

    pub status: Status,
    pub notes: Notes,
}

/// What a controller remembers between syncs.
#[derive(Clone, Default)]
pub struct Notes {
    pub must_claim: bool,
    /// Its pods on each node, the next to go last. Dropped when any of them changes.
    pub ranking: Option<Vec<Vec<PodId>>>,
    pub slots: Slots,
    pub failed_syncs: u32,
    /// A change is on its way and has not been reported complete.
    pub rolling: bool,
    /// When a pod of the workload was last created or deleted, or its spec written.
    pub last_move: Millis,
    pub budget: Option<Budget>,
    pub wait: Option<Wait>,
    pub told: Option<Wait>,
    /// Deleted pods that no new pod has taken the place of.
    pub vacancies: u32,
    /// CPU that all its pods use together, in millicores.
    pub load: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub active: u32,
    pub ready: u32,
    pub available: u32,
    pub terminating: u32,
    pub terminating_ready: u32,
    pub terminating_available: u32,
}

/// For a DaemonSet the counts are of nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub observed: u32,
    pub replicas: u32,
    pub updated: u32,
    pub ready: u32,
    pub available: u32,
    pub unavailable: u32,
    /// A StatefulSet's `currentRevision`, and its pods.
    pub current_version: Option<SetId>,
    pub current: u32,
    pub misscheduled: u32,
    pub minimum_available: Option<Condition<bool>>,
    pub progressing: Option<Condition<(Progress, Option<SetId>)>>,
    pub failure: Option<Condition<Rc<PodRefusal>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition<T> {
    pub state: T,
    pub updated: Millis,
    pub transitioned: Millis,
    /// A rewritten condition goes to the end of the list.
    pub written: u32,
}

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
    pub fn status(self) -> &'static str {
        match self {
            Self::TimedOut => "False",
            Self::Paused | Self::Resumed => "Unknown",
            _ => "True",
        }
    }
}

impl Status {
    pub fn progress(&self) -> Option<Progress> {
        self.progressing.as_ref().map(|condition| condition.state.0)
    }
}

impl Set {
    /// `deployment/web`, with `-n` if it needs one: how a command names it.
    pub fn argument(&self) -> String {
        format!(
            "{}/{}{}",
            self.kind.name().to_ascii_lowercase(),
            self.name,
            self.namespace_flag()
        )
    }

    pub fn namespace_flag(&self) -> String {
        if &*self.namespace == "default" {
            String::new()
        } else {
            format!(" -n {}", self.namespace)
        }
    }

    /// Whether nothing owns it, so that it stands on the stage in its own right.
    pub fn is_workload(&self) -> bool {
        self.owner.is_none() && self.kind != SetKind::ControllerRevision
    }
}
