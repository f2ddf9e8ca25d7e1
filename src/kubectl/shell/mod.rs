//! As much of a POSIX shell as tutorials use.

mod exec;
pub(super) mod filters;
mod syntax;

pub use syntax::{Join, Part, Pipeline, Redirect, Statement, Word, parse};

/// One word that a shell reads back unchanged.
pub fn quote(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=@%+,".contains(c)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', "'\\''"))
}
