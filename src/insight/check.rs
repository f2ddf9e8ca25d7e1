//! Rolls every workload in a file of manifests, and reports on each.

use super::mend::Finding;
use super::sweep::{self, Limits};
use super::{Analysis, Outcome, Summary};
use crate::api::placement::Wish;
use crate::api::{Amount, SetKind};
use crate::kubectl::FULL;
use crate::model::SetId;
use crate::scenario::import::{Bundle, Candidate};
use crate::scenario::{Edit, Focus, Knob};
use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub summary: Summary,
    pub findings: Vec<Entry>,
    pub assumed: Vec<String>,
}

#[derive(Serialize)]
pub struct Entry {
    pub code: &'static str,
    pub title: String,
    pub detail: String,
    pub command: Option<String>,
    pub mends: Vec<String>,
    #[serde(skip)]
    field: Option<String>,
}

impl Report {
    pub fn breaks_a_limit(&self) -> bool {
        self.findings.iter().any(|finding| finding.code == "limit")
    }

    pub fn invalid(summary: Summary) -> Self {
        let finding = entry(
            "invalid",
            "It can't be rolled".to_owned(),
            summary.error.clone().unwrap_or_default(),
        );
        Self {
            summary,
            findings: vec![finding],
            assumed: Vec::new(),
        }
    }
}

fn entry(code: &'static str, title: String, detail: String) -> Entry {
    Entry {
        code,
        title,
        detail,
        command: None,
        mends: Vec::new(),
        field: None,
    }
}

pub fn bundle(bundle: &Bundle, limits: &Limits) -> Vec<Report> {
    let unreadable = bundle
        .problems
        .iter()
        .map(|problem| Report::invalid(Summary::invalid("", "", "", problem)));
    bundle
        .workloads
        .iter()
        .map(|candidate| workload(bundle, candidate, limits))
        .chain(unreadable)
        .collect()
}

fn workload(bundle: &Bundle, candidate: &Candidate, limits: &Limits) -> Report {
    if let Some(problem) = &candidate.problem {
        return Report::invalid(Summary::invalid(
            candidate.kind.name(),
            &candidate.namespace,
            &candidate.name,
            problem,
        ));
    }
    let analysis = Analysis::new(bundle.scenario(candidate, crate::yaml::to_text), &FULL);
    let mut report = scenario(&analysis, limits)
        .pop()
        .unwrap_or_else(|| Report::invalid(Summary::default()));
    // The run counted lines from the workload's own document, and the reader has the whole file.
    for Entry { detail, field, .. } in &mut report.findings {
        if let Some(line) = field
            .as_ref()
            .and_then(|field| bundle.line(candidate, field))
            && let Some((before, after)) = detail.split_once("(line ")
        {
            *detail = format!(
                "{before}(line {line}{}",
                after.trim_start_matches(|c: char| c.is_ascii_digit())
            );
        }
    }
    report
}

pub fn scenario(analysis: &Analysis, limits: &Limits) -> Vec<Report> {
    let refused = analysis
        .summaries()
        .into_iter()
        .skip(analysis.workloads.len())
        .map(Report::invalid);
    analysis
        .workloads
        .iter()
        .map(|workload| report(analysis, *workload, limits))
        .chain(refused)
        .collect()
}

pub fn report(analysis: &Analysis, workload: SetId, limits: &Limits) -> Report {
    let (summary, scenario) = (analysis.summary(workload), &analysis.run.scenario);
    if summary.outcome == Outcome::Invalid {
        return Report::invalid(summary);
    }
    let told = |finding: Finding| Entry {
        command: finding.command.clone(),
        field: finding.field.clone(),
        mends: analysis
            .mends(workload, &finding)
            .into_iter()
            .map(|mend| format!("{}: {}", mend.label, mend.result))
            .collect(),
        ..entry(finding.code, finding.title, finding.chain.join(" "))
    };
    let mut findings: Vec<Entry> = analysis
        .findings(workload)
        .into_iter()
        .chain(traps(analysis, workload))
        .map(told)
        .collect();
    let focus = Focus::of(scenario, &analysis.run.cluster()[workload]);
    let uncaught = limits
        .catches_crash_after
        .filter(|seconds| !sweep::catches_crash(scenario, &focus, &FULL, *seconds));
    let breaches = limits
        .broken_by(&summary)
        .into_iter()
        .map(|breach| breach.text);
    let breaches = breaches.chain(uncaught.map(|seconds| {
        format!("a version that crashes after {seconds} s gets past the first batch")
    }));
    findings.extend(breaches.map(|text| entry("limit", "A limit is broken".to_owned(), text)));
    Report {
        summary,
        findings,
        assumed: scenario.assumed.clone().unwrap_or_default(),
    }
}

/// What a cluster that was fitted to the manifest hides: the smaller clusters on which its update hangs.
pub fn traps(analysis: &Analysis, workload: SetId) -> Option<Finding> {
    let (scenario, set) = (&analysis.run.scenario, &analysis.run.cluster()[workload]);
    let placement = &set.template.spec.placement;
    let is_exclusive = placement
        .neighbours
        .iter()
        .any(|rule| rule.wish == Wish::Apart)
        || !placement.host_ports.is_empty();
    let focus = Focus::of(scenario, set);
    let fewer = (scenario.assumed.is_some() && is_exclusive && set.kind == SetKind::Deployment)
        .then(|| {
            scenario.edited(
                &focus,
                &[Edit::Turn(Knob::Nodes, Amount::Pods(set.replicas))],
            )
        })?;
    let tight = analysis.rerun(fewer.ok()?);
    let twin = tight.find(&focus).filter(|twin| {
        tight.summary(*twin).outcome == Outcome::Stuck
            && analysis.summary(workload).outcome == Outcome::Complete
    })?;
    let mut finding = tight.findings(twin).into_iter().next()?;
    let mends: Vec<String> = tight
        .mends(twin, &finding)
        .into_iter()
        .filter(|mend| mend.label != "Roll back")
        .map(|mend| mend.label)
        .collect();
    finding.chain.push(format!(
        "The first install works there, and every update hangs. What helps: {}.",
        mends.join("; ")
    ));
    let title = format!(
        "The update hangs on a cluster with only {}",
        crate::model::text::count(set.replicas, "eligible node or zone")
            .replace("node or zones", "nodes or zones")
    );
    Some(Finding {
        code: "small-cluster",
        title,
        command: None,
        candidates: Vec::new(),
        ..finding
    })
}
