//! Damage to the service, which keeps an answer from counting whatever goals it meets.

use crate::api::{Json, SetKind};
use crate::cluster::{Cluster, NodeHealth, Object, Row, Set};
use crate::insight::{Analysis, NoVerdict};
use crate::model::{Change, Fact, Millis, SetId};
use crate::traffic::Stream;
use std::rc::Rc;

/// Beside workloads and nodes, what a service can't do without.
const VITAL_KINDS: [&str; 5] = [
    "Namespace",
    "Service",
    "Ingress",
    "HTTPRoute",
    "PersistentVolumeClaim",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Harm {
    NoVerdict(NoVerdict),
    /// It was deleted, even if it was made again, or it never came to exist.
    Removed {
        kind: String,
        name: Rc<str>,
    },
    /// The workload ends up wanting no pod.
    Emptied(Rc<str>),
    /// The workload ends with no available pod.
    Down(Rc<str>),
    /// The workload's pods no longer mount this claim.
    Unmounted {
        workload: Rc<str>,
        claim: String,
    },
    /// No request is served at the end. It names the workloads that they were for.
    OutageGoesOn(Vec<Rc<str>>),
    /// For a while no request was served.
    Outage(Vec<Rc<str>>),
    /// Nobody sends requests, so none can fail.
    NoRequests,
}

impl Harm {
    /// What a run does to the things that the lesson has as it is written, the gravest first.
    pub(super) fn all(run: &Analysis, written: &Analysis) -> Vec<Self> {
        if let Some(reason) = run.no_verdict() {
            return vec![Self::NoVerdict(reason)];
        }

        let mut harms = removals(run, written);
        for id in &written.workloads {
            let original = &written.run.cluster()[*id];
            if let Some(workload) = counterpart(run, original) {
                harms.extend(to_workload(run, workload, original));
                harms.extend(to_requests(run, workload));
            }
        }

        let has_requests = |analysis: &Analysis| analysis.run.scenario.traffic.rate() > 0.0;
        if has_requests(written) && !has_requests(run) {
            harms.push(Self::NoRequests);
        }
        harms
    }

    /// The workloads that it befalls, or the name of the object.
    pub(super) fn victims(&self) -> &[Rc<str>] {
        match self {
            Self::Removed { name, .. }
            | Self::Emptied(name)
            | Self::Down(name)
            | Self::Unmounted { workload: name, .. } => std::slice::from_ref(name),
            Self::OutageGoesOn(names) | Self::Outage(names) => names,
            Self::NoVerdict(_) | Self::NoRequests => &[],
        }
    }

    /// Whether a lesson that allows this harm allows the other too.
    pub(super) fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::NoVerdict(_)) => false,
            (Self::Removed { kind, name }, Self::Emptied(other) | Self::Down(other)) => {
                name == other && SetKind::named(kind).is_some()
            }
            (Self::OutageGoesOn(names) | Self::Outage(names), Self::Outage(others))
            | (Self::OutageGoesOn(names), Self::OutageGoesOn(others)) => {
                others.iter().any(|other| names.contains(other))
            }
            _ => self == other,
        }
    }
}

fn counterpart(run: &Analysis, original: &Set) -> Option<SetId> {
    run.workloads.iter().copied().rfind(|id| {
        let set = &run.run.cluster()[*id];
        set.kind == original.kind
            && set.name == original.name
            && set.namespace == original.namespace
    })
}

fn is_same(one: &Object, other: &Object) -> bool {
    one.name == other.name && one.namespace == other.namespace && one.kind.name == other.kind.name
}

fn removals(run: &Analysis, written: &Analysis) -> Vec<Harm> {
    let cluster = run.run.cluster();
    let is_vital = |object: &&Rc<Object>| match object.row {
        Row::Set(set) => written.workloads.contains(&set),
        Row::Node(_) => true,
        _ => VITAL_KINDS.contains(&object.kind.name.as_str()),
    };

    let is_removed = |original: &&Rc<Object>| {
        let mut namesakes = cluster.objects.iter().filter(|new| is_same(new, original));
        match original.row {
            // A slider may ask for fewer nodes, and a node that is lost serves nobody.
            Row::Node(_) => namesakes.any(|node| node.gone && was_working(cluster, node)),
            _ => namesakes.all(|object| object.gone) || was_deleted(run, original),
        }
    };

    let originals = written.run.cluster().objects.iter();
    originals
        .filter(is_vital)
        .filter(is_removed)
        .map(|object| Harm::Removed {
            kind: object.kind.name.clone(),
            name: object.name.clone(),
        })
        .collect()
}

fn was_working(cluster: &Cluster, object: &Object) -> bool {
    matches!(object.row, Row::Node(node) if cluster[node].health == NodeHealth::Ready)
}

/// Deleting with `--cascade=orphan` leaves the pods running, and so is not counted.
fn was_deleted(run: &Analysis, original: &Object) -> bool {
    run.run.entries().iter().any(|entry| match entry.fact {
        Fact::Wrote { object, change, .. } => {
            change == Change::Deleted && is_same(&run.run.cluster()[object], original)
        }
        _ => false,
    })
}

fn to_workload(run: &Analysis, workload: SetId, original: &Set) -> Vec<Harm> {
    let set = &run.run.cluster()[workload];
    if set.gone {
        return Vec::new();
    }

    let mut harms = Vec::new();
    if set.replicas == 0 {
        harms.push(Harm::Emptied(set.name.clone()));
    } else if run.track(workload).at(Millis::MAX).all_available() == 0 {
        harms.push(Harm::Down(set.name.clone()));
    }

    let kept = mounted_claims(set);
    for claim in mounted_claims(original) {
        if !kept.contains(&claim) {
            harms.push(Harm::Unmounted {
                workload: set.name.clone(),
                claim: claim.to_owned(),
            });
        }
    }
    harms
}

/// A mount without a volume is that of a StatefulSet's claim template.
fn mounted_claims(set: &Set) -> Vec<&str> {
    let volumes = set.template.doc.list("spec.volumes");
    let containers = set.template.doc.list("spec.containers");
    containers
        .iter()
        .flat_map(|container| container.list("volumeMounts"))
        .map(|mount| mount.text("name"))
        .filter_map(
            |name| match volumes.iter().find(|volume| volume.text("name") == name) {
                Some(volume) => volume.at("persistentVolumeClaim.claimName").as_str(),
                None => Some(name),
            },
        )
        .collect()
}

fn to_requests(run: &Analysis, workload: SetId) -> Option<Harm> {
    let flow = run.flow(workload)?;
    let is_outage =
        |streams: &[Stream]| !streams.is_empty() && !streams.iter().any(Stream::serves_users);
    let behind = flow.front.workloads.iter();
    let names = behind.map(|id| run.run.cluster()[*id].name.clone());

    if is_outage(flow.at(flow.end)) {
        Some(Harm::OutageGoesOn(names.collect()))
    } else {
        (flow.time_when(&is_outage) > 0).then(|| Harm::Outage(names.collect()))
    }
}
