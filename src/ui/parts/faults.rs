//! How the new version behaves.

use crate::model::BehaviourSpec;
use crate::model::text::decimal;
use crate::model::time::decimal_seconds;
use crate::scenario::Edit;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::ui::state::State;
use crate::view::controls::{self, COMMON_PRESETS, PRESETS};

pub type Number = fn(&mut BehaviourSpec) -> &mut Option<f64>;

/// A labelled box for a number that may be left empty.
pub fn number_field(
    ui: &Ui,
    label: &'static str,
    unit: &str,
    value: Option<f64>,
    change: impl Fn(&mut State, Option<f64>) + 'static,
) -> El {
    let shown = value
        .map(|value| decimal_seconds((value * 1e3).round() as u64))
        .unwrap_or_default();
    let field = ui.field(label, &shown, move |state, text| {
        match decimal(text.trim()) {
            None if !text.trim().is_empty() => {
                state.fail(format!("“{label}” takes a number, such as 5 or 0.5."))
            }
            number => change(state, number),
        }
    });
    el("label number")
        .with(el("span").text(label))
        .with(el("span").with(field))
        .text(unit)
}

/// `only` names the faults on offer; empty offers all.
pub fn faults(ui: &Ui, only: &[String]) -> Option<El> {
    let (session, focus) = (
        &ui.state.session,
        ui.state
            .session
            .focus()
            .filter(|focus| focus.next.is_some())?,
    );
    let (spec, more) = (
        controls::behaviour(&session.scenario, focus),
        ui.state.choices.more_faults,
    );
    let is_offered = |(index, preset): &(usize, &controls::Preset)| match only {
        [] => more || *index < COMMON_PRESETS || preset.is_on(&spec),
        _ => *index == 0 || only.iter().any(|name| name == preset.name),
    };
    let chip = |(index, preset): (usize, &controls::Preset)| {
        let edit = Edit::Behave(preset.spec(&spec));
        ui.button("button chip", preset.label, move |state| {
            state.edit(std::slice::from_ref(&edit), "")
        })
        .class_if(index == 0, "good")
        .state("aria-pressed", preset.is_on(&spec))
    };
    let toggle = only.is_empty().then(|| {
        ui.button(
            "button chip",
            if more { "Fewer" } else { "More…" },
            |state| state.choices.more_faults ^= true,
        )
        .state("aria-expanded", more)
    });
    let numbers: [(&'static str, &str, Number, bool); 6] = [
        ("after", "s", |spec| &mut spec.after_seconds, false),
        ("boots in", "s", |spec| &mut spec.boot_seconds, false),
        ("stops in", "s", |spec| &mut spec.stop_seconds, false),
        ("errors", "%", |spec| &mut spec.error_percent, false),
        (
            "share of pods",
            "%",
            |spec| &mut spec.fault_percent,
            more && spec.fault.is_some(),
        ),
        ("timings vary by", "%", |spec| &mut spec.vary_percent, more),
    ];
    let number = |(label, unit, pick, is_optional): (&'static str, &str, Number, bool)| {
        let (value, spec) = (*pick(&mut spec.clone()), spec.clone());
        (value.is_some() || is_optional).then(|| {
            number_field(ui, label, unit, value, move |state, value| {
                let mut spec = spec.clone();
                *pick(&mut spec) = value;
                state.edit(&[Edit::Behave(spec)], "");
            })
        })
    };
    let need = controls::prerequisite(session).map(|(why, label, edits)| {
        el("p need")
            .text(why)
            .text(" ")
            .with(ui.button("button link", label, move |state| state.edit(&edits, "")))
    });
    let chips = el("div row wrap")
        .all(PRESETS.iter().enumerate().filter(is_offered).map(chip))
        .maybe(toggle);
    Some(
        el("div faults")
            .with(el("h2").text("The new version…"))
            .with(chips)
            .with(el("div row wrap numbers").all(numbers.into_iter().filter_map(number)))
            .maybe(need),
    )
}
