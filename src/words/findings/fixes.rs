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
        Fix::RollBack { to, .. } => roll_back(*to),
        Fix::RollBackAndDelete { to, pods, .. } => {
            format!(
                "{}, and delete {}",
                roll_back(*to),
                the(pods.len(), "stuck pod")
            )
        }
        Fix::DeleteStuckPods { pods, .. } => format!("Delete {}", the(pods.len(), "stuck pod")),
        Fix::DeleteNodes { nodes, .. } => format!("Delete {}", the(nodes.len(), "dead node")),
        Fix::RestoreNodes { nodes, .. } => format!("Bring {} back", the(nodes.len(), "node")),
        Fix::Nudge { .. } => "Annotate it, to wake the controller".into(),
        Fix::Uncordon { .. } => "Uncordon the nodes".into(),
        Fix::WaitOutMinReady { .. } => "Wait out minReadySeconds before the second update".into(),

        Fix::AddNode { .. } => "Add a node".into(),
        Fix::CreateServiceAccount { .. } => "Create it first".into(),
        Fix::DoubleQuotas(_) => "Double the quota first".into(),
        Fix::FreeName { pod } => format!("Delete the other {pod} first"),

        Fix::MakeRoom => "Use maxSurge 0, maxUnavailable 1".into(),
        Fix::SurgeFirst => {
            "Start a new pod before an old one goes (RollingUpdate, maxSurge 1, maxUnavailable 0)"
                .into()
        }
        Fix::AddReplicas { replicas } => format!("Run {} beforehand", count(*replicas, "replica")),
        Fix::UseRecreate => "Use Recreate".into(),
        Fix::AllowUnavailable { pods } => format!("Allow {}", count(*pods, "unavailable pod")),
        Fix::CatchWithMinReady { seconds } => format!("Catch it with minReadySeconds {seconds}"),
        Fix::PaceWithMinReady { seconds } => format!("Pace it with minReadySeconds {seconds}"),
        Fix::QuadrupleDeadline { seconds } => {
            format!("Allow four times as long (progressDeadlineSeconds {seconds})")
        }
        Fix::RemoveReplicas { .. } => {
            "Take replicas out of the file, safely (first out of the last-applied annotation)"
                .into()
        }

        Fix::AddReadinessProbe => "Add a readiness probe that asks every 2 s".into(),
        Fix::AddLivenessProbe => "Add a liveness probe that asks every 2 s, from 10 s on".into(),
        Fix::AddStartupProbe { .. } => "Add a startup probe that outlasts the boot".into(),
        Fix::AddPreStop {
            seconds,
            grace_seconds,
            ..
        } => {
            let grace = grace_seconds.map_or_else(String::new, |grace| {
                format!(" raise the grace period to {grace} s,")
            });
            format!("Add a {seconds} s preStop sleep,{grace} and roll again")
        }
        Fix::SeeNextRollout => "See the rollout after this one".into(),
        Fix::LengthenGrace { seconds } => {
            format!("Raise the grace period to {seconds} s, on the old pods too")
        }
        Fix::ShortenGrace { seconds } => {
            format!("Cut the grace period to {seconds} s, on the old pods too")
        }
        Fix::SpreadEachVersion { .. } => "Count each version alone (matchLabelKeys)".into(),
    }
}

fn roll_back(to: Option<u32>) -> String {
    match to {
        Some(revision) => format!("Roll back to revision {revision}"),
        None => "Roll back".into(),
    }
}

/// `the node`, or `the 2 nodes`.
fn the(number: usize, noun: &str) -> String {
    match number {
        1 => format!("the {noun}"),
        _ => format!("the {}", count(number as u32, noun)),
    }
}

fn result(effect: Effect) -> String {
    match effect {
        Effect::Recovered { at, replicas } => {
            format!(
                "{replicas} of {replicas} are available from {} on",
                spoken(at)
            )
        }
        Effect::Rollout {
            completes_at,
            fewest_available,
            replicas,
        } => {
            let worst = format!("{fewest_available} of {replicas} available at worst");
            match completes_at {
                Some(at) => format!("completes at {}, {worst}", spoken(at)),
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
