//! Pod templates, read once and shared, with the behaviour that the scenario gives their containers.

use super::pod::deletion_cost;
use super::{Cluster, HASH_LABEL};
use crate::api::allowed::Place;
use crate::api::placement::Wish;
use crate::api::{Json, PodSpec, Role};
use crate::model::{Behaviour, BehaviourSpec, Fault, Labels, random};
use serde_json::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Template {
    /// Without `pod-template-hash`, which plays no part in a template's identity.
    pub doc: Value,
    /// Equal templates have equal hashes.
    pub hash: u64,
    pub labels: Labels,
    pub spec: PodSpec,
    pub deletion_cost: i32,
    /// One for each container.
    pub behaviours: Vec<Behaviour>,
    /// The file that brought this version in.
    pub file: Option<Rc<str>>,
}

/// What a scenario says of how containers behave.
#[derive(Default)]
pub struct Behaviours {
    pub seed: u64,
    /// `*` stands for every image.
    pub by_image: BTreeMap<String, BehaviourSpec>,
    pub by_file: BTreeMap<String, BehaviourSpec>,
}

impl Behaviours {
    /// One for each container. A file's rule overrides an image's, which overrides that for `*`.
    fn of(&self, spec: &PodSpec, file: Option<&str>) -> Vec<Behaviour> {
        let file_rule = file.and_then(|file| self.by_file.get(file));
        let mut behaviours = Vec::new();
        for container in &spec.containers {
            let is_meant = |rule: &&BehaviourSpec| {
                *rule.container.as_ref().unwrap_or(&spec.app().name) == container.name
            };
            let rules = [
                self.by_image.get("*"),
                self.by_image.get(&container.image),
                file_rule.filter(is_meant),
            ];
            behaviours.push(
                rules
                    .into_iter()
                    .flatten()
                    .fold(Behaviour::default(), Behaviour::with),
            );
        }

        // The fault is given to the app, but it is the first init container that suffers it.
        let app = behaviours[spec.main];
        if app.fault == Fault::InitFails
            && let Some(init) = spec
                .containers
                .iter()
                .position(|one| one.role == Role::Init)
        {
            behaviours[init].fault = app.fault;
            behaviours[init].fault_share = app.fault_share;
        }
        behaviours
    }
}

impl Template {
    /// The app's image.
    pub fn image(&self) -> &str {
        &self.spec.app().image
    }

    /// `v2` of `registry.example/web:v2`.
    pub fn tag(&self) -> &str {
        let name = self.image().rsplit('/').next().unwrap_or_default();
        let name = name.split('@').next().unwrap_or_default();
        name.split_once(':').map_or(name, |(_, tag)| tag)
    }

    /// What its version is named by. It leaves out all free text, so that a shared scenario shows the
    /// same names, and no name gives hidden text away.
    pub fn name_seed(&self) -> u64 {
        let mut doc = self.without_settings();
        Place::POD_TEMPLATE.remove_free_text(&mut doc);
        random::hash(&doc.to_string())
    }

    /// What versions were named by in the first release. Stored scripts may still hold such names.
    pub fn first_release_name_seed(&self) -> u64 {
        random::hash(&self.without_settings().to_string())
    }

    fn without_settings(&self) -> Value {
        let mut doc = self.doc.clone();
        remove_settings(&mut doc["spec"]);
        doc
    }

    fn has_images_of(&self, spec: &PodSpec) -> bool {
        let own = self.spec.containers.iter().map(|one| &one.image);
        own.eq(spec.containers.iter().map(|one| &one.image))
    }
}

fn remove_settings(value: &mut Value) {
    for key in ["env", "args", "command", "httpHeaders"] {
        value.take_at(key);
    }

    match value {
        Value::Object(map) => {
            for child in map.values_mut() {
                remove_settings(child);
            }
        }
        Value::Array(items) => {
            for item in items {
                remove_settings(item);
            }
        }
        _ => {}
    }
}

impl Cluster {
    /// The shared template for a validated document. A change by command that keeps the images of `previous`,
    /// such as a restart, keeps its faults too.
    pub(super) fn intern(
        &mut self,
        written: &Value,
        file: Option<&Rc<str>>,
        previous: Option<&Template>,
    ) -> Rc<Template> {
        let mut doc = written.clone();
        doc.take_key("metadata.labels", HASH_LABEL);
        let hash = random::hash(&doc.to_string());
        if let Some(known) = self.templates.get(&hash) {
            return known.clone();
        }

        let labels = doc.labels("metadata.labels");
        let spec = PodSpec::read(doc.at("spec"), &labels);
        let inherited_file = previous
            .filter(|previous| previous.has_images_of(&spec))
            .and_then(|previous| previous.file.as_ref());
        let file = file.or(inherited_file).cloned();
        let rules = &spec.placement.neighbours;
        self.has_anti_affinity |= rules.iter().any(|rule| rule.wish == Wish::Apart);

        let template = Rc::new(Template {
            deletion_cost: deletion_cost(&doc.labels("metadata.annotations")),
            behaviours: self.behaviours.of(&spec, file.as_deref()),
            doc,
            hash,
            labels,
            spec,
            file,
        });
        self.templates.insert(hash, template.clone());
        template
    }
}
