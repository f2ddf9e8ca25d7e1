//! Pod templates, read once and shared, with the behaviour that the scenario gives their containers.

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
    pub hash: u64,
    pub labels: Labels,
    pub spec: PodSpec,
    pub deletion_cost: i32,
    /// One for each container.
    pub behaviours: Vec<Behaviour>,
    /// The file that brought this version in.
    pub file: Option<Rc<str>>,
}

#[derive(Default)]
pub struct Behaviours {
    pub seed: u64,
    pub by_image: BTreeMap<String, BehaviourSpec>,
    pub by_file: BTreeMap<String, BehaviourSpec>,
}

impl Behaviours {
    fn of(&self, spec: &PodSpec, file: Option<&str>) -> Vec<Behaviour> {
        let of_version = file.and_then(|file| self.by_file.get(file));
        let mut all = Vec::new();
        for container in &spec.containers {
            let applies = |rule: &&BehaviourSpec| {
                *rule.container.as_ref().unwrap_or(&spec.app().name) == container.name
            };
            let rules = [
                self.by_image.get("*"),
                self.by_image.get(&container.image),
                of_version.filter(applies),
            ];
            all.push(
                rules
                    .into_iter()
                    .flatten()
                    .fold(Behaviour::default(), Behaviour::with),
            );
        }
        let first_init = spec
            .containers
            .iter()
            .position(|container| container.role == Role::Init);
        if let (Some(init), Fault::InitFails) = (first_init, all[spec.main].fault) {
            (all[init].fault, all[init].fault_share) =
                (Fault::InitFails, all[spec.main].fault_share);
        }
        all
    }
}

impl Template {
    pub fn image(&self) -> &str {
        &self.spec.app().image
    }

    /// Leaves out all free text, so that a shared scenario shows the same names, and no name gives hidden text away.
    pub(super) fn name_seed(&self) -> u64 {
        let mut doc = self.without_settings();
        Place::POD_TEMPLATE.remove_free_text(&mut doc);
        random::hash(&doc.to_string())
    }

    /// What versions were named by in the first release. Stored scripts may still hold such names.
    pub fn first_release_name_seed(&self) -> u64 {
        random::hash(&self.without_settings().to_string())
    }

    fn without_settings(&self) -> Value {
        fn strip(value: &mut Value) {
            for key in ["env", "args", "command", "httpHeaders"] {
                value.take_at(key);
            }
            match value {
                Value::Object(map) => map.values_mut().for_each(strip),
                Value::Array(items) => items.iter_mut().for_each(strip),
                _ => {}
            }
        }
        let mut doc = self.doc.clone();
        strip(&mut doc["spec"]);
        doc
    }

    /// `v2` of `registry.example/web:v2`.
    pub fn tag(&self) -> &str {
        let name = self.image().rsplit('/').next().unwrap_or_default();
        let name = name.split('@').next().unwrap_or_default();
        name.split_once(':').map_or(name, |(_, tag)| tag)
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
        let same_images = |other: &&Template| {
            other
                .spec
                .containers
                .iter()
                .map(|c| &c.image)
                .eq(spec.containers.iter().map(|c| &c.image))
        };
        let file = file
            .or_else(|| previous.filter(same_images)?.file.as_ref())
            .cloned();
        self.has_anti_affinity |= spec
            .placement
            .neighbours
            .iter()
            .any(|rule| rule.wish == Wish::Apart);
        let behaviours = self.behaviours.of(&spec, file.as_deref());
        let deletion_cost = doc.at("metadata.annotations")[super::pod::DELETION_COST]
            .text("")
            .parse()
            .unwrap_or(0);
        let template = Rc::new(Template {
            doc,
            hash,
            labels,
            spec,
            deletion_cost,
            behaviours,
            file,
        });
        self.templates.insert(hash, template.clone());
        template
    }
}
