//! The parts of a pod's spec that change how it lives.

use super::placement::Placement;
use super::{Json, Resources, quantity};
use crate::model::{Labels, Millis, SECOND, time};
use serde_json::Value;

#[derive(Debug)]
pub struct PodSpec {
    /// Init containers and sidecars in their order, then the regular ones.
    pub containers: Vec<ContainerSpec>,
    /// Where the regular containers start. The first of them is the app that takes requests.
    pub main: usize,
    pub grace: Millis,
    pub restarts_containers: bool,
    pub service_account: String,
    pub claims: Vec<String>,
    pub requests: Resources,
    pub limits: Resources,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Init,
    Sidecar,
    Regular,
}

#[derive(Debug)]
pub struct ContainerSpec {
    pub name: String,
    pub image: String,
    pub role: Role,
    /// Under the pod's spec: `containers[0]`.
    pub path: String,
    pub startup: Option<Probe>,
    pub readiness: Option<Probe>,
    pub liveness: Option<Probe>,
    pub pre_stop: Hook,
    pub requests: Resources,
    pub limits: Resources,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    None,
    Sleep(Millis),
    /// Only the scenario can say how long it takes.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub delay: Millis,
    pub period: Millis,
    pub successes: u32,
    pub failures: u32,
}

impl PodSpec {
    pub fn read(spec: &Value, labels: &Labels) -> Self {
        let listed = |list: &'static str| {
            spec.list(list)
                .iter()
                .enumerate()
                .map(move |(index, value)| ContainerSpec::read(value, list, index))
        };
        let containers: Vec<ContainerSpec> = listed("initContainers")
            .chain(listed("containers"))
            .collect();
        let claims = spec
            .list("volumes")
            .iter()
            .map(|volume| volume.owned("persistentVolumeClaim.claimName"));
        Self {
            main: spec.list("initContainers").len(),
            grace: Millis::from(spec.number("terminationGracePeriodSeconds")) * SECOND,
            restarts_containers: spec.text("restartPolicy") != "Never",
            service_account: spec.owned("serviceAccountName"),
            claims: claims.filter(|claim| !claim.is_empty()).collect(),
            requests: total(&containers, |container| &container.requests),
            limits: total(&containers, |container| &container.limits),
            placement: Placement::read(spec, labels),
            containers,
        }
    }

    pub fn app(&self) -> &ContainerSpec {
        &self.containers[self.main]
    }
}

/// The most that the pod needs at once: all that run together, or an init container with the sidecars before it.
fn total(containers: &[ContainerSpec], of: fn(&ContainerSpec) -> &Resources) -> Resources {
    let (mut running, mut peak) = (Resources::default(), Resources::default());
    for container in containers {
        running.add(of(container), 1);
        peak.raise_to(&running);
        if container.role == Role::Init {
            running.add(of(container), -1);
        }
    }
    peak
}

impl ContainerSpec {
    fn read(value: &Value, list: &str, index: usize) -> Self {
        let probe = |key| {
            let (probe, seconds) = (value.get(key)?, |number: u32| Millis::from(number) * SECOND);
            Some(Probe {
                delay: seconds(probe.number("initialDelaySeconds")),
                period: seconds(probe.number("periodSeconds").max(1)),
                successes: probe.number("successThreshold").max(1),
                failures: probe.number("failureThreshold").max(1),
            })
        };
        let limits = quantity::resources(value.at("resources.limits"));
        // A limit stands in for a missing request.
        let requests = limits
            .iter()
            .chain(quantity::resources(value.at("resources.requests")).iter())
            .map(|(name, amount)| (name.clone(), *amount))
            .collect();
        Self {
            name: value.owned("name"),
            image: value.owned("image"),
            role: match (list, value.text("restartPolicy")) {
                ("containers", _) => Role::Regular,
                (_, "Always") => Role::Sidecar,
                _ => Role::Init,
            },
            path: format!("{list}[{index}]"),
            startup: probe("startupProbe"),
            readiness: probe("readinessProbe"),
            liveness: probe("livenessProbe"),
            pre_stop: Hook::read(value.at("lifecycle.preStop")),
            requests,
            limits,
        }
    }
}

impl Hook {
    fn read(hook: &Value) -> Self {
        if hook.is_null() {
            return Self::None;
        } else if hook.has("sleep") {
            return Self::Sleep(Millis::from(hook.number("sleep.seconds")) * SECOND);
        }
        Self::of_command(&hook.texts("exec.command").join(" "))
    }

    /// Whether a command, with its words joined by spaces, is one `sleep` and nothing else.
    pub fn only_sleeps(command: &str) -> bool {
        let mut rest = command
            .split(' ')
            .skip_while(|word| word.ends_with("sh") || *word == "-c");
        rest.next().is_some_and(|word| word.ends_with("sleep")) && rest.count() == 1
    }

    /// How long a command takes, with its words joined by spaces.
    pub fn of_command(command: &str) -> Self {
        let words: Vec<&str> = command
            .split(|c: char| c.is_whitespace() || ";&'\"".contains(c))
            .collect();
        let sleeps = words
            .windows(2)
            .filter(|pair| pair[0].rsplit('/').next() == Some("sleep"));
        let total = sleeps
            .filter_map(|pair| time::parse_duration(pair[1]))
            .reduce(Millis::saturating_add);
        // A sleep inside a loop says nothing of how long the loop runs.
        let loops = words
            .iter()
            .any(|word| ["while", "until", "for"].contains(word));
        total.filter(|_| !loops).map_or(Self::Opaque, |time| {
            Self::Sleep(time.min(i32::MAX as u64 * SECOND))
        })
    }
}
