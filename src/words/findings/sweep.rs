//! A map's figures, cells and settings, and why it has no answer.

use crate::insight::sweep::{
    Axes, Breach, Cause, Cell, Figure, Floor, Nearest, NoBest, Step, Sweep, SweepError, Void,
};
use crate::insight::{Outcome, Summary};
use crate::model::text::{count, grouped};
use crate::scenario::Setting;
use crate::words::verdict;
use std::fmt;

pub fn figure(figure: Figure) -> &'static str {
    match figure {
        Figure::Seconds => "Seconds to finish",
        Figure::FewestAvailable => "Fewest available",
        Figure::MostPods => "Most pods at once",
        Figure::FailedRequests => "Failed requests",
    }
}

/// `Seconds to finish, by maxSurge (across) and maxUnavailable (down).`
pub fn caption(shown: Figure, axes: Axes) -> String {
    let across = axes.across.name();
    let down = axes.down.name();
    format!("{}, by {across} (across) and {down} (down).", figure(shown))
}

/// What a cell shows in place of a figure.
pub fn mark(void: Void) -> &'static str {
    match void {
        Void::Refused => "×",
        Void::NeverCompletes => "∞",
        Void::NoVerdict => "?",
    }
}

/// A cell's settings: `maxSurge 2, maxUnavailable 0`.
pub fn describe(sweep: &Sweep, cell: &Cell) -> String {
    settings(&sweep.settings(cell))
}

/// How a cell's rollout goes, and the first limit that it breaks.
pub fn outcome(cell: &Cell) -> String {
    let summary = &cell.summary;
    match (cell.void(), &cell.failed_line, &summary.error) {
        (Some(Void::NoVerdict), _, Some(error)) => error.clone(),
        (Some(Void::NoVerdict), Some(line), _) => line.to_string(),
        (Some(_), ..) => format!("{}.", summary.outcome.word()),
        (None, ..) => match cell.broken.first() {
            Some(first) => format!("{} Breaks a limit: {}.", figures(summary), breach(first)),
            None => figures(summary),
        },
    }
}

fn figures(summary: &Summary) -> String {
    format!(
        "{} s, at least {} of {} available, at most {} pods, {} failed requests.",
        Figure::Seconds.of(summary),
        summary.fewest_available,
        summary.replicas,
        summary.most_pods,
        grouped(summary.failed_requests)
    )
}

pub fn floor(floor: Floor) -> String {
    let Floor {
        available,
        replicas,
    } = floor;
    format!(
        "With no limit on availability stated, today's is the floor: {available} of {replicas} available. State a lower one to go below it."
    )
}

/// Why a map has no answer. If nothing on it completes, this takes a run.
pub fn no_best(sweep: &Sweep, reason: &NoBest) -> String {
    let found = match reason {
        NoBest::NoneCompletes => sweep.cause(),
        _ => None,
    };
    match found {
        Some(found) => format!(
            "{reason} With {}: {}",
            describe(sweep, &found.cell),
            cause(&found)
        ),
        None => reason.to_string(),
    }
}

fn cause(cause: &Cause) -> String {
    let summary = &cause.cell.summary;
    match (&cause.diagnosis, &summary.error) {
        (Some(finding), _) => {
            let text = super::finding(&cause.analysis, finding);
            format!("{}. {}", text.title, text.explanation)
        }
        (None, Some(error)) => error.clone(),
        (None, None) => verdict::meaning(summary.outcome).to_owned(),
    }
}

/// What to call a file of manifests. `-` is standard input.
pub fn manifest_name(file: &str) -> &str {
    if file == "-" { "your manifest" } else { file }
}

/// What to do. The step's command or diff follows it.
pub fn step(step: &Step) -> String {
    match step {
Step::UseNodes(nodes) => format!("Give the cluster {}.", count(*nodes, "node")),
Step::PatchFirst { .. } => "Before the release, run this and let the workload settle:".to_owned(),
Step::RollFirst { summary, .. } => format!(
"It takes two rollouts, as a pod stops with the preStop hook that it was created with. {} Before the release, run this and wait until its old pods are gone and its new ones are available:",
first_rollout(summary)
),
Step::Release(change) => format!("Make this change to {}, and release your new version with the result:", change.file),
Step::Record(change) => format!("Make the same change to {}, or its next apply undoes the patch:", change.file),
Step::MayPatch { .. } => "Optional: this gives a live workload the same settings ahead of the release. It does not replace the change to the file, as applying the old file undoes it, and after the apply it comes too late:".to_owned(),
}
}

fn first_rollout(summary: &Summary) -> String {
    match summary.outcome {
        Outcome::Complete => format!(
            "The figures above are the second's. The first is not held to your limits: {}",
            figures(summary)
        ),
        other => format!("The first ends {}.", other.word()),
    }
}

/// A clause: `3 available, and 4 required`.
pub fn breach(breach: &Breach) -> String {
    match *breach {
        Breach::Availability {
            available,
            required,
        } => format!("{available} available, and {required} required"),
        Breach::ExtraPods { extra, allowed } => {
            let extra = count(extra, "extra pod");
            format!("{extra}, terminating ones included, and {allowed} allowed")
        }
        Breach::FailedRequests { failed, allowed } => {
            format!("{} failed requests, and {allowed} allowed", grouped(failed))
        }
        Breach::Time { allowed_seconds } => format!("not done within {allowed_seconds} s"),
        Breach::CrashGetsThrough { after_seconds } => {
            format!("a version that crashes after {after_seconds} s gets past the first batch")
        }
    }
}

fn settings(settings: &[Setting]) -> String {
    let each = settings
        .iter()
        .map(|setting| format!("{} {}", setting.knob().name(), setting.amount()));
    each.collect::<Vec<_>>().join(", ")
}

fn limit(breach: &Breach) -> &'static str {
    match breach {
        Breach::Availability { .. } => "availability",
        Breach::ExtraPods { .. } => "extra pods",
        Breach::FailedRequests { .. } => "failed requests",
        Breach::Time { .. } => "time",
        Breach::CrashGetsThrough { .. } => "crash",
    }
}

impl fmt::Display for SweepError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SameSettingTwice => out.write_str("choose two different settings"),
            Self::NoVerdict(reason) => {
                write!(out, "There is no verdict, and so no advice. {reason}")
            }
            Self::Edit(error) => error.fmt(out),
        }
    }
}

impl fmt::Display for NoBest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::WaitsForPerson => out.write_str(
                "No settings complete the rollout, as it waits for a person: it is paused, \
                 partitioned or OnDelete.",
            ),
            Self::NoneCompletes => out.write_str("No settings on this map complete the rollout."),
            Self::LineFails(line) => write!(
                out,
                "No settings are recommended, as the script fails. {line}"
            ),
            Self::LimitOutOfReach(nearest) => {
                let limit = limit(&nearest.breach);
                write!(out, "Every cell breaks the limit on {limit}. {nearest}")
            }
            Self::LimitsConflict(nearest) => {
                write!(out, "No cell meets all the limits together. {nearest}")
            }
        }
    }
}

impl fmt::Display for Nearest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let settings = settings(&self.settings);
        write!(
            out,
            "The nearest, {settings}, has {}.",
            breach(&self.breach)
        )
    }
}
