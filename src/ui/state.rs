//! All that the interface holds, and the changes that more than one part makes to it.

use super::parts::chart::Plot;
use super::player::Player;
use crate::insight::lesson::Lesson;
use crate::insight::mend::{Finding, Mend};
use crate::insight::{Story, Summary};
use crate::scenario::{Edit, Scenario};
use crate::view::Session;
use crate::view::chart::Subject;
use crate::view::stage::Hit;
use crate::view::terminal::Terminal;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub struct State {
    pub session: Session,
    pub player: Player,
    pub terminal: Terminal,
    pub choices: Choices,
    pub progress: Progress,
    /// A line for the person: the command that a button ran, or why something could not be done.
    pub notice: Option<(bool, String)>,
    derived: RefCell<Rc<Derived>>,
    pub page: super::page::Page,
}

/// Which tabs, panels and options are open.
#[derive(Default)]
pub struct Choices {
    pub file: Option<String>,
    pub panel: Option<&'static str>,
    pub by_node: bool,
    pub more_faults: bool,
    pub charts_requests: bool,
    pub selected: Option<Hit>,
    pub open_finding: Option<&'static str>,
    pub compared: [Option<u32>; 2],
    pub rolling_back: Option<u32>,
    pub scaling: bool,
    pub large_terminal: bool,
    /// Escape was the last key in the editor, so Tab leaves it.
    pub escaped: bool,
    pub recalled: usize,
    pub completions: Vec<String>,
    /// A text that the browser refused to copy.
    pub uncopied: Option<String>,
    /// Share sends the scenario with nothing left out.
    pub shares_as_written: bool,
}

/// How far through a lesson the person is.
#[derive(Default)]
pub struct Progress {
    /// Playback pauses at the lesson's beats.
    pub guided: bool,
    /// The option picked, and the right one at that time.
    pub prediction: Option<(usize, Option<usize>)>,
    pub has_watched: bool,
    pub hints: usize,
    pub solved: bool,
}

/// What is worked out at most once for each run.
pub struct Derived {
    pub story: Rc<Story>,
    summaries: OnceCell<Vec<Summary>>,
    beats: OnceCell<Vec<(usize, String)>>,
    findings: OnceCell<Vec<Finding>>,
    plots: [OnceCell<Rc<Plot>>; 2],
    mends: RefCell<Vec<(Finding, Rc<[Mend]>)>>,
}

impl Derived {
    fn new(story: &Rc<Story>) -> Rc<Self> {
        Rc::new(Self {
            story: story.clone(),
            summaries: OnceCell::new(),
            beats: OnceCell::new(),
            findings: OnceCell::new(),
            plots: Default::default(),
            mends: RefCell::default(),
        })
    }

    /// For the workloads on stage.
    pub fn summaries(&self) -> &[Summary] {
        self.summaries.get_or_init(|| {
            self.story
                .stage
                .iter()
                .map(|workload| self.story.analysis.summary(*workload))
                .collect()
        })
    }

    pub fn plot(&self, subject: Subject) -> Rc<Plot> {
        self.plots[subject as usize]
            .get_or_init(|| Plot::of(&self.story, subject))
            .clone()
    }

    pub fn beats(&self) -> &[(usize, String)] {
        let beats = || {
            Lesson::of(&self.story.run().scenario)
                .map(|lesson| lesson.beats(&self.story))
                .unwrap_or_default()
        };
        self.beats.get_or_init(|| {
            beats()
                .into_iter()
                .map(|(step, text)| (step, self.story.fill(text)))
                .collect()
        })
    }

    pub fn findings(&self) -> &[Finding] {
        let (analysis, workload) = (&self.story.analysis, self.story.workload);
        self.findings.get_or_init(|| {
            workload
                .into_iter()
                .flat_map(|workload| {
                    analysis
                        .findings(workload)
                        .into_iter()
                        .chain(crate::insight::check::traps(analysis, workload))
                })
                .collect()
        })
    }

    pub fn mends(&self, finding: &Finding) -> Rc<[Mend]> {
        let mut tried = self.mends.borrow_mut();
        let known = tried
            .iter()
            .find(|(other, _)| other.candidates == finding.candidates)
            .map(|(_, mends)| mends.clone());
        known.unwrap_or_else(|| {
            let mends: Rc<[Mend]> = self
                .story
                .workload
                .map(|workload| self.story.analysis.mends(workload, finding))
                .unwrap_or_default()
                .into();
            tried.push((finding.clone(), mends.clone()));
            mends
        })
    }
}

impl State {
    pub fn new(session: Session) -> Self {
        let derived = Derived::new(session.story()).into();
        let (player, terminal, choices, progress, page) = Default::default();
        Self {
            session,
            player,
            terminal,
            choices,
            progress,
            notice: None,
            derived,
            page,
        }
    }

    /// Starts afresh with another session.
    pub fn open(&mut self, session: Session) {
        (self.session, self.notice) = (session, None);
        (self.terminal, self.choices, self.progress) = Default::default();
        (self.player.playing, self.player.ran_out) = (false, false);
        self.player.begin_step();
    }

    pub fn derived(&self) -> Rc<Derived> {
        let mut derived = self.derived.borrow_mut();
        if !Rc::ptr_eq(&derived.story, self.session.story()) {
            *derived = Derived::new(self.session.story());
        }
        derived.clone()
    }

    pub fn lesson(&self) -> Option<Lesson<'_>> {
        Lesson::of(&self.session.scenario)
    }

    /// A lesson keeps the ending back until the person has seen it happen.
    pub fn hides_future(&self) -> bool {
        self.progress.guided && !self.progress.has_watched
    }

    /// An incident is for the person to diagnose.
    pub fn hides_causes(&self) -> bool {
        self.lesson()
            .is_some_and(|lesson| lesson.0["incident"] == true)
            && !self.progress.solved
    }

    pub fn fail(&mut self, cause: String) {
        self.notice = Some((true, cause));
    }

    pub fn go_to(&mut self, step: usize) {
        self.session.go_to(step);
        (self.player.playing, self.player.ran_out) = (false, false);
        self.player.begin_step();
    }

    pub fn step_by(&mut self, steps: isize) {
        self.go_to(self.session.moment.step.saturating_add_signed(steps));
    }

    pub fn play(&mut self) {
        if self.session.is_at_end() {
            self.go_to(0);
        }
        self.player.playing = true;
    }

    pub fn toggle(&mut self) {
        if self.player.playing {
            self.player.playing = false
        } else {
            self.play()
        }
    }

    /// The step's time on screen is up.
    pub fn advance(&mut self) {
        let (step, was_at_end) = (self.session.moment.step, self.session.is_at_end());
        let next = step + self.player.stride(&self.session);
        let beat = self
            .derived()
            .beats()
            .iter()
            .map(|(at, _)| *at)
            .filter(|at| self.hides_future() && (step + 1..=next).contains(at))
            .min();
        self.go_to(if was_at_end && self.player.looping {
            0
        } else {
            beat.unwrap_or(next)
        });
        self.player.ran_out = self.session.is_at_end() && !self.player.looping;
        self.player.playing = beat.is_none() && !self.player.ran_out;
    }

    fn carry_on(&mut self) {
        self.notice = None;
        self.player.playing |= self.player.ran_out && !self.session.is_at_end();
    }

    pub fn change(&mut self, scenario: Scenario, source: &str) {
        self.session.change(scenario, source);
        self.carry_on();
    }

    /// Takes a mend or a solution, and plays on to show its effect.
    pub fn try_out(&mut self, scenario: Scenario) {
        self.change(scenario, "");
        self.player.playing = !self.session.is_at_end();
    }

    pub fn amend(&mut self, amend: &dyn Fn(&mut Scenario)) {
        let mut scenario = Scenario::clone(&self.session.scenario);
        amend(&mut scenario);
        match scenario.check() {
            Ok(()) => self.change(scenario, ""),
            Err((path, cause)) => self.fail(format!("{path}: {cause}")),
        }
    }

    pub fn edit(&mut self, edits: &[Edit], source: &str) {
        match self.session.edit(edits, source) {
            Ok(()) => self.carry_on(),
            Err(cause) => self.fail(cause),
        }
    }

    /// Runs a button's line at the playhead, and shows the line. One that fails is not kept.
    pub fn act(&mut self, command: &str) {
        match self.session.act(command) {
            Ok(line) => {
                let out = line
                    .map(|line| self.session.story().run().lines[line].out.clone())
                    .unwrap_or_default();
                self.notice = Some((
                    out.exit != 0,
                    format!(
                        "`$ {command}` {}",
                        if out.exit == 0 {
                            &out.stdout
                        } else {
                            &out.stderr
                        }
                        .lines()
                        .next()
                        .unwrap_or_default()
                    ),
                ));
                self.terminal.note(command, out.clone());
                if out.exit != 0 && !out.acted {
                    self.session.retract();
                }
                self.player.begin_step();
                self.player.playing |= out.acted;
            }
            Err(cause) => self.fail(cause),
        }
    }
}
