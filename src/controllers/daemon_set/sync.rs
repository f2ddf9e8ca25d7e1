//! One sync of a DaemonSet. It updates pods only once every node has the pods that it should.

use super::nodes::{self, NodeFlag, OnNode};
use super::{PROFILE, Spec, State, state};
use crate::api::{Allowance, Strategy};
use crate::cluster::{Cluster, Seat, Set, Status};
use crate::controllers::history::{self, LabelValue};
use crate::controllers::slots::Slots;
use crate::controllers::{controller_revision, report};
use crate::model::{Budget, NodeId, PodRefusal, Removal, SetId, Wait};

/// One sync's view of a DaemonSet. Nodes are known by their index.
struct Rollout<'a> {
    cluster: &'a mut Cluster,
    id: SetId,
    spec: Spec,
    newest: SetId,
}

pub fn sync(cluster: &mut Cluster, id: SetId) {
    let newest = controller_revision::newest(cluster, id, LabelValue::Hash);
    let spec = state(&cluster[id]).spec;
    let mut rollout = Rollout {
        cluster,
        id,
        spec,
        newest,
    };

    nodes::refresh(rollout.cluster, id);
    let created = rollout.step();
    report::creation(rollout.cluster, id, created);

    recount(rollout.cluster, id);
    rollout.report();
    rollout.prune();
}

pub fn recount(cluster: &mut Cluster, id: SetId) {
    nodes::refresh(cluster, id);

    let set = &mut cluster[id];
    let count = |flag| state(set).nodes.count(flag);
    let desired = count(NodeFlag::Wanted);
    let available = count(NodeFlag::Available);
    let misscheduled = count(NodeFlag::Misscheduled);
    let status = Status {
        observed: set.generation,
        replicas: count(NodeFlag::Scheduled),
        updated: count(NodeFlag::Updated),
        ready: count(NodeFlag::Ready),
        available,
        unavailable: desired - available,
        failure: set.status.failure.clone(),
    };

    set.replicas = desired;
    set.status = status;
    set.state_mut::<State>().misscheduled = misscheduled;
}

impl Rollout<'_> {
    fn set(&self) -> &Set {
        &self.cluster[self.id]
    }

    fn nodes(&self) -> &Slots<NodeFlag> {
        &state(self.set()).nodes
    }

    fn count(&self, flag: NodeFlag) -> u32 {
        self.nodes().count(flag)
    }

    fn all_with(&self, flag: NodeFlag) -> Vec<usize> {
        self.nodes().with(flag).collect()
    }

    /// The first `count` nodes whose old pod is available.
    fn next_to_update(&self, count: u32) -> Vec<usize> {
        let healthy = self.nodes().with(NodeFlag::OnlyHealthyOld);
        healthy.take(count as usize).collect()
    }

    fn allowance(&self) -> Allowance {
        PROFILE.allowance(self.spec.strategy, self.count(NodeFlag::Wanted).max(1))
    }

    fn step(&mut self) -> Result<(), PodRefusal> {
        if self.count(NodeFlag::HasExcess) > 0 || self.count(NodeFlag::NeedsPod) > 0 {
            self.delete_excess();
            return self.create_on(self.all_with(NodeFlag::NeedsPod));
        }

        if self.spec.surges() {
            return self.surge();
        }
        if self.spec.strategy != Strategy::OnDelete {
            self.delete_outdated();
        }
        Ok(())
    }

    fn delete_excess(&mut self) {
        for node in self.all_with(NodeFlag::HasExcess) {
            let pods = self.nodes().pods_in(node);
            let excess = OnNode::new(self.cluster, self.id, node, pods).excess();
            for pod in excess.pods {
                self.cluster
                    .delete_pod(pod, Some(self.id), excess.why, None);
            }
        }
    }

    fn create_on(&mut self, nodes: Vec<usize>) -> Result<(), PodRefusal> {
        for node in nodes {
            self.cluster
                .create_pod(self.id, self.newest, Seat::Node(NodeId::at(node)))?;
        }
        Ok(())
    }

    /// Starts a new pod beside each broken old one, and beside as many healthy ones as maxSurge allows.
    fn surge(&mut self) -> Result<(), PodRefusal> {
        let room = self
            .allowance()
            .surge
            .saturating_sub(self.count(NodeFlag::Surging));
        let mut nodes = self.all_with(NodeFlag::OnlyBrokenOld);
        nodes.extend(self.next_to_update(room));
        self.create_on(nodes)
    }

    /// Deletes each broken old pod, and as many healthy ones as maxUnavailable allows.
    fn delete_outdated(&mut self) {
        let allowed = self.allowance().unavailable;
        let unavailable = self.count(NodeFlag::Unavailable);

        for node in self.all_with(NodeFlag::OnlyBrokenOld) {
            self.delete_from(node, Removal::OutdatedAndUnavailable);
        }
        for node in self.next_to_update(allowed.saturating_sub(unavailable)) {
            self.delete_from(
                node,
                Removal::NodeBudget {
                    unavailable,
                    allowed,
                },
            );
        }
    }

    fn delete_from(&mut self, node: usize, why: Removal) {
        let mut pods = self.nodes().pods_in(node).iter().copied();
        if let Some(pod) = pods.find(|pod| self.cluster[*pod].is_active()) {
            self.cluster.delete_pod(pod, Some(self.id), why, None);
        }
    }

    fn report(&mut self) {
        let desired = self.set().replicas;
        let ready = self.set().status.ready;
        let allowance = self.allowance();
        let budget = Budget {
            desired,
            floor: desired.saturating_sub(allowance.unavailable),
            ceiling: desired + allowance.surge,
        };
        let wait = self.wait(allowance);

        report::recheck_availability(self.cluster, self.id, ready);
        report::standing(self.cluster, self.id, budget, wait);
    }

    fn wait(&self, allowance: Allowance) -> Option<Wait> {
        let set = self.set();
        let desired = set.replicas;
        let has_enough = set.tally.available >= desired;
        if has_enough && set.status.updated == desired && set.status.available == desired {
            return None;
        }

        let outdated = self.count(NodeFlag::OnlyHealthyOld) + self.count(NodeFlag::OnlyBrokenOld);
        let surging = self.count(NodeFlag::Surging);
        let surges = self.spec.surges();
        Some(match self.spec.strategy {
            Strategy::OnDelete if outdated > 0 && has_enough => Wait::OnDelete { outdated },
            Strategy::Rolling { .. } if surges && surging > 0 => Wait::NodesSurging {
                surging,
                allowed: allowance.surge,
            },
            Strategy::Rolling { .. } if !surges && outdated > 0 => Wait::NodesUnavailable {
                unavailable: self.count(NodeFlag::Unavailable),
                allowed: allowance.unavailable,
            },
            _ if has_enough => Wait::OldPodsToStop {
                remaining: set.tally.terminating,
            },
            _ => Wait::LastPods {
                available: set.tally.available,
                desired,
            },
        })
    }

    /// A revision in use counts toward the limit, and a later one goes in its place.
    fn prune(&mut self) {
        let limit = self.spec.history_limit;
        let Some(mut old) = history::overfull(self.cluster, self.id, Some(self.newest), limit)
        else {
            return;
        };

        let excess = old.len().saturating_sub(limit as usize);
        old.retain(|version| !controller_revision::has_pods(&self.cluster[*version]));
        old.truncate(excess);
        history::prune(self.cluster, old, limit);
    }
}
