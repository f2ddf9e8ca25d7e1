//! Why a controller acted or waited, with the numbers that decided it.

use super::{NodeId, PodId};

/// Why a Deployment changed the size of a ReplicaSet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resize {
    /// Nothing older is running, so the set goes straight to `replicas`.
    Alone,
    /// `maxSurge` has room for new pods. `requested` is the sum of sizes before the change.
    SurgeRoom {
        requested: u32,
        desired: u32,
        surge: u32,
    },
    /// The new set had more than `replicas`.
    AboveDesired,
    /// Old pods that are not available can go without costing availability.
    Unhealthy { unhealthy: u32 },
    /// More pods are available than `desired - unavailable`, so old ones can go.
    SpareAvailability {
        available: u32,
        desired: u32,
        unavailable: u32,
    },
    /// `replicas` changed, and only one set is in use.
    Scaled,
    /// `replicas` changed during a rollout, and the sets share the change by their sizes.
    Proportional { desired: u32, surge: u32 },
    /// The new set is full and available, so the old ones go to 0.
    NewSetSaturated,
    /// Recreate takes every old set to 0 first.
    RecreateStop,
    /// Recreate starts the new set, now that the old pods are gone.
    RecreateStart,
}

/// Why a controller can do no more for now.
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
    /// Recreate starts nothing while an old pod remains.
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
    /// The ordinals below the partition stay on the old version. There are `held` of them.
    Partition {
        partition: u32,
        held: u32,
    },
    /// Pods are updated only when someone deletes them.
    OnDelete {
        outdated: u32,
    },
    /// A DaemonSet has spent its `maxUnavailable`.
    NodesUnavailable {
        unavailable: u32,
        allowed: u32,
    },
    /// A DaemonSet has spent its `maxSurge`.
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
    /// Through the eviction API, as by a drain.
    Evicted,
    /// It does not tolerate a NoExecute taint of its node, or no longer does.
    Taint,
    NodeDeleted,
    /// A StatefulSet updates from the highest ordinal down.
    HighestOutdated,
    /// Its ordinal is beyond a StatefulSet's `replicas`.
    SurplusOrdinal,
    /// A DaemonSet's `maxUnavailable` has room to update its node.
    NodeBudget {
        unavailable: u32,
        allowed: u32,
    },
    /// An old daemon that is not available can go without costing availability.
    OutdatedAndUnavailable,
    /// The new daemon on its node is available.
    SurgeReplaced,
    /// Its DaemonSet should no longer run on that node.
    NodeUnwanted,
}

/// The rules by which a ReplicaSet picks the pods to delete, in the order in which they count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rank {
    /// No pod stayed.
    All,
    Unscheduled,
    NotStarted,
    NotReady,
    /// It has the lower `pod-deletion-cost`.
    Cost(i32),
    /// Its node has more of the workload's pods.
    CrowdedNode {
        node: NodeId,
        pods: u32,
    },
    /// It has been ready for less time.
    ReadyLatest,
    Restarts(u32),
    Newest,
    /// No rule tells the two apart.
    Tie,
}
