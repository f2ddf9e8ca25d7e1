//! The full module: the page, and the element when it shows more than the light module holds.

use rollout::scenario::Link;
use rollout::ui::embed::{Embed, WHOLE, rejection};
use wasm_bindgen::prelude::*;

/// `text` may also be a link's fragment.
#[wasm_bindgen]
pub fn mount(
    root: web_sys::Element,
    text: &str,
    options: &str,
    on_step: js_sys::Function,
) -> Result<Option<Embed>, JsError> {
    let scenario = match Link::read_fragment(text).filter(|_| !text.contains('\n')) {
        Some(link) => link.map_err(rejection)?.scenario,
        None => WHOLE.read(text)?,
    };
    Embed::mount(&WHOLE, root, scenario, options, on_step)
}

/// A link's fragment for what `Embed::work` and `Embed::published` gave.
#[wasm_bindgen]
pub fn fragment(work: &str, published: &str) -> Result<String, JsError> {
    let Link { scenario, view } = Link::read_json(work).map_err(rejection)?;
    let published = Link::read_json(published).map_err(rejection)?.scenario;
    let link = Link {
        scenario: scenario.shareable(&[published.into()]),
        view,
    };
    link.fragment().map_err(rejection)
}

fn main() {
    let document = web_sys::window().and_then(|window| window.document());
    if let Some(root) = document.and_then(|document| document.get_element_by_id("rollout-page")) {
        rollout::ui::page::start(root);
    }
}
