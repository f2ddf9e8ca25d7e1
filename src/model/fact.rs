//! What a run records. Narration, events, charts, traffic and summaries are all read from these.

use super::{
    Intent, Labels, Millis, Misfit, NodeId, ObjectId, PodId, PodRefusal, Removal, Resize, SetId,
    Wait,
};
use serde_json::Value;
use std::rc::Rc;

/// One line of a run's journal.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// How many units of work the run had done. Seeking replays up to a tick.
    pub tick: u32,
    pub at: Millis,
    pub fact: Fact,
}

/// Something that happened, with the numbers that decided it.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// A script line acted, or failed. The facts that it caused directly follow in the same tick.
    Command {
        /// An index into the run's statements.
        line: u32,
        intent: Intent,
    },
    /// An object other than a pod was created, changed or deleted.
    Wrote {
        object: ObjectId,
        /// Its row among the sets, if it holds a pod template.
        set: Option<SetId>,
        change: Change,
        doc: Rc<Value>,
        /// The file that the document came from.
        file: Option<Rc<str>>,
    },
    /// A workload's budget changed.
    Budget {
        workload: SetId,
        budget: Budget,
    },
    /// A version got a revision number: a new one, or an earlier one again.
    Revised {
        workload: SetId,
        version: SetId,
        revision: u32,
        /// The number that the version had before.
        was: Option<u32>,
    },
    /// A Deployment changed the size of one of its ReplicaSets.
    Resized {
        set: SetId,
        revision: u32,
        from: u32,
        to: u32,
        why: Resize,
    },
    /// A controller can do no more for now, for a new reason.
    Waiting {
        workload: SetId,
        why: Wait,
    },
    /// Every pod of a workload is up to date and available.
    Completed {
        workload: SetId,
        revision: u32,
        replicas: u32,
    },
    /// A rollout made no progress for `progressDeadlineSeconds`.
    TimedOut {
        workload: SetId,
        seconds: u32,
    },
    /// An old version was deleted, to keep within `revisionHistoryLimit`.
    Pruned {
        version: SetId,
        revision: u32,
        limit: u32,
    },
    /// The API server would not create a pod for a controller.
    CreateRefused {
        set: SetId,
        refusal: Rc<PodRefusal>,
        /// How long the controller waits before it tries again.
        retry: Millis,
        attempt: u32,
    },
    Pod {
        pod: PodId,
        event: PodEvent,
    },
    /// A pod's [`Look`] changed.
    Look {
        pod: PodId,
        look: Look,
    },
    /// A pod got its first labels, or new ones.
    Relabelled {
        pod: PodId,
        labels: Rc<Labels>,
    },
    Node {
        node: NodeId,
        event: NodeEvent,
    },
    /// A person set the CPU that a workload's pods use in all.
    Load {
        workload: SetId,
        millicores: u64,
    },
    /// An autoscaler changed a workload's replicas.
    Autoscaled {
        autoscaler: ObjectId,
        workload: SetId,
        from: u32,
        to: u32,
        /// The pods' use of CPU as a percentage of their requests, if it was measured.
        utilisation: Option<u32>,
        target: u32,
    },
}

/// The most telling thing about a write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Created,
    /// The pod template changed.
    Template,
    Scaled {
        from: u32,
        to: u32,
    },
    Paused,
    Resumed,
    /// Something else changed.
    Settings,
    Unchanged,
    Deleted,
    /// It was deleted, and what it owned was left.
    Orphaned,
}

/// The bounds that a workload's strategy sets on its pods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    pub desired: u32,
    /// The fewest pods that the strategy keeps available.
    pub floor: u32,
    /// The most pods that the strategy asks for.
    pub ceiling: u32,
}

/// Something that happened to one pod. A `container` is an index into its spec's containers.
#[derive(Clone, Debug, PartialEq)]
pub enum PodEvent {
    Created {
        /// The controller, or `None` for a person.
        by: Option<SetId>,
    },
    Scheduled(NodeId),
    Unschedulable(Rc<Misfit>),
    /// A pod elsewhere holds one of its claims, counted in the order of its volumes.
    VolumeBusy {
        claim: u32,
        holder: PodId,
    },
    /// The first failure to pull an image. The later ones are computed.
    PullFailed {
        container: u8,
    },
    Started {
        container: u8,
        restarts: u32,
    },
    /// An init container ran to its end.
    InitDone {
        container: u8,
    },
    Ready {
        /// It had a probe to pass.
        probed: bool,
        /// `minReadySeconds`: how long it has to stay ready to be available.
        wait: Millis,
    },
    /// It has been ready for `minReadySeconds`. With none, `Ready` says it all.
    Available {
        waited: Millis,
    },
    Unready,
    /// Its app stopped answering, but runs on.
    Hung,
    Exited {
        container: u8,
        code: u8,
        out_of_memory: bool,
        /// The wait until it restarts.
        back_off: Millis,
    },
    /// A failing probe made the kubelet stop a container.
    ProbeKill {
        container: u8,
        /// It was the startup probe, and not the liveness probe.
        startup: bool,
    },
    /// It began to terminate.
    Deleted {
        by: Option<SetId>,
        why: Removal,
    },
    /// Its preStop hook ended, and its app was told to stop.
    Sigterm,
    /// Its last container exited.
    Gone {
        /// The grace period ran out first.
        killed: bool,
        /// The time since it was deleted.
        took: Millis,
    },
    /// A set whose selector matches it became its owner.
    Adopted(SetId),
    /// It no longer matches its owner's selector.
    Released(SetId),
    /// A PodDisruptionBudget has no room for its eviction.
    EvictionRefused {
        budget: ObjectId,
        healthy: u32,
        needed: u32,
    },
    /// It is no longer ready, because its node is unreachable.
    NodeUnready,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeEvent {
    /// It died, and Kubernetes does not know yet.
    Lost,
    /// Kubernetes noticed.
    Unreachable,
    Returned,
}

/// All that charts and traffic need to know of a pod. Recorded whenever it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub workload: Option<SetId>,
    pub version: Option<SetId>,
    pub standing: Standing,
    pub ready: bool,
    pub app: App,
}

/// How a pod counts towards its workload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// Not yet created, or gone.
    #[default]
    Absent,
    NotAvailable,
    Available,
    Terminating,
}

/// What happens to a request that reaches the pod.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum App {
    #[default]
    Gone,
    /// It is not listening yet.
    Booting,
    Serving,
    Crashed,
    Hung,
    /// It has had SIGTERM, and takes no more requests.
    Stopping,
    /// Its node is lost.
    Unreachable,
}
