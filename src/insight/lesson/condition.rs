//! Conditions on a run, such as `seconds <= 60`, `outcome == stuck` or `available >= replicas`.

use super::{FigureName, FigureValue};
use crate::api::json::plain;
use crate::insight::Story;
use serde::Deserialize;
use serde_json::Value;
use std::cmp::Ordering;

/// One that is badly written is kept as its mistake, so that the lesson still opens.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(from = "Value")]
pub struct Condition(Result<Comparison, ConditionError>);

/// Each holds the text that is at fault.
#[derive(Clone, Debug, PartialEq)]
pub enum ConditionError {
    NotThreeWords(String),
    /// No figure has this name, or this run has no value for it.
    UnknownFigure(String),
    UnknownOperator(String),
}

#[derive(Clone, Debug, PartialEq)]
struct Comparison {
    left: Operand,
    operator: Operator,
    right: Operand,
}

/// A word that may name a figure. On the right it stands for itself if the run has no such figure.
#[derive(Clone, Debug, PartialEq)]
struct Operand {
    written: String,
    figure: Option<FigureName>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Condition {
    pub fn parse(text: &str) -> Self {
        Self(Comparison::parse(text))
    }

    pub fn holds(&self, story: &Story) -> Result<bool, ConditionError> {
        let Comparison {
            left,
            operator,
            right,
        } = self.0.as_ref().map_err(Clone::clone)?;

        let Some(figure) = left.value(story) else {
            return Err(ConditionError::UnknownFigure(left.written.clone()));
        };
        let other = right
            .value(story)
            .unwrap_or_else(|| figure.read_alike(&right.written));
        Ok(operator.compare(&figure, &other))
    }
}

impl From<Value> for Condition {
    fn from(written: Value) -> Self {
        Self::parse(&plain(&written))
    }
}

impl Comparison {
    fn parse(text: &str) -> Result<Self, ConditionError> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let [left, operator, right] = words[..] else {
            return Err(ConditionError::NotThreeWords(text.to_owned()));
        };
        Ok(Self {
            left: Operand::parse(left),
            operator: Operator::parse(operator)?,
            right: Operand::parse(right),
        })
    }
}

impl Operand {
    fn parse(word: &str) -> Self {
        Self {
            written: word.to_owned(),
            figure: FigureName::parse(word),
        }
    }

    fn value(&self, story: &Story) -> Option<FigureValue> {
        self.figure.as_ref()?.value(story)
    }
}

impl Operator {
    fn parse(word: &str) -> Result<Self, ConditionError> {
        match word {
            "==" => Ok(Self::Equal),
            "!=" => Ok(Self::NotEqual),
            "<" => Ok(Self::Less),
            "<=" => Ok(Self::AtMost),
            ">" => Ok(Self::Greater),
            ">=" => Ok(Self::AtLeast),
            _ => Err(ConditionError::UnknownOperator(word.to_owned())),
        }
    }

    /// Only numbers have an order: a run that never ends is neither above 60 seconds nor below.
    fn compare(self, left: &FigureValue, right: &FigureValue) -> bool {
        let order = match (left, right) {
            (FigureValue::Number(left), FigureValue::Number(right)) => left.partial_cmp(right),
            _ => None,
        };
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
        }
    }
}
