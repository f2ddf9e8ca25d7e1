//! Picks the facts that are worth a step of their own.

use super::{Source, Step};
use crate::cluster::Cluster;
use crate::model::{Entry, Fact, Millis, PodEvent, PodId, SECOND, SetId};
use crate::scenario::Run;

/// After its first refusal a controller retries in quick succession. Those tries are not told.
const SHORTEST_RETRY_TOLD: Millis = 10 * SECOND;

/// The start, then a step for each fact that is picked.
pub fn facts(run: &Run, stage: &[SetId]) -> Vec<Step> {
    let start = Step::without_pods(run.origin, run.start().cluster.tick, Source::Start);
    let mut steps = vec![start];
    let mut selector = Selector {
        cluster: run.cluster(),
        stage,
        last_told: None,
        resized: Vec::new(),
        resized_at: run.origin,
    };

    for (index, entry) in run.journal.iter().enumerate().skip(run.first_entry) {
        selector.note_resize(entry);
        match selector.choose(entry) {
            Choice::Skip => continue,
            Choice::Add => {}
            Choice::ReplaceLast => steps.truncate(steps.len() - 1),
        }
        steps.push(Step {
            at: entry.at,
            tick: entry.tick,
            source: Source::Fact(index),
            pods: 1,
            others: 0,
        });
        selector.last_told = Some(entry);
    }
    steps
}

enum Choice {
    Skip,
    Add,
    /// It tells the same event as the last step, and tells it better.
    ReplaceLast,
}

struct Selector<'a> {
    cluster: &'a Cluster,
    stage: &'a [SetId],
    last_told: Option<&'a Entry>,
    /// The sets that were resized at `resized_at`. The pods that they add or remove then are part
    /// of that step.
    resized: Vec<SetId>,
    resized_at: Millis,
}

impl Selector<'_> {
    fn note_resize(&mut self, entry: &Entry) {
        if let Fact::Resized { set, .. } = entry.fact {
            if self.resized_at != entry.at {
                self.resized.clear();
                self.resized_at = entry.at;
            }
            self.resized.push(set);
        }
    }

    fn choose(&self, entry: &Entry) -> Choice {
        if !self.is_worth_telling(entry) {
            return Choice::Skip;
        }
        let Some(last) = self.last_told.filter(|last| last.tick == entry.tick) else {
            return Choice::Add;
        };

        match (&last.fact, &entry.fact) {
            // A command's step tells what it did to pods and nodes.
            (Fact::Command { .. }, Fact::Pod { .. } | Fact::Node { .. }) => Choice::Skip,
            // A new version and its first size are one step.
            (
                Fact::Revised {
                    version, was: None, ..
                },
                Fact::Resized { set, from: 0, .. },
            ) if version == set => Choice::ReplaceLast,
            (
                Fact::Pod {
                    pod: last_pod,
                    event: last_event,
                },
                Fact::Pod { pod, event },
            ) if last_pod == pod => {
                if weight(event) > weight(last_event) {
                    Choice::ReplaceLast
                } else {
                    Choice::Skip
                }
            }
            _ => Choice::Add,
        }
    }

    fn is_worth_telling(&self, entry: &Entry) -> bool {
        match entry.fact {
            Fact::Command { .. } | Fact::Node { .. } => true,
            Fact::CreateRefused {
                set,
                attempt,
                retry,
                ..
            } => self.is_on_stage(set) && (attempt == 1 || retry >= SHORTEST_RETRY_TOLD),
            Fact::Resized { set, .. }
            | Fact::Revised { workload: set, .. }
            | Fact::Waiting { workload: set, .. }
            | Fact::Completed { workload: set, .. }
            | Fact::TimedOut { workload: set, .. }
            | Fact::Autoscaled { workload: set, .. }
            | Fact::Pruned { version: set, .. } => self.is_on_stage(set),
            Fact::Pod { pod, ref event } => {
                weight(event) > Weight::NeverTold
                    && !self.is_part_of_resize(entry.at, event)
                    && self.is_pod_on_stage(pod)
            }
            Fact::Wrote { .. }
            | Fact::Budget { .. }
            | Fact::Look { .. }
            | Fact::Relabelled { .. }
            | Fact::Load { .. } => false,
        }
    }

    fn is_part_of_resize(&self, at: Millis, event: &PodEvent) -> bool {
        match event {
            PodEvent::Created { by: Some(set) } | PodEvent::Deleted { by: Some(set), .. } => {
                at == self.resized_at && self.resized.contains(set)
            }
            _ => false,
        }
    }

    fn is_on_stage(&self, set: SetId) -> bool {
        let origin = self.cluster[set].made_by();
        self.stage.is_empty()
            || self.stage.contains(&set)
            || origin.is_some_and(|origin| self.stage.contains(&origin.workload))
    }

    /// A pod that a person created is on every stage.
    fn is_pod_on_stage(&self, pod: PodId) -> bool {
        let pod = &self.cluster[pod];
        pod.made_from()
            .is_none_or(|birth| self.is_on_stage(birth.version))
            || pod
                .workload
                .is_some_and(|workload| self.is_on_stage(workload))
    }
}

/// Of several things that happen to a pod at once, the first of the heaviest is told.
#[derive(PartialEq, PartialOrd)]
enum Weight {
    NeverTold,
    SideEffect,
    Start,
    Usual,
    Exit,
}

fn weight(event: &PodEvent) -> Weight {
    match event {
        PodEvent::Scheduled(_) | PodEvent::Gone { took: 0, .. } => Weight::NeverTold,
        PodEvent::Unready | PodEvent::InitDone { .. } => Weight::SideEffect,
        PodEvent::Started { .. } => Weight::Start,
        PodEvent::Exited { .. } | PodEvent::ProbeKill { .. } => Weight::Exit,
        _ => Weight::Usual,
    }
}
