//! The objects that an import passes over, and that a real cluster would act on.

use super::bundle::is_kustomization;
use super::{Assumption, Bundle, Candidate};
use crate::api::manifest::Item;
use crate::api::{Json, SetKind};
use crate::scenario::Scenario;
use serde_json::Value;

/// Built-in kinds that run pods, and have no controller here.
const IDLE_KINDS: [&str; 3] = ["Job", "CronJob", "ReplicationController"];
/// A custom resource with one of these is taken to run pods, though it shows no template.
const SIGNS_OF_PODS: [&str; 5] = [
    "spec.image",
    "spec.replicas",
    "spec.instances",
    "spec.chart",
    "spec.chartRef",
];
/// References that may leave out their kind, as KEDA's does.
const TARGET_KEYS: [&str; 3] = ["scaleTargetRef", "targetRef", "workloadRef"];

/// An object that is not simulated.
#[derive(Clone, Debug, PartialEq)]
pub struct Skipped {
    pub kind: String,
    /// Empty for a built-in kind. It tells Knative's Service from Kubernetes' own.
    pub group: String,
    pub name: String,
    /// Empty if it names none.
    namespace: String,
    runs_pods: bool,
    /// The workloads that it refers to, by kind and name.
    targets: Vec<(SetKind, String)>,
}

impl Skipped {
    /// `None` for what is simulated, and for built-in kinds that run nothing.
    pub(super) fn of(item: &Item) -> Option<Self> {
        let doc = &item.doc;
        let is_custom = item.kind().is_some_and(|kind| !kind.is_built_in());
        let is_idle = IDLE_KINDS.contains(&doc.text("kind"));
        // A CronJob stands for the Jobs that it made, and a kustomization is never applied.
        let is_incidental =
            (is_idle && doc.has("metadata.ownerReferences")) || is_kustomization(item);
        if !(is_custom || is_idle) || is_incidental {
            return None;
        }

        let mut skipped = Self::named(item);
        skipped.runs_pods = is_idle || SIGNS_OF_PODS.iter().any(|path| doc.has(path));
        if is_custom {
            let group = doc.text("apiVersion").split('/').next();
            skipped.group = group.unwrap_or_default().to_owned();
            skipped.search("spec", &doc["spec"]);
        }
        Some(skipped)
    }

    /// A scenario runs such a pod, but an import leaves it behind.
    pub(super) fn bare_pod(item: &Item) -> Option<Self> {
        let is_bare = item.doc.text("kind") == "Pod" && !item.doc.has("metadata.ownerReferences");
        is_bare.then(|| Self {
            runs_pods: true,
            ..Self::named(item)
        })
    }

    fn named(item: &Item) -> Self {
        let name = match item.name() {
            "" => item.doc.text("metadata.generateName"),
            name => name,
        };
        Self {
            kind: item.doc.owned("kind"),
            group: String::new(),
            name: name.to_owned(),
            namespace: item.doc.owned("metadata.namespace"),
            runs_pods: false,
            targets: Vec::new(),
        }
    }

    /// Looks at any depth for containers, and for references to workloads.
    fn search(&mut self, key: &str, value: &Value) {
        match value {
            Value::Array(items) => {
                self.runs_pods |= key == "containers";
                for item in items {
                    self.search(key, item);
                }
            }
            Value::Object(fields) => {
                self.targets.extend(reference(key, value));
                for (key, value) in fields {
                    self.search(key, value);
                }
            }
            _ => {}
        }
    }

    pub(super) fn has_targets(&self) -> bool {
        !self.targets.is_empty()
    }

    fn acts_on(&self, kind: SetKind, namespace: &str, name: &str) -> bool {
        // Either may get its namespace from the command that applies it.
        let is_nearby =
            self.namespace.is_empty() || self.namespace == namespace || namespace == "default";
        let mut targets = self.targets.iter();
        is_nearby && targets.any(|target| target.0 == kind && target.1 == name)
    }
}

fn reference(key: &str, value: &Value) -> Option<(SetKind, String)> {
    let kind = match value.text("kind") {
        "" if TARGET_KEYS.contains(&key) => SetKind::Deployment,
        kind => SetKind::named(kind)?,
    };
    Some((kind, value.owned("name")))
}

/// What to say of some skipped objects. Each that acts on the workload has a line of its own.
fn assumptions(all: &[Skipped], acts_on_it: &dyn Fn(&Skipped) -> bool) -> Vec<Assumption> {
    let mut assumptions = Vec::new();
    let mut workloads = Vec::new();
    let mut others = Vec::new();
    for skipped in all.iter().cloned() {
        if acts_on_it(&skipped) {
            assumptions.push(Assumption::SkippedController(skipped));
        } else if skipped.runs_pods {
            workloads.push(skipped);
        } else {
            others.push(skipped);
        }
    }

    if !workloads.is_empty() {
        assumptions.push(Assumption::SkippedWorkloads(workloads));
    }
    if !others.is_empty() {
        assumptions.push(Assumption::SkippedResources(others));
    }
    assumptions
}

impl Bundle {
    /// What is not simulated, as it bears on one workload or on none.
    pub fn not_simulated(&self, about: Option<&Candidate>) -> Vec<Assumption> {
        assumptions(&self.skipped, &|skipped| {
            about.is_some_and(|one| skipped.acts_on(one.kind, &one.namespace, &one.name))
        })
    }

    /// Those in the workload's namespace, or in none.
    pub(super) fn configuration(&self, candidate: &Candidate) -> Option<Assumption> {
        let names = |kind: &str| -> Vec<String> {
            self.items()
                .filter(|item| item.doc.text("kind") == kind)
                .filter(|item| {
                    item.namespace() == candidate.namespace || !item.doc.has("metadata.namespace")
                })
                .map(|item| item.name().to_owned())
                .collect()
        };

        let config_maps = names("ConfigMap");
        let secrets = names("Secret");
        let has_any = !config_maps.is_empty() || !secrets.is_empty();
        has_any.then_some(Assumption::Configuration {
            config_maps,
            secrets,
        })
    }
}

impl Scenario {
    /// What its commands apply, and the cluster only stores.
    pub fn not_simulated(&self, kind: &str, namespace: &str, name: &str) -> Vec<Assumption> {
        let mut files = self.files_named_in(&self.setup);
        files.extend(self.files_named_in(&self.script));

        let mut all = Vec::new();
        for file in files.iter().filter_map(|file| self.files.get(file)) {
            for skipped in file.items().filter_map(Skipped::of) {
                if !all.contains(&skipped) {
                    all.push(skipped);
                }
            }
        }

        let kind = SetKind::named(kind);
        assumptions(&all, &|skipped| {
            kind.is_some_and(|kind| skipped.acts_on(kind, namespace, name))
        })
    }
}
