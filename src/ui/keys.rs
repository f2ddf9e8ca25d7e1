//! The keys that drive playback, as a presenter's remote sends them too.

use crate::view::state::Playback;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

/// Whether the event came from inside an element that matches a selector.
pub fn is_within(event: &KeyboardEvent, selector: &str) -> bool {
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.closest(selector).ok().flatten().is_some())
}

pub fn playback(event: &KeyboardEvent) -> Option<Playback> {
    let has_modifier = event.ctrl_key() || event.meta_key() || event.alt_key();
    if has_modifier || is_within(event, "textarea, dialog, select") {
        return None;
    }
    match event.key().as_str() {
        "PageDown" => Some(Playback::StepBy(1)),
        "PageUp" => Some(Playback::StepBy(-1)),
        _ if is_within(event, "input") => None,
        "ArrowRight" => Some(Playback::StepBy(1)),
        "ArrowLeft" => Some(Playback::StepBy(-1)),
        "Home" => Some(Playback::GoTo(0)),
        "End" => Some(Playback::GoTo(usize::MAX)),
        " " if !is_within(event, "button, a, summary, [role=button]") => Some(Playback::Toggle),
        _ => None,
    }
}
