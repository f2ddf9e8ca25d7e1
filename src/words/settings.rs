//! The notes under the sliders, and what a fault needs in order to show.

use crate::insight::setting::{Effect, Need, Share};
use crate::model::Fault;
use crate::model::text::count;
use crate::model::time::decimal_seconds;

/// `25% of 6 is 1.5, rounded up: `.
pub fn rounding(share: &Share) -> String {
    let hundredths = u64::from(share.percent) * u64::from(share.of);
    let exact = format!(
        "{}% of {} is {}",
        share.percent,
        share.of,
        decimal_seconds(hundredths * 10)
    );
    match (u64::from(share.pods) * 100).cmp(&hundredths) {
        _ if share.is_raised_from_zero => format!("{exact}, but both can't be 0: "),
        std::cmp::Ordering::Equal => format!("{exact}: "),
        std::cmp::Ordering::Greater => format!("{exact}, rounded up: "),
        std::cmp::Ordering::Less => format!("{exact}, rounded down: "),
    }
}

pub fn effect(effect: &Effect) -> String {
    match *effect {
        Effect::BothZero => "both can't be 0".to_owned(),
        Effect::Extra(pods) => count(pods, "extra pod"),
        Effect::Unavailable(pods) => format!("{pods} may be missing"),
        Effect::Updated { pods, of } => format!("{pods} of {of} get updated"),
    }
}

pub fn why_needed(need: Need) -> &'static str {
    match need {
        Need::ReadinessProbe => "With no readiness probe, Kubernetes never notices.",
        Need::ReadinessProbeForBoot => {
            "With no readiness probe, a pod counts as Ready while it boots."
        }
        Need::LivenessProbe => "With no liveness probe, a hung pod stays Ready for ever.",
        Need::InitContainer => "This pod has no init container to fail.",
        Need::AnotherRollout => "That shows only when this version is replaced in its turn.",
    }
}

/// The words on the button that meets the need.
pub fn supply(need: Need) -> &'static str {
    match need {
        Need::ReadinessProbe | Need::ReadinessProbeForBoot => "Add a readiness probe",
        Need::LivenessProbe => "Add a liveness probe",
        Need::InitContainer => "Add one",
        Need::AnotherRollout => "Roll again afterwards",
    }
}

/// It follows "The new version…".
pub fn fault(fault: Fault) -> &'static str {
    match fault {
        Fault::None => "works",
        Fault::ImagePull => "can’t be pulled",
        Fault::NeverReady => "is never ready",
        Fault::Unready => "turns unready",
        Fault::Crash => "crashes later",
        Fault::OutOfMemory => "runs out of memory",
        Fault::InitFails => "fails in init",
        Fault::Flapping => "flaps",
        Fault::Hang => "hangs",
        Fault::IgnoreSigterm => "ignores SIGTERM",
    }
}
