//! The stage's heading, the workload's buttons, and the line that the last of them ran.

use crate::api::SetKind;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el, value_of};
use crate::view::{controls, history};
use yew::virtual_dom::ListenerKind;

pub fn heading(ui: &Ui) -> El {
    let session = &ui.state.session;
    let title = session.focus().map_or("No workload".to_owned(), |focus| {
        format!("{} {}", focus.kind.name(), focus.name)
    });
    let set = session
        .story()
        .workload
        .and_then(|workload| session.cluster().sets.get(workload.index()));
    let badge = if session.stale {
        Some(("bad", "Last good run"))
    } else {
        set.map(history::headline)
    };
    el("div row title")
        .with(el("h2").text(&title))
        .maybe(badge.map(super::badge))
}

/// A way to the workloads that are not on stage, if there are any.
pub fn switcher(ui: &Ui) -> Option<El> {
    let story = ui.state.session.story().clone();
    let (all, cluster) = (&story.analysis.workloads, story.run().cluster());
    let chosen = all
        .iter()
        .position(|id| Some(*id) == story.workload)
        .filter(|_| all.len() > story.stage.len())?;
    let names: Vec<String> = all.iter().map(|id| cluster[*id].name.to_string()).collect();
    Some(ui.select("Workload", &names, chosen, move |state, index| {
        state.session.show_workload(story.analysis.workloads[index])
    }))
}

pub fn grouping(ui: &Ui) -> El {
    let first = if ui
        .state
        .session
        .focus()
        .is_some_and(|focus| focus.kind == SetKind::Deployment)
    {
        "By revision"
    } else {
        "By pod"
    };
    ui.choice(
        "div segmented small",
        "Group the pods",
        &[first, "By node"],
        Some(ui.state.choices.by_node.into()),
        |state, index| state.choices.by_node = index == 1,
    )
}

pub fn buttons(ui: &Ui) -> El {
    let session = &ui.state.session;
    let button = |(words, line): (&str, String)| {
        ui.button("button small", words, {
            let line = line.clone();
            move |state| state.act(&line)
        })
        .set("title", &line)
    };
    let set = session
        .story()
        .workload
        .and_then(|workload| session.cluster().sets.get(workload.index()));
    let scale = set
        .filter(|set| !set.gone && set.kind != SetKind::DaemonSet)
        .map(|set| {
            if !ui.state.choices.scaling {
                return ui.button("button small", "Scale", |state| {
                    state.choices.scaling = true
                });
            }
            let (argument, input) = (
                set.argument(),
                el("input field")
                    .label("Scale to")
                    .set("inputmode", "numeric")
                    .flag("data-focus", true)
                    .node_default(&set.replicas.to_string()),
            );
            let input = ui.on(input, ListenerKind::onchange, move |state, event| {
                state.choices.scaling = false;
                state.act(&format!(
                    "kubectl scale {argument} --replicas={}",
                    crate::kubectl::shell::quote(value_of(event).trim())
                ));
            });
            el("label number").text("Scale to").with(input)
        });
    let mut all: Vec<El> = controls::actions(session).into_iter().map(button).collect();
    all.splice(
        all.len().saturating_sub(2)..all.len().saturating_sub(2),
        scale,
    );
    el("div row wrap actions").all(all)
}

pub fn notice(ui: &Ui) -> El {
    let shown = ui.state.notice.as_ref().map(|(is_error, text)| {
        let close = ui
            .button("button link", "×", |state| state.notice = None)
            .label("Dismiss");
        el("p notice row")
            .class_if(*is_error, "bad")
            .with(el("span grow").prose(text))
            .with(close)
    });
    let uncopied = ui.state.choices.uncopied.as_ref().map(|text| {
        let close = ui
            .button("button link", "×", |state| state.choices.uncopied = None)
            .label("Dismiss");
        let words = el("span grow")
            .text("The browser refused to copy it. Here is the text: press Ctrl+C or ⌘C.");
        let area = el("textarea")
            .label("Text to copy")
            .flag("readonly", true)
            .flag("data-focus", true)
            .key(text);
        el("div notice uncopied")
            .with(el("p row").with(words).with(close))
            .with(area.value(Some(text)))
    });
    el("div notices")
        .set("role", "status")
        .maybe(shown)
        .maybe(uncopied)
}

/// What is wrong in the manifests, for layouts whose editor is not on show.
pub fn problems(ui: &Ui) -> El {
    el("div problems").set("role", "alert").all(
        ui.state
            .session
            .problems
            .iter()
            .take(3)
            .map(|problem| el("p").prose(&problem.to_string())),
    )
}
