//! The words on the stage and the charts.

use super::narration::requests::label;
use crate::cluster::{Phase, Pod, Set};
use crate::insight::{PodState, Story};
use crate::model::text::grouped;
use crate::model::time::spoken;
use crate::model::{App, Millis, SECOND};
use crate::traffic::{Fate, UserGroup};

/// How much room there is for a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Full,
    Short,
}

// Pods

pub const OUTDATED: &str = "outdated";

pub fn state_name(state: PodState) -> &'static str {
    match state {
        PodState::Pending => "Pending",
        PodState::Starting => "Not ready",
        PodState::Ready => "Ready",
        PodState::Available => "Available",
        PodState::Failing => "Failing",
        PodState::Terminating => "Terminating",
    }
}

pub fn state_meaning(state: PodState) -> &'static str {
    match state {
        PodState::Pending => "Waiting for a node, a volume or its image.",
        PodState::Starting => {
            "Running, but its readiness probe has not passed. It gets no requests."
        }
        PodState::Ready => "It gets requests, and is waiting out minReadySeconds.",
        PodState::Available => "Ready for long enough to count toward the floor.",
        PodState::Failing => "It can't be scheduled, pulled or kept running.",
        PodState::Terminating => "Deleted and shutting down. No budget counts it.",
    }
}

/// The word on a pod's card, which has room for so many characters.
pub fn pod_status(pod: &Pod, state: PodState, now: Millis, room: usize) -> String {
    let is_initialising = pod.node.is_some() && pod.initialising().is_some();
    match state {
        PodState::Failing if pod.app == App::Unreachable => "Node lost".to_owned(),
        PodState::Failing if pod.app == App::Hung => "Hung".to_owned(),
        PodState::Failing if pod.node.is_none() => "No node".to_owned(),
        PodState::Failing if pod.admitted.is_none() => "No volume".to_owned(),
        PodState::Failing => kubectl_status(pod, now, room),
        PodState::Pending if is_initialising => pod.status(now),
        _ => state_name(state).to_owned(),
    }
}

/// What `kubectl get pods` says, or a shorter word for it where that does not fit.
fn kubectl_status(pod: &Pod, now: Millis, room: usize) -> String {
    let status = pod.status(now);
    if status.len() <= room {
        return status;
    }

    let (prefix, containers) = match pod.initialising() {
        Some(index) => ("Init:", &pod.containers[index..=index]),
        None => ("", &pod.containers[pod.template.spec.main..]),
    };
    let troubled = containers
        .iter()
        .find(|container| container.trouble(now).is_some());
    let short = match troubled.map(|container| container.phase) {
        Some(Phase::PullFailed { .. }) => format!("{prefix}Can't pull"),
        Some(Phase::BackOff { .. }) => format!("{prefix}CrashLoop"),
        _ => return status,
    };
    if short.len() < status.len() {
        short
    } else {
        status
    }
}

/// A ready pod, with the time left until it is available.
pub fn ready_with_countdown(left: Millis) -> String {
    format!("Ready, {} s", left.div_ceil(SECOND))
}

pub fn restarts(count: u32) -> String {
    format!("↻ {count}")
}

/// What a screen reader says for a card.
pub fn pod_label(name: &str, tag: &str, status: &str) -> String {
    format!("{name} {tag} {status}")
}

pub fn outdated_pod_label(name: &str, tag: &str, status: &str) -> String {
    format!(
        "{}. Outdated: press to delete it",
        pod_label(name, tag, status)
    )
}

// Columns

/// What a column of the stage stands for.
#[derive(Clone)]
pub enum ColumnTitle {
    Version(Box<VersionTitle>),
    /// The place of a version that the run has yet to create.
    NextRevision,
    NoOwner,
    NothingRunning,
}

#[derive(Clone)]
pub struct VersionTitle {
    /// The name of its workload, where several share the stage.
    pub workload: Option<String>,
    /// 0 if it has none, as a bare ReplicaSet.
    pub revision: u32,
    pub kind: &'static str,
    pub name: String,
    /// Without its registry: `web:v2`.
    pub image: String,
    pub tag: String,
    pub size: VersionSize,
}

#[derive(Clone, Copy)]
pub enum VersionSize {
    /// It keeps a template, and no count of pods.
    None,
    Wanted(u32),
    /// This very step scaled it.
    Scaled {
        from: u32,
        to: u32,
    },
    Deleted,
}

/// `Revision 2 · web:v2`. Where that does not fit, the image's tag matters more than its name.
pub fn column_heading(title: &ColumnTitle, length: Length) -> String {
    let version = match title {
        ColumnTitle::Version(version) => version,
        ColumnTitle::NextRevision => return "Next revision".to_owned(),
        ColumnTitle::NoOwner => return "No owner".to_owned(),
        ColumnTitle::NothingRunning => return "Nothing is running".to_owned(),
    };

    let image = match length {
        Length::Full => &version.image,
        Length::Short => &version.tag,
    };
    match (&version.workload, version.revision) {
        (Some(workload), revision) => format!("{workload} #{revision} · {image}"),
        (None, 0) => format!("{} · {image}", version.name),
        (None, revision) => format!("Revision {revision} · {image}"),
    }
}

pub fn column_subheading(title: &ColumnTitle, length: Length) -> String {
    match (title, length) {
        (ColumnTitle::Version(version), Length::Full) => {
            format!("{} {}", version.kind, version.name)
        }
        (ColumnTitle::Version(version), Length::Short) => version.name.clone(),
        (ColumnTitle::NextRevision, _) => "not created yet".to_owned(),
        (ColumnTitle::NoOwner, _) => "nothing replaces these".to_owned(),
        (ColumnTitle::NothingRunning, _) => String::new(),
    }
}

pub fn column_size(title: &ColumnTitle) -> String {
    let ColumnTitle::Version(version) = title else {
        return String::new();
    };
    match version.size {
        VersionSize::None => String::new(),
        VersionSize::Wanted(replicas) => format!("{replicas} wanted"),
        VersionSize::Scaled { from, to } => format!("{from} → {to} wanted"),
        VersionSize::Deleted => "deleted".to_owned(),
    }
}

/// The versions that have no column.
pub fn kept_for_undo<'a>(versions: impl Iterator<Item = &'a Set>) -> String {
    let names: Vec<String> = versions
        .map(|version| format!("revision {} ({})", version.revision, version.template.tag()))
        .collect();
    format!("Kept for undo: {}", names.join(", "))
}

// Ordinals and nodes

/// What a cell of the stage stands for.
#[derive(Clone)]
pub enum CellTitle {
    Ordinal(u32),
    Node {
        name: String,
        state: NodeState,
    },
    /// Holds the pods that are not scheduled.
    NoNode,
}

/// The one thing most worth saying about a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeState {
    /// It has stopped, and the control plane has yet to notice.
    Dead,
    NotReady,
    /// The DaemonSet on stage wants no pod on it.
    NotWanted,
    Cordoned,
    Tainted,
    Healthy,
}

pub fn cell_heading(title: &CellTitle) -> String {
    match title {
        CellTitle::Ordinal(ordinal) => format!("ordinal {ordinal}"),
        CellTitle::Node { name, .. } => name.clone(),
        CellTitle::NoNode => "No node".to_owned(),
    }
}

pub fn cell_note(title: &CellTitle) -> &'static str {
    let CellTitle::Node { state, .. } = title else {
        return "";
    };
    match state {
        NodeState::Dead => "dead",
        NodeState::NotReady => "NotReady",
        NodeState::NotWanted => "not wanted",
        NodeState::Cordoned => "cordoned",
        NodeState::Tainted => "tainted",
        NodeState::Healthy => "",
    }
}

/// What a screen reader says for a node.
pub fn node_label(title: &CellTitle) -> String {
    format!("Node {} {}", cell_heading(title), cell_note(title))
}

pub fn cpu_meter(requested: &str, capacity: &str) -> String {
    format!("cpu {requested}/{capacity}")
}

pub fn memory_meter(requested: &str, capacity: &str) -> String {
    format!("mem {requested}/{capacity}")
}

pub fn partition_handle(partition: u32) -> String {
    format!("‹ partition {partition} ›")
}

// The budget bar

pub fn floor(pods: u32, length: Length) -> String {
    let pods = grouped(pods.into());
    match length {
        Length::Full => format!("at least {pods} available"),
        Length::Short => format!("≥ {pods} available"),
    }
}

pub fn ceiling(pods: u32, length: Length) -> String {
    let pods = grouped(pods.into());
    match length {
        Length::Full => format!("at most {pods} requested"),
        Length::Short => format!("≤ {pods} requested"),
    }
}

// Requests

/// What stands between the Service's name and its failures.
pub fn request_rate(per_second: f64, length: Length) -> String {
    match length {
        Length::Full => format!(" · {} requests/s · ", grouped(per_second.round() as u64)),
        Length::Short => " · ".to_owned(),
    }
}

/// How many requests have failed so far, and how they are failing now, if they are.
pub fn failures(so_far: u64, now: Option<Fate>) -> String {
    match now {
        Some(fate) if so_far == 0 => format!("failing: {}", label(fate)),
        Some(fate) => format!("{} failed: {}", grouped(so_far), label(fate)),
        None => format!("{} failed", grouped(so_far)),
    }
}

pub fn share_of_requests(percent: i32, tag: &str) -> String {
    format!("{percent}% to {tag}")
}

pub fn mirrored_share(percent: i32) -> String {
    format!("copy of {percent}%")
}

/// `testers (10%) → v2`.
pub fn audience(group: &UserGroup, tags: &[&str]) -> String {
    let reached = match tags {
        [] => "nothing".to_owned(),
        _ => tags.join(" and "),
    };
    format!(
        "{} ({}%) → {reached}",
        group.name,
        group.percent.round() as u32
    )
}

// Charts and exports

pub const NOT_YET_AVAILABLE: &str = "not yet available";
pub const TERMINATING: &str = "terminating";

pub fn available_band(tag: &str) -> String {
    format!("{tag} available")
}

pub fn served_band(tag: &str) -> String {
    format!("{tag} served")
}

pub fn failed_band(fate: Fate) -> String {
    format!("failed: {}", label(fate))
}

pub fn pods_chart_title(heading: &str) -> String {
    format!("{heading}: pods")
}

pub fn requests_chart_title(heading: &str) -> String {
    format!("{heading}: requests a second")
}

/// `Deployment web`, or the scenario's title if it has no workload.
pub fn export_heading(story: &Story) -> String {
    match &story.focus {
        Some(focus) => format!("{} {}", focus.kind.name(), focus.name),
        None => story.run().scenario.title.clone(),
    }
}

/// `Step 3 of 20 · 5 s · Kubelet`, for the step with this index.
pub fn step_caption(story: &Story, step: usize, actor: &str) -> String {
    let elapsed = spoken(story.steps[step].at - story.run().origin);
    format!(
        "Step {} of {} · {elapsed} · {actor}",
        step + 1,
        story.steps.len()
    )
}
