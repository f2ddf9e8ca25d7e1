//! Rolls every workload in a file, and reports on each.

use super::sweep::{Breach, Limits};
use super::{Analysis, Finding, Outcome, Summary, TriedFix};
use crate::kubectl::FULL;
use crate::model::SetId;
use crate::scenario::Focus;
use crate::scenario::import::{Bundle, Candidate};
use std::rc::Rc;

/// The verdict on one workload, or on one document that could not be read.
pub struct Verdict {
    pub summary: Summary,
    /// The run that it is about. `None` if the outcome is `Invalid`.
    pub analysis: Option<Rc<Analysis>>,
    pub findings: Vec<Reported>,
    pub breaches: Vec<Breach>,
}

/// A finding, and those of its fixes that help.
pub struct Reported {
    pub finding: Finding,
    pub fixes: Vec<TriedFix>,
}

impl Verdict {
    pub fn invalid(summary: Summary) -> Self {
        debug_assert_eq!(summary.outcome, Outcome::Invalid);
        Self {
            summary,
            analysis: None,
            findings: Vec::new(),
            breaches: Vec::new(),
        }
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
pub fn scenario(analysis: &Rc<Analysis>, limits: &Limits) -> Vec<Verdict> {
    let workloads = analysis.workloads.iter();
    let mut verdicts: Vec<Verdict> = workloads
        .map(|id| workload(analysis, *id, limits))
        .collect();

    let refused = analysis.summaries().into_iter().skip(verdicts.len());
    verdicts.extend(refused.map(Verdict::invalid));
    verdicts
}

pub fn workload(analysis: &Rc<Analysis>, workload: SetId, limits: &Limits) -> Verdict {
    let summary = analysis.summary(workload);
    if summary.outcome == Outcome::Invalid {
        return Verdict::invalid(summary);
    }

    let mut findings = Vec::new();
    for finding in analysis.findings(workload) {
        let fixes = analysis.try_fixes(workload, &finding);
        findings.push(Reported { finding, fixes });
    }

    let run = &analysis.run;
    let focus = Focus::of(&run.scenario, &run.cluster()[workload]);
    let mut breaches = limits.broken_by(&summary);
    breaches.extend(limits.broken_by_crash(&run.scenario, &focus, &FULL));

    Verdict {
        summary,
        analysis: Some(Rc::clone(analysis)),
        findings,
        breaches,
    }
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
