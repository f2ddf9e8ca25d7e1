//! A sentence for each step of a story, made on demand from the step's meaning.

mod commands;
mod containers;
mod controllers;
mod lesson;
mod nodes;
mod pods;
pub mod requests;
mod resizing;
mod subject;
mod waits;
mod writes;

pub use lesson::{fill, solution_steps};
pub use requests::front_title;
pub use waits::waiting;

use crate::cluster::Set;
use crate::insight::Story;
use crate::insight::meaning::Meaning;
use crate::model::SetId;
use crate::model::text::count;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// Who did it: `You`, `Kubelet`, `Deployment controller`.
    pub actor: String,
    /// What happened, without a full stop.
    pub title: String,
    /// The deciding numbers, in a few words.
    pub brief: String,
    /// Why it happened, in whole sentences.
    pub detail: String,
    pub tone: Tone,
    /// The version that it is about, whose colour it takes.
    pub version: Option<SetId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Waiting,
    Good,
    Bad,
}

pub fn sentence(story: &Story, step: usize) -> Sentence {
    let cluster = story.run().cluster();
    let at = story.step(step).at;
    let pods = story.step(step).pods;

    let mut sentence = match story.meaning(step) {
        Meaning::Start => opening(story),
        Meaning::Command(command) => commands::command(story.run(), &command),
        Meaning::Resized(resized) => resizing::resized(story, &resized),
        Meaning::Revised(revised) => controllers::revised(story, &revised),
        Meaning::Waiting { workload, why } => waiting(cluster, workload, why),
        Meaning::Scaled { workload, replicas } => controllers::scaled(&cluster[workload], replicas),
        Meaning::RolledOut { workload, replicas } => {
            controllers::rolled_out(story, workload, replicas)
        }
        Meaning::TimedOut { workload, seconds } => {
            controllers::timed_out(&cluster[workload], seconds)
        }
        Meaning::Pruned {
            version,
            revision,
            limit,
        } => controllers::pruned(story, version, revision, limit),
        Meaning::Refused(refused) => controllers::refused(cluster, &refused),
        Meaning::Autoscaled(autoscaled) => controllers::autoscaled(cluster, &autoscaled),
        Meaning::NodeUnreachable { node, tolerations } => {
            nodes::unreachable(&cluster[node], &tolerations)
        }
        Meaning::Pod { pod, event } => pods::event(cluster, pod, pods, event),
        Meaning::Counted(flow) => requests::counted(flow, at),
        Meaning::Routed(flow) => requests::routed(story, flow, at),
        Meaning::RequestsFail(flow, fate) => requests::requests_fail(story, flow, at, fate),
        Meaning::CopiesFail(flow, fate) => requests::copies_fail(story, flow, at, fate),
    };

    let others = story.step(step).others;
    if others > 0 {
        sentence.detail += &format!(" ({} at this instant.)", count(others, "more step"));
    }
    sentence
}

/// Stands in for a step that an incident does not show.
pub fn hidden_sentence() -> Sentence {
    Sentence::new("Something happens")
        .detail("In an incident, kubectl is your only witness.")
        .by("Hidden")
}

fn opening(story: &Story) -> Sentence {
    const ACTOR: &str = "Before the rollout";

    // A workload that the script creates is not there yet.
    let sets = &story.run().start().cluster.sets;
    let workloads: Vec<&Set> = story
        .stage
        .iter()
        .filter_map(|id| sets.get(id.index()))
        .collect();
    if workloads.is_empty() {
        return Sentence::new("The cluster has no workload yet")
            .detail("The script starts from nothing.")
            .by(ACTOR);
    }

    let clauses: Vec<String> = workloads.iter().map(|set| what_it_runs(set)).collect();
    let available: u32 = workloads.iter().map(|set| set.tally.available).sum();
    let wanted: u32 = workloads.iter().map(|set| set.replicas).sum();
    let brief = format!("{available} of {wanted} available");
    Sentence::new(clauses.join("; "))
        .detail(format!(
            "{brief}. This is how things stand before the script's first line."
        ))
        .brief(brief)
        .by(ACTOR)
}

fn what_it_runs(set: &Set) -> String {
    let kind = set.kind.name();
    let pods = count(set.tally.active, "pod");
    format!(
        "{kind} {} runs {pods} of {}",
        set.name,
        set.template.image()
    )
}

impl Sentence {
    fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    fn brief(self, brief: impl Into<String>) -> Self {
        Self {
            brief: brief.into(),
            ..self
        }
    }

    fn detail(self, detail: impl Into<String>) -> Self {
        Self {
            detail: detail.into(),
            ..self
        }
    }

    fn by(self, actor: impl Into<String>) -> Self {
        Self {
            actor: actor.into(),
            ..self
        }
    }

    fn by_controller_of(self, set: &Set) -> Self {
        self.by(format!("{} controller", set.kind.name()))
    }

    fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    fn about(self, version: Option<SetId>) -> Self {
        Self { version, ..self }
    }
}
