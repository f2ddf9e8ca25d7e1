//! What is worth knowing about a whole run.

mod pace;
mod placement;
mod replicas;
mod requests;

pub(super) use requests::have_one_cause;

use super::{Analysis, Finding, Outcome, Rule};
use crate::cluster::Set;
use crate::model::SetId;
use crate::scenario::{Focus, Point, Run};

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
        findings.extend(self.failed_requests());
        findings.extend(self.missed_deadline());
        findings.extend(self.replicas_overwritten());
        findings.extend(self.idle_retry());
        findings.extend(self.all_at_once());
        findings.extend(self.uneven_spread());
        findings.extend(self.beyond_ceiling());
        findings
    }

    /// Why the run does not end complete.
    fn ending(&self) -> Option<Finding> {
        match self.analysis.summary(self.workload).outcome {
            Outcome::Stuck => self.diagnosis_at_end(),
            Outcome::Degraded => self
                .diagnosis_at_end()
                .or_else(|| self.diagnosis_at_worst()),
            Outcome::Manual => Some(self.finding(Rule::Manual(self.set.wait()?))),
            Outcome::Complete | Outcome::Deleted | Outcome::Unknown | Outcome::Invalid => None,
        }
    }

    fn diagnosis_at_end(&self) -> Option<Finding> {
        self.analysis
            .diagnose(self.run.cluster(), self.analysis.end(), self.workload)
    }

    /// At the moment with the fewest pods available since the workload degraded.
    fn diagnosis_at_worst(&self) -> Option<Finding> {
        let track = self.analysis.track(self.workload);
        let since = track.degraded.unwrap_or(0);
        let samples = track.samples.iter().filter(|sample| sample.at >= since);
        let worst = samples.min_by_key(|sample| sample.all_available())?;

        let machine = self.run.seek(Point::at(worst.at), None);
        self.analysis
            .diagnose(&machine.cluster, worst.at, self.workload)
    }
}
