//! The chart, which is also a scrubber. It is drawn once for each run; the playhead is a layer above it.

use super::inputs::toggle;
use super::{drawing, sends};
use crate::model::Millis;
use crate::ui::browser;
use crate::ui::hooks::{use_next_frame, use_size};
use crate::view::chart::{Future, Plot, Subject};
use crate::view::screen::Same;
use crate::view::state::{Action, Clock, Playback, ToolAction};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct ChartProps {
    pub plot: Same<Plot>,
    pub clock: Clock,
    pub future: Future,
    pub on_seek: Callback<Millis>,
}

#[component]
pub fn Chart(props: &ChartProps) -> Html {
    let surface = use_node_ref();
    let size = use_size(&surface);
    let bands = use_memo((props.plot.clone(), size), |(plot, size)| {
        size.is_drawable()
            .then(|| drawing::node(&plot.draw(size.width, size.height)))
    });
    use_next_frame(props.clock.is_running);

    let onpointermove = {
        let surface = surface.clone();
        let plot = props.plot.clone();
        let on_seek = props.on_seek.clone();
        Callback::from(move |event: PointerEvent| {
            if drawing::is_dragging(&surface, &event) {
                on_seek.emit(plot.time_at(drawing::point_in(&surface, &event).x, size.width));
            }
        })
    };
    let onpointerdown = {
        let surface = surface.clone();
        onpointermove.reform(move |event: PointerEvent| {
            drawing::begin_drag(&surface, &event);
            event
        })
    };
    let playhead = props.plot.playhead(
        props.clock.time(browser::now()),
        size.width,
        size.height,
        props.future,
    );

    html! {
        <div class="chart">
            <div class="surface" ref={surface} {onpointerdown} {onpointermove}>
                if let Some(bands) = bands.as_ref() {
                    <svg class="drawing" aria-hidden="true">{ bands.clone() }</svg>
                    <svg class="drawing" aria-hidden="true">{ drawing::node(&playhead) }</svg>
                }
            </div>
        </div>
    }
}

pub fn legend(plot: &Plot) -> Html {
    html! {
        <ul class="legend">
            for entry in plot.legend() {
                <li><i class={classes!("swatch", entry.class)} />{ entry.label }</li>
            }
        </ul>
    }
}

#[derive(PartialEq, Properties)]
pub struct ChartBoxProps {
    pub subject: Subject,
    pub plot: Same<Plot>,
    pub clock: Clock,
    pub future: Future,
    pub on_action: Callback<Action>,
}

/// The chart with its legend, and the choice of what it shows.
#[component]
pub fn ChartBox(props: &ChartBoxProps) -> Html {
    let option = |label, subject| {
        toggle(
            classes!(),
            label,
            props.subject == subject,
            sends(&props.on_action, ToolAction::Chart(subject)),
        )
    };
    let on_seek = props.on_action.reform(|time| Playback::Seek(time).into());

    html! {
        <div class="chart-box">
            <div class="row wrap">
                <div class="segmented small" role="group" aria-label="Chart">
                    { option("Pods", Subject::Pods) }
                    { option("Requests", Subject::Requests) }
                </div>
                { legend(&props.plot) }
            </div>
            <Chart plot={props.plot.clone()} clock={props.clock} future={props.future} {on_seek} />
        </div>
    }
}
