//! A lesson's card, as far as the person has got.

use crate::insight::lesson::{self, Lesson};
use crate::view::state::Playground;
use crate::words::narration::fill;

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub title: String,
    pub intro: String,
    pub question: Option<Question>,
    pub invitation: Option<Invitation>,
    pub challenge: Option<Challenge>,
    /// Real commands to take away.
    pub commands: Option<String>,
    pub has_watched: bool,
    pub is_finished: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    pub prediction: Prediction,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Prediction {
    Open {
        options: Vec<String>,
    },
    Made {
        said: String,
    },
    /// `was_right` is `None` if the person made no prediction, and `answer` if no option fits.
    Revealed {
        was_right: Option<bool>,
        answer: Option<String>,
        why: Option<String>,
    },
}

/// To play the run, while it has not been watched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Invitation {
    Begin,
    Continue,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Challenge {
    pub task: String,
    pub goals: Vec<Goal>,
    /// Those that have been asked for.
    pub hints: Vec<String>,
    pub help: Help,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub text: String,
    pub is_met: bool,
}

/// What stands under a challenge.
#[derive(Clone, Debug, PartialEq)]
pub enum Help {
    Hint,
    Solution,
    Solved { closing: String },
}

pub fn sheet(state: &Playground) -> Option<Sheet> {
    let derived = state.derived();
    let lesson = derived.lesson()?;
    let has_watched = state.progress.has_watched;

    let waits_for_guess = lesson.predict.is_some() && state.progress.guess.is_none();
    let invitation = if state.session.moment.step == 0 {
        Invitation::Begin
    } else {
        Invitation::Continue
    };
    let commands = lesson
        .commands
        .as_ref()
        .filter(|_| has_watched && !state.hides_causes());

    Some(Sheet {
        title: state.session.scenario.title.clone(),
        intro: fill(state.session.story(), &lesson.intro),
        question: lesson
            .predict
            .as_ref()
            .and_then(|predict| question(state, lesson, predict)),
        invitation: (!has_watched && !waits_for_guess && !state.player.is_playing)
            .then_some(invitation),
        challenge: lesson
            .challenge
            .as_ref()
            .filter(|_| has_watched)
            .map(|task| challenge(state, lesson, task)),
        commands: commands.map(|commands| commands.trim_end().to_owned()),
        has_watched,
        is_finished: state.has_finished_lesson(),
    })
}

fn question(state: &Playground, lesson: &Lesson, predict: &lesson::Prediction) -> Option<Question> {
    let story = state.session.story();
    let progress = &state.progress;
    let option = |index: usize| predict.options.get(index).map(|option| option.text.clone());

    let prediction = match (progress.guess, progress.has_watched) {
        (None, false) => Prediction::Open {
            options: (0..predict.options.len()).filter_map(option).collect(),
        },
        (Some(guess), false) => Prediction::Made {
            said: option(guess.picked).unwrap_or_default(),
        },
        // Once the run has been changed, a prediction that was never made has nothing to be about.
        (None, true) if state.session.history.can_undo() => return None,
        (guess, true) => {
            // The answer is for the run that was predicted, and the explanation's figures only fit a run that agrees.
            let right_now = lesson.answer(story);
            let right = guess.map_or(right_now, |guess| guess.right);
            Prediction::Revealed {
                was_right: guess.map(|guess| Some(guess.picked) == right),
                answer: right.and_then(option),
                why: (right == right_now && !progress.is_solved).then(|| fill(story, &predict.why)),
            }
        }
    };
    Some(Question {
        text: fill(story, &predict.question),
        prediction,
    })
}

fn challenge(state: &Playground, lesson: &Lesson, task: &lesson::Challenge) -> Challenge {
    let story = state.session.story();
    let is_met = state.meets_challenge();
    let hints_shown = if is_met {
        0
    } else {
        state.progress.hints_taken
    };

    let help = if is_met {
        Help::Solved {
            closing: fill(story, &task.done),
        }
    } else if hints_shown < task.hints.len() {
        Help::Hint
    } else {
        Help::Solution
    };
    Challenge {
        task: fill(story, &task.task),
        goals: lesson
            .goals(story)
            .iter()
            .map(|goal| Goal {
                text: goal.text.to_owned(),
                is_met: goal.is_met,
            })
            .collect(),
        hints: task.hints.iter().take(hints_shown).cloned().collect(),
        help,
    }
}
