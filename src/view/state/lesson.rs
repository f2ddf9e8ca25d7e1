//! How far through a lesson the person is, and what the lesson holds back meanwhile.

use super::{LessonAction, Panel, Playground};
use crate::insight::lesson::Control;
use crate::view::chart::{Future, Subject};

#[derive(Default)]
pub struct Progress {
    /// Playback pauses at the lesson's beats.
    pub is_guided: bool,
    pub guess: Option<Guess>,
    /// The playhead has reached the end.
    pub has_watched: bool,
    pub hints_taken: usize,
    pub is_solved: bool,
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

    /// Whether the run on screen meets every goal.
    pub fn meets_challenge(&self) -> bool {
        let derived = self.derived();
        let lesson = derived
            .lesson()
            .filter(|lesson| lesson.challenge.is_some() && !self.session.stale);
        lesson.is_some_and(|lesson| {
            lesson
                .goals(self.session.story())
                .iter()
                .all(|goal| goal.is_met)
        })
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
                    right: lesson.answer(self.session.story()),
                });
                self.go_to(0);
                self.play();
            }
            LessonAction::Hint => self.progress.hints_taken += 1,
            LessonAction::Solve => {
                // The solution is for the lesson as it was written.
                while self.session.history.can_undo() {
                    self.session.undo();
                }
                match lesson.solved(self.session.story()) {
                    Ok(solved) => self.take(solved),
                    Err(error) => self.fail(error),
                }
            }
        }
    }
}
