//! Turns somebody's manifests into a scenario: one workload, running, with a new version on its way.

mod fit;
mod nodes;
mod unmodelled;

use super::{APP, Edit, Focus, Scenario, retagged};
use crate::api::manifest::{Item, Manifest, Problem};
use crate::api::{self, Json, Kind, Selector, SetKind};
use crate::cluster::holds_a_copy;
use crate::kubectl::shell::quote;
use serde_json::Value;
use std::rc::Rc;

pub const RUNNING: &str = "running.yaml";
pub const NEXT: &str = "next.yaml";
const AROUND: &str = "around.yaml";

/// Writes a document that can't be taken from the text as it stands.
pub type Writer = fn(&Value) -> String;

pub struct Bundle {
    manifest: Rc<Manifest>,
    /// Other files that are applied with this one.
    others: Vec<Rc<Manifest>>,
    pub workloads: Vec<Candidate>,
    /// Documents that could not be read at all.
    pub problems: Vec<Problem>,
    /// What to say if it holds no workload.
    emptiness: Problem,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub kind: SetKind,
    pub namespace: String,
    pub name: String,
    /// Why Kubernetes would refuse it.
    pub problem: Option<Problem>,
    item: usize,
}

/// Whether a text is a scenario rather than manifests.
pub fn is_scenario(text: &str) -> bool {
    let keys = || {
        text.lines().filter(|line| {
            !line.starts_with([' ', '\t'])
                || line.trim_start().starts_with('"') && line.len() - line.trim_start().len() <= 4
        })
    };
    let has = |names: &[&str]| {
        keys().any(|line| {
            names.contains(
                &line
                    .split(':')
                    .next()
                    .unwrap_or_default()
                    .trim_matches(['\u{feff}', '{', '"', ' ', '\t']),
            )
        })
    };
    has(&[
        "script", "files", "setup", "format", "title", "nodes", "images",
    ]) && !has(&["apiVersion", "kind"])
}

impl Bundle {
    pub fn read(file: &str, text: &str) -> Self {
        let manifest = Manifest::new(text);
        let problem = |line, message, hint| Problem {
            file: file.to_owned(),
            line,
            message,
            hint,
        };
        let (mut workloads, mut problems) = (Vec::new(), Vec::new());
        problems.extend(
            manifest
                .parts()
                .iter()
                .filter_map(|part| part.as_ref().err())
                .map(|error| problem(error.line, error.message.clone(), None)),
        );
        for (index, item) in manifest.items().enumerate() {
            let (version, kind_name) = (item.doc.text("apiVersion"), item.doc.text("kind"));
            let refusal = match Kind::of(version, kind_name) {
                _ if version.is_empty() || kind_name.is_empty() => Some((
                    "",
                    "this document has no `apiVersion` or no `kind`".to_owned(),
                    None,
                )),
                Err((path, hint)) => Some((
                    path,
                    format!("no matches for kind \"{kind_name}\" in version \"{version}\""),
                    hint,
                )),
                Ok(kind) if SetKind::of(&kind).is_none() => continue,
                Ok(_) => None,
            };
            let refusal = refusal
                .map(|(path, message, hint)| problem(manifest.line(item, path), message, hint))
                .or_else(|| {
                    let refusal = api::admit(&*item.kind()?, &item.doc, None).err()?;
                    let (first, hint) = (
                        &refusal.errors[0],
                        refusal.errors.iter().find_map(|error| error.hint.clone()),
                    );
                    Some(problem(
                        manifest.line(item, &first.path),
                        refusal.describe(first),
                        hint,
                    ))
                });
            match SetKind::named(kind_name) {
                // A Deployment's own ReplicaSets come along in `kubectl get all -o yaml`.
                Some(_)
                    if item
                        .doc
                        .list("metadata.ownerReferences")
                        .iter()
                        .any(|owner| owner.text("kind") == "Deployment") => {}
                Some(kind) => workloads.push(Candidate {
                    kind,
                    namespace: item.namespace().to_owned(),
                    name: item.name().to_owned(),
                    problem: refusal,
                    item: index,
                }),
                None => problems.extend(
                    refusal.filter(|_| !version.contains("beta") && kind_name != "Kustomization"),
                ),
            }
        }
        let hint = text
            .contains("Kustomization")
            .then(|| "render it first, with `kubectl kustomize`".to_owned());
        let emptiness = problem(
            1,
            "there is no Deployment, StatefulSet, DaemonSet or ReplicaSet in it".to_owned(),
            hint,
        );
        Self {
            manifest,
            others: Vec::new(),
            workloads,
            problems,
            emptiness,
        }
    }

    /// Lets each file's workloads see the Services, claims and the like of the files that have no workload.
    pub fn introduce(bundles: &mut [Self]) {
        let supporting: Vec<_> = bundles
            .iter()
            .filter(|bundle| bundle.workloads.is_empty())
            .map(|bundle| bundle.manifest.clone())
            .collect();
        bundles
            .iter_mut()
            .for_each(|bundle| bundle.others.clone_from(&supporting));
    }

    pub fn first_problem(&self) -> Problem {
        let mut problems = self
            .workloads
            .iter()
            .filter_map(|candidate| candidate.problem.as_ref())
            .chain(&self.problems);
        problems.next().unwrap_or(&self.emptiness).clone()
    }

    pub fn is_empty(&self) -> bool {
        self.workloads.is_empty() && self.problems.is_empty()
    }

    /// The workload's own text, with its comments if it can be kept.
    pub fn text_of(&self, candidate: &Candidate, write: Writer) -> String {
        self.manifest
            .items()
            .nth(candidate.item)
            .map(|item| self.text(item, write))
            .unwrap_or_default()
    }

    fn text(&self, item: &Item, write: Writer) -> String {
        let mut doc = item.doc.clone();
        for path in [
            "status",
            "metadata.managedFields",
            "metadata.resourceVersion",
            "metadata.uid",
            "metadata.generation",
            "metadata.ownerReferences",
        ] {
            doc.take_at(path);
        }
        for (key, _) in item
            .doc
            .entries("metadata.annotations")
            .into_iter()
            .filter(|(key, value)| holds_a_copy(key, value))
        {
            doc.take_key("metadata.annotations", key);
        }
        let holds_it =
            |manifest: &&Rc<Manifest>| manifest.items().any(|other| std::ptr::eq(other, item));
        let manifest = self.others.iter().find(holds_it).unwrap_or(&self.manifest);
        let own = manifest.text[item.span.clone()]
            .trim_start_matches("---")
            .replace("\r\n", "\n");
        let is_as_written =
            item.prefix.is_empty() && doc == item.doc && !own.trim_start().starts_with(['{', '%']);
        if is_as_written {
            own.trim_start_matches([' ', '\n'])
                .trim_end()
                .trim_end_matches("\n...")
                .to_owned()
                + "\n"
        } else {
            write(&doc)
        }
    }

    /// Only what bears on the workload comes along, so no Secret or ConfigMap does.
    pub fn scenario(&self, candidate: &Candidate, write: Writer) -> Scenario {
        let mut scenario = Scenario {
            title: format!("{} {}", candidate.kind.name(), candidate.name),
            ..Scenario::default()
        };
        let Some(item) = self.manifest.items().nth(candidate.item) else {
            return scenario;
        };
        let text = self.text(item, write);
        scenario.set_file(RUNNING, text.as_str());
        scenario.set_file(NEXT, text);
        let mut around = self.companions(item);
        let mut assumed = Vec::new();
        around.retain(|other| {
            let is_valid = other
                .kind()
                .is_some_and(|kind| api::admit(&kind, &other.doc, None).is_ok());
            assumed.extend((!is_valid).then(|| {
                format!(
                    "Left out: Kubernetes would refuse {} {}.",
                    other.doc.text("kind"),
                    other.name()
                )
            }));
            is_valid
        });
        let mut texts: Vec<String> = around.iter().map(|other| self.text(other, write)).collect();
        let scope = if candidate.namespace == "default" {
            String::new()
        } else {
            format!(" -n {}", quote(&candidate.namespace))
        };
        if let Some(admitted) = item
            .kind()
            .and_then(|kind| api::admit(&kind, &item.doc, None).ok())
        {
            let docs: Vec<&Value> = around.iter().map(|other| &other.doc).collect();
            let has_local_volume = self
                .of_kind("PersistentVolume")
                .any(|volume| volume.has("spec.nodeAffinity"));
            let made = fit::cluster(
                &mut scenario,
                &mut assumed,
                candidate,
                &admitted,
                &docs,
                has_local_volume,
            );
            texts.splice(..0, made.iter().map(write));
            assumed.extend(unmodelled::list(
                &admitted,
                &docs,
                self.of_kind("LimitRange").next().is_some(),
            ));
        }
        if !texts.is_empty() {
            scenario.set_file(AROUND, texts.join("---\n"));
            scenario.setup = format!("kubectl apply -f {AROUND}{scope}\n");
        }
        scenario.setup += &format!("kubectl apply -f {RUNNING}\n");
        if matches!(candidate.kind, SetKind::StatefulSet | SetKind::DaemonSet) {
            scenario.setup +=
                "sleep 1h # or raising minReadySeconds would find the running pods too young\n";
        }
        (scenario.script, scenario.assumed) = (format!("kubectl apply -f {NEXT}\n"), Some(assumed));
        let focus = Focus::named(
            &scenario,
            candidate.kind,
            &candidate.namespace,
            &candidate.name,
        );
        let retag = Edit::Field(
            format!("{APP}.image"),
            retagged(item.doc.at(APP).text("image")).into(),
        );
        // A Deployment that is paused from birth would have no pods to update.
        if item.doc.flag("spec.paused") {
            let unpause = Edit::Field("spec.paused".into(), Value::Null);
            scenario = scenario
                .edited(
                    &Focus {
                        next: None,
                        ..focus.clone()
                    },
                    &[unpause],
                )
                .unwrap_or(scenario);
        }
        scenario.edited(&focus, &[retag]).unwrap_or(scenario)
    }

    fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = &Value> {
        self.items()
            .map(|item| &item.doc)
            .filter(move |doc| doc.text("kind") == kind)
    }

    fn items(&self) -> impl Iterator<Item = &Item> {
        [&self.manifest]
            .into_iter()
            .chain(&self.others)
            .flat_map(|manifest| manifest.items())
    }

    /// Where one of a workload's fields stands in the whole text.
    pub fn line(&self, candidate: &Candidate, path: &str) -> Option<usize> {
        Some(
            self.manifest
                .line(self.manifest.items().nth(candidate.item)?, path),
        )
    }

    fn companions(&self, workload: &Item) -> Vec<&Item> {
        let (labels, pod) = (
            workload.doc.labels("spec.template.metadata.labels"),
            workload.doc.at(super::POD),
        );
        let near = || {
            self.items().filter(|other| {
                other.namespace() == workload.namespace() || !other.doc.has("metadata.namespace")
            })
        };
        let selects = |selector: Selector| !selector.0.is_empty() && selector.matches(&labels);
        let is_service = |other: &Item| {
            other.doc.text("apiVersion") == "v1"
                && other.doc.text("kind") == "Service"
                && selects(Selector::from_map(other.doc.at("spec.selector")))
        };
        let services: Vec<&str> = near()
            .filter(|other| is_service(other))
            .map(Item::name)
            .collect();
        let bears_on_it = |other: &&Item| match other.doc.text("kind") {
            "Service" => is_service(other),
            "PodDisruptionBudget" => selects(Selector::read(other.doc.at("spec.selector"))),
            "HorizontalPodAutoscaler" => {
                other.doc.text("spec.scaleTargetRef.name") == workload.name()
            }
            "PersistentVolumeClaim" => pod
                .list("volumes")
                .iter()
                .any(|volume| volume.text("persistentVolumeClaim.claimName") == other.name()),
            // A route that also leads elsewhere would send requests to Services that are not here.
            "Ingress" | "HTTPRoute" => crate::traffic::leads_only_to(&other.doc, &services),
            // A quota would refuse the pods for lacking what a LimitRange gives them.
            kind => kind == "ResourceQuota" && self.of_kind("LimitRange").next().is_none(),
        };
        near().filter(bears_on_it).collect()
    }
}

impl Scenario {
    /// A scenario file, or manifests, of which the first workload that Kubernetes would accept is rolled.
    pub fn from_text(name: &str, text: &str, write: Writer) -> Result<Self, Problem> {
        if is_scenario(text) {
            return Self::read_with(name, text, &crate::kubectl::CORE);
        }
        let bundle = Bundle::read(name, text);
        match bundle
            .workloads
            .iter()
            .find(|candidate| candidate.problem.is_none())
        {
            Some(candidate) => Ok(bundle.scenario(candidate, write)),
            None => Err(bundle.first_problem()),
        }
    }
}
