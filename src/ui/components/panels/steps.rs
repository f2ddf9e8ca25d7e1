//! The list of steps.

use crate::model::time::stamp;
use crate::ui::components::sends;
use crate::ui::hooks::use_reveal;
use crate::view::screen::narration::{ListedStep, Steps};
use crate::view::state::{Action, Playback};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct StepListProps {
    pub steps: Steps,
    pub on_action: Callback<Action>,
}

#[component]
pub fn StepList(StepListProps { steps, on_action }: &StepListProps) -> Html {
    let revealed = use_reveal(Some(steps.current));
    let item = |step: &ListedStep| {
        let is_current = step.index == steps.current;
        html! {
            <li key={step.index} ref={if is_current { revealed.clone() } else { NodeRef::default() }}>
                <button
                    type="button"
                    class={classes!("step", (step.index > steps.current).then_some("later"))}
                    aria-current={is_current.then_some("step")}
                    onclick={sends(on_action, Playback::GoTo(step.index))}
                >
                    <time>{ stamp(step.elapsed) }</time>
                    <span>
                        <span class={step.is_bad.then_some("bad")}>{ &step.title }</span>
                        <small>{ &step.brief }</small>
                    </span>
                </button>
            </li>
        }
    };
    html! { <ol class="steps">{ for steps.listed.iter().map(item) }</ol> }
}
