//! Why the API server turned a write down.

use super::{Json, Kind};
use serde_json::Value;

/// One thing that is wrong with a document.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldError {
    pub path: String,
    /// In Kubernetes' words.
    pub message: String,
    /// The likely fix, in ours.
    pub hint: Option<String>,
}

/// How far a document got before it was refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// A field is unknown, or of the wrong type.
    Decoding,
    /// A value breaks a rule.
    Validation,
}

/// All the errors of one document, at the first stage that had any.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub stage: Stage,
    kind: String,
    name: String,
    pub errors: Vec<FieldError>,
}

impl Refusal {
    pub fn new(stage: Stage, kind: &Kind, doc: &Value, errors: Vec<FieldError>) -> Self {
        Self {
            stage,
            kind: kind.name.clone(),
            name: doc.owned("metadata.name"),
            errors,
        }
    }

    /// What kubectl prints. `doing` is its account of the request, such as `error when creating "web.yaml": `.
    pub fn printed(&self, doing: &str) -> String {
        let Self { kind, name, .. } = self;
        let errors: Vec<String> = self
            .errors
            .iter()
            .map(|error| self.describe(error))
            .collect();

        match (self.stage, errors.as_slice()) {
            (Stage::Decoding, _) => format!(
                "Error from server (BadRequest): {doing}{kind} in version \"v1\" \
                 cannot be handled as a {kind}: {}",
                errors.join(", ")
            ),
            (Stage::Validation, [only]) => format!("The {kind} \"{name}\" is invalid: {only}"),
            (Stage::Validation, _) => format!(
                "The {kind} \"{name}\" is invalid: \n* {}",
                errors.join("\n* ")
            ),
        }
    }

    /// One of its errors, with the path unless the message has it already.
    pub fn describe(&self, error: &FieldError) -> String {
        match self.stage {
            Stage::Decoding => error.message.clone(),
            Stage::Validation => format!("{}: {}", error.path, error.message),
        }
    }
}
