//! What the store leaves to each kind of workload: reading its spec, and who wakes when.

use super::{Cluster, Set};
use crate::api::{Json, SetKind};
use crate::model::{NodeId, PodId, SetId};
use serde_json::Value;
use std::any::Any;
use std::rc::Rc;

/// Gives each kind's policy.
pub type Policies = fn(SetKind) -> &'static dyn Policy;

/// The store calls these as things happen. Each `id` is a set of the policy's own kind.
pub trait Policy {
    /// What [`Set::state`] holds until the first write.
    fn new_state(&self) -> Rc<dyn Any>;

    /// False for a kind that is only a record. A write to one changes its document and nothing else.
    fn has_controller(&self) -> bool {
        true
    }

    /// Whether an update raises `metadata.generation`.
    fn starts_generation(&self, before: &Value, after: &Value) -> bool {
        before.at("spec") != after.at("spec")
    }

    /// A document was stored. What all kinds have is already in the set, which is queued for a sync.
    fn written(&self, _cluster: &mut Cluster, _id: SetId, _doc: &Value) {}

    /// Puts into the stored document what controllers have changed since it was written.
    fn overlay(&self, _set: &Set, _doc: &mut Value) {}

    /// A pod that it owns, or owned until now, changed.
    fn pod_changed(&self, _cluster: &mut Cluster, _id: SetId, _change: PodChange) {}

    /// A pod of this workload, or of one of its versions, is gone.
    fn pod_removed(&self, _cluster: &mut Cluster, _id: SetId) {}

    /// Whether it is told of [`Policy::node_changed`].
    fn watches_nodes(&self) -> bool {
        false
    }

    fn node_changed(&self, _cluster: &mut Cluster, _id: SetId, _node: NodeId) {}

    /// The set was deleted, and this pod with it.
    fn deleted_with_pod(&self, _cluster: &mut Cluster, _id: SetId, _pod: PodId) {}

    /// The set's owner was deleted, and left it behind.
    fn orphaned(&self, _cluster: &mut Cluster, _id: SetId) {}
}

/// A change to a pod that its owner may care about.
#[derive(Clone, Copy, Debug)]
pub struct PodChange {
    pub pod: PodId,
    /// False if it only became available, which no watch of the pod would show.
    pub is_visible: bool,
    pub became_ready: bool,
}
