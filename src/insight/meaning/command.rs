//! Of all that a script line did, the one effect to tell.

use super::Place;
use crate::api::Json;
use crate::model::{Change, Fact, Intent, NodeEvent, NodeId, ObjectId, PodEvent, PodId, SetId};
use crate::scenario::APP;
use serde_json::Value;

pub struct Command<'a> {
    /// An index into the run's statements and lines.
    pub line: usize,
    pub result: CommandResult<'a>,
    /// The pod that it acted on, if there was just one.
    pub only_pod: Option<PodId>,
}

pub enum CommandResult<'a> {
    /// It names a pod that this run does not have.
    Skipped,
    /// It failed, and changed nothing worth telling.
    Failed,
    Did(Effect<'a>),
    /// It changed something that has no `Effect`.
    Other,
}

pub enum Effect<'a> {
    Workload {
        workload: SetId,
        change: WorkloadChange<'a>,
    },
    /// A write to anything but a workload.
    Object {
        object: ObjectId,
        change: Change,
        role: ObjectRole<'a>,
    },
    Drained {
        first_evicted: PodId,
    },
    DeletedPod(PodId),
    DeletedPods(u32),
    CrashedPod(PodId),
    CreatedPod(PodId),
    RelabelledPod(PodId),
    LostNode(NodeId),
    RestoredNode(NodeId),
    SetLoad {
        workload: SetId,
        millicores: u64,
    },
}

pub enum WorkloadChange<'a> {
    Created {
        image: &'a str,
    },
    Template {
        image: &'a str,
        cause: TemplateCause,
        result: TemplateResult,
    },
    Scaled {
        from: u32,
        to: u32,
        by_apply: bool,
    },
    Paused,
    Resumed,
    /// Something outside the pod template changed.
    Settings,
    Unchanged,
    Deleted,
    Orphaned,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TemplateCause {
    Undo,
    Restart,
    NewImage,
    Other,
}

/// What a new pod template leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TemplateResult {
    Rollout,
    /// The kind has no rollouts, so only pods that are created later get it.
    OnlyNewPods,
    /// `OnDelete`, or a partition that covers every pod.
    HeldByStrategy,
    HeldByPause,
}

/// What an object that is no workload does to a rollout.
pub enum ObjectRole<'a> {
    Service { selector: &'a Value },
    Route,
    Configuration,
    CordonedNode,
    Node,
    DisruptionBudget,
    Other,
}

/// Of a line's effects, the earliest of the highest rank is told. The highest comes first here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prominence {
    WorkloadOnStage,
    WorkloadOffStage,
    PodOrNode,
    ObjectOrLabels,
    SettingsOnStage,
    SettingsOffStage,
    UnchangedObject,
}

fn prominence(fact: &Fact, stage: &[SetId]) -> Option<Prominence> {
    Some(match fact {
        Fact::Wrote {
            set: Some(set),
            change,
            ..
        } => {
            let is_minor = matches!(change, Change::Unchanged | Change::Settings);
            match (is_minor, stage.contains(set)) {
                (false, true) => Prominence::WorkloadOnStage,
                (false, false) => Prominence::WorkloadOffStage,
                (true, true) => Prominence::SettingsOnStage,
                (true, false) => Prominence::SettingsOffStage,
            }
        }
        Fact::Wrote {
            change: Change::Unchanged,
            ..
        } => Prominence::UnchangedObject,
        Fact::Wrote { .. } | Fact::Relabelled { .. } => Prominence::ObjectOrLabels,
        Fact::Pod {
            event: PodEvent::Deleted { .. } | PodEvent::Exited { .. } | PodEvent::Created { .. },
            ..
        }
        | Fact::Node { .. }
        | Fact::Load { .. } => Prominence::PodOrNode,
        _ => return None,
    })
}

impl<'a> Place<'a> {
    pub(super) fn command(&self, line: usize, intent: Intent, stage: &[SetId]) -> Command<'a> {
        let effect = self
            .caused()
            .filter_map(|fact| Some((prominence(fact, stage)?, fact)))
            .min_by_key(|(prominence, _)| *prominence)
            .and_then(|(_, fact)| self.effect(fact, intent));

        let out = &self.run.lines[line].out;
        let result = match effect {
            _ if out.skipped => CommandResult::Skipped,
            Some(effect) => CommandResult::Did(effect),
            None if out.exit != 0 => CommandResult::Failed,
            None => CommandResult::Other,
        };
        Command {
            line,
            result,
            only_pod: self.only_pod(),
        }
    }

    /// What the line did directly.
    fn caused(&self) -> impl Iterator<Item = &'a Fact> {
        self.after
            .iter()
            .take_while(|entry| entry.tick == self.entry.tick)
            .map(|entry| &entry.fact)
    }

    fn only_pod(&self) -> Option<PodId> {
        let mut pods = self.caused().filter_map(|fact| match *fact {
            Fact::Pod { pod, .. } | Fact::Relabelled { pod, .. } => Some(pod),
            _ => None,
        });
        let first = pods.next()?;
        pods.all(|pod| pod == first).then_some(first)
    }

    fn effect(&self, fact: &'a Fact, intent: Intent) -> Option<Effect<'a>> {
        Some(match *fact {
            Fact::Wrote {
                set: Some(workload),
                change,
                ref doc,
                ..
            } => Effect::Workload {
                workload,
                change: self.workload_change(workload, change, doc, intent),
            },
            Fact::Wrote {
                object,
                change,
                ref doc,
                ..
            } => Effect::Object {
                object,
                change,
                role: self.role(object, doc),
            },
            Fact::Pod { pod, ref event } => match event {
                PodEvent::Deleted { .. } => self.deletion(pod, intent),
                PodEvent::Exited { .. } => Effect::CrashedPod(pod),
                PodEvent::Created { .. } => Effect::CreatedPod(pod),
                _ => return None,
            },
            Fact::Relabelled { pod, .. } => Effect::RelabelledPod(pod),
            Fact::Node {
                node,
                event: NodeEvent::Lost,
            } => Effect::LostNode(node),
            Fact::Node { node, .. } => Effect::RestoredNode(node),
            Fact::Load {
                workload,
                millicores,
            } => Effect::SetLoad {
                workload,
                millicores,
            },
            _ => return None,
        })
    }

    fn deletion(&self, first: PodId, intent: Intent) -> Effect<'a> {
        if intent == Intent::Drain {
            return Effect::Drained {
                first_evicted: first,
            };
        }

        let is_deletion = |fact: &&Fact| match fact {
            Fact::Pod { event, .. } => matches!(event, PodEvent::Deleted { .. }),
            _ => false,
        };
        match self.caused().filter(is_deletion).count() {
            1 => Effect::DeletedPod(first),
            pods => Effect::DeletedPods(pods as u32),
        }
    }

    fn workload_change(
        &self,
        workload: SetId,
        change: Change,
        doc: &'a Value,
        intent: Intent,
    ) -> WorkloadChange<'a> {
        let image = doc.at(APP).text("image");
        match change {
            Change::Created => WorkloadChange::Created { image },
            Change::Template => WorkloadChange::Template {
                image,
                cause: match intent {
                    Intent::Undo => TemplateCause::Undo,
                    Intent::Restart => TemplateCause::Restart,
                    _ if self.earlier_image(workload) != Some(image) => TemplateCause::NewImage,
                    _ => TemplateCause::Other,
                },
                result: self.template_result(workload, doc),
            },
            Change::Scaled { from, to } => WorkloadChange::Scaled {
                from,
                to,
                by_apply: intent == Intent::Apply,
            },
            Change::Paused => WorkloadChange::Paused,
            Change::Resumed => WorkloadChange::Resumed,
            Change::Settings => WorkloadChange::Settings,
            Change::Unchanged => WorkloadChange::Unchanged,
            Change::Deleted => WorkloadChange::Deleted,
            Change::Orphaned => WorkloadChange::Orphaned,
        }
    }

    /// The workload's image before this line wrote it.
    fn earlier_image(&self, workload: SetId) -> Option<&'a str> {
        let wanted = self.run.cluster()[workload].object;
        self.before
            .iter()
            .rev()
            .find_map(|entry| match &entry.fact {
                Fact::Wrote { object, doc, .. } if *object == wanted => {
                    Some(doc.at(APP).text("image"))
                }
                _ => None,
            })
    }

    fn template_result(&self, workload: SetId, doc: &Value) -> TemplateResult {
        let profile = self.run.cluster()[workload].kind.profile();
        let strategy = doc.at("spec.updateStrategy");
        let partition = strategy.number("rollingUpdate.partition");

        if profile.version_kind.is_none() {
            TemplateResult::OnlyNewPods
        } else if strategy.text("type") == "OnDelete"
            || partition >= doc.number("spec.replicas").max(1)
        {
            TemplateResult::HeldByStrategy
        } else if doc.flag("spec.paused") {
            TemplateResult::HeldByPause
        } else {
            TemplateResult::Rollout
        }
    }

    fn role(&self, object: ObjectId, doc: &'a Value) -> ObjectRole<'a> {
        match self.run.cluster()[object].kind.name.as_str() {
            "Service" => ObjectRole::Service {
                selector: doc.at("spec.selector"),
            },
            "Ingress" | "HTTPRoute" => ObjectRole::Route,
            "ConfigMap" | "Secret" => ObjectRole::Configuration,
            "Node" if doc.flag("spec.unschedulable") => ObjectRole::CordonedNode,
            "Node" => ObjectRole::Node,
            "PodDisruptionBudget" => ObjectRole::DisruptionBudget,
            _ => ObjectRole::Other,
        }
    }
}
