//! The few things that the interface asks of the browser.

use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement, Window};

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn now() -> f64 {
    window()
        .performance()
        .map_or(0.0, |performance| performance.now())
}

pub fn prefers_stillness() -> bool {
    window()
        .match_media("(prefers-reduced-motion: reduce)")
        .ok()
        .flatten()
        .is_some_and(|query| query.matches())
}

/// Scrolls the `.scroll` box around an element to it. The page itself never moves.
pub fn reveal(element: &Element) {
    const MARGIN_ABOVE: f64 = 8.0;
    const MARGIN_BELOW: f64 = 40.0;

    let Ok(Some(scroller)) = element.closest(".scroll") else {
        return;
    };
    if scroller.matches(".editor:focus-within").unwrap_or(false) {
        return;
    }
    let own = element.get_bounding_client_rect();
    let outer = scroller.get_bounding_client_rect();
    let below = (own.bottom() + MARGIN_BELOW - outer.bottom()).max(0.0);
    let above = (own.top() - MARGIN_ABOVE - outer.top()).min(0.0);
    scroller.set_scroll_top(scroller.scroll_top() + (below + above) as i32);
}

/// Leaves the box that has the focus, so that what was typed in it takes effect.
pub fn commit_typing() {
    let focused = window()
        .document()
        .and_then(|document| document.active_element());
    if let Some(element) = focused.and_then(|element| element.dyn_into::<HtmlElement>().ok()) {
        _ = element.blur();
    }
}

/// Only for the playground's own files: a person's text is never sent anywhere.
pub async fn fetch_text(path: &str) -> Option<String> {
    let response: web_sys::Response = JsFuture::from(window().fetch_with_str(path))
        .await
        .ok()?
        .unchecked_into();
    JsFuture::from(response.text().ok().filter(|_| response.ok())?)
        .await
        .ok()?
        .as_string()
}

pub async fn read_file(file: &web_sys::File) -> Result<String, JsValue> {
    // Unlike `Blob.text()`, a FileReader honours a UTF-16 byte-order mark.
    let reader = web_sys::FileReader::new()?;
    let loaded = js_sys::Promise::new(&mut |resolve, _| reader.set_onloadend(Some(&resolve)));
    reader.read_as_text(
        &file.slice_with_i32_and_i32(0, 2 * crate::model::limits::TEXT_BYTES as i32 + 8)?,
    )?;
    JsFuture::from(loaded).await?;
    reader.result()?.as_string().ok_or(JsValue::NULL)
}

/// Gives false if the browser has no clipboard for this page, or refuses.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

/// Offers a text as a file to save. `None` if the browser would not.
pub fn download(name: &str, text: &str) -> Option<()> {
    let blob = web_sys::Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).ok()?;
    let url = web_sys::Url::create_object_url_with_blob(&blob).ok()?;
    let link = window().document()?.create_element("a").ok()?;
    link.set_attribute("href", &url).ok()?;
    link.set_attribute("download", name).ok()?;
    link.unchecked_into::<HtmlElement>().click();

    gloo_timers::callback::Timeout::new(60_000, move || _ = web_sys::Url::revoke_object_url(&url))
        .forget();
    Some(())
}

/// Should the engine ever panic, the person gets their text back: from the page, or from the element's loader.
pub fn rescue_on_panic() {
    // Yew would replace a hook that is set in any other way.
    yew::set_custom_panic_hook(Box::new(|_| {
        let text = crate::view::last_text();
        show_rescued(&text);

        let init = web_sys::CustomEventInit::new();
        init.set_detail(&text.into());
        if let Ok(event) = web_sys::CustomEvent::new_with_event_init_dict("rollout-panic", &init) {
            _ = window().dispatch_event(&event);
        }
    }));
}

/// `None` in an element's host, which has no such section.
fn show_rescued(text: &str) -> Option<()> {
    let document = window().document()?;
    document
        .get_element_by_id("rollout-rescued")?
        .set_text_content(Some(text));
    document
        .get_element_by_id("rollout-page")?
        .set_attribute("hidden", "")
        .ok()?;
    document
        .get_element_by_id("rollout-stopped")?
        .remove_attribute("hidden")
        .ok()
}
