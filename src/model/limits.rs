//! What the playground refuses, so that no input can freeze a page. `docs/scenarios.md` lists these.

use super::time::{Millis, SECOND};

pub const TEXT_BYTES: usize = 8_000_000;
pub const NESTING: usize = 100;
/// Bytes that aliases may add to one YAML document.
pub const ALIAS_BYTES: usize = 1_000_000;
pub const REPLICAS: u32 = 10_000;
/// Room for the largest workload to surge by 100% while as many pods again terminate.
pub const LIVE_PODS: u32 = 30_000;
pub const NODES: usize = 1_000;
pub const SIMULATED: Millis = 7 * 24 * 3600 * SECOND;
pub const FACTS: usize = 1_000_000;
pub const TICKS: u32 = 5_000_000;
pub const SCRIPT_LINES: usize = 20_000;
/// Bytes that a script's commands may print in all.
pub const OUTPUT_BYTES: usize = 256_000_000;
pub const LINK_BYTES: usize = 1_000_000;
