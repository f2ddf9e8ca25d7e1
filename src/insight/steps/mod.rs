//! The steps of a story: the facts worth telling, with those that are alike grouped.

mod group;
mod select;
mod traffic;

use crate::model::{Millis, SetId};
use crate::scenario::{Point, Run};
use crate::traffic::{Fate, Flow};

/// Past this many steps, all that share an instant become one.
const SHOWN_ONE_BY_ONE: usize = 400;

/// The tick of a step that shows its instant once all work is done.
const END_OF_INSTANT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub at: Millis,
    /// The last unit of work that it shows.
    pub tick: u32,
    pub source: Source,
    /// How many pods did this.
    pub pods: u32,
    /// How many other steps of the same instant it stands for.
    pub others: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The state before the script.
    Start,
    /// An index into the journal.
    Fact(usize),
    /// Users' requests begin to meet this fate.
    RequestsFail(Fate),
    /// The copies that are sent to a shadow begin to meet this fate.
    CopiesFail(Fate),
    /// The routers have caught up, and split requests anew.
    Routed,
    /// The count of failed requests is final: they have stopped failing, or the watch is over.
    Counted,
}

impl Step {
    /// Where to seek to, to see it.
    pub fn point(&self) -> Point {
        Point {
            tick: self.tick,
            time: self.at,
        }
    }

    fn without_pods(at: Millis, tick: u32, source: Source) -> Self {
        Self {
            at,
            tick,
            source,
            pods: 0,
            others: 0,
        }
    }
}

/// The steps about the workloads on `stage`, or about everything if it is empty.
pub fn read(run: &Run, stage: &[SetId], flow: Option<&Flow>) -> Vec<Step> {
    let mut steps = select::facts(run, stage);
    group::alike_pods(run, &mut steps);
    if let Some(flow) = flow {
        traffic::add(run, flow, &mut steps);
    }
    if steps.len() > SHOWN_ONE_BY_ONE {
        group::instants(run, &mut steps);
    }
    include_consequences(&mut steps);

    debug_assert_eq!(steps[0].source, Source::Start);
    debug_assert!(steps.is_sorted_by_key(|step| step.at));
    steps
}

/// A step shows everything up to the next one, such as the pods that a resize creates.
fn include_consequences(steps: &mut [Step]) {
    for index in 1..steps.len() {
        let step = steps[index];
        steps[index].tick = match steps.get(index + 1) {
            Some(next) if next.at == step.at && next.tick != END_OF_INSTANT => {
                step.tick.max(next.tick - 1)
            }
            _ => END_OF_INSTANT,
        };
    }
}
