//! The page: a header, one of three screens, and a dialog over them.

use super::header::{Header, news};
use super::{compare, dialogs, find, watch};
use crate::ui::components::notices::{Notices, dismiss_button};
use crate::ui::components::sends;
use crate::ui::hooks::use_initial_focus;
use crate::ui::parts::Parts;
use crate::view::page::{Page, PageAction};
use crate::view::state::Action;
use crate::view::work::Screen;
use std::cell::OnceCell;
use yew::prelude::*;

thread_local! {
    /// Made once, so that components whose data has not changed are not drawn again.
    static ON_PLAYGROUND_ACTION: OnceCell<Callback<Action>> = const { OnceCell::new() };
}

pub fn layout(page: &Page, on_action: &Callback<PageAction>) -> Html {
    let on_playground_action = ON_PLAYGROUND_ACTION.with(|made| {
        made.get_or_init(|| on_action.reform(PageAction::from))
            .clone()
    });
    let parts = Parts {
        state: &page.playground,
        on_action: &on_playground_action,
    };

    let screen = match page.screen {
        Screen::Watch => watch::watch(parts, page.next_lesson()),
        Screen::Compare => compare::compare(parts, page.comparison.lanes(), on_action),
        Screen::Find => find::find(parts, page.search.form(&page.playground.session), on_action),
    };
    let notices = html! {
        <Notices notice={page.playground.notice.clone()} on_action={parts.on_action}>
            if let Some(text) = &page.uncopied {
                <Uncopied key={text.clone()} text={text.clone()} {on_action} />
            }
        </Notices>
    };
    let lesson_title = page
        .playground
        .derived()
        .lesson()
        .map(|_| page.playground.session.scenario.title.clone());

    html! {
        <div class={classes!("rollout", "page", page.is_presenting.then_some("presenting"))}>
            <Header screen={page.screen} {lesson_title} is_presenting={page.is_presenting} {on_action} />
            { news(page.news.as_ref(), on_action) }
            { screen }
            {
                match page.dialog {
                    // A dialog covers the page, so notices go inside it.
                    Some(dialog) => dialogs::dialog(page, dialog, notices, on_action),
                    None => notices,
                }
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct UncopiedProps {
    text: AttrValue,
    on_action: Callback<PageAction>,
}

/// A text that the browser refused to copy, selected and ready for the keyboard.
#[component]
fn Uncopied(UncopiedProps { text, on_action }: &UncopiedProps) -> Html {
    let area = use_initial_focus();
    html! {
        <div class="notice uncopied">
            <p class="row">
                <span class="grow">{ "The browser refused to copy it. Here is the text: press Ctrl+C or ⌘C." }</span>
                { dismiss_button(sends(on_action, PageAction::DismissUncopied)) }
            </p>
            <textarea ref={area} aria-label="Text to copy" readonly=true value={text} />
        </div>
    }
}
