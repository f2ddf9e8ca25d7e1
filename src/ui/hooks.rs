//! What components need from the page around them: their size, frames, focus and scrolling.

use super::browser;
use gloo_render::request_animation_frame;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, HtmlElement, HtmlInputElement, ResizeObserver};
use yew::prelude::*;

/// In CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    fn of(element: &Element) -> Self {
        Self {
            width: element.client_width(),
            height: element.client_height(),
        }
    }

    pub fn is_drawable(self) -> bool {
        self.width.min(self.height) > 20
    }
}

/// The size of an element, kept up to date.
#[hook]
pub fn use_size(node: &NodeRef) -> Size {
    let size = use_state_eq(Size::default);
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let watching = node.cast::<Element>().and_then(|element| {
            setter.set(Size::of(&element));
            let measured = element.clone();
            let on_resize = Closure::<dyn Fn()>::new(move || setter.set(Size::of(&measured)));
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
            observer.observe(&element);
            Some((observer, on_resize))
        });
        move || {
            if let Some((observer, _on_resize)) = watching {
                observer.disconnect();
            }
        }
    });
    *size
}

/// Draws the component again on the next frame, for as long as it moves.
#[hook]
pub fn use_next_frame(is_moving: bool) {
    let redraw = use_force_update();
    let request = use_mut_ref(|| None);
    *request.borrow_mut() =
        is_moving.then(|| request_animation_frame(move |_| redraw.force_update()));
}

/// For a text box that takes the focus, with its text selected, when it appears.
#[hook]
pub fn use_initial_focus() -> NodeRef {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        // A dialog around it opens after this, and would move the focus.
        let node = node.clone();
        wasm_bindgen_futures::spawn_local(async move {
            if let Some(element) = node.cast::<HtmlElement>() {
                _ = element.focus();
                element.unchecked_into::<HtmlInputElement>().select();
            }
        });
    });
    node
}

/// For an element that is scrolled into view within its own box, whenever `mark` changes.
#[hook]
pub fn use_reveal(mark: Option<usize>) -> NodeRef {
    let node = use_node_ref();
    let revealed = node.clone();
    use_effect_with(mark, move |_| {
        if let Some(element) = revealed.cast::<Element>() {
            browser::reveal(&element);
        }
    });
    node
}
