//! What is due: a timer for each object, and a queue of sets that changed.

use crate::model::{Millis, NodeId, PodId, SetId};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Node(NodeId),
    Pod(PodId),
    Set(SetId),
    Autoscaler(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wake {
    pub at: Millis,
    /// A run does not end before this fires. Endless activity, such as a crash loop, is not awaited.
    pub awaited: bool,
}

impl Wake {
    pub fn awaited(at: Millis) -> Self {
        Self { at, awaited: true }
    }
}

#[derive(Clone, Default)]
pub struct Agenda {
    /// Holds stale entries too; `wakes` has the truth. Ties go by target, so pods come before controllers.
    heap: BinaryHeap<Reverse<(Millis, Target)>>,
    wakes: [Vec<Option<Wake>>; 4],
    awaited: u32,
    queue: VecDeque<SetId>,
    queued: Vec<bool>,
}

impl Agenda {
    fn slot(&mut self, target: Target) -> &mut Option<Wake> {
        let (table, index) = match target {
            Target::Node(id) => (0, id.index()),
            Target::Pod(id) => (1, id.index()),
            Target::Set(id) => (2, id.index()),
            Target::Autoscaler(index) => (3, index as usize),
        };
        grown(&mut self.wakes[table], index)
    }

    /// Replaces the target's timer.
    pub fn set(&mut self, target: Target, wake: Option<Wake>) {
        let old = std::mem::replace(self.slot(target), wake);
        self.awaited += u32::from(wake.is_some_and(|wake| wake.awaited));
        self.awaited -= u32::from(old.is_some_and(|wake| wake.awaited));
        if let Some(Wake { at, .. }) = wake.filter(|wake| old.is_none_or(|old| old.at != wake.at)) {
            self.heap.push(Reverse((at, target)));
        }
    }

    /// As upstream's work queues do it: of two timers for one object, the earlier wins.
    pub fn wake_by(&mut self, target: Target, wake: Wake) {
        self.no_later_than(target, wake.at, wake.awaited);
    }

    // SHIM: use wake_by(target, Wake::awaited(at))
    pub fn no_later_than(&mut self, target: Target, at: Millis, awaited: bool) {
        let old = self.slot(target).unwrap_or(Wake { at, awaited });
        self.set(
            target,
            Some(Wake {
                at: at.min(old.at),
                awaited: awaited || old.awaited,
            }),
        );
    }

    /// Keeps the run going until the target's timer, if it has one, fires.
    pub fn await_timer(&mut self, target: Target) {
        let wake = self.slot(target).map(|wake| Wake {
            awaited: true,
            ..wake
        });
        self.set(target, wake);
    }

    pub fn is_awaiting(&self) -> bool {
        self.awaited > 0
    }

    pub fn next_time(&mut self) -> Option<Millis> {
        loop {
            let Reverse((at, target)) = *self.heap.peek()?;
            if self.slot(target).is_some_and(|wake| wake.at == at) {
                return Some(at);
            }
            self.heap.pop();
        }
    }

    pub fn take_due(&mut self, now: Millis) -> Option<Target> {
        self.next_time().filter(|at| *at <= now)?;
        let Reverse((_, target)) = self.heap.pop()?;
        self.set(target, None);
        Some(target)
    }

    pub fn enqueue(&mut self, set: SetId) {
        if !std::mem::replace(grown(&mut self.queued, set.index()), true) {
            self.queue.push_back(set);
        }
    }

    pub fn dequeue(&mut self) -> Option<SetId> {
        self.queue
            .pop_front()
            .inspect(|set| self.queued[set.index()] = false)
    }
}

/// The item at `index`, in a table that grows to hold it.
pub fn grown<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if table.len() <= index {
        table.resize_with(index + 1, T::default);
    }
    &mut table[index]
}
