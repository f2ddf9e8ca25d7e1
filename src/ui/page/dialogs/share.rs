//! Share and Embed. Everything in them holds the one text that they show.

use crate::ui::components::inputs::button;
use crate::ui::components::{aria, sends};
use crate::view::page::share::{Export, Offer};
use crate::view::page::{PageAction, ShareAction};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct OfferProps {
    pub offer: Offer,
    pub on_action: Callback<PageAction>,
}

#[component]
pub fn Share(OfferProps { offer, on_action }: &OfferProps) -> Html {
    let export = |label, export| button("", label, sends(on_action, ShareAction::Export(export)));
    html! {
        <div class="stack">
            { preview(offer, on_action) }
            <h3>{ "A link to this moment, which no server sees" }</h3>
            {
                match &offer.link {
                    Ok(link) => copyable("Link", "2", link, on_action),
                    Err(error) => html! { <p class="bad">{ error.to_string() }</p> },
                }
            }
            <h3>{ "Files and pictures" }</h3>
            <div class="row wrap">
                { export("Scenario file", Export::Scenario) }
                { export("Copy as a shell script", Export::ShellScript) }
                { export("Animated SVG", Export::Animation) }
                { export("This moment", Export::Still) }
                { export("The chart", Export::Chart) }
            </div>
        </div>
    }
}

#[component]
pub fn EmbedCode(OfferProps { offer, on_action }: &OfferProps) -> Html {
    html! {
        <div class="stack">
            { preview(offer, on_action) }
            <h3>{ "Paste this into any page" }</h3>
            { copyable("Snippet", "5", &offer.snippet, on_action) }
            if let Some(iframe) = &offer.iframe {
                <h3>{ "For sites that allow no scripts" }</h3>
                { copyable("Iframe", "3", iframe, on_action) }
            }
        </div>
    }
}

/// The exact text that will leave, and the switch that sends it as written.
fn preview(offer: &Offer, on_action: &Callback<PageAction>) -> Html {
    html! {
        <>
            <div class="row">
                <h3 class="grow">{ "What leaves" }</h3>
                <button
                    type="button"
                    class="chip"
                    role="switch"
                    aria-checked={aria(offer.is_as_written)}
                    onclick={sends(on_action, ShareAction::ToggleAsWritten)}
                >
                    { "Send it as written" }
                </button>
            </div>
            if offer.is_as_written {
                <p class="bad">{ "Nothing is left out. Check that it holds no password." }</p>
            } else {
                <p class="faint">
                    { "Only what the run depends on leaves: structure, names, labels, images and numbers. " }
                    { "Your comments are dropped, and your other text gets a stand-in such as redacted-1." }
                </p>
            }
            if offer.is_stale {
                <p class="need">{ "Your text has an error, so this is the last version that worked. My work saves it as it is now." }</p>
            }
            if !offer.unreadable.is_empty() {
                <p class="need">{ format!("What can't be read stays behind. Check: {}.", offer.unreadable.join("; ")) }</p>
            }
            <textarea aria-label="What leaves" readonly=true rows="9" value={offer.text.clone()} />
            if !offer.variants.is_empty() {
                <p class="faint">{ format!("A link also holds your variants: {}.", offer.variants.join("; ")) }</p>
            }
        </>
    }
}

fn copyable(
    label: &'static str,
    rows: &'static str,
    text: &str,
    on_action: &Callback<PageAction>,
) -> Html {
    let copy = format!("Copy the {}", label.to_ascii_lowercase());
    html! {
        <div class="stack">
            <textarea class="copyable" aria-label={label} readonly=true {rows} value={text.to_owned()} />
            <div>{ button("primary", &copy, sends(on_action, PageAction::Copy(text.to_owned()))) }</div>
        </div>
    }
}
