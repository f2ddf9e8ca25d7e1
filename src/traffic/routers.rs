//! What the routers behind one front believe at a moment, and where that sends requests.

use super::endpoints::Service;
use super::relevant::RelevantFact;
use super::routing::{self, Rule};
use super::{Fate, Front, Gate, Stream, UserGroup};
use crate::api::{Json, Selector};
use crate::cluster::Cluster;
use crate::model::{App, Change, Fact, Labels, Look, ObjectId, PodId};
use serde_json::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A front has at most this many Services, so that a pod can keep a bit for each.
const MOST_SERVICES: usize = u32::BITS as usize;

pub struct Routers<'a> {
    cluster: &'a Cluster,
    front: &'a Front,
    pods: Vec<PodState>,
    /// In the order of the front's names for them.
    services: Vec<Service>,
    /// Each route's rules for the front's address.
    tables: BTreeMap<ObjectId, Vec<Rule>>,
    changed: bool,
}

struct PodState {
    id: PodId,
    /// As it truly is.
    app: App,
    /// As the routers know it.
    routed: Look,
    labels: Option<Rc<Labels>>,
    /// A bit for each Service that selects it.
    selected_by: u32,
}

impl<'a> Routers<'a> {
    pub fn new(cluster: &'a Cluster, front: &'a Front, pods: &[PodId]) -> Self {
        let mut services = Vec::new();
        services.resize_with(front.services.len().min(MOST_SERVICES), Service::default);
        if let Gate::Implied(selector) = &front.gate {
            services[0].selector = Some(selector.clone());
        }

        let unknown = |id: &PodId| PodState {
            id: *id,
            app: App::Gone,
            routed: Look::default(),
            labels: None,
            selected_by: 0,
        };
        Self {
            cluster,
            front,
            pods: pods.iter().map(unknown).collect(),
            services,
            tables: BTreeMap::new(),
            changed: true,
        }
    }

    /// Whether the streams may differ from when this was last asked.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    /// Whether a stray Service would have an endpoint, were its selector right.
    pub fn misses_ready_pods(&self) -> bool {
        let is_missed = |pod: &PodState| {
            pod.routed.ready
                && pod
                    .routed
                    .workload
                    .is_some_and(|id| self.front.workloads.contains(&id))
        };
        self.front.is_stray
            && self
                .services
                .iter()
                .any(|service| service.selector.is_some())
            && self.pods.iter().any(is_missed)
    }

    /// Takes in a fact at the time that it happens.
    pub fn happen(&mut self, fact: &RelevantFact) {
        if let Fact::Look { look, .. } = fact.entry.fact
            && self.pods[fact.pod].app != look.app
        {
            self.update(fact.pod, |pod| pod.app = look.app);
        }
    }

    /// Takes in a fact at the time that news of it arrives.
    pub fn learn(&mut self, fact: &RelevantFact) {
        let namespace = &self.front.namespace;
        match &fact.entry.fact {
            Fact::Look { look, .. } => self.update(fact.pod, |pod| pod.routed = *look),
            Fact::Relabelled { pod, labels } if self.cluster[*pod].namespace == *namespace => {
                let selected_by = self.selecting(labels);
                self.update(fact.pod, |pod| {
                    pod.labels = Some(labels.clone());
                    pod.selected_by = selected_by;
                });
            }
            Fact::Wrote {
                object,
                set: None,
                change,
                doc,
                ..
            } if self.cluster[*object].namespace == *namespace => {
                self.learn_write(*object, *change, doc);
            }
            _ => {}
        }
    }

    fn learn_write(&mut self, id: ObjectId, change: Change, doc: &Value) {
        let object = &self.cluster[id];
        let exists = !matches!(change, Change::Deleted | Change::Orphaned);

        match &self.front.gate {
            Gate::Route { kind, address } if *kind == object.kind.name => {
                let mut rules = routing::rules(doc);
                rules.retain(|rule| exists && rule.address == *address);
                self.tables.insert(id, rules);
                self.changed = true;
            }
            Gate::Service | Gate::Route { .. } if object.kind.is("Service") => {
                if let Some(index) = self.service_index(&object.name) {
                    let selector = Selector::from_map(doc.at("spec.selector"));
                    let selector = (exists && !selector.is_empty()).then_some(selector);
                    self.change_service(index, |service| {
                        service.selector = selector;
                        service.publishes_unready = doc.flag("spec.publishNotReadyAddresses");
                    });
                }
            }
            _ => {}
        }
    }

    /// Pods are counted out under the Service's old settings, and in again under the new.
    fn change_service(&mut self, index: usize, change: impl FnOnce(&mut Service)) {
        for pod in 0..self.pods.len() {
            self.count_out(pod);
        }
        change(&mut self.services[index]);
        for pod in 0..self.pods.len() {
            if let Some(labels) = &self.pods[pod].labels {
                self.pods[pod].selected_by = self.selecting(labels);
            }
            self.count_in(pod);
        }
        self.changed = true;
    }

    /// A bit for each Service that selects these labels.
    fn selecting(&self, labels: &Labels) -> u32 {
        let services = self.services.iter().enumerate();
        services
            .filter(|(_, service)| service.selects(labels))
            .map(|(index, _)| 1 << index)
            .sum()
    }

    fn update(&mut self, pod: usize, change: impl FnOnce(&mut PodState)) {
        self.count_out(pod);
        change(&mut self.pods[pod]);
        self.count_in(pod);
    }

    fn count_in(&mut self, pod: usize) {
        let pod = &self.pods[pod];
        for service in pod.services(&mut self.services) {
            if let Some(endpoint) = service.endpoint(pod.routed, pod.app) {
                service.add(endpoint, || {
                    self.cluster[pod.id].main().behaviour.error_share
                });
                self.changed = true;
            }
        }
    }

    fn count_out(&mut self, pod: usize) {
        let pod = &self.pods[pod];
        for service in pod.services(&mut self.services) {
            if let Some(endpoint) = service.endpoint(pod.routed, pod.app) {
                service.remove(endpoint);
                self.changed = true;
            }
        }
    }

    fn service_index(&self, name: &str) -> Option<usize> {
        let mut names = self.front.services.iter().take(MOST_SERVICES);
        names.position(|known| known == name)
    }

    fn service(&self, name: &str) -> Option<&Service> {
        Some(&self.services[self.service_index(name)?])
    }

    /// What becomes of `rate` requests a second.
    pub fn streams(&self, groups: &[UserGroup], rate: f64) -> Vec<Stream> {
        let mut streams = Vec::new();
        for (index, group) in (0..).zip(groups) {
            let requests = Stream {
                workload: None,
                version: None,
                fate: Fate::NoEndpoint,
                per_second: rate * group.percent / 100.0,
                group: index,
                mirrored: false,
            };
            match self.front.gate {
                Gate::Route { .. } => self.route(group, requests, &mut streams),
                Gate::Service | Gate::Implied(_) => {
                    self.send(&self.front.services[0], requests, &mut streams)
                }
            }
        }

        streams.retain(|stream| stream.per_second > 0.0);
        streams
    }

    /// A canary takes its share first, and the main rule's backends divide the rest.
    fn route(&self, group: &UserGroup, requests: Stream, streams: &mut Vec<Stream>) {
        let part = |share: f64| Stream {
            per_second: requests.per_second * share,
            ..requests
        };
        let Some(main) = self.best_rule(|rule| !rule.is_canary && rule.matches(group)) else {
            streams.push(requests);
            return;
        };

        let mut left = 1.0;
        // ingress-nginx passes over a canary that has no endpoints.
        if let Some(canary) = self.best_rule(|rule| rule.is_canary && rule.matches(group))
            && let Some(backend) = canary.backends.first()
            && self
                .service(&backend.service)
                .is_some_and(Service::has_endpoints)
        {
            self.send(&backend.service, part(backend.share), streams);
            left -= backend.share;
        }

        for backend in &main.backends {
            self.send(&backend.service, part(backend.share * left), streams);
        }
        if main.backends.iter().all(|backend| backend.share == 0.0) {
            streams.push(part(left));
        }

        for mirror in &main.mirrors {
            let copies = Stream {
                mirrored: true,
                ..part(mirror.share)
            };
            self.send(&mirror.service, copies, streams);
        }
    }

    /// Of those with the highest precedence, the first.
    fn best_rule(&self, applies: impl Fn(&Rule) -> bool) -> Option<&Rule> {
        let rules = self.tables.values().flatten().filter(|rule| applies(rule));
        rules.min_by_key(|rule| std::cmp::Reverse(rule.precedence))
    }

    fn send(&self, service: &str, requests: Stream, streams: &mut Vec<Stream>) {
        match self.service(service) {
            Some(service) if service.has_endpoints() => service.deliver(requests, streams),
            Some(service) => {
                // The failures count against the workload that the Service is meant for.
                let mut workloads = self.front.workloads.iter().copied();
                let workload = workloads.find(|id| service.selects(&self.cluster[*id].pod_labels));
                streams.push(Stream {
                    workload,
                    ..requests
                });
            }
            None => streams.push(requests),
        }
    }
}

impl PodState {
    /// Those that select it.
    fn services<'a>(&self, all: &'a mut [Service]) -> impl Iterator<Item = &'a mut Service> {
        all.iter_mut()
            .enumerate()
            .filter(|(index, _)| self.selected_by & (1 << index) != 0)
            .map(|(_, service)| service)
    }
}
