//! The main screen. A lesson shows only the controls that it names.

use crate::insight::lesson::Control;
use crate::ui::components::notices;
use crate::ui::parts::Parts;
use crate::view::page::course::Listing;
use crate::view::screen::settings;
use crate::view::state::Panel;
use yew::prelude::*;

pub fn watch(parts: Parts, next_lesson: Option<Listing>) -> Html {
    let state = parts.state;
    let is_teaching = state.derived().lesson().is_some();
    let is_typing = state.hides_causes() || !state.terminal.history.is_empty();
    let has_editor = state.offers(Control::Editor) || !state.terminal.drafts.is_empty();

    html! {
        <main class={classes!("watch", is_teaching.then_some("teaching"), is_typing.then_some("typing"))}>
            <div class="side left">
                { parts.lesson(next_lesson.map(|next| next_link(next, state.progress.is_solved))) }
                { controls(parts) }
                if has_editor {
                    { parts.editor() }
                }
            </div>
            <div class="middle">
                <section class={classes!("card", "stage-card", state.session.stale.then_some("stale"))} aria-label="Stage">
                    <div class="row wrap">
                        { parts.heading(parts.switcher()) }
                        if state.offers(Control::Actions) {
                            { parts.buttons() }
                        }
                    </div>
                    { parts.stage(state.offers(Control::Traffic)) }
                    if !has_editor {
                        { notices::problems(&state.session.problems) }
                    }
                </section>
                { parts.diagnosis() }
                { parts.narration() }
                <section class="card playback" aria-label="Playback">
                    { parts.transport(Some(parts.grouping())) }
                    { parts.upcoming() }
                    { parts.chart() }
                </section>
            </div>
            <div class="side right">
                { parts.summary() }
                { parts.panels(&Panel::ALL) }
                if state.offers(Control::Terminal) {
                    { parts.terminal() }
                }
            </div>
        </main>
    }
}

fn controls(parts: Parts) -> Html {
    let state = parts.state;
    let strategy = parts.strategy().filter(|_| state.offers(Control::Strategy));
    let sliders = parts.sliders(&settings::usual_knobs(state));
    let faults = parts.faults(&[]).filter(|_| state.offers(Control::Faults));

    html! {
        <>
            if strategy.is_some() || sliders.is_some() {
                <section class="card settings" aria-label="Settings">{ strategy }{ sliders }</section>
            }
            if let Some(faults) = faults {
                <section class="card" aria-label="Faults">{ faults }</section>
            }
        </>
    }
}

fn next_link(next: Listing, is_due: bool) -> Html {
    html! {
        <a class={classes!("button", "next", is_due.then_some("primary"))} href={next.address()}>
            { format!("Next: {} →", next.title) }
        </a>
    }
}
