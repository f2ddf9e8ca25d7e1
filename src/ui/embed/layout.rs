//! How the element arranges its parts.

use super::options::{Options, Part};
use crate::ui::components::notices::{self, Notices};
use crate::ui::keys;
use crate::ui::parts::Parts;
use crate::view::screen::settings;
use yew::prelude::*;

/// The parts that only the full module has.
#[derive(Default)]
pub struct Extras {
    under_narration: Vec<Html>,
    under_controls: Vec<Html>,
}

pub fn extras(parts: Parts, options: &Options) -> Extras {
    let when =
        |part, draw: &dyn Fn() -> Option<Html>| if options.shows(part) { draw() } else { None };
    let tabs = options.tabs();
    let adds_commands = [
        Part::Actions,
        Part::Diagnosis,
        Part::Summary,
        Part::Terminal,
    ]
    .into_iter()
    .any(|part| options.shows(part));

    // An absent part keeps its place, so that those after it keep their elements.
    let under_narration = [
        when(Part::Diagnosis, &|| parts.diagnosis()),
        when(Part::Chart, &|| Some(parts.chart())),
    ];
    let under_controls = [
        adds_commands.then(|| parts.upcoming()).flatten(),
        when(Part::Actions, &|| parts.buttons()),
        when(Part::Lesson, &|| parts.lesson(None)),
        when(Part::Summary, &|| Some(parts.summary())),
        options.editor.then(|| parts.editor()),
        (!tabs.is_empty()).then(|| parts.panels(&tabs)),
        when(Part::Terminal, &|| Some(parts.terminal())),
    ];
    Extras {
        under_narration: under_narration.map(Option::unwrap_or_default).into(),
        under_controls: under_controls.map(Option::unwrap_or_default).into(),
    }
}

pub fn layout(parts: Parts, options: &Options, extras: Extras) -> Html {
    let Parts { state, on_action } = parts;
    let knobs = options
        .knobs()
        .unwrap_or_else(|| settings::usual_knobs(state));
    let onkeydown = {
        let on_action = on_action.clone();
        move |event: KeyboardEvent| {
            if let Some(playback) = keys::playback(&event) {
                event.prevent_default();
                on_action.emit(playback.into());
            }
        }
    };

    html! {
        <div class="rollout embed" tabindex="-1" {onkeydown}>
            <div class="row wrap">
                { parts.heading(None) }
                <a class="link" href={options.home.clone()} target="_blank" rel="noopener" data-open="">
                    { "Open in the playground ↗" }
                </a>
            </div>
            <div class="stage-box">
                { parts.stage(options.shows(Part::Traffic)) }
                <Notices notice={state.notice.clone()} {on_action} />
                if !options.editor {
                    { notices::problems(&state.session.problems) }
                }
            </div>
            { parts.narration() }
            <div class="extras">{ for extras.under_narration }</div>
            { parts.transport(None) }
            <div class="extras">
                if options.shows_strategy() {
                    { parts.strategy() }
                }
                { parts.sliders(&knobs) }
                { options.faults().and_then(|only| parts.faults(&only)) }
            </div>
            <div class="extras lower">{ for extras.under_controls }</div>
        </div>
    }
}
