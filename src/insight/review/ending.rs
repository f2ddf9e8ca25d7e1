//! Why a run does not end complete.

use super::Review;
use crate::insight::diagnosis::roll_backs;
use crate::insight::{Finding, Outcome, Rule};
use crate::model::{Change, Entry, Fact, PodEvent, SECOND};
use crate::scenario::Point;

/// How many losses of readiness are looked into. Each costs a seek.
const LOSSES_TRIED: usize = 8;

impl Review<'_> {
    /// The worst first.
    pub(super) fn ending(&self) -> Vec<Finding> {
        let findings = match self.analysis.summary(self.workload).outcome {
            Outcome::Stuck | Outcome::Degraded => {
                [self.diagnosis_at_end().or_else(|| self.last_loss()), None]
            }
            Outcome::Manual => [self.diagnosis_at_end(), self.manual()],
            Outcome::Deleted => [self.deletion(), None],
            // The last two have their reason in the summary.
            Outcome::Complete | Outcome::Unknown | Outcome::Invalid => [None, None],
        };
        findings.into_iter().flatten().collect()
    }

    fn diagnosis_at_end(&self) -> Option<Finding> {
        self.analysis
            .diagnose(self.run.cluster(), self.analysis.end(), self.workload)
    }

    /// Why a pod last stopped being Ready, for a run that ends between two such losses or after them.
    fn last_loss(&self) -> Option<Finding> {
        let losses = self.pod_events().rev().filter(|(_, _, event)| {
            matches!(
                event,
                PodEvent::Unready | PodEvent::NodeUnready | PodEvent::Exited { .. }
            )
        });
        losses.take(LOSSES_TRIED).find_map(|(entry, pod, _)| {
            // A command at the same instant may already have put it right.
            let unmended = Point {
                tick: self.last_tick_before_command(entry),
                time: entry.at,
            };
            let machine = self.run.seek(unmended, None);
            self.analysis
                .diagnose_pod(&machine.cluster, entry.at, self.workload, pod)
        })
    }

    fn last_tick_before_command(&self, since: &Entry) -> u32 {
        let journal = &self.run.journal;
        let later = &journal[journal.partition_point(|entry| entry.tick <= since.tick)..];
        let command = later
            .iter()
            .find(|entry| matches!(entry.fact, Fact::Command { .. }));
        command.map_or(u32::MAX, |entry| entry.tick - 1)
    }

    fn manual(&self) -> Option<Finding> {
        let at = self.analysis.end().next_multiple_of(SECOND);
        let fixes = roll_backs(self.run.cluster(), self.set, at, &[]);
        Some(self.finding(Rule::Manual(self.set.wait()?)).offering(fixes))
    }

    fn deletion(&self) -> Option<Finding> {
        let mut last_line = None;
        for entry in self.run.entries() {
            match entry.fact {
                Fact::Command { line, .. } => last_line = Some(line as usize),
                Fact::Wrote {
                    set,
                    change: change @ (Change::Deleted | Change::Orphaned),
                    ..
                } if set == Some(self.workload) => {
                    return Some(self.finding(Rule::Deleted {
                        by: last_line,
                        orphans: change == Change::Orphaned,
                    }));
                }
                _ => {}
            }
        }
        None
    }
}
