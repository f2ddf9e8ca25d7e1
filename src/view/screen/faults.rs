//! The buttons that say how the new version behaves.

use crate::insight::setting::Need;
use crate::model::{BehaviourSpec, Fault};
use crate::scenario::{Edit, Focus, Scenario};
use crate::view::Session;

#[derive(Clone, Debug, PartialEq)]
pub struct NewVersion {
    pub behaviour: BehaviourSpec,
    pub missing: Option<Missing>,
}

/// What the chosen fault needs in order to show, and the edits that supply it.
#[derive(Clone, Debug, PartialEq)]
pub struct Missing {
    pub need: Need,
    pub edits: Vec<Edit>,
}

/// One button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    Works,
    Has(Fault),
    SlowBoot,
    SlowStop,
    Errors,
}

/// `None` unless a file brings in a new version.
pub fn new_version(session: &Session) -> Option<NewVersion> {
    let focus = session.focus().filter(|focus| focus.next.is_some())?;
    let behaviour = new_behaviour(&session.scenario, focus);
    let missing = Need::of(&behaviour, &session.scenario, session.story()).map(|need| Missing {
        need,
        edits: need.edit(session.story()).edits(&session.scenario, focus),
    });
    Some(NewVersion { behaviour, missing })
}

/// The next file's own rule, with the fault of its image where it has none.
pub fn new_behaviour(scenario: &Scenario, focus: &Focus) -> BehaviourSpec {
    let of_file = focus
        .next
        .as_ref()
        .and_then(|file| scenario.versions.get(file))
        .cloned()
        .unwrap_or_default();
    let of_image = scenario
        .images
        .get(focus.image(scenario))
        .and_then(|rule| rule.fault);
    BehaviourSpec {
        fault: of_file
            .fault
            .or(of_image)
            .filter(|fault| *fault != Fault::None),
        ..of_file
    }
}

impl Preset {
    /// Those that are always on show.
    pub const COMMON: [Self; 5] = [
        Self::Works,
        Self::Has(Fault::ImagePull),
        Self::Has(Fault::NeverReady),
        Self::Has(Fault::Crash),
        Self::SlowBoot,
    ];

    pub const ALL: [Self; 13] = [
        Self::Works,
        Self::Has(Fault::ImagePull),
        Self::Has(Fault::NeverReady),
        Self::Has(Fault::Crash),
        Self::SlowBoot,
        Self::Has(Fault::Unready),
        Self::SlowStop,
        Self::Has(Fault::OutOfMemory),
        Self::Has(Fault::InitFails),
        Self::Has(Fault::Flapping),
        Self::Has(Fault::Hang),
        Self::Has(Fault::IgnoreSigterm),
        Self::Errors,
    ];

    /// From a word of the element's `faults` attribute.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|preset| preset.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Works => Fault::None.name(),
            Self::Has(fault) => fault.name(),
            Self::SlowBoot => "slow-boot",
            Self::SlowStop => "slow-stop",
            Self::Errors => "errors",
        }
    }

    /// It follows "The new version…".
    pub fn label(self) -> &'static str {
        match self {
            Self::Works => crate::words::settings::fault(Fault::None),
            Self::Has(fault) => crate::words::settings::fault(fault),
            Self::SlowBoot => "boots slowly",
            Self::SlowStop => "stops slowly",
            Self::Errors => "answers with errors",
        }
    }

    pub fn is_on(self, behaviour: &BehaviourSpec) -> bool {
        match self {
            Self::Works => !Self::ALL
                .iter()
                .any(|other| *other != Self::Works && other.is_on(behaviour)),
            Self::Has(fault) => behaviour.fault == Some(fault),
            Self::SlowBoot => behaviour.boot_seconds.is_some(),
            Self::SlowStop => behaviour.stop_seconds.is_some(),
            Self::Errors => behaviour.error_percent.is_some(),
        }
    }

    /// What pressing it makes of the current behaviour.
    pub fn behaviour(self, current: &BehaviourSpec) -> BehaviourSpec {
        let mut behaviour = BehaviourSpec {
            container: current.container.clone(),
            vary_percent: current.vary_percent,
            ..BehaviourSpec::default()
        };
        match self {
            Self::Works => {}
            Self::Has(fault) => {
                behaviour.fault = Some(fault);
                behaviour.after_seconds =
                    comes_later(fault).then(|| current.after_seconds.unwrap_or(20.0));
            }
            Self::SlowBoot => behaviour.boot_seconds = Some(20.0),
            Self::SlowStop => behaviour.stop_seconds = Some(25.0),
            Self::Errors => behaviour.error_percent = Some(20.0),
        }
        behaviour
    }
}

fn comes_later(fault: Fault) -> bool {
    match fault {
        Fault::Crash | Fault::Unready | Fault::OutOfMemory | Fault::Flapping | Fault::Hang => true,
        Fault::None
        | Fault::ImagePull
        | Fault::NeverReady
        | Fault::InitFails
        | Fault::IgnoreSigterm => false,
    }
}
