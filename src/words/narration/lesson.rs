//! A lesson's figures and mistakes, in words.

use crate::insight::Story;
use crate::insight::lesson::{
    Condition, ConditionError, FigureName, FigureValue, Harm, Lesson, LessonError, Replacement,
    Solution, SolutionError,
};
use crate::model::text::grouped;
use std::error::Error;
use std::fmt::{Display, Formatter, Result};

/// Puts the run's figures in place of `{seconds}` and the like. Other braces stay as they are.
pub fn fill(story: &Story, text: &str) -> String {
    let mut filled = String::new();
    let chosen = choose(story, text);
    let mut rest = chosen.as_str();
    while let Some((before, after)) = rest.split_once('{') {
        filled += before;
        if let Some((name, tail)) = after.split_once('}')
            && let Some(value) = FigureName::parse(name).and_then(|name| name.value(story))
        {
            filled += &figure(value);
            rest = tail;
        } else {
            filled.push('{');
            rest = after;
        }
    }
    filled + rest
}

/// Keeps one side of each `{if a > 1, b == 2}…{else}…{end}`.
fn choose(story: &Story, text: &str) -> String {
    let mut chosen = String::new();
    let mut rest = text;
    while let Some((before, opened)) = rest.split_once("{if ")
        && let Some((conditions, body)) = opened.split_once('}')
        && let Some((sides, after)) = body.split_once("{end}")
    {
        let conditions: Vec<Condition> = conditions.split(',').map(Condition::parse).collect();
        let (then, otherwise) = sides.split_once("{else}").unwrap_or((sides, ""));
        chosen += before;
        chosen += if Condition::all_hold(&conditions, story) {
            then
        } else {
            otherwise
        };
        rest = after;
    }
    chosen + rest
}

/// What a solution does, a sentence for each part.
pub fn solution_steps(solution: &Solution) -> Vec<String> {
    let mut steps = Vec::new();
    for setting in solution.set.split_whitespace() {
        steps.push(match setting.split_once('=') {
            Some((name, value)) => format!("Set `{name}` to {value}."),
            None => format!("Chose `{setting}`."),
        });
    }
    for (path, value) in &solution.fields {
        steps.push(if value.is_null() {
            format!("Removed `{path}` from the manifest.")
        } else {
            format!("Set `{path}` to `{value}`.")
        });
    }
    if let Some(Replacement { file, old, new }) = &solution.replace {
        steps.push(format!("In {file}, changed `{old}` to `{new}`."));
    }
    if solution.promote {
        steps.push(
            "Made that manifest the running one, and rolled out the next version.".to_owned(),
        );
    }
    for line in solution.first.iter().flat_map(|lines| lines.lines()) {
        steps.push(format!("Before the script, ran `{line}`."));
    }
    for (index, line) in solution.run.lines().enumerate() {
        steps.push(match index {
            0 => format!("At {} s, ran `{line}`.", solution.at),
            _ => format!("Then ran `{line}`."),
        });
    }
    steps
}

fn figure(value: FigureValue) -> String {
    match value {
        FigureValue::Number(number) if number.fract() == 0.0 => grouped(number as u64),
        FigureValue::Number(number) => number.to_string(),
        FigureValue::Percent(percent) => format!("{percent}%"),
        FigureValue::Never => "never".to_owned(),
        FigureValue::Outcome(outcome) => outcome.word().to_owned(),
        FigureValue::Text(text) => text,
    }
}

impl Error for LessonError {}
impl Error for ConditionError {}
impl Error for SolutionError {}

impl Display for LessonError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let keys = Lesson::KEYS.join(", ");
        match self {
            Self::NotAMap => write!(out, "lesson: expected a map with some of {keys}"),
            Self::UnknownKey(key) => {
                write!(out, "lesson.{key}: unknown key; expected one of {keys}")
            }
            Self::NoConditions(text) => {
                write!(out, "lesson: \"{text}\" needs `when`, a list of conditions")
            }
            Self::Condition(error) => write!(out, "lesson: {error}"),
        }
    }
}

impl Display for ConditionError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NotThreeWords(text) => write!(out, "write `{text}` as FIGURE OPERATOR VALUE"),
            Self::UnknownFigure(name) => write!(out, "there is no figure called `{name}`"),
            Self::UnknownOperator(word) => write!(out, "`{word}` is not one of == != < <= > >="),
        }
    }
}

impl Display for SolutionError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoChallenge => write!(out, "the lesson has no challenge"),
            Self::NoWorkload => write!(out, "the lesson has no workload"),
            Self::Edit(error) => error.fmt(out),
        }
    }
}

impl Display for Harm {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoVerdict(reason) => write!(out, "This run can't be judged. {reason}"),
            Self::Removed { kind, name } => write!(
                out,
                "The {kind} `{name}` was removed. The task is to be done without losing it."
            ),
            Self::Emptied(name) => {
                write!(out, "`{name}` is left with no pods, so it serves nobody.")
            }
            Self::Down(name) => write!(out, "When the run ends, `{name}` has no available pod."),
            Self::Unmounted { workload, claim } => write!(
                out,
                "`{workload}` no longer mounts the volume `{claim}`, so it runs without its data."
            ),
            Self::OutageGoesOn(_) => {
                write!(out, "The run ends in an outage: no request is served.")
            }
            Self::Outage(_) => write!(
                out,
                "For a while no request was served. The task can be done without an outage."
            ),
            Self::NoRequests => write!(
                out,
                "No request is sent, so nothing shows that the service works."
            ),
        }
    }
}
