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
    /// `terminationGracePeriodSeconds`.
    pub grace: Millis,
    /// False under `restartPolicy: Never`.
    pub restarts_containers: bool,
    pub service_account: String,
    /// The names of its PersistentVolumeClaims, in the order of its volumes.
    pub claims: Vec<String>,
    /// For the whole pod, as the scheduler and quotas count them.
    pub requests: Resources,
    pub limits: Resources,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It runs to its end before the next container starts.
    Init,
    /// An init container with `restartPolicy: Always`.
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

/// A preStop hook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    None,
    Sleep(Millis),
    /// Only the scenario can say how long it takes.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// `initialDelaySeconds`.
    pub delay: Millis,
    pub period: Millis,
    /// How many results in a row it takes to start passing, and to start failing.
    pub successes: u32,
    pub failures: u32,
}

impl PodSpec {
    /// From a spec that has been validated and given its defaults.
    pub fn read(spec: &Value, labels: &Labels) -> Self {
        let mut containers = Vec::new();
        for list in ["initContainers", "containers"] {
            for (index, value) in spec.list(list).iter().enumerate() {
                containers.push(ContainerSpec::read(value, list, index));
            }
        }
        let volumes = spec.list("volumes").iter();
        let claims = volumes.map(|volume| volume.owned("persistentVolumeClaim.claimName"));

        Self {
            main: spec.list("initContainers").len(),
            grace: seconds(spec, "terminationGracePeriodSeconds"),
            restarts_containers: spec.text("restartPolicy") != "Never",
            service_account: spec.owned("serviceAccountName"),
            claims: claims.filter(|claim| !claim.is_empty()).collect(),
            requests: total(&containers, |container| &container.requests),
            limits: total(&containers, |container| &container.limits),
            placement: Placement::read(spec, labels),
            containers,
        }
    }

    /// The container that takes requests.
    pub fn app(&self) -> &ContainerSpec {
        &self.containers[self.main]
    }
}

/// The most that the pod needs at once: all that run together, or an init container with the sidecars before it.
fn total(containers: &[ContainerSpec], of: fn(&ContainerSpec) -> &Resources) -> Resources {
    let mut running = Resources::default();
    let mut peak = Resources::default();
    for container in containers {
        running.add(of(container), 1);
        peak.raise_to(&running);
        if container.role == Role::Init {
            running.add(of(container), -1);
        }
    }
    peak
}

fn seconds(value: &Value, path: &str) -> Millis {
    Millis::from(value.number(path)) * SECOND
}

impl Role {
    /// Of a container that stands under the key `list` of a pod's spec.
    pub(super) fn of(list: &str, container: &Value) -> Self {
        if list == "containers" {
            Self::Regular
        } else if container.text("restartPolicy") == "Always" {
            Self::Sidecar
        } else {
            Self::Init
        }
    }
}

impl ContainerSpec {
    fn read(value: &Value, list: &str, index: usize) -> Self {
        let limits = quantity::resources(value.at("resources.limits"));
        // A limit stands in for a missing request.
        let mut requests = limits.clone();
        requests.append(&mut quantity::resources(value.at("resources.requests")));

        Self {
            name: value.owned("name"),
            image: value.owned("image"),
            role: Role::of(list, value),
            path: format!("{list}[{index}]"),
            startup: value.get("startupProbe").map(Probe::read),
            readiness: value.get("readinessProbe").map(Probe::read),
            liveness: value.get("livenessProbe").map(Probe::read),
            pre_stop: Hook::read(value.at("lifecycle.preStop")),
            requests,
            limits,
        }
    }
}

impl Probe {
    fn read(probe: &Value) -> Self {
        Self {
            delay: seconds(probe, "initialDelaySeconds"),
            period: seconds(probe, "periodSeconds").max(SECOND),
            successes: probe.number("successThreshold").max(1),
            failures: probe.number("failureThreshold").max(1),
        }
    }
}

impl Hook {
    /// The most that a `sleep` handler can ask for.
    const LONGEST: Millis = i32::MAX as Millis * SECOND;

    fn read(hook: &Value) -> Self {
        if hook.is_null() {
            Self::None
        } else if hook.has("sleep") {
            Self::Sleep(seconds(hook, "sleep.seconds"))
        } else {
            Self::of_command(&hook.texts("exec.command").join(" "))
        }
    }

    /// Whether a command, with its words joined by spaces, is one `sleep` and nothing else.
    pub fn only_sleeps(command: &str) -> bool {
        let is_shell = |word: &&str| ["sh", "bash", "ash", "dash", "-c"].contains(word);
        let without_paths = command
            .split(' ')
            .filter_map(|word| word.rsplit('/').next());
        let mut words = without_paths.skip_while(is_shell);
        words.next() == Some("sleep") && words.count() == 1
    }

    /// How long a command takes, with its words joined by spaces.
    pub fn of_command(command: &str) -> Self {
        let is_separator = |c: char| c.is_whitespace() || ";&'\"".contains(c);
        let words: Vec<&str> = command.split(is_separator).collect();
        // A sleep inside a loop says nothing of how long the loop runs.
        if words
            .iter()
            .any(|word| ["while", "until", "for"].contains(word))
        {
            return Self::Opaque;
        }

        words
            .array_windows()
            .filter(|[program, _]| program.rsplit('/').next() == Some("sleep"))
            .filter_map(|[_, duration]| time::parse_duration(duration))
            .reduce(Millis::saturating_add)
            .map_or(Self::Opaque, |total| Self::Sleep(total.min(Self::LONGEST)))
    }
}
