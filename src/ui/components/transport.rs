//! Play, pause, step, speed and the step scrubber.

use super::drawing::glyph;
use super::inputs::position_of;
use super::sends;
use crate::view::screen::Position;
use crate::view::state::{Action, Playback, Speed};
use yew::prelude::*;

const PLAY: &str = "M2.5 1v10l8.5-5z";
const PAUSE: &str = "M2 1h3v10H2zM7 1h3v10H7z";
const TO_START: &str = "M1 1h2v10H1zM11 1v10L3.5 6z";
const BACK: &str = "M10 1.5v9L2 6z";
const FORWARD: &str = "M2 1.5v9L10 6z";

#[derive(PartialEq, Properties)]
pub struct TransportProps {
    pub position: Position,
    pub on_action: Callback<Action>,
    /// Further controls, at the end of the row.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Transport(props: &TransportProps) -> Html {
    let Position {
        step,
        steps,
        is_playing,
        speed,
    } = props.position;
    let key = |label: &'static str, outline, playback: Playback| {
        let onclick = sends(&props.on_action, playback);
        html! { <button type="button" class="square" aria-label={label} title={label} {onclick}>{ glyph(outline) }</button> }
    };
    let resting_label = if steps > 1 && step + 1 == steps {
        "Replay"
    } else {
        "Play"
    };
    let speed = match speed {
        Speed::Half => "½×",
        Speed::Normal => "1×",
        Speed::Double => "2×",
        Speed::Quadruple => "4×",
    };
    let oninput = props.on_action.reform(|event: InputEvent| {
        Playback::GoTo(position_of(&event).saturating_sub(1) as usize).into()
    });

    html! {
        <div class="transport row">
            { key("Back to the start", TO_START, Playback::GoTo(0)) }
            { key("Step back", BACK, Playback::StepBy(-1)) }
            { play_button(is_playing, resting_label, sends(&props.on_action, Playback::Toggle)) }
            { key("Step forward", FORWARD, Playback::StepBy(1)) }
            <button
                type="button"
                class="square speed"
                aria-label={format!("Speed {speed}")}
                onclick={sends(&props.on_action, Playback::NextSpeed)}
            >
                { speed }
            </button>
            <input
                class="scrubber"
                type="range"
                aria-label="Step"
                min="1"
                max={steps.to_string()}
                value={(step + 1).to_string()}
                {oninput}
            />
            <span class="faint counter">{ format!("{} / {steps}", step + 1) }</span>
            { props.children.clone() }
        </div>
    }
}

pub fn play_button(
    is_playing: bool,
    resting_label: &'static str,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! {
        <button type="button" class="primary play" {onclick}>
            { glyph(if is_playing { PAUSE } else { PLAY }) }
            <span>{ if is_playing { "Pause" } else { resting_label } }</span>
        </button>
    }
}
