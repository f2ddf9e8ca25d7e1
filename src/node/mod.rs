//! What happens on and to nodes: scheduling, the kubelet, probes, and node failure.

pub mod back_off;
mod container;
pub mod faults;
mod health;
pub mod inject;
pub mod kubelet;
pub mod lifecycle;
mod neighbours;
pub mod probe;
pub mod scheduler;
mod volumes;

// SHIM: use `back_off::failed_pulls`.
pub fn pull_attempts(first_failure: u64, pull: u64, now: u64) -> (u32, u64, u64) {
    let pulls = back_off::failed_pulls(first_failure, pull, now);
    (pulls.count, pulls.latest, pulls.next_try)
}
