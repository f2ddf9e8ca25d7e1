//! Revisions, rolling back, and the difference between any two.

use crate::model::time::spoken;
use crate::ui::components::inputs::{Choice, Select, button};
use crate::ui::components::sends;
use crate::ui::components::text::prose;
use crate::view::diff;
use crate::view::screen::history::Revision;
use crate::view::state::Action;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct HistoryPanelProps {
    /// The latest first.
    pub history: Vec<Revision>,
    pub on_action: Callback<Action>,
}

#[component]
pub fn HistoryPanel(HistoryPanelProps { history, on_action }: &HistoryPanelProps) -> Html {
    let confirming = use_state(|| None::<u32>);
    let on_confirming = {
        let confirming = confirming.clone();
        Callback::from(move |number| confirming.set(number))
    };
    let latest = history.first().map_or(0, |revision| revision.number);

    let row = |revision: &Revision| {
        let began = revision
            .began
            .map_or("before 0 s".to_owned(), |at| format!("at {}", spoken(at)));
        let took = revision.took.map(|took| format!(", took {}", spoken(took)));
        html! {
            <li>
                <div class="row">
                    <b>{ format!("Revision {}", revision.number) }</b>
                    if revision.is_current {
                        <span class="tag good">{ "Current" }</span>
                    } else {
                        <span class="tag">{ "Superseded" }</span>
                    }
                    <span class="grow" />
                    if revision.number != latest {
                        { button("link", "Roll back", sends(&on_confirming, Some(revision.number))) }
                    }
                </div>
                <p><code>{ &revision.image }</code><span class="faint">{ " " }{ began }{ took }</span></p>
                <p>{ &revision.cause }</p>
                if *confirming == Some(revision.number) {
                    { confirmation(revision, latest + 1, on_action, &on_confirming) }
                }
            </li>
        }
    };

    html! {
        <div class="pane history">
            <ul class="entries">{ for history.iter().map(row) }</ul>
            <TemplateDiff history={history.clone()} />
        </div>
    }
}

fn confirmation(
    revision: &Revision,
    next: u32,
    on_action: &Callback<Action>,
    on_confirming: &Callback<Option<u32>>,
) -> Html {
    let cancel = button("small", "Cancel", sends(on_confirming, None));
    if revision.is_current {
        return html! { <div class="need"><p>{ format!("Revision {} is already running.", revision.number) }</p>{ cancel }</div> };
    }

    let roll_back = {
        let line = revision.roll_back.clone();
        let on_confirming = on_confirming.clone();
        on_action.reform(move |_| {
            on_confirming.emit(None);
            Action::Run(line.clone())
        })
    };
    html! {
        <div class="need">
            <p>{ prose(&format!("Roll back to `{}`? It becomes a new revision, {next}.", revision.image)) }</p>
            <div class="row">{ button("primary small", "Roll back now", roll_back) }{ cancel }</div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct TemplateDiffProps {
    history: Vec<Revision>,
}

#[component]
fn TemplateDiff(TemplateDiffProps { history }: &TemplateDiffProps) -> Html {
    let from = use_state(|| None::<u32>);
    let to = use_state(|| None::<u32>);
    let [latest, previous, ..] = history.as_slice() else {
        return html! { <p class="faint">{ "There is only one revision, so nothing to compare." }</p> };
    };

    let numbered = |number: Option<u32>| {
        history
            .iter()
            .find(|revision| Some(revision.number) == number)
    };
    let old = numbered(*from).unwrap_or(previous);
    let new = numbered(*to).unwrap_or(latest);
    let select = |label: &'static str, shown: &Revision, state: &UseStateHandle<Option<u32>>| {
        let setter = state.setter();
        let on_pick = Callback::from(move |number| setter.set(Some(number)));
        let choice = |one: &Revision| {
            Choice::new(
                &format!("Revision {}", one.number),
                one == shown,
                &on_pick,
                one.number,
            )
        };
        html! { <span class="grow"><Select {label} choices={history.iter().map(choice).collect::<Vec<_>>()} /></span> }
    };

    html! {
        <div>
            <h3>{ "Compare templates" }</h3>
            <div class="row">{ select("Compare from", old, &from) }{ "→" }{ select("Compare to", new, &to) }</div>
            { side_by_side(&old.template(), &new.template()) }
        </div>
    }
}

fn side_by_side(old: &str, new: &str) -> Html {
    if old == new {
        return html! { <p class="faint">{ "These two templates are the same." }</p> };
    }
    let old_lines: Vec<&str> = old.lines().collect();
    let new_lines: Vec<&str> = new.lines().collect();
    let rows = diff::rows(old, new).into_iter().map(|row| {
        let left = row.old.map_or("", |line| old_lines[line]);
        let right = row.new.map_or("", |line| new_lines[line]);
        if row.changed {
            html! { <><del>{ left }</del><ins>{ right }</ins></> }
        } else {
            html! { <><span>{ left }</span><span>{ right }</span></> }
        }
    });
    html! { <div class="diff">{ for rows }</div> }
}
