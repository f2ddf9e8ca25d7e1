//! Creating and updating objects from admitted documents.

use super::documents::{DESIRED_REPLICAS, MAX_REPLICAS};
use super::pod::DELETION_COST;
use super::{Autoscaler, Cluster, Object, Pod, REVISION, Ref, Row, Set, Target};
use crate::api::json::object;
use crate::api::placement::{Taint, UNSCHEDULABLE};
use crate::api::{Json, Kind, SetKind, WorkloadSpec, quantity};
use crate::model::{
    Change, Fact, Labels, NodeId, ObjectId, PodEvent, PodId, PodRefusal, SetId, limits, random,
};
use serde_json::Value;
use std::rc::Rc;

/// Why a valid document was not stored.
#[derive(Debug)]
pub enum WriteRefusal {
    Pod(PodRefusal),
    TooManyNodes,
}

impl Cluster {
    /// Stores an admitted document over `live`, or as a new object. The error is the API server's refusal.
    pub fn write(
        &mut self,
        kind: &Rc<Kind>,
        mut doc: Value,
        live: Option<Ref>,
        file: Option<&Rc<str>>,
    ) -> Result<Change, WriteRefusal> {
        let id = match live {
            Some(Ref::Pod(pod)) => return Ok(self.write_pod(pod, &doc)),
            Some(Ref::Object(id)) => id,
            None if kind.is("Pod") => return self.create_bare_pod(&doc, file),
            None if kind.is("Node") && self.nodes.len() >= limits::NODES => {
                return Err(WriteRefusal::TooManyNodes);
            }
            None => self.create(kind, &doc, file),
        };
        let before = live.map(|live| self.document(live));
        if kind.is("Service") {
            self.assign_addresses(id, &mut doc);
        }
        let mut change = match &before {
            None => Change::Created,
            Some(before) if *before == doc => Change::Unchanged,
            Some(_) => Change::Settings,
        };
        if change != Change::Unchanged {
            match self[id].row {
                Row::Set(set) => change = self.write_set(set, &doc, before.as_ref(), file),
                Row::Node(node) => self.write_node(node, &doc),
                Row::Autoscaler(index) => {
                    self.agenda
                        .no_later_than(Target::Autoscaler(index), self.now, true)
                }
                Row::None => (self.scheduler_due, ()) = (true, self.await_retries()),
            }
            Rc::make_mut(&mut self.objects[id.index()]).doc = Rc::new(doc);
        }
        self.record_write(id, change, file);
        Ok(change)
    }

    pub(super) fn record_write(
        &mut self,
        object: ObjectId,
        change: Change,
        file: Option<&Rc<str>>,
    ) {
        let (set, doc) = (self[object].set(), self[object].doc.clone());
        self.record(Fact::Wrote {
            object,
            set,
            change,
            doc,
            file: file.cloned(),
        });
    }

    /// Creates an object that the cluster itself makes, and that needs no admission.
    pub fn create_plain(&mut self, kind: &str, namespace: &str, name: &str, mut doc: Value) {
        let kind = Kind::named(kind);
        identify(&mut doc, &kind, namespace, name);
        self.add_object(kind.clone(), namespace, name, Rc::new(doc), Row::None);
        if kind.is("Namespace") {
            self.create_plain("ServiceAccount", name, "default", object([]));
        }
    }

    pub(super) fn add_object(
        &mut self,
        kind: Rc<Kind>,
        namespace: &str,
        name: &str,
        doc: Rc<Value>,
        row: Row,
    ) -> ObjectId {
        let id = ObjectId::at(self.objects.len());
        Rc::make_mut(&mut self.names).insert(super::object::key(&kind, namespace, name), id);
        let (namespace, name) = (namespace.into(), name.into());
        self.objects.push(Rc::new(Object {
            kind,
            namespace,
            name,
            doc,
            created: self.now,
            gone: false,
            row,
        }));
        id
    }

    fn create(&mut self, kind: &Rc<Kind>, doc: &Value, file: Option<&Rc<str>>) -> ObjectId {
        let (namespace, name) = (doc.text("metadata.namespace"), doc.text("metadata.name"));
        if kind.is("Node") {
            let node = self.add_node(name, Labels::default(), Rc::default(), Vec::new());
            return self[node].object;
        } else if let Some(set_kind) = SetKind::of(kind) {
            let template = self.intern(doc.at("spec.template"), file, None);
            let set = self.add_set(set_kind, doc.clone(), template, random::hash(name));
            return self[set].object;
        }
        let is_autoscaler = kind.is("HorizontalPodAutoscaler");
        let row = if is_autoscaler {
            Row::Autoscaler(self.autoscalers.len() as u32)
        } else {
            Row::None
        };
        let id = self.add_object(kind.clone(), namespace, name, Rc::default(), row);
        if is_autoscaler {
            self.autoscalers.push(Autoscaler {
                object: id,
                recommendations: Vec::new(),
                changes: Vec::new(),
                utilisation: None,
            });
        } else if kind.is("ResourceQuota") {
            self.quotas.push(id);
        } else if kind.is("Namespace") {
            self.create_plain("ServiceAccount", name, "default", object([]));
        }
        id
    }

    pub(super) fn add_set(
        &mut self,
        kind: SetKind,
        doc: Value,
        template: Rc<super::Template>,
        seed: u64,
    ) -> SetId {
        let (id, doc) = (SetId::at(self.sets.len()), Rc::new(doc));
        let (namespace, name) = (doc.text("metadata.namespace"), doc.text("metadata.name"));
        // A set made again under the same name must not name its pods as the first did.
        let incarnation = self
            .sets
            .iter()
            .filter(|set| set.gone && &*set.name == name)
            .count();
        let object = self.add_object(
            Kind::named(kind.name()),
            namespace,
            name,
            doc.clone(),
            Row::Set(id),
        );
        self.sets.push(Set {
            kind,
            object,
            namespace: self[object].namespace.clone(),
            name: self[object].name.clone(),
            spec: Rc::new(WorkloadSpec::read(kind, &doc)),
            replicas: 0,
            pod_labels: Rc::new(doc.labels("spec.template.metadata.labels")),
            template,
            generation: 0,
            gone: false,
            seed: random::mix(seed, incarnation as u64),
            owner: None,
            versions: Rc::default(),
            pods: Default::default(),
            pods_created: 0,
            tally: Default::default(),
            crowd: Vec::new(),
            revision: 0,
            origin: None,
            sized_for: None,
            status: Default::default(),
            notes: Default::default(),
        });
        self[id].notes.must_claim = true;
        if kind == SetKind::DaemonSet {
            self.daemon_sets.push(id);
        }
        id
    }

    fn write_set(
        &mut self,
        id: SetId,
        doc: &Value,
        before: Option<&Value>,
        file: Option<&Rc<str>>,
    ) -> Change {
        let old = self[id].template.clone();
        let kind = self[id].kind;
        if kind == SetKind::ControllerRevision {
            return Change::Settings;
        }
        let template = self.intern(doc.at("spec.template"), file, Some(&old));
        let (spec, replicas, set) = (
            WorkloadSpec::read(kind, doc),
            doc.number("spec.replicas"),
            &mut self[id],
        );
        let change = match before {
            None => Change::Created,
            _ if template.hash != old.hash => Change::Template,
            _ if spec.paused != set.spec.paused => {
                if spec.paused {
                    Change::Paused
                } else {
                    Change::Resumed
                }
            }
            _ if replicas != set.replicas && kind != SetKind::DaemonSet => Change::Scaled {
                from: set.replicas,
                to: replicas,
            },
            _ => Change::Settings,
        };
        let differs = |path: &str| before.is_none_or(|before| before.at(path) != doc.at(path));
        set.generation += u32::from(
            differs("spec") || kind == SetKind::Deployment && differs("metadata.annotations"),
        );
        set.notes.rolling |=
            matches!(change, Change::Created | Change::Template) || differs("spec.replicas");
        set.notes.slots = Default::default();
        if kind == SetKind::ReplicaSet {
            let annotated = |key: &str| {
                doc.at("metadata.annotations")[key]
                    .text("")
                    .parse::<u32>()
                    .ok()
            };
            set.revision = annotated(REVISION).unwrap_or(0).min(i32::MAX as u32);
            set.sized_for = annotated(DESIRED_REPLICAS).zip(annotated(MAX_REPLICAS));
        }
        if change == Change::Template {
            set.pod_labels = Rc::new(doc.labels("spec.template.metadata.labels"));
        }
        (set.template, set.replicas) = (template, replicas);
        self.set_spec(id, spec);
        self.moved(self.workload_of(id));
        self.agenda.enqueue(id);
        if kind == SetKind::ReplicaSet {
            self.invite_deployments(id);
        }
        (0..self.autoscalers.len())
            .for_each(|index| self.agenda.await_timer(Target::Autoscaler(index as u32)));
        change
    }

    /// Wakes the Deployments that own a ReplicaSet, or might want to.
    pub fn invite_deployments(&mut self, replica_set: SetId) {
        let near = |set: &Set| {
            set.kind == SetKind::Deployment && set.namespace == self[replica_set].namespace
        };
        for deployment in self
            .all_sets()
            .filter(|(_, set)| near(set))
            .map(|(id, _)| id)
            .collect::<Vec<_>>()
        {
            self[deployment].notes.must_claim = true;
            self.agenda.enqueue(deployment);
        }
    }

    pub(super) fn set_spec(&mut self, id: SetId, spec: WorkloadSpec) {
        if spec.min_ready != self[id].spec.min_ready {
            let (pods, now) = (&self.sets[id.index()].pods, self.now);
            pods.iter()
                .copied()
                .for_each(|pod| self.agenda.no_later_than(Target::Pod(pod), now, true));
        }
        self[id].spec = Rc::new(spec);
    }

    pub(super) fn doc_mut(&mut self, id: ObjectId) -> &mut Value {
        Rc::make_mut(&mut Rc::make_mut(&mut self.objects[id.index()]).doc)
    }

    fn write_node(&mut self, id: NodeId, doc: &Value) {
        let (now, cordoned) = (self.now, doc.flag("spec.unschedulable"));
        let mut taints: Vec<Taint> = doc.list("spec.taints").iter().map(Taint::read).collect();
        taints.retain(|taint| taint.key != UNSCHEDULABLE);
        taints.extend(cordoned.then(|| Taint::bare(UNSCHEDULABLE, "NoSchedule")));
        self.update_node(id, &mut |node| {
            let since = |taint: &Taint| {
                node.taints
                    .iter()
                    .find(|(old, _)| old == taint)
                    .map_or(now, |(_, since)| *since)
            };
            node.taints = taints
                .iter()
                .map(|taint| (taint.clone(), since(taint)))
                .collect();
            node.labels = Rc::new(doc.labels("metadata.labels"));
            node.allocatable = Rc::new(quantity::resources(doc.at("status.allocatable")));
            node.cordoned = cordoned;
        });
    }

    fn create_bare_pod(
        &mut self,
        doc: &Value,
        file: Option<&Rc<str>>,
    ) -> Result<Change, WriteRefusal> {
        let template = self.intern(&object([("spec", doc.at("spec").clone())]), file, None);
        let (namespace, name) = (
            doc.text("metadata.namespace").into(),
            doc.text("metadata.name").into(),
        );
        let id = self
            .add_pod(Pod::new(
                namespace,
                name,
                template,
                Rc::new(doc.labels("metadata.labels")),
                self.now,
            ))
            .map_err(WriteRefusal::Pod)?;
        self.write_pod(id, doc);
        self.record_pod(id, PodEvent::Created { by: None });
        Ok(Change::Created)
    }

    fn write_pod(&mut self, id: PodId, doc: &Value) -> Change {
        if self.document(Ref::Pod(id)) == *doc {
            return Change::Unchanged;
        }
        let (labels, annotations) = (
            doc.labels("metadata.labels"),
            Rc::new(doc.labels("metadata.annotations")),
        );
        self.update_pod(id, &mut |pod| {
            if pod.all_labels() != labels {
                pod.labels = Rc::new(labels.clone());
            }
            pod.deletion_cost = annotations
                .value(DELETION_COST)
                .and_then(|cost| cost.parse().ok())
                .unwrap_or(0);
            pod.annotations = Some(annotations.clone());
        });
        Change::Settings
    }

    /// Gives a Service its cluster IP and node ports. They follow from its identity, so an update keeps them.
    fn assign_addresses(&self, id: ObjectId, doc: &mut Value) {
        let kind = doc.owned("spec.type");
        if kind != "ExternalName" {
            doc.default_to(
                "spec.clusterIP",
                format!("10.96.{}.{}", 1 + id.0 / 250 % 250, 1 + id.0 % 250),
            );
            doc.put("spec.clusterIPs", vec![doc.owned("spec.clusterIP")]);
        }
        for (index, port) in (0..).zip(doc.list_mut("spec.ports")) {
            if kind == "NodePort" || kind == "LoadBalancer" {
                port.default_to("nodePort", 30_000 + random::mix(id.0.into(), index) % 2768);
            } else {
                port.take_at("nodePort");
            }
        }
    }
}

pub(super) fn identify(doc: &mut Value, kind: &Kind, namespace: &str, name: &str) {
    doc.put("apiVersion", kind.versions[0].as_str());
    doc.put("kind", kind.name.as_str());
    doc.put("metadata.name", name);
    if kind.namespaced {
        doc.put("metadata.namespace", namespace);
    }
}
