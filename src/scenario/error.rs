//! What can be wrong with a scenario, an edit or a link. `words::errors` has the English for each.

use super::Knob;
use crate::api::SetKind;

/// A mistake in a scenario, and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct ScenarioError {
    /// Such as `images.web.fault` or `nodes[0].cpu`. Empty for the document as a whole.
    pub path: String,
    pub mistake: Mistake,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mistake {
    NewerFormat(u64),
    Expected(Expected),
    UnknownKey {
        key: String,
        known: &'static [&'static str],
    },
    /// A number that is not from 0 to `most`.
    OutOfRange {
        most: u32,
    },
    /// The groups of users are more than all the users, or one has a negative share.
    SharesOverWhole,
    TooManyGroups {
        most: usize,
    },
    TooManyLines,
    TooManyNodes,
    /// The message of a type that reads itself.
    Other(String),
}

/// What a key's value should have been.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Text,
    Number,
    WholeNumber,
    Boolean,
    List,
    Map,
    MapWithKeys(&'static [&'static str]),
    OneOf(&'static [&'static str]),
    FileText,
    CountOrNodes,
    NodeName,
    Quantity,
    Taints,
}

/// Why an edit could not be made.
#[derive(Clone, Debug, PartialEq)]
pub enum EditError {
    /// A word that is neither `knob=value` nor a strategy.
    NotASetting(String),
    NoSuchKnob {
        kind: SetKind,
        knob: Knob,
    },
    /// The script applies no file that holds the workload.
    NoNextManifest,
    /// The edit needs both a running manifest and a next one.
    NoPairOfManifests,
    /// A sleep would take the place of a preStop hook that does real work.
    WorkingHook,
    /// The workload was made by commands.
    NoFile {
        workload: String,
    },
    UnreadableFile {
        file: String,
        workload: String,
    },
    /// The YAML is written in a way that can't be changed in place.
    NotRewritable {
        file: String,
        path: String,
    },
    /// The edited scenario would not be a valid one.
    Invalid(ScenarioError),
}

/// Why a link could not be made or opened.
#[derive(Clone, Debug, PartialEq)]
pub enum LinkError {
    TooLargeToSend,
    NewerFormat(u32),
    /// It is not whole base64 of whole deflated data.
    CutOff,
    TooLargeToUnpack,
    Content(ContentError),
}

/// What is wrong with the JSON in a link or in saved work.
#[derive(Clone, Debug, PartialEq)]
pub enum ContentError {
    /// With the JSON parser's message.
    NotJson(String),
    NoScenario,
    Invalid(ScenarioError),
}

/// The limit that ended a run early. `model::limits` has the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Facts,
    Ticks,
    OutputBytes,
    SimulatedTime,
}

impl ScenarioError {
    pub(super) fn new(path: impl Into<String>, mistake: Mistake) -> Self {
        Self {
            path: path.into(),
            mistake,
        }
    }
}

impl Expected {
    pub(super) fn at(self, path: impl Into<String>) -> ScenarioError {
        ScenarioError::new(path, Mistake::Expected(self))
    }
}
