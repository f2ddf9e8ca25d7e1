//! Pod specs, in a template or on their own.

mod container;

use super::Check;
use crate::api::{Json, Role};
use container::PodContext;
use serde_json::Value;

const MOST_CONTAINERS: usize = 100;
/// Of several sources in one volume, the API server takes these first, and blames the others.
const FIRST_SOURCES: [&str; 4] = ["emptyDir", "hostPath", "secret", "persistentVolumeClaim"];

/// A Pod object. `live` is the stored one, for an update.
pub fn check_bare(check: &mut Check, live: Option<&Value>) {
    check_spec(check, "spec");
    check.one_of("spec.restartPolicy", &["Always", "OnFailure", "Never"]);

    if live.is_some_and(|live| live.at("spec") != check.doc.at("spec")) {
        check.forbidden(
            "spec",
            "pod updates may not change the spec; \
             the playground does not swap a pod's image either",
        );
        check.hint("change the template of its owner, or delete the pod and create it again");
    }
}

pub fn check_spec(check: &mut Check, path: &str) {
    let spec = check.doc.at(path);
    if spec.list("containers").is_empty() {
        check.required(&format!("{path}.containers"), "");
    }
    if spec.list("containers").len() + spec.list("initContainers").len() > MOST_CONTAINERS {
        let rule = format!("over the playground's limit of {MOST_CONTAINERS} containers");
        check.forbidden(&format!("{path}.containers"), &rule);
        return;
    }

    let volumes = format!("{path}.volumes");
    for item in check.items(&volumes) {
        volume(check, &item);
    }
    check.unique(&volumes, "name");

    if spec.text("dnsPolicy") == "None" && !spec.has("dnsConfig") {
        check.required(
            &format!("{path}.dnsConfig"),
            ": must provide `dnsConfig` when `dnsPolicy` is None",
        );
    }

    containers(check, path);
    super::placement::check(check, path);
}

fn volume(check: &mut Check, path: &str) {
    check.dns_label(&format!("{path}.name"));

    let entries = check.doc.entries(path).into_iter();
    let sources: Vec<&str> = entries
        .filter(|(_, source)| source.is_object())
        .map(|(key, _)| key.as_str())
        .collect();
    let taken = FIRST_SOURCES
        .iter()
        .chain(&sources)
        .find(|source| sources.contains(source));
    for extra in sources.iter().filter(|source| Some(*source) != taken) {
        check.forbidden(
            &format!("{path}.{extra}"),
            "may not specify more than 1 volume type",
        );
    }
}

fn containers(check: &mut Check, path: &str) {
    let spec = check.doc.at(path);
    let claims = check.doc.list("spec.volumeClaimTemplates").iter();
    let claim_names = claims.map(|claim| claim.text("metadata.name"));
    let volume_names = spec.list("volumes").iter().map(|item| item.text("name"));
    let pod = PodContext {
        volumes: claim_names.chain(volume_names).collect(),
        host_network: spec.flag("hostNetwork"),
        grace_seconds: spec.number("terminationGracePeriodSeconds"),
    };

    let mut names = Vec::new();
    for list in ["containers", "initContainers"] {
        for item in check.items(&format!("{path}.{list}")) {
            let written = check.doc.at(&item);
            if names.contains(&written.text("name")) {
                let message = format!("Duplicate value: {}", written.at("name"));
                check.fail(&format!("{item}.name"), message);
            }
            names.push(written.text("name"));
            container::check(check, &item, Role::of(list, written), &pod);
        }
    }
}
