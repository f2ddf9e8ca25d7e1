//! Two to four variants side by side, on one playhead and shared axes.

use crate::api::quantity;
use crate::insight::{Story, Summary, variants};
use crate::model::Millis;
use crate::model::text::grouped;
use crate::model::time::spoken;
use crate::scenario::Knob;
use crate::ui::app::{Timer, Ui};
use crate::ui::dom::{El, el, icon};
use crate::ui::parts::chart::{self, Plot};
use crate::ui::parts::{faults, sliders, stage, summary, transport, workload};
use crate::ui::player::Clock;
use crate::ui::state::State;
use crate::ui::surface::surface;
use crate::view::Moment;
use crate::view::chart::{Axis, Series, Subject};
use crate::view::work::SavedView;
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Default)]
pub struct Comparison {
    /// The person's own variants. Until there are some, the classic set is shown.
    pub variants: Vec<String>,
    /// The variants and the run that the lanes were made from.
    shown: Vec<String>,
    source: Option<Rc<Story>>,
    lanes: Vec<Result<Lane, String>>,
    /// Every time at which something happens in any lane, and the playhead, both since the script began.
    times: Vec<Millis>,
    pub time: Millis,
    paused: bool,
}

struct Lane {
    moment: Rc<Moment>,
    plot: Rc<Plot>,
    summary: Summary,
}

pub fn refresh(state: &mut State) {
    let (story, compare) = (state.session.story().clone(), &mut state.page.compare);
    let Some(focus) = &story.focus else {
        compare.source = None;
        return compare.lanes.clear();
    };
    let wanted = if compare.variants.is_empty() {
        variants::classic(focus.kind)
    } else {
        compare.variants.clone()
    };
    if wanted != compare.shown
        || compare
            .source
            .as_ref()
            .is_none_or(|source| !Rc::ptr_eq(source, &story))
    {
        let stories: Vec<_> = wanted
            .iter()
            .map(|settings| variants::story(&story.analysis, focus, settings).map(Rc::new))
            .collect();
        let valid: Vec<&Story> = stories.iter().flatten().map(|story| &**story).collect();
        let (axis, highest) = (
            Axis::of(&valid),
            valid
                .iter()
                .map(|story| Series::of(story, Subject::Pods).highest())
                .fold(1.0, f64::max),
        );
        let times: BTreeSet<Millis> = valid
            .iter()
            .flat_map(|story| story.steps.iter().map(|step| step.at - story.run().origin))
            .collect();
        let lane = |story: Rc<Story>| {
            let summary = story
                .workload
                .map(|workload| story.analysis.summary(workload))
                .unwrap_or_default();
            let plot = Rc::new(Plot {
                series: Series::of(&story, Subject::Pods),
                axis: axis.from(story.run().origin),
                highest,
            });
            story.run().problems().first().map_or(
                Ok(Lane {
                    moment: Moment::at(story.clone(), 0, None),
                    plot,
                    summary,
                }),
                |problem| Err(problem.message.clone()),
            )
        };
        compare.times = times.iter().copied().collect();
        compare.shown = wanted;
        compare.source = Some(story.clone());
        compare.lanes = stories
            .into_iter()
            .map(|story| story.and_then(lane))
            .collect();
    }
    for Lane { moment, .. } in compare.lanes.iter_mut().flatten() {
        let step = moment
            .story
            .step_at(moment.story.run().origin + compare.time);
        if step != moment.step {
            *moment = Moment::at(moment.story.clone(), step, Some(&moment.machine));
        }
    }
}

impl Comparison {
    /// Paused at the view's moment, if it has one.
    pub fn restored(view: &SavedView) -> Self {
        Self {
            variants: view.variants.clone(),
            time: view.compare_time.unwrap_or(0).into(),
            paused: view.compare_time.is_some(),
            ..Self::default()
        }
    }

    /// The variants on show, made the person's own so that they can be changed.
    fn own_variants(&mut self) -> &mut Vec<String> {
        if self.variants.is_empty() {
            self.variants = self.shown.clone();
        }
        &mut self.variants
    }

    fn position(&self) -> usize {
        self.times
            .partition_point(|time| *time <= self.time)
            .saturating_sub(1)
    }

    fn is_playing(&self) -> bool {
        !self.paused && self.position() + 1 < self.times.len()
    }

    fn go_to(&mut self, position: usize) {
        self.time = self
            .times
            .get(position)
            .or(self.times.last())
            .copied()
            .unwrap_or(0);
    }
}

pub fn timer(state: &State) -> Timer {
    let compare = &state.page.compare;
    compare.is_playing().then_some((
        (30_000.0 / compare.times.len() as f64).clamp(80.0, 800.0),
        |state| {
            let compare = &mut state.page.compare;
            compare.go_to(compare.position() + 1 + compare.times.len() / 400);
        },
    ))
}

pub fn compare(ui: &Ui) -> El {
    let compare = &ui.state.page.compare;
    let play = ui.button("button primary play", "", |state| {
        let compare = &mut state.page.compare;
        (compare.paused, compare.time) = (
            compare.is_playing(),
            if compare.position() + 1 >= compare.times.len() {
                0
            } else {
                compare.time
            },
        );
    });
    let play = play
        .with(icon(if compare.is_playing() {
            transport::PAUSE
        } else {
            transport::PLAY
        }))
        .with(el("span").text(if compare.is_playing() {
            "Pause"
        } else {
            "Play"
        }));
    let scrubber = el("input scrubber")
        .set("type", "range")
        .label("Time")
        .number("max", compare.times.len().saturating_sub(1))
        .value(Some(&compare.position().to_string()));
    let scrubber = ui.input(scrubber, |state, value| {
        (state.page.compare.paused, ()) =
            (true, state.page.compare.go_to(value.parse().unwrap_or(0)))
    });
    let add = (compare.shown.len() < variants::MOST).then(|| {
        ui.button("button small", "Add a variant", |state| {
            state
                .page
                .compare
                .own_variants()
                .push("minReadySeconds=30".to_owned())
        })
    });
    let bar = el("div row wrap")
        .with(play)
        .with(scrubber)
        .with(el("time counter").text(&spoken(compare.time)))
        .maybe(add)
        .with(ui.button("button small", "The classic set", |state| {
            state.page.compare.variants.clear()
        }));
    let shared = el("section card shared")
        .label("For all variants")
        .with(
            el("div stack")
                .with(workload::heading(ui))
                .with(sliders::sliders(
                    ui,
                    &[Knob::Replicas, Knob::MinReadySeconds],
                ))
                .with(bar),
        )
        .maybe(faults::faults(ui, &[]));
    let lanes = compare
        .shown
        .iter()
        .zip(&compare.lanes)
        .enumerate()
        .map(|(index, (settings, own))| lane(ui, index, settings, own));
    el("main compare")
        .with(shared)
        .with(el("div lanes").all(lanes))
        .with(
            el("section card table-box")
                .label("Figures")
                .set("tabindex", "0")
                .with(table(compare)),
        )
}

fn lane(ui: &Ui, index: usize, settings: &str, lane: &Result<Lane, String>) -> El {
    let compare = &ui.state.page.compare;
    let field = ui.field(
        &format!("Settings of variant {}", index + 1),
        settings,
        move |state, text| {
            state
                .page
                .compare
                .own_variants()
                .get_mut(index)
                .into_iter()
                .for_each(|own| own.clone_from(&text))
        },
    );
    let remove = (compare.shown.len() > 2).then(|| {
        ui.button("button link", "×", move |state| {
            _ = state
                .page
                .compare
                .own_variants()
                .splice(index..=index, None)
        })
        .label("Remove this variant")
    });
    let card = el("section card lane")
        .label(&format!("Variant {}", index + 1))
        .with(
            el("div row")
                .with(el("span grow").with(field))
                .maybe(remove),
        );
    let Lane { moment, plot, .. } = match lane {
        Ok(lane) => lane,
        Err(cause) => return card.with(el("p bad").prose(cause)),
    };
    let origin = moment.story.run().origin;
    let clock = Clock::still(origin + compare.time);
    let chart = chart::plotted(ui, plot.clone(), clock, false, move |state, time| {
        (state.page.compare.time, state.page.compare.paused) = (time.saturating_sub(origin), true)
    });
    let stage = el("div stage").flag("inert", true).with(surface(
        stage::painter(moment.clone(), clock, false, false),
        Rc::new(|_, _, _| {}),
    ));
    card.with(stage)
        .with(el("p told").text(&moment.story.sentence(moment.step).title))
        .with(chart)
        .with(plot.legend())
}

fn table(compare: &Comparison) -> El {
    let amount = |name, thousandths: i64| {
        if thousandths == 0 {
            "none".to_owned()
        } else {
            quantity::of(name, thousandths)
        }
    };
    let row = |(settings, lane): (&String, &Result<Lane, String>)| {
        let row = el("tr").with(el("th").set("scope", "row").with(el("code").text(settings)));
        let Ok(Lane { summary: own, .. }) = lane else {
            return row.with(
                el("td")
                    .number("colspan", 7)
                    .with(summary::outcome(Default::default())),
            );
        };
        let figures = [
            own.duration.map_or("never".to_owned(), spoken),
            format!("{} of {}", own.fewest_available, own.replicas),
            own.most_pods.to_string(),
            amount("cpu", own.peak_cpu_millicores),
            amount("memory", own.peak_memory_bytes.saturating_mul(1000)),
            grouped(own.failed_requests),
        ];
        row.with(el("td").with(summary::outcome(own.outcome)))
            .all(figures.map(|figure| el("td").text(&figure)))
    };
    let headers = [
        "Variant",
        "Outcome",
        "Duration",
        "Fewest available",
        "Most pods",
        "Peak CPU requested",
        "Peak memory requested",
        "Failed requests",
    ];
    el("table")
        .with(
            el("thead").with(
                el("tr").all(headers.map(|header| el("th").set("scope", "col").text(header))),
            ),
        )
        .with(el("tbody").all(compare.shown.iter().zip(&compare.lanes).map(row)))
}
