//! The tabs beside the stage. They show only what Kubernetes itself would say at the playhead.

mod history;
mod lists;
mod status;
mod steps;

use super::inputs::{button, toggle};
use super::sends;
use super::text::pair;
use super::workload::command_button;
use crate::view::screen::inspector::Inspected;
use crate::view::screen::panels::{Body, Details};
use crate::view::state::{Action, Panel, ToolAction};
use history::HistoryPanel;
use status::StatusPanel;
use steps::StepList;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct PanelsProps {
    pub details: Details,
    pub on_action: Callback<Action>,
}

#[component]
pub fn Panels(PanelsProps { details, on_action }: &PanelsProps) -> Html {
    let tabs = details.offered.iter().map(|panel| {
        toggle(
            classes!(),
            title(*panel),
            details.open == Some(*panel),
            sends(on_action, ToolAction::OpenPanel(*panel)),
        )
    });
    let body = match &details.body {
        Body::Inspector(inspected) => inspector(inspected, on_action),
        Body::Steps(steps) => html! { <StepList steps={steps.clone()} {on_action} /> },
        Body::Status(status) => html! { <StatusPanel status={status.clone()} /> },
        Body::History(history) => html! { <HistoryPanel history={history.clone()} {on_action} /> },
        Body::Objects(objects) => lists::objects(objects, on_action),
        Body::Events(events) => lists::events(events),
        Body::NoWorkload => {
            html! { <p class="pane faint">{ "The workload does not exist at this step." }</p> }
        }
    };
    // Each gets a box of its own, so that none opens where another was scrolled to.
    let name = details.open.map_or("Inspector", title);

    html! {
        <section class="card panels" aria-label="Details">
            <div class="tabs" role="group" aria-label="Panels">{ for tabs }</div>
            <div key={name} class="scroll" tabindex="0" role="group" aria-label={name}>{ body }</div>
        </section>
    }
}

fn title(panel: Panel) -> &'static str {
    match panel {
        Panel::Steps => "Steps",
        Panel::Status => "Status",
        Panel::History => "History",
        Panel::Objects => "Objects",
        Panel::Events => "Events",
    }
}

fn inspector(inspected: &Inspected, on_action: &Callback<Action>) -> Html {
    html! {
        <div class="pane inspector">
            <div class="row">
                <h3 class="grow">{ &inspected.name }</h3>
                { button("link", "Close", sends(on_action, Action::Deselect)) }
            </div>
            <div class="row wrap">{ for inspected.commands.iter().map(|command| command_button(command, on_action)) }</div>
            <dl class="pairs">{ for inspected.facts.iter().map(|fact| pair(fact.name, &fact.value)) }</dl>
        </div>
    }
}

/// A time since the script began. `None` is before that.
fn when(since_start: Option<u64>) -> Html {
    html! { <time class="faint">{ since_start.map_or("before".to_owned(), crate::model::time::spoken) }</time> }
}

fn version_name(name: &str, colour: u8) -> Html {
    html! { <span class="grow"><i class={classes!("swatch", super::text::colour_class(colour))} /><code>{ name }</code></span> }
}
