//! Deployments, ReplicaSets, StatefulSets and DaemonSets.

use super::{Check, pod};
use crate::api::{Json, Selector, SetKind};
use crate::model::{limits, text::grouped};
use serde_json::Value;

pub fn check(check: &mut Check, kind: SetKind, live: Option<&Value>) {
    let doc = check.doc;
    for path in [
        "spec.replicas",
        "spec.minReadySeconds",
        "spec.revisionHistoryLimit",
        "spec.ordinals.start",
    ] {
        check.not_negative(path);
    }
    if doc.number("spec.replicas") > limits::REPLICAS {
        check.invalid(
            "spec.replicas",
            &format!(
                "over the playground's limit of {} replicas",
                grouped(limits::REPLICAS.into())
            ),
        );
    }
    selector(check, kind);
    check.labels("spec.template.metadata.labels");
    pod::check_spec(check, "spec.template.spec");
    check.one_of("spec.template.spec.restartPolicy", &["Always"]);
    if doc.has("spec.template.spec.activeDeadlineSeconds") {
        let rule = format!("activeDeadlineSeconds in {} is not Supported", kind.name());
        check.forbidden("spec.template.spec.activeDeadlineSeconds", &rule);
    }
    match kind {
        SetKind::Deployment => deployment(check),
        SetKind::StatefulSet => stateful_set(check, live),
        SetKind::DaemonSet => daemon_set(check),
        _ => {}
    }
    if kind != SetKind::StatefulSet
        && live.is_some_and(|live| live.at("spec.selector") != doc.at("spec.selector"))
    {
        check.invalid("spec.selector", "field is immutable");
        check.hint("keep the running selector, or delete the object and create it again");
    }
}

fn selector(check: &mut Check, kind: SetKind) {
    let doc = check.doc;
    let selector = Selector::read(doc.at("spec.selector"));
    check.selector("spec.selector");
    if !doc.has("spec.selector") {
        check.required("spec.selector", "");
        check.hint(match doc.has("spec.template.metadata.labels") {
            true => "add `selector.matchLabels` with the template's labels",
            false => "if this is a Kustomize base or patch, use the output of `kubectl kustomize` instead",
        });
    } else if selector.0.is_empty() {
        check.invalid(
            "spec.selector",
            &format!(
                "empty selector is invalid for {}",
                kind.name().to_ascii_lowercase()
            ),
        );
    }
    if !doc.has("spec.selector") || !selector.matches(&doc.labels("spec.template.metadata.labels"))
    {
        check.invalid(
            "spec.template.metadata.labels",
            "`selector` does not match template `labels`",
        );
        if doc.has("spec.selector") {
            check.hint(&format!("the template's labels must satisfy `{selector}`"));
        }
    }
}

fn deployment(check: &mut Check) {
    let doc = check.doc;
    match doc.text("spec.strategy.type") {
        "RollingUpdate" => {
            let path = "spec.strategy.rollingUpdate.maxUnavailable";
            if (
                check.amount(path, true),
                check.amount("spec.strategy.rollingUpdate.maxSurge", false),
            ) == (Some(0), Some(0))
            {
                check.invalid(path, "may not be 0 when `maxSurge` is 0");
                check.hint(
                    "raise one of the two: a rollout must be able to add a pod or to take one away",
                );
            }
        }
        "Recreate" if doc.has("spec.strategy.rollingUpdate") => {
            check.forbidden(
                "spec.strategy.rollingUpdate",
                "may not be specified when strategy `type` is 'Recreate'",
            );
            check.hint("remove the `rollingUpdate` block; in a patch, set it to null");
        }
        _ => check.one_of("spec.strategy.type", &["Recreate", "RollingUpdate"]),
    }
    check.not_negative("spec.progressDeadlineSeconds");
    if doc.at("spec.progressDeadlineSeconds").as_i64()
        <= doc.at("spec.minReadySeconds").as_i64().or(Some(0))
    {
        check.invalid(
            "spec.progressDeadlineSeconds",
            "must be greater than minReadySeconds",
        );
    }
}

fn stateful_set(check: &mut Check, live: Option<&Value>) {
    const MUTABLE: [&str; 7] = [
        "replicas",
        "ordinals",
        "template",
        "updateStrategy",
        "revisionHistoryLimit",
        "persistentVolumeClaimRetentionPolicy",
        "minReadySeconds",
    ];
    let doc = check.doc;
    if !["OrderedReady", "Parallel"].contains(&doc.text("spec.podManagementPolicy")) {
        check.invalid(
            "spec.podManagementPolicy",
            "must be 'OrderedReady' or 'Parallel'",
        );
    }
    match doc.text("spec.updateStrategy.type") {
        "RollingUpdate" => check.not_negative("spec.updateStrategy.rollingUpdate.partition"),
        "OnDelete" if doc.has("spec.updateStrategy.rollingUpdate") => {
            check.invalid(
                "spec.updateStrategy.rollingUpdate",
                "only allowed for updateStrategy 'RollingUpdate'",
            );
        }
        "OnDelete" => {}
        _ => check.invalid(
            "spec.updateStrategy",
            "must be 'RollingUpdate' or 'OnDelete'",
        ),
    }
    let fixed = |doc: &Value| {
        let mut spec = doc.at("spec").clone();
        spec.map_mut()
            .retain(|key, _| !MUTABLE.contains(&key.as_str()));
        spec
    };
    if live.is_some_and(|live| fixed(live) != fixed(doc)) {
        let fields = format!("'{}' and '{}'", MUTABLE[..6].join("', '"), MUTABLE[6]);
        check.forbidden(
            "spec",
            &format!("updates to statefulset spec for fields other than {fields} are forbidden"),
        );
    }
}

fn daemon_set(check: &mut Check) {
    if check.doc.text("spec.updateStrategy.type") != "RollingUpdate" {
        return check.one_of("spec.updateStrategy.type", &["RollingUpdate", "OnDelete"]);
    }
    let (unavailable, surge) = (
        "spec.updateStrategy.rollingUpdate.maxUnavailable",
        "spec.updateStrategy.rollingUpdate.maxSurge",
    );
    match (check.amount(unavailable, true), check.amount(surge, true)) {
        (Some(0), Some(0)) => check.required(unavailable, ": cannot be 0 when maxSurge is 0"),
        (Some(1..), Some(1..)) => {
            check.invalid(surge, "may not be set when maxUnavailable is non-zero");
            check.hint("set `maxUnavailable: 0`; it defaults to 1");
        }
        _ => {}
    }
}
