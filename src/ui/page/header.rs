//! The bar at the top, and news of the open piece of work under it.

use crate::ui::components::inputs::{button, toggle};
use crate::ui::components::sends;
use crate::view::page::{Dialog, News, PageAction, WorkAction};
use crate::view::work::Screen;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct HeaderProps {
    pub screen: Screen,
    pub lesson_title: Option<String>,
    pub is_presenting: bool,
    pub on_action: Callback<PageAction>,
}

#[component]
pub fn Header(props: &HeaderProps) -> Html {
    let on_action = &props.on_action;
    let opener = |class: Option<&'static str>, label: &str, dialog| {
        let onclick = sends(on_action, PageAction::OpenDialog(dialog));
        html! { <button type="button" {class} aria-haspopup="dialog" {onclick}>{ label }</button> }
    };
    let screen = |label, screen| {
        toggle(
            classes!(),
            label,
            props.screen == screen,
            sends(on_action, PageAction::Show(screen)),
        )
    };
    let course = props
        .lesson_title
        .as_ref()
        .map_or("Lessons and examples".to_owned(), |title| {
            format!("Lesson: {title}")
        });
    let open_fidelity = on_action.reform(|event: MouseEvent| {
        event.prevent_default();
        PageAction::OpenDialog(Dialog::Fidelity)
    });
    let present = if props.is_presenting {
        "Stop presenting"
    } else {
        "Present"
    };

    html! {
        <header>
            <div class="row">
                <h1>{ "Rollout Playground" }</h1>
                { opener(Some("course"), &course, Dialog::Course) }
            </div>
            <div class="segmented" role="group" aria-label="View">
                { screen("Watch", Screen::Watch) }
                { screen("Compare", Screen::Compare) }
                { screen("Find settings", Screen::Find) }
            </div>
            <div class="row wrap tools">
                <a class="link checked" href="fidelity.md" onclick={open_fidelity}>{ "Checked against Kubernetes 1.34" }</a>
                { opener(None, "My work", Dialog::Work) }
                { opener(None, "Open YAML", Dialog::Open) }
                { button("present", present, sends(on_action, PageAction::TogglePresenting)) }
                <button
                    type="button"
                    class="square"
                    aria-label="Keys, legend and terms"
                    aria-haspopup="dialog"
                    onclick={sends(on_action, PageAction::OpenDialog(Dialog::Help))}
                >
                    { "?" }
                </button>
                { opener(None, "Embed", Dialog::Embed) }
                { opener(Some("primary"), "Share", Dialog::Share) }
            </div>
        </header>
    }
}

pub fn news(news: Option<&News>, on_action: &Callback<PageAction>) -> Html {
    let text = news.map(|news| match news {
        News::Forked { name } => format!(
            "Another tab changed this work at the same time. Both versions are in My work, and this one is “{name}”."
        ),
        News::Deleted => "This work was deleted. If you edit it, it is kept as a new piece.".to_owned(),
    });
    html! {
        <div class="news" aria-live="polite">
            if let Some(text) = text {
                <p class="row">
                    <span class="grow">{ text }</span>
                    { button("small", "Got it", sends(on_action, WorkAction::DismissNews)) }
                </p>
            }
        </div>
    }
}
