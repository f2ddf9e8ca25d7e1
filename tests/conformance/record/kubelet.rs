//! Writes pods' status by a case's timings, in place of a kubelet. It shares no logic with the engine's.

use crate::Result;
use crate::plane::ControlPlane;
use rollout::api::Json;
use rollout::model::{Behaviour, Fault, SECOND};
use rollout::scenario::Scenario;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

static NEXT_ADDRESS: AtomicU32 = AtomicU32::new(0x0af4_0001);

pub struct Kubelet<'a> {
    plane: &'a ControlPlane,
    namespace: &'a str,
    scenario: &'a Scenario,
    known: HashMap<String, Known>,
}

struct Known {
    bound_at: u64,
    deleted_at: Option<u64>,
    address: std::net::Ipv4Addr,
    reported: Option<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting(&'static str),
    Running { ready: bool },
}

/// Probes at every period since the container started, `up` ms ago.
fn is_ready(probe: &Value, behaviour: &Behaviour, up: u64) -> bool {
    let seconds = |key| u64::from(probe.number(key)) * SECOND;
    let passes = |at: u64| match behaviour.fault {
        Fault::NeverReady => false,
        Fault::Unready => (behaviour.boot..behaviour.after).contains(&at),
        _ => at >= behaviour.boot,
    };
    let times = (0..=up)
        .step_by(seconds("periodSeconds") as usize)
        .filter(|at| *at >= seconds("initialDelaySeconds"));
    let results: Vec<bool> = times.map(passes).collect();
    results
        .iter()
        .rev()
        .take(probe.number("failureThreshold") as usize)
        .any(|passed| *passed)
}

fn state(container: &Value, behaviour: &Behaviour, since_binding: u64) -> State {
    match (
        since_binding.checked_sub(behaviour.pull),
        container.get("readinessProbe"),
    ) {
        (None, _) => State::Waiting("ContainerCreating"),
        _ if behaviour.fault == Fault::ImagePull => State::Waiting("ImagePullBackOff"),
        (Some(up), probe) => State::Running {
            ready: probe.is_none_or(|probe| is_ready(probe, behaviour, up)),
        },
    }
}

fn status(pod: &Value, state: State, address: String) -> Value {
    let (now, ready) = (
        humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string(),
        state == State::Running { ready: true },
    );
    let (phase, detail) = match state {
        State::Waiting(reason) => ("Pending", json!({"waiting": {"reason": reason}})),
        State::Running { .. } => ("Running", json!({"running": {"startedAt": now}})),
    };
    let condition = |(name, holds): (&str, bool)| json!({"type": name, "status": if holds { "True" } else { "False" }, "lastTransitionTime": now});
    let container = |one: &Value| json!({"name": one["name"], "image": one["image"], "imageID": "", "restartCount": 0, "ready": ready, "state": detail});
    let mut status = json!({"phase": phase});
    status.put(
        "conditions",
        [
            ("PodScheduled", true),
            ("Initialized", true),
            ("ContainersReady", ready),
            ("Ready", ready),
        ]
        .map(condition)
        .to_vec(),
    );
    status.put(
        "containerStatuses",
        pod.list("spec.containers")
            .iter()
            .map(container)
            .collect::<Value>(),
    );
    if state != State::Waiting("ContainerCreating") {
        status.put("podIPs", json!([{"ip": address}]));
        status.put("podIP", address);
    }
    json!({"status": status})
}

impl<'a> Kubelet<'a> {
    pub fn new(plane: &'a ControlPlane, namespace: &'a str, scenario: &'a Scenario) -> Self {
        Self {
            plane,
            namespace,
            scenario,
            known: HashMap::new(),
        }
    }

    /// Brings every bound pod to where it should be at `now`, in ms of the case's time.
    pub fn sweep(&mut self, now: u64) -> Result<()> {
        let mut pods = self.plane.list("/api/v1", self.namespace, "pods")?;
        // Changes of one instant arrive one by one. With bad news first, no controller acts on a pod that is about to fail.
        pods.sort_by_key(|pod| !pod.flag("status.containerStatuses[0].ready"));
        pods.iter()
            .filter(|pod| pod.has("spec.nodeName"))
            .try_for_each(|pod| self.tend(pod, now))
    }

    fn tend(&mut self, pod: &Value, now: u64) -> Result<()> {
        let container = pod.at("spec.containers[0]");
        let rules = ["*", container.text("image")]
            .into_iter()
            .filter_map(|image| self.scenario.images.get(image));
        let behaviour = rules.fold(Behaviour::default(), Behaviour::with);
        let known = self
            .known
            .entry(pod.owned("metadata.uid"))
            .or_insert_with(|| Known {
                bound_at: now,
                deleted_at: None,
                address: NEXT_ADDRESS.fetch_add(1, Ordering::Relaxed).into(),
                reported: None,
            });
        let path = format!(
            "/api/v1/namespaces/{}/pods/{}",
            self.namespace,
            pod.text("metadata.name")
        );
        if pod.has("metadata.deletionTimestamp") {
            let stopping = u64::from(container.number("lifecycle.preStop.sleep.seconds")) * SECOND
                + behaviour.stop;
            let grace = u64::from(pod.number("metadata.deletionGracePeriodSeconds")) * SECOND;
            let exit = *known.deleted_at.get_or_insert(now) + stopping.min(grace);
            if now >= exit || !matches!(known.reported, Some(State::Running { .. })) {
                return self
                    .plane
                    .write("DELETE", &path, &json!({"gracePeriodSeconds": 0}));
            }
            return Ok(());
        }
        let state = state(container, &behaviour, now - known.bound_at);
        if known.reported.replace(state) == Some(state) {
            return Ok(());
        }
        self.plane.write(
            "PATCH",
            &format!("{path}/status"),
            &status(pod, state, known.address.to_string()),
        )
    }
}
