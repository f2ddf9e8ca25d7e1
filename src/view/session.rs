//! One person's work: the scenario, the run on screen, the playhead, and what can be undone.

use super::undo::{Gesture, History};
use crate::api::SetKind;
use crate::api::manifest::Problem;
use crate::cluster::{Cluster, Set};
use crate::insight::{Analysis, Source, Story};
use crate::kubectl::Toolbox;
use crate::model::{Change, Fact, Millis, SECOND, SetId};
use crate::scenario::{Edit, EditError, Focus, Machine, Point, Run, Scenario};
use std::cell::RefCell;
use std::rc::Rc;

/// How far past a run's end the playhead may go.
const BEYOND_END: Millis = 60 * SECOND;
/// How long after a run's end a command that is typed there runs.
const PAUSE_AFTER_END: Millis = 2 * SECOND;

thread_local! {
    /// The scenario that was run last. It is noted before the run, in case that never returns.
    static LAST_RUN: RefCell<Rc<Scenario>> = RefCell::default();
}

/// The files and scripts of the last run, to hand back after a panic.
pub fn last_text() -> String {
    let scenario = LAST_RUN.with_borrow(Rc::clone);
    let files = scenario
        .files
        .iter()
        .map(|(name, file)| (name.as_str(), &file.text));
    let scripts = [("setup", &scenario.setup), ("script", &scenario.script)];
    files
        .chain(scripts)
        .map(|(name, text)| format!("# {name}\n{text}\n"))
        .collect()
}

fn analyse(scenario: Rc<Scenario>, toolbox: &'static Toolbox) -> Rc<Analysis> {
    LAST_RUN.set(scenario.clone());
    Rc::new(Analysis::new(scenario, toolbox))
}

pub struct Session {
    /// As it is written now, which may be ahead of the run.
    pub scenario: Rc<Scenario>,
    /// The run of `scenario`, good or not.
    pub latest: Rc<Analysis>,
    pub problems: Vec<Problem>,
    /// The scenario has new problems, so the run on screen is the last good one.
    pub stale: bool,
    pub moment: Rc<Moment>,
    /// From the step's own time up to the next one's.
    pub time: Millis,
    /// Counts the changes that may have renamed or renumbered things. Acting at the playhead is not one.
    pub rewrites: u32,
    pub history: History,
}

/// The cluster at one step.
pub struct Moment {
    pub story: Rc<Story>,
    pub step: usize,
    pub machine: Machine,
}

/// No command can be added, as the run on screen is not the scenario's.
#[derive(Debug, PartialEq)]
pub struct Stale;

impl Moment {
    /// A step past the last gives the last. `near` saves work if it is a little before the step.
    pub fn at(story: Rc<Story>, step: usize, near: Option<&Machine>) -> Rc<Self> {
        let step = step.min(story.steps.len() - 1);
        let machine = story.run().seek(story.steps[step].point(), near);
        Rc::new(Self {
            story,
            step,
            machine,
        })
    }
}

impl Session {
    pub fn new(scenario: Scenario, toolbox: &'static Toolbox, focus: Option<&Focus>) -> Self {
        let story = Rc::new(Story::new(analyse(scenario.into(), toolbox), focus));
        Self {
            scenario: story.run().scenario.clone(),

            latest: story.analysis.clone(),
            problems: story.run().problems(),
            stale: false,
            time: story.run().origin,
            moment: Moment::at(story, 0, None),
            rewrites: 0,
            history: History::default(),
        }
    }

    pub fn story(&self) -> &Rc<Story> {
        &self.moment.story
    }

    /// At the playhead.
    pub fn cluster(&self) -> &Cluster {
        &self.moment.machine.cluster
    }

    pub fn focus(&self) -> Option<&Focus> {
        self.story().focus.as_ref()
    }

    /// The workload on stage as it is at the playhead, unless it is yet to be created.
    pub fn workload(&self) -> Option<&Set> {
        self.cluster().sets.get(self.story().workload?.index())
    }

    /// The workload on stage as the run leaves it.
    pub fn final_workload(&self) -> Option<&Set> {
        Some(&self.story().run().cluster()[self.story().workload?])
    }

    pub fn is_at_end(&self) -> bool {
        self.moment.step + 1 == self.story().steps.len()
    }

    /// The playhead's time since the script began.
    pub fn elapsed(&self) -> Millis {
        self.time - self.story().run().origin
    }

    fn step_time(&self) -> Millis {
        self.story().steps[self.moment.step].at
    }

    pub fn go_to(&mut self, step: usize) {
        if step != self.moment.step {
            self.moment = Moment::at(self.story().clone(), step, Some(&self.moment.machine));
        }
        self.time = self.step_time();
    }

    pub fn seek(&mut self, time: Millis) {
        self.go_to(self.story().step_at(time));
        self.time = time.min(self.story().end() + BEYOND_END).max(self.time);
    }

    pub fn show_workload(&mut self, workload: SetId) {
        let focus = Focus::of(&self.scenario, &self.story().run().cluster()[workload]);
        self.show(Rc::new(Story::new(
            self.story().analysis.clone(),
            Some(&focus),
        )));
    }

    /// Where the cluster stands for the terminal, which also sees what is not on stage.
    pub fn present(&self) -> Point {
        let step = self.story().steps[self.moment.step];
        if self.time > step.at {
            Point::at(self.time)
        } else {
            step.point()
        }
    }

    /// Keeps the playhead's place: its time, and its position among the steps of that instant.
    fn show(&mut self, story: Rc<Story>) {
        let time = story.run().origin + self.elapsed();
        let is_past_the_instant =
            self.time > self.step_time() || self.is_at_end() && self.moment.step > 0;

        let mut step = story.step_at(time);
        if !is_past_the_instant {
            let first_before = self
                .story()
                .steps
                .partition_point(|step| step.at < self.time);
            let first_now = story.steps.partition_point(|step| step.at < time);
            step = step.min(first_now + self.moment.step - first_before);
        }

        self.time = if step + 1 == story.steps.len() {
            story.steps[step].at
        } else {
            time
        };
        self.moment = Moment::at(story, step, None);
    }

    /// Makes a change that can be undone.
    pub fn change(&mut self, scenario: Scenario, gesture: Gesture) {
        if scenario != *self.scenario {
            self.history.note(&self.scenario, gesture);
            self.load(Rc::new(scenario));
        }
    }

    fn load(&mut self, scenario: Rc<Scenario>) {
        self.latest = analyse(scenario.clone(), self.story().run().last.toolbox);
        self.scenario = scenario;
        self.problems = self.latest.run.problems();
        self.rewrites += 1;

        // A problem that the run on screen has too is no new one.
        let known = self.story().run().problems();
        let is_known = |problem: &Problem| known.iter().any(|old| old.is_same_as(problem));
        self.stale = !self.problems.iter().all(is_known);
        if !self.stale {
            self.show(Rc::new(Story::new(self.latest.clone(), self.focus())));
        }
    }

    pub fn edit(&mut self, edits: &[Edit], gesture: Gesture) -> Result<(), EditError> {
        // Edits of the cluster need no workload, and the others then say that no file holds it.
        let nobody = Focus::named(
            &self.scenario,
            SetKind::Deployment,
            "default",
            "this workload",
        );
        let edited = self
            .scenario
            .with_edits(self.focus().unwrap_or(&nobody), edits)?;
        self.change(edited, gesture);
        Ok(())
    }

    pub fn undo(&mut self) {
        if let Some(earlier) = self.history.undo(&self.scenario) {
            self.load(earlier);
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.history.redo(&self.scenario) {
            self.load(later);
        }
    }

    /// Takes back the line that was just added, as if it had never been.
    pub fn retract(&mut self) {
        if let Some(earlier) = self.history.take_back() {
            self.load(earlier);
            self.rewrites -= 1;
        }
    }

    /// When a command typed now runs: on a whole second, and a little after a run that has ended.
    pub fn action_time(&self) -> Millis {
        let at = self.step_time();
        if self.is_at_end() && self.moment.step > 0 && self.time == at {
            at.next_multiple_of(SECOND) + PAUSE_AFTER_END
        } else {
            at.max(self.time / SECOND * SECOND)
        }
    }

    /// Adds a line to the script at the playhead, and goes to its step.
    /// Gives the line's index, or `None` if it brought a problem and the run on screen does not have it.
    pub fn act(&mut self, command: &str) -> Result<Option<usize>, Stale> {
        if self.stale {
            return Err(Stale);
        }
        let time = self.action_time();
        let before = self.story().clone();
        self.change(before.run().with_command(time, command), Gesture::Single);
        if self.stale {
            return Ok(None);
        }
        self.rewrites -= 1;

        let line = added_line(before.run(), self.story().run());
        if let Some(workload) = line.and_then(|line| changed_offstage(self.story(), line)) {
            self.show_workload(workload);
        }
        match line.and_then(|line| step_of_line(self.story(), line)) {
            Some(step) => self.go_to(step),
            None => self.seek(time),
        }
        Ok(line)
    }
}

/// The first statement that differs between two scripts, apart from the sleeps that lead up to it.
fn added_line(before: &Run, after: &Run) -> Option<usize> {
    let pairs = before.statements.iter().zip(after.statements.iter());
    let shared = pairs.take_while(|(old, new)| old.text == new.text).count();
    (shared..after.lines.len()).find(|line| after.statements[*line].plain_sleep().is_none())
}

fn is_line(fact: &Fact, wanted: usize) -> bool {
    matches!(fact, Fact::Command { line, .. } if *line as usize == wanted)
}

fn step_of_line(story: &Story, line: usize) -> Option<usize> {
    let journal = &story.run().journal;
    story.steps.iter().position(
        |step| matches!(step.source, Source::Fact(index) if is_line(&journal[index].fact, line)),
    )
}

/// The workload that a line changed, unless it also changed one that is on stage.
fn changed_offstage(story: &Story, line: usize) -> Option<SetId> {
    let entries = story.run().entries();
    let tick = entries
        .iter()
        .find(|entry| is_line(&entry.fact, line))?
        .tick;
    let caused = entries.iter().filter(|entry| entry.tick == tick);
    let changed: Vec<SetId> = caused
        .filter_map(|entry| match entry.fact {
            Fact::Wrote { set, change, .. } if change != Change::Unchanged => set,
            _ => None,
        })
        .collect();

    if changed.iter().any(|set| story.stage.contains(set)) {
        return None;
    }
    changed
        .into_iter()
        .find(|set| story.analysis.workloads.contains(set))
}
