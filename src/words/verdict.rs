//! What each outcome means.

use crate::insight::{FailedLine, NoVerdict, Outcome};
use std::fmt::{Display, Formatter, Result};

pub fn meaning(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Complete => "Every pod is updated and available.",
        Outcome::Manual => "It waits for a person: paused, partitioned or OnDelete.",
        Outcome::Deleted => "It no longer exists.",
        Outcome::Degraded => "It completed, and then lost availability.",
        Outcome::Stuck => "It never completes.",
        Outcome::Unknown => "There is no verdict.",
        Outcome::Invalid => "Kubernetes refuses the manifest.",
    }
}

/// A whole sentence.
impl Display for NoVerdict {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Cut(limit) => write!(out, "The run was cut off at the limit of {limit}."),
            Self::SetupFailed(line) => write_failure(out, "setup", line),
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
