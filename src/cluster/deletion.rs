//! Deleting objects, and the garbage collection that follows.

use super::{Cluster, Pod, Row, Target, object};
use crate::model::{Change, Millis, NodeId, ObjectId, PodId, Removal, SetId};
use std::rc::Rc;

/// What becomes of the things that a deleted object owns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cascade {
    Delete,
    Orphan,
}

impl Cluster {
    /// Deletes an object for a person, and records that.
    pub fn delete_object(&mut self, id: ObjectId, cascade: Cascade) {
        let change = match cascade {
            Cascade::Delete => Change::Deleted,
            Cascade::Orphan => Change::Orphaned,
        };
        self.record_write(id, change, None);
        self.remove_object(id, cascade);
    }

    /// Deletes an object and what it owns for a controller, which records its own reason.
    pub fn discard(&mut self, id: ObjectId) {
        self.remove_object(id, Cascade::Delete);
    }

    fn remove_object(&mut self, id: ObjectId, cascade: Cascade) {
        if self[id].gone {
            return;
        }

        Rc::make_mut(&mut self.objects[id.index()]).gone = true;
        let object = self.objects[id.index()].clone();
        let key = object::key(&object.kind, &object.namespace, &object.name);
        Rc::make_mut(&mut self.names).remove(&key);
        self.await_retries();

        match object.row {
            Row::Set(set) => self.remove_set(set, cascade),
            Row::Autoscaler(index) => self.agenda.set(Target::Autoscaler(index), None),
            Row::Node(node) => self.remove_node(node),
            Row::None if object.kind.is("Namespace") => self.empty_namespace(&object.name),
            Row::None => {}
        }
    }

    fn remove_node(&mut self, id: NodeId) {
        self.update_node(id, &mut |node| node.gone = true);
        self.delete_pods_where(|pod| pod.node == Some(id), Removal::NodeDeleted, Some(0));
    }

    fn empty_namespace(&mut self, namespace: &str) {
        for id in (0..self.objects.len()).map(ObjectId::at) {
            if &*self[id].namespace == namespace && !self[id].gone {
                self.delete_object(id, Cascade::Delete);
            }
        }
        self.delete_pods_where(
            |pod| &*pod.namespace == namespace,
            Removal::OwnerDeleted,
            None,
        );
    }

    fn delete_pods_where(
        &mut self,
        test: impl Fn(&Pod) -> bool,
        why: Removal,
        grace: Option<Millis>,
    ) {
        let pods: Vec<PodId> = self
            .all_pods()
            .filter(|(_, pod)| test(pod))
            .map(|(id, _)| id)
            .collect();
        for pod in pods {
            self.delete_pod(pod, None, why, grace);
        }
    }

    fn remove_set(&mut self, id: SetId, cascade: Cascade) {
        self[id].gone = true;
        self[id].sync.wait = None;
        self.agenda.set(Target::Set(id), None);
        self.clear_refusal(id);
        self.node_watchers.retain(|other| *other != id);

        let policy = self[id].policy;
        let pods: Vec<PodId> = self[id].pods.iter().copied().collect();
        let versions = self[id].versions.to_vec();
        match cascade {
            Cascade::Delete => {
                for pod in pods {
                    self.delete_pod(pod, None, Removal::OwnerDeleted, None);
                    policy.deleted_with_pod(self, id, pod);
                }
                for version in versions {
                    self.discard(self[version].object);
                }
            }
            Cascade::Orphan => {
                for pod in pods {
                    self.set_pod_owner(pod, None, None);
                }
                for version in versions {
                    self.set_version_owner(version, None);
                    let policy = self[version].policy;
                    policy.orphaned(self, version);
                }
            }
        }

        // It keeps its `owner`, so that its terminating pods stay with their workload on the stage.
        self.leave_owner(id);
    }
}
