//! Writes pods' status by a case's timings, in place of a kubelet. It shares no logic with the engine's.

use crate::Result;
use crate::plane::ControlPlane;
use rollout::api::Json;
use rollout::model::{Behaviour, Fault, Millis, SECOND};
use rollout::scenario::Scenario;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;
use ureq::http::Method;

static NEXT_ADDRESS: AtomicU32 = AtomicU32::new(Ipv4Addr::new(10, 244, 0, 1).to_bits());

pub struct Kubelet<'a> {
    plane: &'a ControlPlane,
    namespace: &'a str,
    scenario: &'a Scenario,
    /// By uid.
    pods: HashMap<String, KnownPod>,
}

/// The times are those at which this kubelet first saw it so.
struct KnownPod {
    bound_at: Millis,
    deleted_at: Option<Millis>,
    address: Ipv4Addr,
    reported: Option<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Pulling,
    PullFailed,
    Running { ready: bool },
}

impl<'a> Kubelet<'a> {
    pub fn new(plane: &'a ControlPlane, namespace: &'a str, scenario: &'a Scenario) -> Self {
        Self {
            plane,
            namespace,
            scenario,
            pods: HashMap::new(),
        }
    }

    /// Brings every bound pod to where it should be at `now`, in the case's time.
    pub fn sweep(&mut self, now: Millis) -> Result<()> {
        let mut pods = self.plane.list("/api/v1", self.namespace, "pods")?;
        // Changes of one instant arrive one by one. With bad news first, no controller acts on a pod that is about to fail.
        pods.sort_by_key(|pod| !pod.flag("status.containerStatuses[0].ready"));
        for pod in pods.iter().filter(|pod| pod.has("spec.nodeName")) {
            self.sync(pod, now)?;
        }
        Ok(())
    }

    fn sync(&mut self, pod: &Value, now: Millis) -> Result<()> {
        let container = pod.at("spec.containers[0]");
        let behaviour = self.behaviour(container.text("image"));
        let name = pod.text("metadata.name");
        let path = format!("/api/v1/namespaces/{}/pods/{name}", self.namespace);
        let known = self
            .pods
            .entry(pod.owned("metadata.uid"))
            .or_insert_with(|| KnownPod {
                bound_at: now,
                deleted_at: None,
                address: NEXT_ADDRESS.fetch_add(1, Ordering::Relaxed).into(),
                reported: None,
            });

        if pod.has("metadata.deletionTimestamp") {
            let stopping = seconds(container, "lifecycle.preStop.sleep.seconds") + behaviour.stop;
            let grace = seconds(pod, "metadata.deletionGracePeriodSeconds");
            let exit = *known.deleted_at.get_or_insert(now) + stopping.min(grace);
            let is_running = matches!(known.reported, Some(State::Running { .. }));
            if now >= exit || !is_running {
                self.plane
                    .write(Method::DELETE, &path, &json!({"gracePeriodSeconds": 0}))?;
            }
            return Ok(());
        }

        let state = state(container, &behaviour, now - known.bound_at);
        if known.reported != Some(state) {
            known.reported = Some(state);
            let patch = json!({"status": status(pod, state, known.address)});
            self.plane
                .write(Method::PATCH, &format!("{path}/status"), &patch)?;
        }
        Ok(())
    }

    fn behaviour(&self, image: &str) -> Behaviour {
        ["*", image]
            .into_iter()
            .filter_map(|pattern| self.scenario.images.get(pattern))
            .fold(Behaviour::default(), Behaviour::with)
    }
}

fn seconds(value: &Value, path: &str) -> Millis {
    Millis::from(value.number(path)) * SECOND
}

fn state(container: &Value, behaviour: &Behaviour, since_binding: Millis) -> State {
    let Some(uptime) = since_binding.checked_sub(behaviour.pull) else {
        return State::Pulling;
    };
    if behaviour.fault == Fault::ImagePull {
        return State::PullFailed;
    }
    let probe = container.get("readinessProbe");
    State::Running {
        ready: probe.is_none_or(|probe| is_ready(probe, behaviour, uptime)),
    }
}

/// Probes at every period since the container started, and is ready unless the last few all failed.
fn is_ready(probe: &Value, behaviour: &Behaviour, uptime: Millis) -> bool {
    let passes = |at: Millis| match behaviour.fault {
        Fault::NeverReady => false,
        Fault::Unready => (behaviour.boot..behaviour.after).contains(&at),
        _ => at >= behaviour.boot,
    };
    let results: Vec<bool> = (0..=uptime)
        .step_by(seconds(probe, "periodSeconds") as usize)
        .filter(|at| *at >= seconds(probe, "initialDelaySeconds"))
        .map(passes)
        .collect();

    let threshold = probe.number("failureThreshold") as usize;
    results.iter().rev().take(threshold).any(|passed| *passed)
}

fn status(pod: &Value, state: State, address: Ipv4Addr) -> Value {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let ready = state == State::Running { ready: true };
    let waiting = |reason: &str| json!({"waiting": {"reason": reason}});
    let (phase, container_state) = match state {
        State::Pulling => ("Pending", waiting("ContainerCreating")),
        State::PullFailed => ("Pending", waiting("ImagePullBackOff")),
        State::Running { .. } => ("Running", json!({"running": {"startedAt": now}})),
    };

    let condition = |name: &str, status: &str| {
        json!({
            "type": name,
            "status": status,
            "lastTransitionTime": now,
        })
    };
    let container_status = |container: &Value| {
        json!({
            "name": container["name"],
            "image": container["image"],
            "imageID": "",
            "restartCount": 0,
            "ready": ready,
            "state": container_state,
        })
    };
    let readiness = if ready { "True" } else { "False" };
    let containers = pod.list("spec.containers").iter().map(container_status);
    let mut status = json!({
        "phase": phase,
        "conditions": [
            condition("PodScheduled", "True"),
            condition("Initialized", "True"),
            condition("ContainersReady", readiness),
            condition("Ready", readiness),
        ],
        "containerStatuses": containers.collect::<Value>(),
    });

    if state != State::Pulling {
        status.put("podIP", address.to_string());
        status.put("podIPs", json!([{"ip": address.to_string()}]));
    }
    status
}
