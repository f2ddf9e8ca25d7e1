//! Which workload the sliders are about, and where its two manifests stand.

use super::Scenario;
use crate::api::manifest::{Item, Problem};
use crate::api::pod_spec::Hook;
use crate::api::{Json, SetKind};
use crate::cluster::{Cluster, Set};
use crate::model::SetId;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Focus {
    pub kind: SetKind,
    pub namespace: String,
    pub name: String,
    /// The file that the script applies, and the one that setup applied.
    pub next: Option<String>,
    pub running: Option<String>,
}

impl Focus {
    pub fn of(scenario: &Scenario, set: &Set) -> Self {
        Self::named(scenario, set.kind, &set.namespace, &set.name)
    }

    pub fn named(scenario: &Scenario, kind: SetKind, namespace: &str, name: &str) -> Self {
        let mut focus = Self {
            kind,
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            next: None,
            running: None,
        };
        let holding = |script| {
            scenario
                .files_named_in(script)
                .into_iter()
                .filter(|file| focus.item(scenario, file).is_some())
                .collect::<Vec<_>>()
        };
        let (in_script, in_setup) = (holding(&scenario.script), holding(&scenario.setup));
        (focus.next, focus.running) = (
            in_script.into_iter().next(),
            in_setup.into_iter().next_back(),
        );
        focus
    }

    pub fn set(&self, cluster: &Cluster) -> Option<SetId> {
        cluster.set_named(self.kind, &self.namespace, &self.name)
    }

    /// The file that a setting goes into.
    pub fn file(&self) -> Option<&str> {
        self.next.as_deref().or(self.running.as_deref())
    }

    pub fn item<'a>(&self, scenario: &'a Scenario, file: &str) -> Option<&'a Item> {
        let in_namespace =
            |item: &Item| !item.doc.has("metadata.namespace") || item.namespace() == self.namespace;
        scenario.files.get(file)?.items().find(|item| {
            item.doc.text("kind") == self.kind.name()
                && item.name() == self.name
                && in_namespace(item)
        })
    }

    /// The workload as its file has it now, valid or not.
    pub fn doc<'a>(&self, scenario: &'a Scenario) -> &'a Value {
        self.file()
            .and_then(|file| self.item(scenario, file))
            .map_or(&Value::Null, |item| &item.doc)
    }

    /// Whether its preStop hook does more than sleep, so that a sleep must not take its place.
    pub fn has_working_hook(&self, scenario: &Scenario) -> bool {
        let hook = self.doc(scenario).at(super::APP).at("lifecycle.preStop");
        let command = hook.texts("exec.command").join(" ");
        !hook.is_null() && !hook.has("sleep") && !Hook::only_sleeps(&command)
    }

    /// The line of a field in a file, if the field is written there.
    pub fn line(&self, scenario: &Scenario, file: &str, path: &str) -> Option<usize> {
        self.item(scenario, file)
            .filter(|item| item.doc.has(path))
            .map(|item| scenario.files[file].line(item, path))
    }
}

impl Scenario {
    /// Fields in a file that Kubernetes accepts and then ignores.
    pub fn remarks(&self, name: &str) -> Vec<Problem> {
        const DROPPED: &str = "spec.updateStrategy.rollingUpdate.maxUnavailable";
        let Some(file) = self.files.get(name) else {
            return Vec::new();
        };
        let remark = |item| {
            Problem {
            file: name.to_owned(),
            line: file.line(item, DROPPED),
            message: "Kubernetes 1.34 silently drops a StatefulSet's `maxUnavailable`, and updates one pod at a time"
                .to_owned(),
            hint: Some("its feature gate, MaxUnavailableStatefulSet, is off by default".to_owned()),
        }
        };
        file.items()
            .filter(|item| item.doc.text("kind") == "StatefulSet" && item.doc.has(DROPPED))
            .map(remark)
            .collect()
    }

    /// The files that a script mentions, in its order.
    pub fn files_named_in(&self, script: &str) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        let lines = script
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        for word in lines
            .flat_map(|line| line.split([' ', '=', ',', '\'', '"']))
            .map(|word| word.trim_start_matches("./"))
        {
            names.extend(
                (self.files.get(word).is_some() && !names.iter().any(|name| name == word))
                    .then(|| word.to_owned()),
            );
        }
        names
    }
}
