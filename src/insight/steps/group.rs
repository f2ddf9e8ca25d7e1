//! Makes one step of several that follow each other.

use super::{Source, Step};
use crate::model::{Fact, Millis, PodEvent, SetId};
use crate::scenario::Run;
use std::mem::{Discriminant, discriminant};

/// What pods must share to be told in one step.
#[derive(PartialEq)]
struct Likeness {
    at: Millis,
    event: Discriminant<PodEvent>,
    version: Option<SetId>,
}

/// Which of an instant's steps stands for the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Importance {
    Minor,
    Pod,
    Resize,
    /// Two of these are never merged.
    Milestone,
}

pub fn alike_pods(run: &Run, steps: &mut Vec<Step>) {
    steps.dedup_by(|next, kept| {
        let is_alike = likeness(run, next).is_some_and(|next| Some(next) == likeness(run, kept));
        if is_alike {
            kept.pods += 1;
        }
        is_alike
    });
}

pub fn instants(run: &Run, steps: &mut Vec<Step>) {
    steps.dedup_by(|next, kept| {
        if next.at != kept.at || kept.source == Source::Start {
            return false;
        }
        let of_next = importance(run, next);
        let of_kept = importance(run, kept);
        if of_next.min(of_kept) == Importance::Milestone {
            return false;
        }

        kept.others += 1;
        if of_next > of_kept {
            kept.source = next.source;
            kept.pods = next.pods;
        }
        true
    });
}

fn likeness(run: &Run, step: &Step) -> Option<Likeness> {
    let Source::Fact(index) = step.source else {
        return None;
    };
    let Fact::Pod { pod, event } = &run.journal[index].fact else {
        return None;
    };
    Some(Likeness {
        at: step.at,
        event: discriminant(event),
        version: run.cluster()[*pod].made_from().map(|birth| birth.version),
    })
}

fn importance(run: &Run, step: &Step) -> Importance {
    let Source::Fact(index) = step.source else {
        return Importance::Milestone;
    };
    match run.journal[index].fact {
        Fact::Command { .. } | Fact::Completed { .. } | Fact::TimedOut { .. } => {
            Importance::Milestone
        }
        Fact::Resized { .. } => Importance::Resize,
        Fact::Pod { .. } => Importance::Pod,
        _ => Importance::Minor,
    }
}
