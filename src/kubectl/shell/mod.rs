//! As much of a POSIX shell as tutorials use.

mod exec;
pub(crate) mod filters;
mod syntax;
mod write;

pub use syntax::{Command, Join, Part, Pipeline, Redirect, Statement, Word, parse};
pub use write::{Dialect, Writer, literal};

/// One word that a shell reads back unchanged.
pub fn quote(text: &str) -> String {
    if !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./:=@%+,".contains(c))
    {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', "'\\''"))
}
