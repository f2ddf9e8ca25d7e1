//! The conditions of workloads and pods, as kubectl and the page show them.

use super::causes;
use crate::api::Role;
use crate::api::json::object;
use crate::cluster::{Cluster, Pod};
use crate::model::{Millis, PodId, time};
use serde_json::Value;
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
    /// Its place in the list.
    pub(super) order: u32,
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
