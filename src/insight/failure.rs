//! Lines that failed, and runs that can't be judged.

use super::{Analysis, Outcome};
use crate::kubectl::Output;
use crate::kubectl::shell::Statement;
use crate::model::SetId;
use crate::scenario::Cut;

/// A statement that ended with an exit code other than 0.
#[derive(Clone, Debug, PartialEq)]
pub struct FailedLine {
    /// Counted from 1, within the script or within setup.
    pub number: usize,
    /// The statement's first line.
    pub text: String,
    /// The first line that it printed to stderr. Empty if it failed in silence.
    pub error: String,
}

/// Why a run's figures mean nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum NoVerdict {
    Cut(Cut),
    SetupFailed(FailedLine),
    /// A line failed, and no other changed anything.
    NothingRan(FailedLine),
}

impl FailedLine {
    fn of(statement: &Statement, out: &Output) -> Option<Self> {
        (out.exit != 0).then(|| Self {
            number: statement.lines.start + 1,
            text: first_line(&statement.text),
            error: first_line(&out.stderr),
        })
    }
}

impl Analysis {
    /// With one, every summary is `Unknown`, but that of a refused manifest, which stays `Invalid`.
    pub fn no_verdict(&self) -> Option<NoVerdict> {
        if let Some(limit) = self.run.cut_by {
            return Some(NoVerdict::Cut(limit));
        }

        let mut setup = self.run.setup_lines.iter();
        setup
            .find_map(|setup| FailedLine::of(&setup.statement, &setup.line.out))
            .map(NoVerdict::SetupFailed)
    }

    /// Why one workload can't be judged. One that a failed script never touched has completed nothing.
    pub fn no_verdict_on(&self, workload: SetId) -> Option<NoVerdict> {
        self.no_verdict().or_else(|| {
            let has_acted = self.run.lines.iter().any(|line| line.out.acted);
            if has_acted || self.final_outcome(workload) != Outcome::Complete {
                return None;
            }
            self.failed_lines()
                .into_iter()
                .next()
                .map(NoVerdict::NothingRan)
        })
    }

    /// Those of the script, in order.
    pub fn failed_lines(&self) -> Vec<FailedLine> {
        let results = self.run.statements.iter().zip(&self.run.lines);
        results
            .filter_map(|(statement, line)| FailedLine::of(statement, &line.out))
            .collect()
    }
}

fn first_line(text: &str) -> String {
    let line = text.trim_start().lines().next().unwrap_or_default();
    line.trim_end().to_owned()
}
