//! The scenarios that undo and redo go back to.

use crate::scenario::{Knob, Scenario};
use std::rc::Rc;

const MOST_UNDOS: usize = 200;

/// What made a change. Changes in a row from one gesture are undone together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Gesture {
    /// Never joins another.
    #[default]
    Single,
    Sliding(Knob),
    TypingOnLine(usize),
    OtherTab,
}

#[derive(Default)]
pub struct History {
    done: Vec<Rc<Scenario>>,
    undone: Vec<Rc<Scenario>>,
    last_gesture: Gesture,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Notes that `before` is about to be changed.
    pub fn note(&mut self, before: &Rc<Scenario>, gesture: Gesture) {
        if gesture == Gesture::Single || gesture != self.last_gesture {
            self.done.push(before.clone());
            self.done
                .drain(..self.done.len().saturating_sub(MOST_UNDOS));
        }
        self.last_gesture = gesture;
        self.undone.clear();
    }

    /// The next change joins no earlier one.
    pub fn end_gesture(&mut self) {
        self.last_gesture = Gesture::Single;
    }

    pub fn undo(&mut self, current: &Rc<Scenario>) -> Option<Rc<Scenario>> {
        let earlier = self.take_back()?;
        self.undone.push(current.clone());
        Some(earlier)
    }

    pub fn redo(&mut self, current: &Rc<Scenario>) -> Option<Rc<Scenario>> {
        let later = self.undone.pop()?;
        self.done.push(current.clone());
        self.end_gesture();
        Some(later)
    }

    /// An undo that can't be redone.
    pub fn take_back(&mut self) -> Option<Rc<Scenario>> {
        self.end_gesture();
        self.done.pop()
    }
}
