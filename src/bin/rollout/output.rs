//! What a command prints, and how it exits.

use std::process::ExitCode;

pub struct Output {
    pub text: String,
    pub exit: Exit,
}

/// The worse is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// The input was run, and the verdict is against it.
    Failure = 1,
    InvalidInput = 2,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

/// A scenario may come from a stranger, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() && c != '\n' && c != '\t';
    text.replace(steers, "\u{fffd}")
}

/// The product's sentences mark code with backquotes, which a terminal has no use for.
pub fn without_markup(text: &str) -> String {
    text.replace('`', "")
}
