//! Running a scenario to its end, and going back to any point of it.

use super::checkpoints::Checkpoints;
use super::machine::{Line, Machine, Pass};
use super::recorder::Recorder;
use super::{Cut, Scenario};
use crate::api::manifest::Problem;
use crate::cluster::Cluster;
use crate::kubectl::shell::Statement;
use crate::kubectl::{Output, Toolbox};
use crate::model::{Entry, Millis};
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
    watched_until: Millis,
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
        let (lines, env) = recorder.play(&statements, Some(&mut checkpoints));
        let watched_until = recorder.watch(&lines, first_entry, origin, scenario.traffic.delay());
        recorder.machine.env = env;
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
            watched_until,
            checkpoints: checkpoints.machines,
        }
    }

    /// The cluster at the end.
    pub fn cluster(&self) -> &Cluster {
        &self.last.cluster
    }

    /// When the cluster last did any work.
    pub fn end(&self) -> Millis {
        self.last.cluster.now
    }

    /// The end of all that is counted. No command that only reads can move it.
    pub fn watched_until(&self) -> Millis {
        self.watched_until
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
        machine.preview_statuses();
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
