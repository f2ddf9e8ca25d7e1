//! My work: the pieces that this browser keeps.

use crate::ui::browser;
use crate::ui::components::inputs::{button, value_of};
use crate::ui::components::sends;
use crate::ui::hooks::use_initial_focus;
use crate::view::page::{PageAction, Shelf, WorkAction};
use crate::view::work::{Address, Entry};
use wasm_bindgen::JsValue;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct MyWorkProps {
    pub shelf: Shelf,
    pub on_action: Callback<PageAction>,
}

#[component]
pub fn MyWork(MyWorkProps { shelf, on_action }: &MyWorkProps) -> Html {
    let row = |entry: &Entry| {
        if shelf.renaming.as_ref() == Some(&entry.id) {
            html! { <li key={entry.id.clone()}><RenameForm entry={entry.clone()} {on_action} /></li> }
        } else {
            piece(entry, shelf, on_action)
        }
    };

    html! {
        <div class="stack">
            <p class="faint">{ "Every edit is kept in this browser, and nowhere else." }</p>
            if shelf.entries.is_empty() {
                <p>{ "Nothing yet. Edit an example, or open your own YAML, and it appears here." }</p>
            } else {
                <ul class="entries pieces">{ for shelf.entries.iter().map(row) }</ul>
            }
            <div class="row wrap">
                { button("primary", "Save the scenario", sends(on_action, WorkAction::SaveFile)) }
                <span class="faint">
                    { "The file holds exactly what the editor shows, with nothing left out. To pass it on, use Share." }
                </span>
            </div>
        </div>
    }
}

fn piece(entry: &Entry, shelf: &Shelf, on_action: &Callback<PageAction>) -> Html {
    let rename = sends(on_action, WorkAction::StartRenaming(entry.id.clone()));
    let delete = {
        let entry = entry.clone();
        let on_action = on_action.clone();
        move |_| {
            let question = format!("Delete “{}”? This can't be undone.", entry.name);
            if browser::window()
                .confirm_with_message(&question)
                .unwrap_or(false)
            {
                on_action.emit(WorkAction::Delete(entry.id.clone()).into());
            }
        }
    };

    html! {
        <li key={entry.id.clone()} class="piece">
            <span class="name">
                if shelf.open.as_ref() == Some(&entry.id) {
                    <b>{ &entry.name }</b>{ " " }<span class="tag info">{ "open" }</span>
                } else {
                    <a href={Address::of_work(&entry.id)}>{ &entry.name }</a>
                }
            </span>
            <time class="faint">{ format!("Edited {}", local_date(entry.edited)) }</time>
            <button type="button" class="small" aria-label={format!("Rename {}", entry.name)} onclick={rename}>{ "Rename" }</button>
            <button type="button" class="small" aria-label={format!("Delete {}", entry.name)} onclick={delete}>{ "Delete" }</button>
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct RenameFormProps {
    entry: Entry,
    on_action: Callback<PageAction>,
}

#[component]
fn RenameForm(RenameFormProps { entry, on_action }: &RenameFormProps) -> Html {
    let input = use_initial_focus();
    let name = use_state(|| entry.name.clone());
    let oninput = {
        let name = name.clone();
        move |event: InputEvent| name.set(value_of(&event))
    };
    let onsubmit = {
        let rename = WorkAction::Rename {
            id: entry.id.clone(),
            name: (*name).clone(),
        };
        on_action.reform(move |event: SubmitEvent| {
            event.prevent_default();
            rename.clone().into()
        })
    };

    html! {
        <form class="row" {onsubmit}>
            <input class="field grow" ref={input} aria-label="Name" maxlength="100" value={(*name).clone()} {oninput} />
            <button class="primary small">{ "Rename" }</button>
            { button("small", "Cancel", sends(on_action, WorkAction::StopRenaming)) }
        </form>
    }
}

/// A date and a time of day, as the person's locale writes them.
fn local_date(millis: u64) -> String {
    let style = js_sys::JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#)
        .unwrap_or(JsValue::UNDEFINED);
    js_sys::Date::new(&(millis as f64).into())
        .to_locale_string("default", &style)
        .into()
}
