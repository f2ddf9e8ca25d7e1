//! A pod's document with its status.

use super::render::owner_reference;
use crate::api::json::object;
use crate::api::{ContainerSpec, Json};
use crate::cluster::{Cluster, Container, Exit, Naming, Phase, Pod, Ref};
use crate::model::{Millis, PodId, SECOND, time};
use serde_json::Value;

pub fn address(pod: PodId) -> String {
    format!(
        "10.{}.{}.{}",
        244 + pod.0 / 62_500 % 10,
        pod.0 / 250 % 250,
        pod.0 % 250 + 1
    )
}

pub fn has_address(pod: &Pod) -> bool {
    pod.containers
        .iter()
        .any(|container| container.phase != Phase::Waiting)
}

pub fn pod(cluster: &Cluster, id: PodId) -> Value {
    let (pod, mut doc, now) = (&cluster[id], cluster.document(Ref::Pod(id)), cluster.now);
    if let Some(owner) = pod.owner {
        doc.put("metadata.ownerReferences", owner_reference(cluster, owner));
    }
    if pod.naming != Naming::Exact {
        doc.put("metadata.generateName", format!("{}-", pod.stem));
    }
    if let Some((since, deadline)) = pod.deleted {
        doc.put("metadata.deletionTimestamp", time::rfc3339(deadline));
        doc.put(
            "metadata.deletionGracePeriodSeconds",
            (deadline - since) / SECOND,
        );
    }
    let statuses = |range: std::ops::Range<usize>| {
        let each = range.map(|index| {
            container(
                pod,
                &pod.containers[index],
                &pod.template.spec.containers[index],
                now,
            )
        });
        Value::from(
            Some(each.collect::<Vec<_>>()).filter(|all| !all.is_empty() && pod.node.is_some()),
        )
    };
    let has_failed = pod
        .containers
        .iter()
        .any(|container| container.last_exit.is_some_and(|exit| exit.code != 0));
    let phase = match pod.main().phase {
        Phase::Done if pod.is_active() => {
            if has_failed {
                "Failed"
            } else {
                "Succeeded"
            }
        }
        _ if pod.has_started() => "Running",
        _ => "Pending",
    };
    let status = object([
        ("phase", phase.into()),
        (
            "conditions",
            super::pod_conditions(cluster, id)
                .into_iter()
                .map(super::PodCondition::document)
                .collect(),
        ),
        ("podIP", has_address(pod).then(|| address(id)).into()),
        ("qosClass", quality_of_service(pod).into()),
        ("startTime", pod.admitted.map(time::rfc3339).into()),
        ("initContainerStatuses", statuses(0..pod.template.spec.main)),
        (
            "containerStatuses",
            statuses(pod.template.spec.main..pod.containers.len()),
        ),
    ]);
    doc.put("status", status);
    if let Some(node) = pod.node {
        doc.put("spec.nodeName", &*cluster[node].name);
    }
    doc
}

fn quality_of_service(pod: &Pod) -> &'static str {
    let spec = &pod.template.spec;
    let is_fixed = |c: &ContainerSpec| {
        ["cpu", "memory"].iter().all(|name| {
            c.limits
                .get(*name)
                .is_some_and(|limit| *limit == c.requests.amount(name))
        })
    };
    match spec.containers.iter().all(is_fixed) {
        true => "Guaranteed",
        false if spec.requests.is_empty() => "BestEffort",
        false => "Burstable",
    }
}

fn terminated(exit: Exit) -> Value {
    object([
        ("terminated.reason", exit.reason().into()),
        ("terminated.exitCode", exit.code.into()),
        ("terminated.startedAt", time::rfc3339(exit.started).into()),
        ("terminated.finishedAt", time::rfc3339(exit.at).into()),
    ])
}

fn container(pod: &Pod, state: &Container, spec: &ContainerSpec, now: Millis) -> Value {
    let waiting = |reason: &str, message: Option<String>| {
        object([
            ("waiting.reason", reason.into()),
            ("waiting.message", message.into()),
        ])
    };
    let mut last = state.last_exit;
    let current = match (state.trouble(now), state.phase, state.last_exit) {
        (Some(reason @ "CrashLoopBackOff"), Phase::BackOff { until }, Some(exit)) => {
            let wait = time::go_duration(until - exit.at);
            waiting(
                reason,
                Some(format!(
                    "back-off {wait} restarting failed container={} pod={}_{}",
                    spec.name,
                    pod.name(),
                    pod.namespace
                )),
            )
        }
        (Some(reason), Phase::PullFailed { .. }, _) => waiting(
            reason,
            Some(format!("Back-off pulling image \"{}\"", spec.image)),
        ),
        (Some(_), _, Some(exit)) => terminated(last.take().unwrap_or(exit)),
        _ if state.is_running() => {
            object([("running.startedAt", state.started.map(time::rfc3339).into())])
        }
        _ => waiting(
            if pod.template.spec.main > 0 {
                "PodInitializing"
            } else {
                "ContainerCreating"
            },
            None,
        ),
    };
    object([
        ("name", spec.name.as_str().into()),
        ("image", spec.image.as_str().into()),
        ("ready", state.is_ready().into()),
        (
            "started",
            (state.is_running() && state.startup.passing).into(),
        ),
        ("restartCount", state.restarts.into()),
        ("state", current),
        ("lastState", last.map_or(object([]), terminated)),
    ])
}
