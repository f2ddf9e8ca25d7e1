//! A report as `rollout check` prints it. The names of the fields are the keys of its JSON.

use super::{finding, fix, sweep};
use crate::insight::check::{Failure, Reported, Verdict};
use crate::insight::{Analysis, Outcome, Summary};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

const LOST: &str = "It was deleted, and no workload that still runs has its name or its requests.";

#[derive(Serialize)]
pub struct ReportText {
    #[serde(flatten)]
    pub summary: Summary,
    /// Whether it lets `check` exit 0.
    pub passes: bool,
    /// The numbers of the script's lines that failed. Each has an entry in `findings`.
    #[serde(rename = "failedLines")]
    pub failed_lines: Vec<usize>,
    pub findings: Vec<EntryText>,
    /// What the import took for granted, and what it left out.
    pub assumed: Vec<String>,
}

/// A finding, a broken limit, a failed line, or the reason why there is no verdict.
#[derive(Serialize)]
pub struct EntryText {
    pub code: &'static str,
    pub title: String,
    pub detail: String,
    pub command: Option<String>,
    #[serde(rename = "mends")]
    pub fixes: Vec<String>,
}

impl Display for Failure {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.line.fmt(out)?;
        if let Some(budget) = &self.budget {
            write!(
                out,
                " The disruption budget {} blocks it, with {} healthy and {} needed.",
                budget.name, budget.healthy, budget.needed
            )?;
        }
        Ok(())
    }
}

pub fn report(verdict: &Verdict) -> ReportText {
    let summary = &verdict.summary;
    let failures = verdict.failures.iter();
    let analysis = verdict.analysis.as_deref();
    ReportText {
        summary: summary.clone(),
        passes: verdict.passes(),
        failed_lines: failures.map(|failure| failure.line.number).collect(),
        findings: entries(verdict),
        assumed: analysis.map_or_else(Vec::new, |analysis| assumed(analysis, summary)),
    }
}

/// What casts doubt on the figures comes first.
fn entries(verdict: &Verdict) -> Vec<EntryText> {
    let mut entries = Vec::new();
    let mut add = |code, title, detail| entries.push(plain_entry(code, title, detail));

    let cause = verdict.summary.error.clone().unwrap_or_default();
    match verdict.summary.outcome {
        Outcome::Invalid => add("invalid", "It can't be rolled", cause),
        // If a failed line of the script is the reason, it is named below.
        _ if verdict.is_unjudged() => add("no-verdict", "There is no verdict", cause),
        _ => {}
    }
    for failure in &verdict.failures {
        add("failed-line", "A line failed", failure.to_string());
    }
    if verdict.is_lost {
        add("not-replaced", "Nothing takes its place", LOST.to_owned());
    }

    if let Some(analysis) = &verdict.analysis {
        let findings = verdict.findings.iter();
        entries.extend(findings.map(|reported| finding_entry(analysis, reported)));
    }
    for breach in &verdict.breaches {
        entries.push(plain_entry(
            "limit",
            "A limit is broken",
            sweep::breach(breach),
        ));
    }
    entries
}

fn assumed(analysis: &Analysis, summary: &Summary) -> Vec<String> {
    let scenario = &analysis.run.scenario;
    let skipped = scenario.not_simulated(&summary.kind, &summary.namespace, &summary.name);
    let mut lines: Vec<String> = skipped.iter().map(ToString::to_string).collect();
    lines.extend(scenario.assumed.iter().flatten().cloned());
    lines
}

fn finding_entry(analysis: &Analysis, reported: &Reported) -> EntryText {
    let text = finding(analysis, &reported.finding);
    let fixes = reported.fixes.iter().map(fix);
    EntryText {
        code: reported.finding.rule.id().code(),
        title: text.title,
        detail: text.explanation,
        command: text.command,
        fixes: fixes
            .map(|fix| format!("{}: {}", fix.label, fix.result))
            .collect(),
    }
}

fn plain_entry(code: &'static str, title: &str, detail: String) -> EntryText {
    EntryText {
        code,
        title: title.to_owned(),
        detail,
        command: None,
        fixes: Vec::new(),
    }
}
