//! What each part of the screen shows, as plain data that can be compared. The components only lay it out.

pub mod cluster;
pub mod editor;
pub mod faults;
pub mod findings;
pub mod history;
pub mod inspector;
pub mod lesson;
pub mod narration;
pub mod panels;
pub mod settings;
pub mod status;
pub mod summary;
pub mod terminal;
pub mod upcoming;
pub mod workload;

use super::state::{Playground, Speed};
use std::rc::Rc;

/// A shared value that equals only itself, so that comparing it costs nothing.
pub struct Same<T>(pub Rc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Neutral,
    Good,
    Info,
    Warning,
    Bad,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Badge {
    pub mood: Mood,
    pub text: &'static str,
}

/// Where playback stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// Counted from 0.
    pub step: usize,
    pub steps: usize,
    pub is_playing: bool,
    pub speed: Speed,
}

impl Position {
    pub fn of(state: &Playground) -> Self {
        Self {
            step: state.session.moment.step,
            steps: state.session.story().steps.len(),
            is_playing: state.player.is_playing,
            speed: state.player.speed,
        }
    }
}
