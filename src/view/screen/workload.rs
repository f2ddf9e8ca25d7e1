//! The workload on stage: its name, how it stands at the playhead, and its buttons.

use super::{Badge, Mood};
use crate::cluster::{Cluster, Set};
use crate::controllers::{Layout, Progress};
use crate::kubectl::shell::quote;
use crate::model::SetId;
use crate::scenario::retagged;
use crate::view::Session;

/// How a workload stands, from what Kubernetes itself reports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Deleted,
    Paused,
    RollingOut,
    PastDeadline,
    /// No rollout is on its way, but it has fewer available pods than it desires.
    ShortOfPods,
    Settled,
    ScaledToZero,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub title: Option<String>,
    pub badge: Option<Badge>,
}

/// A workload that the switcher offers.
#[derive(Clone, Debug, PartialEq)]
pub struct Offstage {
    pub id: SetId,
    pub name: String,
    pub is_shown: bool,
}

/// A button, and the line that it runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub label: &'static str,
    pub line: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Commands {
    pub rollout: Vec<Command>,
    pub scaling: Option<Scaling>,
    pub delete: Command,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    argument: String,
    pub replicas: u32,
}

impl Standing {
    pub fn of(set: &Set) -> Self {
        let is_rolling =
            set.is_rolling() && set.wait().is_some() || set.status.observed < set.generation;
        if set.gone {
            Self::Deleted
        } else if set.is_paused() {
            Self::Paused
        } else if is_rolling && set.progress() == Some(Progress::TimedOut) {
            Self::PastDeadline
        } else if is_rolling {
            Self::RollingOut
        } else if set.wait().is_some() && set.tally.available < set.replicas {
            Self::ShortOfPods
        } else if set.replicas == 0 {
            Self::ScaledToZero
        } else {
            Self::Settled
        }
    }

    pub fn badge(self) -> Badge {
        let (mood, text) = match self {
            Self::Deleted => (Mood::Neutral, "Deleted"),
            Self::Paused => (Mood::Info, "Paused"),
            Self::RollingOut => (Mood::Warning, "Rolling out"),
            Self::PastDeadline => (Mood::Bad, "Past its deadline"),
            Self::ShortOfPods => (Mood::Bad, "Short of pods"),
            Self::Settled => (Mood::Good, "Settled"),
            Self::ScaledToZero => (Mood::Neutral, "Scaled to zero"),
        };
        Badge { mood, text }
    }
}

impl Command {
    pub fn new(label: &'static str, line: String) -> Self {
        Self { label, line }
    }
}

impl Scaling {
    pub fn line(&self, typed: &str) -> String {
        format!(
            "kubectl scale {} --replicas={}",
            self.argument,
            quote(typed.trim())
        )
    }
}

pub fn heading(session: &Session) -> Heading {
    let badge = if session.stale {
        Some(Badge {
            mood: Mood::Bad,
            text: "Last good run",
        })
    } else {
        session.workload().map(|set| Standing::of(set).badge())
    };
    Heading {
        title: session
            .focus()
            .map(|focus| format!("{} {}", focus.kind.name(), focus.name)),
        badge,
    }
}

/// Every workload, if some are not on stage.
pub fn offstage(session: &Session) -> Option<Vec<Offstage>> {
    let story = session.story();
    let all = &story.analysis.workloads;
    let offered = |id: &SetId| Offstage {
        id: *id,
        name: story.run().cluster()[*id].name.to_string(),
        is_shown: story.workload == Some(*id),
    };
    (all.len() > story.stage.len()).then(|| all.iter().map(offered).collect())
}

/// Whether the stage has a column for each revision.
pub fn has_columns(session: &Session) -> bool {
    let profile = session.focus().map(|focus| focus.kind.profile());
    profile
        .is_some_and(|profile| profile.layout == Layout::Versions && profile.version_kind.is_some())
}

/// `None` while the workload does not exist.
pub fn commands(session: &Session) -> Option<Commands> {
    let set = session.workload().filter(|set| !set.gone)?;
    let profile = set.kind.profile();
    let argument = set.argument();
    let rollout_command =
        |label, verb: &str| Command::new(label, format!("kubectl rollout {verb} {argument}"));

    let new_image = format!(
        "{}={}",
        set.template.spec.app().name,
        unused_image(session.cluster(), set)
    );
    let mut rollout = vec![Command::new(
        "New version",
        format!("kubectl set image {argument} {}", quote(&new_image)),
    )];
    if set.is_paused() {
        rollout.push(rollout_command("Resume rollout", "resume"));
    } else if profile.pauses {
        rollout.push(rollout_command("Pause rollout", "pause"));
    }
    if profile.version_kind.is_some() {
        rollout.push(rollout_command("Undo", "undo"));
        rollout.push(rollout_command("Restart", "restart"));
    }

    Some(Commands {
        rollout,
        scaling: profile.scales.then(|| Scaling {
            argument: argument.clone(),
            replicas: set.replicas,
        }),
        delete: Command::new("Delete", format!("kubectl delete {argument}")),
    })
}

/// The next tag of the workload's image that nothing has run yet.
fn unused_image(cluster: &Cluster, set: &Set) -> String {
    let mut image = retagged(set.template.image());
    while cluster
        .sets
        .iter()
        .any(|other| other.template.image() == image)
    {
        image = retagged(&image);
    }
    image
}
