//! What a DaemonSet makes of each node and the pods that it has there.

use super::{State, state};
use crate::api::placement::{Effect, PodClass};
use crate::cluster::{Cluster, Node, Pod, Set};
use crate::controllers::slots::{Flag, Flags};
use crate::model::{NodeId, PodId, Removal, SetId};

/// What can be true of a node.
#[derive(Clone, Copy)]
pub enum NodeFlag {
    Wanted,

    // These four judge a wanted node by its oldest pod, even one that is terminating.
    Scheduled,
    Ready,
    Available,
    Updated,

    /// It has a pod, but is not wanted.
    Misscheduled,
    NeedsPod,
    /// It has a pod that must go whatever the budget.
    HasExcess,
    /// It uses up maxUnavailable.
    Unavailable,
    /// It uses up maxSurge.
    Surging,
    /// Its one active pod is old and not available.
    OnlyBrokenOld,
    /// Its one active pod is old and available.
    OnlyHealthyOld,
}

impl Flag for NodeFlag {
    fn index(self) -> usize {
        self as usize
    }
}

/// What a DaemonSet's selector and tolerations make of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeFit {
    pub should_run: bool,
    /// Whether a pod that is already there may stay.
    pub may_stay: bool,
}

/// Upstream: `NodeShouldRunDaemonPod`.
pub fn node_fit(set: &Set, node: &Node) -> NodeFit {
    let placement = &set.template.spec.placement;
    let is_selected = !node.gone && placement.selects(&node.name, &node.labels);

    let mut fit = NodeFit {
        should_run: is_selected,
        may_stay: is_selected,
    };
    for taint in node.taints() {
        if !placement.tolerates(taint, PodClass::Daemon) {
            fit.should_run = false;
            fit.may_stay &= !taint.has_effect(Effect::NoExecute);
        }
    }
    fit
}

/// Brings a set's index of nodes up to date with what has changed.
pub fn refresh(cluster: &mut Cluster, id: SetId) {
    if !state(&cluster[id]).nodes.is_stale() {
        return;
    }

    let mut nodes = std::mem::take(&mut cluster[id].state_mut::<State>().nodes);
    let slot_of = |pod: &Pod| pod.pinned.or(pod.node).map(NodeId::index);
    nodes.refresh(cluster, id, slot_of, |node, pods| {
        OnNode::new(cluster, id, node, pods).flags()
    });
    cluster[id].state_mut::<State>().nodes = nodes;
}

/// A DaemonSet's pods on one node.
pub struct OnNode<'a> {
    cluster: &'a Cluster,
    set: &'a Set,
    fit: NodeFit,
    surges: bool,
    /// Oldest first, terminating ones included.
    pods: &'a [PodId],
}

/// Pods that must go whatever the budget.
pub struct Excess {
    pub pods: Vec<PodId>,
    pub why: Removal,
}

impl<'a> OnNode<'a> {
    pub fn new(cluster: &'a Cluster, id: SetId, node: usize, pods: &'a [PodId]) -> Self {
        let set = &cluster[id];
        Self {
            cluster,
            set,
            fit: node_fit(set, &cluster.nodes[node]),
            surges: state(set).spec.surges(),
            pods,
        }
    }

    fn active(&self) -> impl Iterator<Item = PodId> {
        self.pods
            .iter()
            .copied()
            .filter(|pod| self.cluster[*pod].is_active())
    }

    fn is_updated(&self, pod: &Pod) -> bool {
        pod.template.hash == self.set.template.hash
    }

    fn flags(&self) -> Flags<NodeFlag> {
        let is_wanted = self.fit.should_run;
        let has_pods = !self.pods.is_empty();
        let active = self.active().count();
        let oldest = self
            .pods
            .first()
            .filter(|_| is_wanted)
            .map(|pod| &self.cluster[*pod]);
        let only = self
            .active()
            .next()
            .filter(|_| active == 1)
            .map(|pod| &self.cluster[pod]);

        // A surge needs a node that would take a new pod.
        let can_update = is_wanted || !self.surges;
        let only_old = only.filter(|pod| can_update && !self.is_updated(pod));

        // Without a surge, even a terminating pod holds its node.
        let is_vacant = if self.surges { active == 0 } else { !has_pods };
        let has_excess = (active > 1 || !is_wanted) && !self.excess().pods.is_empty();
        let is_unavailable = (is_wanted || has_pods) && !only.is_some_and(|pod| pod.available);

        Flags::none()
            .with(NodeFlag::Wanted, is_wanted)
            .with(NodeFlag::Scheduled, oldest.is_some())
            .with(NodeFlag::Ready, oldest.is_some_and(Pod::is_ready))
            .with(NodeFlag::Available, oldest.is_some_and(|pod| pod.available))
            .with(
                NodeFlag::Updated,
                oldest.is_some_and(|pod| self.is_updated(pod)),
            )
            .with(NodeFlag::Misscheduled, has_pods && !is_wanted)
            .with(NodeFlag::NeedsPod, is_wanted && is_vacant)
            .with(NodeFlag::HasExcess, has_excess)
            .with(NodeFlag::Unavailable, is_unavailable)
            .with(NodeFlag::Surging, active > 1)
            .with(
                NodeFlag::OnlyBrokenOld,
                only_old.is_some_and(|pod| !pod.available),
            )
            .with(
                NodeFlag::OnlyHealthyOld,
                only_old.is_some_and(|pod| pod.available),
            )
    }

    pub fn excess(&self) -> Excess {
        if !self.fit.may_stay {
            return Excess {
                pods: self.active().collect(),
                why: Removal::NodeUnwanted,
            };
        }

        let pods = if self.surges {
            self.beside_surge_pair()
        } else {
            self.active().skip(1).collect()
        };
        Excess {
            pods,
            why: Removal::SurgeReplaced,
        }
    }

    /// All but one new pod, and one old pod for as long as it serves in the new one's place.
    fn beside_surge_pair(&self) -> Vec<PodId> {
        let new = self
            .active()
            .find(|pod| self.is_updated(&self.cluster[*pod]));
        let old = self
            .active()
            .find(|pod| !self.is_updated(&self.cluster[*pod]));
        let is_replaced = |old: PodId| {
            new.is_some_and(|new| self.cluster[new].available || !self.cluster[old].is_ready())
        };
        let kept_old = old.filter(|old| !is_replaced(*old));

        self.active()
            .filter(|pod| Some(*pod) != new && Some(*pod) != kept_old)
            .collect()
    }
}
