//! What follows a change to a pod: the journal, the counters, the indexes and its owner's attention.

use super::agenda::grown;
use super::tally::Count;
use super::{Cluster, Pod, PodChange, Tally};
use crate::model::{App, Fact, Labels, Look, NodeId, PodId, SetId, Standing};
use std::rc::Rc;

/// What the indexes hold of a pod. One that does not exist has the default.
#[derive(Default, PartialEq)]
pub(super) struct Footprint {
    look: Look,
    owner: Option<SetId>,
    node: Option<NodeId>,
    labels: Option<Rc<Labels>>,
    available: bool,
    details: Details,
}

/// Whatever else ranks a pod, or shows in its status and so wakes its owner.
#[derive(Default, PartialEq)]
struct Details {
    has_started: bool,
    restarts: u32,
    deletion_cost: i32,
}

impl Footprint {
    pub fn of(pod: &Pod) -> Self {
        if pod.gone {
            return Self::default();
        }

        Self {
            look: pod.look(),
            owner: pod.owner,
            node: pod.node,
            labels: Some(pod.labels.clone()),
            available: pod.available,
            details: Details {
                has_started: pod.has_started(),
                restarts: pod.restarts(),
                deletion_cost: pod.deletion_cost,
            },
        }
    }

    fn exists(&self) -> bool {
        self.look.standing != Standing::Absent
    }

    fn is_active(&self) -> bool {
        matches!(
            self.look.standing,
            Standing::Available | Standing::NotAvailable
        )
    }

    /// Whether an owner that watches the pod would see a change from `before`.
    fn differs_visibly(&self, before: &Self) -> bool {
        let has_crashed = self.look.app == App::Crashed && before.look.app != App::Crashed;
        has_crashed
            || self.exists() != before.exists()
            || self.is_active() != before.is_active()
            || self.owner != before.owner
            || self.node != before.node
            || self.look.ready != before.look.ready
            || self.details != before.details
    }

    fn count(&self, tally: &mut Tally, count: Count) {
        if self.is_active() {
            count.apply(&mut tally.active);
            count.apply_if(self.look.ready, &mut tally.ready);
            count.apply_if(self.available, &mut tally.available);
        } else {
            count.apply(&mut tally.terminating);
            count.apply_if(self.look.ready, &mut tally.terminating_ready);
            count.apply_if(self.available, &mut tally.terminating_available);
        }
    }
}

impl Cluster {
    pub(super) fn reindex(&mut self, id: PodId, before: &Footprint) {
        let after = Footprint::of(&self[id]);
        if after == *before {
            return;
        }

        let is_relabelled = before.labels != after.labels;
        if is_relabelled && let Some(labels) = after.labels.clone() {
            self.record(Fact::Relabelled { pod: id, labels });
        }
        if before.look != after.look {
            self.record(Fact::Look {
                pod: id,
                look: self[id].look(),
            });
        }

        self.count_in_sets(before, Count::Out);
        self.count_in_sets(&after, Count::In);
        if is_relabelled || before.node != after.node || before.is_active() != after.is_active() {
            self.count_on_node(id, before, Count::Out);
            self.count_on_node(id, &after, Count::In);
        }

        if is_relabelled || before.owner != after.owner {
            self.move_to_owner(id, before, &after);
        }
        self.tell_owners(id, before, &after);
    }

    fn count_in_sets(&mut self, footprint: &Footprint, count: Count) {
        let Some(workload) = footprint.look.workload else {
            return;
        };

        footprint.count(&mut self[workload].tally, count);
        if let Some(version) = footprint.look.version
            && version != workload
        {
            footprint.count(&mut self[version].tally, count);
        }
        if let Some(node) = footprint.node
            && footprint.is_active()
        {
            count.apply(grown(&mut self[workload].active_by_node, node.index()));
        }
    }

    fn count_on_node(&mut self, id: PodId, footprint: &Footprint, count: Count) {
        if let Some(node) = footprint.node
            && let Some(labels) = &footprint.labels
        {
            let pod = &self.pods[id.index()];
            self.nodes[node.index()].count(pod, labels, footprint.look.standing, count);
        }
    }

    fn move_to_owner(&mut self, id: PodId, before: &Footprint, after: &Footprint) {
        match before.owner {
            Some(owner) => self[owner].pods.remove(&id),
            None => self.orphans.remove(&id),
        };
        if !after.exists() {
            return;
        }

        let Some(owner) = after.owner else {
            self.orphans.insert(id);
            self.offer_for_adoption(id);
            return;
        };
        self[owner].pods.insert(id);
        if before.exists() && before.labels != after.labels && !self[owner].gone {
            self.request_claim(owner);
        }
    }

    fn offer_for_adoption(&mut self, id: PodId) {
        let pod = &self[id];
        let matching = self
            .sets_where(|set| set.namespace == pod.namespace && set.selector.matches(&pod.labels));
        for set in matching {
            self.request_claim(set);
        }
    }

    fn tell_owners(&mut self, id: PodId, before: &Footprint, after: &Footprint) {
        let change = PodChange {
            pod: id,
            is_visible: after.differs_visibly(before),
            became_ready: after.look.ready && !before.look.ready,
        };
        if !change.is_visible && before.available == after.available {
            return;
        }

        let former_owner = before.owner.filter(|_| before.owner != after.owner);
        for owner in former_owner.into_iter().chain(after.owner) {
            let policy = self[owner].policy;
            policy.pod_changed(self, owner, change);
        }

        if let Some(workload) = before.look.workload
            && !after.exists()
        {
            let policy = self[workload].policy;
            policy.pod_removed(self, workload);
        }
    }
}
