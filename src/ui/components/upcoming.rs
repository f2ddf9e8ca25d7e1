//! The commands that are still to come, under the timeline.

use super::sends;
use crate::model::time::spoken;
use crate::view::screen::upcoming::{Upcoming, UpcomingCommand};
use crate::view::state::{Action, Playback, ToolAction};
use yew::prelude::*;

pub fn upcoming(upcoming: &Upcoming, on_action: &Callback<Action>) -> Html {
    html! {
        <div class="upcoming" role="group" aria-label="Commands still to come">
            for command in &upcoming.listed {
                { row(command, on_action) }
            }
            if upcoming.unlisted > 0 {
                <p class="faint">{ format!("And {} more after those.", upcoming.unlisted) }</p>
            }
        </div>
    }
}

fn row(command: &UpcomingCommand, on_action: &Callback<Action>) -> Html {
    let time = spoken(command.elapsed);
    let go_there = sends(on_action, Playback::Seek(command.at));
    let drop = sends(on_action, ToolAction::DropCommand(command.statement));
    html! {
        <div class="row">
            <span class="faint">{ "Still to come at" }</span>
            <button type="button" class="link" title="Go there" onclick={go_there}>{ &time }</button>
            <code class="grow" title={command.text.clone()}>{ &command.text }</code>
            <button type="button" aria-label={format!("Drop the command at {time}")} onclick={drop}>{ "Drop" }</button>
        </div>
    }
}
