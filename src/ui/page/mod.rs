//! The full page: its three views, its dialogs, and the work that it keeps in the browser.

mod compare;
mod course;
mod dialogs;
mod find;
mod open;
mod share;
mod storage;
mod watch;
mod work;

use super::app::{self, Handle, Hooks, Timer, Ui};
use super::browser;
use super::dom::{El, el};
use super::parts::{lesson, workload};
use super::state::State;
use crate::kubectl::FULL;
use crate::scenario::Scenario;
use crate::view::Session;
use crate::view::work::{Keeper, Screen};
use dialogs::Dialog;
use gloo_events::{EventListener, EventListenerOptions};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, KeyboardEvent};

#[derive(Default)]
pub struct Page {
    screen: Screen,
    dialog: Option<Dialog>,
    presenting: bool,
    /// `docs/fidelity.md`, once it has been asked for.
    fidelity: String,
    compare: compare::Comparison,
    find: find::Search,
    open: open::Import,
    work: work::MyWork,
    keeper: Keeper,
    /// The name of the lesson that the scenario came from.
    lesson: Option<String>,
    /// The lesson that was fetched last, as it is published.
    fetched: Option<Rc<Scenario>>,
}

pub fn start(root: Element) {
    browser::rescue_on_panic();
    let hooks = Hooks {
        render: Box::new(render),
        settle: Box::new(settle),
        timer,
        rendered,
    };
    let mut state = State::new(Session::new(Scenario::default(), &FULL, None));
    state.page.keeper = storage::new_keeper();
    let handle = Handle::new(state, hooks);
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
    listen("pagehide", |handle, _| handle.update(&storage::leave));
    listen("storage", |handle, _| handle.update(&storage::follow));
    // A page in the back-forward cache hears no storage events.
    listen("pageshow", |handle, _| handle.update(&storage::follow));
    listen("keydown", |handle, event| {
        key(handle, event.unchecked_ref())
    });
    listen("dragover", |_, event| event.prevent_default());
    listen("drop", open::dropped);
    listen("visibilitychange", |handle, _| {
        handle.update(&|state| {
            state.player.off_screen = browser::window()
                .document()
                .is_some_and(|document| document.hidden())
        })
    });
}

fn key(handle: &Handle, event: &KeyboardEvent) {
    let is_typing = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok())
        .is_none_or(|target| {
            target
                .matches("textarea, select, input:not([type=range])")
                .unwrap_or(false)
        });
    let is_watching = handle.read(|state| state.page.screen == Screen::Watch);
    let has_modifier = event.ctrl_key() || event.meta_key();
    match event.key().as_str() {
        _ if is_watching && app::playback_key(handle, event) || is_typing || event.alt_key() => {}
        "z" | "Z" if has_modifier => handle.update(&|state| state.session.undo(event.shift_key())),
        _ if has_modifier => {}
        "?" => handle.update(&|state| state.page.dialog = Some(Dialog::Help)),
        "p" => handle.update(&toggle_presenting),
        "Escape" => handle.update(&|state| state.page.presenting &= state.page.dialog.is_some()),
        _ => {}
    }
}

fn toggle_presenting(state: &mut State) {
    state.page.presenting = !state.page.presenting;
    state.page.screen = Screen::Watch;
}

fn settle(state: &mut State) {
    state.terminal.follow(&state.session);
    lesson::judge(state);
    storage::keep(state);
    match state.page.screen {
        Screen::Compare => compare::refresh(state),
        Screen::Find => find::refresh(state),
        Screen::Watch => {}
    }
}

fn timer(state: &State) -> Timer {
    match state.page.screen {
        Screen::Compare => compare::timer(state),
        Screen::Find => find::timer(state),
        Screen::Watch => app::playback(state),
    }
}

fn rendered(root: &Element) {
    browser::reveal(root);
    browser::each(root, "dialog:not([open])", &|dialog| {
        _ = dialog.unchecked_into::<HtmlDialogElement>().show_modal()
    });
    browser::each(root, "[data-focus]:not([data-focused])", &|input| {
        _ = (input.set_attribute("data-focused", ""), input.focus());
        input.unchecked_into::<web_sys::HtmlInputElement>().select();
    });
}

fn opener(ui: &Ui, spec: &'static str, words: &str, dialog: Dialog) -> El {
    ui.button(spec, words, move |state| state.page.dialog = Some(dialog))
        .set("aria-haspopup", "dialog")
}

fn header(ui: &Ui) -> El {
    let (state, page) = (ui.state, &ui.state.page);
    let course = if state.lesson().is_some() {
        format!("Lesson: {}", state.session.scenario.title)
    } else {
        "Lessons and examples".to_owned()
    };
    let views = ui.choice(
        "div segmented",
        "View",
        &Screen::ALL.map(Screen::title),
        Some(page.screen.into()),
        |state, index| {
            state.page.screen = index.into();
            state.player.playing = false;
        },
    );
    let present = ui.button(
        "button",
        if page.presenting {
            "Stop presenting"
        } else {
            "Present"
        },
        toggle_presenting,
    );
    let tools = el("div row wrap tools")
        .with(dialogs::fidelity_link(ui))
        .with(opener(ui, "button", "My work", Dialog::Work))
        .with(opener(ui, "button", "Open YAML", Dialog::Open))
        .with(present.class("present"))
        .with(opener(ui, "button square", "?", Dialog::Help).label("Keys, legend and terms"))
        .with(opener(ui, "button", "Embed", Dialog::Embed))
        .with(opener(ui, "button primary", "Share", Dialog::Share));
    el("header")
        .with(
            el("div row")
                .with(el("h1").text("Rollout Playground"))
                .with(opener(ui, "button course", &course, Dialog::Course)),
        )
        .with(views)
        .with(tools)
}

fn render(ui: &Ui) -> El {
    let page = &ui.state.page;
    let body = match page.screen {
        Screen::Compare => compare::compare(ui),
        Screen::Find => find::find(ui),
        Screen::Watch => watch::watch(ui),
    };
    let handle = ui.handle.clone();
    let dialog = page.dialog.map(|dialog| {
        dialogs::dialog(ui, dialog).on(
            yew::virtual_dom::ListenerKind::oncancel,
            Rc::new(move |_| handle.update(&dialogs::close)),
        )
    });
    el("div rollout page")
        .class_if(page.presenting, "presenting")
        .with(header(ui))
        .with(work::news(ui))
        .with(body.key(page.screen.title()))
        .maybe(dialog)
        .maybe(page.dialog.is_none().then(|| workload::notice(ui)))
}
