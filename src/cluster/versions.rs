//! A workload's versions: its ReplicaSets or ControllerRevisions, and their numbers.

use super::documents::REVISION_HISTORY;
use super::writes::identify;
use super::{Cluster, HASH_LABEL, is_bookkeeping};
use crate::api::json::{from_labels, object};
use crate::api::selector::Requirement;
use crate::api::{Json, Kind, SetKind, WorkloadSpec};
use crate::model::{Fact, PodId, SetId, random};
use serde_json::Value;
use std::rc::Rc;

impl Cluster {
    /// Makes the ReplicaSet or ControllerRevision for a workload's template.
    pub fn create_version(&mut self, workload: SetId, revision: u32) -> SetId {
        let (set, source) = (&self[workload], self[self[workload].object].doc.clone());
        let kind = if set.kind == SetKind::Deployment {
            SetKind::ReplicaSet
        } else {
            SetKind::ControllerRevision
        };
        let seed = set.template.name_seed();
        let hashes = (0..).map(|collisions| random::template_hash(seed.wrapping_add(collisions)));
        let is_free = |hash: &String| {
            self.set_named(kind, &set.namespace, &format!("{}-{hash}", set.name))
                .is_none()
        };
        let hash = hashes.into_iter().find(is_free).unwrap_or_default();
        let name = format!("{}-{hash}", set.name);
        let mut labels = set.template.labels.clone();
        match set.kind {
            SetKind::Deployment => labels.insert(HASH_LABEL.into(), hash.clone()),
            SetKind::StatefulSet => labels.insert("controller-revision-hash".into(), name.clone()),
            _ => labels.insert("controller-revision-hash".into(), hash.clone()),
        };
        let mut doc = object([("metadata.labels", from_labels(&labels))]);
        identify(&mut doc, &Kind::named(kind.name()), &set.namespace, &name);
        let mut spec = WorkloadSpec {
            paused: false,
            strategy: crate::api::Strategy::OnDelete,
            ..(*set.spec).clone()
        };
        if kind == SetKind::ReplicaSet {
            doc.put("spec.template", set.template.doc.clone());
            doc.put("spec.template.metadata.labels", from_labels(&labels));
            doc.put("spec.selector", source.at("spec.selector").clone());
            doc.put_key("spec.selector.matchLabels", HASH_LABEL, hash.as_str());
            spec.selector.0.push(Requirement::equals(HASH_LABEL, &hash));
        }
        let id = self.add_set(
            kind,
            doc,
            set.template.clone(),
            random::mix(set.seed, revision.into()),
        );
        let version = &mut self[id];
        (version.pod_labels, version.spec) = (Rc::new(labels), Rc::new(spec));
        (version.origin, version.generation) = (Some((workload, revision)), 1);
        self.set_version_owner(id, Some(workload));
        self.inherit(workload, id);
        id
    }

    /// Copies a workload's annotations and minReadySeconds to its newest version.
    pub fn inherit(&mut self, workload: SetId, version: SetId) {
        let (source, min_ready) = (
            self[self[workload].object].doc.clone(),
            self[workload].spec.min_ready,
        );
        let is_replica_set = self[version].kind == SetKind::ReplicaSet;
        let doc = self.doc_mut(self[version].object);
        for (key, value) in source
            .entries("metadata.annotations")
            .into_iter()
            .filter(|(key, _)| !is_bookkeeping(key))
        {
            doc.put_key("metadata.annotations", key, value.clone());
        }
        if is_replica_set {
            match source.at("spec.minReadySeconds") {
                Value::Null => drop(doc.take_at("spec.minReadySeconds")),
                seconds => doc.put("spec.minReadySeconds", seconds.clone()),
            }
            self.set_spec(
                version,
                WorkloadSpec {
                    min_ready,
                    ..(*self[version].spec).clone()
                },
            );
        }
    }

    pub fn renumber(&mut self, workload: SetId, version: SetId, revision: u32) {
        let was =
            Some(std::mem::replace(&mut self[version].revision, revision)).filter(|was| *was > 0);
        if let (Some(was), SetKind::ReplicaSet) = (was, self[version].kind) {
            let doc = self.doc_mut(self[version].object);
            let earlier = doc.at("metadata.annotations")[REVISION_HISTORY].owned("");
            let mut history = format!("{earlier},{was}");
            while history.starts_with(',') || history.len() > 2000 {
                history.drain(..=history.find(',').unwrap_or(history.len() - 1));
            }
            doc.put_key("metadata.annotations", REVISION_HISTORY, history);
        }
        self.record(Fact::Revised {
            workload,
            version,
            revision,
            was,
        });
    }

    pub fn set_version_owner(&mut self, version: SetId, owner: Option<SetId>) {
        let pods: Vec<PodId> = self[version].pods.iter().copied().collect();
        if let Some(old) = std::mem::replace(&mut self[version].owner, owner) {
            Rc::make_mut(&mut self[old].versions).retain(|other| *other != version);
            self.agenda.enqueue(old);
        }
        if let Some(owner) = owner {
            let versions = Rc::make_mut(&mut self[owner].versions);
            versions.insert(versions.partition_point(|other| *other < version), version);
        }
        pods.into_iter()
            .for_each(|pod| self.set_pod_owner(pod, Some(version), Some(version)));
    }
}
