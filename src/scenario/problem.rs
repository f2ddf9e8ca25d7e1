//! What is wrong or worth knowing in the text of a file. `words::errors` has the English.

use super::{Scenario, ScenarioError};
use crate::api::manifest::{Item, Problem};
use crate::api::{Json, SetKind};
use crate::controllers::Pacing;
use crate::yaml::SyntaxError;

#[derive(Clone, Debug, PartialEq)]
pub enum FileProblem {
    Empty,
    /// A scenario file holds more than one YAML document.
    SecondDocument,
    Invalid(ScenarioError),
    /// A document lacks `apiVersion` or `kind`.
    NoKind,
    NoSuchKind {
        kind: String,
        api_version: String,
    },
    /// There is nothing to import.
    NoWorkload,
    /// A StatefulSet's `maxUnavailable`, which is behind a feature gate.
    DroppedMaxUnavailable,
}

/// What may help with a [`FileProblem`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    RenderKustomization,
    FeatureGateIsOff,
}

impl FileProblem {
    /// In the form that the editor and the command line show, beside the API server's own complaints.
    pub(super) fn at(&self, file: &str, line: usize) -> Problem {
        Problem {
            file: file.to_owned(),
            line,
            message: self.to_string(),
            hint: None,
        }
    }
}

pub(super) fn of_syntax(file: &str, error: &SyntaxError) -> Problem {
    Problem {
        file: file.to_owned(),
        line: error.line,
        message: error.to_string(),
        hint: None,
    }
}

impl Scenario {
    /// Fields in a file that Kubernetes accepts and then ignores.
    pub fn remarks(&self, name: &str) -> Vec<Problem> {
        const DROPPED: &str = "spec.updateStrategy.rollingUpdate.maxUnavailable";
        let Some(file) = self.files.get(name) else {
            return Vec::new();
        };

        let goes_pod_by_pod = |item: &Item| {
            SetKind::named(item.doc.text("kind"))
                .is_some_and(|kind| kind.profile().pacing == Pacing::Partition)
        };
        file.items()
            .filter(|item| goes_pod_by_pod(item) && item.doc.has(DROPPED))
            .map(|item| Problem {
                hint: Some(Hint::FeatureGateIsOff.to_string()),
                ..FileProblem::DroppedMaxUnavailable.at(name, file.line(item, DROPPED))
            })
            .collect()
    }
}
