//! The steps about requests, which have no facts of their own.

use super::{END_OF_INSTANT, Source, Step};
use crate::model::{Fact, Millis, order};
use crate::scenario::Run;
use crate::traffic::{Fate, Flow, Stream};

pub fn add(run: &Run, flow: &Flow, steps: &mut Vec<Step>) {
    let before = steps.len();
    let last_step = steps[before - 1].at;

    for at in reroutings(run, flow, last_step) {
        steps.push(Step::without_pods(at, END_OF_INSTANT, Source::Routed));
    }
    steps.extend(first_failures(flow));

    // The sort is stable, so these come last in their instants.
    if steps.len() > before {
        order::sort_by_key(steps, |step| step.at);
    }

    // The stage counts up to the playhead, so the last step must not be before the last failure.
    if let Some(at) = end_of_failures(flow).filter(|at| *at > steps[steps.len() - 1].at) {
        steps.push(Step::without_pods(at, END_OF_INSTANT, Source::Counted));
    }
}

fn end_of_failures(flow: &Flow) -> Option<Millis> {
    let last = flow
        .spans
        .iter()
        .rposition(|(_, streams)| streams.iter().any(Stream::fails_users))?;
    Some(flow.spans.get(last + 1).map_or(flow.end, |(at, _)| *at))
}

/// When a Service or route that was written takes effect, and when the last change of all does.
fn reroutings(run: &Run, flow: &Flow, last_step: Millis) -> Vec<Millis> {
    let delay = run.scenario.traffic.delay();
    let mut times: Vec<Millis> = run
        .entries()
        .iter()
        .filter(|entry| matches!(entry.fact, Fact::Wrote { set: None, .. }))
        .map(|entry| entry.at + delay)
        .collect();
    if let Some(&(last_change, _)) = flow.spans.last()
        && last_change > last_step
    {
        times.push(last_change);
    }

    times.retain(|at| {
        let split = flow.split(*at);
        !split.is_empty() && split != flow.split(at.saturating_sub(1))
    });
    times.dedup();
    times
}

/// One step for each way in which requests fail, when they first do.
fn first_failures(flow: &Flow) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for (at, streams) in flow.spans.iter().filter(|(at, _)| *at < flow.end) {
        for stream in streams.iter().filter(|stream| stream.fate != Fate::Served) {
            let source = if stream.mirrored {
                Source::CopiesFail(stream.fate)
            } else {
                Source::RequestsFail(stream.fate)
            };
            if !steps.iter().any(|step| step.source == source) {
                steps.push(Step::without_pods(*at, END_OF_INSTANT, source));
            }
        }
    }
    steps
}
