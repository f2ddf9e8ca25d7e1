//! How far through a lesson the person is, and what the lesson holds back meanwhile.

use super::{LessonAction, Original, Panel, Playground};
use crate::insight::Story;
use crate::insight::lesson::{Control, Lesson, Ruling, SolutionError};
use crate::scenario::Scenario;
use crate::view::Gesture;
use crate::view::chart::{Future, Subject};
use crate::view::terminal::Terminal;
use std::rc::Rc;

#[derive(Default)]
pub struct Progress {
    /// Playback pauses at the lesson's beats.
    pub is_guided: bool,
    pub guess: Option<Guess>,
    /// The playhead has reached the end.
    pub has_watched: bool,
    pub hints_taken: usize,
    pub is_solved: bool,
    /// What "Show the solution" made.
    pub solution: Option<Rc<Scenario>>,
}

/// Both are indices into the prediction's options.
#[derive(Clone, Copy)]
pub struct Guess {
    pub picked: usize,
    /// For the run as it was when the person picked.
    pub right: Option<usize>,
}

impl Playground {
    /// Turns on the lesson's pauses, if there is a lesson. An incident opens where its run ends.
    pub fn begin_lesson(&mut self) {
        let derived = self.derived();
        let Some(lesson) = derived.lesson() else {
            return;
        };
        self.progress.is_guided = true;

        if let Err(error) = lesson.check(self.session.story()) {
            self.fail(error);
        }
        if self.session.story().stage.len() > 1 {
            self.chart = Subject::Requests;
        }
        if lesson.incident {
            self.panel.get_or_insert(Panel::Status);
            self.go_to(usize::MAX);
        }
    }

    /// A lesson shows only the controls that it names.
    pub fn offers(&self, control: Control) -> bool {
        self.derived()
            .lesson()
            .is_none_or(|lesson| lesson.controls.contains(&control))
    }

    /// A lesson keeps the ending back until the person has seen it happen.
    pub fn hides_future(&self) -> bool {
        self.progress.is_guided && !self.progress.has_watched
    }

    pub fn future(&self) -> Future {
        if self.hides_future() {
            Future::Hidden
        } else {
            Future::Shown
        }
    }

    /// An incident is for the person to diagnose.
    pub fn hides_causes(&self) -> bool {
        !self.progress.is_solved
            && self
                .derived()
                .lesson()
                .is_some_and(|lesson| lesson.incident)
    }

    /// Its challenge is solved, or it has none and has been watched.
    pub fn has_finished_lesson(&self) -> bool {
        let has_no_challenge = self
            .derived()
            .lesson()
            .is_some_and(|lesson| lesson.challenge.is_none());
        self.progress.is_solved || self.progress.has_watched && has_no_challenge
    }

    /// For when the work was opened part-way through a lesson.
    pub fn set_original(&mut self, scenario: Rc<Scenario>) {
        if scenario != self.original.scenario {
            self.original = Original::new(scenario);
            self.progress.is_solved = false;
        }
    }

    /// The lesson as it was written, once the person has changed it.
    pub fn edited_lesson(&self) -> Option<Rc<Scenario>> {
        let original = &self.original.scenario;
        (!original.lesson.is_null() && *original != self.session.scenario).then(|| original.clone())
    }

    /// Beats tell of the lesson's own script, and say nothing true of another.
    pub fn follows_lesson(&self) -> bool {
        self.original.has_script_of(self.session.story())
    }

    pub fn beat_at(&self, step: usize) -> Option<String> {
        let derived = self.derived();
        let text = derived.beat_at(step).filter(|_| self.follows_lesson())?;
        Some(text.to_owned())
    }

    /// The run that the introduction and the prediction are about: the person's settings, with the lesson's script.
    pub fn lesson_story(&self) -> Rc<Story> {
        self.original.with_its_script(self.session.story())
    }

    /// `None` if there is no challenge.
    pub fn ruling(&self) -> Option<Rc<Ruling>> {
        self.derived().lesson()?;
        self.original.ruling(self.session.story())
    }

    /// Whether the run on screen meets every goal, and does no harm on the way.
    pub fn meets_challenge(&self) -> bool {
        !self.session.stale && self.ruling().is_some_and(|ruling| ruling.is_solved())
    }

    pub(super) fn judge_challenge(&mut self) {
        if self.progress.has_watched && !self.progress.is_solved {
            self.progress.is_solved = self.meets_challenge();
        }
    }

    pub(super) fn reduce_lesson(&mut self, action: LessonAction) {
        let derived = self.derived();
        let Some(lesson) = derived.lesson() else {
            return;
        };
        match action {
            LessonAction::Predict(picked) => {
                self.progress.guess = Some(Guess {
                    picked,
                    right: lesson.answer(&self.lesson_story()),
                });
                self.go_to(0);
                self.play();
            }
            LessonAction::Hint => self.progress.hints_taken += 1,
            LessonAction::Solve => {
                if let Err(error) = self.show_solution() {
                    self.fail(error);
                }
            }
            LessonAction::StartOver => self.start_over(),
        }
    }

    /// The solution is for the lesson as it was written, so it takes the place of every change.
    fn show_solution(&mut self) -> Result<(), SolutionError> {
        let written = self.original.story(self.session.story());
        let lesson = Lesson::read(&self.original.scenario)
            .and_then(Result::ok)
            .unwrap_or_default();
        self.replace_work(lesson.solved(&written)?);
        self.progress.solution = Some(self.session.scenario.clone());
        self.progress.has_watched = true;

        let delay = lesson
            .challenge
            .map_or(0, |task| task.solution.acts_after());
        self.go_to(0);
        if delay > 0 {
            self.session
                .seek(self.session.story().run().origin + delay - 1);
        }
        self.play();
        Ok(())
    }

    fn start_over(&mut self) {
        self.replace_work(Scenario::clone(&self.original.scenario));
        self.progress = Progress::default();
        self.player.is_playing = false;
        self.go_to(0);
        self.begin_lesson();
    }

    /// In one change that can be undone, and with the lesson's own workload on stage.
    fn replace_work(&mut self, scenario: Scenario) {
        self.change(scenario, Gesture::Single);
        self.selected = None;

        // The terminal's lines tell of commands that are no longer in the run.
        let drafts = std::mem::take(&mut self.terminal.drafts);
        self.terminal = Terminal::default();
        self.terminal.drafts = drafts;

        let written = self.original.story(self.session.story());
        let analysis = &self.session.story().analysis;
        if let Some(workload) = written
            .focus
            .as_ref()
            .and_then(|focus| analysis.find(focus))
        {
            self.session.show_workload(workload);
        }
    }
}
