//! Two to four variants side by side, on one playhead and shared axes.

use crate::api::quantity;
use crate::insight::{Outcome, Summary};
use crate::model::Millis;

use crate::model::time::spoken;
use crate::scenario::Knob;
use crate::ui::components::chart::{Chart, legend};
use crate::ui::components::inputs::{Field, button, position_of};
use crate::ui::components::sends;
use crate::ui::components::stage::Stage;
use crate::ui::components::summary::{
    duration, failed_requests, fewest_available, outcome_tag, summary_tag,
};
use crate::ui::components::text::{column_heads, prose};
use crate::ui::components::transport::play_button;
use crate::ui::parts::Parts;
use crate::view::chart::Future;
use crate::view::page::{CompareAction, Lanes, PageAction, Variant};
use crate::view::stage::Grouping;
use crate::view::state::Clock;
use yew::prelude::*;

const HEADS: [&str; 8] = [
    "Variant",
    "Outcome",
    "Duration",
    "Fewest available",
    "Most pods",
    "Peak CPU requested",
    "Peak memory requested",
    "Failed requests",
];

pub fn compare(parts: Parts, lanes: Lanes, on_action: &Callback<PageAction>) -> Html {
    let cards = lanes.variants.iter().enumerate().map(|(index, variant)| {
        html! { <VariantCard {index} variant={variant.clone()} time={lanes.time} is_removable={lanes.may_remove} {on_action} /> }
    });
    html! {
        <main class="compare">
            <section class="card shared" aria-label="For all variants">
                <div class="stack">
                    { parts.heading(None) }
                    { parts.sliders(&[Knob::Replicas, Knob::MinReadySeconds]) }
                    { playback(&lanes, on_action) }
                </div>
                { parts.faults(&[]) }
            </section>
            <div class="lanes">{ for cards }</div>
            <section class="card table-box" aria-label="Figures" tabindex="0">
                <table>{ column_heads(&HEADS) }<tbody>{ for lanes.variants.iter().map(row) }</tbody></table>
            </section>
        </main>
    }
}

fn playback(lanes: &Lanes, on_action: &Callback<PageAction>) -> Html {
    let oninput = on_action
        .reform(|event: InputEvent| CompareAction::GoTo(position_of(&event) as usize).into());
    html! {
        <div class="row wrap">
            { play_button(lanes.is_playing, "Play", sends(on_action, CompareAction::Toggle)) }
            <input
                class="scrubber"
                type="range"
                aria-label="Time"
                max={lanes.last_position.to_string()}
                value={lanes.position.to_string()}
                {oninput}
            />
            <time class="counter">{ spoken(lanes.time) }</time>
            if lanes.may_add {
                { button("small", "Add a variant", sends(on_action, CompareAction::Add)) }
            }
            { button("small", "The classic set", sends(on_action, CompareAction::UseClassic)) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct VariantCardProps {
    index: usize,
    variant: Variant,
    /// Since the script began.
    time: Millis,
    is_removable: bool,
    on_action: Callback<PageAction>,
}

#[component]
fn VariantCard(props: &VariantCardProps) -> Html {
    let VariantCardProps {
        index,
        variant,
        on_action,
        ..
    } = props;
    let index = *index;
    let on_enter =
        on_action.reform(move |settings| CompareAction::Change { index, settings }.into());

    let body = match &variant.lane {
        Err(cause) => html! { <p class="bad">{ prose(cause) }</p> },
        Ok(lane) => {
            let origin = lane.moment.story.run().origin;
            let clock = Clock::still(origin + props.time);
            let on_seek = on_action.reform(move |time: Millis| {
                CompareAction::Seek(time.saturating_sub(origin)).into()
            });
            html! {
                <>
                    <Stage moment={lane.moment.clone()} {clock} grouping={Grouping::Natural} shows_requests=false />
                    <p class="told">{ lane.title() }</p>
                    <Chart plot={lane.plot.clone()} {clock} future={Future::Shown} {on_seek} />
                    { legend(&lane.plot) }
                </>
            }
        }
    };

    html! {
        <section class="card lane" aria-label={format!("Variant {}", index + 1)}>
            <div class="row">
                <span class="grow">
                    <Field label={format!("Settings of variant {}", index + 1)} value={variant.settings.clone()} {on_enter} />
                </span>
                if props.is_removable {
                    <button type="button" class="link" aria-label="Remove this variant" onclick={sends(on_action, CompareAction::Remove(index))}>
                        { "×" }
                    </button>
                }
            </div>
            { body }
        </section>
    }
}

fn row(variant: &Variant) -> Html {
    html! {
        <tr>
            <th scope="row"><code>{ &variant.settings }</code></th>
            if let Ok(lane) = &variant.lane {
                <td>{ summary_tag(&lane.summary) }</td>
                if let Some(reason) = &lane.summary.error {
                    <td colspan="6">{ prose(reason) }</td>
                } else {
                    { for figures(&lane.summary).into_iter().map(|figure| html! { <td>{ figure }</td> }) }
                }
            } else {
                <td colspan="7">{ outcome_tag(Outcome::Invalid) }</td>
            }
        </tr>
    }
}

fn figures(summary: &Summary) -> [String; 6] {
    let requested = |resource, thousandths: i64| match thousandths {
        0 => "none".to_owned(),
        _ => quantity::of(resource, thousandths),
    };
    [
        duration(summary),
        fewest_available(summary),
        summary.most_pods.to_string(),
        requested("cpu", summary.peak_cpu_millicores),
        requested("memory", summary.peak_memory_bytes.saturating_mul(1000)),
        failed_requests(summary),
    ]
}
