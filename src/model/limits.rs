//! What the playground refuses, so that no input can freeze a page. `docs/scenarios.md` lists these.

use super::time::{Millis, SECOND};

/// Of one scenario or manifest.
pub const TEXT_BYTES: usize = 8_000_000;
/// Levels of lists and maps in YAML.
pub const NESTING: usize = 100;
/// Bytes that aliases may add to one YAML document.
pub const ALIAS_BYTES: usize = 1_000_000;
/// Of one workload.
pub const REPLICAS: u32 = 10_000;
/// Room for the largest workload to surge by 100% while as many pods again terminate.
pub const LIVE_PODS: u32 = 30_000;
pub const NODES: usize = 1_000;
/// The length of a run.
pub const SIMULATED: Millis = 7 * 24 * 3600 * SECOND;
/// Entries in a run's journal.
pub const FACTS: usize = 1_000_000;
/// Units of work in a run.
pub const TICKS: u32 = 5_000_000;
pub const SCRIPT_LINES: usize = 20_000;
/// Of one command, once variables and `$(…)` are expanded.
pub const WORDS: usize = 100_000;
/// Bytes that setup and the script may write to variables and files in all.
pub const STORED_BYTES: usize = 32_000_000;
/// Bytes that a script's commands may print in all.
pub const OUTPUT_BYTES: usize = 256_000_000;
/// Of what a link holds, once it is unpacked.
pub const LINK_BYTES: usize = 1_000_000;
