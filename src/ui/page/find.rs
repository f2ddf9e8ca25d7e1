//! Find settings: a heat map over two settings, and the fastest cell within the person's limits.

use crate::insight::sweep::Figure;
use crate::scenario::Knob;
use crate::ui::components::inputs::{Choice, Field, Select, button};
use crate::ui::components::sends;
use crate::ui::parts::Parts;
use crate::view::page::search::{Answer, Best, Form, Instruction, Map, MapCell};
use crate::view::page::{PageAction, SearchAction};
use crate::view::work::Limit;
use crate::words::findings::sweep;
use yew::prelude::*;

const STEPS_ARE_FOR_A_CLUSTER: &str = "That takes every step for you here, where a command in the terminal \
    would come after the release has begun. On your own cluster:";

pub fn find(parts: Parts, form: Form, on_action: &Callback<PageAction>) -> Html {
    let limit = |limit: Limit| {
        let on_enter = on_action.reform(move |text| SearchAction::Limit(limit, text).into());
        let has_floor = limit == Limit::Available && form.floor.is_some();
        let placeholder = if has_floor { "today" } else { "any" };
        html! {
            <label class="limit">
                <span>{ limit.label() }</span>
                <Field label={limit.label()} value={form.settings.text(limit)} {placeholder} {on_enter} />
                <small>{ limit.unit() }</small>
            </label>
        }
    };

    html! {
        <main class="find">
            <div class="stack">
                <section class="card stack" aria-label="Workload">
                    { parts.heading(None) }
                    { parts.sliders(&[Knob::Replicas]) }
                </section>
                <section class="card stack" aria-label="Your limits">
                    <h2>{ "Your limits" }</h2>
                    { for Limit::ALL.map(limit) }
                    if let Some(floor) = &form.floor {
                        <p class="faint">{ floor }</p>
                    }
                </section>
                <section class="card stack answer" aria-label="The answer" aria-live="polite">
                    <h2>{ "The fastest settings" }</h2>
                    { answer(&form.answer, on_action) }
                </section>
            </div>
            <section class="card stack map-card" aria-label="Map">
                { choices(&form, on_action) }
                if let Some(map) = form.map {
                    <HeatMap {map} {on_action} />
                }
            </section>
        </main>
    }
}

fn choices(form: &Form, on_action: &Callback<PageAction>) -> Html {
    let axis = |label: &'static str, chosen: Option<Knob>, action: fn(Knob) -> SearchAction| {
        let choice = |knob: &Knob| {
            Choice::new(
                knob.name(),
                chosen == Some(*knob),
                on_action,
                action(*knob).into(),
            )
        };
        html! { <label class="number">{ label }<Select {label} choices={form.knobs.iter().map(choice).collect::<Vec<_>>()} /></label> }
    };
    let colours = Figure::ALL.map(|figure| {
        Choice::new(
            sweep::figure(figure),
            form.settings.figure == figure,
            on_action,
            SearchAction::Colour(figure).into(),
        )
    });
    html! {
        <div class="row wrap">
            { axis("across", form.axes.map(|axes| axes.across), SearchAction::Across) }
            { axis("down", form.axes.map(|axes| axes.down), SearchAction::Down) }
            <label class="number">{ "colour" }<Select label="Colour by" choices={colours.to_vec()} /></label>
        </div>
    }
}

fn answer(answer: &Answer, on_action: &Callback<PageAction>) -> Html {
    match answer {
        Answer::Working { done, cells } => html! {
            <progress aria-label="Cells worked out" max={cells.to_string()} value={done.to_string()} />
        },
        Answer::None { reason } => html! { <p class="bad">{ reason }</p> },
        Answer::Found(found) => best(found, on_action),
    }
}

fn best(best: &Best, on_action: &Callback<PageAction>) -> Html {
    html! {
        <div class="stack">
            <p class="headline">{ &best.settings }</p>
            <p>{ &best.figures }</p>
            <div class="row wrap">
                { button("primary small", "Open on the stage", sends(on_action, SearchAction::Open(best.cell))) }
            </div>
            if !best.steps.is_empty() {
                <p class="faint">{ STEPS_ARE_FOR_A_CLUSTER }</p>
                <ol class="advice">{ for best.steps.iter().map(|step| instruction(step, on_action)) }</ol>
            }
        </div>
    }
}

fn instruction(step: &Instruction, on_action: &Callback<PageAction>) -> Html {
    let copyable = |label: &'static str, text: &String| {
        html! {
            <>
                <pre class="commands">{ text }</pre>
                { button("small", label, sends(on_action, PageAction::Copy(text.clone()))) }
            </>
        }
    };

    html! {
        <li>
            <p>{ &step.sentence }</p>
            { for step.diff.iter().map(|diff| copyable("Copy the diff", diff)) }
            { for step.patch.iter().map(|patch| copyable("Copy kubectl patch", patch)) }
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct HeatMapProps {
    map: Map,
    on_action: Callback<PageAction>,
}

#[component]
fn HeatMap(HeatMapProps { map, on_action }: &HeatMapProps) -> Html {
    let cell = |index: usize| {
        let MapCell {
            text,
            title,
            heat,
            is_outside,
            is_best,
        } = map.cells.get(index)?;
        let heat = heat.map_or("void".to_owned(), |heat| format!("heat{heat}"));
        let class = classes!(
            heat,
            is_outside.then_some("outside"),
            is_best.then_some("best")
        );
        let onclick = sends(on_action, SearchAction::Open(index));
        Some(
            html! { <button type="button" {class} aria-label={title.clone()} title={title.clone()} {onclick}>{ text }</button> },
        )
    };
    let caption = format!(
        "{} Darker is worse; struck-out cells break a limit; × is refused; ∞ never completes; ? has no verdict. A click opens a cell.",
        map.subject
    );

    html! {
        <div class="table-box">
            <table class="map">
                <caption>{ caption }</caption>
                <thead>
                    <tr><td />{ for map.columns.iter().map(|value| html! { <th scope="col">{ *value }</th> }) }</tr>
                </thead>
                <tbody>
                    for (row, value) in map.rows.iter().enumerate() {
                        <tr>
                            <th scope="row">{ *value }</th>
                            for column in 0..map.columns.len() {
                                <td>{ cell(row * map.columns.len() + column) }</td>
                            }
                        </tr>
                    }
                </tbody>
            </table>
        </div>
    }
}
