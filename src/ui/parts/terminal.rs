//! The terminal's screen and prompt.

use crate::kubectl::completions;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::ui::state::State;
use crate::view::terminal::{Entry, Terminal};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlTextAreaElement, KeyboardEvent};
use yew::virtual_dom::ListenerKind;

/// Of one command's output; the start of a longer one is dropped, as a terminal's scrollback does.
const MOST_BYTES: usize = 200_000;

pub fn terminal(ui: &Ui) -> El {
    let (terminal, choices) = (&ui.state.terminal, &ui.state.choices);
    let entry = |entry: &Entry| {
        let stdout = &entry.out.stdout[entry
            .out
            .stdout
            .ceil_char_boundary(entry.out.stdout.len().saturating_sub(MOST_BYTES))..];
        let watching = entry.is_watching().then(|| {
            ui.button("button link", "watching: stop", |state| {
                state.terminal.interrupt()
            })
        });
        el("div entry")
            .with(el("div typed").text(&entry.command))
            .with(el("pre").text(stdout))
            .with(el("pre stderr").text(&entry.out.stderr))
            .maybe(watching)
    };
    let input = el("textarea")
        .label("Terminal")
        .set("rows", "1")
        .set("spellcheck", "false")
        .set("autocapitalize", "off")
        .set("autocomplete", "off");
    let input = ui.on(
        input.set(
            "placeholder",
            if terminal.entries.is_empty() {
                "kubectl get pods, or help"
            } else {
                ""
            },
        ),
        ListenerKind::onkeydown,
        key,
    );
    let printed = terminal
        .entries
        .iter()
        .map(|entry| entry.out.stdout.len() + 1)
        .sum::<usize>()
        + choices.completions.len()
        + usize::from(choices.large_terminal);
    let screen = el("div scroll").with(
        el("div")
            .set("role", "log")
            .all(terminal.entries.iter().map(entry)),
    );
    let screen = screen.with(el("label prompt").with(input)).with(
        el("p completions")
            .number("data-reveal", printed)
            .text(&choices.completions.join("  ")),
    );
    let size = ui.button(
        "button link resize",
        if choices.large_terminal {
            "Shrink"
        } else {
            "Enlarge"
        },
        |state| state.choices.large_terminal ^= true,
    );
    el("section card terminal")
        .class_if(choices.large_terminal, "large")
        .label("kubectl")
        .with(size)
        .with(screen)
}

fn key(state: &mut State, event: &Event) {
    let (Some(area), event) = (
        event
            .target()
            .map(JsCast::unchecked_into::<HtmlTextAreaElement>),
        event.unchecked_ref::<KeyboardEvent>(),
    ) else {
        return;
    };
    let (text, history) = (area.value(), &state.terminal.history);
    let has_selection = area.selection_start() != area.selection_end();
    let listed = std::mem::take(&mut state.choices.completions);
    let typed = match (event.key().as_str(), event.ctrl_key()) {
        ("Enter", _)
            if !event.shift_key() && !event.is_composing() && !Terminal::is_unfinished(&text) =>
        {
            let plays = state.terminal.submit(&mut state.session, &text);
            if let Some(command) = state.terminal.opened.take() {
                state.choices.file = Some(super::editor::draft_tab(&command));
            }
            (state.player.playing, state.choices.recalled) = (
                (state.player.playing || plays) && !state.session.is_at_end(),
                0,
            );
            String::new()
        }
        (arrow @ ("ArrowUp" | "ArrowDown"), _)
            if !text.contains('\n') || state.choices.recalled > 0 =>
        {
            state.choices.recalled = state
                .choices
                .recalled
                .saturating_add_signed(if arrow == "ArrowUp" { 1 } else { -1 })
                .min(history.len());
            history
                .get(history.len() - state.choices.recalled)
                .cloned()
                .unwrap_or_default()
        }
        // With nothing to complete, or on a second press, Tab moves on as usual.
        ("Tab", _) if !text.is_empty() && !event.shift_key() && listed.is_empty() => {
            let options = completions(
                state.session.cluster(),
                &state.session.moment.machine.env,
                &text,
            );
            let Some(first) = options.first() else { return };
            let shared = options
                .iter()
                .map(|option| crate::view::typing::difference(first, option).0)
                .min()
                .unwrap_or(0);
            let completed = format!(
                "{}{}{}",
                text.trim_end_matches(|c| !" |(;&".contains(c)),
                &first[..shared],
                if options.len() == 1 && !first.ends_with('=') {
                    " "
                } else {
                    ""
                }
            );
            state.choices.completions = if options.len() > 1 {
                options.into_iter().take(40).collect()
            } else {
                Vec::new()
            };
            completed
        }
        ("c", true) if !has_selection => (state.terminal.interrupt(), String::new()).1,
        ("l", true) => (state.terminal.entries.clear(), text).1,
        _ => return,
    };
    event.prevent_default();
    area.set_value(&typed);
}
