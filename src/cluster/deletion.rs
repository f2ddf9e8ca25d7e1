//! Deleting objects, and the garbage collection that follows.

use super::{Cluster, Row, Target, object};
use crate::api::{Json, SetKind};
use crate::model::{Change, ObjectId, PodId, Removal, SetId};
use std::rc::Rc;

/// What becomes of the things that a deleted object owns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cascade {
    Delete,
    Orphan,
}

impl Cluster {
    pub fn delete_object(&mut self, id: ObjectId, cascade: Cascade) {
        self.delete(id, cascade == Cascade::Orphan);
    }

    // SHIM: use delete_object
    /// Deletes an object for a person. With `orphan`, what it owns stays.
    pub fn delete(&mut self, id: ObjectId, orphan: bool) {
        self.record_write(
            id,
            if orphan {
                Change::Orphaned
            } else {
                Change::Deleted
            },
            None,
        );
        self.discard(id, orphan);
    }

    pub fn discard(&mut self, id: ObjectId, orphan: bool) {
        let object = Rc::make_mut(&mut self.objects[id.index()]);
        if std::mem::replace(&mut object.gone, true) {
            return;
        }
        let object = self.objects[id.index()].clone();
        Rc::make_mut(&mut self.names).remove(&object::key(
            &object.kind,
            &object.namespace,
            &object.name,
        ));
        self.await_retries();
        match object.row {
            Row::Set(set) => self.discard_set(set, orphan),
            Row::Autoscaler(index) => self.agenda.set(Target::Autoscaler(index), None),
            Row::Node(node) => {
                self.update_node(node, &mut |node| node.gone = true);
                self.delete_pods_where(
                    &|pod| pod.node == Some(node),
                    Removal::NodeDeleted,
                    Some(0),
                );
            }
            Row::None if object.kind.is("Namespace") => {
                let inside = (0..self.objects.len())
                    .map(ObjectId::at)
                    .filter(|id| self[*id].namespace == object.name);
                inside
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|id| self.delete_if_live(id));
                self.delete_pods_where(
                    &|pod| pod.namespace == object.name,
                    Removal::OwnerDeleted,
                    None,
                );
            }
            Row::None => {}
        }
    }

    fn delete_if_live(&mut self, id: ObjectId) {
        if !self[id].gone {
            self.delete(id, false);
        }
    }

    fn delete_pods_where(
        &mut self,
        test: &dyn Fn(&super::Pod) -> bool,
        why: Removal,
        grace: Option<u64>,
    ) {
        for pod in self
            .all_pods()
            .filter(|(_, pod)| test(pod))
            .map(|(id, _)| id)
            .collect::<Vec<_>>()
        {
            self.delete_pod(pod, None, why, grace);
        }
    }

    fn discard_set(&mut self, id: SetId, orphan: bool) {
        self[id].gone = true;
        self[id].notes.wait = None;
        self.agenda.set(Target::Set(id), None);
        self.note_refusal(id, false);
        self.daemon_sets.retain(|other| *other != id);
        let doc = self[self[id].object].doc.clone();
        for pod in self[id].pods.iter().copied().collect::<Vec<PodId>>() {
            if orphan {
                self.set_pod_owner(pod, None, None);
                continue;
            }
            self.delete_pod(pod, None, Removal::OwnerDeleted, None);
            if doc.text("spec.persistentVolumeClaimRetentionPolicy.whenDeleted") == "Delete" {
                self.discard_claims(id, pod);
            }
        }
        for version in self[id].versions.clone().iter().copied() {
            if orphan {
                self.set_version_owner(version, None);
                self.invite_deployments(version);
            } else {
                self.discard(self[version].object, false);
            }
        }
        // It keeps its `owner`, so that its terminating pods stay with their workload on the stage.
        if let Some(owner) = self[id].owner {
            Rc::make_mut(&mut self[owner].versions).retain(|other| *other != id);
            self.agenda.enqueue(owner);
        }
    }

    /// The names of the claims that a StatefulSet keeps for one of its pods.
    // SHIM: use controllers::claim_names
    pub fn claims_of(&self, set: SetId, pod_name: &str) -> Vec<String> {
        let templates = self[self[set].object].doc.list("spec.volumeClaimTemplates");
        let of_kind = templates
            .iter()
            .filter(|_| self[set].kind == SetKind::StatefulSet);
        of_kind
            .map(|claim| format!("{}-{pod_name}", claim.text("metadata.name")))
            .collect()
    }

    pub fn discard_claims(&mut self, set: SetId, pod: PodId) {
        for name in self.claims_of(set, &self[pod].name()) {
            let kind = crate::api::Kind::named("PersistentVolumeClaim");
            if let Some(super::Ref::Object(claim)) = self.find(&kind, &self[set].namespace, &name) {
                self.discard(claim, false);
            }
        }
    }
}
