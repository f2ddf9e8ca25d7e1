//! How many pods a workload owes at each moment, and the worst that it did against that.

use super::Sample;
use crate::model::{Millis, SECOND};

/// An autoscaler that undoes a scale-down within this time never wanted it.
const OVERRULED_WITHIN: Millis = 60 * SECOND;

/// What a stretch of samples comes to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extremes {
    pub availability: Availability,
    pub most_pods: u32,
    pub extra_pods: u32,
    pub cpu: i64,
    pub memory: i64,
}

/// So many pods available, of so many owed at the same moment.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Availability {
    pub available: u32,
    pub owed: u32,
}

impl Availability {
    fn of(sample: &Sample) -> Self {
        let is_on_its_way = sample.is_starting && sample.all_available() >= sample.owed;
        if is_on_its_way {
            return Self::full(sample.budget.desired);
        }
        Self {
            available: sample.all_available().min(sample.owed),
            owed: sample.owed,
        }
    }

    fn full(owed: u32) -> Self {
        Self {
            available: owed,
            owed,
        }
    }

    pub fn is_short(self) -> bool {
        self.available < self.owed
    }

    /// The smaller share. Of equal shares, the fewer pods.
    pub fn worse(self, other: Self) -> Self {
        let rank = |one: Self, rival: Self| {
            let share = u64::from(one.available) * u64::from(rival.owed);
            (!one.is_short(), share, one.available)
        };
        if rank(other, self) < rank(self, other) {
            other
        } else {
            self
        }
    }
}

impl Extremes {
    pub fn of(samples: &[Sample]) -> Self {
        // Before it is created, a workload is neither short nor whole.
        let existing = samples
            .iter()
            .filter(|sample| !sample.is_starting || sample.budget.desired > 0);
        existing
            .map(Self::of_one)
            .reduce(Self::worse)
            .unwrap_or_default()
    }

    fn of_one(sample: &Sample) -> Self {
        let wanted = sample.budget.desired.max(sample.owed);
        Self {
            availability: Availability::of(sample),
            most_pods: sample.pods(),
            extra_pods: sample.pods().saturating_sub(wanted),
            cpu: sample.cpu,
            memory: sample.memory,
        }
    }

    pub fn worse(self, other: Self) -> Self {
        Self {
            availability: self.availability.worse(other.availability),
            most_pods: self.most_pods.max(other.most_pods),
            extra_pods: self.extra_pods.max(other.extra_pods),
            cpu: self.cpu.max(other.cpu),
            memory: self.memory.max(other.memory),
        }
    }
}

/// Raises each sample's `owed` to what is desired, but no higher than was once available: pods that
/// are on their way up are not missed until the end, when it is plain that they never came.
pub(super) fn reckon(samples: &mut [Sample]) {
    let mut reached = samples.first().map_or(0, |first| first.budget.desired);
    let mut is_starting = reached == 0;
    for sample in samples.iter_mut() {
        let desired = sample.budget.desired;
        let available = sample.all_available();
        reached = reached.max(available).min(desired).max(sample.owed);
        is_starting &= desired == 0 || available < desired;

        sample.owed = reached;
        sample.is_starting = is_starting;
    }

    if let Some(last) = samples.last_mut() {
        last.owed = last.owed.max(last.budget.desired);
    }
}

/// Keeps owing the pods that a write took away and an autoscaler had to bring back, as when an
/// apply resets `replicas`. `autoscaled` has the times at which one acted, in order.
pub(super) fn owe_overruled(samples: &mut [Sample], autoscaled: &[Millis]) {
    if autoscaled.is_empty() {
        return;
    }
    let is_autoscaled = |sample: &Sample| autoscaled.binary_search(&sample.at).is_ok();

    for drop in 1..samples.len() {
        let before = samples[drop - 1];
        let mut desired = samples[drop].budget.desired;
        if desired >= before.budget.desired || is_autoscaled(&samples[drop]) {
            continue;
        }

        let mut last_raise = drop;
        for (index, sample) in samples.iter().enumerate().skip(drop) {
            let is_raised = sample.budget.desired > desired && is_autoscaled(sample);
            let is_late = sample.at > samples[last_raise].at + OVERRULED_WITHIN;
            if is_late || (sample.budget.desired != desired && !is_raised) {
                break;
            }
            if is_raised {
                desired = sample.budget.desired;
                last_raise = index;
            }
        }

        for sample in &mut samples[drop..last_raise] {
            sample.owed = desired.min(before.all_available());
        }
    }
}
