//! The URL's fragment, and work kept in the browser.
//!
//! An example, a lesson or a link is never written over. The first edit starts a piece of work with its own
//! `#work=` address, so nothing that is opened later can destroy it.

use super::course;
use crate::api::Json;
use crate::api::SetKind;
use crate::api::json::object;
use crate::kubectl::FULL;
use crate::scenario::{Destination, Focus, Link, Scenario};
use crate::ui::app::Handle;
use crate::ui::browser;
use crate::ui::parts::lesson;
use crate::ui::state::State;
use crate::view::Session;
use serde_json::Value;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::Storage;

const WORK: &str = "rollout-playground.work.";
const DONE: &str = "rollout-playground.done.";
/// The piece of work that the bare address opens.
const LATEST: &str = "rollout-playground.latest";

#[derive(Default)]
pub struct Place {
    work: Option<String>,
    pub lesson: Option<String>,
    /// The scenario as it was opened or last saved.
    saved: Rc<Scenario>,
}

fn storage() -> Option<Storage> {
    browser::window().local_storage().ok()?
}

fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

fn set(key: &str, value: &str) -> bool {
    storage().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

pub fn is_done(lesson: &str) -> bool {
    get(&format!("{DONE}{lesson}")).is_some()
}

/// Ids and titles, the newest first.
pub fn all_work() -> Vec<(String, String)> {
    let keys = storage()
        .into_iter()
        .flat_map(|storage| (0..storage.length().unwrap_or(0)).filter_map(move |index| storage.key(index).ok()?));
    let entry = |key: String| {
        Some((
            key.strip_prefix(WORK)?.to_owned(),
            serde_json::from_str::<Value>(&get(&key)?).ok()?.owned("scenario.title"),
        ))
    };
    let mut all: Vec<_> = keys.filter_map(entry).collect();
    crate::model::sorted::sort_by(&mut all, |a, b| b.cmp(a));
    all
}

pub fn forget(id: &str) {
    storage().iter().for_each(|storage| _ = storage.remove_item(&format!("{WORK}{id}")));
}

/// What is on screen, for a link or for storage.
pub fn link(state: &State, scenario: &Scenario) -> Link {
    let (session, page) = (&state.session, &state.page);
    let view = object([
        ("step", session.moment.step.into()),
        ("time", session.elapsed().into()),
        ("focus", session.focus().map(|focus| vec![focus.kind.name(), &focus.namespace, &focus.name]).into()),
        ("view", page.view.into()),
        ("byNode", state.choices.by_node.into()),
        ("requests", state.choices.charts_requests.into()),
        ("panel", state.choices.panel.into()),
        ("variants", page.compare.variants.clone().into()),
        ("search", page.find.settings()),
        ("lesson", page.place.lesson.clone().into()),
        ("watched", state.progress.has_watched.into()),
    ]);
    Link { scenario: scenario.clone(), view }
}

pub fn show(state: &mut State, Link { scenario, view }: &Link) {
    let named = |kind| Focus::named(scenario, kind, view.text("focus[1]"), view.text("focus[2]"));
    state.open(Session::new(scenario.clone(), &FULL, SetKind::named(view.text("focus[0]")).map(named).as_ref()));
    state.choices.charts_requests = view.flag("requests");
    state.choices.panel = crate::ui::parts::panels::ALL.into_iter().find(|panel| *panel == view.text("panel"));
    lesson::begin(state);
    if view.has("step") {
        state.go_to(view.number("step") as usize);
        let time = state.session.story().run().origin + u64::from(view.number("time"));
        if state.session.story().step_at(time) == state.session.moment.step {
            state.session.seek(time);
        }
    }
    state.player.playing = !view.has("step") && state.lesson().is_none() && !browser::prefers_stillness();
    (state.choices.by_node, state.progress.has_watched) = (view.flag("byNode"), view.flag("watched"));
    let page = &mut state.page;
    (page.view, page.dialog, page.compare, page.find) =
        ((view.number("view") as usize).min(2), None, Default::default(), super::find::Search::with(&view["search"]));
    page.compare.variants = view.texts("variants").into_iter().take(crate::insight::variants::MOST).collect();
    page.place =
        Place { work: None, lesson: view["lesson"].as_str().map(str::to_owned), saved: state.session.scenario.clone() };
}

/// Opens a person's own scenario as a new piece of work.
pub fn adopt(state: &mut State, scenario: Scenario) {
    save(state);
    show(state, &Link { scenario, view: Value::Null });
    state.page.place.saved = Rc::default();
}

/// Opens whatever the address names.
pub fn navigate(handle: &Handle) {
    let fragment = browser::window().location().hash().unwrap_or_default();
    let parameter = |name: &str| {
        fragment
            .trim_start_matches('#')
            .split('&')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
            .map(str::to_owned)
    };
    handle.update(&save);
    if let Some(name) = parameter("lesson") {
        return course::open(handle, name, parameter("beat").and_then(|beat| beat.parse().ok()));
    }
    let stored = |id: &String| get(&format!("{WORK}{id}"));
    let work = parameter("work").or_else(|| get(LATEST).filter(|id| fragment.len() <= 1 && stored(id).is_some()));
    let example = || Link { scenario: course::example(&parameter("example").unwrap_or_default()), view: Value::Null };
    let link = match &work {
        Some(id) => stored(id)
            .ok_or(
                "That work is kept in another browser, or was deleted. To send work to someone, use Share.".to_owned(),
            )
            .and_then(|json| Link::from_json(&json)),
        None => Link::from_fragment(&fragment).unwrap_or_else(|| Ok(example())),
    };
    handle.update(&|state| match &link {
        Ok(link) => {
            show(state, link);
            state.page.place.work.clone_from(&work);
        }
        Err(cause) => {
            show(state, &example());
            state.fail(cause.clone());
        }
    });
}

/// Saves after each edit, and notes a finished lesson.
pub fn keep(state: &mut State) {
    let is_finished = state.progress.solved
        || state.progress.has_watched && state.lesson().is_some_and(|lesson| !lesson.0.has("challenge"));
    if let Some(name) = state.page.place.lesson.as_ref().filter(|name| is_finished && !is_done(name)) {
        set(&format!("{DONE}{name}"), "1");
    }
    let place = &mut state.page.place;
    if Rc::ptr_eq(&place.saved, &state.session.scenario) || *state.session.scenario == Scenario::default() {
        return;
    }
    place.saved = state.session.scenario.clone();
    if place.work.is_none() {
        let (id, window) = ((js_sys::Date::now() as u64).to_string(), browser::window());
        let (address, is_bare) = (format!("#work={id}"), window.location().hash().unwrap_or_default().is_empty());
        _ = window.history().and_then(|history| match is_bare && get(LATEST).is_none() {
            true => history.replace_state_with_url(&JsValue::NULL, "", Some(&address)),
            false => history.push_state_with_url(&JsValue::NULL, "", Some(&address)),
        });
        place.work = Some(id);
    }
    save(state);
}

pub fn save(state: &mut State) {
    let Some(id) = state.page.place.work.clone() else { return };
    let json = link(state, &state.session.scenario).to_json(Destination::Storage);

    if !set(&format!("{WORK}{id}"), &json) {
        state.fail(
            "This browser won't keep your work, as its storage is full or turned off. Use Share to save it as a file."
                .to_owned(),
        );
    } else if state.lesson().is_none() {
        set(LATEST, &id);
    }
}
