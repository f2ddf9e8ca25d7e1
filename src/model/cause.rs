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

#[derive(Clone, Debug, PartialEq)]
pub struct Unstated {
    /// The quota's name for it, such as `requests.cpu`.
    pub resource: String,
    pub containers: Vec<String>,
}

/// The amounts are in thousandths.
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
    Cordoned,
    Taint,
    Selector,
    HostPort,
    TooManyPods,
    Insufficient {
        resource: String,
        exceeds_whole_node: bool,
    },
    Spread,
    SpreadLabel,
    Affinity,
    AntiAffinity,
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
