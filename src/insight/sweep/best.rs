//! The answer that a full map gives, or why it gives none.

use super::{Breach, Cell, Sweep};
use crate::insight::{Analysis, FailedLine, Finding, Outcome};
use crate::scenario::Setting;
use std::cmp::Reverse;

/// Why no cell is the answer.
#[derive(Clone, Debug, PartialEq)]
pub enum NoBest {
    /// The rollout is paused, partitioned or OnDelete.
    WaitsForPerson,
    /// [`Sweep::cause`] says why.
    NoneCompletes,
    /// Wherever the workload ends complete, the script did not do all that it says.
    LineFails(FailedLine),
    /// Every cell that completes breaks the limit that the nearest does.
    LimitOutOfReach(Nearest),
    /// Some cell meets that limit, and none meets all of them.
    LimitsConflict(Nearest),
}

/// The cell that breaks the fewest limits, by the least, and the first of those.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    pub settings: Vec<Setting>,
    pub breach: Breach,
}

/// One cell that does not complete, looked into.
pub struct Cause {
    pub cell: Cell,
    pub analysis: Analysis,
    pub diagnosis: Option<Finding>,
}

impl Sweep {
    /// The fastest cell that meets every limit; of equals, the gentlest.
    pub fn best(&self) -> Result<&Cell, NoBest> {
        let candidates = || self.cells.iter().filter(|cell| cell.is_sound());
        let rank = |cell: &&Cell| {
            let summary = &cell.summary;
            (
                cell.broken.len(),
                cell.broken.first().map(Breach::margin),
                summary.duration,
                Reverse(summary.fewest_available),
                summary.most_pods,
                summary.failed_requests,
            )
        };

        let Some(cell) = candidates().min_by_key(rank) else {
            return Err(self.why_none_is_sound());
        };
        let Some(&breach) = cell.broken.first() else {
            return Ok(cell);
        };

        let nearest = Nearest {
            settings: self.settings(cell),
            breach,
        };
        let breaks_it_too =
            |other: &Cell| other.broken.iter().any(|own| own.is_of_same_limit(&breach));
        if candidates().all(breaks_it_too) {
            Err(NoBest::LimitOutOfReach(nearest))
        } else {
            Err(NoBest::LimitsConflict(nearest))
        }
    }

    /// Why nothing completes. It runs one cell again.
    pub fn cause(&self) -> Option<Cause> {
        // The last such cell has the most leeway, so what holds it up is not the budget.
        let telling_first = [
            Outcome::Stuck,
            Outcome::Degraded,
            Outcome::Deleted,
            Outcome::Unknown,
            Outcome::Invalid,
        ];
        let cell = telling_first
            .into_iter()
            .find_map(|outcome| self.last_that_ends(outcome))?;

        let analysis = Analysis::new(self.scenario(cell.values).ok()?, self.baseline.toolbox);
        let diagnosis = analysis
            .find(&self.focus)
            .filter(|_| matches!(cell.summary.outcome, Outcome::Stuck | Outcome::Degraded))
            .and_then(|workload| analysis.findings_in_this_run(workload).into_iter().next());
        Some(Cause {
            cell: cell.clone(),
            analysis,
            diagnosis,
        })
    }

    fn why_none_is_sound(&self) -> NoBest {
        let complete = self.last_that_ends(Outcome::Complete);
        if let Some(line) = complete.and_then(|cell| cell.failed_line.clone()) {
            return NoBest::LineFails(line);
        }

        let has = |outcome| self.last_that_ends(outcome).is_some();
        if has(Outcome::Manual) && !has(Outcome::Stuck) && !has(Outcome::Degraded) {
            NoBest::WaitsForPerson
        } else {
            NoBest::NoneCompletes
        }
    }

    fn last_that_ends(&self, outcome: Outcome) -> Option<&Cell> {
        let mut cells = self.cells.iter();
        cells.rfind(|cell| cell.summary.outcome == outcome)
    }
}
