//! The PersistentVolumeClaims that a StatefulSet makes for each of its pods.

use crate::api::{Json, Kind};
use crate::cluster::{Cluster, Ref};
use crate::model::{PodId, SetId};
use serde_json::Value;

const CLAIM: &str = "PersistentVolumeClaim";
const TEMPLATES: &str = "spec.volumeClaimTemplates";

/// What becomes of a pod's claims when the pod is no longer wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Retention {
    Retain,
    Delete,
}

impl Retention {
    pub fn named(name: &str) -> Self {
        match name {
            "Delete" => Self::Delete,
            _ => Self::Retain,
        }
    }
}

/// The claims that a StatefulSet keeps for one of its pods. Other kinds have none.
pub fn claim_names(cluster: &Cluster, set: SetId, pod_name: &str) -> Vec<String> {
    let templates = cluster[cluster[set].object].doc.list(TEMPLATES);
    templates
        .iter()
        .map(|template| claim_name(template, pod_name))
        .collect()
}

fn claim_name(template: &Value, pod_name: &str) -> String {
    format!("{}-{pod_name}", template.text("metadata.name"))
}

/// Makes those of a pod's claims that are not left from an earlier pod.
pub fn create_missing(cluster: &mut Cluster, set: SetId, pod_name: &str) {
    let doc = cluster[cluster[set].object].doc.clone();
    let namespace = cluster[set].namespace.clone();
    for template in doc.list(TEMPLATES) {
        let name = claim_name(template, pod_name);
        if cluster.object_named(CLAIM, &namespace, &name).is_none() {
            let mut claim = template.clone();
            claim.put(
                "metadata.labels",
                doc.at("spec.selector.matchLabels").clone(),
            );
            cluster.create_plain(CLAIM, &namespace, &name, claim);
        }
    }
}

pub fn release(cluster: &mut Cluster, set: SetId, pod: PodId, retention: Retention) {
    if retention == Retention::Retain {
        return;
    }

    let kind = Kind::named(CLAIM);
    for name in claim_names(cluster, set, &cluster[pod].name()) {
        if let Some(Ref::Object(claim)) = cluster.find(&kind, &cluster[set].namespace, &name) {
            cluster.discard(claim);
        }
    }
}
