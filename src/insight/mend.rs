//! Findings, and their mends. No mend is offered until the engine has run it and seen it help.

use super::{Analysis, Outcome, Summary};
use crate::model::text::grouped;
use crate::model::time::spoken;
use crate::model::{Millis, SetId};
use crate::scenario::{Edit, Focus, Scenario};
use crate::traffic::Fate;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    /// A stable word for its kind.
    pub code: &'static str,
    pub title: String,
    /// From the symptom to the root cause.
    pub chain: Vec<String>,
    /// What would reveal it on a real cluster.
    pub command: Option<String>,
    pub field: Option<String>,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub label: String,
    pub edits: Vec<Edit>,
    /// A line to run, and when.
    pub command: Option<(Millis, String)>,
    pub goal: Goal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The run ends complete.
    Complete,
    /// A bad version takes less availability with it.
    Contain,
    Sooner,
    /// No request meets such a fate from this time on.
    Serve(Fate, Millis),
    /// The finding with this code no longer holds.
    Clear(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mend {
    pub label: String,
    /// What the engine found when it tried it.
    pub result: String,
    pub scenario: Scenario,
}

impl Candidate {
    pub fn edit(label: &str, goal: Goal, edits: Vec<Edit>) -> Self {
        Self {
            label: label.to_owned(),
            edits,
            command: None,
            goal,
        }
    }

    pub fn run(label: &str, goal: Goal, at: Millis, command: String) -> Self {
        Self {
            label: label.to_owned(),
            edits: Vec::new(),
            command: Some((at, command)),
            goal,
        }
    }
}

/// Fates with one cause and one mend.
pub fn same_cause(a: Fate, b: Fate) -> bool {
    use crate::model::App::{Gone, Stopping};
    a == b
        || [a, b]
            .iter()
            .all(|fate| matches!(fate, Fate::Lost(Stopping | Gone)))
}

impl Analysis {
    pub fn mends(&self, workload: SetId, finding: &Finding) -> Vec<Mend> {
        finding
            .candidates
            .iter()
            .filter_map(|candidate| self.try_mend(workload, candidate))
            .take(3)
            .collect()
    }

    fn try_mend(&self, workload: SetId, candidate: &Candidate) -> Option<Mend> {
        let (focus, before) = (
            Focus::of(&self.run.scenario, &self.run.cluster()[workload]),
            self.summary(workload),
        );
        let base = candidate.command.as_ref().map_or_else(
            || (*self.run.scenario).clone(),
            |(at, line)| self.run.with_command(*at, line),
        );
        let scenario = base
            .edited(&focus, &candidate.edits)
            .ok()
            .filter(|scenario| scenario != &*self.run.scenario)?;
        let tried = self.rerun(scenario.clone());
        let (twin, adds_failure) = (
            tried.find(&focus)?,
            tried.run.any_line_failed() && !self.run.any_line_failed(),
        );
        let after = tried.summary(twin);
        let no_worse = after.outcome <= before.outcome;
        let (helps, result) = match candidate.goal {
            Goal::Complete => (after.outcome == Outcome::Complete, completes(&after)),
            Goal::Sooner => (
                no_worse
                    && after
                        .duration
                        .is_some_and(|took| before.duration.is_none_or(|had| took < had)),
                completes(&after),
            ),
            Goal::Contain => (
                after.outcome != Outcome::Invalid
                    && (after.fewest_available > before.fewest_available
                        || after.failed_requests * 2 < before.failed_requests),
                format!(
                    "{} of {} stay available; {} requests fail",
                    after.fewest_available,
                    after.replicas,
                    grouped(after.failed_requests)
                ),
            ),
            Goal::Serve(fate, from) => {
                let since = |from| {
                    tried.failed_requests(twin, from, &|stream| same_cause(stream.fate, fate))
                };
                let later = (from + tried.run.origin).saturating_sub(self.run.origin);
                let remaining = since(0);
                let result = match remaining {
                    0 => format!("{} requests fail in all", grouped(after.failed_requests)),
                    still => format!(
                        "this rollout still loses {}; the one after loses none",
                        grouped(still)
                    ),
                };
                (
                    after.outcome != Outcome::Invalid
                        && (remaining > 0 || after.failed_requests < before.failed_requests)
                        && (no_worse || fate == Fate::Lost(crate::model::App::Booting))
                        && since(if from == 0 { 0 } else { later }) == 0,
                    result,
                )
            }
            Goal::Clear(code) => (
                no_worse
                    && !tried
                        .findings(twin)
                        .iter()
                        .any(|finding| finding.code == code),
                completes(&after),
            ),
        };
        (helps && !adds_failure).then(|| Mend {
            label: candidate.label.clone(),
            result,
            scenario,
        })
    }
}

fn completes(summary: &Summary) -> String {
    let fewest = format!(
        "{} of {} available at worst",
        summary.fewest_available, summary.replicas
    );
    summary.duration.map_or(fewest.clone(), |took| {
        format!("completes at {}, {fewest}", spoken(took))
    })
}
