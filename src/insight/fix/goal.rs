//! What a fix must achieve to be offered.

use super::Fix;
use crate::insight::{Rule, RuleId};
use crate::model::Millis;
use crate::traffic::Fate;

#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// The rollout completes, or its pods are all available again, and sooner than without the fix.
    Unblock,
    /// No bad pod ever counts as available, and that spares pods or requests.
    Catch,
    /// A bad version takes less availability, or far fewer requests, with it.
    Contain,
    /// No request meets this fate, at all or from the time given.
    Serve { fate: Fate, from: Option<Millis> },
    /// The rollout completes, and by then no request meets this fate.
    StopFailing(Fate),
    /// The rule no longer applies.
    Clear(RuleId),
}

impl Goal {
    pub(super) fn of(fix: &Fix, rule: &Rule) -> Self {
        match *rule {
            Rule::CrashLoop { .. } | Rule::TurnsUnready { .. } => match fix {
                Fix::CatchWithMinReady { .. } => Self::Catch,
                _ => Self::Unblock,
            },

            Rule::Refused(_)
            | Rule::Unschedulable(_)
            | Rule::VolumeInUse { .. }
            | Rule::LostNode { .. }
            | Rule::ImagePull { .. }
            | Rule::ProbeKillsBoot { .. }
            | Rule::InitFails { .. }
            | Rule::NeverReady { .. }
            | Rule::StuckRollback { .. }
            | Rule::MissedTimer { .. }
            | Rule::Manual(_)
            | Rule::IdleRetry { .. }
            | Rule::SmallCluster { .. } => Self::Unblock,

            Rule::RequestsFail { fate, .. } => match *fix {
                Fix::AddLivenessProbe => Self::Contain,
                Fix::AddPreStop { roll_again_at, .. } => Self::Serve {
                    fate,
                    from: Some(roll_again_at),
                },
                _ if fix.rolls_back() => Self::StopFailing(fate),
                _ => Self::Serve { fate, from: None },
            },

            Rule::Deleted { .. }
            | Rule::BudgetBlocksDrain { .. }
            | Rule::KilledAtGrace { .. }
            | Rule::MissedDeadline { .. }
            | Rule::ReplicasOverwritten { .. }
            | Rule::AllAtOnce { .. }
            | Rule::UnevenSpread { .. }
            | Rule::BeyondCeiling { .. } => Self::Clear(rule.id()),
        }
    }
}
