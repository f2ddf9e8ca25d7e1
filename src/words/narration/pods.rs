//! What happened to a pod, or to several alike. `containers.rs` has what happens inside it.

use super::resizing::why_first;
use super::subject::Subject;
use super::{Sentence, Tone, containers};
use crate::cluster::{Cluster, Object, Pod, Set};
use crate::kubectl::print::causes;
use crate::model::text::are;
use crate::model::time::spoken;
use crate::model::{Millis, Misfit, PodEvent, PodId, Removal, SetId};

/// `first` is the first of `pods` to which this happened.
pub(super) fn event(cluster: &Cluster, first: PodId, pods: u32, event: &PodEvent) -> Sentence {
    let pod = &cluster[first];
    let subject = Subject { pod, pods };
    let by_controller = |sentence: Sentence, set: Option<SetId>| match set {
        Some(set) => sentence.by_controller_of(&cluster[set]),
        None => sentence.by("Kubernetes"),
    };

    let sentence = match *event {
        PodEvent::Created { by } => by_controller(created(cluster, subject), by),
        PodEvent::Deleted { by, why } => by_controller(deleted(cluster, subject, why), by),
        PodEvent::Unschedulable(ref misfit) => unschedulable(subject, misfit),
        PodEvent::VolumeBusy { claim, holder } => volume_busy(subject, claim, &cluster[holder]),
        PodEvent::Available { waited } => available(subject, waited),
        PodEvent::NodeUnready => marked_not_ready(subject),
        PodEvent::Adopted(set) => adopted(subject, &cluster[set]),
        PodEvent::Released(set) => released(subject, &cluster[set]),
        PodEvent::EvictionRefused {
            budget,
            healthy,
            needed,
        } => eviction_refused(subject, &cluster[budget], healthy, needed),

        PodEvent::PullFailed { container } => containers::pull_failed(subject, container.into()),
        PodEvent::Started {
            container,
            restarts: 0,
        } => containers::started(subject, container.into()),
        PodEvent::Started { restarts, .. } => {
            let owner = subject.pod.owner.map(|owner| cluster[owner].kind);
            containers::restarted(subject, restarts, owner)
        }
        PodEvent::InitDone { container } => containers::init_done(subject, container.into()),
        PodEvent::Ready { probed: true, wait } => containers::ready_by_probe(subject, wait),
        PodEvent::Ready {
            probed: false,
            wait,
        } => containers::ready_at_once(subject, wait),
        PodEvent::Unready => containers::unready(subject),
        PodEvent::Hung => containers::hung(subject),
        PodEvent::Exited {
            code,
            out_of_memory: true,
            back_off,
            ..
        } => containers::out_of_memory(subject, code, back_off),
        PodEvent::Exited { code, back_off, .. } => containers::exited(subject, code, back_off),
        PodEvent::ProbeKill {
            container,
            startup: true,
        } => containers::startup_failed(subject, container.into()),
        PodEvent::ProbeKill {
            container,
            startup: false,
        } => containers::liveness_failed(subject, container.into()),
        PodEvent::Sigterm => containers::sigterm(subject),
        PodEvent::Gone { killed: true, took } => containers::killed(subject, took),
        PodEvent::Gone {
            killed: false,
            took,
        } => containers::stopped(subject, took),

        PodEvent::Scheduled(_) => unreachable!("scheduling never has a step of its own"),
    };
    sentence.about(pod.made_from().map(|birth| birth.version))
}

fn created(cluster: &Cluster, subject: Subject) -> Sentence {
    let pod = subject.pod;
    let its = subject.its();
    let detail = match pod.pinned {
        Some(node) => subject.pick(
            format!(
                "{} needs a pod of the current revision. A daemon's pod is tied to its node.",
                cluster[node].name
            ),
            "Each of these nodes needs a pod of the current revision.".to_owned(),
        ),
        None if pod.ordinal().is_some() => format!(
            "{its} ordinal is free. \
             It gets the name, and any volume claim, that go with that ordinal."
        ),
        None => format!(
            "{its} ReplicaSet has fewer active pods than it wants. \
             Pods that are terminating don't count."
        ),
    };
    subject
        .does("is created", "are created")
        .brief(pod.template.image())
        .detail(detail)
}

fn deleted(cluster: &Cluster, subject: Subject, why: Removal) -> Sentence {
    let sentence = subject.does("is deleted", "are deleted");
    let it = subject.it();
    let its = subject.its();

    match why {
        Removal::Ranked(rank) => sentence.brief("too many pods").detail(format!(
            "{its} ReplicaSet has more pods than it wants, and this one goes first because {}.",
            why_first(cluster, rank)
        )),
        Removal::ByHand | Removal::OwnerDeleted | Removal::NodeDeleted => {
            sentence.brief("by request").detail(format!(
                "{it} was deleted directly, or along with its owner or its node."
            ))
        }
        Removal::Evicted => sentence
            .brief("evicted")
            .detail("The drain asked, and no disruption budget objected."),
        Removal::Taint => sentence.brief("its toleration ran out").detail(format!(
            "{its} node has a NoExecute taint. \
             If the node is dead, nothing can confirm the end, so the pod stays Terminating."
        )),
        Removal::HighestOutdated => sentence.brief("the highest outdated ordinal").detail(
            "A StatefulSet updates from the highest ordinal down, \
             and stops each pod before it starts the replacement.",
        ),
        Removal::SurplusOrdinal => sentence.brief("above replicas").detail(
            "Scaling down removes the highest ordinals. \
             Their volume claims stay, unless the retention policy says otherwise.",
        ),
        Removal::NodeBudget {
            unavailable,
            allowed,
        } => sentence
            .brief(format!("{unavailable} unavailable, {allowed} allowed"))
            .detail(format!(
                "Of the nodes, {} without an available pod, \
                 and `maxUnavailable` allows {allowed}. \
                 The new pod comes once the old one is gone.",
                are(unavailable)
            )),
        Removal::OutdatedAndUnavailable => sentence.brief("outdated and not available").detail(
            "A DaemonSet replaces such pods at once, beyond any budget. \
             That includes pods that are Ready but still inside `minReadySeconds`.",
        ),
        Removal::SurgeReplaced => sentence
            .brief("its node has a newer pod")
            .detail("The surge pod beside it has taken over."),
        Removal::NodeUnwanted => sentence
            .brief("its node is no longer wanted")
            .detail("The node's labels or taints no longer suit the DaemonSet."),
    }
}

fn unschedulable(subject: Subject, misfit: &Misfit) -> Sentence {
    subject
        .does("fits on no node", "fit on no node")
        .brief("Pending")
        .detail(format!("`{}.`", causes::misfit_causes(misfit)))
        .tone(Tone::Bad)
        .by("Scheduler")
}

fn volume_busy(subject: Subject, claim: u32, holder: &Pod) -> Sentence {
    let claim = &subject.pod.template.spec.claims[claim as usize];
    let message = causes::volume_busy(claim, &holder.name());
    subject
        .does("can't attach its volume", "can't attach their volume")
        .brief("Multi-Attach error")
        .detail(format!(
            "`{message}`. A ReadWriteOnce volume serves one node at a time."
        ))
        .tone(Tone::Bad)
        .by("Kubelet")
}

fn available(subject: Subject, waited: Millis) -> Sentence {
    let it = subject.it();
    let waited = spoken(waited);
    subject
        .does("is Available", "are Available")
        .brief("It stayed Ready for minReadySeconds")
        .detail(format!(
            "{it} stayed Ready for {waited}, so it now counts toward the floor."
        ))
        .by("Kubernetes")
}

fn marked_not_ready(subject: Subject) -> Sentence {
    subject
        .does("is marked not Ready", "are marked not Ready")
        .brief("the node is unreachable")
        .detail(
            "`kubectl get pods` still shows 1/1 Running, \
             because only the dead kubelet could change that.",
        )
        .tone(Tone::Bad)
        .by("Node controller")
}

fn adopted(subject: Subject, owner: &Set) -> Sentence {
    let name = &owner.name;
    subject
        .does(
            &format!("is adopted by {name}"),
            &format!("are adopted by {name}"),
        )
        .brief("the labels match")
        .detail(
            "A pod without an owner that matches a selector \
             counts as one of that owner's own, whatever it runs.",
        )
        .by("Kubernetes")
}

fn released(subject: Subject, owner: &Set) -> Sentence {
    let name = &owner.name;
    let it = subject.it();
    subject
        .does(
            &format!("is released by {name}"),
            &format!("are released by {name}"),
        )
        .brief("the labels no longer match")
        .detail(format!(
            "{it} runs on without an owner, and its former owner is one pod short."
        ))
        .by("Kubernetes")
}

fn eviction_refused(subject: Subject, budget: &Object, healthy: u32, needed: u32) -> Sentence {
    let verb = "may not be evicted yet";
    subject
        .does(verb, verb)
        .brief(format!("{healthy} healthy, {needed} needed"))
        .detail(format!(
            "The disruption budget {} needs {needed} healthy pods and has {healthy}. \
             The drain asks again in 5 s.",
            budget.name
        ))
        .tone(Tone::Waiting)
        .by("API server")
}
