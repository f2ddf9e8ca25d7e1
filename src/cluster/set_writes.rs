//! Creating and updating sets, and giving versions to workloads.

use super::set::SyncState;
use super::writes::identify;
use super::{Cluster, Origin, Row, Set, Status, Tally, Target, Template, Wake};
use crate::api::{Json, Kind, Selector, SetKind};
use crate::model::{Change, Labels, Millis, PodId, SECOND, SetId, random};
use serde_json::Value;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A ReplicaSet or ControllerRevision for a workload's present template, as its controller wants it made.
pub struct NewVersion {
    pub kind: SetKind,
    pub name: String,
    pub origin: Origin,
    /// The store adds its kind, name and namespace.
    pub doc: Value,
    pub pod_labels: Labels,
    pub selector: Selector,
}

impl Cluster {
    /// Adds a set with no pods and no replicas, whose kind has not read its document yet.
    pub(super) fn add_set(
        &mut self,
        kind: SetKind,
        doc: Value,
        template: Rc<Template>,
        seed: u64,
    ) -> SetId {
        let id = SetId::at(self.sets.len());
        let policy = (self.policies)(kind);
        let doc = Rc::new(doc);
        let namespace = doc.text("metadata.namespace");
        let name = doc.text("metadata.name");

        // A set made again under the same name must not name its pods as the first did.
        let namesakes = self
            .sets
            .iter()
            .filter(|set| set.gone && &*set.name == name);
        let seed = random::mix(seed, namesakes.count() as u64);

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
            generation: 0,
            gone: false,
            seed,
            replicas: 0,
            template,
            pod_labels: Rc::new(doc.labels("spec.template.metadata.labels")),
            selector: Rc::new(Selector::read(doc.at("spec.selector"))),
            min_ready: 0,
            owner: None,
            versions: Rc::default(),
            revision: 0,
            origin: None,
            pods: BTreeSet::new(),
            pods_created: 0,
            tally: Tally::default(),
            active_by_node: Vec::new(),
            load: None,
            status: Status::default(),
            sync: SyncState {
                must_claim: true,
                ..SyncState::default()
            },
            policy,
            state: policy.new_state(),
        });

        if policy.watches_nodes() {
            self.node_watchers.push(id);
        }
        id
    }

    /// Takes in a document that differs from the one `before` it.
    pub(super) fn write_set(
        &mut self,
        id: SetId,
        doc: &Value,
        before: Option<&Value>,
        file: Option<&Rc<str>>,
    ) -> Change {
        let policy = self[id].policy;
        if !policy.has_controller() {
            return Change::Settings;
        }

        let old_template = self[id].template.clone();
        let template = self.intern(doc.at("spec.template"), file, Some(&old_template));
        let change = match before {
            None => Change::Created,
            Some(_) if template.hash != old_template.hash => Change::Template,
            Some(before) => change_beside_template(before, doc),
        };

        let set = &mut self[id];
        set.template = template;
        set.replicas = doc.number("spec.replicas");
        set.selector = Rc::new(Selector::read(doc.at("spec.selector")));
        if change == Change::Template {
            set.pod_labels = Rc::new(doc.labels("spec.template.metadata.labels"));
        }
        if before.is_none_or(|before| policy.starts_generation(before, doc)) {
            set.generation += 1;
        }
        let is_scaled =
            before.is_none_or(|before| before.at("spec.replicas") != doc.at("spec.replicas"));
        set.sync.is_rolling |= is_scaled || change == Change::Template;

        self.set_min_ready(
            id,
            Millis::from(doc.number("spec.minReadySeconds")) * SECOND,
        );
        self.note_move(self.workload_of(id));
        self.agenda.enqueue(id);
        policy.written(self, id, doc);
        for index in 0..self.autoscalers.len() {
            self.agenda.await_timer(Target::Autoscaler(index as u32));
        }
        change
    }

    /// Changes a set's `minReadySeconds`, and has its pods judged again by it.
    pub fn set_min_ready(&mut self, id: SetId, min_ready: Millis) {
        let set = &mut self.sets[id.index()];
        if set.min_ready == min_ready {
            return;
        }

        set.min_ready = min_ready;
        for pod in &set.pods {
            self.agenda
                .wake_by(Target::Pod(*pod), Wake::awaited(self.now));
        }
    }

    /// Stores a version, owned by the workload that made it. It has no revision number yet.
    pub fn add_version(&mut self, mut new: NewVersion) -> SetId {
        let workload = &self[new.origin.workload];
        let template = workload.template.clone();
        let seed = random::mix(workload.seed, new.origin.revision.into());
        identify(
            &mut new.doc,
            &Kind::named(new.kind.name()),
            &workload.namespace,
            &new.name,
        );

        let id = self.add_set(new.kind, new.doc, template, seed);
        let version = &mut self[id];
        version.pod_labels = Rc::new(new.pod_labels);
        version.selector = Rc::new(new.selector);
        version.origin = Some(new.origin);
        version.generation = 1;

        self.set_version_owner(id, Some(new.origin.workload));
        id
    }

    /// Gives a version, with its pods, to a workload or to nobody.
    pub fn set_version_owner(&mut self, version: SetId, owner: Option<SetId>) {
        self.leave_owner(version);
        self[version].owner = owner;
        if let Some(owner) = owner {
            let versions = Rc::make_mut(&mut self[owner].versions);
            versions.insert(versions.partition_point(|other| *other < version), version);
        }

        let pods: Vec<PodId> = self[version].pods.iter().copied().collect();
        for pod in pods {
            self.set_pod_owner(pod, Some(version), Some(version));
        }
    }

    /// Takes a version off its owner's list, and wakes that owner.
    pub(super) fn leave_owner(&mut self, version: SetId) {
        if let Some(owner) = self[version].owner {
            Rc::make_mut(&mut self[owner].versions).retain(|other| *other != version);
            self.agenda.enqueue(owner);
        }
    }

    /// Wakes a set to look for things to adopt or release.
    pub fn request_claim(&mut self, id: SetId) {
        self[id].sync.must_claim = true;
        self.agenda.enqueue(id);
    }

    /// After a move, the same wait as before is news again.
    pub(super) fn note_move(&mut self, workload: SetId) {
        self[workload].sync.last_move = self.now;
        self[workload].sync.recorded_wait = None;
    }
}

/// The most telling thing about an update that keeps the template.
fn change_beside_template(before: &Value, after: &Value) -> Change {
    let from = before.number("spec.replicas");
    let to = after.number("spec.replicas");
    match (before.flag("spec.paused"), after.flag("spec.paused")) {
        (false, true) => Change::Paused,
        (true, false) => Change::Resumed,
        _ if from != to => Change::Scaled { from, to },
        _ => Change::Settings,
    }
}
