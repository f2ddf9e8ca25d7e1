//! SHIM: this whole file goes, with `Edit::Turn`.
#![allow(non_snake_case)]

use super::{APP, Edit, Focus, Knob, Link, Scenario, Setting};
use crate::api::{Amount, Json, StrategyType};
use serde_json::{Value, json};

impl Edit {
    // SHIM: use edit.in_both_manifests()
    pub fn Already(edit: Box<Self>) -> Self {
        Self::InBothManifests(edit)
    }

    // SHIM: use Edit::AppendToSetup
    pub fn Setup(lines: String) -> Self {
        Self::AppendToSetup(lines)
    }

    // SHIM: use Edit::AppendToScript
    pub fn Last(lines: String) -> Self {
        Self::AppendToScript(lines)
    }

    // SHIM: use catalogue::NamedEdit::AddReadinessProbe
    pub fn readiness_probe(doc: &Value) -> Self {
        Self::probe(doc, "readinessProbe", json!({"periodSeconds": 2}))
    }

    // SHIM: use catalogue::NamedEdit::{AddLivenessProbe, AddStartupProbe}
    pub fn probe(doc: &Value, key: &str, mut timings: Value) -> Self {
        let port = doc.at(APP).at("ports[0].containerPort").as_i64();
        timings["httpGet"] = json!({"path": "/healthz", "port": port.unwrap_or(8080)});
        Self::Field(format!("{APP}.{key}"), timings)
    }
}

impl Knob {
    // SHIM: use Knob::current
    pub fn read(self, scenario: &Scenario, focus: &Focus) -> Option<Amount> {
        self.current(scenario, focus).map(Setting::amount)
    }
}

impl Scenario {
    // SHIM: use Scenario::strategy_type
    pub fn strategy(&self, focus: &Focus) -> &str {
        self.strategy_type(focus).map_or("", StrategyType::name)
    }

    // SHIM: use Scenario::with_edits
    pub fn edited(&self, focus: &Focus, edits: &[Edit]) -> Result<Self, String> {
        self.with_edits(focus, edits)
            .map_err(|error| error.to_string())
    }
}

impl Link {
    // SHIM: use Link::read_json
    pub fn from_json(json: &str) -> Result<Self, String> {
        Self::read_json(json).map_err(|error| error.to_string())
    }

    // SHIM: use Link::fragment
    pub fn to_fragment(&self) -> Result<String, String> {
        self.fragment().map_err(|error| error.to_string())
    }

    // SHIM: use Link::read_fragment
    pub fn from_fragment(fragment: &str) -> Option<Result<Self, String>> {
        Some(Self::read_fragment(fragment)?.map_err(|error| error.to_string()))
    }
}
