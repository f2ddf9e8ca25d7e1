//! Conditions on a run, such as `seconds <= 60`, `outcome == stuck` or `available >= replicas`.

use super::{Figure, FigureName, FigureValue};
use crate::api::json::plain;
use crate::insight::{Outcome, Story};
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
        // `deleted` is a figure as well as an outcome.
        let other = match figure.read_alike(&right.written) {
            outcome @ FigureValue::Outcome(_) => outcome,
            word => right.value(story).unwrap_or(word),
        };
        Ok(operator.compare(&figure, &other))
    }

    /// One with a mistake in it does not hold.
    pub fn all_hold(conditions: &[Self], story: &Story) -> bool {
        conditions
            .iter()
            .all(|condition| condition.holds(story) == Ok(true))
    }

    /// Whether it can hold only once a workload has no pod to serve. A bare figure is about `own`.
    pub(super) fn stops(&self, workload: &str, own: &str) -> bool {
        let Some((comparison, name)) = self.subject() else {
            return false;
        };
        let admits = |number: u32| comparison.admits(&number.into());

        name.workload.as_deref().unwrap_or(own) == workload
            && match name.figure {
                Figure::Replicas | Figure::Pods | Figure::Available => {
                    admits(0) && !admits(1) && comparison.is_upper_bound()
                }
                Figure::Outcome => {
                    comparison.operator == Operator::Equal
                        && comparison.admits(&FigureValue::Outcome(Outcome::Deleted))
                }
                _ => false,
            }
    }

    /// Whether it can hold only of a run in which, at some time, nothing serves.
    pub(super) fn wants_outage(&self) -> bool {
        let Some((comparison, name)) = self.subject() else {
            return false;
        };
        let admits = |number: u32| comparison.admits(&number.into());

        match name.figure {
            Figure::OutageSeconds => comparison.right.figure.is_none() && !admits(0),
            Figure::FewestAvailable => admits(0) && !admits(1) && comparison.is_upper_bound(),
            _ => false,
        }
    }

    fn subject(&self) -> Option<(&Comparison, &FigureName)> {
        let comparison = self.0.as_ref().ok()?;
        Some((comparison, comparison.left.figure.as_ref()?))
    }
}

impl From<Value> for Condition {
    fn from(written: Value) -> Self {
        Self::parse(&plain(&written))
    }
}

impl Comparison {
    /// Whether it would hold if the figure on its left had this value.
    fn admits(&self, value: &FigureValue) -> bool {
        self.operator
            .compare(value, &value.read_alike(&self.right.written))
    }

    fn is_upper_bound(&self) -> bool {
        matches!(
            self.operator,
            Operator::Equal | Operator::Less | Operator::AtMost
        )
    }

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
