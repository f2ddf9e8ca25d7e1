//! The terminal's screen and prompt.

use super::inputs::{button, value_of};
use super::sends;
use crate::ui::hooks::use_reveal;
use crate::view::screen::terminal::{Printed, Screen};
use crate::view::state::{Action, TerminalAction};
use crate::view::terminal::Terminal as Shell;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct TerminalProps {
    pub screen: Screen,
    pub on_action: Callback<Action>,
}

#[component]
pub fn Terminal(TerminalProps { screen, on_action }: &TerminalProps) -> Html {
    let is_large = use_state(|| false);
    let printed: usize = screen
        .entries
        .iter()
        .map(|entry| entry.stdout.len() + 1)
        .sum();
    let end = use_reveal(Some(
        printed + screen.prompt.completions.len() + usize::from(*is_large),
    ));

    let resize = {
        let is_large = is_large.clone();
        Callback::from(move |_| is_large.set(!*is_large))
    };
    let oninput =
        on_action.reform(|event: InputEvent| TerminalAction::Type(value_of(&event)).into());
    let onkeydown = {
        let on_action = on_action.clone();
        let screen = screen.clone();
        move |event: KeyboardEvent| {
            if let Some(action) = key(&event, &screen) {
                event.prevent_default();
                on_action.emit(action.into());
            }
        }
    };
    let entry = |entry: &Printed| {
        html! {
            <div class="entry">
                <div class="typed">{ &entry.command }</div>
                <pre>{ &entry.stdout }</pre>
                <pre class="stderr">{ &entry.stderr }</pre>
                if entry.is_watching {
                    { button("link", "watching: stop", sends(on_action, TerminalAction::StopWatching)) }
                }
            </div>
        }
    };

    html! {
        <section class={classes!("card", "terminal", is_large.then_some("large"))} aria-label="kubectl">
            { button("link resize", if *is_large { "Shrink" } else { "Enlarge" }, resize) }
            <div class="scroll">
                <div role="log">{ for screen.entries.iter().map(entry) }</div>
                <label class="prompt">
                    <textarea
                        aria-label="Terminal"
                        rows="1"
                        spellcheck="false"
                        autocapitalize="off"
                        autocomplete="off"
                        placeholder={screen.entries.is_empty().then_some("kubectl get pods, or help")}
                        value={screen.prompt.text.clone()}
                        {oninput}
                        {onkeydown}
                    />
                </label>
                <p class="completions" ref={end}>{ screen.prompt.completions.join("  ") }</p>
            </div>
        </section>
    }
}

/// `None` leaves the key to the browser.
fn key(event: &KeyboardEvent, screen: &Screen) -> Option<TerminalAction> {
    let area: HtmlTextAreaElement = event.target_unchecked_into();
    let text = area.value();
    let may_recall = !text.contains('\n') || screen.prompt.is_recalled();

    match event.key().as_str() {
        "Enter" if !event.shift_key() && !event.is_composing() && !Shell::is_unfinished(&text) => {
            Some(TerminalAction::Submit)
        }
        "ArrowUp" if may_recall => Some(TerminalAction::RecallEarlier),
        "ArrowDown" if may_recall => Some(TerminalAction::RecallLater),
        // With nothing to complete, or on a second press, Tab moves on as usual.
        "Tab" if !event.shift_key() && screen.can_complete() => Some(TerminalAction::Complete),
        "c" if event.ctrl_key() && area.selection_start() == area.selection_end() => {
            Some(TerminalAction::Interrupt)
        }
        "l" if event.ctrl_key() => Some(TerminalAction::Clear),
        _ => None,
    }
}
