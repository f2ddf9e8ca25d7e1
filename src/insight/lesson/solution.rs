//! A challenge's stored solution.

use super::lenient;
use crate::insight::Story;
use crate::model::{Millis, SECOND};
use crate::scenario::{Edit, EditError, Scenario};
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Solution {
    /// Settings between spaces: `maxSurge=1 Recreate`.
    #[serde(deserialize_with = "lenient::value")]
    pub set: String,
    /// Fields of the next manifest, by path.
    #[serde(deserialize_with = "lenient::value")]
    pub fields: Map<String, Value>,
    #[serde(deserialize_with = "lenient::value")]
    pub replace: Option<Replacement>,
    /// Lines for the start of the script.
    #[serde(deserialize_with = "lenient::value")]
    pub first: Option<String>,
    /// Lines to run as if they were typed.
    #[serde(deserialize_with = "lenient::value")]
    pub run: String,
    /// The second at which `run` is typed.
    #[serde(deserialize_with = "lenient::value")]
    pub at: u32,
    /// The next manifest becomes the running one, and rolls again.
    #[serde(deserialize_with = "lenient::value")]
    pub promote: bool,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Replacement {
    #[serde(deserialize_with = "lenient::value")]
    pub file: String,
    #[serde(deserialize_with = "lenient::value")]
    pub old: String,
    #[serde(deserialize_with = "lenient::value")]
    pub new: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SolutionError {
    NoChallenge,
    NoWorkload,
    Edit(EditError),
}

impl Solution {
    /// How long after the script's start it first makes a difference.
    pub fn acts_after(&self) -> Millis {
        let only_runs = Self {
            run: self.run.clone(),
            at: self.at,
            ..Self::default()
        };
        if *self == only_runs {
            u64::from(self.at) * SECOND
        } else {
            0
        }
    }

    pub(super) fn apply(&self, story: &Story) -> Result<Scenario, SolutionError> {
        let focus = story.focus.as_ref().ok_or(SolutionError::NoWorkload)?;
        let edits = self.edits().map_err(SolutionError::Edit)?;

        let run = story.run();
        let mut scenario = if self.run.is_empty() {
            Scenario::clone(&run.scenario)
        } else {
            let time = run.origin + u64::from(self.at) * SECOND;
            run.with_command(time, self.run.trim_end())
        };
        if let Some(Replacement { file, old, new }) = &self.replace {
            scenario.set_file(file, scenario.file(file).replace(old, new));
        }

        scenario
            .with_edits(focus, &edits)
            .map_err(SolutionError::Edit)
    }

    fn edits(&self) -> Result<Vec<Edit>, EditError> {
        let mut edits = Vec::new();
        for word in self.set.split_whitespace() {
            edits.push(word.parse()?);
        }
        for (path, value) in &self.fields {
            edits.push(Edit::Field(path.clone(), value.clone()));
        }
        if self.promote {
            edits.push(Edit::StartNextRollout);
        }
        if let Some(lines) = &self.first {
            edits.push(Edit::PrependToScript(lines.clone()));
        }
        Ok(edits)
    }
}
