//! What to show at a moment, as plain data, and the state of a person's work with its actions. It needs no browser.

pub mod chart;
pub mod diff;
pub mod drafts;
pub mod export;
pub mod highlight;
pub mod page;
pub mod screen;
mod session;
mod shape;
pub mod stage;
pub mod state;
pub mod terminal;
pub mod typing;
mod undo;
pub mod work;

pub use session::{Moment, Session, Stale, last_text};
pub use shape::{Rect, Shape, escaped};
pub use undo::Gesture;
