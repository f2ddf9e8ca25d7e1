//! What differs between the kinds of workload. Each says it once, beside its controller, and the other layers ask.

use super::{daemon_set, deployment, history, replica_set, stateful_set};
use crate::api::{SetKind, StrategyType};

pub struct Profile {
    /// The kind that keeps each of its templates. Without one it has no rollouts and no history.
    pub version_kind: Option<SetKind>,
    /// The label that tells the pods of one version from the others.
    pub version_label: Option<&'static str>,
    /// Whether it has `spec.replicas`.
    pub scales: bool,
    pub pauses: bool,
    /// Whether it has `spec.progressDeadlineSeconds`.
    pub has_deadline: bool,
    /// The default first.
    pub strategies: &'static [StrategyType],
    pub pacing: Pacing,
    pub layout: Layout,
}

/// The settings of a kind's rolling update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pacing {
    None,
    /// `maxSurge` and `maxUnavailable`, together or alone.
    SurgeAndUnavailable,
    /// Exactly one of the two must be above 0.
    SurgeOrUnavailable,
    /// One pod at a time, down to `partition`.
    Partition,
}

/// How its pods stand on the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// A column for each version.
    Versions,
    Ordinals,
    Nodes,
}

impl SetKind {
    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Deployment => &deployment::PROFILE,
            Self::ReplicaSet => &replica_set::PROFILE,
            Self::StatefulSet => &stateful_set::PROFILE,
            Self::DaemonSet => &daemon_set::PROFILE,
            Self::ControllerRevision => &history::REVISION_PROFILE,
        }
    }
}
