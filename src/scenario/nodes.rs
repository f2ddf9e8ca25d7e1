//! The `nodes` key of a scenario.

use super::node_group::DEFAULT_NAME;
use super::{Expected, Mistake, NodeGroup, ScenarioError};
use crate::api::json::plain;
use crate::api::placement::{Effect, Taint};
use crate::api::selector::is_dns_subdomain;
use crate::api::{Json, Resources, quantity};
use crate::model::limits;
use crate::model::order;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

const DEFAULT_COUNT: u32 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Nodes {
    /// The key is absent.
    #[default]
    Default,
    Count(u32),
    List(Vec<NodeSpec>),
}

/// A [`NodeGroup`] as a scenario writes it. Quantities keep their spelling, as numbers or as text.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct NodeSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cpu: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pods: Option<Value>,
    #[serde(deserialize_with = "map_or_nothing")]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    resources: BTreeMap<String, Value>,
    #[serde(deserialize_with = "map_or_nothing")]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    labels: BTreeMap<String, Value>,
    #[serde(deserialize_with = "texts_or_nothing")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    taints: Vec<String>,
}

impl Nodes {
    /// The shortest way to write these groups.
    pub fn of(groups: &[NodeGroup]) -> Self {
        match groups {
            [only] if *only == NodeGroup::plain(only.node_count()) => {
                Self::Count(only.node_count())
            }
            _ => Self::List(groups.iter().map(NodeSpec::of).collect()),
        }
    }

    /// Empty if the scenario would not pass its check.
    pub fn groups(&self) -> Vec<NodeGroup> {
        self.read().unwrap_or_default()
    }

    /// How many nodes there are.
    pub fn total(&self) -> u32 {
        NodeGroup::total(&self.groups())
    }

    pub(super) fn check(&self) -> Result<(), ScenarioError> {
        self.read().and(Ok(()))
    }

    fn read(&self) -> Result<Vec<NodeGroup>, ScenarioError> {
        let groups = match self {
            Self::Default => vec![NodeGroup::plain(DEFAULT_COUNT)],
            Self::Count(count) => vec![NodeGroup::plain(*count)],
            Self::List(specs) => {
                let groups = specs.iter().enumerate();
                let groups = groups.map(|(index, spec)| spec.group(index));
                groups.collect::<Result<_, _>>()?
            }
        };

        if NodeGroup::total(&groups) as usize > limits::NODES {
            return Err(ScenarioError::new("nodes", Mistake::TooManyNodes));
        }
        Ok(groups)
    }
}

impl NodeSpec {
    fn of(group: &NodeGroup) -> Self {
        let mut resources = BTreeMap::new();
        for (name, amount) in group.size.iter() {
            resources.insert(name.clone(), quantity::of(name, *amount).into());
        }

        let labels = group.labels.iter();
        let labels = labels.map(|(key, value)| (key.clone(), value.as_str().into()));
        Self {
            name: Some(group.name.clone()),
            count: group.count,
            cpu: resources.remove("cpu"),
            memory: resources.remove("memory"),
            pods: resources.remove("pods"),
            resources,
            labels: order::inserted(labels),
            taints: group.taints.iter().map(Taint::to_string).collect(),
        }
    }

    /// `index` is its place in the list, for the error.
    fn group(&self, index: usize) -> Result<NodeGroup, ScenarioError> {
        let name = self.name.as_deref().unwrap_or(DEFAULT_NAME);
        if !is_dns_subdomain(name) {
            return Err(Expected::NodeName.at(format!("nodes[{index}].name")));
        }

        let size = self.size(index)?;

        let taints: Vec<Taint> = self.taints.iter().map(|text| Taint::parse(text)).collect();
        let has_effect = |taint: &Taint| Effect::named(&taint.effect).is_some();
        if !taints.iter().all(has_effect) {
            return Err(Expected::Taints.at(format!("nodes[{index}].taints")));
        }

        let labels = self.labels.iter();
        let labels = labels.map(|(key, value)| (key.clone(), plain(value)));
        Ok(NodeGroup {
            name: name.to_owned(),
            // Without a name of its own, even a single node is numbered.
            count: self.count.or(self.name.is_none().then_some(1)),
            size,
            labels: labels.collect(),
            taints,
        })
    }

    fn size(&self, index: usize) -> Result<Resources, ScenarioError> {
        let amount = |path: &str, written: &Value| {
            quantity::thousandths(&plain(written))
                .ok()
                .filter(|amount| *amount >= 0)
                .ok_or_else(|| Expected::Quantity.at(format!("nodes[{index}].{path}")))
        };

        let mut size = Resources::default();
        for (name, written) in [
            ("cpu", &self.cpu),
            ("memory", &self.memory),
            ("pods", &self.pods),
        ] {
            if let Some(written) = written {
                size.insert(name.to_owned(), amount(name, written)?);
            }
        }
        for (name, written) in &self.resources {
            size.insert(name.clone(), amount(&format!("resources.{name}"), written)?);
        }
        Ok(size)
    }
}

/// By hand, since an untagged enum would lose the path and the cause of a mistake in the list.
impl<'de> Deserialize<'de> for Nodes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodesVisitor)
    }
}

struct NodesVisitor;

impl<'de> Visitor<'de> for NodesVisitor {
    type Value = Nodes;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a count or a list")
    }

    fn visit_unit<E>(self) -> Result<Nodes, E> {
        Ok(Nodes::Default)
    }

    fn visit_u64<E>(self, count: u64) -> Result<Nodes, E> {
        Ok(Nodes::Count(count.try_into().unwrap_or(u32::MAX)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Nodes, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Nodes::List)
    }
}

/// Format 1 ignores anything but a map here.
fn map_or_nothing<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Value>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Object(map) => Ok(order::inserted(map)),
        _ => Ok(BTreeMap::new()),
    }
}

/// Format 1 ignores anything but a list here.
fn texts_or_nothing<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(Value::deserialize(deserializer)?.texts(""))
}
