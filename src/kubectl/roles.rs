//! What each word of a command is, for those who rewrite commands rather than run them.

use super::args::{Args, end_of_flags};
use super::flag::{self, Flag, Takes};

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

/// The role of each word after a verb's name. `None` if the verb would refuse its flags.
pub fn roles(words: &[String], flags: &'static [Flag]) -> Option<Vec<Role>> {
    Args::parse(words, flags).ok()?;
    let end = end_of_flags(words);

    let mut roles = Vec::new();
    let mut awaiting_value = None;
    for word in &words[..end] {
        let role = if let Some(flag) = awaiting_value.take() {
            Role::Value { flag, start: 0 }
        } else if word == "-" || !word.starts_with('-') {
            Role::Operand
        } else {
            match valued_flag_in(word, flags) {
                Some(ValuedFlag { flag, end }) if end < word.len() => Role::Value {
                    flag: flag.name,
                    start: end + usize::from(word[end..].starts_with('=')),
                },
                Some(ValuedFlag { flag, .. }) if flag.takes == Takes::Value => {
                    awaiting_value = Some(flag.name);
                    Role::Switch
                }
                _ => Role::Switch,
            }
        };
        roles.push(role);
    }

    if end < words.len() {
        roles.push(Role::Switch);
        roles.resize(words.len(), Role::Trailing);
    }
    Some(roles)
}

struct ValuedFlag {
    flag: Flag,
    /// Where its name or letter ends in the word.
    end: usize,
}

fn valued_flag_in(word: &str, flags: &'static [Flag]) -> Option<ValuedFlag> {
    let valued = || flag::with_common(flags).filter(|flag| flag.takes != Takes::Bool);

    if let Some(long) = word.strip_prefix("--") {
        let name = long.split('=').next()?;
        let flag = valued().find(|flag| flag.name == name)?;
        let end = "--".len() + name.len();
        return Some(ValuedFlag { flag, end });
    }
    word.char_indices().find_map(|(at, letter)| {
        let flag = valued().find(|flag| flag.letter == Some(letter))?;
        Some(ValuedFlag { flag, end: at + 1 })
    })
}
