//! A pod's document with its status.

use super::render::put_owner;
use super::{PodCondition, pod_conditions};
use crate::api::json::object;
use crate::api::{ContainerSpec, Json};
use crate::cluster::{Cluster, Container, Deletion, Exit, Naming, Phase, Pod, Ref};
use crate::model::{Millis, PodId, SECOND, time};
use serde_json::{Value, json};
use std::ops::Range;

/// Pods count up from 10.244.0.1, 250 to a subnet.
pub fn address(pod: PodId) -> String {
    let host = pod.0 % 250 + 1;
    let subnet = pod.0 / 250 % 250;
    let network = 244 + pod.0 / (250 * 250) % 10;
    format!("10.{network}.{subnet}.{host}")
}

pub fn has_address(pod: &Pod) -> bool {
    pod.containers
        .iter()
        .any(|container| container.phase != Phase::Waiting)
}

pub fn pod(cluster: &Cluster, id: PodId) -> Value {
    let pod = &cluster[id];
    let mut doc = cluster.document(Ref::Pod(id));

    put_owner(cluster, pod.owner, &mut doc);
    if pod.naming != Naming::Exact {
        doc.put("metadata.generateName", format!("{}-", pod.stem));
    }
    if let Some(Deletion { at, deadline }) = pod.deletion() {
        doc.put("metadata.deletionTimestamp", time::rfc3339(deadline));
        doc.put(
            "metadata.deletionGracePeriodSeconds",
            (deadline - at) / SECOND,
        );
    }
    if let Some(node) = pod.node {
        doc.put("spec.nodeName", &*cluster[node].name);
    }

    doc.put("status", status(cluster, id));
    doc
}

fn status(cluster: &Cluster, id: PodId) -> Value {
    let pod = &cluster[id];
    let conditions = pod_conditions(cluster, id)
        .into_iter()
        .map(PodCondition::document);
    let statuses = |indexes: Range<usize>| {
        if indexes.is_empty() || pod.node.is_none() {
            return Value::Null;
        }
        indexes
            .map(|index| container_status(pod, index, cluster.now))
            .collect()
    };

    let main = pod.template.spec.main;
    object([
        ("phase", phase(pod).into()),
        ("conditions", conditions.collect()),
        ("podIP", has_address(pod).then(|| address(id)).into()),
        ("qosClass", quality_of_service(pod).into()),
        ("startTime", pod.admitted.map(time::rfc3339).into()),
        ("initContainerStatuses", statuses(0..main)),
        ("containerStatuses", statuses(main..pod.containers.len())),
    ])
}

fn phase(pod: &Pod) -> &'static str {
    let has_ended = pod.main().phase == Phase::Done && pod.is_active();
    let has_failed = |container: &Container| container.last_exit.is_some_and(|exit| exit.code != 0);

    if has_ended && pod.containers.iter().any(has_failed) {
        "Failed"
    } else if has_ended {
        "Succeeded"
    } else if pod.has_started() {
        "Running"
    } else {
        "Pending"
    }
}

fn quality_of_service(pod: &Pod) -> &'static str {
    let spec = &pod.template.spec;
    let requests_its_limits = |container: &ContainerSpec| {
        ["cpu", "memory"]
            .into_iter()
            .all(|name| container.limits.get(name) == Some(&container.requests.amount(name)))
    };

    if spec.containers.iter().all(requests_its_limits) {
        "Guaranteed"
    } else if spec.requests.is_empty() {
        "BestEffort"
    } else {
        "Burstable"
    }
}

fn container_status(pod: &Pod, index: usize, now: Millis) -> Value {
    let container = &pod.containers[index];
    let spec = &pod.template.spec.containers[index];
    let state = container_state(pod, container, spec, now);
    let last_state = match container.last_exit {
        Some(exit) if !state.has("terminated") => terminated(exit),
        _ => json!({}),
    };

    json!({
        "name": spec.name,
        "image": spec.image,
        "ready": container.is_ready(),
        "started": container.is_running() && container.startup.passing,
        "restartCount": container.restarts,
        "state": state,
        "lastState": last_state,
    })
}

fn container_state(pod: &Pod, container: &Container, spec: &ContainerSpec, now: Millis) -> Value {
    match (container.trouble(now), container.phase, container.last_exit) {
        (Some(reason @ "CrashLoopBackOff"), Phase::BackOff { until }, Some(exit)) => {
            let message = format!(
                "back-off {} restarting failed container={} pod={}_{}",
                time::go_duration(until - exit.at),
                spec.name,
                pod.name(),
                pod.namespace
            );
            json!({"waiting": {"reason": reason, "message": message}})
        }
        (Some(reason), Phase::PullFailed { .. }, _) => {
            let message = format!("Back-off pulling image \"{}\"", spec.image);
            json!({"waiting": {"reason": reason, "message": message}})
        }
        (Some(_), _, Some(exit)) => terminated(exit),
        _ if container.is_running() => object([(
            "running.startedAt",
            container.started.map(time::rfc3339).into(),
        )]),
        _ if pod.template.spec.main > 0 => json!({"waiting": {"reason": "PodInitializing"}}),
        _ => json!({"waiting": {"reason": "ContainerCreating"}}),
    }
}

fn terminated(exit: Exit) -> Value {
    json!({"terminated": {
        "reason": exit.reason(),
        "exitCode": exit.code,
        "startedAt": time::rfc3339(exit.started),
        "finishedAt": time::rfc3339(exit.at),
    }})
}
