//! The scenario file. `docs/scenarios.md` describes it.

use super::{FileProblem, Mistake, Nodes, ScenarioError, read};
use crate::api::manifest::{Manifest, Problem};
use crate::kubectl::{FULL, Toolbox};
use crate::model::{BehaviourSpec, lenient, limits};
use crate::traffic::TrafficSpec;
use crate::yaml;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The newest format of files and links that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 1;

const MOST_REQUESTS_PER_SECOND: u32 = 10_000_000;
const MOST_ROUTE_DELAY_SECONDS: u32 = 3600;
const MOST_USER_GROUPS: usize = 16;

/// Read one with [`Scenario::read`] or [`Scenario::from_value`], which also check its limits.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// Absent means 1.
    pub format: Option<u32>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub nodes: Nodes,
    /// Picks which pods are faulty, and how timings vary.
    pub seed: Option<u32>,
    /// Behaviour by image, or by `*` for all of them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub images: BTreeMap<String, BehaviourSpec>,
    /// Behaviour by the file that brings a version in.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub versions: BTreeMap<String, BehaviourSpec>,
    #[serde(skip_serializing_if = "TrafficSpec::is_default")]
    pub traffic: TrafficSpec,
    /// What an import took for granted, each as a line that needs no heading. `None` if it was not imported.
    #[serde(deserialize_with = "read::optional_texts")]
    pub assumed: Option<Vec<String>>,
    #[serde(deserialize_with = "read::files")]
    pub files: BTreeMap<String, Rc<Manifest>>,
    /// Commands that run first and unseen.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub setup: String,
    pub script: String,
    /// Read by `insight::lesson`.
    #[serde(deserialize_with = "lenient::map")]
    pub lesson: Value,
}

impl Scenario {
    /// Reads a scenario file. `name` is for the error.
    pub fn read(name: &str, text: &str) -> Result<Self, Problem> {
        Self::read_with(name, text, &FULL)
    }

    /// As [`Scenario::read`], for a module that must link no more verbs than `toolbox` has.
    pub fn read_with(name: &str, text: &str, toolbox: &'static Toolbox) -> Result<Self, Problem> {
        let mut documents = yaml::documents(text).into_iter();
        let Some(first) = documents.next() else {
            return Err(FileProblem::Empty.at(name, 1));
        };
        let root = first
            .root
            .map_err(|error| super::problem::of_syntax(name, &error))?;
        if let Some(second) = documents.next() {
            let line = yaml::line_at(text, second.span.start);
            return Err(FileProblem::SecondDocument.at(name, line));
        }

        match Self::from_value(&root.value()) {
            Ok(scenario) => Ok(scenario.migrated(toolbox)),
            Err(error) => {
                let line = yaml::line_at(text, root.follow(&error.path).offset());
                Err(FileProblem::Invalid(error).at(name, line))
            }
        }
    }

    pub fn from_value(value: &Value) -> Result<Self, ScenarioError> {
        let scenario = read::scenario(value)?;
        scenario.check()?;
        Ok(scenario)
    }

    /// Whether its nodes make sense, and each number is within its limit.
    pub fn check(&self) -> Result<(), ScenarioError> {
        self.nodes.check()?;
        check_behaviours("images", &self.images)?;
        check_behaviours("versions", &self.versions)?;
        check_traffic(&self.traffic)?;
        check_length("setup", &self.setup)?;
        check_length("script", &self.script)
    }

    /// As a scenario file.
    pub fn to_text(&self) -> String {
        yaml::to_text(&self.with_format())
    }

    /// Whatever is stored says its format.
    pub(super) fn with_format(&self) -> Self {
        Self {
            format: Some(FORMAT_VERSION),
            ..self.clone()
        }
    }

    /// A file's text, or nothing if there is no such file.
    pub fn file(&self, name: &str) -> &str {
        self.files.get(name).map_or("", |file| &file.text)
    }

    pub fn set_file(&mut self, name: &str, text: impl Into<String>) {
        self.files.insert(name.to_owned(), Manifest::new(text));
    }
}

fn check_behaviours(
    section: &str,
    rules: &BTreeMap<String, BehaviourSpec>,
) -> Result<(), ScenarioError> {
    for (name, rule) in rules {
        if let Err(wrong) = rule.check_ranges() {
            let path = format!("{section}.{name}.{}", wrong.key);
            let most = wrong.most;
            return Err(ScenarioError::new(path, Mistake::OutOfRange { most }));
        }
    }
    Ok(())
}

fn check_traffic(traffic: &TrafficSpec) -> Result<(), ScenarioError> {
    let rate = traffic.rate();
    check_range("traffic.requestsPerSecond", rate, MOST_REQUESTS_PER_SECOND)?;
    let delay = traffic.route_delay_seconds.unwrap_or(0.0);
    check_range("traffic.routeDelaySeconds", delay, MOST_ROUTE_DELAY_SECONDS)?;

    let shares = || traffic.groups.iter().map(|group| group.percent);
    let mistake = if shares().any(|share| share < 0.0) || shares().sum::<f64>() > 100.0 {
        Mistake::SharesOverWhole
    } else if traffic.groups.len() > MOST_USER_GROUPS {
        Mistake::TooManyGroups {
            most: MOST_USER_GROUPS,
        }
    } else {
        return Ok(());
    };
    Err(ScenarioError::new("traffic.groups", mistake))
}

fn check_range(path: &str, number: f64, most: u32) -> Result<(), ScenarioError> {
    if !(0.0..=f64::from(most)).contains(&number) {
        return Err(ScenarioError::new(path, Mistake::OutOfRange { most }));
    }
    Ok(())
}

fn check_length(path: &str, script: &str) -> Result<(), ScenarioError> {
    if script.lines().count() > limits::SCRIPT_LINES {
        return Err(ScenarioError::new(path, Mistake::TooManyLines));
    }
    Ok(())
}

impl Serialize for Manifest {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
