//! What is worth knowing about a whole run.

mod ending;
mod lapse;
mod pace;
mod placement;
mod replicas;
mod requests;
mod stopping;

pub(super) use requests::have_one_cause;

use super::{Analysis, Finding, Rule};
use crate::cluster::Set;
use crate::model::{Entry, Fact, PodEvent, PodId, SetId};
use crate::scenario::{Focus, Run};

/// One workload, over a whole run.
struct Review<'a> {
    analysis: &'a Analysis,
    run: &'a Run,
    workload: SetId,
    /// As the run leaves it.
    set: &'a Set,
    focus: Focus,
}

impl Analysis {
    /// Everything worth knowing about a workload, the worst first.
    pub fn findings(&self, workload: SetId) -> Vec<Finding> {
        let review = Review::new(self, workload);
        let mut findings = review.of_this_run();
        findings.extend(review.small_cluster());
        findings
    }

    /// The findings that take no further run to find.
    pub(super) fn findings_in_this_run(&self, workload: SetId) -> Vec<Finding> {
        Review::new(self, workload).of_this_run()
    }
}

impl<'a> Review<'a> {
    fn new(analysis: &'a Analysis, workload: SetId) -> Self {
        let run = &analysis.run;
        let set = &run.cluster()[workload];
        Self {
            analysis,
            run,
            workload,
            set,
            focus: Focus::of(&run.scenario, set),
        }
    }

    fn finding(&self, rule: Rule) -> Finding {
        Finding::new(self.workload, rule)
    }

    fn of_this_run(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        findings.extend(self.ending());
        findings.extend(self.budget_blocks_drain());
        findings.extend(self.failed_requests());
        findings.extend(self.killed_at_grace());
        findings.extend(self.missed_deadline());
        findings.extend(self.replicas_overwritten());
        findings.extend(self.idle_retry());
        findings.extend(self.all_at_once());
        findings.extend(self.uneven_spread());
        findings.extend(self.beyond_ceiling());
        findings
    }

    /// What happened to the workload's pods after setup.
    fn pod_events(&self) -> impl DoubleEndedIterator<Item = (&Entry, PodId, &PodEvent)> {
        self.run
            .entries()
            .iter()
            .filter_map(|entry| match &entry.fact {
                Fact::Pod { pod, event }
                    if self.run.cluster()[*pod].workload == Some(self.workload) =>
                {
                    Some((entry, *pod, event))
                }
                _ => None,
            })
    }
}
