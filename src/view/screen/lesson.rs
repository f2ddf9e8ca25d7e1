//! A lesson's card, as far as the person has got.

use crate::insight::lesson::{self, Goal, Lesson};
use crate::view::state::Playground;
use crate::words::narration::{fill, solution_steps};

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
        /// The person has since changed the run, and it gives another answer.
        is_outdated: bool,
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
    /// Why the run on screen does not count.
    pub objection: Option<String>,
    /// What "Show the solution" did, while its run is on screen.
    pub solution: Vec<String>,
    pub help: Help,
}

/// What stands under a challenge.
#[derive(Clone, Debug, PartialEq)]
pub enum Help {
    /// A further hint, beside the solution.
    Hint,
    Solution,
    Solved {
        closing: String,
    },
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
        intro: fill(&state.lesson_story(), &lesson.intro),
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
            .and_then(|task| challenge(state, task)),
        commands: commands.map(|commands| commands.trim_end().to_owned()),
        has_watched,
        is_finished: state.has_finished_lesson(),
    })
}

fn question(state: &Playground, lesson: &Lesson, predict: &lesson::Prediction) -> Option<Question> {
    let story = &state.lesson_story();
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
        (None, true) if state.edited_lesson().is_some() => return None,
        (guess, true) => {
            // The answer is for the run that was predicted. The explanation is written for the lesson's own answer.
            let explained = lesson.answer(&state.original.story(story));
            let right_now = lesson.answer(story);
            let right = guess.map_or(right_now, |guess| guess.right);
            Prediction::Revealed {
                was_right: guess.map(|guess| Some(guess.picked) == right),
                answer: right.and_then(option),
                why: (right == right_now && right == explained && !progress.is_solved)
                    .then(|| fill(story, &predict.why)),
                is_outdated: right != right_now,
            }
        }
    };
    Some(Question {
        text: fill(story, &predict.question),
        prediction,
    })
}

fn challenge(state: &Playground, task: &lesson::Challenge) -> Option<Challenge> {
    let ruling = state.ruling()?;
    let story = &ruling.story;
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
    let shows_solution = state.progress.solution.as_ref() == Some(&state.session.scenario);

    Some(Challenge {
        task: fill(&state.lesson_story(), &task.task),
        goals: ruling.goals.clone(),
        hints: task.hints.iter().take(hints_shown).cloned().collect(),
        objection: ruling.harm.as_ref().map(ToString::to_string),
        solution: if shows_solution {
            solution_steps(&task.solution)
        } else {
            Vec::new()
        },
        help,
    })
}
