//! What a controller waits for.

use super::{Sentence, Tone};
use crate::cluster::{Cluster, Pod};
use crate::model::text::{are, count};
use crate::model::{SetId, Wait};

pub fn waiting(cluster: &Cluster, workload: SetId, why: Wait) -> Sentence {
    wait(cluster, why)
        .tone(Tone::Waiting)
        .by_controller_of(&cluster[workload])
}

fn wait(cluster: &Cluster, why: Wait) -> Sentence {
    match why {
        Wait::Budgets {
            available,
            floor,
            requested,
            ceiling,
        } => {
            let old = old_pods(available, floor);
            let new = new_pods(requested, ceiling);
            Sentence::new("Waiting for a new pod to be Available")
                .brief(format!(
                    "{available} available, {floor} required; {requested} of {ceiling} requested"
                ))
                .detail(format!("{old} {new}"))
        }
        Wait::LastPods { available, desired } => Sentence::new("Waiting for the remaining pods")
            .brief(format!("{available} of {desired} available"))
            .detail(format!(
                "{available} of {desired} pods are available, \
                 and there is nothing to do but wait for the rest."
            )),
        Wait::OldPodsToStop { remaining } => Sentence::new("Waiting for the old pods to stop")
            .brief(format!("{remaining} still terminating"))
            .detail(format!(
                "{} still terminating, and nothing goes on until they are gone.",
                are(remaining)
            )),
        Wait::Paused { updated, desired } => Sentence::new("Paused")
            .brief(format!("{updated} of {desired} updated"))
            .detail(format!(
                "{updated} of {desired} pods are updated, \
                 and it stays so until `kubectl rollout resume`."
            )),
        Wait::Pod {
            pod,
            terminating: true,
        } => for_pod(&cluster[pod], "stop")
            .detail("Its replacement takes the same name and volume, so the two never overlap."),
        Wait::Pod {
            pod,
            terminating: false,
        } => for_pod(&cluster[pod], "be Available").detail(
            "A StatefulSet goes one pod at a time, \
             and does nothing more until this one is available.",
        ),
        Wait::Partition { partition, held } => Sentence::new("The partition holds the rest back")
            .brief(format!("partition {partition}"))
            .detail(format!(
                "Ordinals below {partition} keep the old revision: {} held. \
                 Lower `partition` to go on.",
                are(held)
            )),
        Wait::OnDelete { outdated } => Sentence::new("Waiting for you to delete pods")
            .brief(format!("{outdated} outdated"))
            .detail(format!(
                "Under OnDelete the controller replaces nothing by itself: {} outdated. \
                 A pod that you delete comes back updated.",
                are(outdated)
            )),
        Wait::NodesUnavailable {
            unavailable,
            allowed,
        } => Sentence::new("Waiting for a node's pod to be Available")
            .brief(format!("{unavailable} unavailable, {allowed} allowed"))
            .detail(format!(
                "No other old pod may go: {} without an available pod, \
                 and `maxUnavailable` allows {allowed}.",
                count(unavailable, "node")
            )),
        Wait::NodesSurging { surging, allowed } => {
            Sentence::new("Waiting for a surge pod to be Available")
                .brief(format!("{surging} surging, {allowed} allowed"))
                .detail(format!(
                    "{} with a new pod beside the old one, and `maxSurge` allows {allowed}.",
                    count(surging, "node")
                ))
        }
    }
}

fn old_pods(available: u32, floor: u32) -> String {
    if available > floor {
        format!("{available} available.")
    } else {
        format!("No old pod may go: {available} available, {floor} required.")
    }
}

fn new_pods(requested: u32, ceiling: u32) -> String {
    if requested < ceiling {
        "The new revision is at full size.".to_owned()
    } else {
        format!("No new pod may come: {requested} of {ceiling} requested.")
    }
}

fn for_pod(pod: &Pod, verb: &str) -> Sentence {
    Sentence::new(format!("Waiting for {} to {verb}", pod.name())).brief("one pod at a time")
}
