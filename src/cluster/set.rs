//! Anything that holds a pod template: a workload, or one version of it.
//!
//! What only some kinds have (a strategy, conditions, ordinals) is read through `controllers/view.rs`.

use super::{Slots, Template};
use crate::api::{Selector, SetKind, WorkloadSpec};
use crate::model::{Budget, Labels, Millis, NodeId, ObjectId, PodId, PodRefusal, SetId, Wait};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone)]
pub struct Set {
    pub kind: SetKind,
    pub object: ObjectId,
    pub namespace: Rc<str>,
    pub name: Rc<str>,
    // SHIM: use selector(), min_ready(), and strategy(), is_paused() and the rest of controllers/view.rs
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
    // SHIM: use active_pods_on()
    pub crowd: Vec<u32>,

    pub revision: u32,
    /// The workload that made this version, and the revision number that it got then.
    // SHIM: use made_by() or is_version()
    pub origin: Option<(SetId, u32)>,
    /// A ReplicaSet's `desired-replicas` and `max-replicas` annotations.
    pub sized_for: Option<(u32, u32)>,

    pub status: Status,
    // SHIM: use wait(), is_rolling(), budget(), Cluster::set_load()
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

/// The counts that every controller reports. For a DaemonSet they are of nodes.
///
/// To see whether anything in a status changed, compare `Set::status_snapshot()`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub observed: u32,
    pub replicas: u32,
    pub updated: u32,
    pub ready: u32,
    pub available: u32,
    pub unavailable: u32,
    /// A StatefulSet's `currentRevision`, and its pods.
    // SHIM: use Set::kind_status() for this and the next two
    pub current_version: Option<SetId>,
    pub current: u32,
    pub misscheduled: u32,
    // SHIM: use Set::conditions(), Set::progress() and Set::refusal() for these three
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

// SHIM: use controllers::Progress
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
    // SHIM: use Set::progress()
    pub fn progress(&self) -> Option<Progress> {
        self.progressing.as_ref().map(|condition| condition.state.0)
    }
}

/// Where a version came from. It stays the same when the version is renumbered or orphaned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub workload: SetId,
    /// The number that it got when it was made.
    pub revision: u32,
}

impl Set {
    pub fn selector(&self) -> &Selector {
        &self.spec.selector
    }

    /// `minReadySeconds`.
    pub fn min_ready(&self) -> Millis {
        self.spec.min_ready
    }

    /// The workload that made this version. `None` for what a person created.
    pub fn made_by(&self) -> Option<Origin> {
        self.origin
            .map(|(workload, revision)| Origin { workload, revision })
    }

    /// Whether a controller made it, to keep one template of a workload.
    pub fn is_version(&self) -> bool {
        self.origin.is_some()
    }

    /// What its controller waits for. `None` once it is complete.
    pub fn wait(&self) -> Option<Wait> {
        self.notes.wait
    }

    /// Whether a change is on its way and has not been reported complete.
    pub fn is_rolling(&self) -> bool {
        self.notes.rolling
    }

    /// The bounds that its controller keeps to. `None` before the first sync.
    pub fn budget(&self) -> Option<Budget> {
        self.notes.budget
    }

    /// How many of a workload's pods are on a node and not terminating.
    pub fn active_pods_on(&self, node: NodeId) -> u32 {
        self.crowd.get(node.index()).copied().unwrap_or(0)
    }

    /// Why its pods are being refused, if they are.
    pub fn refusal(&self) -> Option<&Rc<PodRefusal>> {
        self.status.failure.as_ref().map(|failure| &failure.state)
    }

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
