//! Find settings: a heat map over two settings, and the fastest cell within the person's limits.

use super::share::copier;
use crate::api::{Amount, Json};
use crate::insight::Story;
use crate::insight::sweep::{self, Cell, FIGURES, Limits, Sweep};
use crate::model::text::grouped;
use crate::scenario::Knob;
use crate::ui::app::{Timer, Ui};
use crate::ui::browser;
use crate::ui::dom::{El, el};
use crate::ui::parts::{sliders, workload};
use crate::ui::state::State;
use crate::view::diff;
use serde_json::Value;
use std::rc::Rc;

/// How long the map is worked on before input gets its turn.
const SLICE_MILLIS: f64 = 30.0;
/// The key under which each is kept, its words and its unit.
const LIMITS: [(&str, &str, &str); 5] = [
    ("available", "Keep available at least", "pods or %"),
    ("extra", "Extra pods at most", "pods or %"),
    ("failed", "Failed requests at most", ""),
    ("seconds", "Finish within", "s"),
    ("crash", "Catch a version that crashes after", "s"),
];

#[derive(Default)]
pub struct Search {
    /// The limits, `across`, `down` and `figure`, as a link holds them.
    settings: Value,
    map: Option<(Rc<Story>, Result<Sweep, String>)>,
}

impl Search {
    pub fn with(settings: &Value) -> Self {
        Self { settings: settings.clone(), map: None }
    }

    pub fn settings(&self) -> Value {
        self.settings.clone()
    }

    fn axes(&self, story: &Story) -> Option<[Knob; 2]> {
        let usual = sweep::default_axes(&story.run().scenario, story.focus.as_ref()?);
        Some([0, 1].map(|side| Knob::named(self.settings.text(["across", "down"][side])).unwrap_or(usual[side])))
    }

    fn limits(&self) -> Limits {
        let amount = |key| Amount::parse(self.settings.text(key));
        let number = |key| amount(key).map(|amount| amount.rounded_up(100));
        Limits {
            least_available: amount("available"),
            most_extra_pods: amount("extra"),
            most_failed_requests: number("failed").map(u64::from),
            most_seconds: number("seconds"),
            catches_crash_after: number("crash"),
        }
    }

    fn sweep(&self) -> Option<&Sweep> {
        self.map.as_ref()?.1.as_ref().ok()
    }
}

pub fn refresh(state: &mut State) {
    let (story, search) = (state.session.story(), &mut state.page.find);
    if search.map.as_ref().is_none_or(|(source, _)| !Rc::ptr_eq(source, story)) {
        let map = story
            .focus
            .as_ref()
            .zip(search.axes(story))
            .ok_or("There is no workload.".to_owned())
            .and_then(|(focus, axes)| Sweep::new(&story.analysis, focus, axes, search.limits()));
        search.map = Some((story.clone(), map));
    }
}

pub fn timer(state: &State) -> Timer {
    state.page.find.sweep().filter(|sweep| sweep.cells.len() < sweep.size())?;
    Some((0.0, |state| {
        let (until, Some((_, Ok(sweep)))) = (browser::now() + SLICE_MILLIS, &mut state.page.find.map) else { return };
        while sweep.advance() && browser::now() < until {}
    }))
}

fn set(state: &mut State, key: &str, value: &str) {
    state.page.find.settings.put(key, value);
    state.page.find.map.take_if(|_| key != "figure");
}

pub fn find(ui: &Ui) -> El {
    let (search, story) = (&ui.state.page.find, ui.state.session.story());
    let limit = |(key, words, unit): (&'static str, &'static str, &'static str)| {
        let field = ui.field(words, search.settings.text(key), move |state, text| match Amount::parse(&text) {
            Some(Amount::Percent(_)) if !unit.contains('%') => state.fail(format!("“{words}” takes a whole number.")),
            None if !text.trim().is_empty() => state.fail(format!(
                "“{words}” takes a whole number{}.",
                if unit.contains('%') { " or a percentage" } else { "" }
            )),
            _ => set(state, key, text.trim()),
        });
        el("label limit")
            .with(el("span").text(words))
            .with(el("span").with(field.set("placeholder", "any")))
            .with(el("small").text(unit))
    };
    let knobs: Vec<Knob> = Knob::ALL
        .into_iter()
        .filter(|knob| story.focus.as_ref().is_some_and(|focus| knob.belongs_to(focus.kind)))
        .collect();
    let axis = |side: usize| {
        let (names, key): (Vec<String>, _) =
            (knobs.iter().map(|knob| knob.name().to_owned()).collect(), ["across", "down"][side]);
        let chosen =
            knobs.iter().position(|knob| Some(*knob) == search.axes(story).map(|axes| axes[side])).unwrap_or(0);
        el("label number").text(key).with(el("span").with(ui.select(
            key,
            &names.clone(),
            chosen,
            move |state, index| set(state, key, names.get(index).map_or("", String::as_str)),
        )))
    };
    let figure = FIGURES.iter().position(|figure| figure.name == search.settings.text("figure")).unwrap_or(0);
    let colour = ui.select("Colour by", &FIGURES.map(|figure| figure.label.to_owned()), figure, |state, index| {
        set(state, "figure", FIGURES[index % FIGURES.len()].name)
    });
    let side = el("div stack")
        .with(
            el("section card stack")
                .label("Workload")
                .with(workload::heading(ui))
                .with(sliders::sliders(ui, &[Knob::Replicas])),
        )
        .with(el("section card stack").label("Your limits").with(el("h2").text("Your limits")).all(LIMITS.map(limit)))
        .with(
            el("section card stack answer")
                .label("The answer")
                .set("aria-live", "polite")
                .with(el("h2").text("The fastest settings"))
                .with(answer(ui)),
        );
    let controls = el("div row wrap")
        .with(axis(0))
        .with(axis(1))
        .with(el("label number").text("colour").with(el("span").with(colour)));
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
        state.page.view = 0;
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
    let (cell, after) = match sweep.best().and_then(|cell| Ok((cell, sweep.scenario(cell.values)?))) {
        Ok(found) => found,
        Err(reason) => return el("p bad").text(&reason),
    };
    let (before, file, values) =
        (&ui.state.session.story().run().scenario, sweep.focus.file().unwrap_or_default(), cell.values);
    let (patch, diff) =
        (sweep::patch_command(before, &after, &sweep.focus), diff::unified(file, before.file(file), after.file(file)));
    let hook = sweep
        .prerequisites
        .iter()
        .any(|(knob, _)| *knob == Knob::PreStop)
        .then(|| el("p faint").text("The preStop hook helps from the rollout after the one that adds it."));
    let buttons = el("div row wrap")
        .with(ui.button("button primary small", "Open on the stage", move |state| open(state, values)))
        .with(copier(ui, "button small", "Copy the diff", move |_| diff.clone()));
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

fn described(Cell { summary, broken, .. }: &Cell) -> String {
    let figures = format!(
        "{} s, at least {} of {} available, at most {} pods, {} failed requests",
        (FIGURES[0].of)(summary),
        summary.fewest_available,
        summary.replicas,
        summary.most_pods,
        grouped(summary.failed_requests)
    );
    let breach = broken.first().map(|breach| format!(" Breaks a limit: {}.", breach.text)).unwrap_or_default();
    if summary.duration.is_some() { format!("{figures}.{breach}") } else { format!("{}.", summary.outcome.word()) }
}

fn map(ui: &Ui, sweep: &Sweep, figure: usize) -> El {
    let (of, best, [(across, columns), (down, rows)]) =
        (FIGURES[figure].of, sweep.best().ok().filter(|_| sweep.cells.len() == sweep.size()), &sweep.axes);
    let values: crate::model::SortedMap<u64, ()> =
        sweep.cells.iter().filter(|cell| cell.mark().is_none()).map(|cell| (of(&cell.summary), ())).collect();
    let cell = |cell: &Cell| {
        let (value, own) = (of(&cell.summary), cell.values);
        // By rank, so that a few extreme cells don't wash out the rest. Darker is worse.
        let rank = values.keys().filter(|other| if figure == 1 { *other > value } else { *other < value }).count() * 5
            / values.len().saturating_sub(1).max(1);
        let words = cell.mark().map_or_else(
            || if value < 10_000 { value.to_string() } else { format!("{}k", value / 1000) },
            str::to_owned,
        );
        let title = format!("{}: {}", sweep.describe(cell), described(cell));
        let button = ui.button("button", &words, move |state| open(state, own)).label(&title).set("title", &title);
        button
            .class(&cell.mark().map_or(format!("heat{rank}"), |_| "void".to_owned()))
            .class_if(!cell.broken.is_empty(), "outside")
            .class_if(best == Some(cell), "best")
    };
    let row = |(index, value): (usize, &u32)| {
        let cells =
            (0..columns.len()).map(|column| el("td").maybe(sweep.cells.get(index * columns.len() + column).map(cell)));
        el("tr").with(el("th").set("scope", "row").text(&value.to_string())).all(cells)
    };
    let head =
        el("tr").with(el("td")).all(columns.iter().map(|value| el("th").set("scope", "col").text(&value.to_string())));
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
