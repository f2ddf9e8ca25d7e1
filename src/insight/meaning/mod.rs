//! What a step means, as data: its fact, joined with what the rest of the journal says about it.

mod command;
mod fields;
mod kind;
mod requests;

pub use command::{
    Command, CommandResult, Effect, ObjectRole, TemplateCause, TemplateResult, WorkloadChange,
};
pub use fields::DecidingField;
pub use kind::StepKind;
pub use requests::Circumstance;

use super::{Source, Story};
use crate::api::placement::{self, PodClass, Taint, UNREACHABLE};
use crate::cluster::Pod;
use crate::model::{
    Entry, Fact, Millis, NodeId, PodEvent, PodId, PodRefusal, Rank, Removal, Resize, SetId, Wait,
};
use crate::scenario::Run;
use crate::traffic::{Fate, Flow};
use std::collections::BTreeMap;

pub enum Meaning<'a> {
    /// The state before the script.
    Start,
    Command(Command<'a>),
    Resized(Resized),
    Revised(Revised),
    Waiting {
        workload: SetId,
        why: Wait,
    },
    /// A workload reached its number of pods, and its template was not at stake.
    Scaled {
        workload: SetId,
        replicas: u32,
    },
    RolledOut {
        workload: SetId,
        replicas: u32,
    },
    TimedOut {
        workload: SetId,
        seconds: u32,
    },
    Pruned {
        version: SetId,
        revision: u32,
        limit: u32,
    },
    Refused(Refused<'a>),
    Autoscaled(Autoscaled),
    NodeUnreachable {
        node: NodeId,
        /// How many of its pods have each toleration.
        tolerations: BTreeMap<Tolerance, u32>,
    },
    /// `pod` is the first of the step's pods.
    Pod {
        pod: PodId,
        event: &'a PodEvent,
    },
    /// The routers have caught up, and split requests anew.
    Routed(&'a Flow),
    RequestsFail(&'a Flow, Fate),
    /// The copies that are sent to a shadow begin to fail.
    CopiesFail(&'a Flow, Fate),
    /// The count of failed requests is final.
    Counted(&'a Flow),
}

/// A Deployment resized one of its ReplicaSets.
pub struct Resized {
    pub version: SetId,
    pub revision: u32,
    pub from: u32,
    pub to: u32,
    pub why: Resize,
    /// The ReplicaSet was created with this size.
    pub is_new: bool,
    /// Set if it shrank and had to choose among its pods.
    pub first_to_go: Option<Choice>,
}

/// A pod that was picked for deletion, and the rule that picked it.
#[derive(Clone, Copy)]
pub struct Choice {
    pub pod: PodId,
    pub rank: Rank,
}

pub struct Revised {
    pub workload: SetId,
    pub version: SetId,
    pub revision: u32,
    pub how: Revision,
}

/// How a version came by its revision number.
#[derive(Clone, Copy)]
pub enum Revision {
    Reused {
        was: u32,
    },
    /// A new ReplicaSet has no room for a pod yet.
    CreatedEmpty,
    /// The version only keeps a template, and has no size.
    Recorded,
}

/// The API server would not create a pod for `set`.
pub struct Refused<'a> {
    pub set: SetId,
    pub refusal: &'a PodRefusal,
    pub attempt: u32,
    /// The wait before the next attempt.
    pub retry: Millis,
}

pub struct Autoscaled {
    pub workload: SetId,
    pub from: u32,
    pub to: u32,
    /// In percent. `None` if the size was outside the autoscaler's bounds.
    pub utilisation: Option<u32>,
    pub target: u32,
}

/// How long a pod stays on an unreachable node before it is deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tolerance {
    For(Millis),
    /// Its manifest says nothing about it.
    ByDefault(Millis),
    Forever,
}

impl Tolerance {
    fn of(pod: &Pod, taint: &Taint) -> Self {
        let placement = &pod.template.spec.placement;
        let class = match pod.pinned {
            Some(_) => PodClass::Daemon,
            None => PodClass::Ordinary,
        };
        match placement.toleration_period(taint, class) {
            None => Self::Forever,
            Some(period) if placement.toleration(taint).is_some() => Self::For(period),
            Some(period) => Self::ByDefault(period),
        }
    }
}

impl Story {
    pub fn meaning(&self, step: usize) -> Meaning<'_> {
        let flow = || {
            self.flow()
                .expect("steps about requests come from the flow")
        };
        match self.step(step).source {
            Source::Start => Meaning::Start,
            Source::Counted => Meaning::Counted(flow()),
            Source::Routed => Meaning::Routed(flow()),
            Source::RequestsFail(fate) => Meaning::RequestsFail(flow(), fate),
            Source::CopiesFail(fate) => Meaning::CopiesFail(flow(), fate),
            Source::Fact(index) => Place::new(self.run(), index).meaning(&self.stage),
        }
    }
}

/// One entry of the journal, with those around it.
struct Place<'a> {
    run: &'a Run,
    before: &'a [Entry],
    entry: &'a Entry,
    after: &'a [Entry],
}

impl<'a> Place<'a> {
    fn new(run: &'a Run, index: usize) -> Self {
        Self {
            run,
            before: &run.journal[..index],
            entry: &run.journal[index],
            after: &run.journal[index + 1..],
        }
    }

    fn meaning(&self, stage: &[SetId]) -> Meaning<'a> {
        match self.entry.fact {
            Fact::Command { line, intent } => {
                Meaning::Command(self.command(line as usize, intent, stage))
            }
            Fact::Resized {
                set,
                revision,
                from,
                to,
                why,
            } => Meaning::Resized(Resized {
                version: set,
                revision,
                from,
                to,
                why,
                is_new: self.follows_creation_of(set),
                first_to_go: if to < from {
                    self.first_to_go(set)
                } else {
                    None
                },
            }),
            Fact::Revised {
                workload,
                version,
                revision,
                was,
            } => Meaning::Revised(Revised {
                workload,
                version,
                revision,
                how: match was {
                    Some(was) => Revision::Reused { was },
                    None if self.run.cluster()[version].kind.profile().scales => {
                        Revision::CreatedEmpty
                    }
                    None => Revision::Recorded,
                },
            }),
            Fact::Waiting { workload, why } => Meaning::Waiting { workload, why },
            Fact::Completed {
                workload,
                revision,
                replicas,
            } => {
                if self.was_only_scaled(workload, revision, replicas) {
                    Meaning::Scaled { workload, replicas }
                } else {
                    Meaning::RolledOut { workload, replicas }
                }
            }
            Fact::TimedOut { workload, seconds } => Meaning::TimedOut { workload, seconds },
            Fact::Pruned {
                version,
                revision,
                limit,
            } => Meaning::Pruned {
                version,
                revision,
                limit,
            },
            Fact::CreateRefused {
                set,
                ref refusal,
                retry,
                attempt,
            } => Meaning::Refused(Refused {
                set,
                refusal,
                attempt,
                retry,
            }),
            Fact::Autoscaled {
                workload,
                from,
                to,
                utilisation,
                target,
                ..
            } => Meaning::Autoscaled(Autoscaled {
                workload,
                from,
                to,
                utilisation,
                target,
            }),
            // A node is lost and restored by a command, which is the step that tells of it.
            Fact::Node { node, .. } => Meaning::NodeUnreachable {
                node,
                tolerations: self.tolerations_on(node),
            },
            Fact::Pod { pod, ref event } => Meaning::Pod { pod, event },
            Fact::Wrote { .. }
            | Fact::Budget { .. }
            | Fact::Look { .. }
            | Fact::Relabelled { .. }
            | Fact::Load { .. } => unreachable!("this fact never has a step of its own"),
        }
    }

    fn follows_creation_of(&self, set: SetId) -> bool {
        self.before.last().is_some_and(|entry| {
            matches!(entry.fact, Fact::Revised { version, was: None, .. } if version == set)
        })
    }

    fn first_to_go(&self, set: SetId) -> Option<Choice> {
        let mut instant = self
            .after
            .iter()
            .take_while(|entry| entry.at == self.entry.at);
        let first = instant.find_map(|entry| match entry.fact {
            Fact::Pod {
                pod,
                event:
                    PodEvent::Deleted {
                        by,
                        why: Removal::Ranked(rank),
                    },
            } if by == Some(set) => Some(Choice { pod, rank }),
            _ => None,
        });
        first.filter(|choice| choice.rank != Rank::All)
    }

    /// Whether the workload last completed at this revision too, with another size.
    fn was_only_scaled(&self, id: SetId, new_revision: u32, new_replicas: u32) -> bool {
        if self.run.cluster()[id].kind.profile().version_kind.is_none() {
            return true;
        }

        for entry in self.before.iter().rev() {
            if let Fact::Completed {
                workload,
                revision,
                replicas,
            } = entry.fact
                && workload == id
            {
                return revision == new_revision && replicas != new_replicas;
            }
        }
        false
    }

    /// Counts the pods that the node had at this moment.
    fn tolerations_on(&self, node: NodeId) -> BTreeMap<Tolerance, u32> {
        let now = self.entry.at;
        let taint = Taint::new(UNREACHABLE, placement::Effect::NoExecute);

        let mut tolerations = BTreeMap::new();
        for pod in self.run.cluster().pods.iter() {
            let had_come = pod.admitted.unwrap_or(pod.created) <= now;
            let had_left = pod.deletion().is_some_and(|deletion| deletion.at < now);
            if pod.node == Some(node) && had_come && !had_left {
                *tolerations.entry(Tolerance::of(pod, &taint)).or_default() += 1;
            }
        }
        tolerations
    }
}
