//! The main view. A lesson shows only the controls that it names.

use super::course;
use crate::api::Json;
use crate::scenario::Knob;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::ui::parts::{
    chart, editor, faults, findings, lesson, narration, panels, sliders, stage, summary, terminal,
    transport, workload,
};
use crate::view::controls;

pub fn watch(ui: &Ui) -> El {
    let state = ui.state;
    let listed = state.lesson().map(|lesson| lesson.0.texts("controls"));
    let offers = |name: &str| {
        listed
            .as_ref()
            .is_none_or(|listed| listed.iter().any(|offered| offered == name))
    };
    let knobs: Vec<Knob> = match &listed {
        Some(listed) => listed.iter().filter_map(|name| Knob::named(name)).collect(),
        None => state
            .session
            .focus()
            .map(|focus| controls::default_knobs(focus.kind))
            .unwrap_or_default(),
    };
    let strategy = offers("strategy").then(|| sliders::strategy(ui)).flatten();
    let settings = (strategy.is_some()
        || knobs
            .iter()
            .any(|knob| controls::slider(&state.session, *knob).is_some()))
    .then(|| {
        el("section card settings")
            .label("Settings")
            .maybe(strategy)
            .with(sliders::sliders(ui, &knobs))
    });
    let faults = offers("faults")
        .then(|| faults::faults(ui, &[]))
        .flatten()
        .map(|faults| el("section card").label("Faults").with(faults));
    let has_editor = offers("editor") || !state.terminal.drafts.is_empty();
    let left = el("div side left")
        .maybe(lesson::lesson(ui, course::next_link(ui)))
        .maybe(settings)
        .maybe(faults)
        .maybe(has_editor.then(|| editor::editor(ui)));

    let head = el("div row wrap")
        .with(
            workload::heading(ui)
                .class("grow")
                .maybe(workload::switcher(ui)),
        )
        .maybe(offers("actions").then(|| workload::buttons(ui)));
    let stage = stage::stage(ui, offers("traffic"));
    let stage = el("section card stage-card")
        .class_if(state.session.stale, "stale")
        .label("Stage")
        .with(head)
        .with(stage)
        .maybe((!has_editor).then(|| workload::problems(ui)));
    let playback = el("section card playback")
        .label("Playback")
        .with(transport::transport(ui).with(workload::grouping(ui)))
        .with(chart::chart(ui));
    let middle = el("div middle")
        .with(stage)
        .maybe(findings::diagnosis(ui))
        .with(narration::narration(ui))
        .with(playback);

    let summary = summary::summary(ui).maybe(findings::findings(ui));
    let right = el("div side right")
        .with(summary)
        .with(panels::panels(ui, &panels::ALL))
        .maybe(offers("terminal").then(|| terminal::terminal(ui)));
    el("main watch")
        .class_if(listed.is_some(), "teaching")
        .class_if(
            state.hides_causes() || !state.terminal.history.is_empty(),
            "typing",
        )
        .with(left)
        .with(middle)
        .with(right)
}
