//! What a fix is called, and what came of trying it.

use crate::insight::{Effect, Fix, TriedFix};
use crate::model::text::{count, grouped};
use crate::model::time::spoken;

#[derive(Clone, Debug, PartialEq)]
pub struct FixText {
    /// For a button.
    pub label: String,
    /// What the engine found when it tried it, as a clause.
    pub result: String,
}

pub fn fix(tried: &TriedFix) -> FixText {
    FixText {
        label: label(&tried.fix),
        result: result(tried.effect),
    }
}

pub(super) fn label(fix: &Fix) -> String {
    match fix {
        Fix::RollBack { .. } => "Roll back".into(),
        Fix::RollBackAndDelete { .. } => "Roll back, and delete the stuck pod".into(),
        Fix::DeleteStuckPod { .. } => "Delete the stuck pod".into(),
        Fix::DeleteNode { .. } => "Delete the dead node".into(),
        Fix::RestoreNode { .. } => "Bring the node back".into(),
        Fix::Uncordon { .. } => "Uncordon the nodes".into(),
        Fix::WaitOutMinReady { .. } => "Wait out minReadySeconds before the second update".into(),

        Fix::AddNode { .. } => "Add a node".into(),
        Fix::CreateServiceAccount { .. } => "Create it first".into(),
        Fix::DoubleQuotas(_) => "Double the quota first".into(),
        Fix::FreeName { pod } => format!("Delete the other {pod} first"),

        Fix::MakeRoom => "Use maxSurge 0, maxUnavailable 1".into(),
        Fix::SurgeFirst => "Start a new pod before an old one goes".into(),
        Fix::UseRecreate => "Use Recreate".into(),
        Fix::AllowUnavailable { pods } => format!("Allow {}", count(*pods, "unavailable pod")),
        Fix::CatchWithMinReady { seconds } => format!("Catch it with minReadySeconds {seconds}"),
        Fix::PaceWithMinReady { .. } => "Pace it with minReadySeconds".into(),
        Fix::QuadrupleDeadline { .. } => "Allow four times as long".into(),
        Fix::RemoveReplicas { .. } => "Take replicas out of the file, safely".into(),

        Fix::AddReadinessProbe => "Add a readiness probe".into(),
        Fix::AddLivenessProbe => "Add a liveness probe".into(),
        Fix::AddStartupProbe { .. } => "Add a startup probe that outlasts the boot".into(),
        Fix::AddPreStop { seconds, .. } => {
            format!("Add a {seconds} s preStop sleep, and roll again")
        }
        Fix::SeeNextRollout => "See the rollout after this one".into(),
        Fix::ShortenGrace { seconds } => format!("Cut the grace period to {seconds} s"),
        Fix::SpreadEachVersion { .. } => "Count each version alone (matchLabelKeys)".into(),
    }
}

fn result(effect: Effect) -> String {
    match effect {
        Effect::Rollout {
            duration,
            fewest_available,
            replicas,
        } => {
            let worst = format!("{fewest_available} of {replicas} available at worst");
            match duration {
                Some(took) => format!("completes at {}, {worst}", spoken(took)),
                None => worst,
            }
        }
        Effect::Contained {
            fewest_available,
            replicas,
            failed_requests,
        } => {
            let failed = grouped(failed_requests);
            format!("{fewest_available} of {replicas} stay available; {failed} requests fail")
        }
        Effect::RequestsSaved { failed_requests } => {
            format!("{} requests fail in all", grouped(failed_requests))
        }
        Effect::NextRolloutSaved { still_failing } => {
            let failing = grouped(still_failing);
            format!("this rollout still loses {failing}; the one after loses none")
        }
    }
}
