//! What becomes of a wait. The whole run is known, so a stall is explained before its cause shows.

use super::Stall;
use crate::cluster::Cluster;
use crate::insight::{Analysis, Finding};
use crate::model::{Fact, Millis, SetId};
use crate::scenario::Point;

/// The next thing that happens to a workload that waits.
#[derive(Clone, Copy)]
pub(super) enum Outlook {
    /// It moves on or completes at this time, with no command to help it.
    Resumes(Millis),
    /// It still waits when a command runs, at this time.
    Interrupted(Millis),
    /// It waits until the run ends.
    Stays,
}

impl Analysis {
    pub(super) fn outlook(&self, workload: SetId, time: Millis) -> Outlook {
        let moves = &self.track(workload).moves;
        let next_move = moves.get(moves.partition_point(|at| *at <= time)).copied();

        let journal = &self.run.journal;
        let later = &journal[journal.partition_point(|entry| entry.at <= time)..];
        for entry in later {
            match entry.fact {
                _ if next_move.is_some_and(|at| at < entry.at) => break,
                Fact::Command { .. } => return Outlook::Interrupted(entry.at),
                Fact::Completed { workload: own, .. } if own == workload => {
                    return Outlook::Resumes(entry.at);
                }
                _ => {}
            }
        }
        next_move.map_or(Outlook::Stays, Outlook::Resumes)
    }
}

impl Stall<'_> {
    /// The cause that shows later in this same wait. Its fixes act now.
    pub(super) fn cause_to_come(&self, time: Millis, outlook: Outlook) -> Option<Finding> {
        let run = &self.analysis.run;
        match outlook {
            Outlook::Resumes(_) => None,
            Outlook::Interrupted(at) if self.gains_nothing(time, at) => {
                let later = run.seek(Point::at(at - 1), None);
                self.cause_in(&later.cluster, at - 1, false)
            }
            Outlook::Stays if self.gains_nothing(time, Millis::MAX) => {
                self.cause_in(run.cluster(), self.analysis.end(), true)
            }
            Outlook::Interrupted(_) | Outlook::Stays => None,
        }
    }

    /// Whether no further pod becomes available between two times.
    fn gains_nothing(&self, from: Millis, to: Millis) -> bool {
        let track = self.analysis.track(self.workload);
        let available = track.at(from).all_available();
        let later = &track.samples[track.samples.partition_point(|sample| sample.at <= from)..];
        later
            .iter()
            .take_while(|sample| sample.at < to)
            .all(|sample| sample.all_available() <= available)
    }

    fn cause_in(&self, cluster: &Cluster, time: Millis, is_final: bool) -> Option<Finding> {
        let later = Stall {
            is_final,
            present: self.present,
            ..Stall::new(self.analysis, cluster, self.workload, self.now)
        };
        let wait = later.set.wait()?;
        if let Some(mut finding) = later.root_cause(wait) {
            finding.is_foreseen = time > self.now;
            return Some(finding);
        }
        later.missed_timer(wait, time)
    }
}
