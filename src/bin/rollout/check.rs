//! `rollout check`.

use crate::input::{Contents, warn_of_skipped};
use crate::output::{json_line, warn};
use crate::{Error, Exit, Output, table};
use rollout::insight::check::{self, Verdict};
use rollout::insight::sweep::Limits;
use rollout::insight::{Analysis, Outcome, Summary};
use rollout::kubectl::FULL;
use rollout::scenario::import::Bundle;
use rollout::words::findings::{self, ReportText};
use std::rc::Rc;

#[derive(clap::Args)]
pub struct Options {
    /// Manifests or scenarios; - is standard input
    #[arg(required = true)]
    files: Vec<String>,
    /// Print one JSON object for each workload
    #[arg(long)]
    json: bool,
}

/// The reports so far, and the exit code of the worst.
struct Tally {
    reports: Vec<ReportText>,
    exit: Exit,
}

pub fn check(options: &Options, limits: &Limits) -> Output {
    let mut tally = Tally {
        reports: Vec::new(),
        exit: Exit::Success,
    };

    let mut bundles = Vec::new();
    for file in &options.files {
        match Contents::read(file) {
            Ok(Contents::Scenario(scenario)) => {
                tally.add_run(&Rc::new(Analysis::new(*scenario, &FULL)), limits)
            }
            Ok(Contents::Manifests(bundle)) => bundles.push(*bundle),
            Err(error) => tally.add_unreadable(&error),
        }
    }

    // Manifests come last, as a workload may need an object from any other file.
    Bundle::introduce(&mut bundles);
    for bundle in &bundles {
        tally.add(check::manifests(bundle, limits));
    }
    if tally.reports.is_empty()
        && let Some(bundle) = bundles.first()
    {
        tally.add_unreadable(&bundle.first_problem().into());
    } else if bundles.iter().all(Bundle::is_empty)
        && let Some(bundle) = bundles.first()
    {
        // No report is about these files, so none says what they hold.
        bundle.not_simulated(None).iter().for_each(warn);
    }

    let text = if options.json {
        tally.reports.iter().map(json_line).collect()
    } else {
        table::table(&tally.reports)
    };
    Output {
        text,
        exit: tally.exit,
    }
}

impl Tally {
    fn add(&mut self, verdicts: impl IntoIterator<Item = Verdict>) {
        for verdict in verdicts {
            self.exit = self.exit.max(exit(&verdict));
            self.reports.push(findings::report(&verdict));
        }
    }

    fn add_run(&mut self, analysis: &Rc<Analysis>, limits: &Limits) {
        let verdicts = check::scenario(analysis, limits);
        if verdicts.is_empty() {
            warn_of_skipped(&analysis.run.scenario);
            check::failures(analysis).iter().for_each(warn);
            self.add_unreadable(&Error::NoWorkload);
        }
        self.add(verdicts);
    }

    fn add_unreadable(&mut self, error: &Error) {
        let summary = Summary {
            error: Some(error.to_string()),
            ..Summary::default()
        };
        self.add([Verdict::invalid(summary)]);
    }
}

fn exit(verdict: &Verdict) -> Exit {
    match verdict.summary.outcome {
        Outcome::Invalid => Exit::InvalidInput,
        _ if verdict.is_unjudged() => Exit::InvalidInput,
        _ if verdict.passes() => Exit::Success,
        _ => Exit::Failure,
    }
}
