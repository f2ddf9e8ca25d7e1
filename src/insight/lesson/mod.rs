//! A lesson: prose tied to moments of a run, a prediction and a challenge.
//! `docs/lessons.md` describes the format.

mod condition;
mod figure;
mod harm;
mod judge;
mod lenient;
mod solution;

pub use condition::{Condition, ConditionError};
pub use figure::{Figure, FigureName, FigureValue};
pub use harm::Harm;
pub use judge::{Judge, Ruling};
pub use solution::{Replacement, Solution, SolutionError};

use super::{StepKind, Story};
use crate::scenario::{Knob, Scenario};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

/// Beats are looked for in this many steps, which bounds their cost in a huge run.
const STEPS_SEARCHED: usize = 2000;

/// The scenario's `lesson` key. A part of the wrong type reads as if it were left out.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Lesson {
    #[serde(deserialize_with = "lenient::value")]
    pub intro: String,
    /// What the page offers. Unknown names are left out.
    #[serde(deserialize_with = "lenient::known_items")]
    pub controls: Vec<Control>,
    #[serde(deserialize_with = "lenient::value")]
    pub predict: Option<Prediction>,
    #[serde(deserialize_with = "lenient::items")]
    pub beats: Vec<Beat>,
    #[serde(deserialize_with = "lenient::value")]
    pub challenge: Option<Challenge>,
    /// Real commands to take away.
    #[serde(deserialize_with = "lenient::value")]
    pub commands: Option<String>,
    /// It opens at the run's end, with causes hidden until the challenge is met.
    #[serde(deserialize_with = "lenient::value")]
    pub incident: bool,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    Strategy,
    Faults,
    Editor,
    Terminal,
    Actions,
    Traffic,
    #[serde(untagged, deserialize_with = "lenient::knob")]
    Slider(Knob),
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Prediction {
    #[serde(deserialize_with = "lenient::value")]
    pub question: String,
    #[serde(deserialize_with = "lenient::items")]
    pub options: Vec<Claim>,
    /// The explanation that follows the answer.
    #[serde(deserialize_with = "lenient::value")]
    pub why: String,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Challenge {
    #[serde(deserialize_with = "lenient::value")]
    pub task: String,
    #[serde(deserialize_with = "lenient::items")]
    pub goals: Vec<Claim>,
    #[serde(deserialize_with = "lenient::items")]
    pub hints: Vec<String>,
    #[serde(deserialize_with = "lenient::value")]
    pub solution: Solution,
    /// Shown once every goal is met.
    #[serde(deserialize_with = "lenient::value")]
    pub done: String,
}

/// Something that is true or false of a run: an option of a prediction, or a goal.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Claim {
    #[serde(deserialize_with = "lenient::value")]
    pub text: String,
    /// `None` is a mistake that `Lesson::check` reports.
    #[serde(deserialize_with = "lenient::value")]
    pub when: Option<Vec<Condition>>,
}

/// Where playback pauses, and what it says there.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Beat {
    /// `None` if it names no step, and so is never reached.
    #[serde(deserialize_with = "lenient::cue")]
    pub at: Option<Cue>,
    /// It is told only of a run that meets these.
    #[serde(deserialize_with = "lenient::value")]
    pub when: Vec<Condition>,
    #[serde(deserialize_with = "lenient::value")]
    pub text: String,
}

/// A step, named by its kind: `grow`, `grow 2` or `grow last`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub kind: StepKind,
    pub occurrence: Occurrence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occurrence {
    /// Counted from 0.
    Nth(usize),
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReachedBeat<'a> {
    pub step: usize,
    pub text: &'a str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub text: String,
    pub is_met: bool,
}

/// A mistake in the way a lesson is written. Only the first keeps it from being played.
#[derive(Clone, Debug, PartialEq)]
pub enum LessonError {
    NotAMap,
    UnknownKey(String),
    /// The option or goal with this text has no list under `when`.
    NoConditions(String),
    Condition(ConditionError),
}

impl Lesson {
    pub const KEYS: [&str; 7] = [
        "intro",
        "controls",
        "predict",
        "beats",
        "challenge",
        "commands",
        "incident",
    ];

    /// `None` if the scenario is no lesson.
    pub fn read(scenario: &Scenario) -> Option<Result<Self, LessonError>> {
        if scenario.lesson.is_null() {
            return None;
        }
        Some(Self::deserialize(&scenario.lesson).map_err(|_| LessonError::NotAMap))
    }

    /// The knobs among its controls, in their order.
    pub fn sliders(&self) -> Vec<Knob> {
        let knob = |control: &Control| match control {
            Control::Slider(knob) => Some(*knob),
            _ => None,
        };
        self.controls.iter().filter_map(knob).collect()
    }

    /// The beats that the run reaches, in the order in which they are written.
    pub fn beats(&self, story: &Story) -> Vec<ReachedBeat<'_>> {
        if self.beats.is_empty() {
            return Vec::new();
        }

        let searched = story.steps.len().min(STEPS_SEARCHED);
        let kinds: Vec<StepKind> = (0..searched).map(|step| story.kind(step)).collect();
        self.beats
            .iter()
            .filter(|beat| Condition::all_hold(&beat.when, story))
            .filter_map(|beat| {
                let step = beat.at?.find(&kinds)?;
                Some(ReachedBeat {
                    step,
                    text: &beat.text,
                })
            })
            .collect()
    }

    /// The first of the prediction's options that is true of the run.
    pub fn answer(&self, story: &Story) -> Option<usize> {
        let options = &self.predict.as_ref()?.options;
        options.iter().position(|option| option.holds(story))
    }

    /// Each of the challenge's goals, and whether the run meets it.
    pub fn goals(&self, story: &Story) -> Vec<Goal> {
        self.challenge
            .iter()
            .flat_map(|challenge| &challenge.goals)
            .map(|goal| Goal {
                text: goal.text.clone(),
                is_met: goal.holds(story),
            })
            .collect()
    }

    /// The story's scenario with the challenge's solution in it.
    pub fn solved(&self, story: &Story) -> Result<Scenario, SolutionError> {
        let challenge = self.challenge.as_ref().ok_or(SolutionError::NoChallenge)?;
        challenge.solution.apply(story)
    }

    /// Finds the first mistake in the way it is written.
    pub fn check(&self, story: &Story) -> Result<(), LessonError> {
        if let Some(key) = self.unknown.keys().next() {
            return Err(LessonError::UnknownKey(key.clone()));
        }

        let options = self.predict.iter().flat_map(|predict| &predict.options);
        let goals = self.challenge.iter().flat_map(|challenge| &challenge.goals);
        for claim in options.chain(goals) {
            let Some(conditions) = &claim.when else {
                return Err(LessonError::NoConditions(claim.text.clone()));
            };
            for condition in conditions {
                condition.holds(story).map_err(LessonError::Condition)?;
            }
        }
        for condition in self.beats.iter().flat_map(|beat| &beat.when) {
            condition.holds(story).map_err(LessonError::Condition)?;
        }
        Ok(())
    }
}

impl Claim {
    /// A condition with a mistake in it does not hold.
    pub fn holds(&self, story: &Story) -> bool {
        Condition::all_hold(self.when.as_deref().unwrap_or_default(), story)
    }
}

impl Cue {
    pub fn parse(text: &str) -> Option<Self> {
        let (kind, which) = text.split_once(' ').unwrap_or((text, "1"));
        let occurrence = match which {
            "last" => Occurrence::Last,
            number => Occurrence::Nth(number.parse::<usize>().ok()?.checked_sub(1)?),
        };
        Some(Self {
            kind: StepKind::named(kind)?,
            occurrence,
        })
    }

    fn find(self, kinds: &[StepKind]) -> Option<usize> {
        let mut steps = (0..kinds.len()).filter(|step| kinds[*step] == self.kind);
        match self.occurrence {
            Occurrence::Nth(nth) => steps.nth(nth),
            Occurrence::Last => steps.next_back(),
        }
    }
}
