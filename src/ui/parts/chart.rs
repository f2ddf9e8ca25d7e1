//! The chart, which is also the scrubber. It is drawn once for each run; the playhead is a layer above it.

use crate::insight::Story;
use crate::model::Millis;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::ui::player::Clock;
use crate::ui::state::State;
use crate::ui::surface::{Memory, surface};
use crate::view::chart::{Axis, LEFT, RIGHT, Series, Subject};
use crate::view::{Rect, Shape};
use std::rc::Rc;
use yew::Html;

pub struct Plot {
    pub series: Series,
    pub axis: Axis,
    pub highest: f64,
}

impl Plot {
    pub fn of(story: &Story, subject: Subject) -> Rc<Self> {
        let series = Series::of(story, subject);
        Rc::new(Self {
            highest: series.highest(),
            axis: Axis::of(&[story]),
            series,
        })
    }

    pub fn legend(&self) -> El {
        el("ul legend").all(
            self.series
                .bands
                .iter()
                .map(|(class, words)| el("li").with(el("i swatch").class(class)).text(words)),
        )
    }
}

pub fn chart(ui: &Ui) -> El {
    let (state, derived) = (ui.state, ui.state.derived());
    let plot = derived.plot(if state.choices.charts_requests {
        Subject::Requests
    } else {
        Subject::Pods
    });
    let toggle = ui.choice(
        "div segmented small",
        "Chart",
        &["Pods", "Requests"],
        Some(state.choices.charts_requests.into()),
        |state, index| state.choices.charts_requests = index == 1,
    );
    let drawing = plotted(
        ui,
        plot.clone(),
        state.player.clock(&state.session),
        state.hides_future(),
        |state, time| {
            state.go_to(state.session.story().step_at(time));
            state.session.seek(time);
        },
    );
    el("div chart-box")
        .with(el("div row wrap").with(toggle).with(plot.legend()))
        .with(drawing)
}

pub fn plotted(
    ui: &Ui,
    plot: Rc<Plot>,
    clock: Clock,
    hides_future: bool,
    seek: impl Fn(&mut State, Millis) + 'static,
) -> El {
    let (handle, axis) = (ui.handle.clone(), plot.axis.clone());
    let pointer = Rc::new(
        move |memory: &mut Memory, event: &web_sys::PointerEvent, (x, _): (i32, i32)| {
            memory.dragging |= event.type_() == "pointerdown";
            if memory.dragging {
                let time = axis
                    .time(f64::from(x - LEFT) / f64::from((memory.size.0 - LEFT - RIGHT).max(1)));
                handle.update(&|state| seek(state, time / 100 * 100));
            }
        },
    );
    let paint = Rc::new(move |memory: &mut Memory, now| {
        let (width, height) = memory.size;
        let key = format!("{width} {height}");
        if memory.still.0 != key
            || memory
                .plot
                .as_ref()
                .is_none_or(|drawn| !Rc::ptr_eq(drawn, &plot))
        {
            let svg = format!(
                "<svg class=\"drawing\" aria-hidden=\"true\">{}</svg>",
                plot.series.draw(&plot.axis, width, height, plot.highest)
            );
            (memory.still, memory.plot) = (
                (key, Html::from_html_unchecked(svg.into())),
                Some(plot.clone()),
            );
        }
        let x = LEFT + (plot.axis.share(clock.time(now)) * f64::from(width - LEFT - RIGHT)) as i32;
        let playhead = Shape::group(
            "playhead",
            vec![
                Shape::rect(
                    if hides_future { "veil opaque" } else { "veil" },
                    Rect::new(x, 0, width - x, height - 19),
                    0,
                ),
                Shape::path("mark", &format!("M{x} 4V{}", height - 18)),
                Shape::new("circle", "handle").numbers(&[("cx", x), ("cy", 5), ("r", 5)]),
            ],
        );
        (
            el("div").with(memory.still.1.clone()).with(
                el("svg drawing")
                    .state("aria-hidden", true)
                    .with(El::from(&playhead)),
            ),
            clock.running,
        )
    });
    el("div chart").with(surface(paint, pointer))
}
