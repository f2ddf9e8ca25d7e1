//! A lesson's set-up, prediction, challenge and commands.

use crate::api::Json;
use crate::insight::lesson::Lesson;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::ui::state::State;
use serde_json::Value;

/// Turns on a lesson's pauses. An incident opens where its run ends.
pub fn begin(state: &mut State) {
    let is_incident = state.hides_causes();
    state.progress.guided = state.lesson().is_some();
    if let Some(Err(cause)) = state
        .lesson()
        .map(|lesson| lesson.check(state.session.story()))
    {
        state.fail(cause);
    }
    state.choices.charts_requests |= state.progress.guided && state.session.story().stage.len() > 1;
    if is_incident {
        state.choices.panel = state.choices.panel.or(Some("Status"));
        state.go_to(usize::MAX);
    }
}

/// Notes a challenge that has been met.
pub fn judge(state: &mut State) {
    let is_met = |lesson: Lesson| {
        lesson.0.has("challenge")
            && lesson
                .goals(state.session.story())
                .iter()
                .all(|(_, met)| *met)
    };
    state.progress.solved |= state.progress.has_watched
        && !state.progress.solved
        && !state.session.stale
        && state.lesson().is_some_and(is_met);
}

fn paragraphs(ui: &Ui, text: &str) -> El {
    el("div prose").all(
        ui.state
            .session
            .story()
            .fill(text)
            .split('\n')
            .filter(|line| !line.trim().is_empty())
            .map(|line| el("p").prose(line)),
    )
}

/// `next` is a link to the following lesson.
pub fn lesson(ui: &Ui, next: Option<El>) -> Option<El> {
    let (state, lesson) = (ui.state, ui.state.lesson()?);
    let card = el("section card lesson")
        .label("Lesson")
        .with(el("h2").text(&state.session.scenario.title))
        .with(paragraphs(ui, lesson.0.text("intro")));
    // Once the run has been changed, a prediction that was never made has nothing to be about.
    let is_moot = state.progress.has_watched
        && state.progress.prediction.is_none()
        && state.session.can_undo().0;
    let card = card.maybe(
        lesson
            .0
            .get("predict")
            .filter(|_| !is_moot)
            .map(|predict| prediction(ui, predict)),
    );
    if !state.progress.has_watched {
        let waits = lesson.0.has("predict") && state.progress.prediction.is_none();
        return Some(card.maybe((!waits && !state.player.playing).then(|| {
            ui.button(
                "button primary",
                if state.session.moment.step == 0 {
                    "Play it"
                } else {
                    "Continue"
                },
                State::play,
            )
        })));
    }
    let commands = (lesson.0.has("commands") && !state.hides_causes()).then(|| {
        el("details")
            .flag("open", state.progress.solved || !lesson.0.has("challenge"))
            .with(el("summary").text("Commands to take away"))
            .with(el("pre commands").text(lesson.0.text("commands").trim_end()))
    });
    Some(
        card.maybe(
            lesson
                .0
                .get("challenge")
                .map(|task| challenge(ui, lesson, task)),
        )
        .maybe(commands)
        .maybe(next),
    )
}

fn prediction(ui: &Ui, predict: &Value) -> El {
    let (progress, story) = (&ui.state.progress, ui.state.session.story());
    let section = el("div prediction")
        .with(el("h3").text("Predict"))
        .with(el("p").prose(&story.fill(predict.text("question"))));
    let options = predict.list("options");
    match (progress.prediction, progress.has_watched) {
        (Some((picked, _)), false) => section.with(el("p faint").prose(&format!(
            "You said: {}",
            options.get(picked).map_or("", |option| option.text("text"))
        ))),
        (None, false) => section.with(el("div options").all(options.iter().enumerate().map(
            |(index, option)| {
                let pick = ui.button("button option", "", move |state| {
                    state.progress.prediction = Some((
                        index,
                        state
                            .lesson()
                            .and_then(|lesson| lesson.answer(state.session.story())),
                    ));
                    state.go_to(0);
                    state.play();
                });
                pick.prose(option.text("text"))
            },
        ))),
        (prediction, true) => {
            // The answer is for the run that was predicted, and the explanation's figures only fit a run that agrees.
            let now = ui.state.lesson().and_then(|lesson| lesson.answer(story));
            let answer = prediction.map_or(now, |(_, then)| then);
            let verdict = prediction.map(|(picked, _)| {
                super::badge(if Some(picked) == answer {
                    ("good", "You were right")
                } else {
                    ("warn", "Not what you predicted")
                })
            });
            let said = answer.map_or("None of the options, with these settings.", |index| {
                options[index].text("text")
            });
            section
                .with(
                    el("p verdict")
                        .maybe(verdict)
                        .text(" ")
                        .with(el("b").prose(said)),
                )
                .maybe(
                    (answer == now && !progress.solved)
                        .then(|| paragraphs(ui, predict.text("why"))),
                )
        }
    }
}

fn challenge(ui: &Ui, lesson: Lesson, task: &Value) -> El {
    let (state, hints) = (ui.state, task.list("hints"));
    let goals = lesson.goals(state.session.story());
    let is_met = goals.iter().all(|(_, met)| *met) && !state.session.stale;
    let goal = |(text, met): &(String, bool)| {
        el("li")
            .class_if(*met, "met")
            .with(
                el("span mark")
                    .set("role", "img")
                    .label(if *met { "Met:" } else { "Not met:" })
                    .text(if *met { "✓" } else { "○" }),
            )
            .with(el("span").prose(text))
    };
    let help = match state.progress.hints < hints.len() {
        true => ui.button("button small", "Give me a hint", |state| {
            state.progress.hints += 1
        }),
        false => ui.button("button small", "Show the solution", |state| {
            // The solution is for the lesson as it was written.
            while state.session.can_undo().0 {
                state.session.undo(false);
            }
            match state
                .lesson()
                .map(|lesson| lesson.solved(state.session.story()))
            {
                Some(Ok(solved)) => state.try_out(solved),
                Some(Err(cause)) => state.fail(cause),
                None => {}
            }
        }),
    };
    el("div challenge")
        .with(
            el("div row").with(el("h3 grow").text("Challenge")).with(
                el("span")
                    .set("role", "status")
                    .maybe(is_met.then(|| super::badge(("good", "Solved")))),
            ),
        )
        .with(paragraphs(ui, task.text("task")))
        .with(el("ul goals").all(goals.iter().map(goal)))
        .with(
            el("div").all(
                hints
                    .iter()
                    .take(state.progress.hints)
                    .filter(|_| !is_met)
                    .map(|hint| el("p need").prose(hint.text(""))),
            ),
        )
        .with(if is_met {
            paragraphs(ui, task.text("done"))
        } else {
            help
        })
}
