//! Why requests meet a fate, read from the pods that failed them.

use super::Review;
use super::requests::is_own_failure;
use super::stopping::hook_time;
use crate::api::{Json, Kind, Selector};
use crate::cluster::{Cluster, Object, Template};
use crate::insight::Lapse;
use crate::model::{App, Millis};
use crate::scenario::Point;
use crate::traffic::{Fate, Front, Stream};

impl Review<'_> {
    pub(super) fn lapse(&self, fate: Fate) -> Lapse {
        match fate {
            Fate::NoEndpoint => self.deselection().unwrap_or(Lapse::Usual),
            Fate::Lost(App::Booting) => self.lapse_in_booting(fate),
            Fate::Lost(App::Stopping) => self.lapse_in_stopping(fate),
            _ => Lapse::Usual,
        }
    }

    /// The workload's requests that meet a fate, each stream with the time at which it begins.
    fn failures(&self, fate: Fate) -> impl Iterator<Item = (Millis, &Stream)> {
        let flow = self.analysis.flow(self.workload);
        let spans = flow.into_iter().flat_map(|flow| &flow.spans);
        spans
            .flat_map(|(at, streams)| streams.iter().map(|stream| (*at, stream)))
            .filter(move |(_, stream)| is_own_failure(stream, self.workload, fate))
    }

    fn all_that_fail(&self, fate: Fate, test: &dyn Fn(&Template) -> bool) -> bool {
        self.failures(fate).all(|(_, stream)| {
            let version = stream.version.unwrap_or(self.workload);
            test(&self.run.cluster()[version].template)
        })
    }

    fn lapse_in_booting(&self, fate: Fate) -> Lapse {
        if !self.all_that_fail(fate, &|template| template.spec.app().readiness.is_some()) {
            return Lapse::Usual;
        }

        let mut objects = self.run.cluster().objects.iter();
        if objects.any(|object| object.doc.flag("spec.publishNotReadyAddresses")) {
            Lapse::PublishesUnready
        } else {
            Lapse::Restarted
        }
    }

    fn lapse_in_stopping(&self, fate: Fate) -> Lapse {
        let delay = self.run.scenario.traffic.delay();
        let has_hook = |template: &Template| hook_time(template, template.spec.main) >= delay;
        if !self.all_that_fail(fate, &has_hook) {
            return if has_hook(&self.set.template) {
                Lapse::HookIsNew
            } else {
                Lapse::Usual
            };
        }

        let track = self.analysis.track(self.workload);
        let was_alone = |at: Millis| track.at(at.saturating_sub(delay)).all_available() == 0;
        if self.failures(fate).any(|(at, _)| was_alone(at)) {
            Lapse::NoOtherEndpoint
        } else {
            Lapse::HookCutShort
        }
    }

    /// Looks at the first time that there is no endpoint although pods are available.
    fn deselection(&self) -> Option<Lapse> {
        let delay = self.run.scenario.traffic.delay();
        let track = self.analysis.track(self.workload);
        let time = self
            .failures(Fate::NoEndpoint)
            .map(|(at, _)| at.saturating_sub(delay).max(self.run.origin))
            .find(|at| track.at(*at).all_available() > 0)?;

        let cluster = &self.run.seek(Point::at(time), None).cluster;
        let front = &self.analysis.flow(self.workload)?.front;
        let services = cluster.objects_of(&Kind::named("Service"));
        let service = services
            .into_iter()
            .map(|id| &cluster[id])
            .find(|service| is_behind(front, service) && selects_no_ready_pod(cluster, service))?;

        Some(Lapse::Deselected {
            service: service.name.to_string(),
            selector: Selector::from_map(service.doc.at("spec.selector")).to_string(),
            ready: cluster[self.workload].tally.ready,
        })
    }
}

fn is_behind(front: &Front, service: &Object) -> bool {
    service.namespace == front.namespace
        && front.services.iter().any(|name| **name == *service.name)
}

fn selects_no_ready_pod(cluster: &Cluster, service: &Object) -> bool {
    let selector = Selector::from_map(service.doc.at("spec.selector"));
    !cluster.all_pods().any(|(_, pod)| {
        pod.is_ready() && pod.namespace == service.namespace && selector.matches(&pod.all_labels())
    })
}
