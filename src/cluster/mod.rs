//! The object store and its indexes. Every write goes through it, and wakes whoever watches what changed.
//!
//! It knows no kind of workload from another. Where they differ, it asks the kind's [`Policy`].

mod admission;
pub mod agenda;
mod container;
mod deletion;
mod documents;
mod node;
mod object;
mod pod;
mod pod_indexes;
mod pod_writes;
mod policy;
mod set;
mod set_writes;
mod tally;
mod template;
mod writes;

pub use admission::Usage;
pub use agenda::{Agenda, Target, Wake};
pub use container::{Container, Exit, Phase, Prober};
pub use deletion::Cascade;
pub use documents::{CHANGE_CAUSE, HASH_LABEL, LAST_APPLIED, holds_a_copy};
pub use node::{AddedTaint, Node, NodeHealth, Residents, Topology};
pub use object::{Autoscaler, Object, Recommendation, Ref, Row, ScaleEvent};
pub use pod::{Birth, Deletion, Naming, Pod};
pub use pod_writes::Seat;
pub use policy::{PodChange, Policies, Policy};
pub use set::{Condition, Origin, Set, Status};
pub use set_writes::NewVersion;
pub use tally::Tally;
pub use template::{Behaviours, Template};
pub use writes::WriteRefusal;

use crate::api::{Json, Kind, SetKind};
use crate::model::{Entry, Fact, Labels, Millis, NodeId, ObjectId, PodEvent, PodId, SetId};
use serde_json::json;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

/// Rows are never removed from its tables, only marked as gone, so an id stays valid for a whole run.
#[derive(Clone)]
pub struct Cluster {
    pub now: Millis,
    /// How many units of work the run has done.
    pub tick: u32,
    pub agenda: Agenda,
    /// Facts not yet taken by whoever runs the cluster.
    pub log: Vec<Entry>,
    pub behaviours: Rc<Behaviours>,
    policies: Policies,

    pub objects: Vec<Rc<Object>>,
    pub sets: Vec<Set>,
    pub pods: Vec<Rc<Pod>>,
    pub nodes: Vec<Node>,
    pub autoscalers: Vec<Autoscaler>,

    pub live_pods: u32,
    /// Pods without a node.
    pub unscheduled: Vec<PodId>,
    /// Whether anything happened that could give one of those a node.
    pub scheduler_due: bool,
    /// Whether any pod may forbid others to share its domain. If none does, scheduling skips that check.
    pub has_anti_affinity: bool,
    /// Pods that mount each single-node claim, by `namespace/name`.
    pub mounts: HashMap<String, Vec<PodId>>,
    pub awaiting_volumes: Vec<PodId>,
    /// Pods without an owner.
    pub orphans: BTreeSet<PodId>,
    /// Workloads whose wait is recorded if it outlasts this instant.
    pub pending_waits: Vec<SetId>,

    names: Rc<BTreeMap<String, ObjectId>>,
    templates: HashMap<u64, Rc<Template>>,
    /// By namespace.
    usage: HashMap<Rc<str>, Usage>,
    /// By label, worked out when first asked for after a node has changed.
    topologies: RefCell<HashMap<String, Rc<Topology>>>,
    quotas: Vec<ObjectId>,
    node_watchers: Vec<SetId>,
    /// Sets whose last attempt to create a pod was refused.
    refused: BTreeSet<SetId>,
}

impl Cluster {
    /// A cluster with the objects that every new one has, and no nodes.
    pub fn new(behaviours: Rc<Behaviours>, policies: Policies) -> Self {
        let mut cluster = Self {
            now: 0,
            tick: 0,
            agenda: Agenda::default(),
            log: Vec::new(),
            behaviours,
            policies,
            objects: Vec::new(),
            sets: Vec::new(),
            pods: Vec::new(),
            nodes: Vec::new(),
            autoscalers: Vec::new(),
            live_pods: 0,
            unscheduled: Vec::new(),
            scheduler_due: false,
            has_anti_affinity: false,
            mounts: HashMap::new(),
            awaiting_volumes: Vec::new(),
            orphans: BTreeSet::new(),
            pending_waits: Vec::new(),
            names: Rc::default(),
            templates: HashMap::new(),
            usage: HashMap::new(),
            topologies: RefCell::default(),
            quotas: Vec::new(),
            node_watchers: Vec::new(),
            refused: BTreeSet::new(),
        };

        for namespace in ["default", "kube-node-lease", "kube-public", "kube-system"] {
            cluster.create_plain("Namespace", "", namespace, json!({}));
        }
        let api_service = json!({
            "spec": {
                "clusterIP": "10.96.0.1",
                "type": "ClusterIP",
                "ports": [{"name": "https", "port": 443, "protocol": "TCP"}],
            },
        });
        cluster.create_plain("Service", "default", "kubernetes", api_service);
        cluster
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

    /// Sets the CPU that all of a workload's pods use together, which is what an autoscaler sees.
    pub fn set_load(&mut self, workload: SetId, millicores: u64) {
        self[workload].load = Some(millicores);
    }

    /// The live object or pod of that name.
    pub fn find(&self, kind: &Kind, namespace: &str, name: &str) -> Option<Ref> {
        if !kind.is("Pod") {
            let id = self.names.get(&object::key(kind, namespace, name))?;
            return Some(Ref::Object(*id));
        }

        // The stem rules most pods out before their name has to be built.
        let (id, _) = self.all_pods().find(|(_, pod)| {
            name.starts_with(&*pod.stem) && &*pod.namespace == namespace && pod.name() == name
        })?;
        Some(Ref::Pod(id))
    }

    pub fn object_named(&self, kind: &str, namespace: &str, name: &str) -> Option<&Object> {
        let key = object::key(&Kind::named(kind), namespace, name);
        self.names.get(&key).map(|id| &self[*id])
    }

    pub fn set_named(&self, kind: SetKind, namespace: &str, name: &str) -> Option<SetId> {
        self.object_named(kind.name(), namespace, name)?.set()
    }

    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        match self.object_named("Node", "", name)?.row {
            Row::Node(node) => Some(node),
            _ => None,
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

    /// Those that are not gone, terminating ones included.
    pub fn all_pods(&self) -> impl Iterator<Item = (PodId, &Pod)> {
        self.pods
            .iter()
            .enumerate()
            .filter(|(_, pod)| !pod.gone)
            .map(|(index, pod)| (PodId::at(index), &**pod))
    }

    /// Those that are not gone.
    pub fn all_sets(&self) -> impl Iterator<Item = (SetId, &Set)> {
        self.sets
            .iter()
            .enumerate()
            .filter(|(_, set)| !set.gone)
            .map(|(index, set)| (SetId::at(index), set))
    }

    /// Those that are not gone.
    pub fn all_nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| !node.gone)
            .map(|(index, node)| (NodeId::at(index), node))
    }

    /// The live sets that pass a test, as ids, so that the caller can go on to change them.
    pub fn sets_where(&self, test: impl Fn(&Set) -> bool) -> Vec<SetId> {
        self.all_sets()
            .filter(|(_, set)| test(set))
            .map(|(id, _)| id)
            .collect()
    }

    /// The set at the top of a chain of owners.
    pub fn workload_of(&self, set: SetId) -> SetId {
        self[set].owner.unwrap_or(set)
    }

    /// The version whose template the workload asks for now, if it exists yet.
    pub fn newest_version(&self, workload: SetId) -> Option<SetId> {
        self.version_with(workload, &self[workload].template)
    }

    /// The workload's version that keeps a template.
    pub fn version_with(&self, workload: SetId, template: &Template) -> Option<SetId> {
        let mut versions = self[workload].versions.iter().copied();
        versions.find(|version| self[*version].template.hash == template.hash)
    }

    /// Every pod of a workload, terminating ones included, oldest first within each owner.
    pub fn pods_of(&self, workload: SetId) -> Vec<PodId> {
        std::iter::once(&workload)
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

/// Controllers keep their own state and status on a set. Pods and nodes change only through the store.
impl IndexMut<SetId> for Cluster {
    fn index_mut(&mut self, id: SetId) -> &mut Set {
        &mut self.sets[id.index()]
    }
}
