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

pub fn each(root: &Element, selector: &str, visit: &dyn Fn(HtmlElement)) {
    let Ok(found) = root.query_selector_all(selector) else {
        return;
    };
    (0..found.length())
        .filter_map(|index| found.item(index))
        .for_each(|node| visit(node.unchecked_into()));
}

/// Scrolls each `.scroll` box to its `[data-reveal]` element, once for each value. The page itself never moves.
pub fn reveal(root: &Element) {
    each(root, "[data-reveal]", &|element| {
        let (Ok(Some(scroller)), mark) = (
            element.closest(".scroll"),
            element.get_attribute("data-reveal"),
        ) else {
            return;
        };
        if scroller.get_attribute("data-revealed") == mark
            || scroller.matches(".editor:focus-within").unwrap_or(false)
        {
            return;
        }
        _ = scroller.set_attribute("data-revealed", &mark.unwrap_or_default());
        let (own, outer) = (
            element.get_bounding_client_rect(),
            scroller.get_bounding_client_rect(),
        );
        let shift = (own.bottom() + 40.0 - outer.bottom()).max(0.0)
            + (own.top() - 8.0 - outer.top()).min(0.0);
        scroller.set_scroll_top(scroller.scroll_top() + shift as i32);
    });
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

pub fn download(name: &str, text: &str) -> Option<()> {
    let blob = web_sys::Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).ok()?;
    let (url, link) = (
        web_sys::Url::create_object_url_with_blob(&blob).ok()?,
        window().document()?.create_element("a").ok()?,
    );
    link.set_attribute("href", &url)
        .and(link.set_attribute("download", name))
        .ok()?;
    link.unchecked_into::<HtmlElement>().click();
    gloo_timers::callback::Timeout::new(60_000, move || _ = web_sys::Url::revoke_object_url(&url))
        .forget();
    Some(())
}

/// Should the engine ever panic, the person gets their text back: from the page itself, or from the element's loader.
pub fn rescue_on_panic() {
    // Yew would replace a hook that is set in any other way.
    yew::set_custom_panic_hook(Box::new(|_| {
        let (text, init) = (crate::view::last_text(), web_sys::CustomEventInit::new());
        let by_id = |id| window().document()?.get_element_by_id(id);
        if let (Some(page), Some(notice), Some(area)) = (
            by_id("rollout-page"),
            by_id("rollout-stopped"),
            by_id("rollout-rescued"),
        ) {
            area.set_text_content(Some(&text));
            _ = (
                page.set_attribute("hidden", ""),
                notice.remove_attribute("hidden"),
            );
        }
        init.set_detail(&text.into());
        _ = web_sys::CustomEvent::new_with_event_init_dict("rollout-panic", &init)
            .map(|event| window().dispatch_event(&event));
    }));
}
