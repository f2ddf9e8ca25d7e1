//! Requests that fail: one finding for each cause.

use super::Review;
use crate::api::Json;
use crate::api::defaults::GRACE_SECONDS;
use crate::insight::diagnosis::roll_backs;
use crate::insight::{Analysis, Finding, Fix, Lapse, Rule};
use crate::model::{App, SECOND, SetId};
use crate::scenario::POD;
use crate::traffic::{Fate, Stream};

/// In the order of their findings. A pod that is gone counts as one that is stopping.
const FAILURES: [Fate; 7] = [
    Fate::NoEndpoint,
    Fate::Error,
    Fate::Lost(App::Stopping),
    Fate::Lost(App::Booting),
    Fate::Lost(App::Crashed),
    Fate::Lost(App::Hung),
    Fate::Lost(App::Unreachable),
];

/// Whether two fates have the same cause, and so the same fix.
pub fn have_one_cause(one: Fate, other: Fate) -> bool {
    let is_deleted = |fate| matches!(fate, Fate::Lost(App::Stopping | App::Gone));
    one == other || (is_deleted(one) && is_deleted(other))
}

impl Review<'_> {
    pub(super) fn failed_requests(&self) -> Vec<Finding> {
        FAILURES
            .into_iter()
            .filter_map(|fate| self.requests_that_meet(fate))
            .collect()
    }

    fn requests_that_meet(&self, fate: Fate) -> Option<Finding> {
        let requests = self.analysis.failed_requests(self.workload, 0, &|stream| {
            have_one_cause(stream.fate, fate)
        });
        if requests == 0 {
            return None;
        }

        let lapse = self.lapse(fate);
        let fix = match (fate, &lapse) {
            (Fate::NoEndpoint, Lapse::Usual) | (_, Lapse::NoOtherEndpoint) => Some(Fix::SurgeFirst),
            (_, Lapse::HookIsNew) => Some(Fix::SeeNextRollout),
            (Fate::Lost(App::Booting), Lapse::Usual) => Some(Fix::AddReadinessProbe),
            (Fate::Lost(App::Stopping), Lapse::Usual) => Some(self.add_pre_stop()),
            (Fate::Lost(App::Hung), _) => Some(Fix::AddLivenessProbe),
            _ => None,
        };
        let rule = Rule::RequestsFail {
            fate,
            requests,
            lapse,
        };
        Some(
            self.finding(rule)
                .offering(fix)
                .offering(self.ways_back(fate)),
        )
    }

    /// For a version that fails requests until the run ends, with no controller any the wiser.
    fn ways_back(&self, fate: Fate) -> Vec<Fix> {
        let is_unnoticed = matches!(fate, Fate::Error | Fate::Lost(App::Booting | App::Hung));
        if !is_unnoticed || !self.analysis.ends_failing(self.workload, fate) {
            return Vec::new();
        }
        let at = self.analysis.end().next_multiple_of(SECOND);
        roll_backs(self.run.cluster(), self.set, at, &[])
    }

    /// A hook helps only the pods that were created with it, so it takes a second rollout to show.
    fn add_pre_stop(&self) -> Fix {
        let route_delay = self.run.scenario.traffic.delay();
        let end = self.analysis.end().next_multiple_of(SECOND);
        let seconds = (route_delay / SECOND + 2).max(5) as u32;
        Fix::AddPreStop {
            seconds,
            grace_seconds: self.grace_for(seconds),
            roll_again_at: end + 5 * SECOND + route_delay,
        }
    }

    /// A grace period with room for a sleep and then the app's stop. `None` if the manifest's has that.
    fn grace_for(&self, sleep_seconds: u32) -> Option<u32> {
        const LEAST_MARGIN: u32 = 10;
        let doc = self.focus.doc(&self.run.scenario);
        let written = doc.at(&format!("{POD}.terminationGracePeriodSeconds"));
        let grace = written.as_i64().unwrap_or(GRACE_SECONDS.into());

        let template = &self.set.template;
        let stop = template.behaviours[template.spec.main]
            .stop
            .div_ceil(SECOND) as u32;
        let has_room = i64::from(sleep_seconds + stop.max(1)) <= grace;
        (!has_room).then_some(sleep_seconds + stop.max(LEAST_MARGIN))
    }
}

impl Analysis {
    /// Whether some of a workload's requests still meet a fate as the run ends.
    pub(in crate::insight) fn ends_failing(&self, workload: SetId, fate: Fate) -> bool {
        let streams = self
            .flow(workload)
            .map_or(&[][..], |flow| flow.at(flow.end));
        streams
            .iter()
            .any(|stream| is_own_failure(stream, workload, fate))
    }
}

/// Whether a stream that was meant for a workload meets a fate.
pub(super) fn is_own_failure(stream: &Stream, workload: SetId, fate: Fate) -> bool {
    stream.fails_users()
        && stream.per_second > 0.0
        && stream.workload.is_none_or(|meant| meant == workload)
        && have_one_cause(stream.fate, fate)
}
