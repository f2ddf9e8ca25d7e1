//! The full module: the page, and the element when it shows more than the light module holds.

use rollout::scenario::Link;
use rollout::ui::embed::{Embed, WHOLE};
use wasm_bindgen::prelude::*;

/// `text` may also be a link's fragment.
#[wasm_bindgen]
pub fn mount(
    root: web_sys::Element,
    text: &str,
    options: &str,
    on_step: js_sys::Function,
) -> Result<Option<Embed>, String> {
    let linked = Link::from_fragment(text)
        .filter(|_| !text.contains('\n'))
        .map(|link| link.map(|link| link.scenario));
    Embed::mount(
        &WHOLE,
        root,
        linked.unwrap_or_else(|| Embed::read(&WHOLE, text))?,
        options,
        on_step,
    )
}

/// A link's fragment for what `Embed::work` and `Embed::published` gave.
#[wasm_bindgen]
pub fn fragment(work: &str, published: &str) -> Result<String, String> {
    let Link { scenario, view } = Link::from_json(work)?;
    let published = Link::from_json(published)?.scenario;
    Link {
        scenario: scenario.shareable(&[published.into()]),
        view,
    }
    .to_fragment()
}

fn main() {
    if let Some(root) =
        web_sys::window().and_then(|window| window.document()?.get_element_by_id("rollout-page"))
    {
        rollout::ui::page::start(root);
    }
}
