//! A verb's flags and words. A flag that the verb does not list is refused, never ignored.

use super::flag::{self, Flag, Takes};
use crate::model::{Millis, text::nearest, time};
use lexopt::Arg;
use std::ffi::OsString;
use std::fmt;

#[derive(Clone, Default)]
pub struct Args {
    /// The operands.
    pub words: Vec<String>,
    /// The words after `--`.
    pub trailing: Vec<String>,
    /// The command line, if `--record` asks for it to be kept.
    pub recorded: Option<String>,
    given: Vec<Given>,
}

#[derive(Clone)]
struct Given {
    name: &'static str,
    value: String,
}

#[derive(Debug)]
pub enum FlagError {
    Unknown {
        written: String,
        known: &'static [Flag],
    },
    MissingValue {
        written: String,
    },
    UnexpectedValue,
    Invalid {
        flag: Flag,
        value: String,
        expected: Expected,
    },
}

#[derive(Debug)]
pub enum Expected {
    Bool,
    Integer,
    Duration,
}

impl Args {
    pub fn parse(words: &[String], flags: &'static [Flag]) -> Result<Self, FlagError> {
        let end = end_of_flags(words);
        let mut args = Self {
            trailing: words.get(end + 1..).unwrap_or_default().to_vec(),
            ..Self::default()
        };

        let mut parser = lexopt::Parser::from_args(&words[..end]);
        while let Some(arg) = parser.next().map_err(|_| FlagError::UnexpectedValue)? {
            let spelling = match arg {
                Arg::Long(name) => Spelling::Long(name.to_owned()),
                Arg::Short(letter) => Spelling::Short(letter),
                Arg::Value(word) => {
                    args.words.push(text(word));
                    continue;
                }
            };
            args.given.push(read_flag(&mut parser, &spelling, flags)?);
        }
        Ok(args)
    }

    /// Each value of a flag that may be repeated.
    pub fn all(&self, flag: Flag) -> impl Iterator<Item = &str> {
        self.given
            .iter()
            .filter(move |given| given.name == flag.name)
            .map(|given| given.value.as_str())
    }

    /// Each item of a flag that may be repeated, and may hold a list like `a,b`.
    pub fn items(&self, flag: Flag) -> impl Iterator<Item = &str> {
        self.all(flag).flat_map(|list| list.split(','))
    }

    /// The last value given.
    pub fn value(&self, flag: Flag) -> Option<&str> {
        self.all(flag).last()
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.value(flag).is_some()
    }

    /// For a switch that is off by default.
    pub fn on(&self, flag: Flag) -> bool {
        self.value(flag).is_some_and(|value| value != "false")
    }

    /// For a switch that is on by default.
    pub fn off(&self, flag: Flag) -> bool {
        self.value(flag) == Some("false")
    }

    pub fn number(&self, flag: Flag) -> Result<Option<i64>, FlagError> {
        self.value(flag)
            .map(|value| {
                value
                    .parse()
                    .map_err(|_| invalid(flag, value, Expected::Integer))
            })
            .transpose()
    }

    /// The value of `--timeout`. Only zero may lack a unit.
    pub fn timeout(&self) -> Result<Option<Millis>, FlagError> {
        let Some(value) = self.value(flag::TIMEOUT) else {
            return Ok(None);
        };
        let has_unit = value.ends_with(|c: char| c.is_ascii_alphabetic());
        match time::parse_duration(value) {
            Some(span) if span == 0 || has_unit => Ok(Some(span)),
            _ => Err(invalid(flag::TIMEOUT, value, Expected::Duration)),
        }
    }

    /// When `--timeout` ends, for a verb to which zero means never.
    pub fn deadline(&self, now: Millis) -> Result<Option<Millis>, FlagError> {
        let span = self.timeout()?.filter(|span| *span > 0);
        Ok(span.map(|span| now.saturating_add(span)))
    }

    /// The same flags, with other operands.
    pub fn with_words(&self, words: &[String]) -> Self {
        Self {
            words: words.to_vec(),
            ..self.clone()
        }
    }

    /// The words like `key=value` or `key-` that follow the objects' names.
    pub fn assignments(&self) -> &[String] {
        let is_assignment = |word: &String| word.contains(['=', ':']) || word.ends_with('-');
        let first = self.words.iter().position(is_assignment);
        &self.words[first.unwrap_or(self.words.len())..]
    }

    pub fn without_assignments(&self) -> Self {
        self.with_words(&self.words[..self.words.len() - self.assignments().len()])
    }

    /// The same flags, with a resource type put before the words unless they name their own.
    pub fn of_type(&self, kind: &str) -> Self {
        let mut args = self.clone();
        if !self.words.first().is_some_and(|word| word.contains('/')) {
            args.words.insert(0, kind.to_owned());
        }
        args
    }
}

/// How a flag was written.
enum Spelling {
    Long(String),
    Short(char),
}

impl Spelling {
    fn means(&self, flag: &Flag) -> bool {
        match self {
            Self::Long(name) => flag.name == name,
            Self::Short(letter) => flag.letter == Some(*letter),
        }
    }

    fn written(&self) -> String {
        match self {
            Self::Long(name) => format!("--{name}"),
            Self::Short(letter) => format!("-{letter}"),
        }
    }
}

fn read_flag(
    parser: &mut lexopt::Parser,
    spelling: &Spelling,
    known: &'static [Flag],
) -> Result<Given, FlagError> {
    let Some(flag) = flag::with_common(known).find(|flag| spelling.means(flag)) else {
        let written = spelling.written();
        return Err(FlagError::Unknown { written, known });
    };

    let value = match (flag.takes, spelling) {
        (Takes::Value, _) => {
            let missing = |_| FlagError::MissingValue {
                written: spelling.written(),
            };
            Some(parser.value().map_err(missing)?)
        }
        (_, Spelling::Long(_)) => parser.optional_value(),
        // What follows the letter is more letters, as in `-Aw`.
        (_, Spelling::Short(_)) => None,
    };
    let value = value.map_or("true".to_owned(), text);

    if flag.takes == Takes::Bool && value.parse::<bool>().is_err() {
        return Err(invalid(flag, &value, Expected::Bool));
    }
    Ok(Given {
        name: flag.name,
        value,
    })
}

/// Where `--` is, or else the end.
pub fn end_of_flags(words: &[String]) -> usize {
    words
        .iter()
        .position(|word| word == "--")
        .unwrap_or(words.len())
}

fn text(word: OsString) -> String {
    word.into_string().unwrap_or_default()
}

fn invalid(flag: Flag, value: &str, expected: Expected) -> FlagError {
    let value = value.to_owned();
    FlagError::Invalid {
        flag,
        value,
        expected,
    }
}

impl fmt::Display for FlagError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown { written, known } => {
                let known = flag::spellings(known);
                write!(out, "the flag {written} is not supported here.")?;
                if let Some(guess) = nearest(written, known.iter().map(String::as_str)) {
                    write!(out, " Did you mean {guess}?")?;
                }
                write!(out, " Supported: {}", known.join(" "))
            }
            Self::MissingValue { written } => write!(out, "flag needs an argument: {written}"),
            Self::UnexpectedValue => write!(out, "a flag has a value that it does not take"),
            Self::Invalid {
                flag,
                value,
                expected,
            } => {
                let advice = match expected {
                    Expected::Bool => "use true or false",
                    Expected::Integer => "use a whole number",
                    Expected::Duration => "write it like 30s or 2m",
                };
                write!(
                    out,
                    "invalid argument \"{value}\" for \"--{}\": {advice}",
                    flag.name
                )
            }
        }
    }
}
