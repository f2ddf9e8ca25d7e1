//! The keys, the legend, the glossary, and the page on fidelity.

use crate::ui::components::drawing;
use crate::ui::components::text::{pair, prose};
use crate::view::stage::PodState;
use crate::words::{glossary, stage};
use yew::prelude::*;

pub fn help() -> Html {
    html! {
        <div class="help">
            <section>
                <h3>{ "Keys" }</h3>
                <dl class="pairs">
                    { pair("Space", "Play or pause") }
                    { pair("← →, PageUp PageDown", "Step back or forward") }
                    { pair("Home, End", "First or last step") }
                    { pair("P", "Present, with large type") }
                    { pair("Ctrl+Z, Ctrl+Shift+Z", "Undo or redo an edit") }
                    { pair("Escape, then Tab", "Leave the editor") }
                    { pair("?", "This help") }
                </dl>
                <h3>{ "Pods" }</h3>
                <ul class="entries">
                    for state in PodState::ALL {
                        <li class="row">
                            <svg class="drawing sample" aria-hidden="true">{ drawing::node(&state.sample()) }</svg>
                            <span><b>{ stage::state_name(state) }</b>{ " " }{ stage::state_meaning(state) }</span>
                        </li>
                    }
                </ul>
            </section>
            <section>
                <h3>{ "Terms" }</h3>
                <dl class="pairs">{ for glossary::TERMS.iter().map(|term| pair(term.name, term.meaning)) }</dl>
            </section>
        </div>
    }
}

/// Markdown of headings, paragraphs and bullets only. `None` while it loads.
pub fn document(markdown: Option<&str>) -> Html {
    let block = |text: &str| {
        if let Some(heading) = text.strip_prefix("## ") {
            html! { <h3>{ heading }</h3> }
        } else if let Some(items) = text.strip_prefix("- ") {
            html! { <ul class="bullets">{ for items.split("\n- ").map(|item| html! { <li>{ prose(item) }</li> }) }</ul> }
        } else {
            html! { <p>{ prose(text) }</p> }
        }
    };
    let blocks = markdown
        .unwrap_or_default()
        .split("\n\n")
        .filter(|text| !text.starts_with("# "));
    html! { <div class="stack document">{ for blocks.map(block) }</div> }
}
