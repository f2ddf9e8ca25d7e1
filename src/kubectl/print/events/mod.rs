//! Kubernetes' events, read from the run's facts.

mod pod;

use super::causes;
use super::kinds::Workload;
use crate::cluster::{Cluster, Ref};
use crate::kubectl::targets::Found;
use crate::model::{Entry, Fact, Millis, NodeEvent, SECOND, SetId, order, time};
use serde_json::{Value, json};

const LIFETIME: Millis = 3600 * SECOND;
/// From this many distinct messages with one reason within the window, they share an event.
const COMBINED_FROM: usize = 10;
const COMBINING_WINDOW: Millis = 600 * SECOND;

#[derive(Clone)]
pub struct Event {
    pub about: Ref,
    pub reason: &'static str,
    /// The component that reports it.
    pub source: &'static str,
    pub message: String,
    /// When it first happened, and when it last did.
    pub first: Millis,
    pub last: Millis,
    pub count: u32,
    is_warning: bool,
    /// It stands for several messages.
    is_combined: bool,
    /// Settles ties in time.
    order: usize,
}

/// The events of the last hour, for one object or all, oldest first.
pub fn collect(cluster: &Cluster, journal: &[Entry], only: Option<Ref>) -> Vec<Event> {
    let Recorder {
        of_objects,
        of_pods,
        ..
    } = Recorder::replay(cluster, journal, only);
    let mut all: Vec<Event> = of_objects.into_iter().chain(of_pods).flatten().collect();
    order::sort_by_key(&mut all, |event| (event.last, event.order));
    all
}

impl Event {
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }

    /// Its `type`.
    pub fn kind(&self) -> &'static str {
        if self.is_warning { "Warning" } else { "Normal" }
    }

    /// `pod/web-0`.
    pub fn subject(&self, cluster: &Cluster) -> String {
        let found = Found::of(cluster, self.about);
        format!("{}/{}", found.kind.name.to_ascii_lowercase(), found.name)
    }

    /// Events about an object with no namespace go in `default`.
    pub fn namespace<'a>(&self, cluster: &'a Cluster) -> &'a str {
        match self.about {
            Ref::Pod(pod) => &cluster[pod].namespace,
            Ref::Object(id) if cluster[id].namespace.is_empty() => "default",
            Ref::Object(id) => &cluster[id].namespace,
        }
    }

    /// `5s`, or `5s (x3 over 2m)`.
    pub fn age(&self, now: Millis) -> String {
        let age = time::age(now - self.last);
        if self.count <= 1 {
            return age;
        }
        format!(
            "{age} (x{} over {})",
            self.count,
            time::age(now - self.first)
        )
    }

    pub fn document(&self, cluster: &Cluster) -> Value {
        let found = Found::of(cluster, self.about);
        json!({
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {
                "name": format!("{}.{:x}", found.name, self.order),
                "namespace": self.namespace(cluster),
                "creationTimestamp": time::rfc3339(self.first),
            },
            "count": self.count,
            "firstTimestamp": time::rfc3339(self.first),
            "lastTimestamp": time::rfc3339(self.last),
            "involvedObject": {"kind": found.kind.name, "name": found.name},
            "message": self.message,
            "reason": self.reason,
            "source": {"component": self.source},
            "type": self.kind(),
        })
    }
}

/// Who reports an event, and under which reason.
#[derive(Clone, Copy)]
struct Label {
    source: &'static str,
    reason: &'static str,
    is_warning: bool,
}

fn normal(source: &'static str, reason: &'static str) -> Label {
    Label {
        source,
        reason,
        is_warning: false,
    }
}

fn warning(source: &'static str, reason: &'static str) -> Label {
    Label {
        source,
        reason,
        is_warning: true,
    }
}

/// Keeps each object's events, and merges repeats as Kubernetes' event recorder does.
pub(in crate::kubectl) struct Recorder<'a> {
    cluster: &'a Cluster,
    only: Option<Ref>,
    /// These two are indexed by id.
    of_objects: Vec<Vec<Event>>,
    of_pods: Vec<Vec<Event>>,
    /// The time of the fact being read.
    at: Millis,
    recorded: usize,
}

impl<'a> Recorder<'a> {
    pub fn replay(cluster: &'a Cluster, journal: &[Entry], only: Option<Ref>) -> Self {
        let mut recorder = Self {
            cluster,
            only,
            of_objects: Vec::new(),
            of_pods: Vec::new(),
            at: 0,
            recorded: 0,
        };

        let past = journal
            .iter()
            .take_while(|entry| entry.tick <= cluster.tick);
        for entry in past.filter(|entry| entry.at + LIFETIME >= cluster.now) {
            recorder.at = entry.at;
            recorder.read(&entry.fact);
        }
        for (pod, _) in cluster.all_pods() {
            recorder.add_ongoing(pod);
        }
        recorder
    }

    /// One object's events, in the order in which they first happened.
    pub fn take(&mut self, about: Ref) -> Vec<Event> {
        std::mem::take(self.events_of(about))
    }

    fn events_of(&mut self, about: Ref) -> &mut Vec<Event> {
        let (table, index) = match about {
            Ref::Object(id) => (&mut self.of_objects, id.index()),
            Ref::Pod(id) => (&mut self.of_pods, id.index()),
        };
        if table.len() <= index {
            table.resize_with(index + 1, Vec::new);
        }
        &mut table[index]
    }

    fn wants(&self, about: Ref) -> bool {
        self.only.is_none_or(|only| only == about)
    }

    /// Gives the event that now counts this occurrence, unless it is about an object that was not asked for.
    fn add(&mut self, about: Ref, label: Label, mut message: String) -> Option<&mut Event> {
        if !self.wants(about) {
            return None;
        }
        self.recorded += 1;
        let Self { at, recorded, .. } = *self;
        let Label {
            source,
            reason,
            is_warning,
        } = label;
        let events = self.events_of(about);

        let similar = |event: &Event| event.reason == reason;
        let mut position = events
            .iter()
            .position(|event| similar(event) && event.message == message);
        let recent = events
            .iter()
            .filter(|event| similar(event) && event.last + COMBINING_WINDOW > at);
        let is_combined = position.is_none() && recent.count() + 1 >= COMBINED_FROM;
        if is_combined {
            position = events
                .iter()
                .position(|event| similar(event) && event.is_combined);
            message.insert_str(0, "(combined from similar events): ");
        }

        let mut event = Event {
            about,
            reason,
            source,
            message,
            first: at,
            last: at,
            count: 1,
            is_warning,
            is_combined,
            order: recorded,
        };
        let Some(position) = position else {
            events.push(event);
            return events.last_mut();
        };
        event.first = events[position].first;
        event.count += events[position].count;
        events[position] = event;
        events.get_mut(position)
    }

    /// Adds an event about a workload, from its own controller.
    fn add_from_controller(
        &mut self,
        set: SetId,
        label: impl Fn(&'static str) -> Label,
        message: String,
    ) {
        let controller = Workload::of(self.cluster, set).printer().controller();
        self.add(
            Ref::Object(self.cluster[set].object),
            label(controller),
            message,
        );
    }

    fn read(&mut self, fact: &Fact) {
        let cluster = self.cluster;
        match fact {
            Fact::Pod { pod, event } => self.read_pod(*pod, event),
            Fact::Resized { set, from, to, .. } => {
                let origin = cluster[*set].made_by();
                let owner = origin.map_or(cluster.workload_of(*set), |origin| origin.workload);
                let way = if to > from { "up" } else { "down" };
                let name = &cluster[*set].name;
                let message = format!("Scaled {way} replica set {name} from {from} to {to}");
                self.add_from_controller(
                    owner,
                    |source| normal(source, "ScalingReplicaSet"),
                    message,
                );
            }
            Fact::CreateRefused { set, refusal, .. } => {
                let message = format!("Error creating: {}", causes::refusal(refusal));
                self.add_from_controller(*set, |source| warning(source, "FailedCreate"), message);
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
                let label = normal("horizontal-pod-autoscaler", "SuccessfulRescale");
                let message = format!("New size: {to}; reason: {why}");
                self.add(Ref::Object(*autoscaler), label, message);
            }
            Fact::Node {
                node,
                event: NodeEvent::Unreachable,
            } => {
                let node = &cluster[*node];
                let label = normal("node-controller", "NodeNotReady");
                let message = format!("Node {} status is now: NodeNotReady", node.name);
                self.add(Ref::Object(node.object), label, message);
            }
            _ => {}
        }
    }
}
