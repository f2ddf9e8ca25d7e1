//! Replays a run's facts twice over: as they happen to the pods, and as the routers learn of them after the delay.

use super::relevant::Excerpt;
use super::routing::{self, Rule};
use super::{Fate, Flow, Front, Gate, Stream, TrafficSpec, UserGroup};
use crate::api::{Json, Selector};
use crate::cluster::Cluster;
use crate::model::{App, Change, Fact, Labels, Look, Millis, ObjectId, PodId, SetId, Standing};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A front has at most this many Services.
const MOST_SERVICES: usize = 32;

#[derive(Clone, Default)]
struct PodState {
    app: App,
    /// As the routers know it.
    routed: Look,
    labels: Option<Rc<Labels>>,
    /// A bit for each Service that selects it.
    services: u32,
}

#[derive(Default)]
struct Service {
    selector: Option<Selector>,
    lists_unready: bool,
    pools: Vec<Pool>,
}

/// Endpoints that treat a request alike.
struct Pool {
    key: (Option<SetId>, Option<SetId>, App, bool),
    error_share: f64,
    pods: u32,
}

struct Routers<'a> {
    cluster: &'a Cluster,
    front: &'a Front,
    ids: &'a [PodId],
    pods: Vec<PodState>,
    services: Vec<Service>,
    tables: BTreeMap<ObjectId, Vec<Rule>>,
    changed: bool,
}

impl Flow {
    /// Counts from `origin`, or from when the front first has an endpoint, until the routes have caught up with `end`.
    pub fn integrate(
        cluster: &Cluster,
        Excerpt { facts, pods: ids }: &Excerpt,
        front: Front,
        spec: &TrafficSpec,
        origin: Millis,
        end: Millis,
    ) -> Self {
        let mut services: Vec<Service> = front
            .services
            .iter()
            .take(MOST_SERVICES)
            .map(|_| Service::default())
            .collect();
        if let Gate::Implied(selector) = &front.gate {
            services[0].selector = Some(selector.clone());
        }
        let pods = vec![PodState::default(); ids.len()];
        let mut routers = Routers {
            cluster,
            front: &front,
            ids,
            pods,
            services,
            tables: BTreeMap::default(),
            changed: true,
        };
        let (groups, delay, mut spans) = (
            spec.all_groups(),
            spec.delay(),
            Vec::<(Millis, Vec<Stream>)>::new(),
        );
        let (mut happening, mut learning, mut now) =
            (facts.iter().peekable(), facts.iter().peekable(), origin);
        while now <= end + delay {
            while let Some((entry, pod)) = happening.next_if(|(entry, _)| entry.at <= now) {
                if let Fact::Look { look, .. } = entry.fact
                    && routers.pods[*pod].app != look.app
                {
                    routers.update(*pod, &|state| state.app = look.app);
                }
            }
            while let Some((entry, pod)) = learning.next_if(|(entry, _)| entry.at + delay <= now) {
                routers.learn(&entry.fact, *pod);
            }
            if std::mem::take(&mut routers.changed) {
                let streams = routers.streams(&groups, spec.rate());
                let is_open = |stream: &Stream| stream.fate != Fate::NoEndpoint;
                if spans
                    .last()
                    .map_or(streams.iter().any(is_open), |(_, last)| *last != streams)
                {
                    spans.push((now, streams));
                }
            }
            let next = happening
                .peek()
                .map(|(entry, _)| entry.at)
                .into_iter()
                .chain(learning.peek().map(|(entry, _)| entry.at + delay));
            now = next.min().unwrap_or(Millis::MAX);
        }
        let end = spans.last().map_or(end, |(at, _)| end.max(*at));
        Self { front, spans, end }
    }
}

impl Routers<'_> {
    fn learn(&mut self, fact: &Fact, pod: usize) {
        match fact {
            Fact::Look { look, .. } => self.update(pod, &|state| state.routed = *look),
            Fact::Relabelled { pod: id, labels }
                if self.cluster[*id].namespace == self.front.namespace =>
            {
                let services = self.selecting(labels);
                self.update(pod, &|state| {
                    (state.labels, state.services) = (Some(labels.clone()), services)
                });
            }
            Fact::Wrote {
                object,
                set: None,
                change,
                doc,
                ..
            } if self.cluster[*object].namespace == self.front.namespace => {
                let (written, is_live) = (
                    &self.cluster[*object],
                    !matches!(change, Change::Deleted | Change::Orphaned),
                );
                let position = self
                    .front
                    .services
                    .iter()
                    .take(MOST_SERVICES)
                    .position(|name| **name == *written.name);
                match (&self.front.gate, position) {
                    (Gate::Route { kind, address }, _) if *kind == written.kind.name => {
                        let rules = routing::rules(doc)
                            .into_iter()
                            .filter(|rule| is_live && rule.address == *address);
                        self.tables.insert(*object, rules.collect());
                    }
                    (Gate::Service | Gate::Route { .. }, Some(index))
                        if written.kind.is("Service") =>
                    {
                        let selector = Some(Selector::from_map(doc.at("spec.selector")))
                            .filter(|selector| is_live && !selector.0.is_empty());
                        self.reselect(index, selector, doc.flag("spec.publishNotReadyAddresses"));
                    }
                    _ => return,
                }
                self.changed = true;
            }
            _ => {}
        }
    }

    fn selecting(&self, labels: &Labels) -> u32 {
        let selects = |service: &Service| {
            service
                .selector
                .as_ref()
                .is_some_and(|selector| selector.matches(labels))
        };
        self.services
            .iter()
            .rev()
            .fold(0, |bits, service| bits << 1 | u32::from(selects(service)))
    }

    fn reselect(&mut self, index: usize, selector: Option<Selector>, lists_unready: bool) {
        let pods = 0..self.pods.len();
        pods.clone()
            .for_each(|pod| self.update(pod, &|state| state.services = 0));
        (
            self.services[index].selector,
            self.services[index].lists_unready,
        ) = (selector, lists_unready);
        for pod in pods {
            let services = self.pods[pod]
                .labels
                .as_ref()
                .map_or(0, |labels| self.selecting(labels));
            self.update(pod, &|state| state.services = services);
        }
    }

    fn update(&mut self, pod: usize, change: &dyn Fn(&mut PodState)) {
        self.count(pod, -1);
        change(&mut self.pods[pod]);
        self.count(pod, 1);
    }

    fn count(&mut self, pod: usize, sign: i32) {
        let PodState {
            app,
            routed,
            services,
            ..
        } = self.pods[pod];
        if services == 0 || routed.standing == Standing::Absent {
            return;
        }
        for (_, service) in self
            .services
            .iter_mut()
            .enumerate()
            .filter(|(index, service)| {
                services >> index & 1 == 1 && (routed.ready || service.lists_unready)
            })
        {
            let key = (
                routed.workload,
                routed.version,
                app,
                routed.standing == Standing::Terminating && !service.lists_unready,
            );
            let index = service
                .pools
                .iter()
                .position(|pool| pool.key == key)
                .unwrap_or_else(|| {
                    service.pools.push(Pool {
                        key,
                        error_share: self.cluster[self.ids[pod]].main().behaviour.error_share,
                        pods: 0,
                    });
                    service.pools.len() - 1
                });
            service.pools[index].pods = service.pools[index].pods.wrapping_add_signed(sign);
            self.changed = true;
        }
    }

    fn service(&self, name: &str) -> Option<&Service> {
        self.services
            .get(self.front.services.iter().position(|known| known == name)?)
    }

    fn streams(&self, groups: &[UserGroup], rate: f64) -> Vec<Stream> {
        let mut streams = Vec::new();
        for (index, group) in (0..).zip(groups) {
            let whole = Stream {
                workload: None,
                version: None,
                fate: Fate::NoEndpoint,
                per_second: rate * group.percent / 100.0,
                group: index,
                mirrored: false,
            };
            let mut send = |name: &str, share: f64, mirrored| {
                self.deliver(
                    name,
                    Stream {
                        per_second: whole.per_second * share,
                        mirrored,
                        ..whole
                    },
                    &mut streams,
                )
            };
            if !matches!(self.front.gate, Gate::Route { .. }) {
                send(&self.front.services[0], 1.0, false);
                continue;
            }
            let best = |is_canary: bool| {
                let rules = self
                    .tables
                    .iter()
                    .flat_map(|(_, rules)| rules)
                    .filter(|rule| rule.is_canary == is_canary && rule.matches(group));
                rules.rev().max_by_key(|rule| rule.precedence)
            };
            let Some(main) = best(false) else {
                send("", 1.0, false);
                continue;
            };
            // ingress-nginx passes over a canary that has no endpoints.
            let is_up = |(name, _): &&(String, f64)| {
                self.service(name)
                    .is_some_and(|service| service.pools.iter().any(|pool| pool.pods > 0))
            };
            let canary = best(true)
                .and_then(|rule| rule.backends.first())
                .filter(is_up);
            canary
                .iter()
                .for_each(|(name, share)| send(name, *share, false));
            let left = 1.0 - canary.map_or(0.0, |(_, share)| *share);
            main.backends
                .iter()
                .for_each(|(name, share)| send(name, share * left, false));
            send(
                "",
                left * f64::from(main.backends.iter().all(|(_, share)| *share == 0.0)),
                false,
            );
            main.mirrors
                .iter()
                .for_each(|(name, share)| send(name, *share, true));
        }
        streams.retain(|stream| stream.per_second > 0.0);
        streams
    }

    /// kube-proxy's rule: the ready endpoints, or if there are none, those that are terminating but still ready.
    fn deliver(&self, name: &str, stream: Stream, streams: &mut Vec<Stream>) {
        let service = self.service(name);
        let pools = |terminating: bool| {
            service
                .iter()
                .flat_map(|service| &service.pools)
                .filter(move |pool| pool.pods > 0 && pool.key.3 == terminating)
        };
        let terminating = pools(false).next().is_none();
        let total: u32 = pools(terminating).map(|pool| pool.pods).sum();
        if total == 0 {
            let selector = service.and_then(|service| service.selector.as_ref());
            let is_meant = |set: &SetId| {
                selector.is_some_and(|selector| selector.matches(&self.cluster[*set].pod_labels))
            };
            streams.push(Stream {
                workload: self.front.workloads.iter().copied().find(is_meant),
                ..stream
            });
        }
        for Pool {
            key: (workload, version, app, _),
            error_share,
            pods,
        } in pools(terminating)
        {
            let mut add = |fate, share: f64| {
                let per_second = stream.per_second * share * f64::from(*pods) / f64::from(total);
                streams.push(Stream {
                    workload: *workload,
                    version: *version,
                    fate,
                    per_second,
                    ..stream
                });
            };
            match app {
                App::Serving => {
                    (
                        add(Fate::Served, 1.0 - error_share),
                        add(Fate::Error, *error_share),
                    )
                        .0
                }
                _ => add(Fate::Lost(*app), 1.0),
            }
        }
    }
}
