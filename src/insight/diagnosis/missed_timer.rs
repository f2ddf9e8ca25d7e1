//! A DaemonSet that sleeps although its surge pod is available.

use super::Stall;
use crate::insight::{Evidence, Finding, Fix, Rule};
use crate::model::{Millis, PodId, SECOND, Wait};

impl Stall<'_> {
    /// Nothing tells a controller that `minReadySeconds` has passed. It sets a timer, and keeps only the earliest.
    pub(super) fn missed_timer(&self, wait: Wait, time: Millis) -> Option<Finding> {
        if !matches!(wait, Wait::NodesSurging { .. }) {
            return None;
        }

        let pods = self.cluster.pods_of(self.workload);
        let pod = pods.into_iter().rfind(|pod| self.is_overdue(*pod, time))?;
        let fixes = [Fix::Nudge { at: self.now }, Fix::SurgeFirst];
        let finding = self
            .finding(Rule::MissedTimer { pod })
            .at(self.place("spec.minReadySeconds".to_owned()))
            .shown_by(Evidence::Set(self.workload));
        Some(finding.offering(fixes).offering(self.roll_backs()))
    }

    /// Whether it is available beside the pod that it replaces, and any timer for it would have fired.
    fn is_overdue(&self, id: PodId, time: Millis) -> bool {
        let pod = &self.cluster[id];
        let is_new = pod.template.hash == self.set.template.hash;
        let shares_node = pod
            .node
            .is_some_and(|node| self.set.active_pods_on(node) > 1);
        let longest_timer = 2 * self.set.min_ready() + SECOND;
        let is_late = pod.ready_since.is_some_and(|at| at + longest_timer < time);
        is_new && pod.available && shares_node && (self.is_final || is_late)
    }
}
