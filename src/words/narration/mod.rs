//! A sentence for each step of a story.

pub use crate::insight::narration::{Sentence, Tone, requests, waiting};
pub use lesson::{fill, lesson_error, solution_error};

mod lesson;

use crate::insight::Story;
use crate::traffic::Front;

pub fn sentence(story: &Story, step: usize) -> Sentence {
    story.sentence(step)
}

pub fn front_title(front: &Front) -> String {
    front.title()
}

/// Stands in for a step that an incident does not show.
pub fn hidden_sentence() -> Sentence {
    Sentence {
        title: "Something happens".to_owned(),
        detail: "In an incident, kubectl is your only witness.".to_owned(),
        actor: "Hidden".to_owned(),
        ..Sentence::default()
    }
}
