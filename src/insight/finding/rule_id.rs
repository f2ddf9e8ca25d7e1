//! Which rule a finding is of, without its numbers.

use super::Rule;
use crate::model::{App, RefusalCause, Unfit};
use crate::traffic::Fate;

/// No two findings about one workload in one run share an id. Each names its test in `tests/engine/diagnosis.rs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleId {
    ServiceAccount,
    QuotaNeedsResources,
    QuotaExceeded,
    NameTaken,
    PodLimit,
    AntiAffinity,
    HostPort,
    NoRoom,
    Spread,
    Affinity,
    Taint,
    NodeSelector,
    MissingClaim,
    Cordoned,
    VolumeInUse,
    LostNode,
    ImagePull,
    ProbeKillsBoot,
    InitFails,
    CrashLoop,
    TurnsUnready,
    NeverReady,
    StuckRollback,
    MissedTimer,
    Manual,
    Deleted,
    BudgetBlocksDrain,
    KilledAtGrace,
    RequestsNoEndpoint,
    RequestsErrors,
    RequestsStopping,
    RequestsBooting,
    RequestsHung,
    RequestsCrashed,
    RequestsNodeLost,
    MissedDeadline,
    ReplicasOverwritten,
    IdleRetry,
    AllAtOnce,
    UnevenSpread,
    BeyondCeiling,
    SmallCluster,
}

impl RuleId {
    /// The word in `rollout check --json`. Scripts rely on it, so it never changes.
    pub fn code(self) -> &'static str {
        match self {
            Self::ServiceAccount => "service-account",
            Self::QuotaNeedsResources | Self::QuotaExceeded => "quota",
            Self::NameTaken => "name-taken",
            Self::PodLimit => "pod-limit",
            Self::AntiAffinity => "anti-affinity",
            Self::HostPort => "host-port",
            Self::NoRoom => "no-room",
            Self::Spread => "spread",
            Self::Affinity => "affinity",
            Self::Taint => "taint",
            Self::NodeSelector => "node-selector",
            Self::MissingClaim => "claim",
            Self::Cordoned => "cordoned",
            Self::VolumeInUse => "volume",
            Self::LostNode => "lost-node",
            Self::ImagePull => "image-pull",
            Self::ProbeKillsBoot => "probe-kill",
            Self::InitFails => "init",
            Self::CrashLoop => "crash-loop",
            Self::TurnsUnready => "unready",
            Self::NeverReady => "never-ready",
            Self::StuckRollback => "stuck-rollback",
            Self::MissedTimer => "missed-timer",
            Self::Manual => "manual",
            Self::Deleted => "deleted",
            Self::BudgetBlocksDrain => "disruption-budget",
            Self::KilledAtGrace => "killed",
            Self::RequestsNoEndpoint => "requests-no-endpoint",
            Self::RequestsErrors => "requests-errors",
            Self::RequestsStopping => "requests-stopping",
            Self::RequestsBooting => "requests-booting",
            Self::RequestsHung => "requests-hung",
            Self::RequestsCrashed | Self::RequestsNodeLost => "requests-lost",
            Self::MissedDeadline => "deadline",
            Self::ReplicasOverwritten => "replicas-trap",
            Self::IdleRetry => "idle-retry",
            Self::AllAtOnce => "all-at-once",
            Self::UnevenSpread => "uneven-spread",
            Self::BeyondCeiling => "beyond-ceiling",
            Self::SmallCluster => "small-cluster",
        }
    }
}

impl Rule {
    pub fn id(&self) -> RuleId {
        match self {
            Self::Refused(refusal) => of_refusal(&refusal.cause),
            Self::Unschedulable(pending) => of_unfit(&pending.reason),
            Self::RequestsFail { fate, .. } => of_fate(*fate),
            Self::Manual(_) => RuleId::Manual,
            Self::MissedTimer { .. } => RuleId::MissedTimer,
            Self::Deleted { .. } => RuleId::Deleted,
            Self::BudgetBlocksDrain { .. } => RuleId::BudgetBlocksDrain,
            Self::KilledAtGrace { .. } => RuleId::KilledAtGrace,

            Self::VolumeInUse { .. } => RuleId::VolumeInUse,
            Self::LostNode { .. } => RuleId::LostNode,
            Self::ImagePull { .. } => RuleId::ImagePull,
            Self::ProbeKillsBoot { .. } => RuleId::ProbeKillsBoot,
            Self::InitFails { .. } => RuleId::InitFails,
            Self::CrashLoop { .. } => RuleId::CrashLoop,
            Self::TurnsUnready { .. } => RuleId::TurnsUnready,
            Self::NeverReady { .. } => RuleId::NeverReady,
            Self::StuckRollback { .. } => RuleId::StuckRollback,
            Self::MissedDeadline { .. } => RuleId::MissedDeadline,
            Self::ReplicasOverwritten { .. } => RuleId::ReplicasOverwritten,
            Self::IdleRetry { .. } => RuleId::IdleRetry,
            Self::AllAtOnce { .. } => RuleId::AllAtOnce,
            Self::UnevenSpread { .. } => RuleId::UnevenSpread,
            Self::BeyondCeiling { .. } => RuleId::BeyondCeiling,
            Self::SmallCluster { .. } => RuleId::SmallCluster,
        }
    }
}

fn of_refusal(cause: &RefusalCause) -> RuleId {
    match cause {
        RefusalCause::MissingServiceAccount { .. } => RuleId::ServiceAccount,
        RefusalCause::QuotaNeedsResources { .. } => RuleId::QuotaNeedsResources,
        RefusalCause::QuotaExceeded { .. } => RuleId::QuotaExceeded,
        RefusalCause::NameTaken => RuleId::NameTaken,
        RefusalCause::TooManyPods => RuleId::PodLimit,
    }
}

fn of_unfit(reason: &Unfit) -> RuleId {
    match reason {
        Unfit::AntiAffinity | Unfit::OthersAntiAffinity => RuleId::AntiAffinity,
        Unfit::HostPort => RuleId::HostPort,
        Unfit::Insufficient { .. } | Unfit::TooManyPods => RuleId::NoRoom,
        Unfit::Spread | Unfit::SpreadLabel => RuleId::Spread,
        Unfit::Affinity => RuleId::Affinity,
        Unfit::Taint => RuleId::Taint,
        Unfit::Selector | Unfit::NotItsNode => RuleId::NodeSelector,
        Unfit::MissingClaim(_) => RuleId::MissingClaim,
        Unfit::Cordoned => RuleId::Cordoned,
    }
}

fn of_fate(fate: Fate) -> RuleId {
    match fate {
        Fate::NoEndpoint => RuleId::RequestsNoEndpoint,
        // If a request fails although the app has it, the app's answer was an error.
        Fate::Error | Fate::Served | Fate::Lost(App::Serving) => RuleId::RequestsErrors,
        Fate::Lost(App::Stopping | App::Gone) => RuleId::RequestsStopping,
        Fate::Lost(App::Booting) => RuleId::RequestsBooting,
        Fate::Lost(App::Hung) => RuleId::RequestsHung,
        Fate::Lost(App::Crashed) => RuleId::RequestsCrashed,
        Fate::Lost(App::Unreachable) => RuleId::RequestsNodeLost,
    }
}
