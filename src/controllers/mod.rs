//! The workload controllers. Each follows the decisions of its namesake in `kubernetes/pkg/controller`.
//!
//! Each kind has a folder. Its `mod.rs` holds its [`Profile`], its own state, and three traits:
//! [`WorkloadRules`] for the API server, [`Policy`] for the store and `Controller` for this layer.
//! A new kind is a variant of [`SetKind`], such a folder, and an arm in `SetKind::controller`.

pub mod autoscaler;
mod conditions;
mod controller_revision;
mod daemon_set;
mod deployment;
pub mod disruption;
mod history;
mod manifest;
mod ownership;
mod preview;
mod profile;
mod replica_set;
mod report;
mod slots;
mod stateful_set;
mod view;

pub use conditions::{ConditionState, Progress};
pub use daemon_set::{NodeFit, node_fit};
pub use deployment::is_bookkeeping;
pub use preview::Preview;
pub use profile::{Layout, Pacing, Profile, Rounding};
pub use replica_set::REVISION;
pub use report::record_waits;
pub use stateful_set::claim_names;
pub use view::{KindStatus, StatusSnapshot};

use crate::api::{self, Kind, Refusal, SetKind, Strategy, WorkloadRules};
use crate::cluster::{Behaviours, Cluster, Policy, Set};
use crate::model::{Millis, SECOND, SetId};
use conditions::Conditions;
use serde_json::Value;
use std::rc::Rc;

/// How long after its last move a run goes on watching a workload that has no deadline of its own.
pub const PATIENCE: Millis = 600 * SECOND;

/// One kind of set. Each `id` and `set` is of that kind.
trait Controller: Policy + WorkloadRules {
    fn profile(&self) -> &'static Profile;

    /// Adopts what matches its selector and has no owner, and releases what stopped matching.
    fn claim(&self, cluster: &mut Cluster, id: SetId);

    /// Takes one step toward the spec, and reports where the set stands.
    fn sync(&self, cluster: &mut Cluster, id: SetId);

    /// Writes the counts of its status as its pods now are, and changes nothing outside the set.
    fn recount(&self, _cluster: &mut Cluster, _id: SetId) {}

    // The rest answer `view.rs`, which says what each means.

    fn kind_status(&self, set: &Set) -> KindStatus;

    fn conditions(&self, _set: &Set) -> Conditions {
        Conditions::default()
    }

    fn strategy_in(&self, _doc: &Value) -> Option<Strategy> {
        None
    }

    fn strategy(&self, _set: &Set) -> Option<Strategy> {
        None
    }

    fn is_paused(&self, _set: &Set) -> bool {
        false
    }

    fn deadline(&self, _set: &Set) -> Option<Millis> {
        None
    }

    fn is_ordered(&self, _set: &Set) -> bool {
        false
    }

    fn first_ordinal(&self, _set: &Set) -> u32 {
        0
    }
}

impl SetKind {
    fn controller(self) -> &'static dyn Controller {
        match self {
            Self::Deployment => &deployment::Deployment,
            Self::ReplicaSet => &replica_set::ReplicaSet,
            Self::StatefulSet => &stateful_set::StatefulSet,
            Self::DaemonSet => &daemon_set::DaemonSet,
            Self::ControllerRevision => &controller_revision::ControllerRevision,
        }
    }
}

/// An empty cluster in which these controllers run.
pub fn new_cluster(behaviours: Rc<Behaviours>) -> Cluster {
    Cluster::new(behaviours, |kind| kind.controller())
}

/// Turns a submitted document into the one to store, or refuses it. `live` is the stored one, for an update.
pub fn admit(kind: &Kind, submitted: &Value, live: Option<&Value>) -> Result<Value, Refusal> {
    let rules = SetKind::of(kind).map(|kind| kind.controller() as &dyn WorkloadRules);
    api::admit_with(rules, kind, submitted, live)
}

/// Runs a set's controller once.
pub fn sync(cluster: &mut Cluster, id: SetId) {
    if cluster[id].gone {
        return;
    }

    let controller = cluster[id].kind.controller();
    if cluster[id].sync.must_claim {
        cluster[id].sync.must_claim = false;
        controller.claim(cluster, id);
    }
    controller.sync(cluster, id);
}
