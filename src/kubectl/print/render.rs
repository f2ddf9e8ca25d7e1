//! An object as `kubectl get -o json` shows it: its document, with what the server adds and its status.

pub use super::conditions::conditions;

use super::kinds::Workload;
use super::{endpoints, render_pod};
use crate::api::json::{self, from_labels};
use crate::api::{Json, quantity};
use crate::cluster::{Cluster, NodeHealth, Object, Ref, Row};
use crate::controllers::{autoscaler, disruption};
use crate::kubectl::targets::Found;
use crate::model::{ObjectId, SetId, random, time};
use serde_json::{Value, json};

pub(in crate::kubectl) fn object(cluster: &Cluster, found: &Found) -> Value {
    let mut doc = match found.target {
        Ref::Pod(pod) => render_pod::pod(cluster, pod),
        Ref::Object(service) if found.is_derived() => endpoints::document(cluster, service, found),
        Ref::Object(id) => stored(cluster, id),
    };
    let created = match found.target {
        Ref::Pod(pod) => cluster[pod].created,
        Ref::Object(id) => cluster[id].created,
    };

    doc.put("metadata.uid", uid(found.target));
    doc.put("metadata.creationTimestamp", time::rfc3339(created));
    doc
}

/// Pods and other objects are numbered apart, so one takes the odd seeds and the other the even.
fn uid(target: Ref) -> String {
    random::uid(match target {
        Ref::Object(id) => u64::from(id.0) * 2,
        Ref::Pod(id) => u64::from(id.0) * 2 + 1,
    })
}

pub(super) fn put_owner(cluster: &Cluster, owner: Option<SetId>, doc: &mut Value) {
    let Some(owner) = owner else {
        return;
    };
    let reference = json!({
        "apiVersion": "apps/v1",
        "blockOwnerDeletion": true,
        "controller": true,
        "kind": cluster[owner].kind.name(),
        "name": cluster[owner].name,
        "uid": uid(Ref::Object(cluster[owner].object)),
    });
    doc.put("metadata.ownerReferences", vec![reference]);
}

fn stored(cluster: &Cluster, id: ObjectId) -> Value {
    let object = &cluster[id];
    let mut doc = cluster.document(Ref::Object(id));

    match (object.row, object.kind.name.as_str()) {
        (Row::Set(set), _) => {
            let workload = Workload::of(cluster, set);
            put_owner(cluster, cluster[set].owner, &mut doc);
            workload.printer().render(workload, &mut doc);
        }
        (Row::Node(node), _) => {
            doc.put("status.conditions", vec![node_ready(cluster[node].health)])
        }
        (Row::Autoscaler(index), _) => doc.put("status", autoscaler_status(cluster, object, index)),
        (_, "Service") => doc.put("status.loadBalancer", load_balancer(id, &doc)),
        (_, "ResourceQuota") => doc.put("status", quota_status(cluster, object, &doc)),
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

/// A silent node counts as ready until the control plane notices.
fn node_ready(health: NodeHealth) -> Value {
    match health {
        NodeHealth::Ready | NodeHealth::Silent { .. } => json!({
            "type": "Ready",
            "status": "True",
            "reason": "KubeletReady",
            "message": "kubelet is posting ready status",
        }),
        NodeHealth::Unreachable => json!({
            "type": "Ready",
            "status": "Unknown",
            "reason": "NodeStatusUnknown",
            "message": "Kubelet stopped posting node status.",
        }),
    }
}

fn autoscaler_status(cluster: &Cluster, object: &Object, index: u32) -> Value {
    let replicas = autoscaler::target_of(cluster, object).map_or(0, |set| cluster[set].replicas);
    let mut status = json!({"currentReplicas": replicas, "desiredReplicas": replicas});

    if let Some(percent) = cluster.autoscalers[index as usize].utilisation {
        let resource = json!({"name": "cpu", "current": {"averageUtilization": percent}});
        let metrics = json!([{"type": "Resource", "resource": resource}]);
        status.put("currentMetrics", metrics);
    }
    status
}

fn load_balancer(service: ObjectId, doc: &Value) -> Value {
    if doc.text("spec.type") != "LoadBalancer" {
        return json!({});
    }
    // From a range that is reserved for documentation.
    let address = format!("203.0.113.{}", 1 + service.0 % 250);
    json!({"ingress": [{"ip": address}]})
}

fn quota_status(cluster: &Cluster, quota: &Object, doc: &Value) -> Value {
    let usage = cluster.usage_in(&quota.namespace);
    let hard = doc.labels("spec.hard");
    let mut used = hard.clone();
    for (name, amount) in used.iter_mut() {
        *amount = quantity::of(name, usage.of(name).unwrap_or(0));
    }
    json::object([("hard", from_labels(&hard)), ("used", from_labels(&used))])
}
