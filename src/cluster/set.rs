//! Anything that holds a pod template: a workload, or one version of it.
//!
//! What only some kinds have (a strategy, conditions, ordinals) is read through `controllers/view.rs`.

use super::{Policy, Tally, Template};
use crate::api::{Selector, SetKind};
use crate::model::{Budget, Labels, Millis, NodeId, ObjectId, PodId, PodRefusal, SetId, Wait};
use std::any::Any;
use std::collections::BTreeSet;
use std::rc::Rc;

const WRONG_STATE: &str = "a set holds the state that its kind's policy made";

#[derive(Clone)]
pub struct Set {
    pub kind: SetKind,
    pub object: ObjectId,
    pub namespace: Rc<str>,
    pub name: Rc<str>,
    pub generation: u32,
    pub gone: bool,
    /// Names and draws come from this. It does not depend on the template, so an edit renames no pod.
    pub seed: u64,

    /// How many pods it wants. For a DaemonSet, that is how many nodes should run one.
    pub replicas: u32,
    pub template: Rc<Template>,
    /// The labels that its pods get.
    pub pod_labels: Rc<Labels>,
    pub(super) selector: Rc<Selector>,
    pub(super) min_ready: Millis,

    pub owner: Option<SetId>,
    /// A workload's ReplicaSets or ControllerRevisions, oldest first.
    pub versions: Rc<Vec<SetId>>,
    /// A version's number, or that of a workload's newest version. 0 for none.
    pub revision: u32,
    pub(super) origin: Option<Origin>,

    /// The pods that it owns, terminating ones included.
    pub pods: BTreeSet<PodId>,
    pub pods_created: u32,
    /// Counts its own pods and those of its versions, as they are now.
    pub tally: Tally,
    pub(super) active_by_node: Vec<u32>,
    /// CPU that all its pods use together, in millicores.
    pub load: Option<u64>,

    /// As of its last sync.
    pub status: Status,
    pub(crate) sync: SyncState,
    pub(super) policy: &'static dyn Policy,
    /// Shared with checkpoints until it changes.
    pub(super) state: Rc<dyn Any>,
}

/// Where a version came from. It stays the same when the version is renumbered or orphaned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub workload: SetId,
    /// The number that it got when it was made.
    pub revision: u32,
}

/// What every controller remembers between syncs.
#[derive(Clone, Default)]
pub(crate) struct SyncState {
    /// The next sync must first look for things to adopt or release.
    pub must_claim: bool,
    /// Syncs in a row in which a pod was refused.
    pub failures: u32,
    pub is_rolling: bool,
    /// When a pod of the workload was last created or deleted, or its spec written.
    pub last_move: Millis,
    pub budget: Option<Budget>,
    pub wait: Option<Wait>,
    /// The wait that the journal has had since the last move.
    pub recorded_wait: Option<Wait>,
    /// Deleted pods that no new pod has taken the place of.
    pub vacancies: u32,
}

/// What every controller reports. For a DaemonSet the counts are of nodes.
///
/// To see whether anything in a status changed, compare `Set::status_snapshot()`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// `observedGeneration`.
    pub observed: u32,
    pub replicas: u32,
    pub updated: u32,
    pub ready: u32,
    pub available: u32,
    pub unavailable: u32,
    /// The first of the refusals that it is still retrying.
    pub(crate) failure: Option<Condition<Rc<PodRefusal>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition<T> {
    pub state: T,
    /// `lastUpdateTime`.
    pub updated: Millis,
    /// `lastTransitionTime`.
    pub transitioned: Millis,
    /// The unit of work that last wrote it.
    pub tick: u32,
}

impl<T> Condition<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Condition<U> {
        Condition {
            state: convert(self.state),
            updated: self.updated,
            transitioned: self.transitioned,
            tick: self.tick,
        }
    }
}

impl Set {
    pub fn selector(&self) -> &Selector {
        &self.selector
    }

    /// `minReadySeconds`.
    pub fn min_ready(&self) -> Millis {
        self.min_ready
    }

    /// Whether nothing owns it, so that it stands on the stage in its own right.
    pub fn is_workload(&self) -> bool {
        self.owner.is_none() && self.policy.has_controller()
    }

    /// Whether a controller made it, to keep one template of a workload.
    pub fn is_version(&self) -> bool {
        self.origin.is_some()
    }

    /// The workload that made this version. `None` for what a person created.
    pub fn made_by(&self) -> Option<Origin> {
        self.origin
    }

    /// What its controller waits for. `None` once it is complete.
    pub fn wait(&self) -> Option<Wait> {
        self.sync.wait
    }

    /// Whether a change is on its way and has not been reported complete.
    pub fn is_rolling(&self) -> bool {
        self.sync.is_rolling
    }

    /// The bounds that its controller keeps to. `None` before the first sync.
    pub fn budget(&self) -> Option<Budget> {
        self.sync.budget
    }

    /// How many of a workload's pods are on a node and not terminating.
    pub fn active_pods_on(&self, node: NodeId) -> u32 {
        self.active_by_node.get(node.index()).copied().unwrap_or(0)
    }

    /// Why its pods are being refused, if they are.
    pub fn refusal(&self) -> Option<&Rc<PodRefusal>> {
        self.status.failure.as_ref().map(|failure| &failure.state)
    }

    /// `deployment/web`, with `-n` if it needs one: how a command names it.
    pub fn argument(&self) -> String {
        let kind = self.kind.name().to_ascii_lowercase();
        format!("{kind}/{}{}", self.name, self.namespace_flag())
    }

    /// ` -n shop`, or nothing in the default namespace.
    pub fn namespace_flag(&self) -> String {
        if &*self.namespace == "default" {
            String::new()
        } else {
            format!(" -n {}", self.namespace)
        }
    }

    /// Its kind's own spec and state. `T` must be the type that [`Policy::new_state`] made.
    pub fn state<T: Any>(&self) -> &T {
        self.state.downcast_ref().expect(WRONG_STATE)
    }

    pub fn state_mut<T: Any + Clone>(&mut self) -> &mut T {
        if Rc::strong_count(&self.state) > 1 {
            self.state = Rc::new(self.state::<T>().clone());
        }
        Rc::get_mut(&mut self.state)
            .and_then(|state| state.downcast_mut())
            .expect(WRONG_STATE)
    }
}
