//! Running a scenario to its end, and going back to any point of it.

use super::checkpoints::Checkpoints;
use super::machine::{Line, Machine, Pass};
use super::{Cut, Scenario};
use crate::api::manifest::Problem;
use crate::cluster::{Behaviours, Cluster};
use crate::controllers;
use crate::kubectl::shell::{self, Statement};
use crate::kubectl::{Env, Output, Toolbox};
use crate::model::{Entry, Millis, SECOND, limits};
use std::rc::Rc;

const MOST_PROBLEMS: usize = 100;

pub struct Run {
    pub scenario: Rc<Scenario>,
    /// Setup's facts too. Their times count from the cluster's birth.
    pub journal: Vec<Entry>,
    /// The time that people see as 0 s.
    pub origin: Millis,
    /// Where the script's facts begin.
    pub first_entry: usize,
    pub setup_lines: Vec<SetupLine>,
    /// The script's statements.
    pub statements: Rc<Vec<Statement>>,
    /// What each of those did. There are fewer if the run was cut.
    pub lines: Vec<Line>,
    /// The limit that ended the run early, if one did.
    pub cut_by: Option<Cut>,
    /// The machine at the end.
    pub last: Machine,
    checkpoints: Vec<Machine>,
}

/// A statement of setup, and what it did.
pub struct SetupLine {
    pub statement: Statement,
    pub line: Line,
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

/// A run in the making.
struct Recorder {
    machine: Machine,
    journal: Vec<Entry>,
    cut: Option<Cut>,
}

impl Recorder {
    fn new(scenario: &Scenario, toolbox: &'static Toolbox) -> Self {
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
    fn set_up(&mut self, scenario: &Scenario) -> Vec<SetupLine> {
        if scenario.setup.trim().is_empty() {
            return Vec::new();
        }
        let statements = self.load(&scenario.setup);
        let lines = self.play(&statements, None);

        let now = self.machine.cluster.now;
        let origin = (now + scenario.traffic.delay()).next_multiple_of(SECOND);
        let wait = self.load(&format!("sleep {}ms", origin - now));
        self.play(&wait, None);

        let pairs = statements.iter().cloned().zip(lines);
        pairs
            .map(|(statement, line)| SetupLine { statement, line })
            .collect()
    }

    fn load(&mut self, script: &str) -> Rc<Vec<Statement>> {
        let statements = Rc::new(shell::parse(script));
        self.machine.load(statements.clone());
        statements
    }

    /// Runs the loaded statements until the cluster settles or a limit is reached.
    fn play(
        &mut self,
        statements: &[Statement],
        mut checkpoints: Option<&mut Checkpoints>,
    ) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut printed_bytes = 0;
        let mut counted_lines = 0;

        while self.cut.is_none() && self.tick(&mut lines) {
            if let Some(checkpoints) = &mut checkpoints {
                checkpoints.offer(&self.machine);
            }
            // The last line may still be printing.
            while counted_lines + 1 < lines.len() {
                printed_bytes += lines[counted_lines].out.stdout.len();
                counted_lines += 1;
            }
            self.cut = self.limit_passed(printed_bytes);
        }

        let is_unfinished =
            self.machine.cluster.agenda.is_awaiting() || lines.len() < statements.len();
        if self.cut.is_none() && is_unfinished {
            self.cut = Some(Cut::SimulatedTime);
        }
        lines
    }

    fn tick(&mut self, lines: &mut Vec<Line>) -> bool {
        let mut pass = Pass::Recording(lines);
        let progressed = self.machine.tick(&self.journal, &mut pass);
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

impl Run {
    /// Runs setup and then the script, to the end.
    pub fn new(scenario: impl Into<Rc<Scenario>>, toolbox: &'static Toolbox) -> Self {
        let scenario: Rc<Scenario> = scenario.into();
        let mut recorder = Recorder::new(&scenario, toolbox);
        let setup_lines = recorder.set_up(&scenario);
        let origin = recorder.machine.cluster.now;
        let first_entry = recorder.journal.len();

        let statements = recorder.load(&scenario.script);
        let mut checkpoints = Checkpoints::starting_with(&recorder.machine);
        let lines = recorder.play(&statements, Some(&mut checkpoints));
        recorder.journal.shrink_to_fit();

        Self {
            scenario,
            journal: recorder.journal,
            origin,
            first_entry,
            setup_lines,
            statements,
            lines,
            cut_by: recorder.cut,
            last: recorder.machine,
            checkpoints: checkpoints.machines,
        }
    }

    /// The cluster at the end.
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
        let earlier = self.checkpoints.iter().chain(near).filter(is_before);
        let closest = earlier.max_by_key(|machine| machine.cluster.tick);

        let mut machine = closest.unwrap_or(self.start()).clone();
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
        let last_tick = match self.cut_by {
            Some(_) => point.tick.min(self.last.cluster.tick),
            None => point.tick,
        };
        let mut pass = Pass::Replaying {
            lines: &self.lines,
            until: point.time,
        };

        while machine.cluster.tick < last_tick && machine.tick(&self.journal, &mut pass) {
            if !each(machine) {
                break;
            }
        }
        machine.cluster.log.clear();
    }

    /// What each statement of setup and of the script did.
    pub fn all_lines(&self) -> impl Iterator<Item = &Line> {
        let of_setup = self.setup_lines.iter().map(|setup| &setup.line);
        of_setup.chain(&self.lines)
    }

    fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.all_lines().map(|line| &line.out)
    }

    /// What is wrong in the files that the run applied.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for problem in self.outputs().flat_map(|out| &out.problems) {
            if problems.len() < MOST_PROBLEMS && !problems.contains(problem) {
                problems.push(problem.clone());
            }
        }
        problems
    }

    /// A run that was cut counts as failed too.
    pub fn any_line_failed(&self) -> bool {
        self.cut_by.is_some() || self.outputs().any(|out| out.exit != 0)
    }

    /// Whether a line used a verb that the run's toolbox lacks.
    pub fn needs_full_toolbox(&self) -> bool {
        self.outputs().any(|out| out.needs_full_toolbox)
    }
}
