//! Sentences, made on demand from the reasons that a run recorded. Text between backquotes is code.

mod commands;
mod controllers;
mod pods;
pub mod requests;

pub use controllers::waiting;

use super::{Source, Story};
use crate::cluster::Cluster;
use crate::model::text::count;
use crate::model::{Fact, SetId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// A stable word for what happened, such as `grow` or `ready`.
    pub kind: &'static str,
    pub actor: String,
    pub title: String,
    /// The deciding numbers, in a few words.
    pub brief: String,
    pub detail: String,
    /// The manifest's fields that decided it.
    pub fields: Vec<String>,
    pub tone: Tone,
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

fn say(
    kind: &'static str,
    title: String,
    brief: impl Into<String>,
    detail: impl Into<String>,
) -> Sentence {
    Sentence {
        kind,
        title,
        brief: brief.into(),
        detail: detail.into(),
        ..Sentence::default()
    }
}

impl Sentence {
    fn by(mut self, actor: &str) -> Self {
        self.actor = actor.to_owned();
        self
    }

    fn toned(mut self, tone: Tone) -> Self {
        self.tone = tone;
        self
    }

    fn citing(mut self, field: impl Into<String>) -> Self {
        self.fields.push(field.into());
        self
    }
}

struct Teller<'a> {
    story: &'a Story,
    /// At the end of the run: it still has every name.
    cluster: &'a Cluster,
    /// Where the fact stands in the journal.
    index: usize,
    pods: u32,
}

impl Story {
    pub fn sentence(&self, step: usize) -> Sentence {
        let step = self.steps[step.min(self.steps.len() - 1)];
        let teller = |index| Teller {
            story: self,
            cluster: self.run().cluster(),
            index,
            pods: step.pods,
        };
        let mut sentence = match step.source {
            Source::Start => self.opening(),
            Source::RequestsFail(fate) => requests::step(self, step.at, fate, false),
            Source::CopiesFail(fate) => requests::step(self, step.at, fate, true),
            Source::Routed => requests::routed(self, step.at),
            Source::Fact(index) => match &self.run().journal[index].fact {
                Fact::Command { line, intent } => teller(index).command(*line as usize, *intent),
                Fact::Pod { pod, event } => teller(index).pod(*pod, event),
                fact => teller(index).controller(fact),
            },
        };
        if step.others > 0 {
            sentence.detail += &format!(" ({} at this instant.)", count(step.others, "more step"));
        }
        sentence
    }

    fn opening(&self) -> Sentence {
        let cluster = &self.run().start().cluster;
        let sets: Vec<_> = self
            .stage
            .iter()
            .filter_map(|set| cluster.sets.get(set.index()))
            .collect();
        let runs = |set: &&crate::cluster::Set| {
            format!(
                "{} {} runs {} of {}",
                set.kind.name(),
                set.name,
                count(set.tally.active, "pod"),
                set.template.image()
            )
        };
        let (available, wanted) = sets.iter().fold((0, 0), |(available, wanted), set| {
            (available + set.tally.available, wanted + set.replicas)
        });
        match sets.as_slice() {
            [] => say(
                "start",
                "The cluster has no workload yet".into(),
                "",
                "The script starts from nothing.",
            ),
            _ => {
                let brief = format!("{available} of {wanted} available");
                say(
                    "start",
                    sets.iter().map(runs).collect::<Vec<_>>().join("; "),
                    &brief,
                    format!("{brief}. This is how things stand before the script's first line."),
                )
            }
        }
        .by("Before the rollout")
    }
}

impl Teller<'_> {
    /// `Revision 2`, with its workload's name when several share the stage.
    fn revision(&self, version: SetId, revision: u32) -> String {
        match self.cluster[version]
            .made_by()
            .map(|origin| origin.workload)
            .filter(|_| self.story.stage.len() > 1)
        {
            Some(workload) => {
                format!("Revision {revision} of {}", self.cluster[workload].name)
            }
            None => format!("Revision {revision}"),
        }
    }

    fn was_only_scaled(&self, id: SetId, now: u32, size: u32) -> bool {
        let earlier = self.story.run().journal[..self.index]
            .iter()
            .rev()
            .find_map(|entry| match entry.fact {
                Fact::Completed {
                    workload,
                    revision,
                    replicas,
                } if workload == id => Some(revision == now && replicas != size),
                _ => None,
            });
        earlier == Some(true) || self.cluster[id].kind == crate::api::SetKind::ReplicaSet
    }

    /// The facts that follow this one at the same instant.
    fn following(&self) -> impl Iterator<Item = &crate::model::Entry> {
        let journal = &self.story.run().journal;
        journal[self.index + 1..]
            .iter()
            .take_while(|entry| entry.at == journal[self.index].at)
    }
}
