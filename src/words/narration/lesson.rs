//! A lesson's figures and mistakes, in words.

use crate::insight::Story;
use crate::insight::lesson::{
    ConditionError, FigureName, FigureValue, Lesson, LessonError, SolutionError,
};
use crate::model::text::grouped;
use std::error::Error;
use std::fmt::{Display, Formatter, Result};

/// Puts the run's figures in place of `{seconds}` and the like. Other braces stay as they are.
pub fn fill(story: &Story, text: &str) -> String {
    let mut filled = String::new();
    let mut rest = text;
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
