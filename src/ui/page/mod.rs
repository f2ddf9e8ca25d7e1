//! The full page. This file joins its state to the browser's events, and carries out what the reducer asks for.

mod compare;
mod dialogs;
mod files;
mod find;
mod header;
mod host;
mod layout;
mod watch;

use super::root::{Model, Store};
use super::{browser, keys};
use crate::view::page::{Dialog, Effect, Page, PageAction};
use crate::view::state::{Action, Playback, Timer};
use crate::view::work::Screen;
use gloo_events::{EventListener, EventListenerOptions};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event, KeyboardEvent};
use yew::{Callback, Html};

pub fn start(root: Element) {
    browser::rescue_on_panic();
    let store = Store::new(Page::new(Rc::new(host::Browser)));
    store.send(PageAction::Navigate);
    store.mount(root);

    let listen = |name: &'static str, react: fn(&Store<Page>, &Event)| {
        let store = store.clone();
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&browser::window(), name, options, move |event| {
            react(&store, event)
        })
        .forget();
    };
    listen("popstate", |store, _| store.send(PageAction::Navigate));
    listen("beforeunload", |_, _| browser::commit_typing());
    listen("pagehide", |store, _| store.send(PageAction::Leave));
    listen("storage", |store, _| store.send(PageAction::StoreChanged));
    // A page in the back-forward cache hears no storage events.
    listen("pageshow", |store, _| store.send(PageAction::StoreChanged));
    listen("keydown", |store, event| key(store, event.unchecked_ref()));
    listen("dragover", |_, event| event.prevent_default());
    listen("drop", |store, event| {
        let store = store.clone();
        files::dropped(
            event.unchecked_ref(),
            Callback::from(move |action| store.send(action)),
        );
    });
    listen("visibilitychange", |store, _| {
        let is_hidden = browser::window()
            .document()
            .is_some_and(|document| document.hidden());
        store.send(Action::from(Playback::SetVisible(!is_hidden)).into());
    });
}

fn key(store: &Store<Page>, event: &KeyboardEvent) {
    let is_watching = store.read(|page| page.screen == Screen::Watch);
    if let Some(playback) = keys::playback(event).filter(|_| is_watching) {
        event.prevent_default();
        return store.send(Action::from(playback).into());
    }
    if event.alt_key() || keys::is_within(event, "textarea, select, input:not([type=range])") {
        return;
    }

    let has_modifier = event.ctrl_key() || event.meta_key();
    store.send(match event.key().as_str() {
        "z" | "Z" if has_modifier && event.shift_key() => Action::Redo.into(),
        "z" | "Z" if has_modifier => Action::Undo.into(),
        _ if has_modifier => return,
        "?" => PageAction::OpenDialog(Dialog::Help),
        "p" | "P" => PageAction::TogglePresenting,
        "Escape" => PageAction::StopPresenting,
        _ => return,
    });
}

impl Model for Page {
    type Action = PageAction;

    fn reduce(&mut self, action: PageAction, now: f64, store: &Store<Self>) {
        for effect in Page::reduce(self, action, now) {
            carry_out(effect, store.clone());
        }
    }

    fn timer(&self) -> Option<Timer<PageAction>> {
        Page::timer(self)
    }

    fn view(&self, on_action: &Callback<PageAction>) -> Html {
        layout::layout(self, on_action)
    }
}

fn carry_out(effect: Effect, store: Store<Page>) {
    match effect {
        Effect::FetchLesson(name) => spawn_local(async move {
            let text = browser::fetch_text(&format!("lessons/{name}.yaml")).await;
            store.send(PageAction::LessonArrived { name, text });
        }),
        Effect::FetchFidelity => spawn_local(async move {
            store.send(PageAction::FidelityArrived(
                browser::fetch_text("fidelity.md").await,
            ));
        }),
        Effect::Copy(text) => spawn_local(async move {
            let is_copied = browser::copy(&text).await;
            store.send(if is_copied {
                PageAction::Copied
            } else {
                PageAction::CopyRefused(text)
            });
        }),
        Effect::Download { name, text } => {
            if browser::download(name, &text).is_none() {
                store.send(PageAction::DownloadRefused);
            }
        }
    }
}
