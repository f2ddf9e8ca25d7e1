//! What a script line did, in the second person.

use super::{Sentence, Teller, Tone, say};
use crate::api::{Json, SetKind};
use crate::model::text::{clipped, count};
use crate::model::{Change, Fact, Intent, NodeEvent, ObjectId, PodEvent, SetId};
use crate::scenario::APP;
use serde_json::Value;

impl Teller<'_> {
    pub(super) fn command(&self, line: usize, intent: Intent) -> Sentence {
        let run = self.story.run();
        let out = &run.lines[line].out;
        let text = clipped(
            run.statements[line].text.lines().next().unwrap_or_default(),
            120,
        );
        let is_deletion = |fact: &&Fact| {
            matches!(
                fact,
                Fact::Pod {
                    event: PodEvent::Deleted { .. },
                    ..
                }
            )
        };
        let deleted = self.caused().filter(is_deletion).count() as u32;
        let effects = self
            .caused()
            .filter_map(|fact| self.effect(fact, intent, deleted));
        let mut sentence = match effects.min_by_key(|(rank, _)| *rank) {
            _ if out.skipped => say(
                "skipped",
                "A line is skipped".into(),
                "",
                "The pod that it names does not exist in this run.",
            ),
            None if out.exit != 0 => say(
                "error",
                "A command fails".into(),
                "",
                out.stderr.lines().next().unwrap_or("It printed nothing."),
            )
            .toned(Tone::Bad),
            Some((_, sentence)) => sentence,
            None => say(
                "command",
                "You change the cluster".into(),
                "",
                out.stdout.lines().next().unwrap_or_default(),
            ),
        };
        let touched = self.caused().find_map(|fact| match *fact {
            Fact::Pod { pod, .. } | Fact::Relabelled { pod, .. } => Some(self.cluster[pod].name()),
            _ => None,
        });
        // A pod's name says more than the `$(sim pod …)` that found it.
        let around = text
            .split_once("$(sim pod")
            .and_then(|(before, rest)| Some((before, rest.split_once(')')?.1)));
        sentence.brief = around
            .zip(touched)
            .map_or(text.clone(), |((before, after), name)| {
                [before, &name, after].concat()
            });
        sentence.by("You")
    }

    /// What the line did directly.
    fn caused(&self) -> impl Iterator<Item = &Fact> {
        let tick = self.story.run().journal[self.index].tick;
        self.following()
            .take_while(move |entry| entry.tick == tick)
            .map(|entry| &entry.fact)
    }

    /// The lowest rank is the one to tell. `deleted` counts the pods that the whole line deleted.
    fn effect(&self, fact: &Fact, intent: Intent, deleted: u32) -> Option<(u8, Sentence)> {
        let tell =
            |rank, title: String, detail: &str| Some((rank, say("command", title, "", detail)));
        match fact {
            Fact::Wrote {
                set: Some(set),
                change,
                doc,
                ..
            } => {
                let elsewhere = u8::from(!self.story.stage.contains(set));
                let rank = if matches!(change, Change::Unchanged | Change::Settings) {
                    4
                } else {
                    0
                };
                Some((
                    rank + elsewhere,
                    self.workload_write(*set, *change, doc, intent),
                ))
            }
            Fact::Wrote {
                object,
                change,
                doc,
                ..
            } => Some((
                if *change == Change::Unchanged { 6 } else { 3 },
                self.other_write(*object, *change, doc),
            )),
            Fact::Pod { pod, event } => {
                let name = self.cluster[*pod].short_name();
                match event {
                    PodEvent::Deleted { .. } if intent == Intent::Drain => tell(
                        2,
                        format!("You drain its node, and {name} is evicted"),
                        "The node takes no new pods, and each eviction must pass the disruption budget.",
                    ),
                    PodEvent::Deleted { .. } => tell(
                        2,
                        match deleted {
                            1 => format!("You delete pod {name}"),
                            all => format!("You delete {}", count(all, "pod")),
                        },
                        "A deleted pod stops counting at once, although it takes time to stop.",
                    ),
                    PodEvent::Exited { .. } => tell(
                        2,
                        format!("You crash pod {name}"),
                        "The kubelet restarts the container inside the same pod. No controller is involved.",
                    ),
                    PodEvent::Created { .. } => tell(
                        2,
                        format!("You create pod {name}"),
                        "It has no owner, so nothing replaces it if it goes.",
                    ),
                    _ => None,
                }
            }
            Fact::Relabelled { pod, .. } => tell(
                3,
                format!("You relabel pod {}", self.cluster[*pod].short_name()),
                "Labels decide which ReplicaSet counts it and which Service sends it requests.",
            ),
            Fact::Node {
                node,
                event: NodeEvent::Lost,
            } => tell(
                2,
                format!("{} dies", self.cluster[*node].name),
                "Kubernetes does not know yet. For 50 s its pods still count as Ready, and still get requests.",
            ),
            Fact::Node { node, .. } => tell(
                2,
                format!("{} comes back", self.cluster[*node].name),
                "Its kubelet reports in, and finishes off the pods that were deleted meanwhile.",
            ),
            Fact::Load {
                workload,
                millicores,
            } => tell(
                2,
                format!(
                    "The load on {} becomes {millicores}m CPU",
                    self.cluster[*workload].name
                ),
                "Its ready pods share the load. An autoscaler looks every 15 s.",
            ),
            _ => None,
        }
    }

    /// What the object said before this line wrote it.
    fn earlier(&self, wanted: ObjectId) -> &Value {
        let earlier = self.story.run().journal[..self.index]
            .iter()
            .rev()
            .find_map(|entry| match &entry.fact {
                Fact::Wrote { object, doc, .. } if *object == wanted => Some(&**doc),
                _ => None,
            });
        earlier.unwrap_or(&Value::Null)
    }

    fn workload_write(&self, id: SetId, change: Change, doc: &Value, intent: Intent) -> Sentence {
        let (set, tell) = (&self.cluster[id], |title: String, detail: &str| {
            say("command", title, "", detail)
        });
        let (name, kind, image) = (&set.name, set.kind.name(), doc.at(APP).text("image"));
        let no_rollout =
            "Only a change under `spec.template` starts a rollout, and the template is the same.";
        match change {
            Change::Created => tell(
                format!("You create {kind} {name}"),
                &format!("It asks for pods of `{image}`."),
            ),
            Change::Template => {
                let title = match () {
                    _ if intent == Intent::Undo => format!("You roll {name} back to {image}"),
                    _ if intent == Intent::Restart => format!("You restart {name}"),
                    _ if self.earlier(set.object).at(APP).text("image") != image => {
                        format!("You set the image to {image}")
                    }
                    _ => format!("You change the pod template of {name}"),
                };
                let detail = match () {
                    _ if set.kind == SetKind::ReplicaSet => {
                        "A ReplicaSet only counts pods. The running ones keep the old template, and only new ones get this one."
                    }
                    _ if doc.text("spec.updateStrategy.type") == "OnDelete"
                        || doc.number("spec.updateStrategy.rollingUpdate.partition")
                            >= doc.number("spec.replicas").max(1) =>
                    {
                        "The template changed, but this update strategy replaces no running pod."
                    }
                    _ if doc.flag("spec.paused") => {
                        "The Deployment is paused, so the change waits. Resuming rolls out all waiting changes as one revision."
                    }
                    _ if intent == Intent::Undo => {
                        "Undo copies the earlier template back. What follows is an ordinary rollout."
                    }
                    _ if intent == Intent::Restart => {
                        "Restart stamps the template with the time, and any change to the template starts a rollout."
                    }
                    _ => {
                        "The pod template changed, so a rollout starts. Pods are never updated or moved: each is replaced by a new one."
                    }
                };
                tell(title, detail).citing(format!("{APP}.image"))
            }
            Change::Scaled { from, to } => {
                let cause = if intent == Intent::Apply {
                    "An apply sets `replicas` to what the file says, or back to 1 when the field has just left the file."
                } else {
                    "Scaling makes no new revision."
                };
                tell(
                    format!("You scale {name} from {from} to {}", count(to, "pod")),
                    cause,
                )
                .citing("spec.replicas")
            }
            Change::Paused => tell(
                format!("You pause {name}"),
                "Pods that are starting carry on, but no further step is taken. Scaling still works, and the deadline stops counting.",
            ),
            Change::Resumed => tell(
                format!("You resume {name}"),
                "The rollout goes on from where it stood, and the deadline starts afresh.",
            ),
            Change::Settings => tell(
                format!("You change {name}, but not its pod template"),
                no_rollout,
            ),
            Change::Unchanged => tell(format!("Nothing changes in {name}"), no_rollout),
            Change::Deleted => tell(
                format!("You delete {kind} {name}"),
                "The garbage collector deletes everything that it owns.",
            ),
            Change::Orphaned => tell(
                format!("You delete {kind} {name}, but not what it owns"),
                "What it owned runs on without an owner, until something with a matching selector adopts it.",
            ),
        }
    }

    fn other_write(&self, id: ObjectId, change: Change, doc: &Value) -> Sentence {
        let (object, selector) = (
            &self.cluster[id],
            doc.labels("spec.selector").pairs().join(","),
        );
        let verb = match change {
            Change::Created => "create",
            Change::Deleted | Change::Orphaned => "delete",
            Change::Unchanged => "reapply",
            _ => "change",
        };
        let detail = match object.kind.name.as_str() {
            _ if verb == "delete" => "It is gone at once.".to_owned(),
            "Service" => format!("Requests go to the Ready pods that match `{selector}`. No pod is started or stopped."),
            "Ingress" | "HTTPRoute" => "The routers follow the new rules after the route delay. No pod is started or stopped.".to_owned(),
            "ConfigMap" | "Secret" => "No rollout starts, because no pod template changed. To make pods read it again, use `kubectl rollout restart`.".to_owned(),
            "Node" if doc.flag("spec.unschedulable") => "It is cordoned: its pods stay, and the scheduler adds no more.".to_owned(),
            "Node" => "The scheduler and every DaemonSet look at it again.".to_owned(),
            "PodDisruptionBudget" => "It restrains evictions, such as a drain's. It does not slow a rollout.".to_owned(),
            _ => "No pod template changed, so no rollout starts.".to_owned(),
        };
        say(
            "command",
            format!("You {verb} {} {}", object.kind.name, object.name),
            "",
            detail,
        )
    }
}
