//! Where the pods end up, and where they would find no place.

use super::Review;
use crate::api::placement::Wish;
use crate::controllers::Pacing;
use crate::insight::{Finding, Fix, Outcome, Rule};
use crate::scenario::{Edit, Setting};
use std::collections::BTreeMap;

impl Review<'_> {
    /// Only the first spread constraint is looked at.
    pub(super) fn uneven_spread(&self) -> Option<Finding> {
        if self.set.wait().is_some() {
            return None;
        }

        let mut rules = self.set.template.spec.placement.neighbours.iter();
        let (topology, max_skew) = rules.find_map(|rule| match rule.wish {
            Wish::Spread { max_skew, .. } => Some((&rule.topology, max_skew)),
            _ => None,
        })?;
        let pods = self.pods_in_each_domain(topology)?;
        let skew = pods.iter().max()? - pods.iter().min()?;
        if skew <= max_skew {
            return None;
        }

        let version_label = self.set.kind.profile().version_label;
        let fix = version_label.map(|label| Fix::SpreadEachVersion { label });
        Some(
            self.finding(Rule::UnevenSpread {
                pods,
                skew,
                max_skew,
            })
            .offering(fix),
        )
    }

    /// `None` if a node that the pods may use lacks the topology label.
    fn pods_in_each_domain(&self, topology: &str) -> Option<Vec<u32>> {
        let placement = &self.set.template.spec.placement;
        let mut domains = BTreeMap::<&str, u32>::new();
        for (id, node) in self.run.cluster().all_nodes() {
            if placement.selects(&node.name, &node.labels) {
                let pods = self.set.active_pods_on(id);
                *domains.entry(node.labels.value(topology)?).or_default() += pods;
            }
        }
        Some(domains.into_values().collect())
    }

    /// A cluster that was fitted to the manifest has a node to spare. This runs the update without one.
    pub(super) fn small_cluster(&self) -> Option<Finding> {
        let is_fitted = self.run.scenario.assumed.is_some();
        if !is_fitted || !self.needs_spare_node() {
            return None;
        }
        if self.analysis.summary(self.workload).outcome != Outcome::Complete {
            return None;
        }

        let nodes = self.set.replicas;
        let shrink = [Edit::Set(Setting::Nodes(nodes))];
        let small = self
            .analysis
            .rerun(self.run.scenario.with_edits(&self.focus, &shrink).ok()?);
        let twin = small.find(&self.focus)?;
        if small.summary(twin).outcome != Outcome::Stuck {
            return None;
        }

        let stall = small.diagnose(small.run.cluster(), small.end(), twin)?;
        let tried = small.try_fixes(twin, &stall);
        let Rule::Unschedulable(pending) = stall.rule else {
            return None;
        };
        // Rolling back ends the wait, but updates nothing.
        let helps = tried
            .into_iter()
            .map(|tried| tried.fix)
            .filter(|fix| !fix.rolls_back())
            .collect();

        let mut finding = self.finding(Rule::SmallCluster {
            nodes,
            pending,
            helps,
        });
        finding.symptom = stall.symptom;
        Some(finding.at(stall.place))
    }

    /// Whether the workload can surge onto another node, and its pods can't share one.
    fn needs_spare_node(&self) -> bool {
        let placement = &self.set.template.spec.placement;
        let keeps_apart = placement
            .neighbours
            .iter()
            .any(|rule| rule.wish == Wish::Apart);
        let can_surge = self.set.kind.profile().pacing == Pacing::SurgeAndUnavailable;
        can_surge && (keeps_apart || !placement.host_ports.is_empty())
    }
}
