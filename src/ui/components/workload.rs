//! The stage's heading, and the workload's buttons.

use super::inputs::{Choice, Select, button, toggle, value_of};
use super::sends;
use super::text::tag;
use crate::ui::hooks::use_initial_focus;
use crate::view::screen::workload::{Command, Commands, Heading, Offstage, Scaling};
use crate::view::stage::Grouping;
use crate::view::state::Action;
use yew::prelude::*;

/// `beside` follows the badge.
pub fn heading(heading: &Heading, beside: Option<Html>) -> Html {
    html! {
        <div class="row title grow">
            <h2>{ heading.title.as_deref().unwrap_or("No workload") }</h2>
            { heading.badge.map(tag) }
            { beside }
        </div>
    }
}

/// A way to the workloads that are not on stage.
pub fn switcher(workloads: &[Offstage], on_action: &Callback<Action>) -> Html {
    let choice = |one: &Offstage| {
        Choice::new(
            &one.name,
            one.is_shown,
            on_action,
            Action::ShowWorkload(one.id),
        )
    };
    html! { <Select label="Workload" choices={workloads.iter().map(choice).collect::<Vec<_>>()} /> }
}

#[derive(PartialEq, Properties)]
pub struct GroupingSwitchProps {
    pub grouping: Grouping,
    /// Whether the workload's own layout has a column for each revision.
    pub has_columns: bool,
    pub on_action: Callback<Action>,
}

#[component]
pub fn GroupingSwitch(props: &GroupingSwitchProps) -> Html {
    let option = |label, grouping| {
        toggle(
            classes!(),
            label,
            props.grouping == grouping,
            sends(&props.on_action, Action::Group(grouping)),
        )
    };
    html! {
        <div class="segmented small" role="group" aria-label="Group the pods">
            { option(if props.has_columns { "By revision" } else { "By pod" }, Grouping::Natural) }
            { option("By node", Grouping::ByNode) }
        </div>
    }
}

/// A button that runs a line at the playhead, and shows that line on hover.
pub fn command_button(command: &Command, on_action: &Callback<Action>) -> Html {
    let onclick = sends(on_action, Action::Run(command.line.clone()));
    html! { <button type="button" class="small" title={command.line.clone()} {onclick}>{ command.label }</button> }
}

#[derive(PartialEq, Properties)]
pub struct WorkloadButtonsProps {
    pub commands: Commands,
    pub on_action: Callback<Action>,
}

#[component]
pub fn WorkloadButtons(
    WorkloadButtonsProps {
        commands,
        on_action,
    }: &WorkloadButtonsProps,
) -> Html {
    let is_scaling = use_state(|| false);
    let scale = commands.scaling.as_ref().map(|scaling| {
        let setter = is_scaling.setter();
        if *is_scaling {
            html! { <ScaleBox scaling={scaling.clone()} {on_action} on_close={move |()| setter.set(false)} /> }
        } else {
            button("small", "Scale", Callback::from(move |_| setter.set(true)))
        }
    });

    html! {
        <div class="row wrap actions">
            { for commands.rollout.iter().map(|command| command_button(command, on_action)) }
            { scale }
            { command_button(&commands.delete, on_action) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ScaleBoxProps {
    scaling: Scaling,
    on_action: Callback<Action>,
    on_close: Callback<()>,
}

/// Enter scales. Escape, or leaving the box, does not.
#[component]
fn ScaleBox(props: &ScaleBoxProps) -> Html {
    let node = use_initial_focus();
    let typed = use_state(|| props.scaling.replicas.to_string());
    let oninput = {
        let typed = typed.clone();
        move |event: InputEvent| typed.set(value_of(&event))
    };
    let onkeydown = {
        let scaling = props.scaling.clone();
        let on_action = props.on_action.clone();
        let on_close = props.on_close.clone();
        move |event: KeyboardEvent| match event.key().as_str() {
            "Enter" => {
                on_action.emit(Action::Run(scaling.line(&value_of(&event))));
                on_close.emit(());
            }
            "Escape" => on_close.emit(()),
            _ => {}
        }
    };

    html! {
        <label class="number">
            { "Scale to" }
            <input
                class="field"
                ref={node}
                inputmode="numeric"
                value={(*typed).clone()}
                {oninput}
                {onkeydown}
                onblur={props.on_close.reform(|_| ())}
            />
        </label>
    }
}
