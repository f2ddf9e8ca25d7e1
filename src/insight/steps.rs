//! Picks the facts worth a step of their own, and groups those that are alike.

use crate::model::{Entry, Fact, Millis, PodEvent, SECOND, SetId};
use crate::scenario::{Point, Run};
use crate::traffic::{Fate, Flow};
use std::mem::discriminant;

/// Past this many steps, all that share an instant become one.
const SHOWN_ONE_BY_ONE: usize = 400;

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
    Start,
    /// An index into the journal.
    Fact(usize),
    /// Requests begin to meet this fate. The flag says that they are a shadow's copies.
    Traffic(Fate, bool),
    /// The routers have caught up, and split requests anew.
    Routed,
}

impl Step {
    pub fn point(&self) -> Point {
        Point {
            tick: self.tick,
            time: self.at,
        }
    }
}

/// Of several things that happen to a pod at once, the highest is told. Zero is never told.
fn weight(event: &PodEvent) -> u8 {
    match event {
        PodEvent::Scheduled(_) => 0,
        PodEvent::Gone { took: 0, .. } => 0,
        PodEvent::Unready | PodEvent::InitDone { .. } => 1,
        PodEvent::Started { .. } => 2,
        PodEvent::Exited { .. } | PodEvent::ProbeKill { .. } => 4,
        _ => 3,
    }
}

pub fn read(run: &Run, stage: &[SetId], flow: Option<&Flow>) -> Vec<Step> {
    let cluster = run.cluster();
    let on_stage = |set: &SetId| {
        stage.is_empty()
            || stage.contains(set)
            || cluster[*set]
                .origin
                .is_some_and(|(owner, _)| stage.contains(&owner))
    };
    let mut steps = vec![Step {
        at: run.origin,
        tick: run.start().cluster.tick,
        source: Source::Start,
        pods: 0,
        others: 0,
    }];
    // Sets that were resized at this instant: the pods that they add or remove are part of that step.
    let (mut resized, mut previous): (Vec<(Millis, SetId)>, Option<&Entry>) = (Vec::new(), None);
    for (index, entry) in run.journal.iter().enumerate().skip(run.first_entry) {
        let same_tick = previous
            .filter(|previous| previous.tick == entry.tick)
            .map(|previous| &previous.fact);
        let is_told = match &entry.fact {
            Fact::Command { .. } | Fact::Node { .. }
                if !matches!(same_tick, Some(Fact::Command { .. })) =>
            {
                true
            }
            Fact::Resized { set, from, .. } => {
                resized.retain(|(at, _)| *at == entry.at);
                resized.push((entry.at, *set));
                if matches!(same_tick, Some(Fact::Revised { version, was: None, .. }) if version == set && *from == 0)
                    && on_stage(set)
                {
                    steps.pop();
                }
                on_stage(set)
            }
            Fact::CreateRefused {
                set,
                attempt,
                retry,
                ..
            } => on_stage(set) && (*attempt == 1 || *retry >= 10 * SECOND),
            Fact::Revised { workload: set, .. }
            | Fact::Waiting { workload: set, .. }
            | Fact::Completed { workload: set, .. }
            | Fact::TimedOut { workload: set, .. }
            | Fact::Autoscaled { workload: set, .. }
            | Fact::Pruned { version: set, .. } => on_stage(set),
            Fact::Pod {
                event:
                    PodEvent::Created { by: Some(set), .. } | PodEvent::Deleted { by: Some(set), .. },
                ..
            } if resized.contains(&(entry.at, *set)) => false,
            Fact::Pod { pod, event } => {
                let is_near = cluster[*pod]
                    .birth
                    .is_none_or(|(version, _)| on_stage(&version))
                    || cluster[*pod].workload.as_ref().is_some_and(on_stage);
                is_near && weight(event) > 0 && !matches!(same_tick, Some(Fact::Command { .. }))
            }
            _ => false,
        };
        if !is_told {
            continue;
        }
        let step = Step {
            at: entry.at,
            tick: entry.tick,
            source: Source::Fact(index),
            pods: 1,
            others: 0,
        };
        match (same_tick, &entry.fact) {
            (
                Some(Fact::Pod {
                    pod: earlier,
                    event: first,
                }),
                Fact::Pod { pod, event },
            ) if earlier == pod => {
                if weight(event) <= weight(first) {
                    continue;
                }
                steps.pop();
                steps.push(step);
            }
            _ => steps.push(step),
        }
        previous = Some(entry);
    }
    group_alike(run, &mut steps);
    if let Some(flow) = flow {
        add_traffic(run, flow, &mut steps);
    }
    if steps.len() > SHOWN_ONE_BY_ONE {
        group_instants(run, &mut steps);
    }
    // A step shows its consequences too: everything up to the next step.
    for index in 1..steps.len() {
        let next = steps
            .get(index + 1)
            .filter(|next| next.at == steps[index].at && next.tick != u32::MAX);
        steps[index].tick = next.map_or(u32::MAX, |next| steps[index].tick.max(next.tick - 1));
    }
    steps
}

fn group_alike(run: &Run, steps: &mut Vec<Step>) {
    let likeness = |step: &Step| match step.source {
        Source::Fact(index) if let Fact::Pod { pod, event } = &run.journal[index].fact => Some((
            step.at,
            discriminant(event),
            run.cluster()[*pod].birth.map(|(version, _)| version),
        )),
        _ => None,
    };
    steps.dedup_by(|next, first| {
        let is_alike = likeness(next).is_some() && likeness(next) == likeness(first);
        first.pods += u32::from(is_alike);
        is_alike
    });
}

/// When a Service or route that was written takes effect, and when the last change of all does.
fn reroutings(run: &Run, flow: &Flow, last_step: Millis) -> Vec<Millis> {
    let written = run
        .entries()
        .iter()
        .filter(|entry| matches!(entry.fact, Fact::Wrote { set: None, .. }));
    let mut times: Vec<Millis> = written
        .map(|entry| entry.at + run.scenario.traffic.delay())
        .collect();
    times.extend(
        flow.spans
            .last()
            .map(|(at, _)| *at)
            .filter(|at| *at > last_step),
    );
    times.retain(|at| {
        !flow.split(*at).is_empty() && flow.split(*at) != flow.split(at.saturating_sub(1))
    });
    times.dedup();
    times
}

fn add_traffic(run: &Run, flow: &Flow, steps: &mut Vec<Step>) {
    let (mut told, before) = (Vec::new(), steps.len());
    let routed = |at| Step {
        at,
        tick: u32::MAX,
        source: Source::Routed,
        pods: 0,
        others: 0,
    };
    steps.extend(
        reroutings(run, flow, steps[before - 1].at)
            .into_iter()
            .map(routed),
    );
    for (at, streams) in &flow.spans {
        for source in streams
            .iter()
            .filter(|stream| stream.fate != Fate::Served)
            .map(|stream| Source::Traffic(stream.fate, stream.mirrored))
        {
            if !told.contains(&source) && *at < flow.end {
                told.push(source);
                steps.push(Step {
                    at: *at,
                    tick: u32::MAX,
                    source,
                    pods: 0,
                    others: 0,
                });
            }
        }
    }
    if steps.len() > before {
        steps.sort_by_key(|item| item.at);
    }
}

fn group_instants(run: &Run, steps: &mut Vec<Step>) {
    let importance = |step: &Step| match step.source {
        Source::Fact(index) => match run.journal[index].fact {
            Fact::Command { .. } | Fact::Completed { .. } | Fact::TimedOut { .. } => 3,
            Fact::Resized { .. } => 2,
            Fact::Pod { .. } => 1,
            _ => 0,
        },
        _ => 3,
    };
    steps.dedup_by(|next, first| {
        let merges = next.at == first.at
            && importance(next).min(importance(first)) < 3
            && first.source != Source::Start;
        if merges {
            let kept = if importance(next) > importance(first) {
                *next
            } else {
                *first
            };
            *first = Step {
                tick: first.tick,
                others: first.others + 1,
                ..kept
            };
        }
        merges
    });
}
