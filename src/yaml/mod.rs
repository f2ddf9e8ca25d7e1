//! YAML as kubectl reads it, with the place of every value, and edits that leave the rest of the text alone.

pub mod edit;
mod error;
mod layout;
mod read;
mod scalar;
mod tree;
mod write;

pub use error::{SyntaxCause, SyntaxError, line_at};
pub use read::{Document, documents};
pub use tree::{Content, Node, Pair, Place};
pub use write::{to_text, to_text_with_nulls};
