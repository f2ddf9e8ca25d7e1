//! The frame of every dialog, and the one for help.

use super::{course, open, share, work};
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::ui::parts::workload;
use crate::ui::state::State;
use crate::view::stage::{STATES, icon};
use crate::view::{Rect, Shape};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Course,
    Work,
    Open,
    Share,
    Embed,
    Help,
    Fidelity,
}

const KEYS: [(&str, &str); 7] = [
    ("Space", "Play or pause"),
    ("← →, PageUp PageDown", "Step back or forward"),
    ("Home, End", "First or last step"),
    ("P", "Present, with large type"),
    ("Ctrl+Z, Ctrl+Shift+Z", "Undo or redo an edit"),
    ("Escape, then Tab", "Leave the editor"),
    ("?", "This help"),
];

pub fn dialog(ui: &Ui, dialog: Dialog) -> El {
    let (title, body) = match dialog {
        Dialog::Course => ("Lessons and examples", course::index(ui)),
        Dialog::Work => ("My work", work::my_work(ui)),
        Dialog::Open => ("Open your own YAML", open::open(ui)),
        Dialog::Share => ("Share this moment", share::share(ui)),
        Dialog::Embed => ("Embed it in your docs", share::embed(ui)),
        Dialog::Help => ("Keys, legend and terms", help()),
        Dialog::Fidelity => (
            "What is checked against Kubernetes",
            document(&ui.state.page.fidelity),
        ),
    };
    let head = el("div row")
        .with(el("h2 grow").text(title))
        .with(ui.button("button small", "Close", close));
    el("dialog")
        .key(title)
        .label(title)
        .with(head)
        .with(workload::notice(ui))
        .with(body)
}

pub fn close(state: &mut State) {
    state.page.dialog = None;
    state.page.work.renaming = None;
    state.choices.shares_as_written = false;
    state.choices.uncopied = None;
}

pub fn fidelity_link(ui: &Ui) -> El {
    let handle = ui.handle.clone();
    let open = move |event: web_sys::Event| {
        event.prevent_default();
        let handle = handle.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let text = crate::ui::browser::fetch_text("fidelity.md")
                .await
                .unwrap_or("fidelity.md could not be loaded.".to_owned());
            handle.update(&|state| {
                (state.page.fidelity, state.page.dialog) = (text.clone(), Some(Dialog::Fidelity))
            });
        });
    };
    let link = el("a link checked")
        .set("href", "fidelity.md")
        .text("Checked against Kubernetes 1.34");
    link.on(
        yew::virtual_dom::ListenerKind::onclick,
        std::rc::Rc::new(open),
    )
}

/// Markdown of headings, paragraphs and bullets only.
fn document(markdown: &str) -> El {
    let block = |text: &str| match (text.strip_prefix("## "), text.strip_prefix("- ")) {
        (Some(heading), _) => el("h3").text(heading),
        (_, Some(items)) => {
            el("ul bullets").all(items.split("\n- ").map(|item| el("li").prose(item)))
        }
        _ => el("p").prose(text),
    };
    el("div stack document").all(
        markdown
            .split("\n\n")
            .filter(|text| !text.starts_with("# "))
            .map(block),
    )
}

fn help() -> El {
    let list = |rows: &[(&str, &str)]| {
        el("dl pairs").all(
            rows.iter()
                .flat_map(|(term, meaning)| [el("dt").text(term), el("dd").text(meaning)]),
        )
    };
    let state = |(class, _, name, meaning): (&str, &str, &str, &str)| {
        let card = Shape::group(
            &format!("pod c0 {class}"),
            vec![
                Shape::rect("body", Rect::new(1, 1, 30, 22), 5),
                Shape::path("icon", icon(class)).set("transform", "translate(10 6)"),
            ],
        );
        el("li row")
            .with(
                el("svg drawing sample")
                    .state("aria-hidden", true)
                    .with(El::from(&card)),
            )
            .with(
                el("span")
                    .with(el("b").text(name))
                    .text(&format!(" {meaning}")),
            )
    };
    el("div help")
        .with(
            el("section")
                .with(el("h3").text("Keys"))
                .with(list(&KEYS))
                .with(el("h3").text("Pods"))
                .with(el("ul entries").all(STATES.map(state))),
        )
        .with(
            el("section")
                .with(el("h3").text("Terms"))
                .with(list(&crate::view::glossary::TERMS)),
        )
}
