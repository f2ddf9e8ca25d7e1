//! A report as `rollout check` prints it. The names of the fields are the keys of its JSON.

use super::{finding, fix, sweep};
use crate::insight::check::{Reported, Verdict};
use crate::insight::{Analysis, Summary};

use serde::Serialize;

#[derive(Serialize)]
pub struct ReportText {
    #[serde(flatten)]
    pub summary: Summary,
    pub findings: Vec<EntryText>,
    /// What the import took for granted, and what it left out.
    pub assumed: Vec<String>,
}

/// A finding, a broken limit, or the reason why a workload is invalid.
#[derive(Serialize)]
pub struct EntryText {
    pub code: &'static str,
    pub title: String,
    pub detail: String,
    pub command: Option<String>,
    #[serde(rename = "mends")]
    pub fixes: Vec<String>,
}

pub fn report(verdict: &Verdict) -> ReportText {
    let summary = verdict.summary.clone();
    let Some(analysis) = &verdict.analysis else {
        let cause = summary.error.clone().unwrap_or_default();
        let findings = vec![plain_entry("invalid", "It can't be rolled", cause)];
        return ReportText {
            summary,
            findings,
            assumed: Vec::new(),
        };
    };

    let mut findings = Vec::new();
    for reported in &verdict.findings {
        findings.push(finding_entry(analysis, reported));
    }
    for breach in &verdict.breaches {
        findings.push(plain_entry(
            "limit",
            "A limit is broken",
            sweep::breach(breach),
        ));
    }

    let assumed = analysis.run.scenario.assumed.clone().unwrap_or_default();
    ReportText {
        summary,
        findings,
        assumed,
    }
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
