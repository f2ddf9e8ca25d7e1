//! How the new version behaves.

use super::inputs::{button, number_field, toggle};
use super::{aria, sends};
use crate::scenario::Edit;
use crate::view::screen::faults::{NewVersion, Preset};
use crate::view::state::{Action, Entry, Timing};
use crate::words::settings;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct FaultsProps {
    pub version: NewVersion,
    /// The faults on offer. Empty offers all.
    #[prop_or_default]
    pub only: Vec<Preset>,
    pub on_action: Callback<Action>,
}

#[component]
pub fn Faults(
    FaultsProps {
        version,
        only,
        on_action,
    }: &FaultsProps,
) -> Html {
    let shows_more = use_state(|| false);
    let behaviour = &version.behaviour;

    let is_offered = |preset: &Preset| match only.as_slice() {
        [] => *shows_more || Preset::COMMON.contains(preset) || preset.is_on(behaviour),
        only => *preset == Preset::Works || only.contains(preset),
    };
    let chips = Preset::ALL.into_iter().filter(is_offered).map(|preset| {
        let class = classes!("chip", (preset == Preset::Works).then_some("good"));
        let edit = Edit::Behave(preset.behaviour(behaviour));
        toggle(
            class,
            preset.label(),
            preset.is_on(behaviour),
            sends(on_action, Action::Edit(vec![edit])),
        )
    });
    let toggle_more = {
        let shows_more = shows_more.clone();
        move |_| shows_more.set(!*shows_more)
    };

    let number = |label, unit, timing: Timing, is_optional: bool| {
        let value = timing.of(behaviour);
        let on_enter = on_action.reform(move |text| Action::Enter(Entry::NewVersion(timing), text));
        (value.is_some() || is_optional).then(|| number_field(label, unit, value, on_enter))
    };

    html! {
        <div class="faults">
            <h2>{ "The new version…" }</h2>
            <div class="row wrap">
                { for chips }
                if only.is_empty() {
                    <button type="button" class="chip" aria-expanded={aria(*shows_more)} onclick={toggle_more}>
                        { if *shows_more { "Fewer" } else { "More…" } }
                    </button>
                }
            </div>
            <div class="row wrap numbers">
                { number("after", "s", Timing::After, false) }
                { number("boots in", "s", Timing::Boot, false) }
                { number("stops in", "s", Timing::Stop, false) }
                { number("errors", "%", Timing::ErrorShare, false) }
                { number("share of pods", "%", Timing::FaultShare, *shows_more && behaviour.fault.is_some()) }
                { number("timings vary by", "%", Timing::Variation, *shows_more) }
            </div>
            if let Some(missing) = &version.missing {
                <p class="need">
                    { settings::why_needed(missing.need) }
                    { " " }
                    { button("link", settings::supply(missing.need), sends(on_action, Action::Edit(missing.edits.clone()))) }
                </p>
            }
        </div>
    }
}
