//! What happens on and to nodes: scheduling, the kubelet, probes, and node failure.

mod container;
pub mod faults;
pub mod kubelet;
pub mod lifecycle;
mod neighbours;
pub mod probe;
pub mod scheduler;

pub use container::{next_pull, pull_attempts};
