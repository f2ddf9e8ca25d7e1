//! Reports for a person: a row for each workload, then what was found about each.

use crate::output::without_markup;
use rollout::insight::Summary;
use rollout::kubectl::print::tabs;
use rollout::model::time::spoken;
use rollout::words::findings::ReportText;

const HEADER: &str = "WORKLOAD\tOUTCOME\tTAKES\tFEWEST AVAILABLE\tMOST PODS\tFAILED REQUESTS\n";

pub fn table(reports: &[ReportText]) -> String {
    let mut rows = HEADER.to_owned();
    for report in reports {
        rows += &row(&report.summary);
    }

    let mut text = tabs::align(&rows, 3);
    for report in reports {
        text += &details(report);
    }
    text
}

fn title(summary: &Summary) -> String {
    let Summary { kind, name, .. } = summary;
    match summary.namespace.as_str() {
        "" => "(unreadable)".to_owned(),
        "default" => format!("{kind} {name}"),
        namespace => format!("{kind} {namespace}/{name}"),
    }
}

fn row(summary: &Summary) -> String {
    let title = title(summary);
    let outcome = summary.outcome.word();
    if summary.error.is_some() {
        return format!("{title}\t{outcome}\t-\t-\t-\t-\n");
    }

    format!(
        "{title}\t{outcome}\t{}\t{} of {}\t{}\t{}\n",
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

    let mut text = format!("\n{}\n", title(&report.summary));
    for finding in &report.findings {
        text += &format!("  {}.\n", finding.title);
        text += &format!("    {}\n", without_markup(&finding.detail));
        if let Some(command) = &finding.command {
            text += &format!("    See it: {command}\n");
        }
        for fix in &finding.fixes {
            text += &format!("    Fix: {fix}.\n");
        }
    }

    for assumption in &report.assumed {
        text += &format!("  {assumption}\n");
    }
    text
}
