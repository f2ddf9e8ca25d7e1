//! Nodes that are alike, and putting them into a cluster.

use crate::api::Resources;
use crate::api::placement::{HOSTNAME, Taint};
use crate::cluster::Cluster;
use crate::model::{Labels, limits};
use std::rc::Rc;

pub(super) const DEFAULT_NAME: &str = "node";

/// One node, or with a count, that many alike: `node-1`, `node-2`, and so on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeGroup {
    pub name: String,
    pub count: Option<u32>,
    /// A resource that is not listed is never short, unless it is an extended one.
    pub size: Resources,
    pub labels: Labels,
    pub taints: Vec<Taint>,
}

impl NodeGroup {
    /// Nodes with no limits, labels or taints.
    pub fn plain(count: u32) -> Self {
        Self {
            name: DEFAULT_NAME.to_owned(),
            count: Some(count),
            ..Self::default()
        }
    }

    pub fn node_count(&self) -> u32 {
        self.count.unwrap_or(1)
    }

    /// How many nodes the groups have between them.
    pub fn total(groups: &[Self]) -> u32 {
        let counts = groups.iter().map(Self::node_count);
        counts.fold(0, u32::saturating_add)
    }

    /// A single node loses its own name, as it becomes a numbered group.
    fn set_count(&mut self, count: u32) {
        if self.count.is_none() {
            self.name = DEFAULT_NAME.to_owned();
        }
        self.count = Some(count);
    }

    pub(super) fn add_to(self, cluster: &mut Cluster) {
        let size = Rc::new(self.size.clone());
        for _ in 0..self.node_count() {
            // Numbers run on across groups, so that no name is used twice.
            let name = if self.count.is_some() || cluster.node_named(&self.name).is_some() {
                format!("{}-{}", self.name, cluster.nodes.len() + 1)
            } else {
                self.name.clone()
            };

            let mut labels = self.labels.clone();
            labels.entry(HOSTNAME.to_owned()).or_insert(name.clone());
            labels
                .entry("kubernetes.io/os".to_owned())
                .or_insert("linux".to_owned());
            cluster.add_node(&name, labels, size.clone(), self.taints.clone());
        }
    }
}

/// Adds to the smallest group, or takes from the largest, until there are `wanted` nodes.
pub(super) fn resize(groups: &mut Vec<NodeGroup>, wanted: u32) {
    if groups.is_empty() {
        groups.push(NodeGroup::plain(0));
    }
    // One past the limit is enough for the scenario to be refused.
    let wanted = wanted.min(limits::NODES as u32 + 1);
    let total = NodeGroup::total(groups);

    for _ in total..wanted {
        if let Some(smallest) = groups.iter_mut().min_by_key(|group| group.node_count()) {
            smallest.set_count(smallest.node_count() + 1);
        }
    }
    for _ in wanted..total {
        if let Some(largest) = groups.iter_mut().max_by_key(|group| group.node_count()) {
            largest.set_count(largest.node_count() - 1);
        }
    }
    debug_assert_eq!(NodeGroup::total(groups), wanted);
}

#[cfg(test)]
mod tests {
    use super::{NodeGroup, resize};

    #[test]
    fn resizing_keeps_groups_in_balance() {
        let resized = |counts: &[u32], wanted| {
            let mut groups = counts.iter().copied().map(NodeGroup::plain).collect();
            resize(&mut groups, wanted);
            groups.iter().map(NodeGroup::node_count).collect::<Vec<_>>()
        };

        assert_eq!(resized(&[], 2), [2]);
        assert_eq!(resized(&[1, 1, 1], 5), [2, 2, 1]);
        assert_eq!(resized(&[2, 2, 2], 4), [2, 1, 1]);
        assert_eq!(resized(&[5, 1], 0), [0, 0]);
    }
}
