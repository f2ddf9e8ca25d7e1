//! What happened to a pod, or to several alike.

use super::controllers::ranked;
use super::{Sentence, Teller, Tone, say};
use crate::api::SetKind;
use crate::kubectl::print::causes;
use crate::model::text::{are, count};
use crate::model::time::spoken;
use crate::model::{PodEvent, PodId, Removal};
use crate::scenario::{Knob, POD};

impl Teller<'_> {
    /// `x7k2p is Ready` or `3 pods are Ready`, from `is Ready|are Ready`.
    fn subject(&self, id: PodId, verbs: &str) -> String {
        let ((one, many), pod) = (
            verbs.split_once('|').unwrap_or((verbs, verbs)),
            &self.cluster[id],
        );
        if self.pods > 1 && pod.made_from().is_none() {
            format!("{} {many}", count(self.pods, "pod"))
        } else if self.pods > 1 {
            format!(
                "{} of {} {many}",
                count(self.pods, "pod"),
                pod.template.tag()
            )
        } else {
            format!("{} {one}", pod.short_name())
        }
    }

    pub(super) fn pod(&self, id: PodId, event: &PodEvent) -> Sentence {
        let (cluster, pod) = (self.cluster, &self.cluster[id]);
        let (spec, it) = (&pod.template.spec, |verbs: &str| self.subject(id, verbs));
        let container = |index: &u8| {
            (
                &spec.containers[usize::from(*index)],
                pod.containers[usize::from(*index)].behaviour,
            )
        };
        let field =
            |index: usize, key: &str| format!("{POD}.{}.{key}", spec.containers[index].path);
        let bad = |sentence: Sentence| sentence.toned(Tone::Bad).by("Kubelet");
        let sentence = match event {
            PodEvent::Created { by, .. } => self.created(id, by.map(|set| cluster[set].kind)),
            PodEvent::Deleted { by, why } => self
                .deleted(id, *why)
                .by(&by.map_or("Kubernetes".to_owned(), |set| format!("{} controller", cluster[set].kind.name()))),
            PodEvent::Unschedulable(misfit) => say(
                "pending",
                it("fits on no node|fit on no node"),
                "Pending",
                format!("`{}.`", causes::misfit_causes(misfit)),
            )
            .toned(Tone::Bad)
            .by("Scheduler"),
            PodEvent::VolumeBusy { claim, holder } => bad(say(
                "volume",
                it("can't attach its volume|can't attach their volume"),
                "Multi-Attach error",
                format!(
                    "`{}`. A ReadWriteOnce volume serves one node at a time.",
                    causes::volume_busy(&spec.claims[*claim as usize], &cluster[*holder].name())
                ),
            )),
            PodEvent::PullFailed { container: index } => {
                let detail = format!(
                    "The kubelet asks for `{}` again after 10 s, then 20 s, doubling up to 5 minutes. The pod is not replaced, and it counts against the ceiling all the while.",
                    container(index).0.image
                );
                bad(say(
                    "pull",
                    it("can't pull its image|can't pull their image"),
                    "ErrImagePull, then ImagePullBackOff",
                    detail,
                ))
                .citing(field(usize::from(*index), "image"))
            }
            PodEvent::Started { container: index, restarts: 0 } => {
                let (own, behaviour) = container(index);
                let rest = match own.startup.or(own.readiness) {
                    _ if usize::from(*index) < spec.main => format!("`{}` runs before the app may start.", own.name),
                    Some(probe) => format!(
                        "The app needs {} to boot, and its probe asks every {}. Until that passes it gets no requests.",
                        spoken(behaviour.boot),
                        spoken(probe.period)
                    ),
                    None => "The pod is Ready once all its containers are.".to_owned(),
                };
                say(
                    "started",
                    it("starts|start"),
                    "Running, not Ready yet",
                    format!("The image took {} to pull. {rest}", spoken(behaviour.pull)),
                )
                .by("Kubelet")
            }
            PodEvent::Started { restarts, .. } => say(
                "restart",
                it("restarts|restart"),
                format!("restart {restarts}"),
                "It is the same pod with a fresh container, so its ReplicaSet sees nothing to replace.",
            )
            .by("Kubelet"),
            PodEvent::InitDone { container: index } => say(
                "init",
                it("finishes an init container|finish an init container"),
                container(index).0.name.clone(),
                "The next container may start.",
            )
            .by("Kubelet"),
            PodEvent::Ready { probed, wait } => {
                let verbs = if *probed {
                    "turns Ready|turn Ready"
                } else {
                    "starts and is Ready at once|start and are Ready at once"
                };
                let how = if *probed {
                    "The probe passed, so a Service may send requests.".to_owned()
                } else {
                    format!(
                        "With no readiness probe, Ready only means that the container has started; the app needs {} to boot.",
                        spoken(pod.main().behaviour.boot)
                    )
                };
                match wait {
                    0 => say(
                        "ready",
                        it(verbs),
                        "and Available: minReadySeconds is 0",
                        format!("{how} `minReadySeconds` is 0, so it counts as Available straight away."),
                    ),
                    _ => say(
                        "ready",
                        it(verbs),
                        format!("Available after {} more", spoken(*wait)),
                        format!(
                            "{how} The rollout counts it only after it has stayed Ready for {} (`minReadySeconds`).",
                            spoken(*wait)
                        ),
                    ),
                }
                .citing(field(spec.main, "readinessProbe"))
                .by("Kubelet")
            }
            PodEvent::Available { waited } => say(
                "available",
                it("is Available|are Available"),
                "It stayed Ready for minReadySeconds",
                format!("It stayed Ready for {}, so it now counts toward the floor.", spoken(*waited)),
            )
            .citing("spec.minReadySeconds")
            .by("Kubernetes"),
            PodEvent::Unready => {
                let failures = spec.app().readiness.map_or(1, |probe| probe.failures);
                bad(say(
                    "unready",
                    it("is no longer Ready|are no longer Ready"),
                    format!("{} in a row", count(failures, "failed probe")),
                    "It leaves the Service and stops counting as available. It is neither restarted nor replaced.",
                ))
                .citing(field(spec.main, "readinessProbe"))
            }
            PodEvent::NodeUnready => say(
                "unready",
                it("is marked not Ready|are marked not Ready"),
                "the node is unreachable",
                "`kubectl get pods` still shows 1/1 Running, because only the dead kubelet could change that.",
            )
            .toned(Tone::Bad)
            .by("Node controller"),
            PodEvent::Hung => say(
                "hang",
                it("hangs|hang"),
                "still Ready",
                "Its readiness probe still passes, so it keeps getting requests. Only a liveness probe would notice.",
            )
            .toned(Tone::Bad)
            .by("The app"),
            PodEvent::Exited { code, out_of_memory, back_off, .. } => {
                let verbs = match (out_of_memory, code) {
                    (true, _) => "runs out of memory|run out of memory",
                    (_, 1) => "crashes|crash",
                    _ => "is stopped for a restart|are stopped for a restart",
                };
                let (brief, next) = match back_off {
                    0 => (
                        "restarts at once".to_owned(),
                        "The kubelet restarts it at once; repeated exits will cost a growing wait.".to_owned(),
                    ),
                    _ => (
                        format!("CrashLoopBackOff for {}", spoken(*back_off)),
                        format!(
                            "The kubelet waits {} before the next restart. The wait doubles each time, up to 5 minutes.",
                            spoken(*back_off)
                        ),
                    ),
                };
                bad(say("crash", it(verbs), brief, format!("Exit code {code}. {next}")))
            }
            PodEvent::ProbeKill { container: index, startup } => {
                let ((own, behaviour), name) = (container(index), if *startup { "startup" } else { "liveness" });
                let failures = if *startup { own.startup } else { own.liveness }.map_or(1, |probe| probe.failures);
                let detail = format!(
                    "The kubelet stops the container and restarts it. It can't tell a hung app from one that is still booting, and this one needs {}.",
                    spoken(behaviour.boot)
                );
                bad(say(
                    "probe",
                    it(&format!("fails its {name} probe|fail their {name} probe")),
                    format!("{} in a row", count(failures, "failure")),
                    detail,
                ))
                .citing(field(usize::from(*index), &format!("{name}Probe")))
            }
            PodEvent::Sigterm => say(
                "sigterm",
                it("gets SIGTERM|get SIGTERM"),
                "the preStop hook is over",
                "It kept serving during the hook, which gave the routers time to drop it.",
            )
            .citing(field(spec.main, "lifecycle.preStop"))
            .by("Kubelet"),
            PodEvent::Gone { killed: true, took } => bad(say(
                "gone",
                it("is killed|are killed"),
                format!("SIGKILL after {}", spoken(*took)),
                "The grace period ran out before the app exited.",
            ))
            .citing(format!("{POD}.terminationGracePeriodSeconds")),
            PodEvent::Gone { took, .. } => say(
                "gone",
                it("has stopped|have stopped"),
                format!("{} after deletion", spoken(*took)),
                "Until now it held its place on its node and in any quota, although no budget counted it.",
            )
            .by("Kubelet"),
            PodEvent::Adopted(set) => say(
                "adopt",
                it(&format!("is adopted by {0}|are adopted by {0}", cluster[*set].name)),
                "the labels match",
                "A pod without an owner that matches a selector counts as one of that owner's own, whatever it runs.",
            )
            .citing("spec.selector")
            .by("Kubernetes"),
            PodEvent::Released(set) => say(
                "release",
                it(&format!("is released by {0}|are released by {0}", cluster[*set].name)),
                "the labels no longer match",
                "It runs on without an owner, and its former owner is one pod short.",
            )
            .citing("spec.selector")
            .by("Kubernetes"),
            PodEvent::EvictionRefused { budget, healthy, needed } => {
                let detail = format!(
                    "The disruption budget {} needs {needed} healthy pods and has {healthy}. The drain asks again in 5 s.",
                    cluster[*budget].name
                );
                say("eviction", it("may not be evicted yet"), format!("{healthy} healthy, {needed} needed"), detail)
                    .toned(Tone::Waiting)
                    .by("API server")
            }
            PodEvent::Scheduled(_) => Sentence::default(),
        };
        let detail = if self.pods > 1 {
            of_each(&sentence.detail)
        } else {
            sentence.detail
        };
        Sentence {
            version: pod.made_from().map(|birth| birth.version),
            detail,
            ..sentence
        }
    }

    fn created(&self, id: PodId, by: Option<SetKind>) -> Sentence {
        let pod = &self.cluster[id];
        let detail = match (by, pod.pinned) {
            (_, Some(node)) if self.pods == 1 => format!(
                "{} needs a pod of the current revision. A daemon's pod is tied to its node.",
                self.cluster[node].name
            ),
            (_, Some(_)) => "Each of these nodes needs a pod of the current revision.".to_owned(),
            (Some(SetKind::StatefulSet), _) => {
                "Its ordinal is free. It gets the name, and any volume claim, that go with that ordinal.".to_owned()
            }
            _ => {
                "Its ReplicaSet has fewer active pods than it wants. Pods that are terminating don't count.".to_owned()
            }
        };
        say(
            "create",
            self.subject(id, "is created|are created"),
            pod.template.image(),
            detail,
        )
        .by(&format!("{} controller", by.map_or("No", SetKind::name)))
    }

    fn deleted(&self, id: PodId, why: Removal) -> Sentence {
        let tell = |brief: &str, detail: &str| {
            say(
                "delete",
                self.subject(id, "is deleted|are deleted"),
                brief,
                detail,
            )
        };
        match why {
            Removal::Ranked(rank) => tell("too many pods", &format!("Its ReplicaSet has more pods than it wants, and this one goes first because {}.", ranked(self.cluster, rank))),
            Removal::ByHand | Removal::OwnerDeleted | Removal::NodeDeleted => tell("by request", "It was deleted directly, or along with its owner or its node."),
            Removal::Evicted => tell("evicted", "The drain asked, and no disruption budget objected."),
            Removal::Taint => tell("its toleration ran out", "Its node has a NoExecute taint. If the node is dead, nothing can confirm the end, so the pod stays Terminating."),
            Removal::HighestOutdated => tell("the highest outdated ordinal", "A StatefulSet updates from the highest ordinal down, and stops each pod before it starts the replacement."),
            Removal::SurplusOrdinal => tell("above replicas", "Scaling down removes the highest ordinals. Their volume claims stay, unless the retention policy says otherwise.").citing("spec.replicas"),
            Removal::NodeBudget { unavailable, allowed } => {
                let detail = format!("Of the nodes, {} without an available pod, and `maxUnavailable` allows {allowed}. The new pod comes once the old one is gone.", are(unavailable));
                tell(&format!("{unavailable} unavailable, {allowed} allowed"), &detail).citing(Knob::MaxUnavailable.path(SetKind::DaemonSet))
            }
            Removal::OutdatedAndUnavailable => tell("outdated and not available", "A DaemonSet replaces such pods at once, beyond any budget. That includes pods that are Ready but still inside `minReadySeconds`.").citing("spec.minReadySeconds"),
            Removal::SurgeReplaced => tell("its node has a newer pod", "The surge pod beside it has taken over."),
            Removal::NodeUnwanted => tell("its node is no longer wanted", "The node's labels or taints no longer suit the DaemonSet."),
        }
    }
}

/// Turns a sentence about one pod into one about each of several.
fn of_each(detail: &str) -> String {
    const OPENINGS: [(&str, &str); 5] = [
        ("It ", "Each "),
        ("Its ", "Each one's "),
        ("Until now it ", "Until now each "),
        ("Until that passes it ", "Until that passes, a pod "),
        ("The pod ", "Each pod "),
    ];
    let first = OPENINGS
        .into_iter()
        .filter_map(|(one, each)| Some((detail.find(one)?, one, each)))
        .min();
    first.map_or(detail.to_owned(), |(_, one, each)| {
        detail.replacen(one, each, 1)
    })
}
