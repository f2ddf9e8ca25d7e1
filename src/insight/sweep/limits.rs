//! What an operator demands of a rollout, and how a run falls short of it.

use crate::api::Amount;
use crate::insight::Summary;
use crate::kubectl::Toolbox;
use crate::model::{BehaviourSpec, Fact, Fault, PodId, SECOND, Standing};
use crate::scenario::{Edit, Focus, Knob, Run, Scenario, Setting};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub least_available: Option<Amount>,
    /// Beyond `replicas`, terminating ones included.
    pub most_extra_pods: Option<Amount>,
    pub most_failed_requests: Option<u64>,
    pub most_seconds: Option<u32>,
    /// A version that crashes this many seconds after starting must not get past the first batch.
    pub catches_crash_after: Option<u32>,
}

/// A limit that a run breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    Availability { available: u32, required: u32 },
    ExtraPods { extra: u32, allowed: u32 },
    FailedRequests { failed: u64, allowed: u64 },
    Time { allowed_seconds: u32 },
    CrashGetsThrough { after_seconds: u32 },
}

impl Breach {
    /// By how many pods or requests. 0 for the limits that have no such measure.
    pub(super) fn margin(&self) -> u64 {
        match *self {
            Self::Availability {
                available,
                required,
            } => (required - available).into(),
            Self::ExtraPods { extra, allowed } => (extra - allowed).into(),
            Self::FailedRequests { failed, allowed } => failed - allowed,
            Self::Time { .. } | Self::CrashGetsThrough { .. } => 0,
        }
    }

    pub(super) fn is_of_same_limit(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl Limits {
    /// The breaches that a summary shows: all but that of `catches_crash_after`, which needs a run of its own.
    pub fn broken_by(&self, summary: &Summary) -> Vec<Breach> {
        let mut breaches = Vec::new();

        if let Some(least) = self.least_available {
            let available = summary.fewest_available;
            let required = least.rounded_up(summary.replicas);
            if available < required {
                breaches.push(Breach::Availability {
                    available,
                    required,
                });
            }
        }

        if let Some(most) = self.most_extra_pods {
            let extra = summary.extra_pods;
            let allowed = most.rounded_down(summary.replicas);
            if extra > allowed {
                breaches.push(Breach::ExtraPods { extra, allowed });
            }
        }

        let failed = summary.failed_requests;
        if let Some(allowed) = self.most_failed_requests
            && failed > allowed
        {
            breaches.push(Breach::FailedRequests { failed, allowed });
        }

        if let Some(allowed_seconds) = self.most_seconds {
            let allowed = u64::from(allowed_seconds) * SECOND;
            if summary.duration.is_none_or(|took| took > allowed) {
                breaches.push(Breach::Time { allowed_seconds });
            }
        }
        breaches
    }

    /// Rolls out a version that crashes, if `catches_crash_after` asks for that.
    pub(in crate::insight) fn broken_by_crash(
        &self,
        scenario: &Scenario,
        focus: &Focus,
        toolbox: &'static Toolbox,
    ) -> Option<Breach> {
        let after_seconds = self.catches_crash_after?;
        let crashing = with_crash(scenario, focus, after_seconds);
        let is_caught =
            crashing.is_some_and(|crashing| stops_at_first_batch(&Run::new(crashing, toolbox)));
        (!is_caught).then_some(Breach::CrashGetsThrough { after_seconds })
    }
}

/// The scenario with a new version whose every pod crashes.
fn with_crash(scenario: &Scenario, focus: &Focus, after_seconds: u32) -> Option<Scenario> {
    let behaviour = focus
        .next
        .as_ref()
        .and_then(|file| scenario.versions.get(file));
    let mut edits = vec![Edit::Behave(BehaviourSpec {
        fault: Some(Fault::Crash),
        after_seconds: Some(after_seconds.into()),
        fault_percent: None,
        ..behaviour.cloned().unwrap_or_default()
    })];

    // The first life of the first batch decides it, so the run need not wait for the usual deadline.
    if focus.kind.profile().has_deadline {
        let min_ready = Knob::MinReadySeconds
            .current(scenario, focus)
            .map_or(0, Setting::number);
        let deadline = min_ready.saturating_add(1);
        edits.push(Edit::Field(
            "spec.progressDeadlineSeconds".into(),
            deadline.into(),
        ));
    }
    scenario.with_edits(focus, &edits).ok()
}

/// Whether a good pod is left, and no crashing pod ever counts as available.
fn stops_at_first_batch(run: &Run) -> bool {
    let cluster = run.cluster();
    let crashes = |pod: PodId| cluster[pod].main().behaviour.fault == Fault::Crash;

    let has_good_pod = cluster.all_pods().any(|(pod, _)| !crashes(pod));
    let was_trusted = run.entries().iter().any(|entry| match &entry.fact {
        Fact::Look { pod, look } => look.standing == Standing::Available && crashes(*pod),
        _ => false,
    });
    has_good_pod && !was_trusted
}
