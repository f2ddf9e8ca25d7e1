//! `rollout check`.

use crate::output::{json_line, printable};
use crate::{Error, Exit, Output, input, table};
use rollout::insight::check::{self, Verdict};
use rollout::insight::sweep::Limits;
use rollout::insight::{Analysis, Outcome, Summary};
use rollout::kubectl::FULL;
use rollout::scenario::Scenario;
use rollout::scenario::import::{self, Bundle};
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

enum Contents {
    Scenario(Box<Scenario>),
    Manifests(Box<Bundle>),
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
        match read(file) {
            Ok(Contents::Scenario(scenario)) => {
                let analysis = Rc::new(Analysis::new(*scenario, &FULL));
                tally.add(check::scenario(&analysis, limits));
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
    }

    let text = if options.json {
        tally.reports.iter().map(json_line).collect()
    } else {
        printable(&table::table(&tally.reports))
    };
    Output {
        text,
        exit: tally.exit,
    }
}

fn read(file: &str) -> Result<Contents, Error> {
    let text = input::read(file)?;
    if import::is_scenario(&text) {
        Ok(Contents::Scenario(Scenario::read(file, &text)?.into()))
    } else {
        Ok(Contents::Manifests(Bundle::read(file, &text).into()))
    }
}

impl Tally {
    fn add(&mut self, verdicts: impl IntoIterator<Item = Verdict>) {
        for verdict in verdicts {
            self.exit = self.exit.max(exit(&verdict));
            self.reports.push(findings::report(&verdict));
        }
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
        Outcome::Unknown | Outcome::Invalid => Exit::InvalidInput,
        Outcome::Stuck | Outcome::Degraded => Exit::Failure,
        Outcome::Complete | Outcome::Manual | Outcome::Deleted if verdict.breaches.is_empty() => {
            Exit::Success
        }
        Outcome::Complete | Outcome::Manual | Outcome::Deleted => Exit::Failure,
    }
}
