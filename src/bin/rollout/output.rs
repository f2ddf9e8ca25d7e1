//! What a command prints, and how it exits.

use std::fmt::Display;
use std::io::{self, Write};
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
    /// The input could not be run, or its run has no verdict.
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
///
/// The escapes are JSON's, so a line of JSON keeps its meaning.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

fn steers(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // Unicode's own line breaks, and the marks that reorder a line.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            true
        }
        _ => character.is_control(),
    }
}

/// Text that can't start a row or a column of its own.
pub fn one_line(text: &str) -> String {
    text.replace('\n', "\\n").replace('\t', "\\t")
}

/// One line on standard error.
pub fn warn(message: impl Display) {
    let message = printable(&one_line(&message.to_string()));
    _ = writeln!(io::stderr(), "rollout: {message}");
}

/// The product's sentences mark code with backquotes, which a terminal has no use for.
pub fn without_markup(text: &str) -> String {
    text.replace('`', "")
}
