//! Nodes, and what runs on them.

use super::{Cluster, Pod, Row, Target, Template};
use crate::api::placement::Taint;
use crate::api::{Kind, Resources};
use crate::model::{Labels, Millis, NodeId, ObjectId};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Node {
    pub object: ObjectId,
    pub name: Rc<str>,
    pub labels: Rc<Labels>,
    /// Cordoning and failure add theirs here too.
    // SHIM: use taints(), added_taints(), add_taint(), remove_taints()
    pub taints: Vec<(Taint, Millis)>,
    pub cordoned: bool,
    /// Without an entry, CPU, memory and pods are unlimited, and any other resource is absent.
    pub allocatable: Rc<Resources>,
    pub requested: Resources,
    pub pod_count: u32,
    pub residents: Vec<Residents>,
    pub health: NodeHealth,
    pub gone: bool,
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
    pub active: u32,
}

/// The domains that one label divides the nodes into.
pub struct Topology {
    pub domains: usize,
    pub of_node: Vec<Option<u32>>,
}

impl Residents {
    pub fn is_like(&self, labels: &Rc<Labels>, template: &Rc<Template>) -> bool {
        Rc::ptr_eq(&self.labels, labels) && Rc::ptr_eq(&self.template, template)
    }
}

/// A node's taint, and since when the node has had it.
#[derive(Clone, Copy)]
pub struct AddedTaint<'a> {
    pub taint: &'a Taint,
    pub since: Millis,
}

impl Node {
    pub fn taints(&self) -> impl Iterator<Item = &Taint> + Clone {
        self.taints.iter().map(|(taint, _)| taint)
    }

    pub fn added_taints(&self) -> impl Iterator<Item = AddedTaint<'_>> + Clone {
        self.taints.iter().map(|(taint, since)| AddedTaint {
            taint,
            since: *since,
        })
    }

    pub fn add_taint(&mut self, taint: Taint, now: Millis) {
        self.taints.push((taint, now));
    }

    pub fn remove_taints(&mut self, goes: impl Fn(&Taint) -> bool) {
        self.taints.retain(|(taint, _)| !goes(taint));
    }

    pub fn capacity(&self, resource: &str) -> Option<i64> {
        let unlimited = ["cpu", "memory", "pods", "ephemeral-storage"].contains(&resource);
        self.allocatable
            .get(resource)
            .copied()
            .or(if unlimited { None } else { Some(0) })
    }

    pub fn has_taint(&self, key: &str, effect: &str) -> bool {
        self.taints
            .iter()
            .any(|(taint, _)| taint.key == key && taint.effect == effect)
    }

    /// Counts a pod in, or with a `sign` of -1 out.
    pub(super) fn host(&mut self, pod: &Pod, labels: &Rc<Labels>, active: bool, sign: i32) {
        self.requested.add(&pod.template.spec.requests, sign.into());
        self.pod_count = self.pod_count.wrapping_add_signed(sign);
        let alike = |group: &Residents| group.is_like(labels, &pod.template);
        let index = self.residents.iter().position(alike).unwrap_or_else(|| {
            let (namespace, labels, template) =
                (pod.namespace.clone(), labels.clone(), pod.template.clone());
            self.residents.push(Residents {
                namespace,
                labels,
                template,
                pods: 0,
                active: 0,
            });
            self.residents.len() - 1
        });
        let group = &mut self.residents[index];
        group.pods = group.pods.wrapping_add_signed(sign);
        group.active = group
            .active
            .wrapping_add_signed(if active { sign } else { 0 });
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
        self.nodes.push(Node {
            object,
            name: self[object].name.clone(),
            labels: labels.into(),
            taints: taints.into_iter().map(|taint| (taint, self.now)).collect(),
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

    pub fn update_node(&mut self, id: NodeId, change: &mut dyn FnMut(&mut Node)) {
        change(&mut self.nodes[id.index()]);
        self.node_changed(id);
        self.agenda.no_later_than(Target::Node(id), self.now, true);
    }

    pub fn topology(&self, label: &str) -> Rc<Topology> {
        if let Some(known) = self.topologies.borrow().get(label) {
            return known.clone();
        }
        let (mut numbers, mut of_node) = (BTreeMap::<&str, u32>::default(), Vec::new());
        for node in &self.nodes {
            let name = node.labels.value(label).filter(|_| !node.gone);
            let number =
                name.map(|name| numbers.get(name).copied().unwrap_or(numbers.len() as u32));
            numbers.extend(name.zip(number));
            of_node.push(number);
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
        self.topologies.take();
        self.scheduler_due = true;
        for set in &self.daemon_sets {
            self.sets[set.index()]
                .notes
                .slots
                .touched_slots
                .push(id.index());
            self.agenda.enqueue(*set);
        }
    }
}
