//! Every change to a pod, and the counters and indexes that follow it.

use super::agenda::grown;
use super::{Cluster, Naming, Pod, Tally, Target};
use crate::api::{SetKind, Strategy};
use crate::model::{
    App, Fact, Labels, Look, Millis, NodeId, PodEvent, PodId, PodRefusal, Removal, SetId, Standing,
    random,
};
use std::rc::Rc;

/// What the indexes hold of a pod.
#[derive(Default, PartialEq)]
struct Footprint {
    look: Look,
    owner: Option<SetId>,
    node: Option<NodeId>,
    labels: Option<Rc<Labels>>,
    available: bool,
    /// Whatever else ranks it, or shows in its status and so wakes its owner.
    details: (bool, u32, i32),
}

impl Footprint {
    fn of(pod: &Pod) -> Self {
        if pod.gone {
            return Self::default();
        }
        let details = (pod.has_started(), pod.restarts(), pod.deletion_cost);
        let labels = Some(pod.labels.clone());
        Self {
            look: pod.look(),
            owner: pod.owner,
            node: pod.node,
            labels,
            available: pod.available,
            details,
        }
    }

    fn is_active(&self) -> bool {
        matches!(
            self.look.standing,
            Standing::Available | Standing::NotAvailable
        )
    }

    fn count(&self, tally: &mut Tally, sign: i32) {
        let counters = match self.is_active() {
            true => [&mut tally.active, &mut tally.ready, &mut tally.available],
            false => [
                &mut tally.terminating,
                &mut tally.terminating_ready,
                &mut tally.terminating_available,
            ],
        };
        for (counter, counts) in counters
            .into_iter()
            .zip([true, self.look.ready, self.available])
        {
            *counter = counter.wrapping_add_signed(if counts { sign } else { 0 });
        }
    }
}

impl Cluster {
    /// Creates a pod for `owner` from one of its versions. The error is the API server's refusal.
    pub fn create_pod(
        &mut self,
        owner: SetId,
        version: SetId,
        ordinal: Option<u32>,
        pinned: Option<NodeId>,
    ) -> Result<PodId, PodRefusal> {
        let (set, source, workload) = (&self[owner], &self[version], self.workload_of(owner));
        let (template, labels, serial) = (
            source.template.clone(),
            source.pod_labels.clone(),
            source.pods_created,
        );
        let mut pod = Pod::new(
            set.namespace.clone(),
            set.name.clone(),
            template,
            labels,
            self.now,
        );
        pod.naming = ordinal.map_or(
            Naming::Generated {
                seed: set.seed,
                serial: set.pods_created,
            },
            Naming::Ordinal,
        );
        (pod.owner, pod.version, pod.workload) = (Some(owner), Some(version), Some(workload));
        (pod.birth, pod.pinned, pod.replaces) = (
            Some((version, serial)),
            pinned,
            self[workload].notes.vacancies > 0,
        );
        for container in &mut pod.containers {
            container.behaviour = container
                .behaviour
                .for_pod(random::mix(source.seed, self.behaviours.seed), serial);
        }
        let id = self.add_pod(pod)?;
        self[owner].pods_created += 1;
        self[version].pods_created = serial + 1;
        self[workload].notes.vacancies -= u32::from(self[id].replaces);
        self.moved(workload);
        self.record_pod(id, PodEvent::Created { by: Some(owner) });
        Ok(id)
    }

    pub(super) fn add_pod(&mut self, pod: Pod) -> Result<PodId, PodRefusal> {
        self.admit_pod(&pod)?;
        let id = PodId::at(self.pods.len());
        self.pods.push(Rc::new(pod));
        self.unscheduled.push(id);
        self.scheduler_due = true;
        self.account(id, 1);
        self.reindex(id, &Footprint::default());
        Ok(id)
    }

    pub fn update_pod(&mut self, id: PodId, change: &mut dyn FnMut(&mut Pod)) {
        let before = Footprint::of(&self[id]);
        change(Rc::make_mut(&mut self.pods[id.index()]));
        self.reindex(id, &before);
    }

    /// Starts a pod's graceful end. `grace` overrides the pod's own period.
    pub fn delete_pod(
        &mut self,
        id: PodId,
        by: Option<SetId>,
        why: Removal,
        grace: Option<Millis>,
    ) {
        let (pod, now) = (&self[id], self.now);
        if pod.is_active() {
            let (deadline, workload) =
                (now + grace.unwrap_or(pod.template.spec.grace), pod.workload);
            self.update_pod(id, &mut |pod| pod.deleted = Some((now, deadline)));
            self.record_pod(id, PodEvent::Deleted { by, why });
            self.agenda.no_later_than(Target::Pod(id), now, true);
            if let Some(workload) = workload {
                self[workload].notes.vacancies += 1;
                self.moved(workload);
            }
        }
        if !self[id].gone && (grace == Some(0) || self[id].node.is_none()) {
            self.remove_pod(id);
        }
    }

    /// Takes the pod's object away, with all that it held.
    pub fn remove_pod(&mut self, id: PodId) {
        self.update_pod(id, &mut |pod| pod.gone = true);
        self.agenda.set(Target::Pod(id), None);
        self.account(id, -1);
        self.scheduler_due |= !self.unscheduled.is_empty();
        let pod = self.pods[id.index()].clone();
        for claim in &pod.template.spec.claims {
            self.mounts
                .entry(format!("{}/{claim}", pod.namespace))
                .or_default()
                .retain(|user| *user != id);
            for waiting in std::mem::take(&mut self.awaiting_volumes) {
                self.agenda
                    .no_later_than(Target::Pod(waiting), self.now, true);
            }
        }
    }

    /// Gives a pod to an owner and one of its versions, or to nobody.
    pub fn set_pod_owner(&mut self, id: PodId, owner: Option<SetId>, version: Option<SetId>) {
        let workload = owner.map(|owner| self.workload_of(owner));
        self.update_pod(id, &mut |pod| {
            (pod.owner, pod.version, pod.workload) = (owner, version, workload)
        });
        // Its minReadySeconds is its owner's.
        self.agenda.no_later_than(Target::Pod(id), self.now, true);
    }

    pub fn min_ready_of(&self, pod: &Pod) -> Millis {
        pod.owner.map_or(0, |owner| self[owner].spec.min_ready)
    }

    pub(super) fn moved(&mut self, workload: SetId) {
        (self[workload].notes.last_move, self[workload].notes.told) = (self.now, None);
    }

    fn reindex(&mut self, id: PodId, before: &Footprint) {
        let after = Footprint::of(&self[id]);
        if after == *before {
            return;
        }
        if let Some(labels) = after
            .labels
            .clone()
            .filter(|_| before.labels != after.labels)
        {
            self.record(Fact::Relabelled { pod: id, labels });
        }
        if before.look != after.look {
            self.record(Fact::Look {
                pod: id,
                look: self[id].look(),
            });
        }
        let moved = (before.node, before.is_active()) != (after.node, after.is_active())
            || before.labels != after.labels;
        for (print, sign) in [(before, -1), (&after, 1)] {
            self.count(print, sign);
            if let (true, Some(node), Some(labels)) = (moved, print.node, &print.labels) {
                self.nodes[node.index()].host(
                    &self.pods[id.index()],
                    labels,
                    print.is_active(),
                    sign,
                );
            }
        }
        if before.owner != after.owner || before.labels != after.labels {
            self.rehome(id, before, &after);
        }
        self.wake_owners(id, before, &after);
    }

    fn count(&mut self, print: &Footprint, sign: i32) {
        let Look {
            workload: Some(workload),
            version,
            ..
        } = print.look
        else {
            return;
        };
        print.count(&mut self[workload].tally, sign);
        if let Some(version) = version.filter(|version| *version != workload) {
            print.count(&mut self[version].tally, sign);
        }
        if let Some(node) = print.node.filter(|_| print.is_active()) {
            let crowd = grown(&mut self[workload].crowd, node.index());
            *crowd = crowd.wrapping_add_signed(sign);
        }
    }

    fn rehome(&mut self, id: PodId, before: &Footprint, after: &Footprint) {
        match before.owner {
            Some(owner) => self[owner].pods.remove(&id),
            None => self.orphans.remove(&id),
        };
        match after.owner {
            Some(owner) => self[owner].pods.insert(id),
            None if after.labels.is_some() => self.orphans.insert(id),
            None => return,
        };
        let relabelled = before.labels.is_some() && before.labels != after.labels;
        if relabelled || after.owner.is_none() {
            self.invite_claims(id, after.owner);
        }
    }

    /// Wakes the pod's owner to check it, or every set that might adopt it.
    fn invite_claims(&mut self, id: PodId, owner: Option<SetId>) {
        let pod = &self[id];
        let wants = |set: &super::Set| {
            set.namespace == pod.namespace && set.spec.selector.matches(&pod.labels)
        };
        let sets = self
            .all_sets()
            .filter(|(set_id, set)| owner.map_or_else(|| wants(set), |owner| owner == *set_id));
        for set in sets.map(|(set, _)| set).collect::<Vec<_>>() {
            self[set].notes.must_claim = true;
            self.agenda.enqueue(set);
        }
    }

    fn wake_owners(&mut self, id: PodId, before: &Footprint, after: &Footprint) {
        let shown = |print: &Footprint| {
            (
                print.owner,
                print.node,
                print.is_active(),
                print.look.ready,
                print.details,
                print.labels.is_some(),
            )
        };
        let status_changed = shown(before) != shown(after)
            || before.look.app != after.look.app && after.look.app == App::Crashed;
        if !status_changed && before.available == after.available {
            return;
        }
        for owner in [
            before.owner.filter(|_| before.owner != after.owner),
            after.owner,
        ]
        .into_iter()
        .flatten()
        {
            let set = &mut self.sets[owner.index()];
            if set.kind != SetKind::ReplicaSet {
                set.notes.slots.touched_pods.push(id);
            } else if after.is_active() {
                set.notes.ranking = None;
            }
            // Only a ReplicaSet wakes at the very moment that a pod becomes available; the others set coarser timers.
            if status_changed || set.kind == SetKind::ReplicaSet {
                self.agenda.enqueue(owner);
            }
            if set.kind == SetKind::DaemonSet
                && set.spec.min_ready > 0
                && after.look.ready
                && !before.look.ready
            {
                let awaited = self.pods[id.index()].readiness_losses < 3;
                self.agenda.no_later_than(
                    Target::Set(owner),
                    self.now + set.spec.min_ready + 1000,
                    awaited,
                );
            }
        }
        if let (Some(workload), None) = (before.look.workload, &after.labels)
            && self[workload].spec.strategy == Strategy::Recreate
            && self[workload].tally.terminating == 0
        {
            self.agenda.enqueue(workload);
        }
    }
}
