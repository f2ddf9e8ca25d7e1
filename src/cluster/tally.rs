//! Counters that follow pods as they come, change and go.

/// A set's pods. `ready` and `available` count active ones only.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub active: u32,
    pub ready: u32,
    pub available: u32,
    pub terminating: u32,
    pub terminating_ready: u32,
    pub terminating_available: u32,
}

/// Whether a pod is being counted in or out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Count {
    In,
    Out,
}

impl Count {
    pub fn apply(self, counter: &mut u32) {
        match self {
            Self::In => *counter += 1,
            Self::Out => {
                debug_assert!(*counter > 0, "a pod was counted out but never in");
                *counter = counter.saturating_sub(1);
            }
        }
    }

    pub fn apply_if(self, counts: bool, counter: &mut u32) {
        if counts {
            self.apply(counter);
        }
    }

    pub fn sign(self) -> i64 {
        match self {
            Self::In => 1,
            Self::Out => -1,
        }
    }
}
