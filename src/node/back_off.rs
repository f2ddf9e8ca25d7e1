//! How long the kubelet waits before it tries a container or an image again.

use crate::model::{Millis, SECOND};

const FIRST: Millis = 10 * SECOND;
const LONGEST: Millis = 300 * SECOND;
/// A container that ran for longer than this starts again with no back-off.
pub(super) const RESET_AFTER: Millis = 600 * SECOND;

/// The wait that follows `wait`: 10 s, doubling up to 5 minutes.
pub(super) fn after(wait: Millis) -> Millis {
    (2 * wait).clamp(FIRST, LONGEST)
}

/// The attempts so far to pull an image that does not exist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FailedPulls {
    pub count: u32,
    /// When the last of them failed.
    pub latest: Millis,
    pub next_try: Millis,
}

/// Each attempt takes `pull`. With 3 s and a first failure at 3 s, the next fail at 16 s and 39 s.
pub fn failed_pulls(first_failure: Millis, pull: Millis, now: Millis) -> FailedPulls {
    let mut count = 1;
    let mut latest = first_failure;
    let mut wait = FIRST;
    while latest + wait + pull <= now {
        count += 1;
        latest += wait + pull;
        wait = after(wait);
    }
    FailedPulls {
        count,
        latest,
        next_try: latest + wait,
    }
}
