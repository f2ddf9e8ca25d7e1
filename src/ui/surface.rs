//! An SVG that knows its size and draws its own frames, so that animation re-renders nothing else.

use super::browser;
use super::dom::{El, el};
use crate::view::Moment;
use crate::view::stage::Scene;
use gloo_render::{AnimationFrame, request_animation_frame};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event, PointerEvent, ResizeObserver};
use yew::virtual_dom::{ListenerKind, VChild};
use yew::{Component, Context, Html, NodeRef, Properties};

/// What a drawing keeps between frames.
#[derive(Default)]
pub struct Memory {
    pub size: (i32, i32),
    pub scene: Option<(Rc<Moment>, Scene)>,
    /// The scene that cards are leaving, and when they set off.
    pub previous: Option<(Scene, f64)>,
    /// The part that does not move, and a key for what it was drawn from.
    pub still: (String, Html),
    pub plot: Option<Rc<super::parts::chart::Plot>>,
    pub dragging: bool,
}

/// Draws one frame at a time, and says whether another should follow.
pub type Painter = Rc<dyn Fn(&mut Memory, f64) -> (El, bool)>;
pub type Pointer = Rc<dyn Fn(&mut Memory, &PointerEvent, (i32, i32))>;

#[derive(Properties)]
pub struct Props {
    paint: Painter,
    pointer: Pointer,
}

impl PartialEq for Props {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[derive(Default)]
struct Surface {
    node: NodeRef,
    memory: Rc<RefCell<Memory>>,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
    frame: RefCell<Option<AnimationFrame>>,
}

pub fn surface(paint: Painter, pointer: Pointer) -> Html {
    VChild::<Surface>::new(Props { paint, pointer }, None).into()
}

impl Component for Surface {
    /// Whether to measure again.
    type Message = bool;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, _: &Context<Self>, measures: bool) -> bool {
        if let Some(element) = self.node.cast::<Element>().filter(|_| measures) {
            self.memory.borrow_mut().size = (element.client_width(), element.client_height());
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let mut memory = self.memory.borrow_mut();
        let (drawing, goes_on) = (memory.size.0.min(memory.size.1) > 20)
            .then(|| (context.props().paint)(&mut memory, browser::now()))
            .unzip();
        let link = context.link().clone();
        *self.frame.borrow_mut() = (goes_on == Some(true))
            .then(|| request_animation_frame(move |_| link.send_message(false)));
        let (pointer, memory, node) = (
            context.props().pointer.clone(),
            self.memory.clone(),
            self.node.clone(),
        );
        let handler: Rc<dyn Fn(Event)> = Rc::new(move |event| {
            let (Some(element), event) = (
                node.cast::<Element>(),
                event.unchecked_into::<PointerEvent>(),
            ) else {
                return;
            };
            let (bounds, mut memory) = (element.get_bounding_client_rect(), memory.borrow_mut());
            let scale = f64::from(memory.size.0) / bounds.width();
            memory.dragging &= event.type_() == "pointermove" && event.buttons() > 0;
            pointer(
                &mut memory,
                &event,
                (
                    ((f64::from(event.client_x()) - bounds.left()) * scale) as i32,
                    ((f64::from(event.client_y()) - bounds.top()) * scale) as i32,
                ),
            );
            if memory.dragging && event.type_() == "pointerdown" {
                _ = element.set_pointer_capture(event.pointer_id());
            }
        });
        let element = el("div surface").node_ref(&self.node).maybe(drawing);
        element
            .on(ListenerKind::onpointerdown, handler.clone())
            .on(ListenerKind::onpointermove, handler.clone())
            .on(ListenerKind::onclick, handler)
            .into()
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        let (true, Some(element)) = (is_first, self.node.cast::<Element>()) else {
            return;
        };
        let link = context.link().clone();
        let resized = Closure::<dyn Fn()>::new(move || link.send_message(true));
        self.observer = ResizeObserver::new(resized.as_ref().unchecked_ref())
            .ok()
            .inspect(|observer| observer.observe(&element))
            .map(|observer| (observer, resized));
        context.link().send_message(true);
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.observer
            .iter()
            .for_each(|(observer, _)| observer.disconnect());
    }
}
