//! Running a fix, to see whether it helps.

use super::Fix;
use crate::insight::review::have_one_cause;
use crate::insight::{Analysis, Finding, Outcome, Rule, RuleId, Summary};
use crate::model::{App, Millis, SetId};
use crate::scenario::{Focus, Scenario};
use crate::traffic::Fate;

/// The most fixes that one finding offers.
const MOST_FIXES: usize = 3;

/// A fix that a second run has shown to help.
#[derive(Clone, Debug, PartialEq)]
pub struct TriedFix {
    pub fix: Fix,
    pub effect: Effect,
    /// The scenario with the fix in it.
    pub scenario: Scenario,
}

/// What the second run showed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// How the rollout goes. It has no duration if it does not complete.
    Rollout {
        duration: Option<Millis>,
        fewest_available: u32,
        replicas: u32,
    },
    /// The bad version does less harm.
    Contained {
        fewest_available: u32,
        replicas: u32,
        failed_requests: u64,
    },
    /// No request fails for the finding's cause. `failed_requests` fail for others.
    RequestsSaved { failed_requests: u64 },
    /// This rollout still loses requests for the finding's cause, and the one after it none.
    NextRolloutSaved { still_failing: u64 },
}

/// What a fix must achieve to be offered.
#[derive(Clone, Copy)]
enum Goal {
    Complete,
    CompleteSooner,
    /// A bad version takes less availability, or far fewer requests, with it.
    Contain,
    /// No request meets this fate, at all or from the time given.
    Serve {
        fate: Fate,
        from: Option<Millis>,
    },
    /// The rule no longer applies.
    Clear(RuleId),
}

/// The run with a fix, beside the run without.
struct Trial<'a> {
    original: &'a Analysis,
    before: &'a Summary,
    fixed: Analysis,
    /// The same workload, in the fixed run.
    twin: SetId,
    after: Summary,
}

impl Analysis {
    /// Runs a finding's fixes in turn, and gives the first few that help.
    pub fn try_fixes(&self, workload: SetId, finding: &Finding) -> Vec<TriedFix> {
        if finding.fixes.is_empty() {
            return Vec::new();
        }
        let focus = Focus::of(&self.run.scenario, &self.run.cluster()[workload]);
        let before = self.summary(workload);

        let try_fix = |fix: &Fix| {
            let scenario = fix.applied(&self.run, workload, &focus)?;
            let trial = Trial::run(self, &before, &scenario, &focus)?;
            let effect = trial.judge(Goal::of(fix, &finding.rule))?;
            Some(TriedFix {
                fix: fix.clone(),
                effect,
                scenario,
            })
        };
        finding
            .fixes
            .iter()
            .filter_map(try_fix)
            .take(MOST_FIXES)
            .collect()
    }
}

impl Goal {
    fn of(fix: &Fix, rule: &Rule) -> Self {
        match (rule, fix) {
            (_, Fix::CatchWithMinReady { .. } | Fix::AddLivenessProbe) => Self::Contain,
            (_, Fix::DeleteNode { .. } | Fix::RestoreNode { .. }) => Self::CompleteSooner,
            (Rule::IdleRetry { .. }, _) => Self::CompleteSooner,

            (Rule::RequestsFail { fate, .. }, Fix::AddPreStop { roll_again_at, .. }) => {
                Self::Serve {
                    fate: *fate,
                    from: Some(*roll_again_at),
                }
            }
            (Rule::RequestsFail { fate, .. }, _) => Self::Serve {
                fate: *fate,
                from: None,
            },

            (
                Rule::MissedDeadline { .. }
                | Rule::ReplicasOverwritten { .. }
                | Rule::AllAtOnce { .. }
                | Rule::UnevenSpread { .. }
                | Rule::BeyondCeiling { .. },
                _,
            ) => Self::Clear(rule.id()),

            _ => Self::Complete,
        }
    }
}

impl<'a> Trial<'a> {
    /// `None` if the fix changes nothing, makes a line fail or loses the workload.
    fn run(
        original: &'a Analysis,
        before: &'a Summary,
        scenario: &Scenario,
        focus: &Focus,
    ) -> Option<Self> {
        if *scenario == *original.run.scenario {
            return None;
        }
        let fixed = original.rerun(scenario.clone());
        if fixed.run.any_line_failed() && !original.run.any_line_failed() {
            return None;
        }

        let twin = fixed.find(focus)?;
        let after = fixed.summary(twin);
        Some(Self {
            original,
            before,
            fixed,
            twin,
            after,
        })
    }

    /// The fix's effect, if it meets the goal.
    fn judge(&self, goal: Goal) -> Option<Effect> {
        let is_met = match goal {
            Goal::Contain => return self.containment(),
            Goal::Serve { fate, from } => return self.requests_saved(fate, from),
            Goal::Complete => self.after.outcome == Outcome::Complete,
            Goal::CompleteSooner => self.is_no_worse() && self.is_sooner(),
            Goal::Clear(rule) => self.is_no_worse() && !self.still_finds(rule),
        };
        is_met.then_some(Effect::Rollout {
            duration: self.after.duration,
            fewest_available: self.after.fewest_available,
            replicas: self.after.replicas,
        })
    }

    fn is_no_worse(&self) -> bool {
        self.after.outcome <= self.before.outcome
    }

    fn is_sooner(&self) -> bool {
        match (self.before.duration, self.after.duration) {
            (Some(before), Some(after)) => after < before,
            (None, Some(_)) => true,
            (_, None) => false,
        }
    }

    fn still_finds(&self, rule: RuleId) -> bool {
        let findings = self.fixed.findings_in_this_run(self.twin);
        findings.iter().any(|finding| finding.rule.id() == rule)
    }

    fn containment(&self) -> Option<Effect> {
        let keeps_more_pods = self.after.fewest_available > self.before.fewest_available;
        let halves_failures = self.after.failed_requests * 2 < self.before.failed_requests;
        let helps = self.after.outcome != Outcome::Invalid && (keeps_more_pods || halves_failures);

        helps.then_some(Effect::Contained {
            fewest_available: self.after.fewest_available,
            replicas: self.after.replicas,
            failed_requests: self.after.failed_requests,
        })
    }

    fn requests_saved(&self, fate: Fate, from: Option<Millis>) -> Option<Effect> {
        // A readiness probe may rightly stop a rollout that went through without one.
        let may_end_worse = fate == Fate::Lost(App::Booting);
        if self.after.outcome == Outcome::Invalid || !(self.is_no_worse() || may_end_worse) {
            return None;
        }

        let failing_since = |time| {
            self.fixed
                .failed_requests(self.twin, time, &|stream| have_one_cause(stream.fate, fate))
        };
        let still_failing = failing_since(0);
        if still_failing == 0 {
            let failed_requests = self.after.failed_requests;
            let helps = failed_requests < self.before.failed_requests;
            return helps.then_some(Effect::RequestsSaved { failed_requests });
        }

        // The fixed run's setup may take a different time, which shifts its script.
        let from = (from? + self.fixed.run.origin).saturating_sub(self.original.run.origin);
        (failing_since(from) == 0).then_some(Effect::NextRolloutSaved { still_failing })
    }
}
