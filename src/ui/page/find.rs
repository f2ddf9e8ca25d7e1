//! Find settings: a heat map over two settings, and the fastest cell within the person's limits.

use super::share::copier;
use crate::insight::Story;
use crate::insight::sweep::{self, Cell, FIGURES, Sweep};
use crate::model::text::grouped;
use crate::scenario::Knob;
use crate::ui::app::{Timer, Ui};
use crate::ui::browser;
use crate::ui::dom::{El, el};
use crate::ui::parts::{sliders, workload};
use crate::ui::state::State;
use crate::view::diff;
use crate::view::work::{Figure, Limit, Screen, SearchSettings};
use std::collections::BTreeSet;
use std::rc::Rc;

/// How long the map is worked on before input gets its turn.
const SLICE_MILLIS: f64 = 30.0;

#[derive(Default)]
pub struct Search {
    settings: SearchSettings,
    map: Option<(Rc<Story>, Result<Sweep, String>)>,
}

impl Search {
    pub fn with(settings: SearchSettings) -> Self {
        Self {
            settings,
            map: None,
        }
    }

    pub fn settings(&self) -> SearchSettings {
        self.settings
    }

    /// Takes new settings. The map is worked out again unless only its colour changed.
    pub fn choose(&mut self, settings: SearchSettings) {
        self.settings.figure = settings.figure;
        if settings != self.settings {
            self.map = None;
        }
        self.settings = settings;
    }

    fn axes(&self, story: &Story) -> Option<[Knob; 2]> {
        let [across, down] = sweep::default_axes(&story.run().scenario, story.focus.as_ref()?);
        Some([
            self.settings.across.unwrap_or(across),
            self.settings.down.unwrap_or(down),
        ])
    }

    fn sweep(&self) -> Option<&Sweep> {
        self.map.as_ref()?.1.as_ref().ok()
    }
}

pub fn refresh(state: &mut State) {
    let (story, search) = (state.session.story(), &mut state.page.find);
    if search
        .map
        .as_ref()
        .is_none_or(|(source, _)| !Rc::ptr_eq(source, story))
    {
        let map = story
            .focus
            .as_ref()
            .zip(search.axes(story))
            .ok_or("There is no workload.".to_owned())
            .and_then(|(focus, axes)| {
                Sweep::new(&story.analysis, focus, axes, search.settings.limits())
            });
        search.map = Some((story.clone(), map));
    }
}

pub fn timer(state: &State) -> Timer {
    state
        .page
        .find
        .sweep()
        .filter(|sweep| sweep.cells.len() < sweep.size())?;
    Some((0.0, |state| {
        let (until, Some((_, Ok(sweep)))) =
            (browser::now() + SLICE_MILLIS, &mut state.page.find.map)
        else {
            return;
        };
        while sweep.advance() && browser::now() < until {}
    }))
}

fn set_limit(state: &mut State, limit: Limit, text: &str) {
    let mut settings = state.page.find.settings;
    match settings.set(limit, text) {
        Ok(()) => state.page.find.choose(settings),
        Err(error) => state.fail(error.to_string()),
    }
}

pub fn find(ui: &Ui) -> El {
    let (search, story) = (&ui.state.page.find, ui.state.session.story());
    let limit = |limit: Limit| {
        let field = ui.field(
            limit.label(),
            &search.settings.text(limit),
            move |state, text| set_limit(state, limit, &text),
        );
        el("label limit")
            .with(el("span").text(limit.label()))
            .with(el("span").with(field.set("placeholder", "any")))
            .with(el("small").text(limit.unit()))
    };
    let knobs: Vec<Knob> = Knob::ALL
        .into_iter()
        .filter(|knob| {
            story
                .focus
                .as_ref()
                .is_some_and(|focus| knob.belongs_to(focus.kind))
        })
        .collect();
    let names: Vec<String> = knobs.iter().map(|knob| knob.name().to_owned()).collect();
    let axis = |label: &str, current: Option<Knob>, set: fn(&mut SearchSettings, Option<Knob>)| {
        let chosen = knobs
            .iter()
            .position(|knob| Some(*knob) == current)
            .unwrap_or(0);
        let knobs = knobs.clone();
        let select = ui.select(label, &names, chosen, move |state, index| {
            let mut settings = state.page.find.settings;
            set(&mut settings, knobs.get(index).copied());
            state.page.find.choose(settings);
        });
        el("label number").text(label).with(el("span").with(select))
    };
    let axes = search.axes(story);
    let figure = search.settings.figure as usize;
    let colour = ui.select(
        "Colour by",
        &FIGURES.map(|figure| figure.label.to_owned()),
        figure,
        |state, index| {
            state.page.find.settings.figure = Figure::ALL.get(index).copied().unwrap_or_default();
        },
    );

    let side = el("div stack")
        .with(
            el("section card stack")
                .label("Workload")
                .with(workload::heading(ui))
                .with(sliders::sliders(ui, &[Knob::Replicas])),
        )
        .with(
            el("section card stack")
                .label("Your limits")
                .with(el("h2").text("Your limits"))
                .all(Limit::ALL.map(limit)),
        )
        .with(
            el("section card stack answer")
                .label("The answer")
                .set("aria-live", "polite")
                .with(el("h2").text("The fastest settings"))
                .with(answer(ui)),
        );
    let controls = el("div row wrap")
        .with(axis(
            "across",
            axes.map(|[across, _]| across),
            |settings, knob| settings.across = knob,
        ))
        .with(axis(
            "down",
            axes.map(|[_, down]| down),
            |settings, knob| settings.down = knob,
        ))
        .with(
            el("label number")
                .text("colour")
                .with(el("span").with(colour)),
        );
    el("main find").with(side).with(
        el("section card stack map-card")
            .label("Map")
            .with(controls)
            .maybe(search.sweep().map(|sweep| map(ui, sweep, figure))),
    )
}

fn open(state: &mut State, values: [u32; 2]) {
    if let Some(Ok(scenario)) = state.page.find.sweep().map(|sweep| sweep.scenario(values)) {
        state.change(scenario, "");
        state.page.screen = Screen::Watch;
        state.go_to(0);
        state.play();
    }
}

fn answer(ui: &Ui) -> El {
    let sweep = match &ui.state.page.find.map {
        Some((_, Ok(sweep))) if sweep.cells.len() == sweep.size() => sweep,
        Some((_, Ok(sweep))) => {
            return el("progress")
                .label("Cells worked out")
                .number("max", sweep.size())
                .number("value", sweep.cells.len());
        }
        Some((_, Err(cause))) => return el("p bad").text(cause),
        None => return el("p"),
    };
    let (cell, after) = match sweep
        .best()
        .and_then(|cell| Ok((cell, sweep.scenario(cell.values)?)))
    {
        Ok(found) => found,
        Err(reason) => return el("p bad").text(&reason),
    };
    let (before, file, values) = (
        &ui.state.session.story().run().scenario,
        sweep.focus.file().unwrap_or_default(),
        cell.values,
    );
    let (patch, diff) = (
        sweep::patch_command(before, &after, &sweep.focus),
        diff::unified(file, before.file(file), after.file(file)),
    );
    let hook = sweep
        .prerequisites
        .iter()
        .any(|(knob, _)| *knob == Knob::PreStop)
        .then(|| {
            el("p faint")
                .text("The preStop hook helps from the rollout after the one that adds it.")
        });
    let buttons = el("div row wrap")
        .with(
            ui.button("button primary small", "Open on the stage", move |state| {
                open(state, values)
            }),
        )
        .with(copier(ui, "button small", "Copy the diff", move |_| {
            diff.clone()
        }));
    let buttons = buttons.with(copier(ui, "button small", "Copy kubectl patch", {
        let patch = patch.clone();
        move |_| patch.clone()
    }));
    el("div stack")
        .with(el("p headline").text(&sweep.describe(cell)))
        .with(el("p").text(&described(cell)))
        .maybe(hook)
        .with(el("pre commands").text(&patch))
        .with(buttons)
}

fn described(
    Cell {
        summary, broken, ..
    }: &Cell,
) -> String {
    let figures = format!(
        "{} s, at least {} of {} available, at most {} pods, {} failed requests",
        (FIGURES[0].of)(summary),
        summary.fewest_available,
        summary.replicas,
        summary.most_pods,
        grouped(summary.failed_requests)
    );
    let breach = broken
        .first()
        .map(|breach| format!(" Breaks a limit: {}.", breach.text))
        .unwrap_or_default();
    if summary.duration.is_some() {
        format!("{figures}.{breach}")
    } else {
        format!("{}.", summary.outcome.word())
    }
}

fn map(ui: &Ui, sweep: &Sweep, figure: usize) -> El {
    let (of, best, [(across, columns), (down, rows)]) = (
        FIGURES[figure].of,
        sweep
            .best()
            .ok()
            .filter(|_| sweep.cells.len() == sweep.size()),
        &sweep.axes,
    );
    let values: BTreeSet<u64> = sweep
        .cells
        .iter()
        .filter(|cell| cell.mark().is_none())
        .map(|cell| of(&cell.summary))
        .collect();
    let cell = |cell: &Cell| {
        let (value, own) = (of(&cell.summary), cell.values);
        // By rank, so that a few extreme cells don't wash out the rest. Darker is worse.
        let rank = values
            .iter()
            .copied()
            .filter(|other| {
                if figure == 1 {
                    *other > value
                } else {
                    *other < value
                }
            })
            .count()
            * 5
            / values.len().saturating_sub(1).max(1);
        let words = cell.mark().map_or_else(
            || {
                if value < 10_000 {
                    value.to_string()
                } else {
                    format!("{}k", value / 1000)
                }
            },
            str::to_owned,
        );
        let title = format!("{}: {}", sweep.describe(cell), described(cell));
        let button = ui
            .button("button", &words, move |state| open(state, own))
            .label(&title)
            .set("title", &title);
        button
            .class(
                &cell
                    .mark()
                    .map_or(format!("heat{rank}"), |_| "void".to_owned()),
            )
            .class_if(!cell.broken.is_empty(), "outside")
            .class_if(best == Some(cell), "best")
    };
    let row = |(index, value): (usize, &u32)| {
        let cells = (0..columns.len()).map(|column| {
            el("td").maybe(sweep.cells.get(index * columns.len() + column).map(cell))
        });
        el("tr")
            .with(el("th").set("scope", "row").text(&value.to_string()))
            .all(cells)
    };
    let head = el("tr").with(el("td")).all(
        columns
            .iter()
            .map(|value| el("th").set("scope", "col").text(&value.to_string())),
    );
    let caption = format!(
        "{}, by {} (across) and {} (down). Darker is worse; struck-out cells break a limit; × is refused; ∞ never completes. A click opens a cell.",
        FIGURES[figure].label,
        across.name(),
        down.name()
    );
    el("div table-box").with(
        el("table map")
            .with(el("caption").text(&caption))
            .with(el("thead").with(head))
            .with(el("tbody").all(rows.iter().enumerate().map(row))),
    )
}
