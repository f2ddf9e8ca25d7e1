//! Links, files, pictures and the embed's snippet. All hold the one text that the dialog shows.

use super::{course, storage};
use crate::insight::Story;
use crate::scenario::Scenario;
use crate::ui::app::Ui;
use crate::ui::browser;
use crate::ui::dom::{El, el};
use crate::ui::state::State;
use crate::view::{Moment, escaped, export};
use std::rc::Rc;

/// What leaves: the run on screen, which is the last good one if the text is broken.
fn outgoing(state: &State) -> Scenario {
    let written = &state.session.story().run().scenario;
    if state.choices.shares_as_written {
        (**written).clone()
    } else {
        written.shareable(&course::published(state))
    }
}

/// The page's address without its fragment, and the folder that it is in.
fn addresses() -> (String, String) {
    let href = browser::window().location().href().unwrap_or_default();
    let page = href.split(['#', '?']).next().unwrap_or_default();
    (
        page.to_owned(),
        page[..page.rfind('/').map_or(0, |at| at + 1)].to_owned(),
    )
}

/// A button that copies a text, and offers the text itself if the browser refuses.
pub fn copier(
    ui: &Ui,
    spec: &'static str,
    words: &str,
    text: impl Fn(&State) -> String + 'static,
) -> El {
    let handle = ui.handle.clone();
    let copy = move |_| {
        let handle = handle.clone();
        let text = handle.read(&text);
        wasm_bindgen_futures::spawn_local(async move {
            let is_copied = browser::copy(&text).await;
            handle.update(&|state| {
                state.notice = is_copied.then(|| (false, "Copied.".to_owned()));
                state.choices.uncopied = (!is_copied).then(|| text.clone());
            });
        });
    };
    el(spec)
        .set("type", "button")
        .text(words)
        .on(yew::virtual_dom::ListenerKind::onclick, Rc::new(copy))
}

fn copyable(ui: &Ui, label: &str, rows: usize, text: String) -> El {
    let area = el("textarea copyable")
        .label(label)
        .flag("readonly", true)
        .number("rows", rows)
        .value(Some(&text));
    el("div stack").with(area).with(el("div").with(copier(
        ui,
        "button primary",
        &format!("Copy the {}", label.to_ascii_lowercase()),
        move |_| text.clone(),
    )))
}

fn outgoing_story(state: &State) -> Rc<Story> {
    let analysis = state.session.story().analysis.rerun(outgoing(state));
    Rc::new(Story::new(Rc::new(analysis), state.session.focus()))
}

/// The exact text that will leave, and the switch that sends it as written.
fn preview(ui: &Ui, outgoing: &Scenario) -> El {
    let is_as_written = ui.state.choices.shares_as_written;
    let switch = ui
        .button("button chip", "Send it as written", |state| {
            state.choices.shares_as_written ^= true
        })
        .set("role", "switch")
        .state("aria-checked", is_as_written);
    let note = match is_as_written {
        true => el("p bad").text("Nothing is left out. Check that it holds no password."),
        false => el("p faint").text(
            "Only what the run depends on leaves: structure, names, labels, images and numbers. \
Your comments are dropped, and your other text gets a stand-in such as redacted-1.",
        ),
    };
    let stale = ui.state.session.stale.then(|| {
        el("p need")
            .text("Your text has an error, so this is the last version that worked. My work saves it as it is now.")
    });
    let text = el("textarea")
        .label("What leaves")
        .flag("readonly", true)
        .number("rows", 9);
    el("div stack")
        .with(
            el("div row")
                .with(el("h3 grow").text("What leaves"))
                .with(switch),
        )
        .with(note)
        .maybe(stale)
        .with(text.value(Some(&outgoing.to_text())))
}

pub fn share(ui: &Ui) -> El {
    let shared = outgoing(ui.state);
    let link = match storage::link(ui.state, &shared).to_fragment() {
        Ok(fragment) => copyable(ui, "Link", 2, format!("{}#{fragment}", addresses().0)),
        Err(cause) => el("p bad").text(&cause),
    };
    let saver = |words, name: &'static str, text: fn(&State) -> String| {
        ui.button("button", words, move |state| {
            _ = browser::download(name, &text(state))
        })
    };
    let files = el("div row wrap")
        .with(saver("Scenario file", "shared-scenario.yaml", |state| {
            outgoing(state).to_text()
        }))
        .with(copier(ui, "button", "Copy as a shell script", |state| {
            let shared = outgoing(state);
            shared.to_shell(shared != *state.session.story().run().scenario)
        }))
        .with(saver("Animated SVG", "rollout.svg", |state| {
            export::animation(&outgoing_story(state))
        }))
        .with(saver("This moment", "moment.svg", |state| {
            export::still(&Moment::at(
                outgoing_story(state),
                state.session.moment.step,
                None,
            ))
        }))
        .with(saver("The chart", "chart.svg", |state| {
            export::chart(&outgoing_story(state))
        }));
    el("div stack")
        .with(preview(ui, &shared))
        .with(el("h3").text("A link to this moment, which no server sees"))
        .with(link)
        .with(el("h3").text("Files and pictures"))
        .with(files)
}

pub fn embed(ui: &Ui) -> El {
    let (state, (_, base)) = (ui.state, addresses());
    let shared = outgoing(state);
    let step = state.session.moment.step;
    let attributes = if step == 0 || state.session.is_at_end() {
        " autoplay".to_owned()
    } else {
        format!(" step=\"{}\"", step + 1)
    };
    let frame = storage::link(state, &shared).to_fragment().ok().map(|fragment| {
let frame = format!("<iframe src=\"{}embed.html?step={}#{fragment}\" title=\"Rollout Playground\" width=\"100%\" height=\"640\"></iframe>", escaped(&base), step + 1);
el("div stack").with(el("h3").text("For sites that allow no scripts")).with(copyable(ui, "Iframe", 3, frame))
});
    el("div stack")
        .with(preview(ui, &shared))
        .with(el("h3").text("Paste this into any page"))
        .with(copyable(
            ui,
            "Snippet",
            5,
            export::snippet(&shared, &base, &attributes),
        ))
        .maybe(frame)
}
