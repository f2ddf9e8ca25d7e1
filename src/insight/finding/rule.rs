//! Everything that can be found, with the numbers that show it.

use crate::insight::Fix;
use crate::model::{Millis, ObjectId, PodId, PodRefusal, Unfit, Wait};
use crate::traffic::Fate;

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    // Why a workload makes no progress. These are found in `diagnosis`.
    /// The API server refuses the next pod.
    Refused(PodRefusal),
    Unschedulable(PendingPod),
    /// An old pod on another node holds the ReadWriteOnce volume of the new pod on `node`.
    VolumeInUse {
        node: String,
    },
    LostNode {
        pod: PodId,
        node: String,
        fate: LostPod,
    },
    ImagePull {
        pod: PodId,
        image: String,
    },
    /// A startup or liveness probe gives up before the app has booted.
    ProbeKillsBoot {
        pod: PodId,
        boot: Millis,
    },
    InitFails {
        pod: PodId,
        container: String,
    },
    CrashLoop {
        pod: PodId,
        crash: Crash,
        /// From the container's start to its exit.
        lasted: Millis,
        restarts: u32,
    },
    TurnsUnready {
        pod: PodId,
    },
    NeverReady {
        pod: PodId,
    },
    /// The template is good again, but the controller waits for a pod that `cause` has broken.
    StuckRollback {
        cause: Box<Rule>,
    },

    /// A surge pod is available, and its controller has no timer left to tell it so.
    MissedTimer {
        pod: PodId,
    },

    // What the run shows as a whole. These are found in `review`.
    /// Only a person can end this wait.
    Manual(Wait),
    Deleted {
        /// An index into the run's statements.
        by: Option<usize>,
        /// What it owned was left running.
        orphans: bool,
    },
    /// A PodDisruptionBudget refuses an eviction, and never allows it.
    BudgetBlocksDrain {
        budget: ObjectId,
        pod: PodId,
        healthy: u32,
        needed: u32,
    },
    /// Pods are still running when their grace period ends.
    KilledAtGrace {
        pods: u32,
        grace: Millis,
        hook: Millis,
        /// From SIGTERM to the app's exit. `None` if it ignores the signal.
        stop: Option<Millis>,
    },
    RequestsFail {
        fate: Fate,
        requests: u64,
        lapse: Lapse,
    },
    /// A rollout that is only slow, and that a pipeline would give up on.
    MissedDeadline {
        seconds: u32,
    },
    /// An apply undoes what an autoscaler or `kubectl scale` had set.
    ReplicasOverwritten {
        from: u32,
        to: u32,
    },
    /// The controller backs off from a quota, and sleeps on after it has room.
    IdleRetry {
        longest_wait: Millis,
    },
    /// A DaemonSet is updated again while its pods are inside `minReadySeconds`.
    AllAtOnce {
        pods: u32,
    },
    UnevenSpread {
        /// The pods in each topology domain.
        pods: Vec<u32>,
        skew: u32,
        max_skew: u32,
    },
    /// Terminating pods pile up beyond `replicas` plus `maxSurge`.
    BeyondCeiling {
        pods: u32,
        ceiling: u32,
    },
    /// The update works on the cluster that was fitted to the manifest, and hangs with one node for each replica.
    SmallCluster {
        nodes: u32,
        pending: PendingPod,
        /// What was tried on the small cluster, and worked.
        helps: Vec<Fix>,
    },
}

/// The commonest reason why no node takes a pod.
#[derive(Clone, Debug, PartialEq)]
pub struct PendingPod {
    pub reason: Unfit,
    /// How many nodes have that reason.
    pub unfit_nodes: u32,
    pub all_nodes: u32,
    /// The one node that a daemon's pod can run on.
    pub own_node: Option<String>,
    /// The pod's request, in thousandths, if the reason is a lack of that resource.
    pub request: i64,
    /// Whether its anti-affinity is over more than single nodes.
    pub avoids_zones: bool,
}

/// What becomes of a pod on an unreachable node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LostPod {
    /// A daemon's pod stays, and counts as unavailable.
    UsesBudget,
    EvictedAfter(Millis),
    /// It tolerates the node's taint with no time limit.
    NeverEvicted,
    /// It is deleted, and no kubelet can confirm its end.
    StaysTerminating,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crash {
    Exit,
    OutOfMemory,
    /// It hangs, and its liveness probe kills it.
    Hang,
}

/// Why requests meet a fate, where the fate alone would mislead.
#[derive(Clone, Debug, PartialEq)]
pub enum Lapse {
    /// The fate's usual cause.
    Usual,
    /// There is a readiness probe, and a Service that ignores it.
    PublishesUnready,
    /// There is a readiness probe, but the container restarted before the routers heard that it had stopped.
    Restarted,
    /// There is a preStop hook, which the old pods lack.
    HookIsNew,
    /// The pods have a preStop hook, and were not given the time for it.
    HookCutShort,
    /// The pods have a preStop hook, but no other pod is there to take their requests.
    NoOtherEndpoint,
    /// A Service selects none of the workload's Ready pods.
    Deselected {
        service: String,
        selector: String,
        ready: u32,
    },
}
