//! How the run ends.

use super::Mood;
use crate::insight::{Outcome, Summary};
use crate::scenario::Cut;
use crate::view::state::Playground;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    NoWorkload,
    /// A lesson keeps it back until it has been watched.
    Withheld,
    Known(Box<Figures>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// That of the text as it is written. The figures are the last good run's.
    pub outcome: Outcome,
    pub is_stale: bool,
    pub own: Summary,
    /// The other workloads on stage.
    pub others: Vec<Summary>,
    pub cut: Option<Cut>,
    pub requests_per_second: f64,
    pub route_delay_seconds: f64,
}

pub fn mood(outcome: Outcome) -> Mood {
    match outcome {
        Outcome::Complete => Mood::Good,
        Outcome::Manual | Outcome::Deleted => Mood::Info,
        Outcome::Degraded | Outcome::Stuck | Outcome::Unknown | Outcome::Invalid => Mood::Bad,
    }
}

pub fn ending(state: &Playground) -> Ending {
    let session = &state.session;
    let story = session.story();
    let Some(position) = story
        .stage
        .iter()
        .position(|workload| Some(*workload) == story.workload)
    else {
        return Ending::NoWorkload;
    };
    if state.hides_future() {
        return Ending::Withheld;
    }

    let mut others = state.derived().summaries().to_vec();
    let own = others.remove(position);
    Ending::Known(Box::new(Figures {
        outcome: if session.stale {
            Outcome::Invalid
        } else {
            own.outcome
        },
        is_stale: session.stale,
        own,
        others,
        cut: story.run().cut_by,
        requests_per_second: session.scenario.traffic.rate(),
        route_delay_seconds: session.scenario.traffic.delay() as f64 / 1e3,
    }))
}
