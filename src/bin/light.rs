//! The light module behind `<rollout-playground>`: the stage, the narration, sliders and faults.
#![no_main]

use rollout::ui::embed::{Embed, LIGHT};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn mount(
    root: web_sys::Element,
    text: &str,
    options: &str,
    on_step: js_sys::Function,
) -> Result<Option<Embed>, JsError> {
    Embed::mount(&LIGHT, root, LIGHT.read(text)?, options, on_step)
}
