//! Reports for a person: a row for each workload, then what was found about each.

use crate::output::{one_line, printable, without_markup};
use rollout::insight::{Outcome, Summary};
use rollout::kubectl::print::tabs;
use rollout::model::time::spoken;
use rollout::words::findings::ReportText;

const HEADER: &str = "WORKLOAD\tOUTCOME\tTAKES\tFEWEST AVAILABLE\tMOST PODS\tFAILED REQUESTS\n";

pub fn table(reports: &[ReportText]) -> String {
    let mut rows = HEADER.to_owned();
    for report in reports {
        rows += &format!("{}{}\n", row(&report.summary), caveat(report));
    }

    let mut text = tabs::align(&rows, 3);
    for report in reports {
        text += &details(report);
    }
    text
}

fn title(summary: &Summary) -> String {
    let Summary { kind, name, .. } = summary;
    let title = match summary.namespace.as_str() {
        "" if summary.outcome == Outcome::Unknown => "(no workload)".to_owned(),
        "" => "(unreadable)".to_owned(),
        "default" => format!("{kind} {name}"),
        namespace => format!("{kind} {namespace}/{name}"),
    };
    // Escaped before the columns are measured.
    printable(&one_line(&title))
}

/// An outcome must not be read alone if the script did not run as written.
fn caveat(report: &ReportText) -> String {
    match report.failed_lines[..] {
        [] => String::new(),
        [line] => format!("\t(line {line} failed)"),
        ref lines => format!("\t({} lines failed)", lines.len()),
    }
}

fn row(summary: &Summary) -> String {
    let title = title(summary);
    let outcome = summary.outcome.word();
    if summary.error.is_some() {
        return format!("{title}\t{outcome}\t-\t-\t-\t-");
    }

    format!(
        "{title}\t{outcome}\t{}\t{} of {}\t{}\t{}",
        summary.duration.map_or("-".to_owned(), spoken),
        summary.fewest_available,
        summary.replicas,
        summary.most_pods,
        summary.failed_requests
    )
}

fn details(report: &ReportText) -> String {
    if report.findings.is_empty() && report.assumed.is_empty() {
        return String::new();
    }

    let mut lines = vec![title(&report.summary)];
    for finding in &report.findings {
        lines.push(format!("  {}.", finding.title));
        lines.push(format!("    {}", without_markup(&finding.detail)));
        if let Some(command) = &finding.command {
            lines.push(format!("    See it: {command}"));
        }
        for fix in &finding.fixes {
            lines.push(format!("    Fix: {fix}."));
        }
    }
    for assumption in &report.assumed {
        lines.push(format!("  {assumption}"));
    }

    let lines: Vec<String> = lines.iter().map(|line| one_line(line)).collect();
    format!("\n{}\n", lines.join("\n"))
}
