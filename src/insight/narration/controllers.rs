//! What a controller did or waits for, with the numbers that decided it.

use super::{Sentence, Teller, Tone, say};
use crate::api::SetKind;
use crate::cluster::Cluster;
use crate::model::text::{are, count};
use crate::model::time::spoken;
use crate::model::{Fact, PodEvent, Rank, Removal, Resize, SetId, Wait};
use crate::scenario::Knob;

impl Teller<'_> {
    pub(super) fn controller(&self, fact: &Fact) -> Sentence {
        let cluster = self.cluster;
        let actor = |set: &SetId| format!("{} controller", cluster[*set].kind.name());
        match fact {
            Fact::Resized {
                set,
                revision,
                from,
                to,
                why,
            } => Sentence {
                version: Some(*set),
                ..self.resized(*set, *revision, *from, *to, *why)
            }
            .by("Deployment controller"),
            Fact::Revised {
                workload,
                version,
                revision,
                was,
            } => {
                let (name, image) = (
                    self.revision(*version, *revision),
                    cluster[*version].template.image(),
                );
                let sentence = match was {
                    Some(was) => say(
                        "revision",
                        format!("Revision {was} comes back as revision {revision}"),
                        image,
                        format!(
                            "The template matches revision {was}, so its {} is reused and renumbered. Number {was} leaves the history.",
                            cluster[*version].kind.name()
                        ),
                    ),
                    None if cluster[*workload].kind == SetKind::Deployment => say(
                        "revision",
                        format!("{name} is created empty"),
                        "no room to surge",
                        "No pod may be added until an old one has gone.",
                    ),
                    None => say(
                        "revision",
                        format!("{name} is recorded"),
                        image,
                        "A ControllerRevision keeps the template, so that `kubectl rollout undo` can bring it back.",
                    ),
                };
                Sentence {
                    version: Some(*version),
                    ..sentence
                }
                .by(&actor(workload))
            }
            Fact::Waiting { workload, why } => {
                waiting(cluster, *workload, *why).by(&actor(workload))
            }
            Fact::Completed {
                workload,
                replicas,
                revision,
            } if self.was_only_scaled(*workload, *revision, *replicas) => {
                let title = format!(
                    "{} has its {}",
                    cluster[*workload].name,
                    count(*replicas, "pod")
                );
                say(
                    "complete",
                    title,
                    format!("{replicas} of {replicas} available"),
                    "Only the number of pods was at stake, so there was no rollout.",
                )
                .toned(Tone::Good)
                .by(&actor(workload))
            }
            Fact::Completed {
                workload, replicas, ..
            } => {
                let title = if self.story.stage.len() > 1 {
                    format!("The rollout of {} is complete", cluster[*workload].name)
                } else {
                    "The rollout is complete".to_owned()
                };
                let detail = format!(
                    "{} up to date and available, and no old pod is wanted. Kubernetes now stops judging this version.",
                    are(*replicas)
                );
                say(
                    "complete",
                    title,
                    format!("{replicas} of {replicas} updated and available"),
                    detail,
                )
                .toned(Tone::Good)
                .by(&actor(workload))
            }
            Fact::TimedOut { seconds, .. } => {
                let detail = format!(
                    "Nothing has progressed for {seconds} s, so the condition Progressing turns False. That is only a report: nothing is rolled back, and the controller keeps trying."
                );
                say(
                    "deadline",
                    "The progress deadline passes".into(),
                    "ProgressDeadlineExceeded",
                    detail,
                )
                .citing("spec.progressDeadlineSeconds")
                .toned(Tone::Bad)
                .by("Deployment controller")
            }
            Fact::Pruned {
                version,
                revision,
                limit,
            } => {
                let detail = format!(
                    "`revisionHistoryLimit` keeps {}. You can no longer roll back to this one.",
                    count(*limit, "old revision")
                );
                say(
                    "prune",
                    format!("{} leaves the history", self.revision(*version, *revision)),
                    format!("limit {limit}"),
                    detail,
                )
                .citing("spec.revisionHistoryLimit")
                .by("Garbage collector")
            }
            Fact::CreateRefused {
                set,
                refusal,
                retry,
                attempt,
            } => {
                let message = crate::kubectl::print::causes::refusal(refusal);
                let again = if *attempt == 1 {
                    "It retries, waiting twice as long each time".to_owned()
                } else {
                    format!(
                        "The next try is in {}, even if room appears sooner",
                        spoken(*retry)
                    )
                };
                say(
                    "refused",
                    "The API server refuses a new pod".into(),
                    format!("attempt {attempt}"),
                    format!("`{message}`. There is no Pending pod to look at. {again}."),
                )
                .toned(Tone::Bad)
                .by(&actor(set))
            }
            Fact::Autoscaled {
                workload,
                from,
                to,
                utilisation,
                target,
                ..
            } => {
                let brief = utilisation.map_or("outside its bounds".to_owned(), |percent| {
                    format!("CPU at {percent}%, target {target}%")
                });
                let detail = format!(
                    "It writes `replicas`, as `kubectl scale` would: {brief}. It scales down only to the highest count that it wanted in its stabilisation window."
                );
                say(
                    "autoscale",
                    format!(
                        "The autoscaler takes {} from {from} to {}",
                        cluster[*workload].name,
                        count(*to, "pod")
                    ),
                    brief,
                    detail,
                )
                .by("HorizontalPodAutoscaler")
            }
            Fact::Node { node, .. } => {
                let detail = "Its pods stop being Ready and leave the Service. They are deleted, and so replaced, only when their toleration runs out: 300 s by default.";
                say(
                    "node",
                    format!("Kubernetes marks {} unreachable", cluster[*node].name),
                    "50 s without a heartbeat",
                    detail,
                )
                .toned(Tone::Bad)
                .by("Node controller")
            }
            _ => Sentence::default(),
        }
    }

    fn resized(&self, set: SetId, revision: u32, from: u32, to: u32, why: Resize) -> Sentence {
        let (name, path) = (self.revision(set, revision), |knob: Knob| {
            knob.path(SetKind::Deployment)
        });
        let is_new = matches!(self.story.run().journal[self.index - 1].fact, Fact::Revised { version, was: None, .. } if version == set);
        let (kind, title) = match to > from {
            true if is_new => (
                "grow",
                format!("{name} is created with {}", count(to, "pod")),
            ),
            true => ("grow", format!("{name} grows from {from} to {to}")),
            false => ("shrink", format!("{name} shrinks from {from} to {to}")),
        };
        let mut sentence = match why {
            Resize::SurgeRoom {
                requested,
                desired,
                surge,
            } => {
                let ceiling = desired + surge;
                let leaving = if is_new {
                    ""
                } else {
                    " Terminating pods don't count."
                };
                let detail = format!(
                    "{} requested and {} allowed ({desired} `replicas` + {surge} `maxSurge`), so there is room for {} more.{leaving}",
                    are(requested),
                    are(ceiling),
                    to - from
                );
                say(
                    kind,
                    title,
                    format!("{requested} requested, {ceiling} allowed"),
                    detail,
                )
                .citing(path(Knob::MaxSurge))
            }
            Resize::SpareAvailability {
                available,
                desired,
                unavailable,
            } => {
                let floor = desired - unavailable;
                let detail = format!(
                    "{} available and {} required ({desired} `replicas` − {unavailable} `maxUnavailable`), so {} may go.",
                    are(available),
                    are(floor),
                    from - to
                );
                say(
                    kind,
                    title,
                    format!("{available} available, {floor} required"),
                    detail,
                )
                .citing(path(Knob::MaxUnavailable))
            }
            Resize::Unhealthy { unhealthy } => say(
                kind,
                title,
                format!("{unhealthy} not available"),
                format!(
                    "Of its pods, {} not available. Removing those costs no availability, so they go first.",
                    are(unhealthy)
                ),
            ),
            Resize::Proportional { desired, surge } => {
                let detail = format!(
                    "In mid-rollout, scaling is shared among the ReplicaSets by their size, old ones included, so that together they ask for {} ({desired} `replicas` + {surge} `maxSurge`).",
                    desired + surge
                );
                say(kind, title, "proportional scaling", detail).citing("spec.replicas")
            }
            Resize::Alone | Resize::Scaled | Resize::AboveDesired => say(
                kind,
                title,
                format!("replicas is {to}"),
                format!(
                    "No other ReplicaSet shares the count, so it goes straight to `replicas`: {to}."
                ),
            )
            .citing("spec.replicas"),
            Resize::NewSetSaturated => say(
                kind,
                title,
                "the new revision is full",
                "The new ReplicaSet already has every pod available, so the old ones are not needed.",
            ),
            Resize::RecreateStop => say(
                kind,
                title,
                "Recreate",
                format!("Recreate stops all {from} old pods before it starts a new one."),
            )
            .citing("spec.strategy.type"),
            Resize::RecreateStart => say(
                kind,
                title,
                "no old pod is left",
                format!("The last old pod is gone, so all {to} new ones start together."),
            )
            .citing("spec.strategy.type"),
        };
        let first_victim = self.following().find_map(|entry| match entry.fact {
            Fact::Pod {
                pod,
                event:
                    PodEvent::Deleted {
                        by,
                        why: Removal::Ranked(rank),
                    },
            } if by == Some(set) && to < from => Some((pod, rank)),
            _ => None,
        });
        if let Some((pod, rank)) = first_victim.filter(|(_, rank)| *rank != Rank::All) {
            let name = self.cluster[pod].short_name();
            sentence.detail += &match rank {
                Rank::Tie => format!(" The pods rank alike, so {name} is an arbitrary pick."),
                _ => format!(" {name} goes first because {}.", ranked(self.cluster, rank)),
            };
        }
        sentence
    }
}

pub(super) fn ranked(cluster: &Cluster, rank: Rank) -> String {
    match rank {
        Rank::All => "no pod is to stay".to_owned(),
        Rank::Unscheduled => "it has no node".to_owned(),
        Rank::NotStarted => "it has not started".to_owned(),
        Rank::NotReady => "it is not Ready".to_owned(),
        Rank::Cost(cost) => format!("its `pod-deletion-cost`, {cost}, is the lowest"),
        Rank::CrowdedNode { node, pods } => {
            format!(
                "{} is the most crowded, with {pods} of this workload's pods",
                cluster[node].name
            )
        }
        Rank::ReadyLatest => "it has been Ready for the shortest time".to_owned(),
        Rank::Restarts(restarts) => format!("it has restarted most: {}", count(restarts, "time")),
        Rank::Newest => "it is the newest".to_owned(),
        Rank::Tie => "nothing sets the pods apart, and the pick is arbitrary".to_owned(),
    }
}

pub fn waiting(cluster: &Cluster, workload: SetId, why: Wait) -> Sentence {
    let (set, wait) = (
        &cluster[workload],
        |title: &str, brief: String, detail: String| {
            say("wait", title.to_owned(), brief, detail).toned(Tone::Waiting)
        },
    );
    let (surge, unavailable) = (
        Knob::MaxSurge.path(set.kind),
        Knob::MaxUnavailable.path(set.kind),
    );
    match why {
        Wait::Budgets { available, floor, requested, ceiling } => {
            let old = if available > floor { format!("{available} available") } else { format!("No old pod may go: {available} available, {floor} required") };
            let new = if requested < ceiling { "The new revision is at full size".to_owned() } else { format!("No new pod may come: {requested} of {ceiling} requested") };
            wait("Waiting for a new pod to be Available", format!("{available} available, {floor} required; {requested} of {ceiling} requested"), format!("{old}. {new}.")).citing(surge).citing(unavailable)
        }
        Wait::LastPods { available, desired } => wait("Waiting for the remaining pods", format!("{available} of {desired} available"), format!("{available} of {desired} pods are available, and there is nothing to do but wait for the rest.")),
        Wait::OldPodsToStop { remaining } => wait("Waiting for the old pods to stop", format!("{remaining} still terminating"), format!("{} still terminating, and nothing goes on until they are gone.", are(remaining))),
        Wait::Paused { updated, desired } => wait("Paused", format!("{updated} of {desired} updated"), format!("{updated} of {desired} pods are updated, and it stays so until `kubectl rollout resume`.")),
        Wait::Pod { pod, terminating } => {
            let (name, until) = (cluster[pod].name(), if terminating { "stop" } else { "be Available" });
            let rule = if terminating { "Its replacement takes the same name and volume, so the two never overlap." } else { "A StatefulSet goes one pod at a time, and does nothing more until this one is available." };
            wait(&format!("Waiting for {name} to {until}"), "one pod at a time".into(), rule.to_owned())
        }
        Wait::Partition { partition, held } => {
            wait("The partition holds the rest back", format!("partition {partition}"), format!("Ordinals below {partition} keep the old revision: {} held. Lower `partition` to go on.", are(held))).citing(Knob::Partition.path(set.kind))
        }
        Wait::OnDelete { outdated } => {
            wait("Waiting for you to delete pods", format!("{outdated} outdated"), format!("Under OnDelete the controller replaces nothing by itself: {} outdated. A pod that you delete comes back updated.", are(outdated))).citing("spec.updateStrategy.type")
        }
        Wait::NodesUnavailable { unavailable: down, allowed } => {
            wait("Waiting for a node's pod to be Available", format!("{down} unavailable, {allowed} allowed"), format!("No other old pod may go: {} without an available pod, and `maxUnavailable` allows {allowed}.", count(down, "node"))).citing(unavailable)
        }
        Wait::NodesSurging { surging, allowed } => {
            wait("Waiting for a surge pod to be Available", format!("{surging} surging, {allowed} allowed"), format!("{} with a new pod beside the old one, and `maxSurge` allows {allowed}.", count(surging, "node"))).citing(surge)
        }
    }
}
