//! A cluster in which an imported workload can run, and a list of what that takes for granted.

use super::{Candidate, NEXT, nodes};
use crate::api::json::{from_labels, object};
use crate::api::placement::Wish;
use crate::api::pod_spec::Hook;
use crate::api::{Json, PodSpec, SetKind, WorkloadSpec};
use crate::model::time::spoken;
use crate::model::{Behaviour, BehaviourSpec, Fault, limits};
use crate::scenario::{NodeGroup, POD, Scenario};
use serde_json::Value;

/// Sets the scenario's nodes and timings, and gives the objects that have to exist first.
pub fn cluster(
    scenario: &mut Scenario,
    assumed: &mut Vec<String>,
    candidate: &Candidate,
    doc: &Value,
    around: &[&Value],
    has_local_volume: bool,
) -> Vec<Value> {
    let labels = doc.labels("spec.template.metadata.labels");
    let pod = PodSpec::read(doc.at(POD), &labels);
    let of_kind = |kind: &'static str| {
        around
            .iter()
            .filter(move |other| other.text("kind") == kind)
    };
    let replicas = of_kind("HorizontalPodAutoscaler")
        .map(|hpa| hpa.number("spec.minReplicas"))
        .fold(doc.number("spec.replicas"), u32::max);
    let (surge, _) = WorkloadSpec::read(candidate.kind, doc)
        .strategy
        .allowance(candidate.kind, replicas);
    let has_single_node_claim = of_kind("PersistentVolumeClaim")
        .any(|claim| !claim.texts("spec.accessModes").concat().contains("Many"));
    let is_exclusive = pod
        .placement
        .neighbours
        .iter()
        .any(|rule| rule.wish == Wish::Apart)
        || !pod.placement.host_ports.is_empty();
    let is_local = has_single_node_claim && has_local_volume
        || of_kind("PersistentVolumeClaim")
            .any(|claim| claim.text("spec.storageClassName").starts_with("local"));
    let hosts = nodes::hosts(&pod).len().min(limits::NODES) as u32;
    let total = match candidate.kind {
        _ if is_local => {
            assumed.push("Its volume is local, which keeps its pods on one node.".to_owned());
            1
        }
        _ if hosts == 1 => 1,
        _ if has_single_node_claim && (replicas > 1 || candidate.kind == SetKind::DaemonSet) => {
            assumed.push("Its pods share a ReadWriteOnce volume, so they are on one node. On any cluster that spreads them, those on other nodes never start.".to_owned());
            1
        }
        _ if hosts > 0 => hosts,
        SetKind::DaemonSet => 3,
        _ if is_exclusive => (replicas.saturating_add(surge)).clamp(3, limits::NODES as u32),
        _ => 3,
    };
    if has_single_node_claim && total > 1 && surge > 0 {
        assumed.push("It has a ReadWriteOnce volume. A surging update hangs on any cluster where the new pod lands on another node, and works on a single node.".to_owned());
    }
    let groups = nodes::fitted(&pod, total, replicas.saturating_add(surge), assumed);
    scenario.nodes = NodeGroup::write(&groups);
    timings(scenario, assumed, &pod);
    misnamed_port(scenario, assumed, doc.at(POD));
    if of_kind("Service").next().is_none() {
        assumed
            .push("A Service sends it 100 requests/s. If it serves none, the failed requests mean nothing.".to_owned());
    }
    let mut made = Vec::new();
    let mut make = |kind: &str, name: &str, mut doc: Value| {
        doc.put("apiVersion", "v1");
        doc.put("kind", kind);
        doc.put("metadata.name", name);
        made.push(doc);
    };
    if !["default", "kube-system", "kube-public"].contains(&candidate.namespace.as_str()) {
        make("Namespace", &candidate.namespace, object([]));
        assumed.push(format!("The namespace {} exists.", candidate.namespace));
    }
    if !["", "default"].contains(&pod.service_account.as_str()) {
        make("ServiceAccount", &pod.service_account, object([]));
        assumed.push(format!(
            "The ServiceAccount {} exists.",
            pod.service_account
        ));
    }
    for claim in pod.claims.iter().filter(|claim| {
        !of_kind("PersistentVolumeClaim").any(|known| known.text("metadata.name") == **claim)
    }) {
        make(
            "PersistentVolumeClaim",
            claim,
            object([("spec.accessModes", vec!["ReadWriteMany"].into())]),
        );
        assumed.push(format!("The claim {claim} exists and is ReadWriteMany. If it is ReadWriteOnce, a surging update hangs whenever the new pod lands on another node."));
    }
    let wanted = pod
        .placement
        .neighbours
        .iter()
        .filter(|rule| rule.wish == Wish::Together)
        .filter_map(|rule| rule.selector.as_ref());
    for (index, selector) in wanted
        .filter(|selector| !selector.matches(&labels))
        .enumerate()
    {
        let container = object([("name", "stand-in".into()), ("image", "stand-in:1".into())]);
        for node in 1..=total.min(50) {
            let host = groups
                .get(node as usize - 1)
                .filter(|group| group.count.is_none());
            let host = host.map_or(format!("node-{node}"), |group| group.name.clone());
            let spec = object([
                ("nodeName", host.into()),
                ("containers", vec![container.clone()].into()),
            ]);
            make(
                "Pod",
                &format!("stand-in-{index}-{node}"),
                object([
                    (
                        "metadata.labels",
                        from_labels(&nodes::satisfying(&selector.0)),
                    ),
                    ("spec", spec),
                ]),
            );
        }
        assumed.push(format!(
            "Every node runs a pod that matches {selector}, as its pod affinity requires."
        ));
    }
    made
}

/// The API server accepts a probe on a port name that the container lacks, and the probe then never passes.
fn misnamed_port(scenario: &mut Scenario, assumed: &mut Vec<String>, pod: &Value) {
    for container in pod.list("containers") {
        let port = container.owned("readinessProbe.httpGet.port")
            + container.text("readinessProbe.tcpSocket.port");
        if !port.is_empty()
            && !container
                .list("ports")
                .iter()
                .any(|known| known.text("name") == port)
        {
            let (container, fault) = (Some(container.owned("name")), Some(Fault::NeverReady));
            scenario.versions.insert(
                NEXT.to_owned(),
                BehaviourSpec {
                    container,
                    fault,
                    ..BehaviourSpec::default()
                },
            );
            assumed.push(format!(
                "The new version is never Ready: its probe asks for a port named {port}, and there is none."
            ));
        }
    }
}

fn timings(scenario: &mut Scenario, assumed: &mut Vec<String>, pod: &PodSpec) {
    let mut spec = BehaviourSpec::default();
    // Whoever wrote a probe knew that the app boots before it gives up.
    let patience = pod
        .containers
        .iter()
        .filter_map(|container| container.startup.or(container.liveness));
    let patience = patience
        .map(|probe| {
            probe.delay.next_multiple_of(probe.period)
                + u64::from(probe.failures - 1) * probe.period
        })
        .min();
    spec.boot_seconds = patience
        .filter(|time| *time < Behaviour::default().boot)
        .map(|time| (time / 1000) as f64);
    if let Some(container) = pod
        .containers
        .iter()
        .find(|container| container.pre_stop == Hook::Opaque)
    {
        spec.hook_seconds = Some(5.0);
        assumed.push(format!(
            "The preStop hook of {} takes 5 s, and the app serves meanwhile.",
            container.name
        ));
    }
    let Behaviour {
        pull, boot, stop, ..
    } = Behaviour::default().with(&spec);
    assumed.push(format!(
        "An image pulls in {}, and an app boots in {} and stops serving at SIGTERM, then exits in {}.",
        spoken(pull),
        spoken(boot),
        spoken(stop)
    ));
    if spec != BehaviourSpec::default() {
        scenario.images.insert("*".to_owned(), spec);
    }
}
