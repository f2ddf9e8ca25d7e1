//! What is wrong with a scenario, an edit or a link.

use crate::model::limits;
use crate::model::text::{grouped, nearest};
use crate::scenario::{
    ContentError, Cut, EditError, Expected, FORMAT_VERSION, FileProblem, Hint, LinkError, Mistake,
    ScenarioError,
};
use std::error::Error;
use std::fmt::{Display, Formatter, Result};

impl Error for ScenarioError {}
impl Error for Mistake {}
impl Error for EditError {}
impl Error for LinkError {}
impl Error for ContentError {}

impl Display for ScenarioError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        if self.path.is_empty() {
            write!(out, "a scenario {}", self.mistake)
        } else {
            write!(out, "{}: {}", self.path, self.mistake)
        }
    }
}

impl Display for Mistake {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NewerFormat(format) => write!(
                out,
                "this is format {format}, from a newer playground; \
                 this one reads format {FORMAT_VERSION}"
            ),
            Self::Expected(expected) => expected.fmt(out),
            Self::UnknownKey { key, known } => match nearest(key, known.iter().copied()) {
                Some(meant) => write!(out, "unknown key; did you mean `{meant}`?"),
                None => write!(out, "unknown key; expected one of {}", known.join(", ")),
            },
            Self::OutOfRange { most } => write!(out, "must be from 0 to {most}"),
            Self::SharesOverWhole => write!(out, "the percentages must add up to at most 100"),
            Self::TooManyGroups { most } => {
                write!(out, "the number of groups is over the limit of {most}")
            }
            Self::TooManyLines => write!(
                out,
                "the number of lines is over the limit of {}",
                limits::SCRIPT_LINES
            ),
            Self::TooManyNodes => write!(out, "over the limit of {} nodes", limits::NODES),
            Self::Other(message) => out.write_str(message),
        }
    }
}

impl Display for Expected {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Text => write!(out, "must be text"),
            Self::Number => write!(out, "must be a plain number, such as 5 or 0.5"),
            Self::WholeNumber => write!(out, "must be a whole number"),
            Self::Boolean => write!(out, "must be true or false"),
            Self::List => write!(out, "must be a list"),
            Self::Map => write!(out, "must be `key: value` lines, indented beneath it"),
            Self::MapWithKeys(keys) => write!(
                out,
                "must be `key: value` lines, with keys among {}",
                keys.join(", ")
            ),
            Self::OneOf(names) => write!(out, "must be one of {}", names.join(", ")),
            Self::FileText => write!(out, "must be the file's text: put a `|` after its name"),
            Self::CountOrNodes => write!(out, "must be a count, or a list of nodes"),
            Self::NodeName => write!(
                out,
                "a node is a map, with a name in lower-case letters, digits and dashes"
            ),
            Self::Quantity => write!(out, "must be a quantity, such as 2, 500m or 4Gi"),
            Self::Taints => write!(
                out,
                "write each as key=value:NoSchedule, or with PreferNoSchedule or NoExecute"
            ),
        }
    }
}

impl Display for EditError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NotASetting(word) => write!(
                out,
                "`{word}` is not a setting such as maxSurge=1, minReadySeconds=10 or Recreate"
            ),
            Self::NoSuchKnob { kind, knob } => {
                write!(out, "a {} has no {}", kind.name(), knob.name())
            }
            Self::NoNextManifest => write!(
                out,
                "no file brings in a new version; give its image a behaviour under `images`"
            ),
            Self::NoPairOfManifests => write!(out, "this scenario has no pair of manifests"),
            Self::WorkingHook => write!(
                out,
                "its preStop hook does more than sleep, so change that by hand"
            ),
            Self::NoFile { workload } => write!(
                out,
                "{workload} comes from commands, not from a file; change it with kubectl"
            ),
            Self::UnreadableFile { file, workload } => {
                write!(out, "fix {file} first: {workload} can't be read from it")
            }
            Self::NotRewritable { file, path } => write!(
                out,
                "{path} can't be changed automatically in {file}; edit it by hand"
            ),
            Self::Invalid(error) => error.fmt(out),
        }
    }
}

impl Display for LinkError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let limit = grouped(limits::LINK_BYTES as u64);
        match self {
            Self::TooLargeToSend => write!(
                out,
                "This scenario is over a link's limit of {limit} bytes. Save it as a file instead."
            ),
            Self::NewerFormat(format) => write!(
                out,
                "This link is of format {format}, from a newer playground. \
                 This one reads format {FORMAT_VERSION}."
            ),
            Self::CutOff => write!(
                out,
                "This link is cut off or damaged. Ask for it again, or for the scenario as a file."
            ),
            Self::TooLargeToUnpack => write!(
                out,
                "This link unpacks to more than the limit of {limit} bytes."
            ),
            Self::Content(error) => write!(out, "This link can't be opened: {error}."),
        }
    }
}

impl Display for ContentError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NotJson(message) => write!(out, "its content is damaged: {message}"),
            Self::NoScenario => write!(out, "it holds no scenario"),
            Self::Invalid(error) => error.fmt(out),
        }
    }
}

/// Completes "the limit of …".
impl Display for Cut {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Facts => write!(out, "{} recorded changes", grouped(limits::FACTS as u64)),
            Self::Ticks => write!(out, "{} units of work", grouped(limits::TICKS.into())),
            Self::OutputBytes => write!(
                out,
                "{} bytes of output",
                grouped(limits::OUTPUT_BYTES as u64)
            ),
            Self::SimulatedTime => {
                let days = limits::SIMULATED / (24 * 3600 * crate::model::SECOND);
                write!(out, "{days} days of simulated time")
            }
        }
    }
}

impl Display for FileProblem {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Empty => write!(out, "the text is empty"),
            Self::SecondDocument => write!(out, "a scenario is one YAML document"),
            Self::Invalid(error) => error.fmt(out),
            Self::NoKind => write!(out, "this document has no `apiVersion` or no `kind`"),
            Self::NoSuchKind { kind, api_version } => write!(
                out,
                "no matches for kind \"{kind}\" in version \"{api_version}\""
            ),
            Self::NoWorkload => write!(
                out,
                "there is no Deployment, StatefulSet, DaemonSet or ReplicaSet in it"
            ),
            Self::DroppedMaxUnavailable => write!(
                out,
                "Kubernetes 1.34 silently drops a StatefulSet's `maxUnavailable`, \
                 and updates one pod at a time"
            ),
        }
    }
}

impl Display for Hint {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::RenderKustomization => "render it first, with `kubectl kustomize`",
            Self::FeatureGateIsOff => {
                "its feature gate, MaxUnavailableStatefulSet, is off by default"
            }
        })
    }
}
