//! Running a fix, to see whether it helps.

use super::Fix;
use super::ending::fails_later;
use super::goal::Goal;
use crate::cluster::Pod;
use crate::insight::review::have_one_cause;
use crate::insight::{Analysis, Finding, Outcome, RuleId, Summary};
use crate::model::{App, Fact, Millis, PodEvent, SetId};
use crate::scenario::{Focus, Scenario};
use crate::traffic::Fate;

/// The most fixes that one finding offers, beside rolling back.
const MOST_FIXES: usize = 3;

/// A fix that a second run has shown to help.
#[derive(Clone, Debug, PartialEq)]
pub struct TriedFix {
    pub fix: Fix,
    pub effect: Effect,
    /// When it first acts, since the script began.
    pub acts_at: Millis,
    /// The scenario with the fix in it.
    pub scenario: Scenario,
}

/// What the second run showed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// All the pods are available again at this time since the script began.
    Recovered { at: Millis, replicas: u32 },
    /// How the rollout goes.
    Rollout {
        /// Since the script began. `None` if no rollout completes.
        completes_at: Option<Millis>,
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

/// The run with a fix, beside the run without.
struct Trial<'a> {
    original: &'a Analysis,
    before: &'a Summary,
    fixed: Analysis,
    workload: SetId,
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
            let trial = Trial::run(self, workload, &before, &scenario, &focus)?;
            let acts_at = fix
                .time()
                .map_or(0, |at| at.saturating_sub(self.run.origin));
            let effect = trial.judge(Goal::of(fix, &finding.rule), acts_at)?;
            Some(TriedFix {
                fix: fix.clone(),
                effect,
                acts_at,
                scenario,
            })
        };

        // Deletions come gentlest first, so one that works rules out the rest.
        let deletes = |fix: &Fix| matches!(fix, Fix::DeleteStuckPods { .. });
        let mut tried: Vec<TriedFix> = Vec::new();
        for fix in finding.fixes.iter().filter(|fix| !fix.rolls_back()) {
            let is_needless = deletes(fix) && tried.iter().any(|earlier| deletes(&earlier.fix));
            if tried.len() < MOST_FIXES && !is_needless {
                tried.extend(try_fix(fix));
            }
        }

        // One way back is enough, and it never has to make way for another fix.
        let back = finding.fixes.iter().filter(|fix| fix.rolls_back());
        tried.extend(back.filter_map(try_fix).next());
        tried
    }
}

/// `None` is never.
fn is_sooner(after: Option<Millis>, before: Option<Millis>) -> bool {
    after.is_some_and(|after| before.is_none_or(|before| after < before))
}

impl<'a> Trial<'a> {
    /// `None` if the fix changes nothing, makes a line fail, loses the workload or leaves no verdict.
    fn run(
        original: &'a Analysis,
        workload: SetId,
        before: &'a Summary,
        scenario: &Scenario,
        focus: &Focus,
    ) -> Option<Self> {
        if *scenario == *original.run.scenario {
            return None;
        }
        let fixed = original.rerun(scenario.clone());
        let known = original.failures();
        if !fixed.failures().iter().all(|line| known.contains(line)) {
            return None;
        }

        let twin = fixed.find(focus)?;
        let after = fixed.summary(twin);
        if matches!(
            after.outcome,
            Outcome::Deleted | Outcome::Unknown | Outcome::Invalid
        ) {
            return None;
        }
        Some(Self {
            original,
            before,
            fixed,
            workload,
            twin,
            after,
        })
    }

    /// The fix's effect, if it meets the goal.
    fn judge(&self, goal: Goal, acts_at: Millis) -> Option<Effect> {
        match goal {
            Goal::Unblock => self.completion().or_else(|| self.recovery(acts_at)),
            Goal::Catch => self.containment().filter(|_| self.catches_bad_pods()),
            Goal::Contain => self.containment(),
            Goal::Serve { fate, from } => self.requests_saved(fate, from),
            Goal::StopFailing(fate) => {
                let has_stopped = !self.fixed.ends_failing(self.twin, fate);
                (self.is_cured() && has_stopped).then(|| self.rollout())
            }
            Goal::Clear(rule) => {
                (self.is_no_worse() && !self.still_finds(rule)).then(|| self.rollout())
            }
        }
    }

    fn rollout(&self) -> Effect {
        Effect::Rollout {
            completes_at: self.fixed.completion(self.twin),
            fewest_available: self.after.fewest_available,
            replicas: self.after.replicas,
        }
    }

    fn is_no_worse(&self) -> bool {
        self.after.outcome <= self.before.outcome
    }

    fn is_cured(&self) -> bool {
        self.after.outcome == Outcome::Complete && self.fixed.recovery(self.twin).is_some()
    }

    /// A rollout that had completed already is no credit to the fix.
    fn completion(&self) -> Option<Effect> {
        let before = self.original.completion(self.workload);
        let after = self.fixed.completion(self.twin);
        let is_further =
            after.is_some() && after != before && self.before.outcome != Outcome::Complete;
        (self.is_cured() && (is_further || is_sooner(after, before))).then(|| self.rollout())
    }

    /// For a workload with no rollout to complete, or one that waits for a person.
    fn recovery(&self, acts_at: Millis) -> Option<Effect> {
        let at = self.fixed.recovery(self.twin)?;
        let replicas = self.fixed.run.cluster()[self.twin].replicas;
        let helps = self.after.outcome != Outcome::Stuck
            && replicas > 0
            && (is_sooner(Some(at), self.original.recovery(self.workload))
                || self.before.outcome == Outcome::Stuck);
        helps.then_some(Effect::Recovered {
            at: at.max(acts_at),
            replicas,
        })
    }

    /// Whether every bad pod fails before it is available. One that is still waiting proves nothing.
    fn catches_bad_pods(&self) -> bool {
        let cluster = self.fixed.run.cluster();
        let is_bad = |pod: &Pod| pod.workload == Some(self.twin) && fails_later(pod);
        let slips_through = self.fixed.run.entries().iter().any(|entry| {
            matches!(entry.fact, Fact::Pod { pod, event: PodEvent::Available { .. } } if is_bad(&cluster[pod]))
        });
        let is_untested = |pod: &Pod| pod.is_ready() && pod.lost_readiness.is_none();
        !slips_through
            && !cluster
                .all_pods()
                .any(|(_, pod)| is_bad(pod) && is_untested(pod))
    }

    fn still_finds(&self, rule: RuleId) -> bool {
        let findings = self.fixed.findings_in_this_run(self.twin);
        findings.iter().any(|finding| finding.rule.id() == rule)
    }

    fn containment(&self) -> Option<Effect> {
        let keeps_more_pods = self.after.fewest_available > self.before.fewest_available;
        let helps = keeps_more_pods || self.halves_failures();

        helps.then_some(Effect::Contained {
            fewest_available: self.after.fewest_available,
            replicas: self.after.replicas,
            failed_requests: self.after.failed_requests,
        })
    }

    /// Over the time that both runs watch, since a shorter run loses fewer for that alone.
    fn halves_failures(&self) -> bool {
        let watched = |analysis: &Analysis| analysis.end() - analysis.run.origin;
        let window = watched(self.original).min(watched(&self.fixed));
        let failed = |analysis: &Analysis, workload| {
            let after_window = analysis.run.origin + window;
            analysis
                .failed_requests(workload, 0, &|_| true)
                .saturating_sub(analysis.failed_requests(workload, after_window, &|_| true))
        };
        failed(&self.fixed, self.twin) * 2 < failed(self.original, self.workload)
    }

    fn requests_saved(&self, fate: Fate, from: Option<Millis>) -> Option<Effect> {
        // A readiness probe may rightly stop a rollout that went through without one.
        let may_end_worse = fate == Fate::Lost(App::Booting);
        if !self.is_no_worse() && !may_end_worse {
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
