//! What a run records. Narration, events, charts, traffic and summaries are all read from these.

use super::{
    Intent, Labels, Millis, Misfit, NodeId, ObjectId, PodId, PodRefusal, Removal, Resize, SetId,
    Wait,
};
use serde_json::Value;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// How many units of work the run had done. Seeking replays up to a tick.
    pub tick: u32,
    pub at: Millis,
    pub fact: Fact,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// A script line acted, or failed. The facts that it caused directly follow in the same tick.
    Command {
        line: u32,
        intent: Intent,
    },
    Wrote {
        object: ObjectId,
        set: Option<SetId>,
        change: Change,
        doc: Rc<Value>,
        file: Option<Rc<str>>,
    },
    Budget {
        workload: SetId,
        budget: Budget,
    },
    /// A version got a revision number: a new one, or an earlier one again.
    Revised {
        workload: SetId,
        version: SetId,
        revision: u32,
        was: Option<u32>,
    },
    Resized {
        set: SetId,
        revision: u32,
        from: u32,
        to: u32,
        why: Resize,
    },
    Waiting {
        workload: SetId,
        why: Wait,
    },
    Completed {
        workload: SetId,
        revision: u32,
        replicas: u32,
    },
    TimedOut {
        workload: SetId,
        seconds: u32,
    },
    Pruned {
        version: SetId,
        revision: u32,
        limit: u32,
    },
    CreateRefused {
        set: SetId,
        refusal: Rc<PodRefusal>,
        retry: Millis,
        attempt: u32,
    },
    Pod {
        pod: PodId,
        event: PodEvent,
    },
    Look {
        pod: PodId,
        look: Look,
    },
    Relabelled {
        pod: PodId,
        labels: Rc<Labels>,
    },
    Node {
        node: NodeId,
        event: NodeEvent,
    },
    Load {
        workload: SetId,
        millicores: u64,
    },
    Autoscaled {
        autoscaler: ObjectId,
        workload: SetId,
        from: u32,
        to: u32,
        utilisation: Option<u32>,
        target: u32,
    },
}

/// The most telling thing about a write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Created,
    Template,
    Scaled { from: u32, to: u32 },
    Paused,
    Resumed,
    Settings,
    Unchanged,
    Deleted,
    Orphaned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    pub desired: u32,
    /// The fewest pods that the strategy keeps available.
    pub floor: u32,
    /// The most pods that the strategy asks for.
    pub ceiling: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PodEvent {
    Created {
        by: Option<SetId>,
    },
    Scheduled(NodeId),
    Unschedulable(Rc<Misfit>),
    /// A pod elsewhere holds one of its claims, counted in the order of its volumes.
    VolumeBusy {
        claim: u32,
        holder: PodId,
    },
    PullFailed {
        container: u8,
    },
    Started {
        container: u8,
        restarts: u32,
    },
    InitDone {
        container: u8,
    },
    Ready {
        probed: bool,
        wait: Millis,
    },
    Available {
        waited: Millis,
    },
    Unready,
    Hung,
    Exited {
        container: u8,
        code: u8,
        out_of_memory: bool,
        back_off: Millis,
    },
    ProbeKill {
        container: u8,
        startup: bool,
    },
    Deleted {
        by: Option<SetId>,
        why: Removal,
    },
    Sigterm,
    Gone {
        killed: bool,
        took: Millis,
    },
    Adopted(SetId),
    Released(SetId),
    EvictionRefused {
        budget: ObjectId,
        healthy: u32,
        needed: u32,
    },
    NodeUnready,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeEvent {
    Lost,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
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
    Booting,
    Serving,
    Crashed,
    Hung,
    Stopping,
    /// Its node is lost.
    Unreachable,
}
