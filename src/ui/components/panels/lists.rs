//! The cluster's workloads and events.

use super::{version_name, when};
use crate::ui::components::inputs::toggle;
use crate::ui::components::sends;
use crate::ui::components::text::{column_heads, pair, tag};
use crate::view::screen::panels::{Event, Objects};
use crate::view::state::Action;
use yew::prelude::*;

pub fn objects(objects: &Objects, on_action: &Callback<Action>) -> Html {
    html! {
        <div class="pane">
            <table>
                { column_heads(&["Workload", "Ready", "State"]) }
                <tbody>
                    for row in &objects.workloads {
                        <tr>
                            <td>{ toggle(classes!("link"), &row.title, row.is_shown, sends(on_action, Action::ShowWorkload(row.id))) }</td>
                            <td>{ &row.ready }</td>
                            <td>{ tag(row.health) }</td>
                        </tr>
                    }
                </tbody>
            </table>
            <table class="replica-sets">
                { column_heads(&["ReplicaSet", "Ready"]) }
                <tbody>
                    for row in &objects.replica_sets {
                        <tr>
                            <td>
                                { version_name(&row.name, row.colour) }
                                <small>{ row.owner.as_deref().unwrap_or("no owner") }</small>
                            </td>
                            <td>{ &row.ready }</td>
                        </tr>
                    }
                </tbody>
            </table>
        </div>
    }
}

pub fn events(events: &[Event]) -> Html {
    html! {
        <div class="pane">
            <ul class="entries">
                for event in events {
                    <li>
                        <div class="row">
                            <b class={classes!("grow", event.is_warning.then_some("bad"))}>{ event.reason }</b>
                            { when(event.last) }
                        </div>
                        <code class="faint">{ &event.subject }</code>
                        <p>{ &event.message }{ (event.count > 1).then(|| format!(" (×{})", event.count)) }</p>
                    </li>
                }
            </ul>
            if events.is_empty() {
                <dl class="pairs">{ pair("Events", "none") }</dl>
            }
        </div>
    }
}
