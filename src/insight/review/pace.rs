//! Rollouts that go slower or faster than their settings suggest.

use super::Review;
use crate::insight::diagnosis::double_quotas;
use crate::insight::{Evidence, Finding, Fix, Rule};
use crate::model::{Entry, Fact, Millis, PodEvent, Removal, SECOND};

/// A shorter back-off is not worth a finding.
const LONG_RETRY: Millis = 10 * SECOND;

/// `minReadySeconds` must stay below the default progress deadline of 600 s.
const MOST_MIN_READY_SECONDS: u64 = 500;

impl Review<'_> {
    pub(super) fn missed_deadline(&self) -> Option<Finding> {
        self.analysis.track(self.workload).completed?;

        let mut entries = self.run.entries().iter();
        let (missed_at, seconds) = entries.find_map(|entry| match entry.fact {
            Fact::TimedOut {
                workload, seconds, ..
            } if workload == self.workload => Some((entry.at, seconds)),
            _ => None,
        })?;
        let was_helped =
            entries.any(|entry| entry.at > missed_at && matches!(entry.fact, Fact::Command { .. }));
        if was_helped {
            return None;
        }

        let fix = Fix::QuadrupleDeadline {
            seconds: seconds.saturating_mul(4),
        };
        Some(
            self.finding(Rule::MissedDeadline { seconds })
                .offering([fix]),
        )
    }

    pub(super) fn idle_retry(&self) -> Option<Finding> {
        self.analysis.track(self.workload).completed?;

        let waits = self
            .run
            .entries()
            .iter()
            .filter_map(|entry| self.idle_wait(entry));
        let longest_wait = waits.max()?;

        let fixes = [
            double_quotas(self.run.cluster(), &self.set.namespace),
            Fix::ShortenGrace { seconds: 5 },
        ];
        let finding = self.finding(Rule::IdleRetry { longest_wait });
        Some(finding.shown_by(Evidence::Events).offering(fixes))
    }

    /// The back-off after a refusal, if it is long and ends with the rollout moving on.
    fn idle_wait(&self, entry: &Entry) -> Option<Millis> {
        let Fact::CreateRefused { set, retry, .. } = entry.fact else {
            return None;
        };
        if retry < LONG_RETRY || self.run.cluster().workload_of(set) != self.workload {
            return None;
        }

        let back_off = entry.at + 1..=entry.at + retry;
        let moves = &self.analysis.track(self.workload).moves;
        moves
            .iter()
            .any(|at| back_off.contains(at))
            .then_some(retry)
    }

    pub(super) fn all_at_once(&self) -> Option<Finding> {
        let min_ready = self.set.min_ready();
        if min_ready == 0 {
            return None;
        }

        let entries = self.run.entries().iter();
        let deletions: Vec<&Entry> = entries
            .filter(|entry| self.deletes_serving_pod(&entry.fact))
            .collect();
        if deletions.len() < 2 {
            return None;
        }

        let rule = Rule::AllAtOnce {
            pods: deletions.len() as u32,
        };
        let fix = Fix::WaitOutMinReady {
            at: deletions[0].at.saturating_sub(1),
            wait: min_ready,
        };
        Some(self.finding(rule).offering([fix]))
    }

    /// Whether a pod that was Ready is deleted, outside any budget, for not being available.
    fn deletes_serving_pod(&self, fact: &Fact) -> bool {
        let Fact::Pod {
            pod,
            event: PodEvent::Deleted { why, .. },
        } = fact
        else {
            return false;
        };
        let pod = &self.run.cluster()[*pod];
        *why == Removal::OutdatedAndUnavailable
            && pod.workload == Some(self.workload)
            && pod.has_started()
            && pod.main().readiness.passing
    }

    pub(super) fn beyond_ceiling(&self) -> Option<Finding> {
        let samples = &self.analysis.track(self.workload).samples;

        // After scaling down, pods outnumber the ceiling for no fault of a rollout.
        let highest_ceiling = samples.iter().map(|sample| sample.budget.ceiling).max()?;
        let peak = samples
            .iter()
            .filter(|sample| sample.pods() > highest_ceiling && sample.budget.ceiling > 0)
            .max_by_key(|sample| sample.pods())?;

        let batch = peak.budget.ceiling - peak.budget.floor;
        if peak.terminating <= batch {
            return None;
        }

        let rule = Rule::BeyondCeiling {
            pods: peak.pods(),
            ceiling: peak.budget.ceiling,
        };
        let grace_seconds = self.set.template.spec.grace / SECOND;
        let fix = Fix::PaceWithMinReady {
            seconds: grace_seconds.min(MOST_MIN_READY_SECONDS) as u32,
        };
        Some(self.finding(rule).offering([fix]))
    }
}
