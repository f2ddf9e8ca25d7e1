//! The scenario file. `docs/scenarios.md` describes it.

use super::nodes;
use super::read::{self, Mistake};
use crate::api::manifest::{Manifest, Problem};
use crate::kubectl::{FULL, Toolbox};
use crate::model::{BehaviourSpec, limits};
use crate::traffic::TrafficSpec;
use crate::yaml;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scenario {
    /// Absent means 1.
    pub format: Option<u32>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// A count, or a list of nodes.
    pub nodes: Value,
    pub seed: Option<u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub images: BTreeMap<String, BehaviourSpec>,
    /// Behaviour by the file that brings a version in.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub versions: BTreeMap<String, BehaviourSpec>,
    #[serde(skip_serializing_if = "TrafficSpec::is_default")]
    pub traffic: TrafficSpec,
    /// What an import took for granted.
    pub assumed: Option<Vec<String>>,
    pub files: BTreeMap<String, Rc<Manifest>>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub setup: String,
    pub script: String,
    /// Read by `insight::lesson`.
    pub lesson: Value,
}

impl Scenario {
    /// `name` is for the error.
    pub fn read(name: &str, text: &str) -> Result<Self, Problem> {
        Self::read_with(name, text, &FULL)
    }

    /// As [`Scenario::read`], for a module that must link no more verbs than `toolbox` has.
    pub fn read_with(name: &str, text: &str, toolbox: &'static Toolbox) -> Result<Self, Problem> {
        let problem = |line, message| Problem {
            file: name.to_owned(),
            line,
            message,
            hint: None,
        };
        let mut documents = yaml::documents(text).into_iter();
        let root = documents
            .next()
            .ok_or_else(|| problem(1, "the text is empty".to_owned()))?
            .root;
        let root = root.map_err(|error| problem(error.line, error.message))?;
        if let Some(second) = documents.next() {
            return Err(problem(
                yaml::line_at(text, second.span.start),
                "a scenario is one YAML document".to_owned(),
            ));
        }
        Self::from_value(&root.value())
            .map(|scenario| scenario.migrated(toolbox))
            .map_err(|(path, message)| {
                problem(yaml::line_at(text, root.follow(&path).offset()), message)
            })
    }

    pub fn from_value(value: &Value) -> Result<Self, Mistake> {
        let checked =
            read::scenario(value).and_then(|scenario| scenario.check().map(|()| scenario));
        checked.map_err(|(path, cause)| {
            (
                path.clone(),
                if path.is_empty() {
                    format!("a scenario {cause}")
                } else {
                    format!("{path}: {cause}")
                },
            )
        })
    }

    pub fn check(&self) -> Result<(), Mistake> {
        nodes::read(&self.nodes)?;
        for (section, rules) in [("images", &self.images), ("versions", &self.versions)] {
            if let Some((name, (key, most))) = rules
                .iter()
                .find_map(|(name, rule)| Some((name, rule.out_of_range()?)))
            {
                return Err((
                    format!("{section}.{name}.{key}"),
                    format!("must be from 0 to {most}"),
                ));
            }
        }
        let shares = self.traffic.groups.iter().map(|group| {
            if group.percent < 0.0 {
                f64::MAX
            } else {
                group.percent
            }
        });
        let lines = |script: &str| script.lines().count() as f64;
        let numbers = [
            (
                "traffic.requestsPerSecond",
                self.traffic.rate(),
                10_000_000,
                "must be from 0 to",
            ),
            (
                "traffic.routeDelaySeconds",
                self.traffic.route_delay_seconds.unwrap_or(0.0),
                3600,
                "must be from 0 to",
            ),
            (
                "traffic.groups",
                shares.sum(),
                100,
                "the percentages must add up to at most",
            ),
            (
                "traffic.groups",
                self.traffic.groups.len() as f64,
                16,
                "the number of groups is over the limit of",
            ),
            (
                "setup",
                lines(&self.setup),
                limits::SCRIPT_LINES,
                "the number of lines is over the limit of",
            ),
            (
                "script",
                lines(&self.script),
                limits::SCRIPT_LINES,
                "the number of lines is over the limit of",
            ),
        ];
        let wrong = numbers
            .into_iter()
            .find(|(_, value, most, _)| !(0.0..=*most as f64).contains(value));
        wrong.map_or(Ok(()), |(path, _, most, rule)| {
            Err((path.to_owned(), format!("{rule} {most}")))
        })
    }

    pub fn to_text(&self) -> String {
        yaml::to_text(&Self {
            format: Some(FORMAT_VERSION),
            ..self.clone()
        })
    }

    pub(super) fn with_format(&self) -> Self {
        Self {
            format: Some(FORMAT_VERSION),
            ..self.clone()
        }
    }

    pub fn file(&self, name: &str) -> &str {
        self.files.get(name).map_or("", |file| &file.text)
    }

    pub fn set_file(&mut self, name: &str, text: impl Into<String>) {
        self.files.insert(name.to_owned(), Manifest::new(text));
    }
}

impl Serialize for Manifest {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
