//! The text tools that tutorials pipe kubectl through.

use super::bounds::{check_growth, check_length};
use crate::kubectl::args::Args;
use crate::kubectl::{Call, Flag, Operands, Outcome, Role, flag};
use crate::model::order;
use regex_lite::{Regex, RegexBuilder};
use std::fmt;

/// In bytes, once compiled.
const LARGEST_REGEX: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    Echo,
    Cat,
    Ls,
    Head,
    Tail,
    Grep,
    Wc,
    Sort,
    Uniq,
    Awk,
    True,
}

#[derive(Debug)]
pub enum FilterError {
    MissingPattern,
    BadPattern(regex_lite::Error),
    UnsupportedAwk,
    UnsupportedWc,
}

impl Filter {
    pub const ALL: [Self; 11] = [
        Self::Echo,
        Self::Cat,
        Self::Ls,
        Self::Head,
        Self::Tail,
        Self::Grep,
        Self::Wc,
        Self::Sort,
        Self::Uniq,
        Self::Awk,
        Self::True,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|filter| filter.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Echo => "echo",
            Self::Cat => "cat",
            Self::Ls => "ls",
            Self::Head => "head",
            Self::Tail => "tail",
            Self::Grep => "grep",
            Self::Wc => "wc",
            Self::Sort => "sort",
            Self::Uniq => "uniq",
            Self::Awk => "awk",
            Self::True => "true",
        }
    }

    pub fn operands(self) -> Operands {
        match self {
            Self::Echo | Self::Ls | Self::True => Operands::Text,
            Self::Grep | Self::Awk => Operands::PatternThenFiles,
            Self::Cat | Self::Head | Self::Tail | Self::Wc | Self::Sort | Self::Uniq => {
                Operands::Files
            }
        }
    }

    /// What each word after its name is. `None` if it would refuse them.
    pub fn roles(self, words: &[String]) -> Option<Vec<Role>> {
        if self.operands() == Operands::Text {
            return Some(vec![Role::Operand; words.len()]);
        }

        let mut roles = crate::kubectl::roles(&spelled_out(words), self.flags())?;
        for (role, word) in roles.iter_mut().zip(words) {
            if is_count(word) {
                *role = Role::Switch;
            }
        }
        Some(roles)
    }

    fn flags(self) -> &'static [Flag] {
        match self {
            Self::Head | Self::Tail => &[flag::LINES],
            Self::Grep => &[
                flag::AFTER_CONTEXT,
                flag::BEFORE_CONTEXT,
                flag::CONTEXT,
                flag::IGNORE_CASE,
                flag::INVERT_MATCH,
                flag::COUNT,
                flag::EXTENDED_REGEXP,
                flag::FIXED_STRINGS,
                flag::WORD_REGEXP,
            ],
            Self::Wc => &[flag::COUNT_LINES],
            Self::Uniq => &[flag::COUNT],
            Self::Echo | Self::Cat | Self::Ls | Self::Sort | Self::Awk | Self::True => &[],
        }
    }
}

/// `words` are those after the tool's name.
pub(in crate::kubectl) fn run(call: &mut Call, filter: Filter, words: &[String]) -> Outcome {
    let lines = match filter {
        Filter::Echo => vec![words.join(" ")],
        Filter::Ls => call.env.files.keys().cloned().collect(),
        Filter::True => Vec::new(),
        Filter::Cat => Input::read(call, filter, words)?.lines,
        Filter::Head => head(Input::read(call, filter, words)?)?,
        Filter::Tail => tail(Input::read(call, filter, words)?)?,
        Filter::Wc => wc(Input::read(call, filter, words)?)?,
        Filter::Sort => sort(Input::read(call, filter, words)?),
        Filter::Uniq => uniq(Input::read(call, filter, words)?)?,
        Filter::Awk => awk(Input::read(call, filter, words)?)?,
        Filter::Grep => {
            let input = Input::read(call, filter, words)?;
            grep(input, &mut call.out.exit)?
        }
    };

    for line in lines {
        call.out.say(&line);
    }
    Ok(())
}

/// What a tool that reads files or standard input works on.
struct Input {
    args: Args,
    /// grep's pattern, or awk's program.
    pattern: Option<String>,
    lines: Vec<String>,
    bytes: usize,
}

impl Input {
    fn read(call: &mut Call, filter: Filter, words: &[String]) -> Outcome<Self> {
        let args = Args::parse(&spelled_out(words), filter.flags())?;
        let mut operands = args.words.iter();
        let pattern = match filter.operands() {
            Operands::PatternThenFiles => operands.next().cloned(),
            _ => None,
        };

        let mut text = String::new();
        if operands.len() == 0 {
            text = std::mem::take(&mut call.stdin);
        }
        for file in operands {
            text += &call.read_file(file)?;
            check_length(text.len())?;
        }

        let lines = text.lines().map(str::to_owned).collect();
        Ok(Self {
            args,
            pattern,
            lines,
            bytes: text.len(),
        })
    }

    /// The value of `-n`.
    fn count(&self) -> Outcome<usize> {
        let count = self.args.number(flag::LINES)?.unwrap_or(10);
        Ok(usize::try_from(count).unwrap_or(0))
    }

    /// How many lines grep shows on one side of a match.
    fn context(&self, side: Flag) -> Outcome<usize> {
        let lines = self.args.number(side)?.or(self.args.number(flag::CONTEXT)?);
        Ok(lines.unwrap_or(0).clamp(0, self.lines.len() as i64) as usize)
    }
}

fn is_count(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|digits| {
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// `head -3` is `head --lines=3`.
fn spelled_out(words: &[String]) -> Vec<String> {
    let spell = |word: &String| {
        if is_count(word) {
            format!("--lines={}", &word[1..])
        } else {
            word.clone()
        }
    };
    words.iter().map(spell).collect()
}

fn head(mut input: Input) -> Outcome<Vec<String>> {
    input.lines.truncate(input.count()?);
    Ok(input.lines)
}

/// `-n 2` gives the last two lines, and `-n +2` all from the second.
fn tail(input: Input) -> Outcome<Vec<String>> {
    let count = input.count()?;
    let from_start = input
        .args
        .value(flag::LINES)
        .is_some_and(|count| count.starts_with('+'));
    let skipped = if from_start {
        count.saturating_sub(1)
    } else {
        input.lines.len().saturating_sub(count)
    };
    Ok(input.lines.into_iter().skip(skipped).collect())
}

fn wc(input: Input) -> Result<Vec<String>, FilterError> {
    if !input.args.on(flag::COUNT_LINES) {
        return Err(FilterError::UnsupportedWc);
    }
    Ok(vec![input.lines.len().to_string()])
}

fn sort(mut input: Input) -> Vec<String> {
    order::sort_by(&mut input.lines, Ord::cmp);
    input.lines
}

fn uniq(mut input: Input) -> Outcome<Vec<String>> {
    if input.args.on(flag::COUNT) {
        let runs = input.lines.chunk_by(String::eq);
        let counted: Vec<String> = runs
            .map(|run| format!("{:7} {}", run.len(), run[0]))
            .collect();
        check_growth(input.bytes, counted.iter().map(|line| line.len() + 1).sum())?;
        return Ok(counted);
    }
    input.lines.dedup();
    Ok(input.lines)
}

fn awk(input: Input) -> Outcome<Vec<String>> {
    let columns = input.pattern.as_deref().and_then(printed_columns);
    let columns = columns.ok_or(FilterError::UnsupportedAwk)?;

    let mut bytes = 0;
    let pick = |line: &String| {
        let cells: Vec<&str> = line.split_whitespace().collect();
        let cell = |column: &usize| cells.get(*column).copied().unwrap_or_default();
        let picked: Vec<&str> = columns.iter().map(cell).collect();
        for cell in &picked {
            bytes += cell.len() + 1;
            check_growth(input.bytes, bytes)?;
        }
        Ok(picked.join(" "))
    };
    input.lines.iter().map(pick).collect()
}

/// `{print $1, $3}` gives 0 and 2.
fn printed_columns(program: &str) -> Option<Vec<usize>> {
    let action = program.trim().strip_prefix('{')?.strip_suffix('}')?;
    let fields = action.trim().strip_prefix("print")?;
    let column = |field: &str| {
        let number: usize = field.trim().strip_prefix('$')?.parse().ok()?;
        number.checked_sub(1)
    };
    fields.split(',').map(column).collect()
}

fn grep(input: Input, exit: &mut u8) -> Outcome<Vec<String>> {
    let Input {
        args,
        pattern,
        lines,
        ..
    } = &input;
    let regex = regex(args, pattern.as_deref().ok_or(FilterError::MissingPattern)?)?;
    let inverts = args.on(flag::INVERT_MATCH);
    let hits: Vec<usize> = (0..lines.len())
        .filter(|at| regex.is_match(&lines[*at]) != inverts)
        .collect();

    *exit = u8::from(hits.is_empty());
    if args.on(flag::COUNT) {
        return Ok(vec![hits.len().to_string()]);
    }

    let before = input.context(flag::BEFORE_CONTEXT)?;
    let after = input.context(flag::AFTER_CONTEXT)?;
    let mut shown = Vec::new();
    let mut first_unshown = 0;
    for hit in hits {
        let from = hit.saturating_sub(before).max(first_unshown);
        let to = (hit + after + 1).min(lines.len());
        let follows_gap = !shown.is_empty() && from > first_unshown;
        if follows_gap && before + after > 0 {
            shown.push("--".to_owned());
        }
        shown.extend_from_slice(&lines[from..to]);
        first_unshown = to;
    }
    Ok(shown)
}

fn regex(args: &Args, pattern: &str) -> Result<Regex, FilterError> {
    let mut source = if args.on(flag::FIXED_STRINGS) {
        regex_lite::escape(pattern)
    } else if args.on(flag::EXTENDED_REGEXP) {
        pattern.to_owned()
    } else {
        basic_to_extended(pattern)
    };
    if args.on(flag::WORD_REGEXP) {
        source = format!("\\b(?:{source})\\b");
    }

    RegexBuilder::new(&source)
        .case_insensitive(args.on(flag::IGNORE_CASE))
        .size_limit(LARGEST_REGEX)
        .build()
        .map_err(FilterError::BadPattern)
}

/// In a basic expression these operators are literal unless escaped: `a|b\|c` becomes `a\|b|c`.
fn basic_to_extended(pattern: &str) -> String {
    let mut text = pattern.to_owned();
    for operator in ["|", "+", "?", "(", ")", "{", "}"] {
        text = text
            .replace(operator, &format!("\\{operator}"))
            .replace(&format!("\\\\{operator}"), operator);
    }
    text
}

impl fmt::Display for FilterError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::MissingPattern => out.write_str("grep needs a pattern"),
            Self::BadPattern(error) => write!(out, "grep: {error}"),
            Self::UnsupportedAwk => out.write_str("awk is supported as '{print $1, $2}' only"),
            Self::UnsupportedWc => out.write_str("wc is supported with -l only"),
        }
    }
}
