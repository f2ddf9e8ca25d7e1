//! The kinds of step.

use super::{CommandResult, Meaning};
use crate::insight::Story;
use crate::model::PodEvent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Start,
    Command,
    /// A command failed.
    Error,
    /// A command names a pod that this run does not have.
    Skipped,
    /// A version got a revision number, and no pods with it.
    Revision,
    /// A Deployment scaled a ReplicaSet up.
    Grow,
    /// A Deployment scaled a ReplicaSet down.
    Shrink,
    Create,
    Delete,
    Wait,
    Complete,
    /// The progress deadline passed.
    Deadline,
    /// A revision left the history.
    Prune,
    /// The API server refused a pod.
    Refused,
    Autoscale,
    Adopt,
    Release,
    /// A pod fits on no node.
    Pending,
    /// Another node holds a pod's volume.
    Volume,
    /// An image can't be pulled.
    Pull,
    /// An init container finished.
    Init,
    Started,
    Ready,
    Available,
    Unready,
    Hang,
    /// A startup or liveness probe failed.
    Probe,
    Crash,
    Restart,
    Sigterm,
    /// A deleted pod stopped.
    Gone,
    /// A node was marked unreachable.
    Node,
    /// A disruption budget refused an eviction.
    Eviction,
    /// Requests are split anew.
    Routed,
    /// Requests begin to fail.
    Failure,
    /// A shadow's copies begin to fail.
    Shadow,
    /// The count of failed requests is final.
    Counted,
}

impl StepKind {
    pub const ALL: [Self; 37] = [
        Self::Start,
        Self::Command,
        Self::Error,
        Self::Skipped,
        Self::Revision,
        Self::Grow,
        Self::Shrink,
        Self::Create,
        Self::Delete,
        Self::Wait,
        Self::Complete,
        Self::Deadline,
        Self::Prune,
        Self::Refused,
        Self::Autoscale,
        Self::Adopt,
        Self::Release,
        Self::Pending,
        Self::Volume,
        Self::Pull,
        Self::Init,
        Self::Started,
        Self::Ready,
        Self::Available,
        Self::Unready,
        Self::Hang,
        Self::Probe,
        Self::Crash,
        Self::Restart,
        Self::Sigterm,
        Self::Gone,
        Self::Node,
        Self::Eviction,
        Self::Routed,
        Self::Failure,
        Self::Shadow,
        Self::Counted,
    ];

    /// The word that lessons and the element's `step` event use. It must never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Command => "command",
            Self::Error => "error",
            Self::Skipped => "skipped",
            Self::Revision => "revision",
            Self::Grow => "grow",
            Self::Shrink => "shrink",
            Self::Create => "create",
            Self::Delete => "delete",
            Self::Wait => "wait",
            Self::Complete => "complete",
            Self::Deadline => "deadline",
            Self::Prune => "prune",
            Self::Refused => "refused",
            Self::Autoscale => "autoscale",
            Self::Adopt => "adopt",
            Self::Release => "release",
            Self::Pending => "pending",
            Self::Volume => "volume",
            Self::Pull => "pull",
            Self::Init => "init",
            Self::Started => "started",
            Self::Ready => "ready",
            Self::Available => "available",
            Self::Unready => "unready",
            Self::Hang => "hang",
            Self::Probe => "probe",
            Self::Crash => "crash",
            Self::Restart => "restart",
            Self::Sigterm => "sigterm",
            Self::Gone => "gone",
            Self::Node => "node",
            Self::Eviction => "eviction",
            Self::Routed => "routed",
            Self::Failure => "failure",
            Self::Shadow => "shadow",
            Self::Counted => "counted",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// An incident hides the steps that would give its cause away.
    pub fn is_shown_in_incident(self) -> bool {
        matches!(
            self,
            Self::Start
                | Self::Command
                | Self::Error
                | Self::Grow
                | Self::Shrink
                | Self::Complete
                | Self::Ready
                | Self::Available
        )
    }

    fn of_pod(event: &PodEvent) -> Self {
        match event {
            PodEvent::Created { .. } => Self::Create,
            PodEvent::Unschedulable(_) => Self::Pending,
            PodEvent::VolumeBusy { .. } => Self::Volume,
            PodEvent::PullFailed { .. } => Self::Pull,
            PodEvent::Started { restarts: 0, .. } => Self::Started,
            PodEvent::Started { .. } => Self::Restart,
            PodEvent::InitDone { .. } => Self::Init,
            PodEvent::Ready { .. } => Self::Ready,
            PodEvent::Available { .. } => Self::Available,
            PodEvent::Unready | PodEvent::NodeUnready => Self::Unready,
            PodEvent::Hung => Self::Hang,
            PodEvent::Exited { .. } => Self::Crash,
            PodEvent::ProbeKill { .. } => Self::Probe,
            PodEvent::Deleted { .. } => Self::Delete,
            PodEvent::Sigterm => Self::Sigterm,
            PodEvent::Gone { .. } => Self::Gone,
            PodEvent::Adopted(_) => Self::Adopt,
            PodEvent::Released(_) => Self::Release,
            PodEvent::EvictionRefused { .. } => Self::Eviction,
            PodEvent::Scheduled(_) => unreachable!("scheduling never has a step of its own"),
        }
    }
}

impl Story {
    pub fn kind(&self, step: usize) -> StepKind {
        match self.meaning(step) {
            Meaning::Start => StepKind::Start,
            Meaning::Command(command) => match command.result {
                CommandResult::Skipped => StepKind::Skipped,
                CommandResult::Failed => StepKind::Error,
                CommandResult::Did(_) | CommandResult::Other => StepKind::Command,
            },
            Meaning::Resized(resized) if resized.to > resized.from => StepKind::Grow,
            Meaning::Resized(_) => StepKind::Shrink,
            Meaning::Revised(_) => StepKind::Revision,
            Meaning::Waiting { .. } => StepKind::Wait,
            Meaning::Scaled { .. } | Meaning::RolledOut { .. } => StepKind::Complete,
            Meaning::TimedOut { .. } => StepKind::Deadline,
            Meaning::Pruned { .. } => StepKind::Prune,
            Meaning::Refused(_) => StepKind::Refused,
            Meaning::Autoscaled(_) => StepKind::Autoscale,
            Meaning::NodeUnreachable { .. } => StepKind::Node,
            Meaning::Pod { event, .. } => StepKind::of_pod(event),
            Meaning::Routed(_) => StepKind::Routed,
            Meaning::RequestsFail(..) => StepKind::Failure,
            Meaning::CopiesFail(..) => StepKind::Shadow,
            Meaning::Counted(_) => StepKind::Counted,
        }
    }
}
