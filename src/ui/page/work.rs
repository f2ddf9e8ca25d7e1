//! My work: the pieces that this browser keeps, and news of the open one.

use super::storage::{self, LIBRARY};
use crate::ui::app::Ui;
use crate::ui::browser;
use crate::ui::dom::{El, el};
use crate::ui::state::State;
use crate::view::work::{Address, Entry};
use wasm_bindgen::JsValue;
use yew::virtual_dom::ListenerKind;

#[derive(Default)]
pub struct MyWork {
    /// Stays until it is dismissed, unlike a notice, which the next keystroke clears.
    pub news: Option<News>,
    /// The entry that is being renamed, with its name as typed so far.
    pub renaming: Option<Entry>,
}

/// Something that happened to the open piece.
pub enum News {
    Forked { name: String },
    Deleted,
}

/// The bar under the header.
pub fn news(ui: &Ui) -> El {
    let bar = ui.state.page.work.news.as_ref().map(|news| {
        let text = match news {
            News::Forked { name } => format!(
                "Another tab changed this work at the same time. Both versions are in My work, and this one is “{name}”."
            ),
            News::Deleted => "This work was deleted. If you edit it, it is kept as a new piece.".to_owned(),
        };
        let dismiss = ui.button("button small", "Got it", |state| state.page.work.news = None);
        el("p row").with(el("span grow").text(&text)).with(dismiss)
    });
    el("div news").set("aria-live", "polite").maybe(bar)
}

/// The body of the dialog.
pub fn my_work(ui: &Ui) -> El {
    let entries = LIBRARY.entries();
    let row = |entry: &Entry| match &ui.state.page.work.renaming {
        Some(renaming) if renaming.id == entry.id => {
            el("li").key(&entry.id).with(rename_form(ui, renaming))
        }
        _ => piece(ui, entry).key(&entry.id),
    };
    let list = if entries.is_empty() {
        el("p").text("Nothing yet. Edit an example, or open your own YAML, and it appears here.")
    } else {
        el("ul entries pieces").all(entries.iter().map(row))
    };

    let save = ui.button("button primary", "Save the scenario", |state| {
        if browser::download("scenario.yaml", &state.session.scenario.to_text()).is_none() {
            state.fail("This browser would not save the file.".to_owned());
        }
    });
    let warning = "The file holds exactly what the editor shows, with nothing left out. To pass it on, use Share.";

    el("div stack")
        .with(el("p faint").text("Every edit is kept in this browser, and nowhere else."))
        .with(list)
        .with(
            el("div row wrap")
                .with(save)
                .with(el("span faint").text(warning)),
        )
}

fn piece(ui: &Ui, entry: &Entry) -> El {
    let name = if ui.state.page.keeper.open_id() == Some(&entry.id) {
        el("span name")
            .with(el("b").text(&entry.name))
            .text(" ")
            .with(el("span tag info").text("open"))
    } else {
        el("span name").with(
            el("a")
                .set("href", &Address::of_work(&entry.id))
                .text(&entry.name),
        )
    };

    let rename = ui.button("button small", "Rename", {
        let entry = entry.clone();
        move |state| state.page.work.renaming = Some(entry.clone())
    });
    let delete = ui.button("button small", "Delete", {
        let entry = entry.clone();
        move |state| delete(state, &entry)
    });

    el("li piece")
        .with(name)
        .with(el("time faint").text(&format!("Edited {}", local_date(entry.edited))))
        .with(rename.label(&format!("Rename {}", entry.name)))
        .with(delete.label(&format!("Delete {}", entry.name)))
}

fn rename_form(ui: &Ui, renaming: &Entry) -> El {
    let input = el("input field grow")
        .label("Name")
        .number("maxlength", 100)
        .flag("data-focus", true);
    let input = ui.input(input.value(Some(&renaming.name)), |state, name| {
        if let Some(renaming) = &mut state.page.work.renaming {
            renaming.name = name;
        }
    });
    let form = el("form row")
        .with(input)
        .with(el("button primary small").text("Rename"))
        .with(ui.button("button small", "Cancel", stop_renaming));

    ui.on(form, ListenerKind::onsubmit, |state, event| {
        event.prevent_default();
        let Some(renaming) = &state.page.work.renaming else {
            return;
        };
        match LIBRARY.rename(&renaming.id, &renaming.name) {
            Ok(()) => stop_renaming(state),
            Err(error) => state.fail(error.to_string()),
        }
    })
}

fn stop_renaming(state: &mut State) {
    state.page.work.renaming = None;
    state.notice = None;
}

fn delete(state: &mut State, entry: &Entry) {
    let question = format!("Delete “{}”? This can't be undone.", entry.name);
    if browser::window()
        .confirm_with_message(&question)
        .unwrap_or(false)
    {
        LIBRARY.delete(&entry.id);
        storage::follow(state);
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
