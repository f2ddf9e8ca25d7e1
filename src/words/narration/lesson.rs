//! A lesson's figures and mistakes, in words.

use crate::insight::Story;
use crate::insight::lesson::{
    ConditionError, FigureName, FigureValue, Lesson, LessonError, SolutionError,
};
use crate::model::text::grouped;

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

pub fn lesson_error(error: &LessonError) -> String {
    let keys = Lesson::KEYS.join(", ");
    match error {
        LessonError::NotAMap => format!("lesson: expected a map with some of {keys}"),
        LessonError::UnknownKey(key) => {
            format!("lesson.{key}: unknown key; expected one of {keys}")
        }
        LessonError::NoConditions(text) => {
            format!("lesson: \"{text}\" needs `when`, a list of conditions")
        }
        LessonError::Condition(ConditionError::NotThreeWords(text)) => {
            format!("lesson: write `{text}` as FIGURE OPERATOR VALUE")
        }
        LessonError::Condition(ConditionError::UnknownFigure(name)) => {
            format!("lesson: there is no figure called `{name}`")
        }
        LessonError::Condition(ConditionError::UnknownOperator(word)) => {
            format!("lesson: `{word}` is not one of == != < <= > >=")
        }
    }
}

pub fn solution_error(error: &SolutionError) -> String {
    match error {
        SolutionError::NoChallenge => "the lesson has no challenge".to_owned(),
        SolutionError::NoWorkload => "the lesson has no workload".to_owned(),
        SolutionError::NotASetting(word) => format!("`{word}` is not a setting"),
        SolutionError::Edit(error) => error.clone(),
    }
}
