//! Links, files, pictures and the embed's snippet. All go through the same redaction.

use super::storage;
use crate::insight::Story;
use crate::scenario::{Destination, Scenario};
use crate::ui::app::Ui;
use crate::ui::browser;
use crate::ui::dom::{El, el};
use crate::ui::state::State;
use crate::view::{Moment, escaped, export};
use std::rc::Rc;

/// The run on screen, which is the last good one if the text is broken.
fn scenario(state: &State) -> &Scenario {
    &state.session.story().run().scenario
}

/// The page's address without its fragment, and the folder that it is in.
fn addresses() -> (String, String) {
    let href = browser::window().location().href().unwrap_or_default();
    let page = href.split(['#', '?']).next().unwrap_or_default();
    (page.to_owned(), page[..page.rfind('/').map_or(0, |at| at + 1)].to_owned())
}

pub fn copier(ui: &Ui, spec: &'static str, words: &str, text: impl Fn(&State) -> String + 'static) -> El {
    ui.button(spec, words, move |state| match browser::copy(&text(state)) {
        true => state.notice = Some((false, "Copied.".to_owned())),
        false => state.fail("This page may not use the clipboard. Select the text and copy it.".to_owned()),
    })
}

fn copyable(ui: &Ui, label: &str, rows: usize, text: String) -> El {
    let area = el("textarea copyable").label(label).flag("readonly", true).number("rows", rows).value(Some(&text));
    el("div stack").with(area).with(el("div").with(copier(
        ui,
        "button primary",
        &format!("Copy the {}", label.to_ascii_lowercase()),
        move |_| text.clone(),
    )))
}

fn redacted_story(state: &State) -> Rc<Story> {
    let analysis = state.session.story().analysis.rerun(scenario(state).redacted(Destination::Elsewhere));
    Rc::new(Story::new(Rc::new(analysis), state.session.focus()))
}

pub fn share(ui: &Ui) -> El {
    let link = match storage::link(ui.state, &scenario(ui.state).shareable(&[])).to_fragment() {
        Ok(fragment) => copyable(ui, "Link", 3, format!("{}#{fragment}", addresses().0)),
        Err(cause) => el("p bad").text(&cause),
    };
    let saver = |words, name: &'static str, text: fn(&State) -> String| {
        ui.button("button", words, move |state| _ = browser::download(name, &text(state)))
    };
    let files = el("div row wrap")
        .with(saver("Save the scenario", "scenario.yaml", |state| {
            state.session.scenario.redacted(Destination::Elsewhere).to_text()
        }))
        .with(copier(ui, "button", "Copy as a shell script", |state| {
            let shared = scenario(state).shareable(&[]);
            shared.to_shell(shared != *scenario(state))
        }));
    let pictures = el("div row wrap")
        .with(saver("Animated SVG", "rollout.svg", |state| export::animation(&redacted_story(state))))
        .with(saver("This moment", "moment.svg", |state| {
            export::still(&Moment::at(redacted_story(state), state.session.moment.step, None))
        }))
        .with(saver("The chart", "chart.svg", |state| export::chart(&redacted_story(state))));
    let note = "The link holds the scenario, the view and the step, and no server sees it. Secrets' values, and imported env values and ConfigMap data, are left out of everything here. The rest of a manifest goes as it is written.";
    el("div stack")
        .with(el("p faint").text(note))
        .with(link)
        .with(el("h3").text("Files"))
        .with(files)
        .with(el("h3").text("Pictures"))
        .with(pictures)
}

pub fn embed(ui: &Ui) -> El {
    let (state, (_, base)) = (ui.state, addresses());
    let step = state.session.moment.step;
    let attributes =
        if step == 0 || state.session.is_at_end() { " autoplay".to_owned() } else { format!(" step=\"{}\"", step + 1) };
    let frame = storage::link(state, &scenario(state).shareable(&[])).to_fragment().ok().map(|fragment| {
        let frame = format!("<iframe src=\"{}embed.html?step={}#{fragment}\" title=\"Rollout Playground\" width=\"100%\" height=\"640\"></iframe>", escaped(&base), step + 1);
        el("div stack").with(el("h3").text("For sites that allow no scripts")).with(copyable(ui, "Iframe", 3, frame))
    });
    el("div stack")
        .with(el("p faint").text("Paste this into any page."))
        .with(copyable(ui, "Snippet", 10, export::snippet(&scenario(state).shareable(&[]), &base, &attributes)))
        .maybe(frame)
}
