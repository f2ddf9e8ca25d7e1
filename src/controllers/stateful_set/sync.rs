//! One sync of a StatefulSet: create what is missing, delete what is surplus, then replace one outdated pod.

use super::ordinals::{self, Ordinal, Ordinals, is_settled};
use super::{Spec, State, claims, state};
use crate::api::Strategy;
use crate::cluster::{Cluster, Seat, Set};
use crate::controllers::history::{self, LabelValue};
use crate::controllers::{controller_revision, report};
use crate::model::{Budget, PodId, PodRefusal, RefusalCause, Removal, SetId, Wait};

/// One sync's view of a StatefulSet.
struct Rollout<'a> {
    cluster: &'a mut Cluster,
    id: SetId,
    spec: Spec,
    /// `updateRevision`.
    update: SetId,
    /// `currentRevision`.
    current: SetId,
}

pub fn sync(cluster: &mut Cluster, id: SetId) {
    let update = controller_revision::newest(cluster, id, LabelValue::Name);
    let State {
        spec,
        current_version,
        ..
    } = *state(&cluster[id]);
    let current = current_version
        .filter(|version| !cluster[*version].gone)
        .unwrap_or(update);
    let mut rollout = Rollout {
        cluster,
        id,
        spec,
        update,
        current,
    };

    rollout.refresh();
    let created = rollout.create_missing();
    rollout.refresh();
    if created.is_ok() {
        rollout.delete_pods();
    }
    report::creation(rollout.cluster, id, created);

    rollout.refresh();
    rollout.update_status();
    rollout.report();
    rollout.prune();
}

pub fn recount(cluster: &mut Cluster, id: SetId) {
    let set = &cluster[id];
    let mut versions = set.versions.iter().map(|version| &cluster[*version]);
    let update = versions.rfind(|version| version.template.hash == set.template.hash);
    let updated = update.map_or(0, |version| version.tally.active);
    write_counts(&mut cluster[id], updated);
}

/// Unlike a ReplicaSet's, its counts include terminating pods.
fn write_counts(set: &mut Set, updated: u32) {
    let tally = set.tally;
    let status = &mut set.status;
    status.observed = set.generation;
    status.replicas = tally.active + tally.terminating;
    status.updated = updated;
    status.ready = tally.ready + tally.terminating_ready;
    status.available = tally.available + tally.terminating_available;
    status.unavailable = set.replicas.saturating_sub(status.available);
}

impl Rollout<'_> {
    fn set(&self) -> &Set {
        &self.cluster[self.id]
    }

    fn ordinals(&self) -> &Ordinals {
        &state(self.set()).ordinals
    }

    fn refresh(&mut self) {
        ordinals::refresh(self.cluster, self.id);
    }

    /// In order, a pod is created only once all below it are settled.
    fn create_missing(&mut self) -> Result<(), PodRefusal> {
        let ordinals = self.ordinals();
        let slots: Vec<usize> = if self.spec.is_ordered {
            let next = ordinals.first_unsettled();
            Vec::from_iter(next.filter(|slot| ordinals.pod_in(*slot).is_none()))
        } else {
            ordinals.slots.with(Ordinal::Missing).collect()
        };

        for slot in slots {
            self.create(slot as u32)?;
        }
        Ok(())
    }

    fn create(&mut self, slot: u32) -> Result<(), PodRefusal> {
        let ordinal = self.spec.first_ordinal + slot;
        let name = format!("{}-{ordinal}", self.set().name);
        if self.is_name_taken(&name) {
            return Err(PodRefusal {
                pod: name,
                cause: RefusalCause::NameTaken,
            });
        }

        claims::create_missing(self.cluster, self.id, &name);
        let version = self.version_for(slot);
        self.cluster
            .create_pod(self.id, version, Seat::Ordinal(ordinal))?;
        Ok(())
    }

    fn is_name_taken(&self, name: &str) -> bool {
        let mut orphans = self.cluster.orphans.iter().map(|pod| &self.cluster[*pod]);
        orphans.any(|pod| pod.namespace == self.set().namespace && pod.name() == name)
    }

    /// Below the partition a pod comes back as it was. With no `rollingUpdate` block, so does any
    /// that the update has not reached.
    fn version_for(&self, slot: u32) -> SetId {
        let held_back = match self.spec.strategy {
            Strategy::Ordinal { partition } => partition.unwrap_or(state(self.set()).current_pods),
            _ => 0,
        };
        if slot < held_back {
            self.current
        } else {
            self.update
        }
    }

    /// In order, each stage waits until the one before it has nothing left to do.
    fn delete_pods(&mut self) {
        if self.spec.is_ordered && self.ordinals().slots.count(Ordinal::Unsettled) > 0 {
            return;
        }

        let has_surplus = !self.ordinals().surplus.is_empty();
        for pod in self.surplus_to_delete() {
            self.cluster
                .delete_pod(pod, Some(self.id), Removal::SurplusOrdinal, None);
            claims::release(self.cluster, self.id, pod, self.spec.when_scaled);
        }
        if self.spec.is_ordered && has_surplus {
            return;
        }

        self.replace_outdated();
    }

    /// Highest first. In order, only the highest goes, and if it is unsettled then only as the lowest such.
    fn surplus_to_delete(&self) -> Vec<PodId> {
        let surplus = self.ordinals().surplus.values().copied();
        if !self.spec.is_ordered {
            return surplus.rev().collect();
        }

        let is_unsettled = |pod: &PodId| !is_settled(&self.cluster[*pod]);
        let may_go =
            |pod: &PodId| !is_unsettled(pod) || surplus.clone().find(is_unsettled) == Some(*pod);
        Vec::from_iter(surplus.clone().next_back().filter(may_go))
    }

    /// The highest pod at or above the partition that needs replacing or waiting for.
    fn frontier(&self) -> Option<PodId> {
        let slot = self
            .ordinals()
            .slots
            .last_with(Ordinal::UnsettledOrOutdated)?;
        if slot < self.spec.partition() as usize {
            return None;
        }
        self.ordinals().pod_in(slot)
    }

    fn replace_outdated(&mut self) {
        if self.spec.strategy != Strategy::OnDelete
            && let Some(pod) = self.frontier()
            && self.cluster[pod].template.hash != self.set().template.hash
        {
            self.cluster
                .delete_pod(pod, Some(self.id), Removal::HighestOutdated, None);
        }
    }

    fn update_status(&mut self) {
        let updated = self.cluster[self.update].tally.active;
        let set = &mut self.cluster[self.id];
        write_counts(set, updated);

        let desired = set.replicas;
        let status = &set.status;
        let is_rolled_out =
            status.replicas == desired && status.ready == desired && updated == desired;
        if is_rolled_out && self.spec.strategy != Strategy::OnDelete {
            self.current = self.update;
        }

        let current_pods = self.cluster[self.current].tally.active;
        let state: &mut State = self.cluster[self.id].state_mut();
        state.current_version = Some(self.current);
        state.current_pods = current_pods;
    }

    fn report(&mut self) {
        let desired = self.set().replicas;
        let existing = self.set().status.replicas;
        let budget = Budget {
            desired,
            floor: desired.saturating_sub(1),
            ceiling: desired,
        };
        let wait = self.wait();

        report::recheck_availability(self.cluster, self.id, existing);
        report::standing(self.cluster, self.id, budget, wait);
    }

    fn wait(&self) -> Option<Wait> {
        let ordinals = self.ordinals();
        let for_pod = |pod: PodId| Wait::Pod {
            pod,
            terminating: !self.cluster[pod].is_active(),
        };

        // In parallel, an update waits for its own pod, whatever state the lower ones are in.
        if !self.spec.is_ordered
            && let Some(pod) = self.frontier()
            && !is_settled(&self.cluster[pod])
        {
            return Some(for_pod(pod));
        }
        if let Some(slot) = ordinals.first_unsettled() {
            return Some(match ordinals.pod_in(slot) {
                Some(pod) => for_pod(pod),
                None => Wait::LastPods {
                    available: self.set().tally.available,
                    desired: self.set().replicas,
                },
            });
        }
        if let Some((_, pod)) = ordinals.surplus.last_key_value() {
            return Some(for_pod(*pod));
        }

        match ordinals.slots.count(Ordinal::Outdated) {
            0 => None,
            outdated if self.spec.strategy == Strategy::OnDelete => {
                Some(Wait::OnDelete { outdated })
            }
            held => Some(Wait::Partition {
                partition: self.spec.partition(),
                held,
            }),
        }
    }

    /// Revisions in use don't count toward the limit.
    fn prune(&mut self) {
        let limit = self.spec.history_limit;
        let Some(mut old) = history::overfull(self.cluster, self.id, Some(self.update), limit)
        else {
            return;
        };

        old.retain(|version| {
            *version != self.current && !controller_revision::has_pods(&self.cluster[*version])
        });
        old.truncate(old.len().saturating_sub(limit as usize));
        history::prune(self.cluster, old, limit);
    }
}
