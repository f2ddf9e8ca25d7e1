//! The Status panel: what Kubernetes reports of the workload at the playhead.

use super::panels::since_start;
use super::workload::Standing;
use super::{Badge, Mood};
use crate::cluster::Tally;
use crate::kubectl::print::{ConditionStatus, WorkloadCondition, render};
use crate::model::{Millis, SetId};
use crate::view::Session;

/// Of each version.
const MOST_PODS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub badge: Badge,
    pub updated_percent: u32,
    pub desired: u32,
    pub updated: u32,
    pub ready: u32,
    pub available: u32,
    pub unavailable: u32,
    pub conditions: Vec<Condition>,
    /// The newest, and any other that has pods. The latest comes first.
    pub versions: Vec<Version>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub kind: String,
    pub status: Badge,
    pub reason: &'static str,
    pub message: String,
    /// Since the script began. `None` is before that.
    pub updated: Option<Millis>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub name: String,
    pub colour: u8,
    pub is_new: bool,
    pub tally: Tally,
    /// Each with its name and status.
    pub pods: Vec<String>,
}

pub fn status(session: &Session, workload: SetId) -> Status {
    let cluster = session.cluster();
    let set = &cluster[workload];
    if set.gone {
        return deleted();
    }

    let versions = set
        .versions
        .iter()
        .rev()
        .map(|id| version(session, workload, *id));

    Status {
        badge: Standing::of(set).badge(),
        updated_percent: (set.status.updated * 100)
            .checked_div(set.replicas)
            .unwrap_or(100)
            .min(100),
        desired: set.replicas,
        updated: set.status.updated,
        ready: set.status.ready,
        available: set.status.available,
        unavailable: set.status.unavailable,
        conditions: render::conditions(cluster, workload)
            .into_iter()
            .map(|one| condition(session, one))
            .collect(),
        versions: versions
            .filter(|version| version.is_new || !version.pods.is_empty())
            .collect(),
    }
}

/// Kubernetes reports nothing of a workload that is gone, whatever its last status was.
fn deleted() -> Status {
    Status {
        badge: Standing::Deleted.badge(),
        updated_percent: 0,
        desired: 0,
        updated: 0,
        ready: 0,
        available: 0,
        unavailable: 0,
        conditions: Vec::new(),
        versions: Vec::new(),
    }
}

fn condition(session: &Session, condition: WorkloadCondition) -> Condition {
    let mood = if condition.is_healthy() {
        Mood::Good
    } else {
        Mood::Bad
    };
    let status = match condition.status {
        ConditionStatus::True => Badge { mood, text: "True" },
        ConditionStatus::False => Badge {
            mood,
            text: "False",
        },
        ConditionStatus::Unknown => Badge {
            mood: Mood::Info,
            text: "Unknown",
        },
    };
    Condition {
        kind: condition.kind.to_string(),
        status,
        reason: condition.reason,
        updated: since_start(session, condition.updated),
        message: condition.message,
    }
}

fn version(session: &Session, workload: SetId, id: SetId) -> Version {
    let cluster = session.cluster();
    let set = &cluster[id];
    let pods = cluster
        .all_pods()
        .filter(|(_, pod)| pod.version == Some(id))
        .take(MOST_PODS);
    Version {
        name: set.name.to_string(),
        colour: session.story().analysis.colour(Some(id)).unwrap_or(0),
        is_new: set.template.hash == cluster[workload].template.hash,
        tally: set.tally,
        pods: pods
            .map(|(_, pod)| format!("{} {}", pod.short_name(), pod.status(session.time)))
            .collect(),
    }
}
