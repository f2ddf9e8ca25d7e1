//! A cluster in which an imported workload can run: how many nodes, and how its containers behave.

use super::{Assumption, Bundle, Candidate, Import, NEXT, nodes};
use crate::api::manifest::Item;
use crate::api::placement::Wish;
use crate::api::pod_spec::Hook;
use crate::api::{Json, PodSpec};
use crate::model::{Behaviour, BehaviourSpec, Fault, Labels, Millis, SECOND, limits};
use crate::scenario::{Nodes, POD};
use serde_json::Value;

const USUAL_NODES: u32 = 3;
/// The guess for a preStop hook that is no plain sleep.
const HOOK_TIME: Millis = 5 * SECOND;

/// A workload that Kubernetes would accept, with the objects that come along.
pub struct Workload<'a> {
    pub bundle: &'a Bundle,
    pub candidate: &'a Candidate,
    /// With its defaults.
    pub doc: &'a Value,
    pub companions: &'a [&'a Item],
    /// Those of its pods.
    pub labels: Labels,
    pub pod: PodSpec,
}

impl<'a> Workload<'a> {
    pub fn new(
        bundle: &'a Bundle,
        candidate: &'a Candidate,
        doc: &'a Value,
        companions: &'a [&'a Item],
    ) -> Self {
        let labels = doc.labels("spec.template.metadata.labels");
        Self {
            bundle,
            candidate,
            doc,
            companions,
            pod: PodSpec::read(doc.at(POD), &labels),
            labels,
        }
    }

    pub fn companions_of(&self, kind: &'static str) -> impl Iterator<Item = &Value> {
        let docs = self.companions.iter().map(|other| &other.doc);
        docs.filter(move |doc| doc.text("kind") == kind)
    }

    /// An autoscaler may raise what the manifest says.
    fn replicas(&self) -> u32 {
        self.companions_of("HorizontalPodAutoscaler")
            .map(|autoscaler| autoscaler.number("spec.minReplicas"))
            .fold(self.doc.number("spec.replicas"), u32::max)
    }

    fn surge(&self) -> u32 {
        let kind = self.candidate.kind;
        kind.strategy_in(self.doc).map_or(0, |strategy| {
            kind.profile().allowance(strategy, self.replicas()).surge
        })
    }

    fn most_pods(&self) -> u32 {
        self.replicas().saturating_add(self.surge())
    }

    fn has_read_write_once_claim(&self) -> bool {
        let is_shared = |mode: &Value| mode == "ReadWriteMany" || mode == "ReadOnlyMany";
        self.companions_of("PersistentVolumeClaim")
            .any(|claim| !claim.list("spec.accessModes").iter().any(is_shared))
    }

    /// A guess, since manifests don't say which volume a claim is bound to.
    fn has_local_volume(&self) -> bool {
        let has_local_class = self
            .companions_of("PersistentVolumeClaim")
            .any(|claim| claim.text("spec.storageClassName").starts_with("local"));
        let has_pinned_volume = self.bundle.items().any(|item| {
            item.doc.text("kind") == "PersistentVolume" && item.doc.has("spec.nodeAffinity")
        });
        has_local_class || (has_pinned_volume && self.has_read_write_once_claim())
    }

    fn needs_a_node_for_each_pod(&self) -> bool {
        let placement = &self.pod.placement;
        let mut rules = placement.neighbours.iter();
        rules.any(|rule| rule.wish == Wish::Apart) || !placement.host_ports.is_empty()
    }
}

/// Sets the scenario's nodes and timings.
pub fn cluster(import: &mut Import, workload: &Workload) {
    let assumptions = &mut import.assumptions;
    let count = node_count(workload, assumptions);
    if workload.has_read_write_once_claim() && count > 1 && workload.surge() > 0 {
        assumptions.push(Assumption::SurgeWithReadWriteOnce);
    }
    let groups = nodes::fitted(&workload.pod, count, workload.most_pods(), assumptions);
    import.scenario.nodes = Nodes::of(&groups);

    set_timings(import, &workload.pod);
    fail_misnamed_ports(import, workload.doc.at(POD));
    if workload.companions_of("Service").next().is_none() {
        import.assumptions.push(Assumption::ImpliedService);
    }
}

fn node_count(workload: &Workload, assumptions: &mut Vec<Assumption>) -> u32 {
    if workload.has_local_volume() {
        assumptions.push(Assumption::LocalVolume);
        return 1;
    }
    let pinned_hosts = nodes::hosts(&workload.pod).len().min(limits::NODES) as u32;
    if pinned_hosts == 1 {
        return 1;
    }

    // A kind without replicas has a pod on every node.
    let scales = workload.candidate.kind.profile().scales;
    let has_several_pods = !scales || workload.replicas() > 1;
    if has_several_pods && workload.has_read_write_once_claim() {
        assumptions.push(Assumption::SharedReadWriteOnce);
        1
    } else if pinned_hosts > 0 {
        pinned_hosts
    } else if scales && workload.needs_a_node_for_each_pod() {
        let most_nodes = limits::NODES as u32;
        workload.most_pods().clamp(USUAL_NODES, most_nodes)
    } else {
        USUAL_NODES
    }
}

fn set_timings(import: &mut Import, pod: &PodSpec) {
    let mut spec = BehaviourSpec::default();

    // Whoever wrote a probe knew that the app boots before it gives up.
    if let Some(patience) = shortest_patience(pod)
        && patience < Behaviour::default().boot
    {
        spec.boot_seconds = Some((patience / SECOND) as f64);
    }

    let mut containers = pod.containers.iter();
    if let Some(container) = containers.find(|one| one.pre_stop == Hook::Opaque) {
        spec.hook_seconds = Some((HOOK_TIME / SECOND) as f64);
        import.assumptions.push(Assumption::PreStopHook {
            container: container.name.to_string(),
            takes: HOOK_TIME,
        });
    }

    let behaviour = Behaviour::default().with(&spec);
    import.assumptions.push(Assumption::Timings {
        pull: behaviour.pull,
        boot: behaviour.boot,
        stop: behaviour.stop,
    });
    if spec != BehaviourSpec::default() {
        import.scenario.images.insert("*".to_owned(), spec);
    }
}

/// How soon a probe would kill a container that is still booting.
/// With a delay of 3 s, a period of 2 s and 3 failures, it probes at 4, 6 and 8 s: so 8 s.
fn shortest_patience(pod: &PodSpec) -> Option<Millis> {
    pod.containers
        .iter()
        .filter_map(|container| container.startup.or(container.liveness))
        .map(|probe| {
            let first = probe.delay.next_multiple_of(probe.period);
            first + Millis::from(probe.failures - 1) * probe.period
        })
        .min()
}

/// The API server accepts a probe on a port name that the container lacks, and the probe then never passes.
fn fail_misnamed_ports(import: &mut Import, pod: &Value) {
    for container in pod.list("containers") {
        let probe = container.at("readinessProbe");
        let by_http = probe.at("httpGet.port").as_str();
        let Some(port) = by_http.or(probe.at("tcpSocket.port").as_str()) else {
            continue;
        };
        let mut ports = container.list("ports").iter();
        if port.is_empty() || ports.any(|known| known.text("name") == port) {
            continue;
        }

        let never_ready = BehaviourSpec {
            container: Some(container.owned("name")),
            fault: Some(Fault::NeverReady),
            ..BehaviourSpec::default()
        };
        let assumption = Assumption::MisnamedPort(port.to_owned());
        import.scenario.versions.insert(NEXT.into(), never_ready);
        import.assumptions.push(assumption);
    }
}
