//! How a container behaves. A manifest can't say this, so the scenario does.

use super::lenient;
use super::random::mix;
use super::time::{Millis, SECOND};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// Cancels a fault that a broader rule sets.
    None,
    ImagePull,
    NeverReady,
    Unready,
    Crash,
    OutOfMemory,
    InitFails,
    Flapping,
    Hang,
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
    pub boot_seconds: Option<f64>,
    pub stop_seconds: Option<f64>,
    /// How long a preStop hook takes when it is not a plain sleep.
    pub hook_seconds: Option<f64>,
    #[serde(deserialize_with = "optional_fault")]
    pub fault: Option<Fault>,
    pub after_seconds: Option<f64>,
    /// The share of pods that have the fault.
    pub fault_percent: Option<f64>,
    /// How far each pod's timings may stray, either way.
    pub vary_percent: Option<f64>,
    /// The share of requests answered with an error.
    pub error_percent: Option<f64>,
    pub serves_after_sigterm: Option<bool>,
}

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
    pub fn with(self, spec: &BehaviourSpec) -> Self {
        let time = |seconds: Option<f64>, inherited| {
            seconds.map_or(inherited, |s| (s * 1e3).round() as Millis)
        };
        Self {
            pull: time(spec.pull_seconds, self.pull),
            boot: time(spec.boot_seconds, self.boot),
            stop: time(spec.stop_seconds, self.stop),
            hook: time(spec.hook_seconds, self.hook),
            fault: spec.fault.unwrap_or(self.fault),
            after: time(spec.after_seconds, self.after),
            fault_share: spec
                .fault_percent
                .map_or(self.fault_share, |percent| percent as f32 / 100.0),
            variation: spec
                .vary_percent
                .map_or(self.variation, |percent| percent as f32 / 100.0),
            error_share: spec
                .error_percent
                .map_or(self.error_share, |percent| percent / 100.0),
            serves_after_sigterm: spec
                .serves_after_sigterm
                .unwrap_or(self.serves_after_sigterm),
        }
    }

    /// The behaviour of the `serial`-th pod of a version. Faulty pods are spread evenly, so that a share is exact.
    pub fn for_pod(mut self, seed: u64, serial: u32) -> Self {
        let unit = |draw: u64| (draw % 10_000) as f32 / 10_000.0;
        let faulty_before =
            |pods: u32| (pods as f32 * self.fault_share + unit(mix(seed, 0))) as u32;
        if self.fault_share < 1.0 && faulty_before(serial + 1) == faulty_before(serial) {
            self.fault = Fault::None;
        }
        if self.variation > 0.0 {
            let variation = self.variation;
            for (key, time) in (0..).zip([
                &mut self.pull,
                &mut self.boot,
                &mut self.stop,
                &mut self.after,
            ]) {
                let factor =
                    1.0 + variation * (2.0 * unit(mix(mix(seed, serial.into()), key)) - 1.0);
                *time = (*time as f32 * factor / 100.0).round() as Millis * 100;
            }
        }
        self
    }
}

impl BehaviourSpec {
    /// The first key whose number is out of range, and the greatest value that it may have.
    pub fn out_of_range(&self) -> Option<(&'static str, u32)> {
        const DAY: u32 = 86_400;
        let numbers = [
            ("pullSeconds", self.pull_seconds, DAY),
            ("bootSeconds", self.boot_seconds, DAY),
            ("stopSeconds", self.stop_seconds, DAY),
            ("hookSeconds", self.hook_seconds, DAY),
            ("afterSeconds", self.after_seconds, DAY),
            ("faultPercent", self.fault_percent, 100),
            ("varyPercent", self.vary_percent, 100),
            ("errorPercent", self.error_percent, 100),
        ];
        let outside = |value: Option<f64>, most: u32| {
            value.is_some_and(|v| !(0.0..=f64::from(most)).contains(&v))
        };
        numbers
            .into_iter()
            .find(|(_, value, most)| outside(*value, *most))
            .map(|(key, _, most)| (key, most))
    }
}
