//! A bounded number of copies of the machine, evenly spaced over a run.

use super::Machine;

const FIRST_INTERVAL_TICKS: u32 = 512;

pub struct Checkpoints {
    /// Oldest first. The first is from just before the script's first line.
    pub machines: Vec<Machine>,
    interval_ticks: u32,
    due_tick: u32,
}

impl Checkpoints {
    pub fn starting_with(machine: &Machine) -> Self {
        Self {
            machines: vec![machine.clone()],
            interval_ticks: FIRST_INTERVAL_TICKS,
            due_tick: machine.cluster.tick + FIRST_INTERVAL_TICKS,
        }
    }

    /// Keeps a copy if one is due. When there are too many, every second one goes and the interval doubles.
    pub fn offer(&mut self, machine: &Machine) {
        if machine.cluster.tick < self.due_tick {
            return;
        }

        if self.machines.len() >= most_checkpoints(machine) {
            let all = std::mem::take(&mut self.machines);
            self.machines = all.into_iter().step_by(2).collect();
            self.interval_ticks *= 2;
        }
        self.machines.push(machine.clone());
        self.due_tick += self.interval_ticks;
    }
}

/// Each checkpoint keeps its own copy of the pods that change after it, so a large cluster gets fewer:
/// 24 for 2,000 pods, and 5 for 10,000. A set weighs about as much as 8 pods.
fn most_checkpoints(machine: &Machine) -> usize {
    let weight = 1 + machine.cluster.pods.len() + 8 * machine.cluster.sets.len();
    (60_000 / weight).clamp(4, 24)
}
