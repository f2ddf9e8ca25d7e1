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
) -> Result<Option<Embed>, String> {
    Embed::mount(&LIGHT, root, Embed::read(&LIGHT, text)?, options, on_step)
}
