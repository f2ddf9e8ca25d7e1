//! What happens on and to nodes: scheduling, the kubelet, probes, and node failure.

pub mod back_off;
mod container;
mod health;
pub mod inject;
pub mod kubelet;
pub mod lifecycle;
mod neighbours;
pub mod probe;
pub mod scheduler;
mod volumes;
