//! The stage: a scene that slides from one step to the next. It draws its own frames, so nothing else has to.

use super::drawing::{self, Point};
use crate::model::{NodeId, PodId};
use crate::scenario::Setting;
use crate::ui::browser;
use crate::ui::hooks::{use_next_frame, use_size};
use crate::view::screen::Same;
use crate::view::stage::{Frame, Grouping, Hit, Scene};
use crate::view::state::{Action, Clock};
use crate::view::{Moment, export};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// How long a request's dot takes to travel, in milliseconds.
const DOT_MILLIS: f64 = 1100.0;
/// Where the dots stand while nothing plays.
const RESTING_PHASE: f64 = 0.3;

#[derive(PartialEq, Properties)]
pub struct StageProps {
    pub moment: Same<Moment>,
    pub clock: Clock,
    pub grouping: Grouping,
    pub shows_requests: bool,
    /// Without one, it is only a picture.
    #[prop_or_default]
    pub on_action: Option<Callback<Action>>,
}

/// The scene on show, and the one that its cards are leaving.
struct Showing {
    moment: Same<Moment>,
    scene: Scene,
    backdrop: Html,
    previous: Option<Scene>,
    since: f64,
}

type Memory = Rc<RefCell<Option<Showing>>>;

#[component]
pub fn Stage(props: &StageProps) -> Html {
    let surface = use_node_ref();
    let size = use_size(&surface);
    let memory: Memory = use_mut_ref(|| None);
    let is_still = *use_memo((), |()| browser::prefers_stillness());
    let now = browser::now();

    let frame = Frame {
        width: size.width,
        height: size.height,
        grouping: props.grouping,
        shows_requests: props.shows_requests,
    };
    let earlier = memory.take();
    *memory.borrow_mut() = size
        .is_drawable()
        .then(|| show(earlier, &props.moment, frame, now));

    let showing = memory.borrow();
    let slide = showing
        .as_ref()
        .and_then(|showing| showing.slide(&props.clock, now))
        .filter(|_| !is_still);
    use_next_frame(showing.is_some() && (props.clock.is_running || slide.is_some()));

    let phase = if props.clock.is_running && !is_still {
        now / DOT_MILLIS
    } else {
        RESTING_PHASE
    };
    let picture = showing.as_ref().map(|showing| {
        let moving = showing
            .scene
            .foreground(props.clock.time(now), phase, slide);
        html! {
            <svg class="drawing" role="group" aria-label="The pods">
                { drawing::node(&export::definitions()) }
                { showing.backdrop.clone() }
                <g>{ for moving.iter().map(drawing::node) }</g>
            </svg>
        }
    });

    let pointer = Pointer {
        surface: surface.clone(),
        memory: memory.clone(),
    };
    let on_action = props.on_action.clone().unwrap_or_default();
    html! {
        <div class="stage" inert={props.on_action.is_none()} onkeydown={pointer.handler(&on_action, Pointer::key)}>
            <div
                class="surface"
                ref={surface}
                onpointerdown={pointer.handler(&on_action, Pointer::press)}
                onpointermove={pointer.handler(&on_action, Pointer::drag)}
                onclick={pointer.handler(&on_action, Pointer::click)}
            >
                { picture }
            </div>
        </div>
    }
}

fn show(earlier: Option<Showing>, moment: &Same<Moment>, frame: Frame, now: f64) -> Showing {
    let earlier = match earlier {
        Some(earlier) if earlier.moment == *moment && earlier.scene.frame == frame => {
            return earlier;
        }
        earlier => earlier,
    };
    let scene = Scene::new(&moment.story, &moment.machine.cluster, moment.step, frame);

    // Only a change within one run is motion. After an edit, the same number is another pod.
    let previous = earlier
        .filter(|earlier| {
            Rc::ptr_eq(&earlier.moment.story, &moment.story)
                && earlier.scene.frame.width == frame.width
        })
        .map(|earlier| earlier.scene);
    Showing {
        moment: moment.clone(),
        backdrop: drawing::node(&scene.backdrop),
        scene,
        previous,
        since: now,
    }
}

impl Showing {
    /// The scene that cards come from and how far they have got, until they arrive.
    fn slide(&self, clock: &Clock, now: f64) -> Option<(&Scene, f64)> {
        let progress = (now - self.since) / clock.slide_millis;
        self.previous
            .as_ref()
            .filter(|_| progress < 1.0)
            .map(|scene| (scene, progress))
    }
}

/// Turns presses on the drawing into actions.
#[derive(Clone)]
struct Pointer {
    surface: NodeRef,
    memory: Memory,
}

impl Pointer {
    fn handler<E: 'static>(
        &self,
        on_action: &Callback<Action>,
        react: fn(&Self, &E) -> Option<Action>,
    ) -> Callback<E> {
        let pointer = self.clone();
        let on_action = on_action.clone();
        Callback::from(move |event| {
            if let Some(action) = react(&pointer, &event) {
                on_action.emit(action);
            }
        })
    }

    fn in_scene<T>(
        &self,
        event: &MouseEvent,
        find: fn(&Scene, i32, i32) -> Option<T>,
    ) -> Option<T> {
        let Point { x, y } = drawing::point_in(&self.surface, event);
        find(&self.memory.borrow().as_ref()?.scene, x, y)
    }

    fn press(&self, event: &PointerEvent) -> Option<Action> {
        if self.in_scene(event, Scene::hit) == Some(Hit::Divider) {
            drawing::begin_drag(&self.surface, event);
        }
        None
    }

    fn drag(&self, event: &PointerEvent) -> Option<Action> {
        if !drawing::is_dragging(&self.surface, event) {
            return None;
        }
        self.in_scene(event, Scene::partition_at)
            .map(|partition| Action::Set(Setting::Partition(partition)))
    }

    fn click(&self, event: &MouseEvent) -> Option<Action> {
        self.in_scene(event, Scene::hit).map(Action::Pick)
    }

    fn key(&self, event: &KeyboardEvent) -> Option<Action> {
        if !["Enter", " "].contains(&event.key().as_str()) {
            return None;
        }
        let target = event.target()?.unchecked_into::<Element>();
        let id = |attribute| target.get_attribute(attribute)?.parse().ok();
        let hit = match id("data-pod") {
            Some(pod) => self.memory.borrow().as_ref()?.scene.hit_on_pod(PodId(pod)),
            None => id("data-node").map(|node| Hit::Node(NodeId(node))),
        }?;
        event.prevent_default();
        Some(Action::Pick(hit))
    }
}
