//! The workload's counts, conditions and versions.

use super::{version_name, when};
use crate::model::text::count;
use crate::ui::components::summary::figure;
use crate::ui::components::text::tag;
use crate::view::screen::status::{Condition, Status, Version};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct StatusPanelProps {
    pub status: Status,
}

#[component]
pub fn StatusPanel(StatusPanelProps { status }: &StatusPanelProps) -> Html {
    let number = |value: u32, label| figure(None, value.to_string(), label);
    html! {
        <div class="pane status">
            <div class="row">
                { tag(status.badge) }
                <progress class="grow" aria-label="Share updated" max="100" value={status.updated_percent.to_string()} />
                { format!("{}% updated", status.updated_percent) }
            </div>
            <div class="counts">
                { number(status.desired, "Desired") }
                { number(status.updated, "Updated") }
                { number(status.ready, "Ready") }
                { number(status.available, "Available") }
                { number(status.unavailable, "Unavailable") }
            </div>
            <ul class="entries">{ for status.conditions.iter().map(condition) }</ul>
            <ul class="entries">{ for status.versions.iter().map(version) }</ul>
        </div>
    }
}

fn condition(condition: &Condition) -> Html {
    html! {
        <li>
            <div class="row">
                <b>{ &condition.kind }</b>
                { tag(condition.status) }
                <span class="grow" />
                { when(condition.updated) }
            </div>
            <code>{ condition.reason }</code>
            <p class="faint">{ &condition.message }</p>
        </li>
    }
}

fn version(version: &Version) -> Html {
    let tally = version.tally;
    let counts = format!(
        "{}, {} available, {} terminating",
        count(tally.active, "pod"),
        tally.available,
        tally.terminating
    );
    html! {
        <li>
            <div class="row">
                { version_name(&version.name, version.colour) }
                if version.is_new {
                    <span class="tag good">{ "New" }</span>
                } else {
                    <span class="tag">{ "Old" }</span>
                }
            </div>
            <p class="faint">{ counts }</p>
            <div class="row wrap">{ for version.pods.iter().map(|pod| html! { <code>{ pod }</code> }) }</div>
        </li>
    }
}
