//! A verb's flags and words. A flag that the verb does not list is refused, never ignored.

use super::Outcome;
use crate::model::{Millis, text::nearest, time};
use lexopt::Arg;

/// Every verb takes these.
const COMMON: &str = "namespace,n= help,h";

#[derive(Clone, Default)]
pub struct Args {
    pub words: Vec<String>,
    /// The words after `--`.
    pub trailing: Vec<String>,
    flags: Vec<(&'static str, String)>,
}

/// In `filename,f=`: a name, a letter, and `=` if it needs a value or `?` if it may have one.
fn flag_name(spec: &str) -> &str {
    spec.split([',', '=', '?']).next().unwrap_or_default()
}

pub fn flag_list(specs: &str) -> Vec<String> {
    specs
        .split_whitespace()
        .chain(COMMON.split(' '))
        .map(|spec| format!("--{}", flag_name(spec)))
        .collect()
}

/// What one word of a command is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Operand,
    /// Flags with no text of the user's in the same word, or `--`.
    Switch,
    /// A flag's value, from this byte of the word on.
    Value {
        flag: &'static str,
        start: usize,
    },
    /// It follows `--`.
    Trailing,
}

/// The role of each word after a verb's name. `None` if [`Args::parse`] would refuse them.
pub fn roles(words: &[String], specs: &'static str) -> Option<Vec<Role>> {
    Args::parse(words, specs).ok()?;
    let valued = || {
        specs
            .split_whitespace()
            .chain(COMMON.split(' '))
            .filter(|spec| spec.ends_with(['=', '?']))
    };
    let end = words
        .iter()
        .position(|word| word == "--")
        .unwrap_or(words.len());

    let mut roles = Vec::new();
    let mut awaited = None;
    for word in &words[..end] {
        if let Some(flag) = awaited.take() {
            roles.push(Role::Value { flag, start: 0 });
            continue;
        } else if word == "-" || !word.starts_with('-') {
            roles.push(Role::Operand);
            continue;
        }

        // The word's flag that takes a value, and where its name ends.
        let found = match word
            .strip_prefix("--")
            .and_then(|long| long.split('=').next())
        {
            Some(name) => valued()
                .find(|spec| flag_name(spec) == name)
                .map(|spec| (spec, name.len() + 2)),
            None => word.char_indices().find_map(|(at, letter)| {
                valued()
                    .find(|spec| spec.contains(&format!(",{letter}")))
                    .map(|spec| (spec, at + 1))
            }),
        };
        roles.push(match found {
            Some((spec, after)) if after < word.len() => Role::Value {
                flag: flag_name(spec),
                start: after + usize::from(word[after..].starts_with('=')),
            },
            _ => {
                awaited = found
                    .filter(|(spec, _)| spec.ends_with('='))
                    .map(|(spec, _)| flag_name(spec));
                Role::Switch
            }
        });
    }

    roles.extend((end..words.len()).map(|at| {
        if at == end {
            Role::Switch
        } else {
            Role::Trailing
        }
    }));
    Some(roles)
}

impl Args {
    pub fn parse(words: &[String], specs: &'static str) -> Outcome<Self> {
        let split = words
            .iter()
            .position(|word| word == "--")
            .unwrap_or(words.len());
        let mut args = Self {
            trailing: words.get(split + 1..).unwrap_or_default().to_vec(),
            ..Self::default()
        };
        let mut parser = lexopt::Parser::from_args(&words[..split]);
        let text = |value: std::ffi::OsString| value.into_string().unwrap_or_default();
        while let Some(arg) = parser
            .next()
            .map_err(|_| "a flag has a value that it does not take")?
        {
            let mut known = specs.split_whitespace().chain(COMMON.split(' '));
            let (spec, written) = match arg {
                Arg::Value(word) => {
                    args.words.push(text(word));
                    continue;
                }
                Arg::Long(name) => (
                    known.find(|spec| flag_name(spec) == name),
                    format!("--{name}"),
                ),
                Arg::Short(letter) => (
                    known.find(|spec| spec.contains(&format!(",{letter}"))),
                    format!("-{letter}"),
                ),
            };
            let spec = spec.ok_or_else(|| unknown_flag(&written, specs))?;
            let value = match spec.ends_with('=') {
                true => text(
                    parser
                        .value()
                        .map_err(|_| format!("flag needs an argument: {written}"))?,
                ),
                false if written.len() == 2 => "true".to_owned(),
                false => parser.optional_value().map_or("true".to_owned(), text),
            };
            if !spec.ends_with(['=', '?']) && !["true", "false"].contains(&value.as_str()) {
                return Err(format!(
                    "invalid argument \"{value}\" for \"{written}\": use true or false"
                ));
            }
            args.flags.push((flag_name(spec), value));
        }
        Ok(args)
    }

    pub fn all(&self, name: &str) -> Vec<&str> {
        self.flags
            .iter()
            .filter(|(flag, _)| *flag == name)
            .map(|(_, value)| value.as_str())
            .collect()
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.all(name).pop()
    }

    pub fn on(&self, name: &str) -> bool {
        self.value(name).is_some_and(|value| value != "false")
    }

    /// For a flag that is on unless it is set to false.
    pub fn not_off(&self, name: &str) -> bool {
        self.value(name) != Some("false")
    }

    pub fn number(&self, name: &str) -> Outcome<Option<i64>> {
        let parse = |value: &str| {
            value.parse().map_err(|_| {
                format!("invalid argument \"{value}\" for \"--{name}\": use a whole number")
            })
        };
        self.value(name).map(parse).transpose()
    }

    /// When `--timeout` ends. Zero means never.
    pub fn deadline(&self, now: Millis, default: &str) -> Outcome<Option<Millis>> {
        let value = self.value("timeout").unwrap_or(default);
        let span = time::parse_duration(value)
            .filter(|span| *span == 0 || value.ends_with(|c: char| c.is_ascii_alphabetic()));
        let span = span.ok_or_else(|| {
            format!("invalid argument \"{value}\" for \"--timeout\": write it like 30s or 2m")
        })?;
        Ok((span > 0).then(|| now.saturating_add(span)))
    }

    /// Splits off the words like `key=value` or `key-` that follow the objects' names.
    pub fn split_assignments(&self) -> (Self, Vec<String>) {
        let mut names = self.clone();
        let first = self
            .words
            .iter()
            .position(|word| word.contains(['=', ':']) || word.ends_with('-'));
        let assignments = names.words.split_off(first.unwrap_or(self.words.len()));
        (names, assignments)
    }

    /// The same flags, with a resource type put before the words.
    pub fn of_type(&self, kind: &str) -> Self {
        let mut args = self.clone();
        if !self.words.first().is_some_and(|word| word.contains('/')) {
            args.words.insert(0, kind.to_owned());
        }
        args
    }
}

fn unknown_flag(written: &str, specs: &str) -> String {
    let flags = flag_list(specs);
    let guess = nearest(written, &mut flags.iter().map(String::as_str))
        .map(|flag| format!(" Did you mean {flag}?"));
    format!(
        "the flag {written} is not supported here.{} Supported: {}",
        guess.unwrap_or_default(),
        flags.join(" ")
    )
}
