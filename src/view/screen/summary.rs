//! How the run ends.

use super::Mood;
use crate::insight::{FailedLine, NoVerdict, Outcome, Rollout, RolloutOutcome, Summary};
use crate::view::state::Playground;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    NoWorkload,
    /// A lesson keeps it back until it has been watched.
    Withheld,
    NoVerdict(NoVerdict),
    Known(Box<Figures>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// That of the text as it is written. The figures are the last good run's.
    pub outcome: Outcome,
    pub is_stale: bool,
    /// The Service's, if several workloads are on stage.
    pub whole: Summary,
    /// Each workload on stage, if there are several.
    pub parts: Vec<Summary>,
    /// The chosen workload's, unless the figures say it all.
    pub rollouts: Vec<Rollout>,
    pub failed_lines: Vec<FailedLine>,
    /// What an import took for granted, or could not simulate.
    pub assumed: Vec<String>,
    pub requests_per_second: f64,
    pub route_delay_seconds: f64,
}

impl Figures {
    pub fn mood(&self) -> Mood {
        match mood_of(&self.whole) {
            _ if self.is_stale => Mood::Bad,
            Mood::Good if !self.failed_lines.is_empty() => Mood::Info,
            mood => mood,
        }
    }
}

pub fn mood(outcome: Outcome) -> Mood {
    match outcome {
        Outcome::Complete => Mood::Good,
        Outcome::Manual | Outcome::Deleted => Mood::Info,
        Outcome::Degraded | Outcome::Stuck | Outcome::Unknown | Outcome::Invalid => Mood::Bad,
    }
}

/// No outcome is good while requests go on failing.
pub fn mood_of(summary: &Summary) -> Mood {
    if summary.ends_failing() {
        Mood::Bad
    } else {
        mood(summary.outcome)
    }
}

pub fn rollout_mood(outcome: RolloutOutcome) -> Mood {
    match outcome {
        RolloutOutcome::Own(outcome) => mood(outcome),
        RolloutOutcome::Superseded | RolloutOutcome::RolledBack => Mood::Info,
    }
}

pub fn ending(state: &Playground) -> Ending {
    let session = &state.session;
    let story = session.story();
    let derived = state.derived();
    let no_verdict = match story.workload {
        Some(workload) if session.problems.is_empty() => story.analysis.no_verdict_on(workload),
        _ => story.analysis.no_verdict(),
    };
    if let Some(reason) = no_verdict
        && !session.stale
    {
        return Ending::NoVerdict(reason);
    }
    let Some(whole) = derived.summary() else {
        return Ending::NoWorkload;
    };
    if state.hides_future() {
        return Ending::Withheld;
    }

    let parts = match story.stage.len() {
        0 | 1 => &[],
        _ => derived.summaries(),
    };
    let position = story
        .stage
        .iter()
        .position(|id| Some(*id) == story.workload);
    let own = position.and_then(|at| parts.get(at)).unwrap_or(whole);
    Ending::Known(Box::new(Figures {
        outcome: if session.stale {
            Outcome::Invalid
        } else {
            whole.outcome
        },
        is_stale: session.stale,
        whole: whole.clone(),
        parts: parts.to_vec(),
        rollouts: listed_rollouts(own),
        failed_lines: story.analysis.failed_lines(),
        assumed: session.scenario.assumed.clone().unwrap_or_default(),
        requests_per_second: session.scenario.traffic.rate(),
        route_delay_seconds: session.scenario.traffic.delay() as f64 / 1e3,
    }))
}

/// A lone rollout is listed only if something after it changed the outcome or the figures.
fn listed_rollouts(summary: &Summary) -> Vec<Rollout> {
    match summary.rollouts.as_slice() {
        [only]
            if only.outcome == RolloutOutcome::Own(summary.outcome)
                && only.fewest_available == summary.fewest_available
                && only.failed_requests == summary.failed_requests =>
        {
            Vec::new()
        }
        all => all.to_vec(),
    }
}
