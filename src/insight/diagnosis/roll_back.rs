//! The ways back to an earlier version.

use super::Stall;
use crate::api::StrategyType;
use crate::cluster::{Cluster, Set};
use crate::insight::Fix;
use crate::model::{Millis, PodId, order};
use std::cmp::Reverse;

/// How many revisions before the previous one are tried. Each costs a run.
const FURTHER_BACK: usize = 2;

/// A plain undo, then those that go further back, for when the previous revision is bad too.
/// Each is followed by the same with one of the groups in `deleting` deleted.
pub fn roll_backs(cluster: &Cluster, set: &Set, at: Millis, deleting: &[Vec<PodId>]) -> Vec<Fix> {
    let mut revisions: Vec<u32> = set
        .versions
        .iter()
        .map(|id| cluster[*id].revision)
        .collect();
    if revisions.len() < 2 {
        return Vec::new();
    }
    order::sort_by_key(&mut revisions, |revision| Reverse(*revision));

    let further = revisions[2..].iter().take(FURTHER_BACK).copied().map(Some);
    let mut fixes = Vec::new();
    for to in [None].into_iter().chain(further) {
        fixes.push(Fix::RollBack { at, to });
        for pods in deleting.iter().cloned() {
            fixes.push(Fix::RollBackAndDelete { at, to, pods });
        }
    }
    fixes
}

impl Stall<'_> {
    pub(super) fn roll_backs(&self) -> Vec<Fix> {
        let deleting = self.deletions(self.broken_pods());
        roll_backs(self.cluster, self.set, self.now, &deleting)
    }

    /// Which of these pods to try deleting, the gentlest first: those that serve nobody, then all.
    pub(super) fn deletions(&self, broken: Vec<PodId>) -> Vec<Vec<PodId>> {
        let serving = self.serving_pods();
        let mut idle = broken.clone();
        idle.retain(|pod| !serving.contains(pod));

        let mut groups = vec![idle, broken];
        groups.dedup();
        groups.retain(|pods| !pods.is_empty());
        groups
    }

    fn serving_pods(&self) -> Vec<PodId> {
        let mut pods = self.present.pods_of(self.workload);
        pods.retain(|pod| self.present[*pod].is_ready());
        pods
    }

    /// The pods in trouble, if their controller may not replace them even after a rollback.
    pub(super) fn broken_pods(&self) -> Vec<PodId> {
        let strategy = self.analysis.run.scenario.strategy_type(&self.focus);
        if !self.set.is_ordered() && strategy != Some(StrategyType::OnDelete) {
            return Vec::new();
        }
        let mut pods = self.cluster.pods_of(self.workload);
        pods.retain(|pod| self.cluster[*pod].is_active() && self.trouble_of(*pod).is_some());
        pods
    }
}
