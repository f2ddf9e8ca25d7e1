//! The strategy switch and the sliders.

use crate::api::{Amount, Json, StrategyType};
use crate::insight::setting::{Effect, Settings, Share};
use crate::scenario::{Knob, Setting};
use crate::view::Session;
use crate::view::state::Playground;

#[derive(Clone, Debug, PartialEq)]
pub struct Strategies {
    pub all: &'static [StrategyType],
    pub chosen: Option<StrategyType>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub knob: Knob,
    /// `None` while the manifest holds something that is no amount.
    pub value: Option<Amount>,
    /// The position at the right end.
    pub most: u32,
    pub rounding: Option<Share>,
    pub effect: Option<Effect>,
    pub in_other_unit: Option<Setting>,
}

impl Slider {
    pub fn position(&self) -> u32 {
        self.value
            .and_then(|amount| self.knob.with(amount))
            .map_or(0, Setting::number)
    }

    /// In the unit that the manifest has now.
    pub fn setting_at(&self, position: u32) -> Setting {
        let as_percent = self.knob.with(Amount::Percent(position));
        let is_percent = matches!(self.value, Some(Amount::Percent(_)));
        as_percent
            .filter(|_| is_percent)
            .unwrap_or(self.knob.with_number(position))
    }
}

/// `None` for a kind that has no strategy, or a workload that no file holds.
pub fn strategies(session: &Session) -> Option<Strategies> {
    let focus = session.focus().filter(|focus| focus.file().is_some())?;
    let all = focus.kind.profile().strategies;
    (!all.is_empty()).then(|| Strategies {
        all,
        chosen: session.scenario.strategy_type(focus),
    })
}

/// The lesson's, or else those of the workload's kind.
pub fn usual_knobs(state: &Playground) -> Vec<Knob> {
    if let Some(lesson) = state.derived().lesson() {
        return lesson.sliders();
    }
    let Some(focus) = state.session.focus() else {
        return Vec::new();
    };
    let is_usual = |knob: &Knob| match knob {
        Knob::PreStop => false,
        Knob::Nodes => !focus.kind.profile().scales,
        _ => knob.belongs_to(focus.kind),
    };
    Knob::ALL.into_iter().filter(is_usual).collect()
}

/// Leaves out a setting that the workload's kind or strategy lacks, or that no file holds.
pub fn sliders(session: &Session, knobs: &[Knob]) -> Vec<Slider> {
    let Some(settings) = settings(session) else {
        return Vec::new();
    };
    let Settings {
        scenario, focus, ..
    } = settings;
    let is_rolling = scenario.strategy_type(focus) == Some(StrategyType::RollingUpdate);

    let applies = |knob: &&Knob| {
        let has_a_place = focus.file().is_some() || **knob == Knob::Nodes;
        has_a_place && knob.belongs_to(focus.kind) && (is_rolling || !knob.needs_rolling_update())
    };
    knobs
        .iter()
        .filter(applies)
        .map(|knob| slider(&settings, *knob))
        .collect()
}

fn settings(session: &Session) -> Option<Settings<'_>> {
    let focus = session.focus()?;
    // While the text can't be read, the sliders hold still.
    let is_readable = !focus.doc(&session.scenario).is_null();
    let scenario = if is_readable {
        &session.scenario
    } else {
        &session.story().run().scenario
    };

    let written = Knob::Replicas
        .current(scenario, focus)
        .filter(|_| focus.doc(scenario).has("spec.replicas"));
    let desired = written
        .map(Setting::number)
        .or(session.final_workload().map(|set| set.replicas));
    Some(Settings {
        scenario,
        focus,
        desired: desired.unwrap_or(0),
    })
}

fn slider(settings: &Settings, knob: Knob) -> Slider {
    let setting = knob.current(settings.scenario, settings.focus);
    let value = setting.map(Setting::amount);
    let number = setting.map_or(0, Setting::number);

    let most = match knob {
        _ if matches!(value, Some(Amount::Percent(_))) => 100,
        Knob::Replicas | Knob::Nodes => [20, 100, 1000]
            .into_iter()
            .find(|most| number <= *most)
            .unwrap_or(number),
        Knob::MinReadySeconds => 60,
        Knob::PreStop => 25,
        Knob::MaxSurge | Knob::MaxUnavailable | Knob::Partition => settings.desired.max(1),
    };
    Slider {
        knob,
        value,
        most: most.max(number),
        rounding: settings.share(knob),
        effect: settings.effect(knob),
        in_other_unit: settings.in_other_unit(knob),
    }
}
