//! The events that come of what happens to a pod.

use super::{Label, Recorder, normal, warning};
use crate::api::ContainerSpec;
use crate::cluster::{Container, Phase, Pod, Ref};
use crate::kubectl::print::causes;
use crate::kubectl::print::kinds::{PodAction, Workload};
use crate::model::{Millis, PodEvent, PodId, Removal, SetId, time};
use crate::node::back_off::{FailedPulls, failed_pulls};

const KUBELET: &str = "kubelet";
const SCHEDULER: &str = "default-scheduler";
/// Bounds the work for a probe with a huge `failureThreshold`.
const MOST_PROBE_FAILURES: u32 = 100;

/// Something that has happened `count` times.
#[derive(Clone, Copy)]
struct Series {
    first: Millis,
    last: Millis,
    count: u32,
}

impl Recorder<'_> {
    pub(super) fn read_pod(&mut self, id: PodId, event: &PodEvent) {
        if self.wants(Ref::Pod(id)) {
            self.add_to_pod(id, event);
        }

        match *event {
            PodEvent::Created {
                by: Some(owner), ..
            } => self.add_to_owner(owner, id, PodAction::Create),
            PodEvent::Deleted {
                by: Some(owner), ..
            } => self.add_to_owner(owner, id, PodAction::Delete),
            _ => {}
        }
    }

    fn add_to_owner(&mut self, owner: SetId, pod: PodId, action: PodAction) {
        let cluster = self.cluster;
        if !self.wants(Ref::Object(cluster[owner].object)) {
            return;
        }

        let reason = match action {
            PodAction::Create => "SuccessfulCreate",
            PodAction::Delete => "SuccessfulDelete",
        };
        let workload = Workload::of(cluster, owner);
        let message = workload
            .printer()
            .pod_event(workload, action, &cluster[pod].name());
        self.add_from_controller(owner, |source| normal(source, reason), message);
    }

    fn add_to_pod(&mut self, id: PodId, event: &PodEvent) {
        let cluster = self.cluster;
        let pod = &cluster[id];
        let spec = &pod.template.spec;
        let path = || format!("{}/{}", pod.namespace, pod.name());
        let mut add = |label, message| {
            self.add(Ref::Pod(id), label, message);
        };

        match event {
            PodEvent::Scheduled(node) => {
                let node = &cluster[*node].name;
                let message = format!("Successfully assigned {} to {node}", path());
                add(normal(SCHEDULER, "Scheduled"), message);
            }
            PodEvent::Unschedulable(misfit) => add(
                warning(SCHEDULER, "FailedScheduling"),
                causes::misfit(misfit),
            ),
            PodEvent::VolumeBusy { claim, holder } => {
                let claim = &spec.claims[*claim as usize];
                let message = causes::volume_busy(claim, &cluster[*holder].name());
                add(
                    warning("attachdetach-controller", "FailedAttachVolume"),
                    message,
                );
            }
            PodEvent::Started {
                container,
                restarts,
            } => started(pod, usize::from(*container), *restarts, &mut add),
            PodEvent::Exited {
                container,
                back_off: 1..,
                ..
            } => {
                let container = &spec.containers[usize::from(*container)].name;
                let pod = format!("{}_{}", pod.name(), pod.namespace);
                let message =
                    format!("Back-off restarting failed container {container} in pod {pod}");
                add(warning(KUBELET, "BackOff"), message);
            }
            PodEvent::ProbeKill { container, startup } => {
                let container = &spec.containers[usize::from(*container)];
                let (title, probe) = if *startup {
                    ("Startup", container.startup)
                } else {
                    ("Liveness", container.liveness)
                };
                let failures = probe.map_or(1, |probe| probe.failures);
                killed_by_probe(container, title, failures, &mut add);
            }
            PodEvent::NodeUnready => {
                let message = "Node is not ready".to_owned();
                add(warning("node-controller", "NodeNotReady"), message);
            }
            PodEvent::Deleted {
                why: Removal::Taint,
                ..
            } => {
                let label = normal("taint-eviction-controller", "TaintManagerEviction");
                add(label, format!("Marking for deletion Pod {}", path()));
            }
            PodEvent::Deleted { .. } if pod.has_started() => {
                let message = format!("Stopping container {}", spec.app().name);
                add(normal(KUBELET, "Killing"), message);
            }
            _ => {}
        }
    }

    /// Failing pulls and probes repeat without end, so they are counted here rather than recorded.
    pub(super) fn add_ongoing(&mut self, id: PodId) {
        let pod = &self.cluster[id];
        let now = self.cluster.now;
        for (state, spec) in pod.containers.iter().zip(&pod.template.spec.containers) {
            if let Phase::PullFailed { since } = state.phase {
                self.add_failing_pulls(id, &spec.image, since, state.behaviour.pull);
            } else if let Some(series) = failing_readiness(pod, state, spec, now) {
                let message = "Readiness probe failed: the app is not ready".to_owned();
                self.add_series(id, series, warning(KUBELET, "Unhealthy"), message);
            }
        }
    }

    /// The first pull failed at `since`, and each takes `pull`.
    fn add_failing_pulls(&mut self, id: PodId, image: &str, since: Millis, pull: Millis) {
        let FailedPulls {
            count,
            latest: last,
            ..
        } = failed_pulls(since, pull, self.cluster.now);
        let attempts = Series {
            first: since - pull,
            last: last - pull,
            count,
        };
        let message = format!("Pulling image \"{image}\"");
        self.add_series(id, attempts, normal(KUBELET, "Pulling"), message);

        let failures = Series {
            first: since,
            last,
            count,
        };
        let failed = warning(KUBELET, "Failed");
        let back_off = normal(KUBELET, "BackOff");
        let mut add = |label, message| self.add_series(id, failures, label, message);
        add(
            failed,
            format!("Failed to pull image \"{image}\": not found"),
        );
        add(failed, "Error: ErrImagePull".to_owned());
        add(back_off, format!("Back-off pulling image \"{image}\""));
        add(failed, "Error: ImagePullBackOff".to_owned());
    }

    fn add_series(&mut self, pod: PodId, series: Series, label: Label, message: String) {
        self.at = series.last;
        if let Some(event) = self.add(Ref::Pod(pod), label, message) {
            event.first = series.first;
            event.count = series.count;
        }
    }
}

fn started(pod: &Pod, container: usize, restarts: u32, add: &mut impl FnMut(Label, String)) {
    let ContainerSpec { name, image, .. } = &pod.template.spec.containers[container];
    let pulled = if restarts == 0 {
        let took = time::go_duration(pod.containers[container].behaviour.pull);
        format!("Successfully pulled image \"{image}\" in {took} ({took} including waiting)")
    } else {
        format!("Container image \"{image}\" already present on machine")
    };

    let label = |reason| normal(KUBELET, reason);
    add(label("Pulled"), pulled);
    add(label("Created"), format!("Created container: {name}"));
    add(label("Started"), format!("Started container {name}"));
}

fn killed_by_probe(
    container: &ContainerSpec,
    title: &str,
    failures: u32,
    add: &mut impl FnMut(Label, String),
) {
    for _ in 0..failures.min(MOST_PROBE_FAILURES) {
        let message = format!("{title} probe failed: no answer from the app");
        add(warning(KUBELET, "Unhealthy"), message);
    }

    let name = &container.name;
    let probe = title.to_ascii_lowercase();
    let message = format!("Container {name} failed {probe} probe, will be restarted");
    add(normal(KUBELET, "Killing"), message);
}

/// The readiness probes that a container has failed in a row, up to now.
fn failing_readiness(
    pod: &Pod,
    state: &Container,
    spec: &ContainerSpec,
    now: Millis,
) -> Option<Series> {
    let probe = spec.readiness?;
    let started = state.started?;
    if state.phase != Phase::Running || !state.startup.passing || state.readiness.passing {
        return None;
    }

    let first_probe = started + probe.delay.next_multiple_of(probe.period);
    let first = pod
        .lost_readiness
        .filter(|at| *at > started)
        .unwrap_or(first_probe);
    let repeats = now.checked_sub(first)? / probe.period;
    Some(Series {
        first,
        last: first + repeats * probe.period,
        count: repeats as u32 + 1,
    })
}
