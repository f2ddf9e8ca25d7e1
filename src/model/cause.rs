//! Why the API server refused a pod, why a pod fits on no node, and what a command was meant to do.

/// Why the API server would not create a pod.
#[derive(Clone, Debug, PartialEq)]
pub struct PodRefusal {
    /// As the API server knew it: a name that was still to be generated ends in a dash.
    pub pod: String,
    pub cause: RefusalCause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RefusalCause {
    /// The playground's own limit on pods at once.
    TooManyPods,
    MissingServiceAccount {
        namespace: String,
        account: String,
    },
    /// A quota counts something that a container does not state.
    QuotaNeedsResources {
        quota: String,
        unstated: Vec<Unstated>,
    },
    QuotaExceeded {
        quota: String,
        excesses: Vec<Excess>,
    },
    /// A pod that the controller does not own has that name.
    NameTaken,
}

/// A resource that a quota counts, and the containers that do not state it.
#[derive(Clone, Debug, PartialEq)]
pub struct Unstated {
    /// The quota's name for it, such as `requests.cpu`.
    pub resource: String,
    pub containers: Vec<String>,
}

/// A resource that the pod would take past its quota. The amounts are in thousandths.
#[derive(Clone, Debug, PartialEq)]
pub struct Excess {
    pub resource: String,
    pub requested: i64,
    pub used: i64,
    pub limit: i64,
}

/// Why one node does not take a pod.
#[derive(Clone, Debug, PartialEq)]
pub enum Unfit {
    MissingClaim(String),
    /// It is marked unschedulable.
    Cordoned,
    /// It has a taint that the pod does not tolerate.
    Taint,
    /// It does not match the pod's node selector or node affinity.
    Selector,
    /// Another pod there holds a host port that this one needs.
    HostPort,
    TooManyPods,
    Insufficient {
        resource: String,
        /// The pod would not fit even if the node were empty.
        exceeds_whole_node: bool,
    },
    /// The pod would exceed a spread constraint's `maxSkew` there.
    Spread,
    /// It lacks the label that a spread constraint goes by.
    SpreadLabel,
    /// No pod that this one must be near runs in its domain.
    Affinity,
    /// A pod that this one must avoid runs in its domain.
    AntiAffinity,
    /// A pod in its domain must avoid this one.
    OthersAntiAffinity,
    /// A daemon's pod is tied to another node.
    NotItsNode,
}

/// Why no node takes a pod.
#[derive(Debug, PartialEq)]
pub struct Misfit {
    /// The commonest first.
    pub reasons: Vec<UnfitNodes>,
    /// How many nodes the cluster had.
    pub nodes: u32,
}

/// How many nodes refuse a pod for one reason.
#[derive(Clone, Debug, PartialEq)]
pub struct UnfitNodes {
    pub reason: Unfit,
    pub nodes: u32,
}

/// What a command was meant to do, where its effects alone don't say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Intent {
    #[default]
    Plain,
    Apply,
    Drain,
    Restart,
    Undo,
}
