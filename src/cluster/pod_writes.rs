//! Every change to a pod. `pod_indexes.rs` follows each one.

use super::pod_indexes::Footprint;
use super::tally::Count;
use super::{Birth, Cluster, Deletion, Naming, Pod, Target, Wake};
use crate::model::{Millis, NodeId, PodEvent, PodId, PodRefusal, Removal, SetId, random};
use std::rc::Rc;

/// What a controller's new pod is tied to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seat {
    Any,
    Ordinal(u32),
    Node(NodeId),
}

impl Cluster {
    /// Creates a pod for `owner` from one of its versions. The error is the API server's refusal.
    pub fn create_pod(
        &mut self,
        owner: SetId,
        version: SetId,
        seat: Seat,
    ) -> Result<PodId, PodRefusal> {
        let id = self.add_pod(self.next_pod(owner, version, seat))?;

        self[owner].pods_created += 1;
        if version != owner {
            self[version].pods_created += 1;
        }

        let workload = self.workload_of(owner);
        if self[id].replaces {
            self[workload].sync.vacancies -= 1;
        }
        self.note_move(workload);
        self.record_pod(id, PodEvent::Created { by: Some(owner) });
        Ok(id)
    }

    fn next_pod(&self, owner: SetId, version: SetId, seat: Seat) -> Pod {
        let set = &self[owner];
        let source = &self[version];
        let workload = self.workload_of(owner);
        let serial = source.pods_created;

        let mut pod = Pod::new(
            set.namespace.clone(),
            set.name.clone(),
            source.template.clone(),
            source.pod_labels.clone(),
            self.now,
        );
        pod.owner = Some(owner);
        pod.version = Some(version);
        pod.workload = Some(workload);
        pod.birth = Some(Birth { version, serial });
        pod.replaces = self[workload].sync.vacancies > 0;
        pod.naming = Naming::Generated {
            seed: set.seed,
            serial: set.pods_created,
        };
        match seat {
            Seat::Any => {}
            Seat::Ordinal(ordinal) => pod.naming = Naming::Ordinal(ordinal),
            Seat::Node(node) => pod.pinned = Some(node),
        }

        let seed = random::mix(source.seed, self.behaviours.seed);
        for container in &mut pod.containers {
            container.behaviour = container.behaviour.for_pod(seed, serial);
        }
        pod
    }

    pub(super) fn add_pod(&mut self, pod: Pod) -> Result<PodId, PodRefusal> {
        self.admit_pod(&pod)?;

        let id = PodId::at(self.pods.len());
        self.pods.push(Rc::new(pod));
        self.unscheduled.push(id);
        self.scheduler_due = true;
        self.count_usage(id, Count::In);
        self.reindex(id, &Footprint::default());
        Ok(id)
    }

    /// Changes a pod, and then all that depends on it.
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
        if self[id].is_active() {
            let deletion = Deletion {
                at: self.now,
                deadline: self.now + grace.unwrap_or(self[id].template.spec.grace),
            };
            self.update_pod(id, &mut |pod| pod.deleted = Some(deletion));
            self.record_pod(id, PodEvent::Deleted { by, why });
            self.wake_pod(id);

            if let Some(workload) = self[id].workload {
                self[workload].sync.vacancies += 1;
                self.note_move(workload);
            }
        }

        let needs_no_kubelet = grace == Some(0) || self[id].node.is_none();
        if needs_no_kubelet && !self[id].gone {
            self.remove_pod(id);
        }
    }

    /// Takes the pod's object away, with all that it held.
    pub fn remove_pod(&mut self, id: PodId) {
        self.update_pod(id, &mut |pod| pod.gone = true);
        self.agenda.set(Target::Pod(id), None);
        self.count_usage(id, Count::Out);
        self.scheduler_due |= !self.unscheduled.is_empty();
        self.release_volumes(id);
    }

    fn release_volumes(&mut self, id: PodId) {
        let pod = &self.pods[id.index()];
        if pod.template.spec.claims.is_empty() {
            return;
        }

        for claim in &pod.template.spec.claims {
            if let Some(users) = self.mounts.get_mut(&format!("{}/{claim}", pod.namespace)) {
                users.retain(|user| *user != id);
            }
        }
        for waiting in std::mem::take(&mut self.awaiting_volumes) {
            self.wake_pod(waiting);
        }
    }

    /// Gives a pod to an owner and one of its versions, or to nobody.
    pub fn set_pod_owner(&mut self, id: PodId, owner: Option<SetId>, version: Option<SetId>) {
        let workload = owner.map(|owner| self.workload_of(owner));
        self.update_pod(id, &mut |pod| {
            pod.owner = owner;
            pod.version = version;
            pod.workload = workload;
        });

        // Its minReadySeconds is its owner's.
        self.wake_pod(id);
    }

    /// How long a pod must be Ready before it is available.
    pub fn min_ready_of(&self, pod: &Pod) -> Millis {
        pod.owner.map_or(0, |owner| self[owner].min_ready)
    }

    fn wake_pod(&mut self, id: PodId) {
        self.agenda
            .wake_by(Target::Pod(id), Wake::awaited(self.now));
    }
}
