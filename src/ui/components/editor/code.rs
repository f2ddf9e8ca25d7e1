//! A transparent textarea over highlighted lines.

use crate::ui::components::inputs::value_of;
use crate::ui::hooks::use_reveal;
use crate::view::highlight;
use crate::view::screen::editor::{Mark, Text};
use crate::view::state::{Action, EditorAction};
use crate::view::typing::{self, Direction, Typed};
use std::cell::RefCell;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// A longer text is shown without colours, to keep typing quick.
const MOST_HIGHLIGHTED: usize = 1200;

#[derive(PartialEq, Properties)]
pub struct CodeProps {
    pub label: AttrValue,
    pub text: Text,
    pub on_action: Callback<Action>,
}

/// What the keys remember between presses.
#[derive(Default)]
struct Keys {
    /// Escape was the last key, so Tab leaves the editor.
    has_escaped: bool,
    /// The text before an undo, to put the caret where the undo acted.
    before_undo: Option<String>,
}

#[component]
pub fn Code(
    CodeProps {
        label,
        text,
        on_action,
    }: &CodeProps,
) -> Html {
    let area = use_node_ref();
    let keys = use_mut_ref(Keys::default);
    let revealed_line = text.revealed_line();
    let revealed = use_reveal(revealed_line);
    use_effect_with(text.content.clone(), {
        let area = area.clone();
        let keys = keys.clone();
        move |restored| {
            let before = keys.borrow_mut().before_undo.take();
            if let (Some(area), Some(before)) = (area.cast(), before) {
                show(&area, &typing::restored(&before, restored));
            }
        }
    });

    let oninput =
        on_action.reform(|event: InputEvent| EditorAction::Write(value_of(&event)).into());
    let onkeydown = {
        let on_action = on_action.clone();
        let has_history = text.has_history;
        move |event: KeyboardEvent| {
            if let Some(action) = key(&keys, &event, has_history) {
                event.prevent_default();
                on_action.emit(action);
            }
        }
    };

    let line = |(line_number, content): (usize, &str)| {
        let node = if revealed_line == Some(line_number) {
            revealed.clone()
        } else {
            NodeRef::default()
        };
        let class = classes!(
            "line",
            text.marks_on(line_number)
                .map(mark_class)
                .collect::<Classes>()
        );
        let pieces = highlight::line(content, text.language)
            .into_iter()
            .map(|piece| match piece.class {
                Some(class) => html! { <span {class}>{ piece.text }</span> },
                None => piece.text.into(),
            });
        html! { <div {class} ref={node}>{ for pieces }</div> }
    };

    html! {
        <div class="editor scroll">
            <div class="code">
                if text.content.lines().count() > MOST_HIGHLIGHTED {
                    <div class="lines plain" aria-hidden="true">{ &text.content }{ "\n" }</div>
                } else {
                    <div class="lines" aria-hidden="true">{ for (1..).zip(text.content.split('\n')).map(line) }</div>
                }
                <textarea
                    ref={area}
                    aria-label={label}
                    aria-description="Tab indents. Press Escape first to leave with Tab."
                    wrap="off"
                    spellcheck="false"
                    autocapitalize="off"
                    value={text.content.clone()}
                    {oninput}
                    {onkeydown}
                />
            </div>
        </div>
    }
}

fn mark_class(mark: Mark) -> &'static str {
    match mark {
        Mark::Error => "error",
        Mark::Deciding => "lit",
        Mark::Differs => "differs",
    }
}

/// `None` leaves the key to the browser, which also undoes a text that has no history of ours.
fn key(keys: &RefCell<Keys>, event: &KeyboardEvent, has_history: bool) -> Option<Action> {
    let area: HtmlTextAreaElement = event.target_unchecked_into();
    let key = event.key().to_ascii_lowercase();
    let mut keys = keys.borrow_mut();
    let had_escaped = keys.has_escaped;
    keys.has_escaped = key == "escape" || key == "shift" && had_escaped;
    keys.before_undo = None;

    let typed = match key.as_str() {
        "z" | "y" if has_history && (event.ctrl_key() || event.meta_key()) => {
            keys.before_undo = Some(area.value());
            return Some(if key == "y" || event.shift_key() {
                Action::Redo
            } else {
                Action::Undo
            });
        }
        "tab" if !had_escaped => read(&area).indented(if event.shift_key() {
            Direction::Out
        } else {
            Direction::In
        }),
        "enter" if !event.is_composing() => read(&area).with_new_line(),
        _ => return None,
    };
    show(&area, &typed);
    Some(EditorAction::Write(typed.text).into())
}

fn read(area: &HtmlTextAreaElement) -> Typed {
    let text = area.value();
    let offset = |position: Result<Option<u32>, _>| {
        typing::byte_offset(&text, position.ok().flatten().unwrap_or(0))
    };
    let selection = offset(area.selection_start())..offset(area.selection_end());
    Typed { text, selection }
}

fn show(area: &HtmlTextAreaElement, Typed { text, selection }: &Typed) {
    area.set_value(text);
    _ = area.set_selection_range(
        typing::utf16_offset(text, selection.start),
        typing::utf16_offset(text, selection.end),
    );
}
