//! `rollout check`.

use crate::{Outcome, json_line, printable, read};

use rollout::insight::check::{self, Report};
use rollout::insight::sweep::Limits;
use rollout::insight::{self, Analysis, Summary};
use rollout::kubectl::{FULL, print::tabs};
use rollout::model::time::spoken;
use rollout::scenario::Scenario;
use rollout::scenario::import::{self, Bundle};

pub fn check(files: &[String], json: bool, limits: &Limits) -> Outcome {
    let unreadable = |cause: String| {
        Report::invalid(Summary {
            error: Some(cause),
            ..Summary::default()
        })
    };
    let (mut reports, mut bundles) = (Vec::new(), Vec::new());
    for file in files {
        match read(file) {
            Err(cause) => reports.push(unreadable(cause)),
            Ok(text) if !import::is_scenario(&text) => bundles.push(Bundle::read(file, &text)),
            Ok(text) => match Scenario::read(file, &text) {
                Ok(scenario) => {
                    reports.extend(check::scenario(&Analysis::new(scenario, &FULL), limits))
                }
                Err(problem) => reports.push(unreadable(problem.to_string())),
            },
        }
    }
    Bundle::introduce(&mut bundles);
    reports.extend(
        bundles
            .iter()
            .flat_map(|bundle| check::bundle(bundle, limits)),
    );
    if let (true, Some(bundle)) = (reports.is_empty(), bundles.first()) {
        reports.push(unreadable(bundle.first_problem().to_string()));
    }
    let code = |report: &Report| match report.summary.outcome {
        insight::Outcome::Invalid => 2,
        insight::Outcome::Stuck | insight::Outcome::Degraded => 1,
        _ => report.breaks_a_limit().into(),
    };
    let text = if json {
        reports.iter().map(json_line).collect()
    } else {
        printable(&table(&reports))
    };
    Ok((text, reports.iter().map(code).max().unwrap_or(0)))
}

pub fn table(reports: &[Report]) -> String {
    let title = |summary: &Summary| match summary.namespace.as_str() {
        "" => "(unreadable)".to_owned(),
        "default" => format!("{} {}", summary.kind, summary.name),
        namespace => format!("{} {namespace}/{}", summary.kind, summary.name),
    };
    let (mut rows, mut details) = (
        "WORKLOAD\tOUTCOME\tTAKES\tFEWEST AVAILABLE\tMOST PODS\tFAILED REQUESTS\n".to_owned(),
        String::new(),
    );
    for Report {
        summary,
        findings,
        assumed,
    } in reports
    {
        let figures = format!(
            "{}\t{} of {}\t{}\t{}",
            summary.duration.map_or("-".to_owned(), spoken),
            summary.fewest_available,
            summary.replicas,
            summary.most_pods,
            summary.failed_requests
        );
        rows += &format!(
            "{}\t{}\t{}\n",
            title(summary),
            summary.outcome.word(),
            if summary.error.is_some() {
                "-\t-\t-\t-"
            } else {
                &figures
            }
        );
        details += &if findings.is_empty() && assumed.is_empty() {
            String::new()
        } else {
            format!("\n{}\n", title(summary))
        };
        for finding in findings {
            details += &format!(
                "  {}.\n    {}\n",
                finding.title,
                finding.detail.replace('`', "")
            );
            details.extend(
                finding
                    .command
                    .iter()
                    .map(|command| format!("    See it: {command}\n")),
            );
            details.extend(
                finding
                    .mends
                    .iter()
                    .map(|mend| format!("    Mend: {mend}.\n")),
            );
        }
        details.extend(assumed.iter().map(|line| {
            if line.starts_with("Not ") {
                format!("  {line}\n")
            } else {
                format!("  Assumed: {line}\n")
            }
        }));
    }
    tabs::align(&rows, 3) + &details
}
