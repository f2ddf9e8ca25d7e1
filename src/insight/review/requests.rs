//! Requests that fail: one finding for each cause.

use super::Review;
use crate::api::Json;
use crate::api::pod_spec::Hook;
use crate::insight::{Finding, Fix, Rule};
use crate::model::{App, SECOND};
use crate::traffic::Fate;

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

        let despite_guard = self.is_guarded_against(fate);
        let fix = match fate {
            Fate::NoEndpoint => Some(Fix::SurgeFirst),
            Fate::Lost(App::Booting) if !despite_guard => Some(Fix::AddReadinessProbe),
            Fate::Lost(App::Stopping) if despite_guard => Some(Fix::SeeNextRollout),
            Fate::Lost(App::Stopping) => Some(self.add_pre_stop()),
            Fate::Lost(App::Hung) => Some(Fix::AddLivenessProbe),
            _ => None,
        };
        let rule = Rule::RequestsFail {
            fate,
            requests,
            despite_guard,
        };
        Some(self.finding(rule).offering(fix))
    }

    fn is_guarded_against(&self, fate: Fate) -> bool {
        let app = self.set.template.spec.app();
        let route_delay = self.run.scenario.traffic.delay();
        match fate {
            Fate::Lost(App::Booting) => app.readiness.is_some() && self.publishes_unready_pods(),
            Fate::Lost(App::Stopping) => {
                matches!(app.pre_stop, Hook::Sleep(sleep) if sleep >= route_delay)
            }
            _ => false,
        }
    }

    fn publishes_unready_pods(&self) -> bool {
        let mut objects = self.run.cluster().objects.iter();
        objects.any(|object| object.doc.flag("spec.publishNotReadyAddresses"))
    }

    /// A hook helps only the pods that were created with it, so it takes a second rollout to show.
    fn add_pre_stop(&self) -> Fix {
        let route_delay = self.run.scenario.traffic.delay();
        let end = self.analysis.end().next_multiple_of(SECOND);
        Fix::AddPreStop {
            seconds: (route_delay / SECOND + 2).max(5) as u32,
            roll_again_at: end + 5 * SECOND + route_delay,
        }
    }
}
