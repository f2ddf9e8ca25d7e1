//! What an import takes for granted, since manifests don't say it. `words::assumptions` has the English.

use super::Skipped;
use crate::api::Selector;
use crate::model::{Labels, Millis};

#[derive(Clone, Debug, PartialEq)]
pub enum Assumption {
    Nodes {
        count: u32,
        labels: Labels,
        zones: Option<Zones>,
    },
    /// Each node has this much of a resource such as a GPU.
    ExtendedResource {
        name: String,
        thousandths: i64,
    },
    /// There is one node, because the volume is local.
    LocalVolume,
    /// There is one node, because several pods mount a ReadWriteOnce volume.
    SharedReadWriteOnce,
    /// A surge pod may land on another node than the one that has its ReadWriteOnce volume.
    SurgeWithReadWriteOnce,
    Timings {
        pull: Millis,
        boot: Millis,
        stop: Millis,
    },
    /// How long a preStop hook that is no plain sleep takes.
    PreStopHook {
        container: String,
        takes: Millis,
    },
    /// A readiness probe names a port that its container lacks.
    MisnamedPort(String),
    /// No Service selects the pods, and they get requests all the same.
    ImpliedService,
    /// A Service that seems meant for the workload, and selects no pods.
    StrayService {
        name: String,
        selector: Selector,
    },
    NamespaceExists(String),
    ServiceAccountExists(String),
    ClaimExists(String),
    /// Every node runs a pod that a required pod affinity matches.
    NeighbourOnEveryNode(Selector),
    /// An object that Kubernetes would refuse.
    LeftOut {
        kind: String,
        name: String,
    },
    /// The names of the ConfigMaps and Secrets, which never come along.
    Configuration {
        config_maps: Vec<String>,
        secrets: Vec<String>,
    },
    NotModelled(Unmodelled),
    /// It refers to the workload, and may pace, scale or replace it.
    SkippedController(Skipped),
    /// They run pods of their own.
    SkippedWorkloads(Vec<Skipped>),
    /// Any other custom resources.
    SkippedResources(Vec<Skipped>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Zones {
    pub count: u32,
    pub topology_key: String,
}

/// Something that could change a real rollout, and that the engine does not act on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unmodelled {
    ReadinessGates,
    SchedulingGates,
    PriorityClass,
    RuntimeClass,
    ResourceClaims,
    Overhead,
    OperatingSystem,
    Scheduler,
    PostStartHook,
    ProbeGracePeriod,
    ConfigMapsAndSecrets,
    VolumeProvisioning,
    InjectedSidecars,
    MetricsBeyondCpu,
    LocalTrafficPolicy,
    SessionAffinity,
    QuotaScopes,
    HeaderPatterns,
    LimitRange,
}
