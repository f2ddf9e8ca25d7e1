//! The conditions of workloads and pods, as kubectl and the page show them.

use super::causes;
use crate::api::Role;
use crate::api::json::object;
use crate::cluster::{Cluster, Condition, Pod, Set};
use crate::controllers::{ConditionState, Progress};
use crate::model::{Millis, PodId, SetId, time};
use serde_json::{Value, json};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConditionStatus {
    True,
    False,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkloadConditionKind {
    Available,
    Progressing,
    ReplicaFailure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PodConditionKind {
    PodScheduled,
    Initialized,
    ContainersReady,
    Ready,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WorkloadCondition {
    pub kind: WorkloadConditionKind,
    pub status: ConditionStatus,
    pub reason: &'static str,
    pub message: String,
    pub updated: Millis,
    pub transitioned: Millis,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PodCondition {
    pub kind: PodConditionKind,
    pub status: ConditionStatus,
    pub reason: Option<&'static str>,
    pub message: Option<String>,
    pub transitioned: Option<Millis>,
}

impl From<bool> for ConditionStatus {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

/// Each variant is spelled as Kubernetes spells it.
macro_rules! display_as_spelled {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                fmt::Debug::fmt(self, out)
            }
        }
    )*};
}

display_as_spelled!(ConditionStatus, WorkloadConditionKind, PodConditionKind);

impl WorkloadCondition {
    /// Whether it is good news. An `Unknown` status is not.
    pub fn is_healthy(&self) -> bool {
        let good = match self.kind {
            WorkloadConditionKind::Available | WorkloadConditionKind::Progressing => {
                ConditionStatus::True
            }
            WorkloadConditionKind::ReplicaFailure => ConditionStatus::False,
        };
        self.status == good
    }

    pub(super) fn document(&self) -> Value {
        json!({
            "type": self.kind.to_string(),
            "status": self.status.to_string(),
            "reason": self.reason,
            "message": self.message,
            "lastTransitionTime": time::rfc3339(self.transitioned),
        })
    }
}

impl PodCondition {
    fn new(kind: PodConditionKind, holds: bool) -> Self {
        Self {
            kind,
            status: holds.into(),
            reason: None,
            message: None,
            transitioned: None,
        }
    }

    pub(super) fn document(self) -> Value {
        object([
            ("type", self.kind.to_string().into()),
            ("status", self.status.to_string().into()),
            ("reason", self.reason.into()),
            ("message", self.message.into()),
            (
                "lastTransitionTime",
                self.transitioned.map(time::rfc3339).into(),
            ),
        ])
    }
}

/// A workload's conditions, in the API server's order.
pub fn conditions(cluster: &Cluster, id: SetId) -> Vec<WorkloadCondition> {
    let all = cluster[id].conditions();
    all.iter()
        .map(|condition| worded(cluster, id, condition))
        .collect()
}

fn worded(
    cluster: &Cluster,
    id: SetId,
    condition: &Condition<ConditionState>,
) -> WorkloadCondition {
    use WorkloadConditionKind::{Available, Progressing, ReplicaFailure};
    let new = |kind, status, reason, message| WorkloadCondition {
        kind,
        status,
        reason,
        message,
        updated: condition.updated,
        transitioned: condition.transitioned,
    };

    match &condition.state {
        ConditionState::Available(true) => new(
            Available,
            ConditionStatus::True,
            "MinimumReplicasAvailable",
            "Deployment has minimum availability.".to_owned(),
        ),
        ConditionState::Available(false) => new(
            Available,
            ConditionStatus::False,
            "MinimumReplicasUnavailable",
            "Deployment does not have minimum availability.".to_owned(),
        ),
        ConditionState::Progressing { progress, new_set } => new(
            Progressing,
            progress_status(*progress),
            progress_reason(*progress),
            progress_message(*progress, &cluster[new_set.unwrap_or(id)]),
        ),
        ConditionState::ReplicaFailure(refusal) => new(
            ReplicaFailure,
            ConditionStatus::True,
            "FailedCreate",
            causes::refusal(refusal),
        ),
    }
}

fn progress_status(progress: Progress) -> ConditionStatus {
    match progress {
        Progress::Created | Progress::Found | Progress::Updated | Progress::Complete => {
            ConditionStatus::True
        }
        Progress::TimedOut => ConditionStatus::False,
        Progress::Paused | Progress::Resumed => ConditionStatus::Unknown,
    }
}

fn progress_reason(progress: Progress) -> &'static str {
    match progress {
        Progress::Created => "NewReplicaSetCreated",
        Progress::Found => "FoundNewReplicaSet",
        Progress::Updated => "ReplicaSetUpdated",
        Progress::Complete => "NewReplicaSetAvailable",
        Progress::TimedOut => "ProgressDeadlineExceeded",
        Progress::Paused => "DeploymentPaused",
        Progress::Resumed => "DeploymentResumed",
    }
}

fn progress_message(progress: Progress, about: &Set) -> String {
    let kind = about.kind.name();
    let name = &about.name;
    match progress {
        Progress::Created => format!("Created new replica set \"{name}\""),
        Progress::Found => format!("Found new replica set \"{name}\""),
        Progress::Updated => format!("{kind} \"{name}\" is progressing."),
        Progress::Complete => format!("{kind} \"{name}\" has successfully progressed."),
        Progress::TimedOut => format!("{kind} \"{name}\" has timed out progressing."),
        Progress::Paused => "Deployment is paused".to_owned(),
        Progress::Resumed => "Deployment is resumed".to_owned(),
    }
}

/// Until a pod has a node it has only `PodScheduled`, since the kubelet writes the others.
pub fn pod_conditions(cluster: &Cluster, id: PodId) -> Vec<PodCondition> {
    use PodConditionKind::{ContainersReady, Initialized, PodScheduled, Ready};
    let pod = &cluster[id];

    let mut scheduled = PodCondition::new(PodScheduled, pod.node.is_some());
    if let Some(misfit) = &pod.misfit {
        scheduled.reason = Some("Unschedulable");
        scheduled.message = Some(causes::misfit(misfit));
    }
    if pod.node.is_none() {
        return vec![scheduled];
    }

    let unready = unready_containers(pod);
    let mut ready = PodCondition::new(Ready, pod.is_ready());
    ready.transitioned = pod.ready_since;
    if pod.ready_since.is_none() && !unready.is_empty() {
        let names = unready.join(" ");
        ready.reason = Some("ContainersNotReady");
        ready.message = Some(format!("containers with unready status: [{names}]"));
    }

    vec![
        scheduled,
        PodCondition::new(Initialized, pod.initialising().is_none()),
        PodCondition::new(ContainersReady, unready.is_empty()),
        ready,
    ]
}

fn unready_containers(pod: &Pod) -> Vec<&str> {
    pod.containers
        .iter()
        .zip(&pod.template.spec.containers)
        .filter(|(state, spec)| spec.role != Role::Init && !state.is_ready())
        .map(|(_, spec)| spec.name.as_str())
        .collect()
}
