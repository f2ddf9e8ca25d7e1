//! Running a scenario to its end, and going back to any point of it.

use super::machine::{Line, Lines, Machine};
use super::{Cut, Scenario, nodes};
use crate::api::manifest::Problem;
use crate::cluster::{Behaviours, Cluster};
use crate::kubectl::shell::{self, Statement};
use crate::kubectl::{Env, Toolbox};
use crate::model::{Entry, Millis, SECOND, limits};
use std::rc::Rc;

/// Each checkpoint keeps its own copy of the pods that change after it, so a large cluster gets fewer.
fn most_checkpoints(cluster: &Cluster) -> usize {
    (60_000 / (1 + cluster.pods.len() + 8 * cluster.sets.len())).clamp(4, 24)
}

pub struct Run {
    pub scenario: Rc<Scenario>,
    /// Setup's facts too. Their times count from the cluster's birth; `origin` is what people see as 0 s.
    pub journal: Vec<Entry>,
    pub origin: Millis,
    /// Where the script's facts begin.
    pub first_entry: usize,
    pub setup: Vec<(Statement, Line)>,
    pub statements: Rc<Vec<Statement>>,
    pub lines: Vec<Line>,
    /// The limit that ended the run early, if one did.
    pub cut_by: Option<Cut>,
    // SHIM: use Run::cut_by
    pub cut: Option<String>,
    pub last: Machine,
    checkpoints: Vec<Machine>,
}

/// A place in a run: no later than a tick, and no later than a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub tick: u32,
    pub time: Millis,
}

impl Point {
    /// Once everything at this time has happened.
    pub fn at(time: Millis) -> Self {
        Self {
            tick: u32::MAX,
            time,
        }
    }
}

impl Run {
    pub fn new(scenario: impl Into<Rc<Scenario>>, toolbox: &'static Toolbox) -> Self {
        let scenario: Rc<Scenario> = scenario.into();
        let behaviours = Behaviours {
            seed: scenario.seed.unwrap_or(0).into(),
            by_image: scenario.images.clone(),
            by_file: scenario.versions.clone(),
        };
        let mut cluster = Cluster::new(Rc::new(behaviours));
        nodes::create(&mut cluster, &scenario.nodes);
        let env = Env {
            files: scenario.files.clone(),
            ..Env::default()
        };
        let (last, journal) = (Machine::new(cluster, env, toolbox), Vec::new());
        let (setup, statements, lines) = (Vec::new(), Rc::default(), Vec::new());
        let mut run = Self {
            scenario,
            journal,
            origin: 0,
            first_entry: 0,
            setup,
            statements,
            lines,
            cut: None,
            cut_by: None,
            last,
            checkpoints: Vec::new(),
        };
        if !run.scenario.setup.trim().is_empty() {
            run.set_up();
        }
        (run.origin, run.first_entry) = (run.last.cluster.now, run.journal.len());
        run.play(&run.scenario.clone().script, true);
        run.cut = run.cut_by.map(|cut| cut.to_string());
        run.journal.shrink_to_fit();
        run
    }

    fn set_up(&mut self) {
        self.play(&self.scenario.clone().setup, false);
        // Then the routes catch up.
        let (now, delay) = (self.last.cluster.now, self.scenario.traffic.delay());
        self.setup = self
            .statements
            .iter()
            .cloned()
            .zip(std::mem::take(&mut self.lines))
            .collect();
        self.play(
            &format!("sleep {}ms", (now + delay).next_multiple_of(SECOND) - now),
            false,
        );
        self.lines.clear();
    }

    fn play(&mut self, script: &str, keeps_checkpoints: bool) {
        self.statements = Rc::new(shell::parse(script));
        self.last.load(self.statements.clone());
        let (mut interval, mut due, mut printed, mut counted) = (512, self.last.cluster.tick, 0, 0);
        loop {
            if keeps_checkpoints && self.last.cluster.tick >= due {
                if self.checkpoints.len() >= most_checkpoints(&self.last.cluster) {
                    let mut keep = false;
                    self.checkpoints.retain(|_| (keep = !keep, keep).1);
                    interval *= 2;
                }
                self.checkpoints.push(self.last.clone());
                due += interval;
            }
            if self.cut_by.is_some()
                || !self.last.tick(
                    &self.journal,
                    &mut Lines::Recording(&mut self.lines),
                    limits::SIMULATED,
                    false,
                )
            {
                break;
            }
            self.journal.append(&mut self.last.cluster.log);
            while counted + 1 < self.lines.len() {
                (printed, counted) = (printed + self.lines[counted].out.stdout.len(), counted + 1);
            }
            self.cut_by = match () {
                _ if self.journal.len() > limits::FACTS => Some(Cut::Facts),
                _ if self.last.cluster.tick > limits::TICKS => Some(Cut::Ticks),
                _ if printed > limits::OUTPUT_BYTES => Some(Cut::OutputBytes),
                _ => None,
            };
        }
        if self.cut_by.is_none()
            && (self.last.cluster.agenda.is_awaiting() || self.lines.len() < self.statements.len())
        {
            self.cut_by = Some(Cut::SimulatedTime);
        }
    }

    pub fn cluster(&self) -> &Cluster {
        &self.last.cluster
    }

    pub fn end(&self) -> Millis {
        self.last.cluster.now
    }

    /// The facts after setup.
    pub fn entries(&self) -> &[Entry] {
        &self.journal[self.first_entry..]
    }

    /// The machine just before the script's first line.
    pub fn start(&self) -> &Machine {
        &self.checkpoints[0]
    }

    /// The machine at a point. `near` is used if it is the closest one before it.
    pub fn seek(&self, point: Point, near: Option<&Machine>) -> Machine {
        let is_before = |machine: &&Machine| {
            machine.cluster.tick <= point.tick && machine.cluster.now <= point.time
        };
        let from = self
            .checkpoints
            .iter()
            .chain(near)
            .filter(is_before)
            .max_by_key(|machine| machine.cluster.tick);
        let mut machine = from.unwrap_or(self.start()).clone();
        self.advance(&mut machine, point, &mut |_| true);
        machine
    }

    /// Moves a machine of this run forward, calling `each` after every unit of work until it gives false.
    pub fn advance(
        &self,
        machine: &mut Machine,
        point: Point,
        each: &mut dyn FnMut(&mut Machine) -> bool,
    ) {
        let last_tick = if self.cut_by.is_some() {
            point.tick.min(self.last.cluster.tick)
        } else {
            point.tick
        };
        while machine.cluster.tick < last_tick
            && machine.tick(
                &self.journal,
                &mut Lines::Replaying(&self.lines),
                point.time,
                true,
            )
            && each(machine)
        {}
        machine.cluster.log.clear();
    }

    fn outputs(&self) -> impl Iterator<Item = &crate::kubectl::Output> {
        self.setup
            .iter()
            .map(|(_, line)| line)
            .chain(&self.lines)
            .map(|line| &line.out)
    }

    /// What is wrong in the files that the run applied.
    pub fn problems(&self) -> Vec<Problem> {
        let mut all: Vec<Problem> = Vec::new();
        for problem in self.outputs().flat_map(|out| &out.problems) {
            all.extend((all.len() < 100 && !all.contains(problem)).then(|| problem.clone()));
        }
        all
    }

    pub fn any_line_failed(&self) -> bool {
        self.cut_by.is_some() || self.outputs().any(|out| out.exit != 0)
    }

    pub fn needs_full_toolbox(&self) -> bool {
        self.outputs().any(|out| out.needs_full_toolbox)
    }
}
