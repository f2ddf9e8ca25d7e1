//! What each outcome means.

use crate::insight::{FailedLine, NoVerdict, Ongoing, Outcome, Rollout, RolloutOutcome, Summary};
use crate::model::Millis;
use crate::model::time::spoken;
use std::fmt::{Display, Formatter, Result};

pub fn meaning(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Complete => "Every pod is updated and available.",
        Outcome::Manual => "It waits for a person: paused, partitioned or OnDelete.",
        Outcome::Deleted => "It no longer exists.",
        Outcome::Degraded => {
            "It completed, but keeps losing pods, loses a node, ends short of pods, or serves nobody."
        }
        Outcome::Stuck => "It never completes.",
        Outcome::Unknown => "There is no verdict.",
        Outcome::Invalid => "Kubernetes refuses the manifest.",
    }
}

pub fn rollout_meaning(outcome: RolloutOutcome) -> &'static str {
    match outcome {
        RolloutOutcome::Own(outcome) => meaning(outcome),
        RolloutOutcome::Superseded => "Another change came before it had finished.",
        RolloutOutcome::RolledBack => "An earlier version was brought back before it had finished.",
    }
}

pub fn rollout_title(rollout: &Rollout) -> String {
    let start = spoken(rollout.start);
    match (rollout.revision, rollout.restores) {
        (Some(revision), Some(earlier)) => {
            format!("Revision {revision} (back to {earlier}), at {start}")
        }
        (Some(revision), None) => format!("Revision {revision}, at {start}"),
        (None, _) => format!("A change at {start}"),
    }
}

/// What goes on going wrong after the run's end, if anything does.
pub fn ongoing_harm(summary: &Summary) -> Option<&'static str> {
    if summary.ongoing.contains(&Ongoing::Outage) {
        Some("The outage goes on: when the run ends, no request is served.")
    } else if summary.ends_failing() {
        Some("Requests go on failing after the run ends.")
    } else {
        None
    }
}

/// How long something lasted, which may not be over.
pub fn lasting(time: Millis, goes_on: bool) -> String {
    match (time, goes_on) {
        (_, false) => spoken(time),
        (0, true) => "ongoing".to_owned(),
        (_, true) => format!("{}+", spoken(time)),
    }
}

/// Stands where the figures would.
pub fn none(reason: &NoVerdict) -> String {
    format!("There is no verdict. {reason}")
}

/// A whole sentence.
impl Display for NoVerdict {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Cut(limit) => write!(out, "The run was cut off at the limit of {limit}."),
            Self::SetupFailed(line) => write_failure(out, "setup", line),
            Self::NothingRan(line) => write!(out, "Nothing was rolled out. {line}"),
        }
    }
}

/// A whole sentence, about a line of the script.
impl Display for FailedLine {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write_failure(out, "the script", self)
    }
}

fn write_failure(out: &mut Formatter, part: &str, line: &FailedLine) -> Result {
    write!(
        out,
        "Line {} of {part}, `{}`, failed",
        line.number, line.text
    )?;
    match line.error.as_str() {
        "" => write!(out, "."),
        error => write!(out, ": {error}"),
    }
}
