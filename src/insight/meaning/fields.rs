//! The manifest's fields that decided a step.

use super::{CommandResult, Effect, Meaning, WorkloadChange};
use crate::api::SetKind;
use crate::cluster::Pod;
use crate::insight::Story;
use crate::model::{App, PodEvent, Removal, Resize, Wait};
use crate::scenario::{APP, Knob, POD};
use crate::traffic::Fate;

#[derive(Clone, Debug, PartialEq)]
pub enum DecidingField {
    Knob(Knob),
    /// A field that no knob sets, such as `spec.selector`.
    Path(String),
}

impl DecidingField {
    /// Where it is in a manifest of this kind.
    pub fn path(&self, kind: SetKind) -> String {
        match self {
            Self::Knob(knob) => knob.path(kind),
            Self::Path(path) => path.clone(),
        }
    }
}

impl Story {
    pub fn deciding_fields(&self, step: usize) -> Vec<DecidingField> {
        match self.meaning(step) {
            Meaning::Command(command) => match command.result {
                CommandResult::Did(Effect::Workload { change, .. }) => of_change(&change),
                _ => Vec::new(),
            },
            Meaning::Resized(resized) => of_resize(resized.why),
            Meaning::Waiting { why, .. } => why.deciding_fields(),
            Meaning::TimedOut { .. } => path("spec.progressDeadlineSeconds"),
            Meaning::Pruned { .. } => path("spec.revisionHistoryLimit"),
            Meaning::Pod { pod, event } => of_pod(&self.run().cluster()[pod], event),
            Meaning::RequestsFail(_, fate) | Meaning::CopiesFail(_, fate) => match fate {
                Fate::Lost(App::Booting) => path(format!("{APP}.readinessProbe")),
                _ => path(format!("{APP}.lifecycle")),
            },
            Meaning::Start
            | Meaning::Revised(_)
            | Meaning::Scaled { .. }
            | Meaning::RolledOut { .. }
            | Meaning::Refused(_)
            | Meaning::Autoscaled(_)
            | Meaning::NodeUnreachable { .. }
            | Meaning::Counted(_)
            | Meaning::Routed(_) => Vec::new(),
        }
    }
}

impl Wait {
    /// The fields that make a controller wait so.
    pub fn deciding_fields(self) -> Vec<DecidingField> {
        match self {
            Self::Budgets { .. } => vec![
                DecidingField::Knob(Knob::MaxSurge),
                DecidingField::Knob(Knob::MaxUnavailable),
            ],
            Self::Partition { .. } => knob(Knob::Partition),
            Self::OnDelete { .. } => path("spec.updateStrategy.type"),
            Self::NodesUnavailable { .. } => knob(Knob::MaxUnavailable),
            Self::NodesSurging { .. } => knob(Knob::MaxSurge),
            Self::LastPods { .. }
            | Self::OldPodsToStop { .. }
            | Self::Paused { .. }
            | Self::Pod { .. } => Vec::new(),
        }
    }
}

fn of_change(change: &WorkloadChange) -> Vec<DecidingField> {
    match change {
        WorkloadChange::Template { .. } => path(format!("{APP}.image")),
        WorkloadChange::Scaled { .. } => knob(Knob::Replicas),
        _ => Vec::new(),
    }
}

fn of_resize(why: Resize) -> Vec<DecidingField> {
    match why {
        Resize::SurgeRoom { .. } => knob(Knob::MaxSurge),
        Resize::SpareAvailability { .. } => knob(Knob::MaxUnavailable),
        Resize::Proportional { .. } | Resize::Alone | Resize::Scaled | Resize::AboveDesired => {
            knob(Knob::Replicas)
        }
        Resize::RecreateStop | Resize::RecreateStart => path("spec.strategy.type"),
        Resize::Unhealthy { .. } | Resize::NewSetSaturated => Vec::new(),
    }
}

fn of_pod(pod: &Pod, event: &PodEvent) -> Vec<DecidingField> {
    let spec = &pod.template.spec;
    let in_container =
        |index: usize, key: &str| path(format!("{POD}.{}.{key}", spec.containers[index].path));

    match *event {
        PodEvent::PullFailed { container } => in_container(container.into(), "image"),
        PodEvent::Ready { .. } | PodEvent::Unready => in_container(spec.main, "readinessProbe"),
        PodEvent::Available { .. } => knob(Knob::MinReadySeconds),
        PodEvent::ProbeKill { container, startup } => {
            let probe = if startup {
                "startupProbe"
            } else {
                "livenessProbe"
            };
            in_container(container.into(), probe)
        }
        PodEvent::Deleted { why, .. } => match why {
            Removal::SurplusOrdinal => knob(Knob::Replicas),
            Removal::NodeBudget { .. } => knob(Knob::MaxUnavailable),
            Removal::OutdatedAndUnavailable => knob(Knob::MinReadySeconds),
            _ => Vec::new(),
        },
        PodEvent::Sigterm => in_container(spec.main, "lifecycle.preStop"),
        PodEvent::Gone { killed: true, .. } => path(format!("{POD}.terminationGracePeriodSeconds")),
        PodEvent::Adopted(_) | PodEvent::Released(_) => path("spec.selector"),
        _ => Vec::new(),
    }
}

fn knob(knob: Knob) -> Vec<DecidingField> {
    vec![DecidingField::Knob(knob)]
}

fn path(path: impl Into<String>) -> Vec<DecidingField> {
    vec![DecidingField::Path(path.into())]
}
