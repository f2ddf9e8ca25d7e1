//! Kubernetes' events, read from the run's facts.

use super::tabs;
use crate::api::json::object;
use crate::api::{Json, SetKind};
use crate::cluster::{Cluster, Phase, Ref, agenda::grown};
use crate::kubectl::targets::Found;
use crate::model::{Entry, Fact, Millis, NodeEvent, PodEvent, PodId, Removal, SECOND, SetId, time};
use serde_json::Value;

const LIFETIME: Millis = 3600 * SECOND;
/// From this many distinct messages with one reason, they share an event.
const COMBINED_FROM: usize = 10;
const COMBINED: &str = "(combined from similar events): ";

#[derive(Clone)]
pub struct Event {
    pub about: Ref,
    pub reason: &'static str,
    pub source: &'static str,
    pub message: String,
    pub first: Millis,
    pub last: Millis,
    pub count: u32,
    order: usize,
}

/// The events of the last hour, for one object or all.
pub struct ByObject<'a> {
    cluster: &'a Cluster,
    only: Option<Ref>,
    events: Vec<Vec<Event>>,
    at: Millis,
    order: usize,
}

pub fn collect(cluster: &Cluster, journal: &[Entry], only: Option<Ref>) -> Vec<Event> {
    let mut all = ByObject::new(cluster, journal, only).events.concat();
    all.sort_by_key(|item| (item.last, item.order));
    all
}

fn index(target: Ref) -> usize {
    match target {
        Ref::Object(id) => id.index() * 2,
        Ref::Pod(id) => id.index() * 2 + 1,
    }
}

impl<'a> ByObject<'a> {
    pub fn new(cluster: &'a Cluster, journal: &[Entry], only: Option<Ref>) -> Self {
        let mut events = Self {
            cluster,
            only,
            events: Vec::new(),
            at: 0,
            order: 0,
        };
        for entry in journal
            .iter()
            .take_while(|entry| entry.tick <= cluster.tick)
            .filter(|entry| entry.at + LIFETIME >= cluster.now)
        {
            events.at = entry.at;
            events.read(&entry.fact);
        }
        cluster
            .all_pods()
            .for_each(|(pod, _)| events.add_ongoing(pod));
        events
    }

    pub fn take(&mut self, target: Ref) -> Vec<Event> {
        std::mem::take(grown(&mut self.events, index(target)))
    }

    fn add(
        &mut self,
        about: Ref,
        source: &'static str,
        reason: &'static str,
        message: &dyn Fn() -> String,
    ) -> Option<&mut Event> {
        if self.only.is_some_and(|only| only != about) {
            return None;
        }
        let (events, at, mut message) = (grown(&mut self.events, index(about)), self.at, message());
        let mut position = events
            .iter()
            .position(|event| event.reason == reason && event.message == message);
        if position.is_none()
            && events
                .iter()
                .filter(|event| event.reason == reason && event.last + 600 * SECOND > at)
                .count()
                + 1
                >= COMBINED_FROM
        {
            position = events
                .iter()
                .position(|event| event.reason == reason && event.message.starts_with(COMBINED));
            message.insert_str(0, COMBINED);
        }
        self.order += 1;
        let position = position.unwrap_or_else(|| {
            events.push(Event {
                about,
                reason,
                source,
                message: String::new(),
                first: at,
                last: at,
                count: 0,
                order: 0,
            });
            events.len() - 1
        });
        let event = &mut events[position];
        (event.message, event.last, event.count, event.order) =
            (message, at, event.count + 1, self.order);
        Some(event)
    }

    fn read(&mut self, fact: &Fact) {
        let cluster = self.cluster;
        let of = |set: SetId| Ref::Object(cluster[set].object);
        match fact {
            Fact::Resized { set, from, to, .. } => {
                let (owner, way) = (
                    cluster[*set]
                        .origin
                        .map_or(cluster.workload_of(*set), |(owner, _)| owner),
                    if to > from { "up" } else { "down" },
                );
                let message = || {
                    format!(
                        "Scaled {way} replica set {} from {from} to {to}",
                        cluster[*set].name
                    )
                };
                self.add(
                    of(owner),
                    "deployment-controller",
                    "ScalingReplicaSet",
                    &message,
                )
            }
            Fact::CreateRefused { set, refusal, .. } => {
                let message = super::causes::refusal(refusal);
                self.add(of(*set), controller(cluster, *set), "FailedCreate", &|| {
                    format!("Error creating: {message}")
                })
            }
            Fact::Autoscaled {
                autoscaler,
                from,
                to,
                ..
            } => {
                let why = if to > from {
                    "cpu resource utilization (percentage of request) above target"
                } else {
                    "All metrics below target"
                };
                self.add(
                    Ref::Object(*autoscaler),
                    "horizontal-pod-autoscaler",
                    "SuccessfulRescale",
                    &|| format!("New size: {to}; reason: {why}"),
                )
            }
            Fact::Node {
                node,
                event: NodeEvent::Unreachable,
            } => {
                let message =
                    || format!("Node {} status is now: NodeNotReady", cluster[*node].name);
                self.add(
                    Ref::Object(cluster[*node].object),
                    "node-controller",
                    "NodeNotReady",
                    &message,
                )
            }
            Fact::Pod { pod, event } => {
                self.read_pod(*pod, event);
                None
            }
            _ => None,
        };
    }

    fn by_owner(&mut self, set: SetId, pod: PodId, [reason, done, doing]: [&'static str; 3]) {
        let (cluster, owner) = (self.cluster, &self.cluster[set]);
        self.add(
            Ref::Object(owner.object),
            controller(cluster, set),
            reason,
            &|| match owner.kind {
                SetKind::StatefulSet => {
                    format!(
                        "{doing} Pod {} in StatefulSet {} successful",
                        cluster[pod].name(),
                        owner.name
                    )
                }
                _ => format!("{done} pod: {}", cluster[pod].name()),
            },
        );
    }

    fn read_pod(&mut self, id: PodId, event: &PodEvent) {
        let (cluster, about) = (self.cluster, Ref::Pod(id));
        let pod = &cluster[id];
        let (spec, path) = (
            |index: &u8| &pod.template.spec.containers[usize::from(*index)],
            || format!("{}/{}", pod.namespace, pod.name()),
        );
        let mut add = |source, reason, message: &dyn Fn() -> String| {
            _ = self.add(about, source, reason, message)
        };
        match event {
            PodEvent::Created { by: Some(set), .. } => {
                self.by_owner(*set, id, ["SuccessfulCreate", "Created", "create"])
            }
            PodEvent::Scheduled(node) => add("default-scheduler", "Scheduled", &|| {
                format!(
                    "Successfully assigned {} to {}",
                    path(),
                    cluster[*node].name
                )
            }),
            PodEvent::Unschedulable(misfit) => {
                add("default-scheduler", "FailedScheduling", &|| {
                    super::causes::misfit(misfit)
                })
            }
            PodEvent::VolumeBusy { claim, holder } => {
                let message = super::causes::volume_busy(
                    &pod.template.spec.claims[*claim as usize],
                    &cluster[*holder].name(),
                );
                add("attachdetach-controller", "FailedAttachVolume", &|| {
                    message.to_string()
                })
            }
            PodEvent::Started {
                container,
                restarts,
            } => {
                let (name, image) = (&spec(container).name, &spec(container).image);
                let took =
                    time::go_duration(pod.containers[usize::from(*container)].behaviour.pull);
                add("kubelet", "Pulled", &|| match restarts {
                    0 => format!(
                        "Successfully pulled image \"{image}\" in {took} ({took} including waiting)"
                    ),
                    _ => format!("Container image \"{image}\" already present on machine"),
                });
                add("kubelet", "Created", &|| {
                    format!("Created container: {name}")
                });
                add("kubelet", "Started", &|| {
                    format!("Started container {name}")
                });
            }
            PodEvent::Exited {
                container,
                back_off: 1..,
                ..
            } => {
                add("kubelet", "BackOff", &|| {
                    format!(
                        "Back-off restarting failed container {} in pod {}_{}",
                        spec(container).name,
                        pod.name(),
                        pod.namespace
                    )
                });
            }
            PodEvent::ProbeKill { container, startup } => {
                let (title, word) = if *startup {
                    ("Startup", "startup")
                } else {
                    ("Liveness", "liveness")
                };
                let probe = if *startup {
                    spec(container).startup
                } else {
                    spec(container).liveness
                };
                (0..probe.map_or(1, |probe| probe.failures.min(100))).for_each(|_| {
                    add("kubelet", "Unhealthy", &|| {
                        format!("{title} probe failed: no answer from the app")
                    })
                });
                add("kubelet", "Killing", &|| {
                    format!(
                        "Container {} failed {word} probe, will be restarted",
                        spec(container).name
                    )
                });
            }
            PodEvent::NodeUnready => add("node-controller", "NodeNotReady", &|| {
                "Node is not ready".to_owned()
            }),
            PodEvent::Deleted { by, why } => {
                if *why == Removal::Taint {
                    add("taint-eviction-controller", "TaintManagerEviction", &|| {
                        format!("Marking for deletion Pod {}", path())
                    });
                } else if pod.has_started() {
                    add("kubelet", "Killing", &|| {
                        format!("Stopping container {}", pod.template.spec.app().name)
                    });
                }
                by.iter().for_each(|set| {
                    self.by_owner(*set, id, ["SuccessfulDelete", "Deleted", "delete"])
                });
            }
            _ => {}
        }
    }

    /// Failing pulls and probes repeat without end, so they are counted here rather than recorded.
    fn add_ongoing(&mut self, id: PodId) {
        let (pod, now) = (&self.cluster[id], self.cluster.now);
        let mut repeated =
            |reason, first: Millis, last: Millis, count: u32, message: &dyn Fn() -> String| {
                self.at = last;
                if let Some(event) = self.add(Ref::Pod(id), "kubelet", reason, message) {
                    (event.first, event.count) = (first, count);
                }
            };
        for (state, spec) in pod.containers.iter().zip(&pod.template.spec.containers) {
            let image = &spec.image;
            match (state.phase, spec.readiness.zip(state.started)) {
                (Phase::PullFailed { since }, _) => {
                    let (failures, last, _) =
                        crate::node::pull_attempts(since, state.behaviour.pull, now);
                    repeated(
                        "Pulling",
                        since - state.behaviour.pull,
                        last - state.behaviour.pull,
                        failures,
                        &|| format!("Pulling image \"{image}\""),
                    );
                    repeated("Failed", since, last, failures, &|| {
                        format!("Failed to pull image \"{image}\": not found")
                    });
                    repeated("Failed", since, last, failures, &|| {
                        "Error: ErrImagePull".to_owned()
                    });
                    repeated("BackOff", since, last, failures, &|| {
                        format!("Back-off pulling image \"{image}\"")
                    });
                    repeated("Failed", since, last, failures, &|| {
                        "Error: ImagePullBackOff".to_owned()
                    });
                }
                (Phase::Running, Some((probe, started)))
                    if state.startup.passing && !state.readiness.passing =>
                {
                    let first = pod
                        .lost_readiness
                        .filter(|at| *at > started)
                        .unwrap_or(started + probe.delay.next_multiple_of(probe.period));
                    if let Some(later) = now.checked_sub(first).map(|span| span / probe.period) {
                        repeated(
                            "Unhealthy",
                            first,
                            first + later * probe.period,
                            later as u32 + 1,
                            &|| "Readiness probe failed: the app is not ready".to_owned(),
                        );
                    }
                }
                _ => {}
            }
        }
    }
}

fn controller(cluster: &Cluster, set: SetId) -> &'static str {
    match cluster[set].kind {
        SetKind::StatefulSet => "statefulset-controller",
        SetKind::DaemonSet => "daemonset-controller",
        _ => "replicaset-controller",
    }
}

impl Event {
    pub fn is_warning(&self) -> bool {
        self.kind() == "Warning"
    }

    pub fn kind(&self) -> &'static str {
        let is_bad = self.reason.starts_with("Failed")
            || self.reason == "Unhealthy"
            || self.message.starts_with("Back-off restarting");
        if is_bad || self.reason == "NodeNotReady" && matches!(self.about, Ref::Pod(_)) {
            "Warning"
        } else {
            "Normal"
        }
    }

    /// `pod/web-0`.
    pub fn subject(&self, cluster: &Cluster) -> String {
        let found = Found::of(cluster, self.about);
        format!("{}/{}", found.kind.name.to_ascii_lowercase(), found.name)
    }

    pub fn namespace<'a>(&self, cluster: &'a Cluster) -> &'a str {
        match self.about {
            Ref::Pod(pod) => &cluster[pod].namespace,
            Ref::Object(id) => {
                if cluster[id].namespace.is_empty() {
                    "default"
                } else {
                    &cluster[id].namespace
                }
            }
        }
    }

    pub fn age(&self, now: Millis) -> String {
        let repeats = if self.count > 1 {
            format!(" (x{} over {})", self.count, time::age(now - self.first))
        } else {
            String::new()
        };
        time::age(now - self.last) + &repeats
    }

    pub fn document(&self, cluster: &Cluster) -> Value {
        let found = Found::of(cluster, self.about);
        let mut doc = object([
            ("apiVersion", "v1".into()),
            ("kind", "Event".into()),
            ("count", self.count.into()),
        ]);
        let (first, last) = (time::rfc3339(self.first), time::rfc3339(self.last));
        let fields = [
            ("metadata.name", format!("{}.{:x}", found.name, self.order)),
            ("metadata.namespace", self.namespace(cluster).to_owned()),
            ("metadata.creationTimestamp", first.clone()),
            ("firstTimestamp", first),
            ("lastTimestamp", last),
            ("involvedObject.kind", found.kind.name.clone()),
            ("involvedObject.name", found.name),
            ("message", self.message.clone()),
            ("reason", self.reason.to_owned()),
            ("source.component", self.source.to_owned()),
            ("type", self.kind().to_owned()),
        ];
        fields
            .into_iter()
            .for_each(|(path, text)| doc.put(path, text));
        doc
    }
}

pub fn table(cluster: &Cluster, events: &[Event], headers: bool) -> String {
    let row = |e: &Event| {
        format!(
            "{}\t{}\t{}\t{}\t{}\n",
            time::age(cluster.now - e.last),
            e.kind(),
            e.reason,
            e.subject(cluster),
            e.message
        )
    };
    let header = if headers {
        "LAST SEEN\tTYPE\tREASON\tOBJECT\tMESSAGE\n"
    } else {
        ""
    };
    tabs::align(
        &(header.to_owned() + &events.iter().map(row).collect::<String>()),
        3,
    )
}
