//! The strategy switch and the sliders. They keep no value of their own: the manifest's text has it.

use super::inputs::{Field, position_of, toggle};
use super::sends;
use super::text::prose;
use crate::api::Amount;
use crate::scenario::Edit;
use crate::view::screen::settings::{Slider, Strategies};
use crate::view::state::{Action, Entry};
use crate::words::settings;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct StrategySwitchProps {
    pub strategies: Strategies,
    pub on_action: Callback<Action>,
}

#[component]
pub fn StrategySwitch(
    StrategySwitchProps {
        strategies,
        on_action,
    }: &StrategySwitchProps,
) -> Html {
    let options = strategies.all.iter().map(|strategy| {
        let onclick = sends(on_action, Action::Edit(vec![Edit::UseStrategy(*strategy)]));
        toggle(
            classes!(),
            strategy.name(),
            strategies.chosen == Some(*strategy),
            onclick,
        )
    });
    html! {
        <div class="row">
            <h2 class="grow">{ "Strategy" }</h2>
            <div class="segmented" role="group" aria-label="Strategy">{ for options }</div>
        </div>
    }
}

pub fn sliders(sliders: Vec<Slider>, on_action: &Callback<Action>) -> Html {
    let row = |slider: Slider| {
        let key = slider.knob.name();
        html! { <SliderRow {key} {slider} {on_action} /> }
    };
    html! { <div class="sliders">{ for sliders.into_iter().map(row) }</div> }
}

#[derive(PartialEq, Properties)]
struct SliderProps {
    slider: Slider,
    on_action: Callback<Action>,
}

#[component]
fn SliderRow(SliderProps { slider, on_action }: &SliderProps) -> Html {
    let knob = slider.knob;
    let name = knob.name();
    let written = slider
        .value
        .map_or("?".to_owned(), |amount| amount.to_string());
    let oninput = {
        let slider = slider.clone();
        on_action
            .reform(move |event: InputEvent| Action::Set(slider.setting_at(position_of(&event))))
    };
    let on_enter = on_action.reform(move |text| Action::Enter(Entry::Knob(knob), text));

    let unit = slider.in_other_unit.map(|other| {
        let (label, meaning) = match other.amount() {
            Amount::Percent(_) => ("%", format!("Give {name} as a percentage")),
            _ => ("pods", format!("Give {name} in pods")),
        };
        let onclick = sends(on_action, Action::Set(other));
        html! { <button type="button" class="link" aria-label={meaning.clone()} title={meaning} {onclick}>{ label }</button> }
    });

    html! {
        <div class="slider">
            <code>{ prose(name) }</code>
            <input
                type="range"
                aria-label={name}
                aria-valuetext={written.clone()}
                max={slider.most.to_string()}
                value={slider.position().to_string()}
                {oninput}
            />
            <Field label={format!("{name} value")} value={written} {on_enter} />
            if let Some(effect) = &slider.effect {
                <p class="note">
                    <span class="grow">
                        { slider.rounding.as_ref().map(settings::rounding) }
                        <b>{ settings::effect(effect) }</b>
                    </span>
                    { unit }
                </p>
            }
        </div>
    }
}
