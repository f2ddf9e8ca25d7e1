//! Services that are plainly meant for a workload, and select no pods at all.

use super::Bundle;
use crate::api::manifest::Item;
use crate::api::{Json, Selector, SetKind};

/// Where an object keeps the labels of its pods.
const POD_LABELS: [&str; 2] = [
    "spec.template.metadata.labels",
    "spec.jobTemplate.spec.template.metadata.labels",
];

impl Bundle {
    /// Those with the workload's name, or any if it is the only workload and has no Service.
    pub(super) fn strays(&self, workload: &Item) -> Vec<&Item> {
        let is_alone = self.all_items().filter(is_workload).count() == 1;
        let takes_any = is_alone && !self.is_served(workload);
        self.services_near(workload)
            .filter(|service| takes_any || service.name() == workload.name())
            .filter(|service| !selector(service).is_empty())
            .filter(|service| !self.all_items().any(|item| selects(service, item)))
            .collect()
    }

    /// The stray that takes the workload's requests. The others may be for pods that the input doesn't show.
    pub(super) fn mistaken_service(&self, workload: &Item) -> Option<&Item> {
        let labels = workload.doc.at(POD_LABELS[0]);
        // A label that the pods merely lack may come at run time, as a leader's or an ordinal's does.
        let is_mistaken = |service: &Item| {
            let wanted = service.doc.at("spec.selector").as_object();
            let pairs = wanted.into_iter().flatten();
            let mut shared = pairs
                .filter_map(|(key, value)| Some(labels.get(key)? == value))
                .peekable();
            match shared.peek() {
                Some(_) => shared.any(|agrees| !agrees),
                None => workload.doc.text("kind") != "StatefulSet",
            }
        };

        let mut strays = self.strays(workload).into_iter();
        let namesake = strays.find(|service| service.name() == workload.name())?;
        (is_mistaken(namesake) && !self.is_served(workload)).then_some(namesake)
    }

    fn is_served(&self, workload: &Item) -> bool {
        self.services_near(workload)
            .any(|service| selects(service, workload))
    }

    fn services_near(&self, workload: &Item) -> impl Iterator<Item = &Item> {
        self.items().filter(move |item| {
            item.doc.text("apiVersion") == "v1"
                && item.doc.text("kind") == "Service"
                && (item.namespace() == workload.namespace() || !item.doc.has("metadata.namespace"))
        })
    }
}

pub(super) fn selector(service: &Item) -> Selector {
    Selector::from_map(service.doc.at("spec.selector"))
}

fn is_workload(item: &&Item) -> bool {
    SetKind::named(item.doc.text("kind")).is_some()
}

fn selects(service: &Item, item: &Item) -> bool {
    let selector = selector(service);
    let matches = |path: &str| selector.matches(&item.doc.labels(path));
    let is_apart = [service, item]
        .iter()
        .all(|one| one.doc.has("metadata.namespace"))
        && service.namespace() != item.namespace();
    let has_such_pods = match item.doc.text("kind") {
        "Pod" => matches("metadata.labels"),
        _ => POD_LABELS.into_iter().any(matches),
    };
    !selector.is_empty() && !is_apart && has_such_pods
}
