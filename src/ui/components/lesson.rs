//! A lesson's introduction, prediction, challenge and commands.

use super::inputs::button;
use super::sends;
use super::text::{paragraphs, prose};
use crate::view::screen::lesson::{Challenge, Help, Invitation, Prediction, Sheet};
use crate::view::state::{Action, LessonAction, Playback};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct LessonCardProps {
    pub sheet: Sheet,
    pub on_action: Callback<Action>,
    /// A link to the following lesson.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn LessonCard(
    LessonCardProps {
        sheet,
        on_action,
        children,
    }: &LessonCardProps,
) -> Html {
    let invitation = sheet.invitation.map(|invitation| {
        let label = match invitation {
            Invitation::Begin => "Play it",
            Invitation::Continue => "Continue",
        };
        button("primary", label, sends(on_action, Playback::Play))
    });

    html! {
        <section class="card lesson" aria-label="Lesson">
            <h2>{ &sheet.title }</h2>
            { paragraphs(&sheet.intro) }
            if let Some(asked) = &sheet.question {
                <div class="prediction">
                    <h3>{ "Predict" }</h3>
                    <p>{ prose(&asked.text) }</p>
                    { prediction(&asked.prediction, on_action) }
                </div>
            }
            { invitation }
            { sheet.challenge.as_ref().map(|task| challenge(task, on_action)) }
            if let Some(commands) = &sheet.commands {
                <details open={sheet.is_finished}>
                    <summary>{ "Commands to take away" }</summary>
                    <pre class="commands">{ commands }</pre>
                </details>
            }
            <div class="row">
                { button("small", "Start over", sends(on_action, LessonAction::StartOver)) }
            </div>
            if sheet.has_watched {
                { children.clone() }
            }
        </section>
    }
}

fn prediction(prediction: &Prediction, on_action: &Callback<Action>) -> Html {
    match prediction {
        Prediction::Open { options } => html! {
            <div class="options">
                for (index, option) in options.iter().enumerate() {
                    <button type="button" class="option" onclick={sends(on_action, LessonAction::Predict(index))}>
                        { prose(option) }
                    </button>
                }
            </div>
        },
        Prediction::Made { said } => {
            html! { <p class="faint">{ prose(&format!("You said: {said}")) }</p> }
        }
        Prediction::Revealed {
            was_right,
            answer,
            why,
            is_outdated,
        } => {
            let verdict = was_right.map(|was_right| {
                if was_right {
                    html! { <span class="tag good">{ "You were right" }</span> }
                } else {
                    html! { <span class="tag warn">{ "Not what you predicted" }</span> }
                }
            });
            let answer = answer
                .as_deref()
                .unwrap_or("None of the options, with these settings.");
            html! {
                <>
                    <p class="verdict">{ verdict }{ " " }<b>{ prose(answer) }</b></p>
                    { why.as_deref().map(paragraphs) }
                    if *is_outdated {
                        <p class="faint">{ "That was before your changes." }</p>
                    }
                </>
            }
        }
    }
}

fn challenge(challenge: &Challenge, on_action: &Callback<Action>) -> Html {
    let offer = |label, action: LessonAction| button("small", label, sends(on_action, action));
    let help = match &challenge.help {
        Help::Hint | Help::Solution => html! {
            <div class="row">
                if challenge.help == Help::Hint {
                    { offer("Give me a hint", LessonAction::Hint) }
                }
                { offer("Show the solution", LessonAction::Solve) }
            </div>
        },
        Help::Solved { closing } => paragraphs(closing),
    };

    html! {
        <div class="challenge">
            <div class="row">
                <h3 class="grow">{ "Challenge" }</h3>
                <span role="status">
                    if matches!(challenge.help, Help::Solved { .. }) {
                        <span class="tag good">{ "Solved" }</span>
                    }
                </span>
            </div>
            { paragraphs(&challenge.task) }
            <ul class="goals">
                for goal in &challenge.goals {
                    <li class={goal.is_met.then_some("met")}>
                        <span class="mark" role="img" aria-label={if goal.is_met { "Met:" } else { "Not met:" }}>
                            { if goal.is_met { "✓" } else { "○" } }
                        </span>
                        <span>{ prose(&goal.text) }</span>
                    </li>
                }
            </ul>
            if let Some(objection) = &challenge.objection {
                <p class="objection" role="status">
                    <span class="tag warn">{ "Doesn’t count" }</span>{ " " }{ prose(objection) }
                </p>
            }
            if !challenge.solution.is_empty() {
                <div class="solution need">
                    <p><b>{ "The solution, from the lesson’s start:" }</b></p>
                    for step in &challenge.solution {
                        <p>{ prose(step) }</p>
                    }
                </div>
            }
            for hint in &challenge.hints {
                <p class="need">{ prose(hint) }</p>
            }
            { help }
        </div>
    }
}
