//! One person's work: the scenario, the run on screen, the playhead, and what can be undone.

use crate::api::manifest::Problem;
use crate::cluster::Cluster;
use crate::insight::{Analysis, Source, Story};
use crate::kubectl::Toolbox;
use crate::model::{Change, Fact, Millis, SECOND, SetId};
use crate::scenario::{Edit, Focus, Machine, Point, Scenario};
use std::cell::RefCell;
use std::rc::Rc;

const MOST_UNDOS: usize = 200;

thread_local! {
    /// The scenario that was run last. It is noted before the run, in case that never returns.
    static LAST_RUN: RefCell<Rc<Scenario>> = RefCell::default();
}

pub fn last_text() -> String {
    let scenario = LAST_RUN.with_borrow(Rc::clone);
    let files = scenario
        .files
        .iter()
        .map(|(name, file)| (name.as_str(), &file.text));
    files
        .chain([("setup", &scenario.setup), ("script", &scenario.script)])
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
    /// Its run, good or not.
    pub latest: Rc<Analysis>,
    pub problems: Vec<Problem>,
    /// The scenario has problems, so the run on screen is the last good one.
    pub stale: bool,
    pub moment: Rc<Moment>,
    /// From the step's own time up to the next one's.
    pub time: Millis,
    /// Counts the changes that may have renamed or renumbered things. Acting at the playhead is not one.
    pub rewrites: u32,
    undone: Vec<Rc<Scenario>>,
    done: Vec<Rc<Scenario>>,
    /// What made the last change. Further changes from it, such as typing, are undone together.
    last_source: String,
}

/// The cluster at one step.
pub struct Moment {
    pub story: Rc<Story>,
    pub step: usize,
    pub machine: Machine,
}

impl Moment {
    pub fn at(story: Rc<Story>, step: usize, near: Option<&Machine>) -> Rc<Self> {
        let step = step.min(story.steps.len() - 1);
        Rc::new(Self {
            machine: story.run().seek(story.steps[step].point(), near),
            story,
            step,
        })
    }
}

impl Session {
    pub fn new(scenario: Scenario, toolbox: &'static Toolbox, focus: Option<&Focus>) -> Self {
        let story = Rc::new(Story::new(analyse(scenario.into(), toolbox), focus));
        let (scenario, problems, time) = (
            story.run().scenario.clone(),
            story.run().problems(),
            story.run().origin,
        );
        Self {
            scenario,
            latest: story.analysis.clone(),
            problems,
            stale: false,
            moment: Moment::at(story, 0, None),
            time,
            rewrites: 0,
            undone: Vec::new(),
            done: Vec::new(),
            last_source: String::new(),
        }
    }

    pub fn story(&self) -> &Rc<Story> {
        &self.moment.story
    }

    pub fn cluster(&self) -> &Cluster {
        &self.moment.machine.cluster
    }

    pub fn focus(&self) -> Option<&Focus> {
        self.story().focus.as_ref()
    }

    pub fn is_at_end(&self) -> bool {
        self.moment.step + 1 == self.story().steps.len()
    }

    /// The playhead's time since the script began.
    pub fn elapsed(&self) -> Millis {
        self.time - self.story().run().origin
    }

    pub fn go_to(&mut self, step: usize) {
        if step != self.moment.step {
            self.moment = Moment::at(self.story().clone(), step, Some(&self.moment.machine));
        }
        self.time = self.story().steps[self.moment.step].at;
    }

    pub fn seek(&mut self, time: Millis) {
        self.go_to(self.story().step_at(time));
        self.time = time.clamp(self.time, self.time.max(self.story().end() + 60 * SECOND));
    }

    pub fn show_workload(&mut self, workload: SetId) {
        let focus = Focus::of(&self.scenario, &self.story().run().cluster()[workload]);
        self.show(Rc::new(Story::new(
            self.story().analysis.clone(),
            Some(&focus),
        )));
    }

    /// The workload that a line changed, unless it also changed one that is on stage.
    fn changed_offstage(&self, line: usize) -> Option<SetId> {
        let (story, facts) = (self.story(), self.story().run().entries());
        let tick = facts
            .iter()
            .find(|entry| matches!(entry.fact, Fact::Command { line: own, .. } if own as usize == line))?
            .tick;
        let mut changed = None;
        for entry in facts.iter().filter(|entry| entry.tick == tick) {
            match entry.fact {
                Fact::Wrote {
                    change: Change::Unchanged,
                    ..
                } => {}
                Fact::Wrote { set: Some(set), .. } if story.stage.contains(&set) => return None,
                Fact::Wrote { set: Some(set), .. } if story.analysis.workloads.contains(&set) => {
                    changed = changed.or(Some(set))
                }
                _ => {}
            }
        }
        changed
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
        let (old, step) = (&self.story().steps, self.moment.step);
        let time = story.run().origin + self.elapsed();
        let within = if self.time > old[step].at || self.is_at_end() && step > 0 {
            usize::MAX
        } else {
            step - old.partition_point(|other| other.at < self.time)
        };
        let step = story
            .steps
            .partition_point(|step| step.at < time)
            .saturating_add(within)
            .min(story.step_at(time));
        self.time = if step + 1 == story.steps.len() {
            story.steps[step].at
        } else {
            time
        };
        self.moment = Moment::at(story, step, None);
    }

    /// Makes a change that can be undone. `source` names the control; an empty one never merges with the last.
    pub fn change(&mut self, scenario: Scenario, source: &str) {
        if scenario == *self.scenario {
            return;
        } else if source.is_empty() || source != self.last_source {
            self.done.push(self.scenario.clone());
            self.done
                .drain(..self.done.len().saturating_sub(MOST_UNDOS));
        }
        (self.last_source, self.undone) = (source.to_owned(), Vec::new());
        self.load(Rc::new(scenario));
    }

    fn load(&mut self, scenario: Rc<Scenario>) {
        self.latest = analyse(scenario.clone(), self.story().run().last.toolbox);
        let known = self.story().run().problems();
        (self.scenario, self.problems) = (scenario, self.latest.run.problems());
        self.stale = self
            .problems
            .iter()
            .any(|problem| !known.iter().any(|old| old.message == problem.message));
        self.rewrites += 1;
        if !self.stale {
            self.show(Rc::new(Story::new(self.latest.clone(), self.focus())));
        }
    }

    pub fn edit(&mut self, edits: &[Edit], source: &str) -> Result<(), String> {
        let nobody = Focus::named(
            &self.scenario,
            crate::api::SetKind::Deployment,
            "default",
            "this workload",
        );
        self.change(
            self.scenario
                .edited(self.focus().unwrap_or(&nobody), edits)?,
            source,
        );
        Ok(())
    }

    pub fn can_undo(&self) -> (bool, bool) {
        (!self.done.is_empty(), !self.undone.is_empty())
    }

    pub fn undo(&mut self, redo: bool) {
        let (from, to) = if redo {
            (&mut self.undone, &mut self.done)
        } else {
            (&mut self.done, &mut self.undone)
        };
        if let Some(scenario) = from.pop() {
            to.push(self.scenario.clone());
            self.last_source.clear();
            self.load(scenario);
        }
    }

    /// Takes back the line that was just added, as if it had never been.
    pub fn retract(&mut self) {
        let rewrites = self.rewrites;
        self.undo(false);
        (self.undone, self.rewrites) = (Vec::new(), rewrites);
    }

    /// When a command typed now runs: on a whole second, and a little after a run that has ended.
    pub fn action_time(&self) -> Millis {
        let at = self.story().steps[self.moment.step].at;
        match self.is_at_end() && self.moment.step > 0 && self.time == at {
            true => at.next_multiple_of(SECOND) + 2 * SECOND,
            false => at.max(self.time / SECOND * SECOND),
        }
    }

    /// Adds a line to the script at the playhead, and goes to its step. Gives the line's index.
    pub fn act(&mut self, command: &str) -> Result<Option<usize>, String> {
        if self.stale {
            return Err("Mend the manifest first: the run on screen is out of date.".to_owned());
        }
        let (time, rewrites) = (self.action_time(), self.rewrites);
        self.change(self.story().run().with_command(time, command), "");
        if self.stale {
            return Ok(None);
        }
        self.rewrites = rewrites;
        let (story, first_line) = (
            self.story().clone(),
            command
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end_matches([' ', '&']),
        );
        let run = story.run();
        let line = (0..run.lines.len()).rfind(|line| {
            run.lines[*line].started <= time && run.statements[*line].text.contains(first_line)
        });
        let is_its_step = |source| matches!(source, Source::Fact(index) if matches!(run.journal[index].fact, Fact::Command { line: own, .. } if Some(own as usize) == line));
        if let Some(workload) = line.and_then(|line| self.changed_offstage(line)) {
            self.show_workload(workload);
        }
        match self
            .story()
            .steps
            .iter()
            .position(|step| is_its_step(step.source))
        {
            Some(step) => self.go_to(step),
            None => self.seek(time),
        }
        Ok(line)
    }

    /// How long playback stays on this step at normal speed, in milliseconds of real time.
    pub fn dwell(&self) -> f64 {
        let (steps, step) = (&self.story().steps, self.moment.step);
        let gap = steps
            .get(step + 1)
            .map_or(0, |next| next.at - steps[step].at);
        let natural = if step == 0 {
            700.0
        } else {
            1500.0 + gap.min(10 * SECOND) as f64 / 10.0
        };
        // A long run hurries, so that it still plays in about two minutes.
        (natural * (70.0 / steps.len() as f64).min(1.0)).max(16.0)
    }
}
