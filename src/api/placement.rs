//! The parts of a pod's spec that say where it may run.

use super::selector::Requirement;
use super::{Json, Selector};
use crate::model::{Labels, Millis, SECOND};
use serde_json::Value;

pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
pub const NOT_READY: &str = "node.kubernetes.io/not-ready";
pub const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";

#[derive(Debug)]
pub struct Placement {
    pub node_name: String,
    pub node_selector: Selector,
    /// A node must match one of these, if there are any.
    pub node_terms: Vec<NodeTerm>,
    pub preferred_nodes: Vec<(i64, NodeTerm)>,
    pub tolerations: Vec<Toleration>,
    pub neighbours: Vec<NeighbourRule>,
    /// `TCP/80`.
    pub host_ports: Vec<String>,
}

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
    pub topology: String,
    /// Empty for the pod's own.
    pub namespaces: Vec<String>,
    pub any_namespace: bool,
    /// `matchLabelKeys` names `pod-template-hash` or the like, so only pods of one version count.
    pub same_version: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    Together,
    Apart,
    Spread {
        max_skew: u32,
        min_domains: u32,
    },
    /// Each matching pod in the domain adds this to a node's score.
    Prefer(i64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: String,
}

#[derive(Debug)]
pub struct Toleration {
    pattern: Taint,
    any_value: bool,
    pub lasts: Option<Millis>,
}

impl Taint {
    pub fn read(value: &Value) -> Self {
        Self {
            key: value.owned("key"),
            value: value.owned("value"),
            effect: value.owned("effect"),
        }
    }

    pub fn bare(key: &str, effect: &str) -> Self {
        Self {
            key: key.to_owned(),
            value: String::new(),
            effect: effect.to_owned(),
        }
    }

    /// From `key=value:Effect`.
    pub fn parse(text: &str) -> Self {
        let (pair, effect) = text.split_once(':').unwrap_or((text, ""));
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        Self {
            value: value.to_owned(),
            ..Self::bare(key, effect)
        }
    }

    pub fn value(&self) -> Value {
        let value = if self.value.is_empty() {
            Value::Null
        } else {
            self.value.as_str().into()
        };
        super::json::object([
            ("key", self.key.as_str().into()),
            ("value", value),
            ("effect", self.effect.as_str().into()),
        ])
    }
}

impl std::fmt::Display for Taint {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { key, value, effect } = self;
        let (equals, colon) = (
            if value.is_empty() { "" } else { "=" },
            if effect.is_empty() { "" } else { ":" },
        );
        write!(out, "{key}{equals}{value}{colon}{effect}")
    }
}

impl NodeTerm {
    fn read(term: &Value) -> Self {
        let of = |key| Selector::from_expressions(term.list(key));
        Self {
            labels: of("matchExpressions"),
            names: of("matchFields"),
        }
    }

    pub fn matches(&self, name: &str, labels: &Labels) -> bool {
        self.labels.matches(labels) && self.names.0.iter().all(|field| field.accepts(Some(name)))
    }
}

impl NeighbourRule {
    fn read(term: &Value, wish: Wish, own: &Labels) -> Self {
        let keys = term.texts("matchLabelKeys");
        let selector = term.get("labelSelector").map(|written| {
            let mut selector = Selector::read(written);
            selector.0.extend(
                keys.iter()
                    .filter_map(|key| Some(Requirement::equals(key, own.value(key)?))),
            );
            selector
        });
        Self {
            wish,
            selector,
            topology: term.owned("topologyKey"),
            namespaces: term.texts("namespaces"),
            any_namespace: term.has("namespaceSelector"),
            same_version: keys
                .iter()
                .any(|key| key == "pod-template-hash" || key == "controller-revision-hash"),
        }
    }
}

impl Placement {
    pub fn read(spec: &Value, labels: &Labels) -> Self {
        let weight = |term: &Value| i64::from(term.number("weight").min(100));
        let mut neighbours = Vec::new();
        for (key, wish, sign) in [
            ("podAffinity", Wish::Together, 1),
            ("podAntiAffinity", Wish::Apart, -1),
        ] {
            let rules = spec.at("affinity").at(key);
            neighbours.extend(
                rules
                    .list(REQUIRED)
                    .iter()
                    .map(|term| NeighbourRule::read(term, wish, labels)),
            );
            for term in rules.list(PREFERRED) {
                neighbours.push(NeighbourRule::read(
                    term.at("podAffinityTerm"),
                    Wish::Prefer(sign * weight(term)),
                    labels,
                ));
            }
        }
        for term in spec.list("topologySpreadConstraints") {
            let wish = match term.text("whenUnsatisfiable") {
                "ScheduleAnyway" => Wish::Prefer(-100),
                _ => Wish::Spread {
                    max_skew: term.number("maxSkew"),
                    min_domains: term.number("minDomains"),
                },
            };
            neighbours.push(NeighbourRule::read(term, wish, labels));
        }
        let toleration = |value: &Value| Toleration {
            pattern: Taint::read(value),
            any_value: value.text("operator") == "Exists",
            lasts: value
                .has("tolerationSeconds")
                .then(|| Millis::from(value.number("tolerationSeconds")) * SECOND),
        };
        let port_key = if spec.flag("hostNetwork") {
            "containerPort"
        } else {
            "hostPort"
        };
        let ports = spec
            .list("containers")
            .iter()
            .flat_map(|container| container.list("ports"));
        let nodes = spec.at("affinity.nodeAffinity");
        Self {
            node_name: spec.owned("nodeName"),
            node_selector: Selector::from_map(spec.at("nodeSelector")),
            node_terms: nodes
                .at(REQUIRED)
                .list("nodeSelectorTerms")
                .iter()
                .map(NodeTerm::read)
                .collect(),
            preferred_nodes: nodes
                .list(PREFERRED)
                .iter()
                .map(|t| (weight(t), NodeTerm::read(t.at("preference"))))
                .collect(),
            tolerations: spec.list("tolerations").iter().map(toleration).collect(),
            neighbours,
            host_ports: (ports.filter(|port| port.number(port_key) > 0))
                .map(|port| format!("{}/{}", port.text("protocol"), port.number(port_key)))
                .collect(),
        }
    }

    pub fn selects(&self, name: &str, labels: &Labels) -> bool {
        (self.node_name.is_empty() || self.node_name == name)
            && self.node_selector.matches(labels)
            && (self.node_terms.is_empty()
                || self
                    .node_terms
                    .iter()
                    .any(|term| term.matches(name, labels)))
    }

    pub fn toleration(&self, taint: &Taint) -> Option<&Toleration> {
        self.tolerations.iter().find(
            |Toleration {
                 pattern, any_value, ..
             }| {
                (pattern.effect.is_empty() || pattern.effect == taint.effect)
                    && (pattern.key.is_empty() || pattern.key == taint.key)
                    && (*any_value || pattern.value == taint.value)
            },
        )
    }

    /// Whether a taint lets a new pod onto its node. A daemon's pod has built-in tolerations.
    pub fn admitted_by(&self, taint: &Taint, is_daemon: bool) -> bool {
        let built_in = match taint.key.as_str() {
            UNREACHABLE | NOT_READY => taint.effect == "NoExecute",
            key => {
                is_daemon
                    && (key == UNSCHEDULABLE
                        || key.starts_with("node.kubernetes.io/") && key.ends_with("-pressure"))
            }
        };
        built_in || taint.effect == "PreferNoSchedule" || self.toleration(taint).is_some()
    }

    /// How long a running pod outlives a NoExecute taint. `None` is for ever.
    pub fn endures(&self, taint: &Taint, is_daemon: bool) -> Option<Millis> {
        let is_node_failure = taint.key == UNREACHABLE || taint.key == NOT_READY;
        match self.toleration(taint) {
            _ if is_node_failure && is_daemon => None,
            Some(toleration) => toleration.lasts,
            None => Some(if is_node_failure { 300 * SECOND } else { 0 }),
        }
    }
}
