//! Which workload the sliders are about, and where its two manifests stand.

use super::{Scenario, script};
use crate::api::manifest::Item;
use crate::api::pod_spec::Hook;
use crate::api::{Json, SetKind};
use crate::cluster::{Cluster, Set};
use crate::model::SetId;
use serde_json::Value;

/// The path of the pod's spec in a workload's manifest.
pub const POD: &str = "spec.template.spec";
/// The path of its first container, which is taken to be the app.
pub const APP: &str = "spec.template.spec.containers[0]";

/// A workload, named so that it can be found again in another run.
#[derive(Clone, Debug, PartialEq)]
pub struct Focus {
    pub kind: SetKind,
    pub namespace: String,
    pub name: String,
    /// The first file that holds it among those that the script names.
    pub next: Option<String>,
    /// The last such file that setup names.
    pub running: Option<String>,
}

impl Focus {
    pub fn of(scenario: &Scenario, set: &Set) -> Self {
        Self::named(scenario, set.kind, &set.namespace, &set.name)
    }

    pub fn named(scenario: &Scenario, kind: SetKind, namespace: &str, name: &str) -> Self {
        let focus = Self {
            kind,
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            next: None,
            running: None,
        };

        let holds_it = |file: &String| focus.item(scenario, file).is_some();
        let in_script = scenario.files_named_in(&scenario.script);
        let in_setup = scenario.files_named_in(&scenario.setup);
        Self {
            next: in_script.into_iter().find(holds_it),
            running: in_setup.into_iter().rfind(holds_it),
            ..focus
        }
    }

    /// The same workload, with its edits going into the running manifest.
    pub(super) fn on_running_manifest(&self) -> Self {
        Self {
            next: None,
            ..self.clone()
        }
    }

    /// The workload in a cluster, if it is there.
    pub fn set(&self, cluster: &Cluster) -> Option<SetId> {
        cluster.set_named(self.kind, &self.namespace, &self.name)
    }

    /// As kubectl takes it: `deployment/web -n shop`.
    pub fn argument(&self) -> String {
        let kind = self.kind.name().to_ascii_lowercase();
        format!("{kind}/{}{}", self.name, self.namespace_flag())
    }

    /// ` -n shop`, or nothing in the default namespace.
    pub fn namespace_flag(&self) -> String {
        script::namespace_flag(&self.namespace)
    }

    /// The file that a setting goes into.
    pub fn file(&self) -> Option<&str> {
        self.next.as_deref().or(self.running.as_deref())
    }

    /// The workload's document in one of the scenario's files.
    pub fn item<'a>(&self, scenario: &'a Scenario, file: &str) -> Option<&'a Item> {
        scenario.files.get(file)?.items().find(|item| {
            let may_be_in_namespace =
                !item.doc.has("metadata.namespace") || item.namespace() == self.namespace;
            item.doc.text("kind") == self.kind.name()
                && item.name() == self.name
                && may_be_in_namespace
        })
    }

    /// The workload as its file has it now, valid or not. Null if no file has it.
    pub fn doc<'a>(&self, scenario: &'a Scenario) -> &'a Value {
        self.file()
            .and_then(|file| self.item(scenario, file))
            .map_or(&Value::Null, |item| &item.doc)
    }

    /// The app's image in that file.
    pub fn image<'a>(&self, scenario: &'a Scenario) -> &'a str {
        self.doc(scenario).at(APP).text("image")
    }

    /// Whether its preStop hook does more than sleep, so that a sleep must not take its place.
    pub fn has_working_hook(&self, scenario: &Scenario) -> bool {
        let hook = self.doc(scenario).at(APP).at("lifecycle.preStop");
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
