//! Play, pause, step, speed and the step scrubber.

use crate::ui::app::Ui;
use crate::ui::dom::{El, el, icon};
use crate::ui::player::SPEEDS;
use crate::ui::state::State;

pub const PLAY: &str = "M2.500 1v10l8.500-5z";
pub const PAUSE: &str = "M2 1h3v10H2zM7 1h3v10H7z";

pub fn transport(ui: &Ui) -> El {
    let (session, player) = (&ui.state.session, &ui.state.player);
    let (step, steps) = (session.moment.step, session.story().steps.len());
    let key = |label: &str, outline, change: fn(&mut State)| {
        ui.button("button square", "", change)
            .label(label)
            .set("title", label)
            .with(icon(outline))
    };
    let word = if player.playing {
        "Pause"
    } else if session.is_at_end() && steps > 1 {
        "Replay"
    } else {
        "Play"
    };
    let scrubber = el("input scrubber")
        .set("type", "range")
        .label("Step")
        .number("min", 1)
        .number("max", steps)
        .value(Some(&(step + 1).to_string()));
    el("div transport row")
        .with(key(
            "Back to the start",
            "M1 1h2v10H1zM11 1v10L3.500 6z",
            |state| state.go_to(0),
        ))
        .with(key("Step back", "M10 1.500v9L2 6z", |state| {
            state.step_by(-1)
        }))
        .with(
            ui.button("button primary play", "", State::toggle)
                .with(icon(if player.playing { PAUSE } else { PLAY }))
                .with(el("span").text(word)),
        )
        .with(key("Step forward", "M2 1.500v9L10 6z", |state| {
            state.step_by(1)
        }))
        .with(
            ui.button("button square speed", SPEEDS[player.speed].1, |state| {
                state.player.speed = (state.player.speed + 1) % SPEEDS.len()
            })
            .label(&format!("Speed {}", SPEEDS[player.speed].1)),
        )
        .with(ui.input(scrubber, |state, value| {
            state.go_to(value.parse::<usize>().unwrap_or(1).saturating_sub(1))
        }))
        .with(el("span faint counter").text(&format!("{} / {steps}", step + 1)))
}
