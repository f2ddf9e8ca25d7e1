//! Rolls every workload in a file, and reports on each.

use super::sweep::{Breach, Limits};
use super::{Analysis, FailedLine, Finding, Outcome, Summary, TriedFix};
use crate::kubectl::FULL;
use crate::model::{Fact, PodEvent, SetId};
use crate::scenario::import::{Bundle, Candidate};
use crate::scenario::{Focus, Run};
use crate::traffic::{Gate, Stream};
use std::rc::Rc;

/// The verdict on one workload, or on one document that could not be read.
pub struct Verdict {
    pub summary: Summary,
    /// The run that it is about. `None` if the outcome is `Invalid`.
    pub analysis: Option<Rc<Analysis>>,
    pub findings: Vec<Reported>,
    pub breaches: Vec<Breach>,
    /// With one of these, the run is not the one that the script meant.
    pub failures: Vec<Failure>,
    /// It was deleted, and nothing took its place.
    pub is_lost: bool,
}

/// A line of the script that failed.
pub struct Failure {
    pub line: FailedLine,
    /// The budget that refused its last eviction, which kubectl doesn't name.
    pub budget: Option<BlockingBudget>,
}

pub struct BlockingBudget {
    pub name: String,
    pub healthy: u32,
    pub needed: u32,
}

/// A finding, and those of its fixes that help.
pub struct Reported {
    pub finding: Finding,
    pub fixes: Vec<TriedFix>,
}

impl Verdict {
    pub fn invalid(summary: Summary) -> Self {
        debug_assert_eq!(summary.outcome, Outcome::Invalid);
        Self::bare(summary, None)
    }

    fn bare(summary: Summary, analysis: Option<&Rc<Analysis>>) -> Self {
        Self {
            summary,
            analysis: analysis.cloned(),
            findings: Vec::new(),
            breaches: Vec::new(),
            failures: analysis.map_or_else(Vec::new, |analysis| failures(analysis)),
            is_lost: false,
        }
    }

    /// Whether the whole run has no verdict. A script that failed and changed nothing is only a failure.
    pub fn is_unjudged(&self) -> bool {
        let mut runs = self.analysis.iter();
        self.summary.outcome == Outcome::Unknown && runs.all(|run| run.no_verdict().is_some())
    }

    pub fn passes(&self) -> bool {
        let ends_well = match self.summary.outcome {
            Outcome::Complete | Outcome::Manual => true,
            Outcome::Deleted => !self.is_lost,
            Outcome::Degraded | Outcome::Stuck | Outcome::Unknown | Outcome::Invalid => false,
        };
        ends_well && self.breaches.is_empty() && self.failures.is_empty()
    }
}

/// Updates each workload in a file of manifests, on a cluster that is fitted to it.
///
/// Each is run when its verdict is asked for, so that a long file need not hold all its runs at once.
pub fn manifests(bundle: &Bundle, limits: &Limits) -> impl Iterator<Item = Verdict> {
    let rolled = bundle
        .workloads
        .iter()
        .map(|candidate| imported(bundle, candidate, limits));
    let unreadable = bundle
        .problems
        .iter()
        .map(|problem| Verdict::invalid(Summary::invalid("", "", "", problem)));
    rolled.chain(unreadable)
}

/// One verdict for each workload of a run, and one for each that was refused.
///
/// A run that can't be judged has one even if it got no workload.
pub fn scenario(analysis: &Rc<Analysis>, limits: &Limits) -> Vec<Verdict> {
    let workloads = analysis.workloads.iter();
    let mut verdicts: Vec<Verdict> = workloads
        .map(|id| workload(analysis, *id, limits))
        .collect();

    let rest = analysis.summaries().into_iter().skip(verdicts.len());
    verdicts.extend(rest.map(|summary| match summary.outcome {
        Outcome::Invalid => Verdict::invalid(summary),
        _ => Verdict::bare(summary, Some(analysis)),
    }));
    verdicts
}

pub fn workload(analysis: &Rc<Analysis>, workload: SetId, limits: &Limits) -> Verdict {
    let summary = analysis.summary(workload);
    let mut verdict = match summary.outcome {
        Outcome::Invalid => return Verdict::invalid(summary),
        Outcome::Unknown => return Verdict::bare(summary, Some(analysis)),
        _ => Verdict::bare(summary, Some(analysis)),
    };

    for finding in analysis.findings(workload) {
        let fixes = analysis.try_fixes(workload, &finding);
        verdict.findings.push(Reported { finding, fixes });
    }

    if verdict.summary.outcome == Outcome::Deleted {
        verdict.is_lost = !is_retired(analysis, workload);
        // It has no rollout to time, and its pods were meant to go.
        let on_requests = Limits {
            most_failed_requests: limits.most_failed_requests,
            ..Limits::default()
        };
        verdict.breaches = on_requests.broken_by(&verdict.summary);
        return verdict;
    }

    let run = &analysis.run;
    let focus = Focus::of(&run.scenario, &run.cluster()[workload]);
    let by_crash = limits.broken_by_crash(&run.scenario, &focus, &FULL);
    verdict.breaches = limits.broken_by(&verdict.summary);
    verdict.breaches.extend(by_crash);
    verdict
}

/// Whether a deleted workload left no gap: another has its requests or its name, or its Service went with it.
fn is_retired(analysis: &Analysis, workload: SetId) -> bool {
    let cluster = analysis.run.cluster();
    let Some(flow) = analysis.flow(workload) else {
        return false;
    };
    let front = &flow.front;
    let last_streams = flow.spans.last().map_or(&[][..], |(_, streams)| streams);
    if !last_streams.is_empty() && !last_streams.iter().any(Stream::serves_users) {
        return false;
    }

    let deleted = &cluster[workload];
    let has_closed = !matches!(front.gate, Gate::Implied(_))
        && front.closed(cluster, analysis.run.entries()).is_some();
    analysis.workloads.iter().any(|id| {
        let other = &cluster[*id];
        let is_namesake = other.name == deleted.name && other.namespace == deleted.namespace;
        let runs = !other.gone && other.replicas > 0;
        runs && (has_closed || is_namesake || front.workloads.contains(id))
    })
}

pub fn failures(analysis: &Analysis) -> Vec<Failure> {
    let failed = analysis.failed_lines().into_iter();
    failed
        .map(|line| Failure {
            budget: blocking_budget(&analysis.run, &line),
            line,
        })
        .collect()
}

fn blocking_budget(run: &Run, failed: &FailedLine) -> Option<BlockingBudget> {
    let mut results = run.statements.iter().zip(&run.lines);
    let (_, line) = results.find(|(statement, line)| {
        statement.lines.start + 1 == failed.number && line.out.exit != 0
    })?;
    // Only a drain evicts, and another line may have failed while one was waiting.
    if !failed.text.split_whitespace().any(|word| word == "drain") {
        return None;
    }

    let entries = run.entries();
    let until_its_end = &entries[..entries.partition_point(|entry| entry.at <= line.ended)];
    let mut meanwhile = until_its_end
        .iter()
        .rev()
        .take_while(|entry| entry.at >= line.started);
    meanwhile.find_map(|entry| match entry.fact {
        Fact::Pod {
            event:
                PodEvent::EvictionRefused {
                    budget,
                    healthy,
                    needed,
                },
            ..
        } => Some(BlockingBudget {
            name: run.cluster()[budget].name.to_string(),
            healthy,
            needed,
        }),
        _ => None,
    })
}

fn imported(bundle: &Bundle, candidate: &Candidate, limits: &Limits) -> Verdict {
    if let Some(problem) = &candidate.problem {
        let kind = candidate.kind.name();
        let summary = Summary::invalid(kind, &candidate.namespace, &candidate.name, problem);
        return Verdict::invalid(summary);
    }

    let fitted = bundle.scenario(candidate, crate::yaml::to_text);
    let analysis = Rc::new(Analysis::new(fitted, &FULL));
    let Some(mut verdict) = scenario(&analysis, limits).pop() else {
        return Verdict::invalid(Summary::default());
    };

    // The run had the workload's own document, and the reader has the whole file.
    for Reported { finding, .. } in &mut verdict.findings {
        if let Some(place) = &mut finding.place {
            place.line = place.line.and(bundle.line(candidate, &place.field));
        }
    }
    verdict
}
