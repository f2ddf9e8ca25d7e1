//! The object store and its indexes. Every write goes through it, and wakes whoever watches what changed.

mod admission;
pub mod agenda;
mod deletion;
mod documents;
mod node;
mod object;
mod pod;
mod pod_writes;
mod set;
mod slots;
mod template;
mod versions;
mod writes;

pub use admission::Usage;
pub use agenda::{Agenda, Target, Wake};
pub use deletion::Cascade;
pub use documents::{
    CHANGE_CAUSE, HASH_LABEL, LAST_APPLIED, REVISION, holds_a_copy, is_bookkeeping,
};
pub use node::{AddedTaint, Node, NodeHealth, Residents, Topology};
pub use object::{Autoscaler, Object, Ref, Row};
pub use pod::{Birth, Container, Deletion, Exit, Naming, Phase, Pod, Prober};
pub use set::{Condition, Origin, Progress, Set, Status, Tally};
pub use slots::Slots;
pub use template::{Behaviours, Template};
pub use writes::WriteRefusal;

use crate::api::json::object;
use crate::api::{Json, Kind, SetKind};
use crate::model::{Entry, Fact, Labels, Millis, NodeId, ObjectId, PodEvent, PodId, SetId};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Cluster {
    pub now: Millis,
    pub tick: u32,
    pub agenda: Agenda,
    /// Facts not yet taken by whoever runs the cluster.
    pub log: Vec<Entry>,
    pub objects: Vec<Rc<Object>>,
    pub sets: Vec<Set>,
    pub pods: Vec<Rc<Pod>>,
    pub nodes: Vec<Node>,
    pub autoscalers: Vec<Autoscaler>,
    pub live_pods: u32,
    /// Pods without a node, and whether anything happened that could give them one.
    pub unscheduled: Vec<PodId>,
    pub scheduler_due: bool,
    /// Whether any pod may forbid others to share its domain. If none does, scheduling skips that check.
    pub has_anti_affinity: bool,
    /// Pods that mount each single-node claim, by `namespace/name`, and those that wait for one.
    pub mounts: BTreeMap<String, Vec<PodId>>,
    pub awaiting_volumes: Vec<PodId>,
    pub orphans: BTreeSet<PodId>,
    /// Workloads whose wait may be worth telling once this instant is over.
    pub untold: Vec<SetId>,
    pub behaviours: Rc<Behaviours>,
    names: Rc<BTreeMap<String, ObjectId>>,
    templates: BTreeMap<u64, Rc<Template>>,
    usage: BTreeMap<Rc<str>, Usage>,
    /// By label, worked out when first asked for after a node has changed.
    topologies: std::cell::RefCell<BTreeMap<String, Rc<Topology>>>,
    quotas: Vec<ObjectId>,
    daemon_sets: Vec<SetId>,
    /// Sets whose last attempt to create a pod was refused.
    refused: BTreeSet<SetId>,
}

impl Cluster {
    // SHIM: use controllers::new_cluster
    pub fn new(behaviours: Rc<Behaviours>) -> Self {
        let mut cluster = Self {
            behaviours,
            ..Self::default()
        };
        for namespace in ["default", "kube-node-lease", "kube-public", "kube-system"] {
            cluster.create_plain("Namespace", "", namespace, object([]));
        }
        let port = object([
            ("name", "https".into()),
            ("port", 443.into()),
            ("protocol", "TCP".into()),
        ]);
        let spec = object([
            ("clusterIP", "10.96.0.1".into()),
            ("type", "ClusterIP".into()),
            ("ports", vec![port].into()),
        ]);
        cluster.create_plain("Service", "default", "kubernetes", object([("spec", spec)]));
        cluster.log.clear();
        cluster
    }

    /// Sets the CPU that all of a workload's pods use together, which is what an autoscaler sees.
    pub fn set_load(&mut self, workload: SetId, millicores: u64) {
        self[workload].notes.load = Some(millicores);
    }

    pub fn record(&mut self, fact: Fact) {
        self.log.push(Entry {
            tick: self.tick,
            at: self.now,
            fact,
        });
    }

    pub fn record_pod(&mut self, pod: PodId, event: PodEvent) {
        self.record(Fact::Pod { pod, event });
    }

    pub fn find(&self, kind: &Kind, namespace: &str, name: &str) -> Option<Ref> {
        if kind.is("Pod") {
            let is_it = |pod: &Pod| {
                name.starts_with(&*pod.stem) && &*pod.namespace == namespace && pod.name() == name
            };
            return self
                .all_pods()
                .find(|(_, pod)| is_it(pod))
                .map(|(id, _)| Ref::Pod(id));
        }
        self.names
            .get(&object::key(kind, namespace, name))
            .copied()
            .map(Ref::Object)
    }

    pub fn object_named(&self, kind: &str, namespace: &str, name: &str) -> Option<&Object> {
        self.names
            .get(&object::key(&Kind::named(kind), namespace, name))
            .map(|id| &self[*id])
    }

    pub fn set_named(&self, kind: SetKind, namespace: &str, name: &str) -> Option<SetId> {
        self.object_named(kind.name(), namespace, name)?.set()
    }

    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        if let Row::Node(node) = self.object_named("Node", "", name)?.row {
            Some(node)
        } else {
            None
        }
    }

    /// The live objects of a kind, by namespace and then name.
    pub fn objects_of(&self, kind: &Kind) -> Vec<ObjectId> {
        let prefix = format!("{} ", kind.qualified_plural());
        self.names
            .range(prefix.clone()..)
            .take_while(|(key, _)| key.starts_with(&prefix))
            .map(|(_, id)| *id)
            .collect()
    }

    pub fn all_pods(&self) -> impl Iterator<Item = (PodId, &Pod)> {
        self.pods
            .iter()
            .enumerate()
            .filter(|(_, pod)| !pod.gone)
            .map(|(index, pod)| (PodId::at(index), &**pod))
    }

    pub fn all_sets(&self) -> impl Iterator<Item = (SetId, &Set)> {
        self.sets
            .iter()
            .enumerate()
            .filter(|(_, set)| !set.gone)
            .map(|(index, set)| (SetId::at(index), set))
    }

    pub fn all_nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| !node.gone)
            .map(|(index, node)| (NodeId::at(index), node))
    }

    /// The set at the top of a chain of owners.
    pub fn workload_of(&self, set: SetId) -> SetId {
        self[set].owner.unwrap_or(set)
    }

    /// The version whose template the workload asks for now, if it exists yet.
    pub fn newest_version(&self, workload: SetId) -> Option<SetId> {
        let set = &self[workload];
        set.versions
            .iter()
            .copied()
            .find(|version| self[*version].template.hash == set.template.hash)
    }

    /// Every pod of a workload, terminating ones included, oldest first within each owner.
    pub fn pods_of(&self, workload: SetId) -> Vec<PodId> {
        [workload]
            .iter()
            .chain(self[workload].versions.iter())
            .flat_map(|set| self[*set].pods.iter().copied())
            .collect()
    }

    pub fn labels_of(&self, target: Ref) -> Labels {
        match target {
            Ref::Pod(pod) => self[pod].all_labels(),
            Ref::Object(id) => match self[id].row {
                Row::Node(node) => (*self[node].labels).clone(),
                _ => self[id].doc.labels("metadata.labels"),
            },
        }
    }

    pub fn is_gone(&self, target: Ref) -> bool {
        match target {
            Ref::Pod(pod) => self[pod].gone,
            Ref::Object(object) => self[object].gone,
        }
    }
}

macro_rules! table {
    ($id:ty, $row:ty, $table:ident) => {
        impl Index<$id> for Cluster {
            type Output = $row;

            fn index(&self, id: $id) -> &$row {
                &self.$table[id.index()]
            }
        }
    };
}

table!(ObjectId, Object, objects);
table!(SetId, Set, sets);
table!(PodId, Pod, pods);
table!(NodeId, Node, nodes);

/// Controllers keep their own notes and status on a set.
impl IndexMut<SetId> for Cluster {
    fn index_mut(&mut self, id: SetId) -> &mut Set {
        &mut self.sets[id.index()]
    }
}
