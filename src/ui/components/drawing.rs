//! From `view`'s shapes to Yew's nodes, and from a pointer to a place in a drawing.

use crate::view::Shape;
use web_sys::Element;
use yew::prelude::*;
use yew::virtual_dom::VTag;

pub fn node(shape: &Shape) -> Html {
    let mut tag = VTag::new(shape.tag);
    tag.key = shape.key.clone().map(Into::into);
    for (name, value) in &shape.attributes {
        tag.add_attribute(name, AttrValue::Rc(value.clone()));
    }
    if !shape.text.is_empty() {
        tag.add_child(shape.text.as_str().into());
    }
    for child in &shape.children {
        tag.add_child(node(child));
    }
    tag.into()
}

/// In the drawing's own pixels, whatever zoom it is shown at.
#[derive(Clone, Copy, Default)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

pub fn point_in(surface: &NodeRef, event: &MouseEvent) -> Point {
    let Some(element) = surface.cast::<Element>() else {
        return Point::default();
    };
    let bounds = element.get_bounding_client_rect();
    let scale = f64::from(element.client_width()) / bounds.width();
    Point {
        x: ((f64::from(event.client_x()) - bounds.left()) * scale) as i32,
        y: ((f64::from(event.client_y()) - bounds.top()) * scale) as i32,
    }
}

/// Sends the rest of a drag to the surface, wherever the pointer goes.
pub fn begin_drag(surface: &NodeRef, event: &PointerEvent) {
    if let Some(element) = surface.cast::<Element>() {
        _ = element.set_pointer_capture(event.pointer_id());
    }
}

pub fn is_dragging(surface: &NodeRef, event: &PointerEvent) -> bool {
    surface
        .cast::<Element>()
        .is_some_and(|element| element.has_pointer_capture(event.pointer_id()))
}

/// An icon on a 12 px square.
pub fn glyph(outline: &'static str) -> Html {
    html! { <svg class="glyph" viewBox="0 0 12 12" aria-hidden="true"><path d={outline} /></svg> }
}
