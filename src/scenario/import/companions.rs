//! The objects in a bundle that bear on a workload's rollout.

use super::Bundle;
use crate::api::manifest::Item;
use crate::api::{Json, Selector};
use crate::scenario::POD;
use crate::traffic::leads_only_to;

impl Bundle {
    pub(super) fn companions(&self, workload: &Item) -> Vec<&Item> {
        let nearby = || {
            self.items().filter(|other| {
                other.namespace() == workload.namespace() || !other.doc.has("metadata.namespace")
            })
        };

        let labels = workload.doc.labels("spec.template.metadata.labels");
        let selects = |selector: Selector| !selector.0.is_empty() && selector.matches(&labels);
        let mistaken = self.mistaken_service(workload);
        let is_its_service = |other: &&Item| {
            other.doc.text("apiVersion") == "v1"
                && other.doc.text("kind") == "Service"
                && (selects(Selector::from_map(other.doc.at("spec.selector")))
                    || mistaken.is_some_and(|service| std::ptr::eq(service, *other)))
        };
        let services: Vec<&str> = nearby().filter(is_its_service).map(Item::name).collect();

        let bears_on_it = |other: &&Item| match other.doc.text("kind") {
            "Service" => is_its_service(other),
            "PodDisruptionBudget" => selects(Selector::read(other.doc.at("spec.selector"))),
            "HorizontalPodAutoscaler" => {
                other.doc.text("spec.scaleTargetRef.name") == workload.name()
            }
            "PersistentVolumeClaim" => mounts(workload, other.name()),
            // A route that also leads elsewhere would send requests to Services that are not here.
            "Ingress" | "HTTPRoute" => leads_only_to(&other.doc, &services),
            // A quota would refuse the pods for lacking what a LimitRange gives them.
            "ResourceQuota" => !self.has_limit_range(),
            _ => false,
        };
        nearby().filter(bears_on_it).collect()
    }
}

fn mounts(workload: &Item, claim: &str) -> bool {
    let mut volumes = workload.doc.at(POD).list("volumes").iter();
    volumes.any(|volume| volume.text("persistentVolumeClaim.claimName") == claim)
}
