//! The strategy switch and the sliders. They keep no value of their own: the manifest's text has it.

use crate::api::Amount;
use crate::scenario::{Edit, Knob};
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::ui::state::State;
use crate::view::controls::{self, Slider};

pub fn strategy(ui: &Ui) -> Option<El> {
    let (session, focus) = (
        &ui.state.session,
        ui.state
            .session
            .focus()
            .filter(|focus| focus.file().is_some())?,
    );
    let options = controls::strategies(focus.kind);
    let chosen = options
        .iter()
        .position(|name| *name == session.scenario.strategy(focus));
    let switch = ui.choice(
        "div segmented",
        "Strategy",
        options,
        chosen,
        |state, index| state.edit(&[Edit::Strategy(options[index].to_owned())], ""),
    );
    (!options.is_empty()).then(|| {
        el("div row")
            .with(el("h2 grow").text("Strategy"))
            .with(switch)
    })
}

pub fn sliders(ui: &Ui, knobs: &[Knob]) -> El {
    el("div sliders").all(
        knobs
            .iter()
            .filter_map(|knob| controls::slider(&ui.state.session, *knob))
            .map(|one| slider(ui, &one)),
    )
}

fn turn(state: &mut State, knob: Knob, value: Amount) {
    let edits = state
        .session
        .focus()
        .map(|focus| controls::turn(&state.session.scenario, focus, knob, value));
    state.edit(&edits.unwrap_or_default(), knob.name());
}

fn slider(
    ui: &Ui,
    Slider {
        knob,
        value,
        most,
        note,
        in_other_unit,
    }: &Slider,
) -> El {
    let (knob, name, is_percent) = (
        *knob,
        knob.name(),
        matches!(value, Some(Amount::Percent(_))),
    );
    let (number, written) = (
        value.map_or(0, |amount| amount.rounded_up(100)),
        value.map_or("?".to_owned(), |amount| amount.to_string()),
    );
    let range = el("input")
        .set("type", "range")
        .label(name)
        .set("aria-valuetext", &written)
        .number("max", *most as usize)
        .value(Some(&number.to_string()));
    let range = ui.input(range, move |state, text| {
        turn(
            state,
            knob,
            text.parse().map_or(
                Amount::Pods(0),
                if is_percent {
                    Amount::Percent
                } else {
                    Amount::Pods
                },
            ),
        )
    });
    let field = ui.field(
        &format!("{name} value"),
        &written,
        move |state, text| match Amount::parse(&text)
            .filter(|amount| knob.takes_percent() || matches!(amount, Amount::Pods(_)))
        {
            Some(amount) => turn(state, knob, amount),
            None => state.fail(format!(
                "`{name}` takes a whole number{}.",
                if knob.takes_percent() {
                    ", or a percentage such as 25%"
                } else {
                    ""
                }
            )),
        },
    );
    let unit = knob.takes_percent().then(|| {
        let other = *in_other_unit;
        let meaning = format!(
            "Give {name} {}",
            if is_percent {
                "in pods"
            } else {
                "as a percentage"
            }
        );
        ui.button(
            "button link",
            if is_percent { "pods" } else { "%" },
            move |state| turn(state, knob, other),
        )
        .label(&meaning)
        .set("title", &meaning)
    });
    let note = (!note.1.is_empty()).then(|| {
        el("p note")
            .with(el("span grow").text(&note.0).with(el("b").text(&note.1)))
            .maybe(unit)
    });
    el("div slider")
        .key(name)
        .with(el("code").prose(name))
        .with(range)
        .with(el("span").with(field))
        .maybe(note)
}
