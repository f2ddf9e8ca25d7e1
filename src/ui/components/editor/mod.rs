//! The editor: a tab for each file, the script, the cluster and each `kubectl edit` draft.

mod code;

use super::cluster::ClusterPane;
use super::inputs::{button, toggle};
use super::sends;
use super::text::prose;
use crate::view::screen::editor::{Document, Files, Pane, Role, TabButton};
use crate::view::state::{Action, EditorAction, Tab};
use code::Code;
use yew::prelude::*;

const MOST_PROBLEMS: usize = 4;

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    pub files: Files,
    pub on_action: Callback<Action>,
}

#[component]
pub fn Editor(EditorProps { files, on_action }: &EditorProps) -> Html {
    let tabs = files.tabs.iter().map(
        |TabButton {
             tab,
             is_open,
             has_problems,
         }| {
            let onclick = sends(on_action, EditorAction::Open(tab.clone()));
            toggle(
                classes!(has_problems.then_some("faulty")),
                title(tab),
                *is_open,
                onclick,
            )
        },
    );
    let pane = match &files.pane {
        Pane::Cluster(cluster) => html! { <ClusterPane cluster={cluster.clone()} {on_action} /> },
        Pane::Text(document) => text_pane(document, on_action),
    };
    html! {
        <section class="card files" aria-label="Files">
            <div class="tabs">{ for tabs }</div>
            { pane }
        </section>
    }
}

fn title(tab: &Tab) -> &str {
    match tab {
        Tab::File(name) => name,
        Tab::Draft(command) => command,
        Tab::Setup => "Setup",
        Tab::Script => "Script",
        Tab::Cluster => "Cluster",
    }
}

fn text_pane(document: &Document, on_action: &Callback<Action>) -> Html {
    let label = title(&document.tab).to_owned();
    html! {
        <>
            <div class="row caption">{ caption(document, on_action) }</div>
            <Code key={label.clone()} label={label.clone()} text={document.text.clone()} {on_action} />
            <div class="problems" role="alert">
                for problem in document.problems.iter().take(MOST_PROBLEMS) {
                    <p>
                        <b>{ format!("Line {}: ", problem.line) }</b>
                        { prose(&problem.message) }
                        if let Some(hint) = &problem.hint {
                            <span class="hint">{ prose(hint) }</span>
                        }
                    </p>
                }
            </div>
        </>
    }
}

fn caption(document: &Document, on_action: &Callback<Action>) -> Html {
    let part = |label, tab: Tab| {
        toggle(
            classes!(),
            label,
            document.tab == tab,
            sends(on_action, EditorAction::Open(tab.clone())),
        )
    };
    let history = html! {
        <>
            <button type="button" class="link" disabled={!document.can_undo} onclick={sends(on_action, Action::Undo)}>
                { "Undo edit" }
            </button>
            <button type="button" class="link" disabled={!document.can_redo} onclick={sends(on_action, Action::Redo)}>
                { "Redo" }
            </button>
        </>
    };

    match &document.role {
        Role::Draft { command } => html! {
            <>
                <span class="grow">{ "Not saved yet" }</span>
                { button("primary small", "Save", sends(on_action, EditorAction::SaveDraft(command.clone()))) }
                { button("small", "Cancel", sends(on_action, EditorAction::DropDraft(command.clone()))) }
            </>
        },
        Role::Commands => html! {
            <>
                <div class="segmented small" role="group" aria-label="Part of the script">
                    { part("Before 0 s", Tab::Setup) }
                    { part("From 0 s", Tab::Script) }
                </div>
                <span class="grow" />
                { history }
            </>
        },
        Role::Next => html! {
            <>
                <span class="grow">{ "Next" }</span>
                <button
                    type="button"
                    class="link"
                    title="This becomes the running manifest, and a further version rolls out."
                    onclick={sends(on_action, EditorAction::StartNextRollout)}
                >
                    { "Make it running" }
                </button>
                { history }
            </>
        },
        Role::Running => {
            html! { <><span class="grow">{ "Running before 0 s" }</span>{ history }</> }
        }
        Role::Other => html! { <><span class="grow" />{ history }</> },
    }
}
