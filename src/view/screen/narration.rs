//! The sentence for the step on stage, and the list of all steps.

use super::Position;
use crate::model::Millis;
use crate::view::chart::LONG_WAIT;
use crate::view::state::Playground;
use crate::words::narration::{self, Sentence, Tone};

/// A run with no more steps than this is listed whole.
const MOST_LISTED: usize = 240;
/// A longer one is listed this far on either side of the playhead.
const REACH: usize = 15;

#[derive(Clone, PartialEq)]
pub struct Told {
    pub position: Position,
    /// Since the script began.
    pub elapsed: Millis,
    pub sentence: Sentence,
    /// Of the version that the step is about.
    pub colour: Option<u8>,
    /// The lesson's own words, in place of the sentence's detail.
    pub beat: Option<String>,
    pub waits_at_beat: bool,
    /// A long wait before the next step, which playback passes over.
    pub skipped: Option<Millis>,
}

#[derive(Clone, PartialEq)]
pub struct Steps {
    pub current: usize,
    pub listed: Vec<ListedStep>,
}

#[derive(Clone, PartialEq)]
pub struct ListedStep {
    pub index: usize,
    pub elapsed: Millis,
    pub title: String,
    pub brief: String,
    pub is_bad: bool,
}

/// An incident tells only what anyone could see.
fn sentence(state: &Playground, step: usize) -> Sentence {
    let story = state.session.story();
    if state.hides_causes() && !story.kind(step).is_shown_in_incident() {
        narration::hidden_sentence()
    } else {
        narration::sentence(story, step)
    }
}

pub fn told(state: &Playground) -> Told {
    let story = state.session.story();
    let position = Position::of(state);
    let at = story.steps[position.step].at;
    let sentence = sentence(state, position.step);
    let beat = state.beat_at(position.step);

    Told {
        position,
        elapsed: at - story.run().origin,
        colour: story.analysis.colour(sentence.version),
        sentence,
        waits_at_beat: beat.is_some() && state.hides_future() && !position.is_playing,
        beat,
        skipped: story
            .steps
            .get(position.step + 1)
            .map(|next| next.at - at)
            .filter(|gap| *gap > LONG_WAIT),
    }
}

pub fn steps(state: &Playground) -> Steps {
    let story = state.session.story();
    let current = state.session.moment.step;
    let reach = if story.steps.len() > MOST_LISTED {
        REACH
    } else {
        MOST_LISTED
    };
    let end = if state.hides_future() {
        current + 1
    } else {
        story.steps.len().min(current + reach)
    };

    let listed = (current.saturating_sub(reach)..end).map(|index| {
        let Sentence {
            title, brief, tone, ..
        } = sentence(state, index);
        ListedStep {
            index,
            elapsed: story.steps[index].at - story.run().origin,
            title,
            brief,
            is_bad: tone == Tone::Bad,
        }
    });
    Steps {
        current,
        listed: listed.collect(),
    }
}
