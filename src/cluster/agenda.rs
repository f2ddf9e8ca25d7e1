//! What is due: a timer for each object, and a queue of sets that changed.

use crate::model::{Millis, NodeId, PodId, SetId};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// Whose timer it is. At one instant they fire in this order, so pods come before controllers.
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
    /// Holds stale entries too; `timers` has the truth.
    heap: BinaryHeap<Reverse<(Millis, Target)>>,
    timers: Timers,
    awaited_timers: u32,
    queue: VecDeque<SetId>,
    /// By set.
    is_queued: Vec<bool>,
}

#[derive(Clone, Default)]
struct Timers {
    nodes: Vec<Option<Wake>>,
    pods: Vec<Option<Wake>>,
    sets: Vec<Option<Wake>>,
    autoscalers: Vec<Option<Wake>>,
}

impl Timers {
    fn of(&mut self, target: Target) -> &mut Option<Wake> {
        match target {
            Target::Node(id) => grown(&mut self.nodes, id.index()),
            Target::Pod(id) => grown(&mut self.pods, id.index()),
            Target::Set(id) => grown(&mut self.sets, id.index()),
            Target::Autoscaler(index) => grown(&mut self.autoscalers, index as usize),
        }
    }
}

impl Agenda {
    /// Replaces the target's timer.
    pub fn set(&mut self, target: Target, wake: Option<Wake>) {
        let old = std::mem::replace(self.timers.of(target), wake);
        self.awaited_timers += u32::from(wake.is_some_and(|wake| wake.awaited));
        self.awaited_timers -= u32::from(old.is_some_and(|old| old.awaited));

        if let Some(wake) = wake
            && old.is_none_or(|old| old.at != wake.at)
        {
            self.heap.push(Reverse((wake.at, target)));
        }
    }

    /// As upstream's work queues do it: of two timers for one object, the earlier wins.
    pub fn wake_by(&mut self, target: Target, wake: Wake) {
        let old = self.timers.of(target).unwrap_or(wake);
        let merged = Wake {
            at: wake.at.min(old.at),
            awaited: wake.awaited || old.awaited,
        };
        self.set(target, Some(merged));
    }

    /// Keeps the run going until the target's timer, if it has one, fires.
    pub fn await_timer(&mut self, target: Target) {
        let wake = self.timers.of(target).map(|wake| Wake::awaited(wake.at));
        self.set(target, wake);
    }

    /// Whether something more is due to happen to a pod, awaited or not.
    pub fn has_pod_timer(&self, pod: PodId) -> bool {
        self.timers
            .pods
            .get(pod.index())
            .is_some_and(Option::is_some)
    }

    /// Whether any timer keeps the run going.
    pub fn is_awaiting(&self) -> bool {
        self.awaited_timers > 0
    }

    /// When the next timer fires, awaited or not.
    pub fn next_time(&mut self) -> Option<Millis> {
        loop {
            let Reverse((at, target)) = *self.heap.peek()?;
            if self.timers.of(target).is_some_and(|wake| wake.at == at) {
                return Some(at);
            }
            self.heap.pop();
        }
    }

    /// Clears one timer that has run out, and gives its target.
    pub fn take_due(&mut self, now: Millis) -> Option<Target> {
        if self.next_time()? > now {
            return None;
        }

        let Reverse((_, target)) = self.heap.pop()?;
        self.set(target, None);
        Some(target)
    }

    /// Queues a set for a sync. One that is already queued keeps its place.
    pub fn enqueue(&mut self, set: SetId) {
        let is_queued = grown(&mut self.is_queued, set.index());
        if !*is_queued {
            *is_queued = true;
            self.queue.push_back(set);
        }
    }

    pub fn queued(&self) -> impl Iterator<Item = SetId> {
        self.queue.iter().copied()
    }

    pub fn dequeue(&mut self) -> Option<SetId> {
        let set = self.queue.pop_front()?;
        self.is_queued[set.index()] = false;
        Some(set)
    }
}

/// The item at `index`, in a table that grows to hold it.
pub fn grown<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if table.len() <= index {
        table.resize_with(index + 1, T::default);
    }
    &mut table[index]
}
