//! What to show at a moment, as plain data: the stage, the charts, and the state of a person's session.

pub mod chart;
pub mod controls;
pub mod diff;
pub mod drafts;
pub mod export;
pub mod highlight;
pub mod history;
mod session;
mod shape;
pub mod stage;
pub mod terminal;
pub mod typing;
pub mod work;

pub use session::{Moment, Session, last_text};
pub use shape::{Rect, Shape, escaped};
