//! The sentence for the step on stage, and the list of all steps.

use crate::insight::narration::{Sentence, Tone};
use crate::model::time::{spoken, stamp};
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::view::chart::LONG_WAIT;

/// How many steps the list holds on either side of the playhead.
const LISTED: usize = 60;

fn tone(ui: &Ui, sentence: &Sentence) -> String {
    match (
        sentence.tone,
        ui.state.session.story().analysis.colour(sentence.version),
    ) {
        (Tone::Bad, _) => "bad".to_owned(),
        (Tone::Good, _) => "good".to_owned(),
        (Tone::Waiting, _) => "warn".to_owned(),
        (_, colour) => colour.map_or("plain".to_owned(), |colour| format!("c{colour}")),
    }
}

/// In an incident, only what the person did is told.
fn sentence(ui: &Ui, step: usize) -> Sentence {
    let sentence = ui.state.session.story().sentence(step);
    match ui.state.hides_causes()
        && ![
            "start",
            "command",
            "error",
            "grow",
            "shrink",
            "complete",
            "ready",
            "available",
        ]
        .contains(&sentence.kind)
    {
        true => Sentence {
            title: "Something happens".to_owned(),
            detail: "In an incident, kubectl is your only witness.".to_owned(),
            actor: "Hidden".to_owned(),
            ..Sentence::default()
        },
        false => sentence,
    }
}

pub fn narration(ui: &Ui) -> El {
    let (state, session) = (ui.state, &ui.state.session);
    let (story, step, derived) = (session.story(), session.moment.step, state.derived());
    let (sentence, at) = (sentence(ui, step), story.steps[step].at);
    let place = format!(
        "Step {} of {} · {} · {}",
        step + 1,
        story.steps.len(),
        spoken(at - story.run().origin),
        sentence.actor
    );
    let skip = story
        .steps
        .get(step + 1)
        .map(|next| next.at - at)
        .filter(|gap| *gap > LONG_WAIT);
    let beat = derived
        .beats()
        .iter()
        .find(|(own, _)| *own == step)
        .map(|(_, text)| text);
    let resume = (beat.is_some() && state.hides_future() && !state.player.playing)
        .then(|| ui.button("button primary small", "Continue", |state| state.play()));
    let head =
        el("div row faint")
            .with(el("span grow").text(&place))
            .maybe(skip.map(|gap| {
                el("span tag warn").text(&format!("» then {} are skipped", spoken(gap)))
            }))
            .maybe(resume);
    // Announcing every step of playback would drown a screen reader.
    let body = el("div")
        .set(
            "aria-live",
            if state.player.playing {
                "off"
            } else {
                "polite"
            },
        )
        .state("aria-atomic", true);
    let body = body
        .with(el("p headline").text(&format!("{}.", sentence.title)))
        .with(
            el("p")
                .class_if(beat.is_some(), "beat")
                .prose(beat.unwrap_or(&sentence.detail)),
        );
    el("section card narration")
        .class(&tone(ui, &sentence))
        .label("What is happening")
        .set("tabindex", "0")
        .with(head)
        .with(body)
}

pub fn steps(ui: &Ui) -> El {
    let (session, story) = (&ui.state.session, ui.state.session.story());
    let (current, reach) = (
        session.moment.step,
        if story.steps.len() > 4 * LISTED {
            LISTED / 4
        } else {
            4 * LISTED
        },
    );
    let end = if ui.state.hides_future() {
        current + 1
    } else {
        story.steps.len().min(current + reach)
    };
    let item = |step: usize| {
        let sentence = sentence(ui, step);
        let text = el("span")
            .with(
                el("span")
                    .class_if(sentence.tone == Tone::Bad, "bad")
                    .text(&sentence.title),
            )
            .with(el("small").text(&sentence.brief));
        let button = ui
            .button("button step", "", move |state| state.go_to(step))
            .class_if(step > current, "later");
        let button = button
            .with(el("time").text(&stamp(story.steps[step].at - story.run().origin)))
            .with(text);
        el("li").key(&step.to_string()).with(if step == current {
            button
                .set("aria-current", "step")
                .number("data-reveal", step)
        } else {
            button
        })
    };
    el("ol steps").all((current.saturating_sub(reach)..end).map(item))
}
