//! `rollout check`.

use crate::{Outcome, json_line, printable, read};
use rollout::api::manifest::Problem;
use rollout::insight::check::{self, Report};
use rollout::insight::sweep::Limits;
use rollout::insight::{self, Analysis, Summary};
use rollout::kubectl::{FULL, print::tabs};
use rollout::model::time::spoken;
use rollout::scenario::Scenario;
use rollout::scenario::import::{self, Bundle};

pub fn check(files: &[String], json: bool, limits: &Limits) -> Outcome {
    let reports: Vec<Report> = files.iter().flat_map(|file| of_file(file, limits)).collect();
    let code = |report: &Report| match report.summary.outcome {
        insight::Outcome::Invalid => 2,
        insight::Outcome::Stuck | insight::Outcome::Degraded => 1,
        _ => report.breaks_a_limit().into(),
    };
    let text = if json { reports.iter().map(json_line).collect() } else { printable(&table(&reports)) };
    Ok((text, reports.iter().map(code).max().unwrap_or(0)))
}

fn of_file(file: &str, limits: &Limits) -> Vec<Report> {
    let unreadable = |problem: &Problem| vec![Report::invalid(Summary::invalid("", "", "", problem))];
    match read(file) {
        Err(cause) => vec![Report::invalid(Summary { error: Some(cause), ..Summary::default() })],
        Ok(text) if !import::is_scenario(&text) => check::bundle(&Bundle::read(file, &text), limits),
        Ok(text) => Scenario::read(file, &text).map_or_else(
            |problem| unreadable(&problem),
            |scenario| check::scenario(&Analysis::new(scenario, &FULL), limits),
        ),
    }
}

pub fn table(reports: &[Report]) -> String {
    let title = |summary: &Summary| match summary.namespace.as_str() {
        "" => "(unreadable)".to_owned(),
        "default" => format!("{} {}", summary.kind, summary.name),
        namespace => format!("{} {namespace}/{}", summary.kind, summary.name),
    };
    let (mut rows, mut details) =
        ("WORKLOAD\tOUTCOME\tTAKES\tFEWEST AVAILABLE\tMOST PODS\tFAILED REQUESTS\n".to_owned(), String::new());
    for Report { summary, findings, assumed } in reports {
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
            if summary.error.is_some() { "-\t-\t-\t-" } else { &figures }
        );
        details +=
            &if findings.is_empty() && assumed.is_empty() { String::new() } else { format!("\n{}\n", title(summary)) };
        for finding in findings {
            details += &format!("  {}.\n    {}\n", finding.title, finding.detail.replace('`', ""));
            details.extend(finding.command.iter().map(|command| format!("    See it: {command}\n")));
            details.extend(finding.mends.iter().map(|mend| format!("    Mend: {mend}.\n")));
        }
        details.extend(
            assumed.iter().map(|line| {
                if line.starts_with("Not ") { format!("  {line}\n") } else { format!("  Assumed: {line}\n") }
            }),
        );
    }
    tabs::align(&rows, 3) + &details
}
