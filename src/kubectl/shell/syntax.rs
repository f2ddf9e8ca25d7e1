//! What a script is made of.

use crate::model::{Millis, time};
use std::fmt;

/// How deeply `$(…)` may nest.
pub(super) const DEEPEST: usize = 8;

/// One line of a script, with the lines that a backslash, a quote or a here-document adds to it.
#[derive(Clone, Debug)]
pub struct Statement {
    pub text: String,
    /// Counted from 0; the end is exclusive.
    pub lines: std::ops::Range<usize>,
    pub chain: Result<Vec<(Join, Pipeline)>, SyntaxError>,
    /// It ends in `&`.
    pub background: bool,
    /// More text would complete it.
    pub unfinished: bool,
}

/// When a pipeline runs, given the exit code of the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Join {
    Always,
    OnSuccess,
    OnFailure,
}

pub type Pipeline = Vec<Command>;
pub type Word = Vec<Part>;

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Never empty once parsed.
    pub words: Vec<Word>,
    pub redirects: Vec<(Redirect, Word)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Redirect {
    Write,
    Append,
    /// `2>`. The word is `&1` in `2>&1`.
    Errors,
    Read,
    /// The word is the document's text.
    Here,
}

/// A piece of a word. Unless an expansion is `quoted`, white space in its result splits the word.
#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Variable { name: String, quoted: bool },
    Output { pipeline: Pipeline, quoted: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub enum SyntaxError {
    Unclosed(Unclosed),
    /// The rest of the line.
    Unexpected(String),
    MissingCommand,
    MissingTarget {
        operator: &'static str,
    },
    TooDeep,
    Backquote,
    Subshell,
    /// `${NAME:-default}` and the like.
    ParameterExpansion,
    /// These two come from text that a web page has typeset.
    CurlyQuote,
    LongDash,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unclosed {
    SingleQuote,
    DoubleQuote,
    Backslash,
    Substitution,
    HereDocument { end: String },
}

impl Statement {
    /// How long it sleeps, if it is one `sleep` in the foreground with a literal duration and nothing else.
    pub fn plain_sleep(&self) -> Option<Millis> {
        let [(_, pipeline)] = self.chain.as_deref().ok()? else {
            return None;
        };
        let [command] = pipeline.as_slice() else {
            return None;
        };
        let [name, duration] = command.words.as_slice() else {
            return None;
        };

        if self.background || !command.redirects.is_empty() || literal(name)? != "sleep" {
            return None;
        }
        time::parse_duration(literal(duration)?)
    }
}

impl Command {
    /// Its `NAME=value` words, if setting variables is all that it does.
    pub fn assignments(&self) -> Option<&[Word]> {
        let is_name = |text: &str| !text.is_empty() && text.chars().all(is_name_character);
        let is_assignment = |word: &Word| match word.first() {
            Some(Part::Text(text)) => text.split_once('=').is_some_and(|(name, _)| is_name(name)),
            _ => false,
        };

        let words = self.without_export();
        words.iter().all(is_assignment).then_some(words)
    }

    /// Its words, less a leading `export`, which changes nothing in this shell.
    pub fn without_export(&self) -> &[Word] {
        match self.words.split_first() {
            Some((first, rest)) if literal(first) == Some("export") => rest,
            _ => &self.words,
        }
    }
}

/// A word's text, if it expands nothing.
pub fn literal(word: &Word) -> Option<&str> {
    match word.as_slice() {
        [Part::Text(text)] => Some(text),
        _ => None,
    }
}

pub(super) fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unclosed(what) => write!(out, "{what} is not closed"),
            Self::Unexpected(rest) => write!(out, "unexpected `{rest}`"),
            Self::MissingCommand => out.write_str("a command is missing"),
            Self::MissingTarget { operator } => write!(out, "`{operator}` needs a word after it"),
            Self::TooDeep => write!(out, "$(…) nests past the limit of {DEEPEST} levels"),
            Self::Backquote => out.write_str("backquotes are not supported: use $(…)"),
            Self::Subshell => out.write_str(
                "subshells are not supported; put the word in quotes if the ( is part of it",
            ),
            Self::ParameterExpansion => out.write_str("only plain ${NAME} is supported"),
            Self::CurlyQuote => {
                out.write_str("this line has curly quotes: type plain ' or \" instead")
            }
            Self::LongDash => out.write_str("this line has a long dash: type - or -- instead"),
        }
    }
}

impl std::error::Error for SyntaxError {}

impl fmt::Display for Unclosed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SingleQuote => out.write_str("a ' quote"),
            Self::DoubleQuote => out.write_str("a \" quote"),
            Self::Backslash => out.write_str("a line that ends in \\"),
            Self::Substitution => out.write_str("a $("),
            Self::HereDocument { end } => write!(out, "the here-document that ends at {end}"),
        }
    }
}
