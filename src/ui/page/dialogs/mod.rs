//! The frame of every dialog, and which body goes in it.

mod course;
mod help;
mod open;
mod share;
mod work;

use crate::ui::components::inputs::button;
use crate::ui::components::sends;
use crate::view::page::{Dialog, Page, PageAction};
use open::OpenYaml;
use share::{EmbedCode, Share};
use web_sys::HtmlDialogElement;
use work::MyWork;
use yew::prelude::*;

pub fn dialog(
    page: &Page,
    dialog: Dialog,
    notices: Html,
    on_action: &Callback<PageAction>,
) -> Html {
    let (title, body) = match dialog {
        Dialog::Course => (
            "Lessons and examples",
            course::index(&page.finished_lessons()),
        ),
        Dialog::Work => (
            "My work",
            html! { <MyWork shelf={page.shelf()} {on_action} /> },
        ),
        Dialog::Open => (
            "Open your own YAML",
            html! { <OpenYaml opened={page.opened()} {on_action} /> },
        ),
        Dialog::Share => (
            "Share this moment",
            html! { <Share offer={page.offer()} {on_action} /> },
        ),
        Dialog::Embed => (
            "Embed it in your docs",
            html! { <EmbedCode offer={page.offer()} {on_action} /> },
        ),
        Dialog::Help => ("Keys, legend and terms", help::help()),
        Dialog::Fidelity => (
            "What is checked against Kubernetes",
            help::document(page.fidelity.as_deref()),
        ),
    };
    html! { <Modal key={title} {title} {on_action}>{ notices }{ body }</Modal> }
}

#[derive(PartialEq, Properties)]
struct ModalProps {
    title: &'static str,
    on_action: Callback<PageAction>,
    children: Html,
}

#[component]
fn Modal(
    ModalProps {
        title,
        on_action,
        children,
    }: &ModalProps,
) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            _ = dialog.show_modal();
        }
    });

    html! {
        <dialog ref={node} aria-label={*title} oncancel={on_action.reform(|_| PageAction::CloseDialog)}>
            <div class="row">
                <h2 class="grow">{ *title }</h2>
                { button("small", "Close", sends(on_action, PageAction::CloseDialog)) }
            </div>
            { children.clone() }
        </dialog>
    }
}
