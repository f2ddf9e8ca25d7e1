//! Why a Deployment resized a ReplicaSet, and which pod goes first.

use super::Sentence;
use super::controllers::revision_name;
use crate::cluster::Cluster;
use crate::insight::Story;
use crate::insight::meaning::{Choice, Resized};
use crate::model::text::{are, count};
use crate::model::{Rank, Resize};

pub(super) fn resized(story: &Story, resized: &Resized) -> Sentence {
    let Resized {
        version, from, to, ..
    } = *resized;
    let name = revision_name(story, version, resized.revision);
    let title = if to <= from {
        format!("{name} shrinks from {from} to {to}")
    } else if resized.is_new {
        format!("{name} is created with {}", count(to, "pod"))
    } else {
        format!("{name} grows from {from} to {to}")
    };

    let mut sentence = explained(Sentence::new(title), resized);
    if let Some(choice) = resized.first_to_go {
        sentence.detail.push(' ');
        sentence.detail += &first_to_go(story.run().cluster(), choice);
    }
    sentence.about(Some(version)).by("Deployment controller")
}

fn explained(sentence: Sentence, resized: &Resized) -> Sentence {
    let Resized { from, to, .. } = *resized;
    match resized.why {
        Resize::SurgeRoom {
            requested,
            desired,
            surge,
        } => {
            let ceiling = desired + surge;
            let aside = if resized.is_new {
                ""
            } else {
                " Terminating pods don't count."
            };
            sentence
                .brief(format!("{requested} requested, {ceiling} allowed"))
                .detail(format!(
                    "{} requested and {} allowed ({desired} `replicas` + {surge} `maxSurge`), \
                 so there is room for {} more.{aside}",
                    are(requested),
                    are(ceiling),
                    to - from
                ))
        }
        Resize::SpareAvailability {
            available,
            desired,
            unavailable,
        } => {
            let floor = desired - unavailable;
            sentence
                .brief(format!("{available} available, {floor} required"))
                .detail(format!(
                    "{} available and {} required \
                 ({desired} `replicas` − {unavailable} `maxUnavailable`), so {} may go.",
                    are(available),
                    are(floor),
                    from - to
                ))
        }
        Resize::Unhealthy { unhealthy } => sentence
            .brief(format!("{unhealthy} not available"))
            .detail(format!(
                "Of its pods, {} not available. \
             Removing those costs no availability, so they go first.",
                are(unhealthy)
            )),
        Resize::Proportional { desired, surge } => {
            sentence.brief("proportional scaling").detail(format!(
                "In mid-rollout, scaling is shared among the ReplicaSets by their size, \
             old ones included, so that together they ask for {} \
             ({desired} `replicas` + {surge} `maxSurge`).",
                desired + surge
            ))
        }
        Resize::Alone | Resize::Scaled | Resize::AboveDesired => {
            sentence.brief(format!("replicas is {to}")).detail(format!(
                "No other ReplicaSet shares the count, so it goes straight to `replicas`: {to}."
            ))
        }
        Resize::NewSetSaturated => sentence.brief("the new revision is full").detail(
            "The new ReplicaSet already has every pod available, so the old ones are not needed.",
        ),
        Resize::RecreateStop => sentence.brief("Recreate").detail(format!(
            "Recreate stops all {from} old pods before it starts a new one."
        )),
        Resize::RecreateStart => sentence.brief("no old pod is left").detail(format!(
            "The last old pod is gone, so all {to} new ones start together."
        )),
    }
}

fn first_to_go(cluster: &Cluster, choice: Choice) -> String {
    let name = cluster[choice.pod].short_name();
    match choice.rank {
        Rank::Tie => format!("The pods rank alike, so {name} is an arbitrary pick."),
        rank => format!("{name} goes first because {}.", why_first(cluster, rank)),
    }
}

/// Completes "This pod goes first because".
pub(super) fn why_first(cluster: &Cluster, rank: Rank) -> String {
    match rank {
        Rank::All => "no pod is to stay".to_owned(),
        Rank::Unscheduled => "it has no node".to_owned(),
        Rank::NotStarted => "it has not started".to_owned(),
        Rank::NotReady => "it is not Ready".to_owned(),
        Rank::Cost(cost) => format!("its `pod-deletion-cost`, {cost}, is the lowest"),
        Rank::CrowdedNode { node, pods } => {
            let node = &cluster[node].name;
            format!("{node} is the most crowded, with {pods} of this workload's pods")
        }
        Rank::ReadyLatest => "it has been Ready for the shortest time".to_owned(),
        Rank::Restarts(restarts) => format!("it has restarted most: {}", count(restarts, "time")),
        Rank::Newest => "it is the newest".to_owned(),
        Rank::Tie => "nothing sets the pods apart, and the pick is arbitrary".to_owned(),
    }
}
