//! The `nodes` key of a scenario.

use crate::api::json::{from_labels, object, plain};
use crate::api::placement::{HOSTNAME, Taint};
use crate::api::selector::is_dns_subdomain;
use crate::api::{Json, Resources, quantity};
use crate::cluster::Cluster;
use crate::model::{Labels, limits};
use serde_json::Value;
use std::rc::Rc;

const DEFAULT_COUNT: u32 = 3;
const KEYS: [&str; 8] = [
    "name",
    "count",
    "cpu",
    "memory",
    "pods",
    "resources",
    "labels",
    "taints",
];

/// One node, or with a count, that many alike: `node-1`, `node-2`, and so on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeGroup {
    pub name: String,
    pub count: Option<u32>,
    pub size: Resources,
    pub labels: Labels,
    pub taints: Vec<Taint>,
}

impl NodeGroup {
    pub fn plain(count: u32) -> Self {
        Self {
            name: "node".to_owned(),
            count: Some(count),
            ..Self::default()
        }
    }

    pub fn all(nodes: &Value) -> Vec<Self> {
        read(nodes).unwrap_or_default()
    }

    pub fn total(groups: &[Self]) -> u32 {
        groups.iter().map(|group| group.count.unwrap_or(1)).sum()
    }

    pub fn write(groups: &[Self]) -> Value {
        if let [only] = groups
            && *only == Self::plain(only.count.unwrap_or(1))
        {
            return only.count.into();
        }
        groups.iter().map(Self::value).collect()
    }

    fn value(&self) -> Value {
        let taints: Vec<String> = self.taints.iter().map(Taint::to_string).collect();
        let mut value = object([
            ("name", self.name.as_str().into()),
            ("count", self.count.into()),
            ("labels", from_labels(&self.labels)),
            (
                "taints",
                Some(taints).filter(|taints| !taints.is_empty()).into(),
            ),
        ]);
        for (name, amount) in self.size.iter() {
            value.put_key(
                if KEYS.contains(&name.as_str()) {
                    ""
                } else {
                    "resources"
                },
                name,
                quantity::of(name, *amount),
            );
        }
        value
    }
}

/// The error is a path and a message.
pub fn read(nodes: &Value) -> Result<Vec<NodeGroup>, (String, String)> {
    let groups = match nodes {
        Value::Null => vec![NodeGroup::plain(DEFAULT_COUNT)],
        Value::Array(items) => {
            let read = |(index, item)| {
                group(item).map_err(|(key, cause)| (format!("nodes[{index}].{key}"), cause))
            };
            items
                .iter()
                .enumerate()
                .map(read)
                .collect::<Result<_, _>>()?
        }
        count if count.is_u64() => vec![NodeGroup::plain(count.number(""))],
        _ => {
            return Err((
                "nodes".to_owned(),
                "must be a count, or a list of nodes".to_owned(),
            ));
        }
    };
    if groups
        .iter()
        .map(|group| u64::from(group.count.unwrap_or(1)))
        .sum::<u64>()
        > limits::NODES as u64
    {
        return Err((
            "nodes".to_owned(),
            format!("over the limit of {} nodes", limits::NODES),
        ));
    }
    Ok(groups)
}

fn group(item: &Value) -> Result<NodeGroup, (String, String)> {
    let wrong = |key: &str, cause: &str| (key.to_owned(), cause.to_owned());
    if let Some((key, _)) = item
        .entries("")
        .into_iter()
        .find(|(key, _)| !KEYS.contains(&key.as_str()))
    {
        return Err(wrong(
            key,
            &format!("unknown key; expected one of {}", KEYS.join(", ")),
        ));
    } else if !item.is_object() || item.has("name") && !is_dns_subdomain(item.text("name")) {
        return Err(wrong(
            "name",
            "a node is a map, with a name in lower-case letters, digits and dashes",
        ));
    } else if item.has("count") && !item["count"].is_u64() {
        return Err(wrong("count", "must be a whole number"));
    }
    let mut size = Resources::default();
    let listed = ["cpu", "memory", "pods"]
        .into_iter()
        .filter_map(|key| Some((key, item.get(key)?)));
    for (key, amount) in listed.chain(
        item.entries("resources")
            .into_iter()
            .map(|(key, amount)| (key.as_str(), amount)),
    ) {
        let amount = quantity::parse(&plain(amount)).filter(|amount| *amount >= 0);
        size.insert(
            key.to_owned(),
            amount.ok_or_else(|| wrong(key, "must be a quantity, such as 2, 500m or 4Gi"))?,
        );
    }
    let taints: Vec<Taint> = item
        .texts("taints")
        .iter()
        .map(|taint| Taint::parse(taint))
        .collect();
    if taints.iter().any(|taint| {
        !["NoSchedule", "PreferNoSchedule", "NoExecute"].contains(&taint.effect.as_str())
    }) {
        return Err(wrong(
            "taints",
            "write each as key=value:NoSchedule, or with PreferNoSchedule or NoExecute",
        ));
    }
    Ok(NodeGroup {
        name: item["name"].as_str().unwrap_or("node").to_owned(),
        count: (item.has("count") || !item.has("name")).then(|| {
            if item.has("count") {
                item.number("count")
            } else {
                1
            }
        }),
        size,
        labels: item.labels("labels"),
        taints,
    })
}

pub fn create(cluster: &mut Cluster, nodes: &Value) {
    for group in NodeGroup::all(nodes) {
        let size = Rc::new(group.size);
        for _ in 0..group.count.unwrap_or(1) {
            // Numbers run on across groups, so that no name is used twice.
            let is_taken = group.count.is_some() || cluster.node_named(&group.name).is_some();
            let name = if is_taken {
                format!("{}-{}", group.name, cluster.nodes.len() + 1)
            } else {
                group.name.clone()
            };
            let own = [
                (HOSTNAME.to_owned(), name.clone()),
                ("kubernetes.io/os".to_owned(), "linux".to_owned()),
            ];
            cluster.add_node(
                &name,
                own.into_iter().chain((*group.labels).clone()).collect(),
                size.clone(),
                group.taints.clone(),
            );
        }
    }
}
/// Grows or shrinks the last groups first, keeping groups of equal size in balance.
pub fn resize(groups: &mut Vec<NodeGroup>, wanted: u32) {
    if groups.is_empty() {
        groups.push(NodeGroup::plain(0));
    }
    let size = |group: &NodeGroup| group.count.unwrap_or(1);
    let total = NodeGroup::total(groups);
    for _ in 0..total.abs_diff(wanted.min(crate::model::limits::NODES as u32 + 1)) {
        let group = if wanted > total {
            groups.iter_mut().min_by_key(|group| size(group))
        } else {
            groups.iter_mut().max_by_key(|group| size(group))
        };
        if let Some(group) = group {
            let name = if group.count.is_none() {
                "node".to_owned()
            } else {
                group.name.clone()
            };
            (group.count, group.name) = (
                Some(if wanted > total {
                    size(group) + 1
                } else {
                    size(group) - 1
                }),
                name,
            );
        }
    }
}
