//! Nodes, and what runs on them.

use super::tally::Count;
use super::{Cluster, Pod, Row, Target, Template, Wake};
use crate::api::placement::{Effect, Taint, UNSCHEDULABLE};
use crate::api::{Json, Kind, Resources, quantity};
use crate::model::{Labels, Millis, NodeId, ObjectId, Standing};
use serde_json::Value;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Node {
    pub object: ObjectId,
    pub name: Rc<str>,
    pub labels: Rc<Labels>,
    /// Cordoning and failure add theirs here too.
    taints: Vec<StoredTaint>,
    pub cordoned: bool,
    /// Without an entry, CPU, memory and pods are unlimited, and any other resource is absent.
    pub allocatable: Rc<Resources>,
    pub requested: Resources,
    pub pod_count: u32,
    pub residents: Vec<Residents>,
    pub health: NodeHealth,
    pub gone: bool,
}

#[derive(Clone)]
struct StoredTaint {
    taint: Taint,
    since: Millis,
}

/// A node's taint, and since when the node has had it.
#[derive(Clone, Copy)]
pub struct AddedTaint<'a> {
    pub taint: &'a Taint,
    pub since: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeHealth {
    Ready,
    /// Dead, but Kubernetes has not noticed.
    Silent {
        since: Millis,
    },
    Unreachable,
}

/// The pods on a node that are alike to the scheduler.
#[derive(Clone)]
pub struct Residents {
    pub namespace: Rc<str>,
    pub labels: Rc<Labels>,
    pub template: Rc<Template>,
    pub pods: u32,
    /// Those of `pods` that are not terminating.
    pub active: u32,
}

/// The domains that one label divides the nodes into.
pub struct Topology {
    pub domains: usize,
    /// The number of each node's domain. `None` where it lacks the label.
    pub of_node: Vec<Option<u32>>,
}

impl Residents {
    pub fn is_like(&self, labels: &Rc<Labels>, template: &Rc<Template>) -> bool {
        Rc::ptr_eq(&self.labels, labels) && Rc::ptr_eq(&self.template, template)
    }
}

impl Node {
    /// In thousandths. `None` means that there is no limit.
    pub fn capacity(&self, resource: &str) -> Option<i64> {
        match self.allocatable.get(resource) {
            Some(amount) => Some(*amount),
            None if ["cpu", "memory", "pods", "ephemeral-storage"].contains(&resource) => None,
            None => Some(0),
        }
    }

    pub fn taints(&self) -> impl Iterator<Item = &Taint> + Clone {
        self.taints.iter().map(|stored| &stored.taint)
    }

    pub fn added_taints(&self) -> impl Iterator<Item = AddedTaint<'_>> + Clone {
        self.taints.iter().map(|stored| AddedTaint {
            taint: &stored.taint,
            since: stored.since,
        })
    }

    pub fn add_taint(&mut self, taint: Taint, now: Millis) {
        self.taints.push(StoredTaint { taint, since: now });
    }

    pub fn remove_taints(&mut self, goes: impl Fn(&Taint) -> bool) {
        self.taints.retain(|stored| !goes(&stored.taint));
    }

    /// A taint that it already had keeps its age.
    fn replace_taints(&mut self, taints: &[Taint], now: Millis) {
        let old = std::mem::take(&mut self.taints);
        for taint in taints {
            let same = old.iter().find(|stored| stored.taint == *taint);
            self.add_taint(taint.clone(), same.map_or(now, |stored| stored.since));
        }
    }

    /// Counts a pod in or out, as one with these labels and this standing.
    pub(super) fn count(
        &mut self,
        pod: &Pod,
        labels: &Rc<Labels>,
        standing: Standing,
        count: Count,
    ) {
        self.requested
            .add(&pod.template.spec.requests, count.sign());
        count.apply(&mut self.pod_count);

        let alike = self
            .residents
            .iter()
            .position(|group| group.is_like(labels, &pod.template));
        let index = alike.unwrap_or(self.residents.len());
        if alike.is_none() {
            self.residents.push(Residents {
                namespace: pod.namespace.clone(),
                labels: labels.clone(),
                template: pod.template.clone(),
                pods: 0,
                active: 0,
            });
        }

        let group = &mut self.residents[index];
        count.apply(&mut group.pods);
        count.apply_if(standing != Standing::Terminating, &mut group.active);
        if group.pods == 0 {
            self.residents.swap_remove(index);
        }
    }
}

impl Cluster {
    pub fn add_node(
        &mut self,
        name: &str,
        labels: Labels,
        allocatable: Rc<Resources>,
        taints: Vec<Taint>,
    ) -> NodeId {
        let id = NodeId::at(self.nodes.len());
        let object = self.add_object(Kind::named("Node"), "", name, Rc::default(), Row::Node(id));
        let since = self.now;
        self.nodes.push(Node {
            object,
            name: self[object].name.clone(),
            labels: labels.into(),
            taints: taints
                .into_iter()
                .map(|taint| StoredTaint { taint, since })
                .collect(),
            cordoned: false,
            allocatable,
            requested: Resources::default(),
            pod_count: 0,
            residents: Vec::new(),
            health: NodeHealth::Ready,
            gone: false,
        });

        self.node_changed(id);
        id
    }

    /// Changes a node, and wakes all that depends on it.
    pub fn update_node(&mut self, id: NodeId, change: &mut dyn FnMut(&mut Node)) {
        change(&mut self.nodes[id.index()]);
        self.node_changed(id);
        self.agenda
            .wake_by(Target::Node(id), Wake::awaited(self.now));
    }

    pub(super) fn write_node(&mut self, id: NodeId, doc: &Value) {
        let now = self.now;
        let cordoned = doc.flag("spec.unschedulable");

        // This taint follows `spec.unschedulable`, whatever the document says.
        let mut taints: Vec<Taint> = doc.list("spec.taints").iter().map(Taint::read).collect();
        taints.retain(|taint| taint.key != UNSCHEDULABLE);
        if cordoned {
            taints.push(Taint::new(UNSCHEDULABLE, Effect::NoSchedule));
        }

        self.update_node(id, &mut |node| {
            node.replace_taints(&taints, now);
            node.labels = Rc::new(doc.labels("metadata.labels"));
            node.allocatable = Rc::new(quantity::resources(doc.at("status.allocatable")));
            node.cordoned = cordoned;
        });
    }

    pub fn topology(&self, label: &str) -> Rc<Topology> {
        if let Some(known) = self.topologies.borrow().get(label) {
            return known.clone();
        }

        let mut numbers: HashMap<&str, u32> = HashMap::new();
        let mut of_node = Vec::new();
        for node in &self.nodes {
            let domain = node.labels.value(label).filter(|_| !node.gone);
            let unused = numbers.len() as u32;
            of_node.push(domain.map(|domain| *numbers.entry(domain).or_insert(unused)));
        }

        let topology = Rc::new(Topology {
            domains: numbers.len(),
            of_node,
        });
        self.topologies
            .borrow_mut()
            .insert(label.to_owned(), topology.clone());
        topology
    }

    fn node_changed(&mut self, id: NodeId) {
        self.topologies.get_mut().clear();
        self.scheduler_due = true;
        for watcher in self.node_watchers.clone() {
            let policy = self[watcher].policy;
            policy.node_changed(self, watcher, id);
        }
    }
}
