//! How a container behaves. A manifest can't say this, so the scenario does.

use super::lenient;
use super::random::mix;
use super::time::{Millis, SECOND};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

/// What is wrong with a container. "Later" is `afterSeconds` from each start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// Cancels a fault that a broader rule sets.
    None,
    /// Its image can't be pulled.
    ImagePull,
    /// It never passes its readiness probe, and never serves.
    NeverReady,
    /// It fails its readiness probe later, for good.
    Unready,
    /// It exits with code 1 later.
    Crash,
    /// It is killed for its memory later.
    OutOfMemory,
    /// The pod's first init container exits with code 1.
    InitFails,
    /// It is ready and unready by turns.
    Flapping,
    /// It stops answering requests and its liveness probe later.
    Hang,
    /// It runs on until SIGKILL.
    IgnoreSigterm,
}

impl Fault {
    /// As a scenario writes them, in the order above.
    pub const NAMES: [(Self, &str); 10] = [
        (Self::None, "none"),
        (Self::ImagePull, "image-pull"),
        (Self::NeverReady, "never-ready"),
        (Self::Unready, "unready"),
        (Self::Crash, "crash"),
        (Self::OutOfMemory, "out-of-memory"),
        (Self::InitFails, "init-fails"),
        (Self::Flapping, "flapping"),
        (Self::Hang, "hang"),
        (Self::IgnoreSigterm, "ignore-sigterm"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

fn optional_fault<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Fault>, D::Error> {
    lenient::optional_text(deserializer)?
        .map(|name| Fault::deserialize(name.into_deserializer()))
        .transpose()
}

/// Behaviour as a scenario writes it. Unset keys fall through to a broader rule.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct BehaviourSpec {
    /// Under `versions`: the container that this is about. The first one by default.
    #[serde(deserialize_with = "lenient::optional_text")]
    pub container: Option<String>,
    pub pull_seconds: Option<f64>,
    /// From its start until it can serve.
    pub boot_seconds: Option<f64>,
    /// From SIGTERM until it exits.
    pub stop_seconds: Option<f64>,
    /// How long a preStop hook takes when it is not a plain sleep.
    pub hook_seconds: Option<f64>,
    #[serde(deserialize_with = "optional_fault")]
    pub fault: Option<Fault>,
    /// From its start until the fault shows.
    pub after_seconds: Option<f64>,
    /// The share of pods that have the fault.
    pub fault_percent: Option<f64>,
    /// How far each pod's timings may stray, either way.
    pub vary_percent: Option<f64>,
    /// The share of requests answered with an error.
    pub error_percent: Option<f64>,
    pub serves_after_sigterm: Option<bool>,
}

/// A [`BehaviourSpec`] with every key settled. Shares run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Behaviour {
    pub pull: Millis,
    pub boot: Millis,
    pub stop: Millis,
    pub hook: Millis,
    pub fault: Fault,
    pub after: Millis,
    pub fault_share: f32,
    pub variation: f32,
    pub error_share: f64,
    pub serves_after_sigterm: bool,
}

impl Default for Behaviour {
    fn default() -> Self {
        Self {
            pull: 3 * SECOND,
            boot: 2 * SECOND,
            stop: 2 * SECOND,
            hook: 0,
            fault: Fault::None,
            after: 20 * SECOND,
            fault_share: 1.0,
            variation: 0.0,
            error_share: 0.0,
            serves_after_sigterm: false,
        }
    }
}

impl Behaviour {
    /// This behaviour, overridden by the keys that `spec` sets.
    pub fn with(self, spec: &BehaviourSpec) -> Self {
        let millis = |seconds: f64| (seconds * 1e3).round() as Millis;
        let share = |percent: f64| percent as f32 / 100.0;
        Self {
            pull: spec.pull_seconds.map_or(self.pull, millis),
            boot: spec.boot_seconds.map_or(self.boot, millis),
            stop: spec.stop_seconds.map_or(self.stop, millis),
            hook: spec.hook_seconds.map_or(self.hook, millis),
            fault: spec.fault.unwrap_or(self.fault),
            after: spec.after_seconds.map_or(self.after, millis),
            fault_share: spec.fault_percent.map_or(self.fault_share, share),
            variation: spec.vary_percent.map_or(self.variation, share),
            error_share: spec
                .error_percent
                .map_or(self.error_share, |percent| percent / 100.0),
            serves_after_sigterm: spec
                .serves_after_sigterm
                .unwrap_or(self.serves_after_sigterm),
        }
    }

    /// The behaviour of the `serial`-th pod of a version.
    pub fn for_pod(mut self, seed: u64, serial: u32) -> Self {
        if !self.is_faulty(seed, serial) {
            self.fault = Fault::None;
        }

        if self.variation > 0.0 {
            let pod_seed = mix(seed, serial.into());
            self.pull = self.varied(self.pull, mix(pod_seed, 0));
            self.boot = self.varied(self.boot, mix(pod_seed, 1));
            self.stop = self.varied(self.stop, mix(pod_seed, 2));
            self.after = self.varied(self.after, mix(pod_seed, 3));
        }
        self
    }

    /// Faulty pods are spread evenly, so that a share is exact. A running total starts at a random
    /// fraction and each pod adds the share; the pod that takes it past a whole number is faulty.
    /// From 0.5 with a share of 0.3, the totals are 0.8, 1.1, 1.4, 1.7 and 2.0: the second and the fifth.
    fn is_faulty(&self, seed: u64, serial: u32) -> bool {
        let faulty_among =
            |pods: u32| (pods as f32 * self.fault_share + fraction(mix(seed, 0))) as u32;
        self.fault_share >= 1.0 || faulty_among(serial + 1) != faulty_among(serial)
    }

    /// A time, moved either way by up to the variation, and rounded to a tenth of a second.
    fn varied(&self, time: Millis, draw: u64) -> Millis {
        let factor = 1.0 + self.variation * (2.0 * fraction(draw) - 1.0);
        (time as f32 * factor / 100.0).round() as Millis * 100
    }
}

/// From 0 up to, but not including, 1.
fn fraction(draw: u64) -> f32 {
    (draw % 10_000) as f32 / 10_000.0
}

/// A key whose number is not from 0 to `most`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutOfRange {
    pub key: &'static str,
    pub most: u32,
}

impl BehaviourSpec {
    pub fn check_ranges(&self) -> Result<(), OutOfRange> {
        const DAY: u32 = 86_400;
        let check = |key, value: Option<f64>, most: u32| match value {
            Some(value) if !(0.0..=f64::from(most)).contains(&value) => {
                Err(OutOfRange { key, most })
            }
            _ => Ok(()),
        };

        check("pullSeconds", self.pull_seconds, DAY)?;
        check("bootSeconds", self.boot_seconds, DAY)?;
        check("stopSeconds", self.stop_seconds, DAY)?;
        check("hookSeconds", self.hook_seconds, DAY)?;
        check("afterSeconds", self.after_seconds, DAY)?;
        check("faultPercent", self.fault_percent, 100)?;
        check("varyPercent", self.vary_percent, 100)?;
        check("errorPercent", self.error_percent, 100)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    #[test]
    fn the_listed_names_are_those_that_are_read() {
        for (fault, name) in Fault::NAMES {
            assert_eq!(from_value::<Fault>(json!(name)).unwrap(), fault);
            assert_eq!(fault.name(), name);
        }
    }

    #[test]
    fn an_empty_key_is_absent_and_an_unknown_one_is_refused() {
        let empty = json!({"container": null, "fault": null, "bootSeconds": null});
        assert_eq!(from_value(empty).ok(), Some(BehaviourSpec::default()));
        assert!(from_value::<BehaviourSpec>(json!({"boot": 1})).is_err());
    }
}
