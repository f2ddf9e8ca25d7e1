//! What the interface has to say: the outcome of the last action, and what is wrong in the files.

use super::sends;
use super::text::prose;
use crate::api::manifest::Problem;
use crate::view::state::Action;
use crate::words::notice::Notice;
use yew::prelude::*;

/// Of a file's problems, this many are shown where the editor is not.
const MOST_PROBLEMS: usize = 3;

#[derive(PartialEq, Properties)]
pub struct NoticesProps {
    pub notice: Option<Notice>,
    pub on_action: Callback<Action>,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Notices(props: &NoticesProps) -> Html {
    html! {
        <div class="notices" role="status">
            if let Some(notice) = &props.notice {
                <p class={classes!("notice", "row", notice.is_error().then_some("bad"))}>
                    <span class="grow">{ prose(&notice.to_string()) }</span>
                    { dismiss_button(sends(&props.on_action, Action::Dismiss)) }
                </p>
            }
            { props.children.clone() }
        </div>
    }
}

pub fn dismiss_button(onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="link" aria-label="Dismiss" {onclick}>{ "×" }</button> }
}

/// For layouts whose editor is not on show.
pub fn problems(problems: &[Problem]) -> Html {
    html! {
        <div class="problems" role="alert">
            for problem in problems.iter().take(MOST_PROBLEMS) {
                <p>{ prose(&problem.to_string()) }</p>
            }
        </div>
    }
}
