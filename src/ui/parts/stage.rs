//! The stage: a scene that slides from one step to the next.

use crate::api::Amount;
use crate::model::{NodeId, PodId};
use crate::scenario::{Edit, Knob};
use crate::ui::app::Ui;
use crate::ui::browser;
use crate::ui::dom::{El, el};
use crate::ui::player::Clock;
use crate::ui::state::State;
use crate::ui::surface::{Memory, Painter, surface};
use crate::view::stage::{Frame, Hit, Scene};
use crate::view::{Moment, export};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};
use yew::virtual_dom::ListenerKind;

/// Cards that are clicked while outdated are deleted; any other is selected.
pub fn stage(ui: &Ui, traffic: bool) -> El {
    let (state, handle) = (ui.state, ui.handle.clone());
    let paint = painter(
        state.session.moment.clone(),
        state.player.clock(&state.session),
        state.choices.by_node,
        traffic,
    );
    let pointer = Rc::new(
        move |memory: &mut Memory, event: &web_sys::PointerEvent, (x, y): (i32, i32)| {
            let Some((_, scene)) = &memory.scene else {
                return;
            };
            memory.dragging |=
                event.type_() == "pointerdown" && closest(event, ".divider").is_some();
            if let Some(partition) = scene
                .partition_at(x, y)
                .filter(|_| memory.dragging && event.type_() == "pointermove")
            {
                handle.update(&|state| {
                    state.edit(
                        &[Edit::Turn(Knob::Partition, Amount::Pods(partition))],
                        "partition",
                    )
                });
            } else if let Some(hit) = scene
                .hit(x, y)
                .filter(|_| event.type_() == "click" && closest(event, ".divider").is_none())
            {
                handle.update(&|state| pick(state, hit, closest(event, ".outdated").is_some()));
            }
        },
    );
    ui.on(
        el("div stage").with(surface(paint, pointer)),
        ListenerKind::onkeydown,
        |state, event| {
            let number = |name| {
                closest(event, &format!("[{name}]"))?
                    .get_attribute(name)?
                    .parse()
                    .ok()
            };
            let hit = number("data-pod")
                .map(|id| Hit::Pod(PodId(id)))
                .or(number("data-node").map(|id| Hit::Node(NodeId(id))));
            if let Some(hit) = hit.filter(|_| {
                ["Enter", " "].contains(&event.unchecked_ref::<KeyboardEvent>().key().as_str())
            }) {
                event.prevent_default();
                pick(state, hit, closest(event, ".outdated").is_some());
            }
        },
    )
}

fn closest(event: &Event, selector: &str) -> Option<Element> {
    event
        .target()?
        .unchecked_into::<Element>()
        .closest(selector)
        .ok()?
}

fn pick(state: &mut State, hit: Hit, is_outdated: bool) {
    match hit {
        Hit::Pod(pod) if pod.index() >= state.session.cluster().pods.len() => {}
        Hit::Pod(pod) if is_outdated => state.act(&state.session.cluster().pod_command(
            "kubectl delete pod",
            pod,
            " --wait=false",
        )),
        _ => state.choices.selected = Some(hit),
    }
}

pub fn painter(moment: Rc<Moment>, clock: Clock, by_node: bool, traffic: bool) -> Painter {
    let is_still = browser::prefers_stillness();
    Rc::new(move |memory: &mut Memory, now| {
        let frame = Frame {
            width: memory.size.0,
            height: memory.size.1,
            by_node,
            traffic,
        };
        if memory
            .scene
            .as_ref()
            .is_none_or(|(shown, scene)| !Rc::ptr_eq(shown, &moment) || scene.frame != frame)
        {
            let scene = Scene::new(&moment.story, &moment.machine.cluster, moment.step, frame);
            memory.still.1 = El::from(&scene.backdrop).into();
            // Only a change within one run is motion; after an edit, the same number is another pod.
            let is_motion = |(shown, old): &(Rc<Moment>, Scene)| {
                Rc::ptr_eq(&shown.story, &moment.story)
                    && old.frame.width == frame.width
                    && !is_still
            };
            memory.previous = memory
                .scene
                .replace((moment.clone(), scene))
                .filter(is_motion)
                .map(|(_, old)| (old, now));
        }
        memory
            .previous
            .take_if(|(_, since)| now - *since >= clock.slide);
        let motion = memory
            .previous
            .as_ref()
            .map(|(scene, since)| (scene, (now - since) / clock.slide));
        let phase = if clock.running && !is_still {
            now / 1100.0
        } else {
            0.3
        };
        let moving = memory
            .scene
            .iter()
            .flat_map(|(_, scene)| scene.foreground(clock.time(now), phase, motion))
            .map(|shape| {
                let key = shape
                    .attributes
                    .iter()
                    .find(|(name, _)| *name == "data-pod")
                    .map_or("requests", |(_, pod)| pod);
                El::from(&shape).key(key)
            });
        let drawing = el("svg drawing")
            .set("role", "group")
            .label("The pods")
            .with(El::from(&export::definitions()))
            .with(memory.still.1.clone());
        (
            drawing.with(el("g").all(moving)),
            clock.running || motion.is_some(),
        )
    })
}
