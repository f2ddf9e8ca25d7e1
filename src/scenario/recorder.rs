//! Plays a scenario for the first time, and keeps its facts.

use super::checkpoints::Checkpoints;
use super::machine::{Line, Machine, Pass, Transcript};
use super::run::SetupLine;
use super::{Cut, Scenario, horizon};
use crate::cluster::Behaviours;
use crate::controllers;
use crate::kubectl::shell::{self, Statement};
use crate::kubectl::{Env, Toolbox};
use crate::model::{Entry, Millis, SECOND, limits};
use std::rc::Rc;

/// A run in the making.
pub struct Recorder {
    pub machine: Machine,
    pub journal: Vec<Entry>,
    pub cut: Option<Cut>,
}

/// The run as it was when only reads kept it going.
struct Settled {
    machine: Machine,
    facts: usize,
}

impl Recorder {
    pub fn new(scenario: &Scenario, toolbox: &'static Toolbox) -> Self {
        let mut cluster = controllers::new_cluster(Rc::new(Behaviours {
            seed: scenario.seed.unwrap_or(0).into(),
            by_image: scenario.images.clone(),
            by_file: scenario.versions.clone(),
        }));
        for group in scenario.nodes.groups() {
            group.add_to(&mut cluster);
        }

        let env = Env {
            files: scenario.files.clone(),
            ..Env::default()
        };
        Self {
            machine: Machine::new(cluster, env, toolbox),
            journal: Vec::new(),
            cut: None,
        }
    }

    /// Runs setup, and then waits for the routes to catch up and for a whole second.
    pub fn set_up(&mut self, scenario: &Scenario) -> Vec<SetupLine> {
        if scenario.setup.trim().is_empty() {
            return Vec::new();
        }
        let statements = self.load(&scenario.setup);
        let (lines, env) = self.play(&statements, None);
        self.machine.env = env;

        let now = self.machine.cluster.now;
        let origin = (now + scenario.traffic.delay()).next_multiple_of(SECOND);
        let wait = self.load(&format!("sleep {}ms", origin - now));
        self.play(&wait, None);

        let pairs = statements.iter().cloned().zip(lines);
        pairs
            .map(|(statement, line)| SetupLine { statement, line })
            .collect()
    }

    pub fn load(&mut self, script: &str) -> Rc<Vec<Statement>> {
        let statements = Rc::new(shell::parse(script));
        self.machine.load(statements.clone());
        statements
    }

    /// Runs the loaded statements until the cluster settles or a limit is reached. Gives what
    /// they did, and the shell that they leave.
    ///
    /// A read that outlasts all else gets its answer, but the time that it took is taken back.
    pub fn play(
        &mut self,
        statements: &[Statement],
        mut checkpoints: Option<&mut Checkpoints>,
    ) -> (Vec<Line>, Env) {
        let mut transcript = Transcript::default();
        let mut settled = None;

        while self.cut.is_none() && self.tick(&mut Pass::Recording(&mut transcript)) {
            if let Some(checkpoints) = &mut checkpoints {
                checkpoints.offer(&self.machine);
            }
            if !self.machine.is_in_overtime {
                settled = None;
            } else if settled.is_none() {
                settled = Some(Settled {
                    machine: self.machine.clone(),
                    facts: self.journal.len(),
                });
            }
            self.cut = self.limit_passed(transcript.printed_bytes);
        }

        let env = self.machine.env.clone();
        if let Some(settled) = settled.filter(|_| self.machine.has_only_reads_left()) {
            self.machine = settled.machine;
            self.journal.truncate(settled.facts);
            self.cut.take_if(|cut| *cut != Cut::OutputBytes);
        }

        let is_unfinished =
            self.machine.cluster.agenda.is_awaiting() || transcript.lines.len() < statements.len();
        if self.cut.is_none() && is_unfinished {
            self.cut = Some(Cut::SimulatedTime);
        }
        (transcript.lines, env)
    }

    /// Goes on from a script that has been played to the end of the watch, and gives that time.
    pub fn watch(
        &mut self,
        lines: &[Line],
        first_entry: usize,
        origin: Millis,
        delay: Millis,
    ) -> Millis {
        let entries = &self.journal[first_entry..];
        let until = horizon::watched_until(&self.machine.cluster, entries, origin, delay)
            .max(self.machine.waited_until)
            .min(limits::SIMULATED);

        while self.cut.is_none() && self.tick(&mut Pass::Replaying { lines, until }) {
            self.cut = self.limit_passed(0);
        }
        if self.cut.is_some() {
            return self.machine.cluster.now;
        }

        // Only reads that failed can be later.
        let watched = self.journal.partition_point(|entry| entry.at <= until);
        self.journal.truncate(watched);
        until
    }

    fn tick(&mut self, pass: &mut Pass) -> bool {
        let progressed = self.machine.tick(&self.journal, pass);
        if progressed {
            self.journal.append(&mut self.machine.cluster.log);
        }
        progressed
    }

    fn limit_passed(&self, printed_bytes: usize) -> Option<Cut> {
        if self.journal.len() > limits::FACTS {
            Some(Cut::Facts)
        } else if self.machine.cluster.tick > limits::TICKS {
            Some(Cut::Ticks)
        } else if printed_bytes > limits::OUTPUT_BYTES {
            Some(Cut::OutputBytes)
        } else {
            None
        }
    }
}
