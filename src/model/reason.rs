//! Why a controller acted or waited, with the numbers that decided it.

use super::{NodeId, PodId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resize {
    /// Nothing older is running, so the set goes straight to `replicas`.
    Alone,
    /// `requested` is the sum of sizes before the change.
    SurgeRoom {
        requested: u32,
        desired: u32,
        surge: u32,
    },
    AboveDesired,
    /// Old pods that are not available can go without costing availability.
    Unhealthy {
        unhealthy: u32,
    },
    SpareAvailability {
        available: u32,
        desired: u32,
        unavailable: u32,
    },
    Scaled,
    Proportional {
        desired: u32,
        surge: u32,
    },
    NewSetSaturated,
    RecreateStop,
    RecreateStart,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// Neither budget has room.
    Budgets {
        available: u32,
        floor: u32,
        requested: u32,
        ceiling: u32,
    },
    /// Every old pod is gone or going; the rest have to become available.
    LastPods {
        available: u32,
        desired: u32,
    },
    OldPodsToStop {
        remaining: u32,
    },
    Paused {
        updated: u32,
        desired: u32,
    },
    /// A StatefulSet does nothing more until this pod is available, or gone.
    Pod {
        pod: PodId,
        terminating: bool,
    },
    Partition {
        partition: u32,
        held: u32,
    },
    OnDelete {
        outdated: u32,
    },
    NodesUnavailable {
        unavailable: u32,
        allowed: u32,
    },
    NodesSurging {
        surging: u32,
        allowed: u32,
    },
}

impl Wait {
    /// Whether only a person can end this wait.
    pub fn is_manual(self) -> bool {
        matches!(
            self,
            Self::Paused { .. } | Self::Partition { .. } | Self::OnDelete { .. }
        )
    }
}

/// Why a pod was deleted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Removal {
    /// Its ReplicaSet shrank, and this rule put it ahead of the first pod that stayed.
    Ranked(Rank),
    ByHand,
    OwnerDeleted,
    Evicted,
    Taint,
    NodeDeleted,
    HighestOutdated,
    SurplusOrdinal,
    NodeBudget {
        unavailable: u32,
        allowed: u32,
    },
    OutdatedAndUnavailable,
    SurgeReplaced,
    NodeUnwanted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rank {
    All,
    Unscheduled,
    NotStarted,
    NotReady,
    Cost(i32),
    CrowdedNode { node: NodeId, pods: u32 },
    ReadyLatest,
    Restarts(u32),
    Newest,
    Tie,
}
