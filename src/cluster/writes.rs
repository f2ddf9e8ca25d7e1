//! Creating and updating objects from admitted documents.

use super::pod::deletion_cost;
use super::{Autoscaler, Cluster, Object, Pod, Ref, Row, Target, Wake, object};
use crate::api::{Json, Kind, SetKind};
use crate::model::{Change, Fact, Labels, ObjectId, PodEvent, PodId, PodRefusal, limits, random};
use serde_json::{Value, json};
use std::rc::Rc;

const FIRST_NODE_PORT: u64 = 30_000;
const NODE_PORTS: u64 = 2768;

/// Why a valid document was not stored.
#[derive(Debug)]
pub enum WriteRefusal {
    Pod(PodRefusal),
    TooManyNodes,
}

impl Cluster {
    /// Stores an admitted document over `live`, or as a new object. `file` is where it came from.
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
        if kind.is("Service") {
            assign_addresses(id, &mut doc);
        }

        let before = live.map(|live| self.document(live));
        let mut change = Change::Unchanged;
        if before.as_ref() != Some(&doc) {
            change = self.write_row(id, &doc, before.as_ref(), file);
            Rc::make_mut(&mut self.objects[id.index()]).doc = Rc::new(doc);
        }

        self.record_write(id, change, file);
        Ok(change)
    }

    /// Brings an object's typed row up to date, and wakes whoever watches it.
    fn write_row(
        &mut self,
        id: ObjectId,
        doc: &Value,
        before: Option<&Value>,
        file: Option<&Rc<str>>,
    ) -> Change {
        match self[id].row {
            Row::Set(set) => return self.write_set(set, doc, before, file),
            Row::Node(node) => self.write_node(node, doc),
            Row::Autoscaler(index) => {
                self.agenda
                    .wake_by(Target::Autoscaler(index), Wake::awaited(self.now));
            }
            // It may be the claim, account or quota that a pod has been waiting for.
            Row::None => {
                self.scheduler_due = true;
                self.await_retries();
            }
        }

        match before {
            None => Change::Created,
            Some(_) => Change::Settings,
        }
    }

    pub(super) fn record_write(
        &mut self,
        object: ObjectId,
        change: Change,
        file: Option<&Rc<str>>,
    ) {
        self.record(Fact::Wrote {
            object,
            set: self[object].set(),
            change,
            doc: self[object].doc.clone(),
            file: file.cloned(),
        });
    }

    /// The stored document, for a controller to change. That wakes nobody.
    pub fn doc_mut(&mut self, id: ObjectId) -> &mut Value {
        let object = Rc::make_mut(&mut self.objects[id.index()]);
        Rc::make_mut(&mut object.doc)
    }

    /// Creates an object that the cluster itself makes, and that needs no admission.
    pub fn create_plain(&mut self, kind: &str, namespace: &str, name: &str, mut doc: Value) {
        let kind = Kind::named(kind);
        identify(&mut doc, &kind, namespace, name);
        self.add_object(kind.clone(), namespace, name, Rc::new(doc), Row::None);
        if kind.is("Namespace") {
            self.create_default_account(name);
        }
    }

    fn create_default_account(&mut self, namespace: &str) {
        self.create_plain("ServiceAccount", namespace, "default", json!({}));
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
        Rc::make_mut(&mut self.names).insert(object::key(&kind, namespace, name), id);
        self.objects.push(Rc::new(Object {
            kind,
            namespace: namespace.into(),
            name: name.into(),
            doc,
            created: self.now,
            gone: false,
            row,
        }));
        id
    }

    /// Makes an empty object and its row, for `write` to fill.
    fn create(&mut self, kind: &Rc<Kind>, doc: &Value, file: Option<&Rc<str>>) -> ObjectId {
        let namespace = doc.text("metadata.namespace");
        let name = doc.text("metadata.name");

        if kind.is("Node") {
            let node = self.add_node(name, Labels::default(), Rc::default(), Vec::new());
            return self[node].object;
        }
        if let Some(set_kind) = SetKind::of(kind) {
            let template = self.intern(doc.at("spec.template"), file, None);
            let set = self.add_set(set_kind, doc.clone(), template, random::hash(name));
            return self[set].object;
        }
        if kind.is("HorizontalPodAutoscaler") {
            let row = Row::Autoscaler(self.autoscalers.len() as u32);
            let id = self.add_object(kind.clone(), namespace, name, Rc::default(), row);
            self.autoscalers.push(Autoscaler::new(id));
            return id;
        }

        let id = self.add_object(kind.clone(), namespace, name, Rc::default(), Row::None);
        if kind.is("ResourceQuota") {
            self.quotas.push(id);
        } else if kind.is("Namespace") {
            self.create_default_account(name);
        }
        id
    }

    fn create_bare_pod(
        &mut self,
        doc: &Value,
        file: Option<&Rc<str>>,
    ) -> Result<Change, WriteRefusal> {
        let template = self.intern(&json!({"spec": doc.at("spec")}), file, None);
        let pod = Pod::new(
            doc.text("metadata.namespace").into(),
            doc.text("metadata.name").into(),
            template,
            Rc::new(doc.labels("metadata.labels")),
            self.now,
        );

        let id = self.add_pod(pod).map_err(WriteRefusal::Pod)?;
        self.write_pod(id, doc);
        self.record_pod(id, PodEvent::Created { by: None });
        Ok(Change::Created)
    }

    /// Only a pod's labels and annotations can change.
    fn write_pod(&mut self, id: PodId, doc: &Value) -> Change {
        if self.document(Ref::Pod(id)) == *doc {
            return Change::Unchanged;
        }

        let labels = doc.labels("metadata.labels");
        let annotations = Rc::new(doc.labels("metadata.annotations"));
        self.update_pod(id, &mut |pod| {
            // Nodes group pods by the address of their labels, so equal labels must keep theirs.
            if pod.all_labels() != labels && *pod.labels != labels {
                pod.labels = Rc::new(labels.clone());
            }
            pod.deletion_cost = deletion_cost(&annotations);
            pod.annotations = Some(annotations.clone());
        });
        Change::Settings
    }
}

/// Gives a Service its cluster IP and node ports. They follow from its identity, so an update keeps them.
fn assign_addresses(id: ObjectId, doc: &mut Value) {
    let service_type = doc.owned("spec.type");
    if service_type != "ExternalName" {
        let address = format!("10.96.{}.{}", 1 + id.0 / 250 % 250, 1 + id.0 % 250);
        doc.default_to("spec.clusterIP", address);
        doc.put("spec.clusterIPs", vec![doc.owned("spec.clusterIP")]);
    }

    let has_node_ports = service_type == "NodePort" || service_type == "LoadBalancer";
    for (index, port) in (0..).zip(doc.list_mut("spec.ports")) {
        if has_node_ports {
            let offset = random::mix(id.0.into(), index) % NODE_PORTS;
            port.default_to("nodePort", FIRST_NODE_PORT + offset);
        } else {
            port.take_at("nodePort");
        }
    }
}

/// Writes the fields that say which object a document is.
pub(super) fn identify(doc: &mut Value, kind: &Kind, namespace: &str, name: &str) {
    doc.put("apiVersion", kind.versions[0].as_str());
    doc.put("kind", kind.name.as_str());
    doc.put("metadata.name", name);
    if kind.namespaced {
        doc.put("metadata.namespace", namespace);
    }
}
