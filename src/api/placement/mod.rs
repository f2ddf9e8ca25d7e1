//! The parts of a pod's spec that say where it may run.

mod taint;

pub use taint::{Effect, NOT_READY, Taint, Toleration, UNREACHABLE, UNSCHEDULABLE};

use super::selector::Requirement;
use super::{Json, Selector};
use crate::model::{Labels, Millis, SECOND};
use serde_json::Value;

/// The key of an affinity's hard rules.
pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
/// The key of an affinity's soft rules.
pub const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
/// The label that makes each node a topology domain of its own.
pub const HOSTNAME: &str = "kubernetes.io/hostname";

/// How long a pod stays on a failed node unless its tolerations say otherwise.
const DEFAULT_TOLERATION: Millis = 300 * SECOND;
const MAX_WEIGHT: u32 = 100;

#[derive(Debug)]
pub struct Placement {
    /// Empty unless the spec names its node.
    pub node_name: String,
    pub node_selector: Selector,
    /// A node must match one of these, if there are any.
    pub node_terms: Vec<NodeTerm>,
    pub preferred_nodes: Vec<PreferredTerm>,
    pub tolerations: Vec<Toleration>,
    pub neighbours: Vec<NeighbourRule>,
    /// `TCP/80`.
    pub host_ports: Vec<String>,
}

/// One term of a node affinity.
#[derive(Debug)]
pub struct NodeTerm {
    pub labels: Selector,
    names: Selector,
}

/// A rule about the pods that share a topology domain with this one.
#[derive(Debug)]
pub struct NeighbourRule {
    pub wish: Wish,
    /// Without one, the rule counts no pod.
    pub selector: Option<Selector>,
    /// The node label whose values are the domains.
    pub topology: String,
    /// Empty for the pod's own.
    pub namespaces: Vec<String>,
    pub any_namespace: bool,
    /// `matchLabelKeys` names `pod-template-hash` or the like, so only pods of one version count.
    pub same_version: bool,
}

/// What a rule asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    /// Required pod affinity.
    Together,
    /// Required pod anti-affinity.
    Apart,
    /// A spread constraint with `DoNotSchedule`.
    Spread { max_skew: u32, min_domains: u32 },
    /// Each matching pod in the domain adds this to a node's score.
    Prefer(i64),
}

#[derive(Debug)]
pub struct PreferredTerm {
    /// Added to the score of a node that matches.
    pub weight: i64,
    pub term: NodeTerm,
}

/// A daemon's pod has more built-in tolerations than others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PodClass {
    Ordinary,
    Daemon,
}

impl Placement {
    /// From a pod's spec and labels.
    pub fn read(spec: &Value, labels: &Labels) -> Self {
        let node_affinity = spec.at("affinity.nodeAffinity");
        let required = node_affinity.at(REQUIRED).list("nodeSelectorTerms");
        let preferred = node_affinity
            .list(PREFERRED)
            .iter()
            .map(|item| PreferredTerm {
                weight: weight(item),
                term: NodeTerm::read(item.at("preference")),
            });

        Self {
            node_name: spec.owned("nodeName"),
            node_selector: Selector::from_map(spec.at("nodeSelector")),
            node_terms: required.iter().map(NodeTerm::read).collect(),
            preferred_nodes: preferred.collect(),
            tolerations: spec
                .list("tolerations")
                .iter()
                .map(Toleration::read)
                .collect(),
            neighbours: neighbour_rules(spec, labels),
            host_ports: host_ports(spec),
        }
    }

    /// Whether a node's name and labels satisfy `nodeName`, `nodeSelector` and required affinity.
    pub fn selects(&self, name: &str, labels: &Labels) -> bool {
        let terms = &self.node_terms;
        (self.node_name.is_empty() || self.node_name == name)
            && self.node_selector.matches(labels)
            && (terms.is_empty() || terms.iter().any(|term| term.matches(name, labels)))
    }

    /// The first toleration in the spec that covers a taint.
    pub fn toleration(&self, taint: &Taint) -> Option<&Toleration> {
        self.tolerations
            .iter()
            .find(|toleration| toleration.covers(taint))
    }

    /// Whether a taint lets a new pod onto its node.
    pub fn tolerates(&self, taint: &Taint, class: PodClass) -> bool {
        let is_built_in = if taint.is_node_failure() {
            taint.has_effect(Effect::NoExecute)
        } else {
            let key = &taint.key;
            let is_pressure = key.starts_with("node.kubernetes.io/") && key.ends_with("-pressure");
            class == PodClass::Daemon && (key == UNSCHEDULABLE || is_pressure)
        };
        is_built_in
            || taint.has_effect(Effect::PreferNoSchedule)
            || self.toleration(taint).is_some()
    }

    /// How long a running pod outlives a NoExecute taint. `None` is for ever.
    pub fn toleration_period(&self, taint: &Taint, class: PodClass) -> Option<Millis> {
        if taint.is_node_failure() && class == PodClass::Daemon {
            return None;
        }
        match self.toleration(taint) {
            Some(toleration) => toleration.lasts,
            None if taint.is_node_failure() => Some(DEFAULT_TOLERATION),
            None => Some(0),
        }
    }
}

fn weight(preferred: &Value) -> i64 {
    preferred.number("weight").min(MAX_WEIGHT).into()
}

fn neighbour_rules(spec: &Value, labels: &Labels) -> Vec<NeighbourRule> {
    let mut rules = Vec::new();
    for (path, wish, sign) in [
        ("affinity.podAffinity", Wish::Together, 1),
        ("affinity.podAntiAffinity", Wish::Apart, -1),
    ] {
        for term in spec.at(path).list(REQUIRED) {
            rules.push(NeighbourRule::read(term, wish, labels));
        }
        for item in spec.at(path).list(PREFERRED) {
            let wish = Wish::Prefer(sign * weight(item));
            rules.push(NeighbourRule::read(
                item.at("podAffinityTerm"),
                wish,
                labels,
            ));
        }
    }

    for constraint in spec.list("topologySpreadConstraints") {
        let wish = match constraint.text("whenUnsatisfiable") {
            "ScheduleAnyway" => Wish::Prefer(-i64::from(MAX_WEIGHT)),
            _ => Wish::Spread {
                max_skew: constraint.number("maxSkew"),
                min_domains: constraint.number("minDomains"),
            },
        };
        rules.push(NeighbourRule::read(constraint, wish, labels));
    }
    rules
}

fn host_ports(spec: &Value) -> Vec<String> {
    let key = if spec.flag("hostNetwork") {
        "containerPort"
    } else {
        "hostPort"
    };
    spec.list("containers")
        .iter()
        .flat_map(|container| container.list("ports"))
        .filter(|port| port.number(key) > 0)
        .map(|port| format!("{}/{}", port.text("protocol"), port.number(key)))
        .collect()
}

impl NodeTerm {
    fn read(term: &Value) -> Self {
        Self {
            labels: Selector::from_expressions(term.list("matchExpressions")),
            names: Selector::from_expressions(term.list("matchFields")),
        }
    }

    pub fn matches(&self, name: &str, labels: &Labels) -> bool {
        self.labels.matches(labels) && self.names.0.iter().all(|field| field.accepts(Some(name)))
    }
}

impl NeighbourRule {
    fn read(term: &Value, wish: Wish, own_labels: &Labels) -> Self {
        let keys = term.texts("matchLabelKeys");
        let mut selector = term.get("labelSelector").map(Selector::read);
        for key in &keys {
            if let Some(Selector(requirements)) = &mut selector
                && let Some(value) = own_labels.value(key)
            {
                requirements.push(Requirement::equals(key, value));
            }
        }

        let is_version_label =
            |key: &String| key == "pod-template-hash" || key == "controller-revision-hash";
        Self {
            wish,
            selector,
            topology: term.owned("topologyKey"),
            namespaces: term.texts("namespaces"),
            any_namespace: term.has("namespaceSelector"),
            same_version: keys.iter().any(is_version_label),
        }
    }

    /// Whether this rule, held by a pod in `own_namespace`, is about a pod with this namespace and these labels.
    pub fn selects(&self, own_namespace: &str, namespace: &str, labels: &Labels) -> bool {
        let is_in_scope = match self.namespaces.as_slice() {
            _ if self.any_namespace => true,
            [] => namespace == own_namespace,
            listed => listed.iter().any(|listed| listed == namespace),
        };
        is_in_scope
            && self
                .selector
                .as_ref()
                .is_some_and(|selector| selector.matches(labels))
    }
}
