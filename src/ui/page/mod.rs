//! The full page: its three views, its dialogs, and the work that it keeps in the browser.

mod compare;
mod course;
mod dialogs;
mod find;
mod open;
mod share;
mod storage;
mod watch;

use super::app::{self, Handle, Hooks, Timer, Ui};
use super::browser;
use super::dom::{El, el};
use super::parts::{lesson, workload};
use super::state::State;
use crate::kubectl::FULL;
use crate::scenario::Scenario;
use crate::view::Session;
use dialogs::Dialog;
use gloo_events::{EventListener, EventListenerOptions};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, KeyboardEvent};

const VIEWS: [&str; 3] = ["Watch", "Compare", "Find settings"];

#[derive(Default)]
pub struct Page {
    /// An index into `VIEWS`.
    view: usize,
    dialog: Option<Dialog>,
    presenting: bool,
    /// `docs/fidelity.md`, once it has been asked for.
    fidelity: String,
    compare: compare::Comparison,
    find: find::Search,
    open: open::Import,
    place: storage::Place,
}

pub fn start(root: Element) {
    browser::rescue_on_panic();
    let hooks = Hooks { render: Box::new(render), settle: Box::new(settle), timer, rendered };
    let handle = Handle::new(State::new(Session::new(Scenario::default(), &FULL, None)), hooks);
    storage::navigate(&handle);
    handle.mount(root);
    let listen = |name: &'static str, react: fn(&Handle, &web_sys::Event)| {
        let handle = handle.clone();
        EventListener::new_with_options(
            &browser::window(),
            name,
            EventListenerOptions::enable_prevent_default(),
            move |event| react(&handle, event),
        )
        .forget();
    };
    listen("popstate", |handle, _| storage::navigate(handle));
    listen("pagehide", |handle, _| handle.update(&storage::save));
    listen("keydown", |handle, event| key(handle, event.unchecked_ref()));
    listen("dragover", |_, event| event.prevent_default());
    listen("drop", open::dropped);
    listen("visibilitychange", |handle, _| {
        handle.update(&|state| {
            state.player.off_screen = browser::window().document().is_some_and(|document| document.hidden())
        })
    });
}

fn key(handle: &Handle, event: &KeyboardEvent) {
    let is_typing = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok())
        .is_none_or(|target| target.matches("textarea, select, input:not([type=range])").unwrap_or(false));
    let (is_watching, has_modifier) = (handle.read(|state| state.page.view == 0), event.ctrl_key() || event.meta_key());
    match event.key().as_str() {
        _ if is_watching && app::playback_key(handle, event) || is_typing || event.alt_key() => {}
        "z" | "Z" if has_modifier => handle.update(&|state| state.session.undo(event.shift_key())),
        _ if has_modifier => {}
        "?" => handle.update(&|state| state.page.dialog = Some(Dialog::Help)),
        "p" => handle.update(&|state| (state.page.presenting, state.page.view) = (!state.page.presenting, 0)),
        "Escape" => handle.update(&|state| state.page.presenting &= state.page.dialog.is_some()),
        _ => {}
    }
}

fn settle(state: &mut State) {
    state.terminal.follow(&state.session);
    lesson::judge(state);
    storage::keep(state);
    match state.page.view {
        1 => compare::refresh(state),
        2 => find::refresh(state),
        _ => {}
    }
}

fn timer(state: &State) -> Timer {
    match state.page.view {
        1 => compare::timer(state),
        2 => find::timer(state),
        _ => app::playback(state),
    }
}

fn rendered(root: &Element) {
    browser::reveal(root);
    browser::each(root, "dialog:not([open])", &|dialog| _ = dialog.unchecked_into::<HtmlDialogElement>().show_modal());
    browser::each(root, "[data-focus]:not([data-focused])", &|input| {
        _ = (input.set_attribute("data-focused", ""), input.focus());
        input.unchecked_into::<web_sys::HtmlInputElement>().select();
    });
}

fn opener(ui: &Ui, spec: &'static str, words: &str, dialog: Dialog) -> El {
    ui.button(spec, words, move |state| state.page.dialog = Some(dialog)).set("aria-haspopup", "dialog")
}

fn header(ui: &Ui) -> El {
    let (state, page) = (ui.state, &ui.state.page);
    let course = if state.lesson().is_some() {
        format!("Lesson: {}", state.session.scenario.title)
    } else {
        "Lessons and examples".to_owned()
    };
    let views = ui.choice("div segmented", "View", &VIEWS, Some(page.view), |state, view| {
        (state.page.view, state.player.playing) = (view, false)
    });
    let present = ui.button("button", if page.presenting { "Stop presenting" } else { "Present" }, |state| {
        (state.page.presenting, state.page.view) = (!state.page.presenting, 0)
    });
    let tools = el("div row wrap tools")
        .with(dialogs::fidelity_link(ui))
        .with(opener(ui, "button", "Open YAML", Dialog::Open))
        .with(present.class("present"))
        .with(opener(ui, "button square", "?", Dialog::Help).label("Keys, legend and terms"))
        .with(opener(ui, "button", "Embed", Dialog::Embed))
        .with(opener(ui, "button primary", "Share", Dialog::Share));
    el("header")
        .with(el("div row").with(el("h1").text("Rollout Playground")).with(opener(
            ui,
            "button course",
            &course,
            Dialog::Course,
        )))
        .with(views)
        .with(tools)
}

fn render(ui: &Ui) -> El {
    let page = &ui.state.page;
    let body = match page.view {
        1 => compare::compare(ui),
        2 => find::find(ui),
        _ => watch::watch(ui),
    };
    let handle = ui.handle.clone();
    let dialog = page.dialog.map(|dialog| {
        dialogs::dialog(ui, dialog).on(
            yew::virtual_dom::ListenerKind::oncancel,
            Rc::new(move |_| handle.update(&|state| state.page.dialog = None)),
        )
    });
    el("div rollout page")
        .class_if(page.presenting, "presenting")
        .with(header(ui))
        .with(body.key(VIEWS[page.view]))
        .maybe(dialog)
        .maybe(page.dialog.is_none().then(|| workload::notice(ui)))
}
