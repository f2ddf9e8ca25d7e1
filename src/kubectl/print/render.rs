//! An object as `kubectl get -o json` shows it: its document, with what the server adds and its status.

use super::{ConditionStatus, WorkloadCondition, WorkloadConditionKind, render_pod};
use crate::api::json::{from_labels, object as build};
use crate::api::{Json, Selector, SetKind, quantity};
use crate::cluster::{Cluster, Condition, NodeHealth, Progress, Ref, Row};
use crate::controllers::{autoscaler, disruption};
use crate::kubectl::targets::Found;
use crate::model::{ObjectId, PodId, SetId, random, time::rfc3339};
use serde_json::Value;

pub fn uid(target: Ref) -> String {
    random::uid(match target {
        Ref::Object(id) => u64::from(id.0) * 2,
        Ref::Pod(id) => u64::from(id.0) * 2 + 1,
    })
}

pub(in crate::kubectl) fn object(cluster: &Cluster, found: &Found) -> Value {
    let (mut doc, created) = match found.target {
        Ref::Pod(pod) => (render_pod::pod(cluster, pod), cluster[pod].created),
        Ref::Object(id) if found.is_derived() => {
            (endpoints(cluster, id, found), cluster[id].created)
        }
        Ref::Object(id) => (stored(cluster, id), cluster[id].created),
    };
    doc.put("metadata.uid", uid(found.target));
    doc.put("metadata.creationTimestamp", rfc3339(created));
    doc
}

pub fn owner_reference(cluster: &Cluster, owner: SetId) -> Value {
    let reference = build([
        ("apiVersion", "apps/v1".into()),
        ("blockOwnerDeletion", true.into()),
        ("controller", true.into()),
        ("kind", cluster[owner].kind.name().into()),
        ("name", (*cluster[owner].name).into()),
        ("uid", uid(Ref::Object(cluster[owner].object)).into()),
    ]);
    vec![reference].into()
}

fn stored(cluster: &Cluster, id: ObjectId) -> Value {
    let (mut doc, object) = (cluster.document(Ref::Object(id)), &cluster[id]);
    match (object.row, object.kind.name.as_str()) {
        (Row::Set(set), _) => workload(cluster, set, &mut doc),
        (Row::Node(node), _) => {
            let (status, reason, message) = match cluster[node].health {
                NodeHealth::Unreachable => (
                    "Unknown",
                    "NodeStatusUnknown",
                    "Kubelet stopped posting node status.",
                ),
                _ => ("True", "KubeletReady", "kubelet is posting ready status"),
            };
            let ready = build([
                ("type", "Ready".into()),
                ("status", status.into()),
                ("reason", reason.into()),
                ("message", message.into()),
            ]);
            doc.put("status.conditions", vec![ready]);
        }
        (Row::Autoscaler(index), _) => {
            let replicas =
                autoscaler::target_of(cluster, object).map_or(0, |set| cluster[set].replicas);
            let usage = cluster.autoscalers[index as usize].utilisation;
            let metric = usage.map(|percent| {
                vec![build([
                    ("type", "Resource".into()),
                    ("resource.name", "cpu".into()),
                    ("resource.current.averageUtilization", percent.into()),
                ])]
            });
            doc.put(
                "status",
                build([
                    ("currentReplicas", replicas.into()),
                    ("desiredReplicas", replicas.into()),
                    ("currentMetrics", metric.into()),
                ]),
            );
        }
        (_, "Service") => {
            let address = build([("ip", format!("203.0.113.{}", 1 + id.0 % 250).into())]);
            let ingress = (doc.text("spec.type") == "LoadBalancer").then(|| vec![address]);
            doc.put("status.loadBalancer", build([("ingress", ingress.into())]));
        }
        (_, "ResourceQuota") => {
            let (hard, usage) = (doc.labels("spec.hard"), cluster.usage_in(&object.namespace));
            let used = hard.iter().map(|(name, _)| {
                (
                    name.clone(),
                    quantity::of(name, usage.of(name).unwrap_or(0)),
                )
            });
            doc.put(
                "status",
                build([
                    ("hard", from_labels(&hard)),
                    ("used", from_labels(&used.collect())),
                ]),
            );
        }
        (_, "PodDisruptionBudget") => {
            let allowance = disruption::allowance(cluster, id);
            doc.put("status.currentHealthy", allowance.healthy);
            doc.put("status.desiredHealthy", allowance.needed);
            doc.put("status.disruptionsAllowed", allowance.disruptions());
            doc.put("status.expectedPods", allowance.expected);
        }
        (_, "PersistentVolumeClaim") => doc.put("status.phase", "Bound"),
        (_, "Namespace") => doc.put("status.phase", "Active"),
        _ => {}
    }
    doc
}

fn workload(cluster: &Cluster, id: SetId, doc: &mut Value) {
    let (set, status) = (&cluster[id], &cluster[id].status);
    if let Some(owner) = set.owner {
        doc.put("metadata.ownerReferences", owner_reference(cluster, owner));
    }
    // A name that ends in `!` is shown even at zero.
    let (updated, ready, available) = (status.updated, status.ready, status.available);
    let counts: &[(&str, u32)] = match set.kind {
        SetKind::ControllerRevision => {
            return doc.put("data.spec.template", set.template.doc.clone());
        }
        SetKind::Deployment => &[
            ("replicas", status.replicas),
            ("updatedReplicas", updated),
            ("readyReplicas", ready),
            ("availableReplicas", available),
            ("unavailableReplicas", status.unavailable),
        ],
        SetKind::ReplicaSet => &[
            ("replicas!", status.replicas),
            ("fullyLabeledReplicas", status.replicas),
            ("readyReplicas", ready),
            ("availableReplicas", available),
        ],
        SetKind::StatefulSet => &[
            ("replicas!", status.replicas),
            ("currentReplicas", status.current),
            ("updatedReplicas", updated),
            ("readyReplicas", ready),
            ("availableReplicas!", available),
        ],
        SetKind::DaemonSet => &[
            ("desiredNumberScheduled!", set.replicas),
            ("currentNumberScheduled!", status.replicas),
            ("updatedNumberScheduled", updated),
            ("numberReady!", ready),
            ("numberAvailable", available),
            ("numberUnavailable", status.unavailable),
            ("numberMisscheduled!", status.misscheduled),
        ],
    };
    doc.put("metadata.generation", set.generation);
    doc.put("status.observedGeneration", status.observed);
    for (name, count) in counts
        .iter()
        .filter(|(name, count)| *count > 0 || name.ends_with('!'))
    {
        doc.put_key("status", name.trim_end_matches('!'), *count);
    }
    if let Some((current, update)) = status.current_version.zip(cluster.newest_version(id)) {
        doc.put("status.currentRevision", &*cluster[current].name);
        doc.put("status.updateRevision", &*cluster[update].name);
    }
    let condition = |shown: WorkloadCondition| {
        build([
            ("type", shown.kind.to_string().into()),
            ("status", shown.status.to_string().into()),
            ("reason", shown.reason.into()),
            ("message", shown.message.into()),
            (
                "lastUpdateTime",
                (set.kind == SetKind::Deployment)
                    .then(|| rfc3339(shown.updated))
                    .into(),
            ),
            ("lastTransitionTime", rfc3339(shown.transitioned).into()),
        ])
    };
    let conditions: Vec<Value> = conditions(cluster, id).into_iter().map(condition).collect();
    if !conditions.is_empty() {
        doc.put("status.conditions", conditions);
    }
}

pub fn conditions(cluster: &Cluster, id: SetId) -> Vec<WorkloadCondition> {
    fn shown<T>(
        of: &Condition<T>,
        kind: WorkloadConditionKind,
        status: ConditionStatus,
        reason: &'static str,
        message: String,
    ) -> WorkloadCondition {
        WorkloadCondition {
            kind,
            status,
            reason,
            message,
            updated: of.updated,
            transitioned: of.transitioned,
            order: of.written,
        }
    }
    let (set, mut all) = (&cluster[id], Vec::new());
    all.extend(
        set.status
            .minimum_available
            .as_ref()
            .map(|of| match of.state {
                true => shown(
                    of,
                    WorkloadConditionKind::Available,
                    ConditionStatus::True,
                    "MinimumReplicasAvailable",
                    "Deployment has minimum availability.".into(),
                ),
                false => shown(
                    of,
                    WorkloadConditionKind::Available,
                    ConditionStatus::False,
                    "MinimumReplicasUnavailable",
                    "Deployment does not have minimum availability.".into(),
                ),
            }),
    );
    all.extend(set.status.progressing.as_ref().map(|of| {
        let (progress, about) = (of.state.0, &cluster[of.state.1.unwrap_or(id)]);
        let subject = format!("{} \"{}\"", about.kind.name(), about.name);
        let (reason, message) = match progress {
            Progress::Created => (
                "NewReplicaSetCreated",
                format!("Created new replica set \"{}\"", about.name),
            ),
            Progress::Found => (
                "FoundNewReplicaSet",
                format!("Found new replica set \"{}\"", about.name),
            ),
            Progress::Updated => ("ReplicaSetUpdated", format!("{subject} is progressing.")),
            Progress::Complete => (
                "NewReplicaSetAvailable",
                format!("{subject} has successfully progressed."),
            ),
            Progress::TimedOut => (
                "ProgressDeadlineExceeded",
                format!("{subject} has timed out progressing."),
            ),
            Progress::Paused => ("DeploymentPaused", "Deployment is paused".to_owned()),
            Progress::Resumed => ("DeploymentResumed", "Deployment is resumed".to_owned()),
        };
        shown(
            of,
            WorkloadConditionKind::Progressing,
            match progress {
                Progress::TimedOut => ConditionStatus::False,
                Progress::Paused | Progress::Resumed => ConditionStatus::Unknown,
                _ => ConditionStatus::True,
            },
            reason,
            message,
        )
    }));
    let failure = set
        .status
        .failure
        .as_ref()
        .filter(|_| matches!(set.kind, SetKind::Deployment | SetKind::ReplicaSet));
    all.extend(failure.map(|of| WorkloadCondition {
        order: of.written * 2,
        ..shown(
            of,
            WorkloadConditionKind::ReplicaFailure,
            ConditionStatus::True,
            "FailedCreate",
            super::causes::refusal(&of.state),
        )
    }));
    all.sort_by_key(|item| item.order);
    all
}

/// The pods that a Service lists, and whether each is a ready endpoint.
pub fn listed_pods(cluster: &Cluster, service: ObjectId) -> Vec<(PodId, bool)> {
    let service = &cluster[service];
    let (selector, always) = (
        Selector::from_map(service.doc.at("spec.selector")),
        service.doc.flag("spec.publishNotReadyAddresses"),
    );
    let listed = cluster.all_pods().filter(|(_, pod)| {
        let selected = if pod.ordinal().is_some() {
            selector.matches(&pod.all_labels())
        } else {
            selector.matches(&pod.labels)
        };
        !selector.0.is_empty()
            && selected
            && pod.namespace == service.namespace
            && render_pod::has_address(pod)
    });
    listed
        .map(|(id, pod)| (id, always || pod.is_ready() && pod.is_active()))
        .collect()
}

fn endpoints(cluster: &Cluster, service: ObjectId, found: &Found) -> Value {
    let (mut labels, pods) = (
        cluster[service].doc.labels("metadata.labels"),
        listed_pods(cluster, service),
    );
    let port = |port: &Value| {
        build([
            ("name", port.at("name").clone()),
            ("port", port.at("targetPort").clone()),
            ("protocol", port.at("protocol").clone()),
        ])
    };
    let ports: Value = cluster[service]
        .doc
        .list("spec.ports")
        .iter()
        .map(port)
        .collect();
    let endpoint = |(id, ready): &(PodId, bool)| {
        let pod = &cluster[*id];
        build([
            ("addresses", vec![render_pod::address(*id)].into()),
            (
                "conditions",
                build([
                    ("ready", (*ready).into()),
                    ("serving", pod.is_ready().into()),
                    ("terminating", (!pod.is_active()).into()),
                ]),
            ),
            ("nodeName", pod.node.map(|node| &*cluster[node].name).into()),
            (
                "targetRef",
                build([
                    ("kind", "Pod".into()),
                    ("name", pod.name().into()),
                    ("namespace", (*pod.namespace).into()),
                ]),
            ),
        ])
    };
    let mut doc = if found.kind.is("EndpointSlice") {
        labels.insert(
            "kubernetes.io/service-name".into(),
            cluster[service].name.to_string(),
        );
        build([
            ("addressType", "IPv4".into()),
            ("ports", ports),
            ("endpoints", pods.iter().map(endpoint).collect()),
        ])
    } else {
        let ready = pods
            .iter()
            .filter(|(_, ready)| *ready)
            .map(|(pod, _)| build([("ip", render_pod::address(*pod).into())]));
        build([(
            "subsets",
            vec![build([("addresses", ready.collect()), ("ports", ports)])].into(),
        )])
    };
    doc.put("apiVersion", found.kind.versions[0].as_str());
    doc.put("kind", found.kind.name.as_str());
    doc.put(
        "metadata",
        build([
            ("name", found.name.as_str().into()),
            ("namespace", (*found.namespace).into()),
            ("labels", from_labels(&labels)),
        ]),
    );
    doc
}
