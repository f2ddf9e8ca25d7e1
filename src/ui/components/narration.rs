//! The sentence for the step on stage.

use super::inputs::button;
use super::sends;
use super::text::{colour_class, prose};
use crate::model::time::spoken;
use crate::view::screen::narration::Told;
use crate::view::state::{Action, Playback};
use crate::words::narration::Tone;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct NarrationProps {
    pub told: Told,
    pub on_action: Callback<Action>,
}

#[component]
pub fn Narration(NarrationProps { told, on_action }: &NarrationProps) -> Html {
    let Told {
        position, sentence, ..
    } = told;
    let tone = match sentence.tone {
        Tone::Bad => "bad".to_owned(),
        Tone::Good => "good".to_owned(),
        Tone::Waiting => "warn".to_owned(),
        Tone::Plain => told.colour.map_or("plain".to_owned(), colour_class),
    };
    let place = format!(
        "Step {} of {} · {} · {}",
        position.step + 1,
        position.steps,
        spoken(told.elapsed),
        sentence.actor
    );
    // Announcing every step of playback would drown a screen reader.
    let politeness = if position.is_playing { "off" } else { "polite" };

    html! {
        <section class={classes!("card", "narration", tone)} aria-label="What is happening" tabindex="0">
            <div class="row faint">
                <span class="grow">{ place }</span>
                if let Some(skipped) = told.skipped {
                    <span class="tag warn">{ format!("» then {} are skipped", spoken(skipped)) }</span>
                }
                if told.waits_at_beat {
                    { button("primary small", "Continue", sends(on_action, Playback::Play)) }
                }
            </div>
            <div aria-live={politeness} aria-atomic="true">
                <p class="headline">{ format!("{}.", sentence.title) }</p>
                <p class={told.beat.is_some().then_some("beat")}>
                    { prose(told.beat.as_ref().unwrap_or(&sentence.detail)) }
                </p>
            </div>
        </section>
    }
}
