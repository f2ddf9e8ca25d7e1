//! As much of a POSIX shell as tutorials use.

mod bounds;
mod exec;
pub(crate) mod filters;
mod parse;
mod syntax;
mod write;

pub(super) use bounds::check_length;
pub use parse::parse;
pub use syntax::{
    Command, Join, Part, Pipeline, Redirect, Statement, SyntaxError, Unclosed, Word, literal,
};
pub use write::{Dialect, Writer};

/// One word that a shell reads back unchanged.
pub fn quote(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_./:=@%+,".contains(c);
    if !text.is_empty() && text.chars().all(is_safe) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', "'\\''"))
}
