//! Find settings: a map that fills between frames, and the fastest cell on it.

use super::{Page, PageAction, SearchAction};
use crate::insight::Story;
use crate::insight::sweep::{self, Axes, Cell, Figure, Step, Sweep, SweepError};
use crate::scenario::Knob;
use crate::view::screen::Same;
use crate::view::state::Timer;
use crate::view::work::{Screen, SearchSettings};
use crate::view::{Gesture, Session, diff};
use crate::words::findings::sweep as words;
use std::collections::BTreeSet;
use std::rc::Rc;

/// How long the map is worked on before input gets its turn.
const SLICE_MILLIS: f64 = 30.0;
const DARKEST: usize = 5;

#[derive(Default)]
pub struct Search {
    settings: SearchSettings,
    /// The run that `sweep` is of.
    source: Option<Same<Story>>,
    /// `None` if there is no workload.
    sweep: Option<Result<Sweep, SweepError>>,
    /// Kept from when the map was full, as it takes a run.
    answer: Option<Answer>,
}

/// What the Find settings screen shows.
pub struct Form {
    pub settings: SearchSettings,
    /// Those that may be an axis.
    pub knobs: Vec<Knob>,
    pub axes: Option<Axes>,
    /// Says which availability is kept, if no limit does.
    pub floor: Option<String>,
    pub answer: Answer,
    pub map: Option<Map>,
}

#[derive(Clone)]
pub enum Answer {
    Working { done: usize, cells: usize },
    None { reason: String },
    Found(Best),
}

#[derive(Clone)]
pub struct Best {
    /// Its place on the map.
    pub cell: usize,
    pub settings: String,
    pub figures: String,
    pub steps: Vec<Instruction>,
}

/// One step of the advice.
#[derive(Clone)]
pub struct Instruction {
    pub sentence: String,
    pub patch: Option<String>,
    pub diff: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Map {
    pub subject: String,
    pub columns: Vec<u32>,
    pub rows: Vec<u32>,
    /// Those worked out so far, row by row.
    pub cells: Vec<MapCell>,
}

#[derive(Clone, PartialEq)]
pub struct MapCell {
    pub text: String,
    pub title: String,
    /// Darker is worse. `None` where there is no figure.
    pub heat: Option<usize>,
    /// It breaks a limit.
    pub is_outside: bool,
    pub is_best: bool,
}

impl Search {
    pub(super) fn with(settings: SearchSettings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    pub(super) fn settings(&self) -> SearchSettings {
        self.settings
    }

    /// Takes new settings. The map is worked out again unless only its colour changed.
    pub(super) fn choose(&mut self, settings: SearchSettings) {
        self.settings.figure = settings.figure;
        if settings != self.settings {
            *self = Self::with(settings);
        }
    }

    fn axes(&self, story: &Story) -> Option<Axes> {
        let usual = sweep::default_axes(&story.run().scenario, story.focus.as_ref()?);
        Some(Axes {
            across: self.settings.across.unwrap_or(usual.across),
            down: self.settings.down.unwrap_or(usual.down),
        })
    }

    fn sweep(&self) -> Option<&Sweep> {
        self.sweep.as_ref()?.as_ref().ok()
    }

    /// Starts the map afresh if the scenario has changed.
    pub(super) fn refresh(&mut self, story: &Rc<Story>) {
        let source = Some(Same(story.clone()));
        if self.source != source {
            self.source = source;
            self.answer = None;
            let subject = story.focus.as_ref().zip(self.axes(story));
            self.sweep = subject.map(|(focus, axes)| {
                Sweep::new(&story.analysis, focus, axes, self.settings.limits())
            });
        }
    }

    pub(super) fn timer(&self) -> Option<Timer<PageAction>> {
        let is_unfinished = self.sweep().is_some_and(|sweep| !is_full(sweep));
        is_unfinished.then(|| Timer {
            delay: 0.0,
            action: SearchAction::Advance.into(),
        })
    }

    pub fn form(&self, session: &Session) -> Form {
        let has = |knob: &Knob| {
            session
                .focus()
                .is_some_and(|focus| knob.belongs_to(focus.kind))
        };
        let answer = match &self.sweep {
            None => Answer::None {
                reason: "There is no workload.".to_owned(),
            },
            Some(Err(error)) => Answer::None {
                reason: error.to_string(),
            },
            Some(Ok(sweep)) => self.answer.clone().unwrap_or(Answer::Working {
                done: sweep.cells.len(),
                cells: sweep.size(),
            }),
        };
        let best = if let Answer::Found(best) = &answer {
            Some(best.cell)
        } else {
            None
        };

        Form {
            settings: self.settings,
            knobs: Knob::ALL.into_iter().filter(has).collect(),
            axes: self.axes(session.story()),
            floor: self.sweep().and_then(|sweep| sweep.floor).map(words::floor),
            map: self
                .sweep()
                .map(|sweep| map(sweep, self.settings.figure, best)),
            answer,
        }
    }
}

impl Page {
    pub(super) fn reduce_search(&mut self, action: SearchAction) {
        let mut settings = self.search.settings;
        match action {
            SearchAction::Limit(limit, text) => match settings.set(limit, &text) {
                Ok(()) => self.playground.notice = None,
                Err(error) => self.playground.fail(error),
            },
            SearchAction::Across(knob) => settings.across = Some(knob),
            SearchAction::Down(knob) => settings.down = Some(knob),
            SearchAction::Colour(figure) => settings.figure = figure,
            SearchAction::Advance => self.fill_map(),
            SearchAction::Open(cell) => self.open_cell(cell),
        }
        self.search.choose(settings);
    }

    fn fill_map(&mut self) {
        let until = self.host.now() + SLICE_MILLIS;
        if let Some(Ok(sweep)) = &mut self.search.sweep {
            while sweep.advance() && self.host.now() < until {}
            self.search.answer = is_full(sweep).then(|| answer(sweep));
        }
    }

    fn open_cell(&mut self, index: usize) {
        let scenario = self
            .search
            .sweep()
            .and_then(|sweep| sweep.scenario(sweep.cells.get(index)?.values).ok());
        if let Some(scenario) = scenario {
            self.playground.change(scenario, Gesture::Single);
            // The map and its advice stay those of what was running before.
            self.search.source = Some(Same(self.playground.session.story().clone()));
            self.playground.go_to(0);
            self.playground.play();
            self.screen = Screen::Watch;
        }
    }
}

fn is_full(sweep: &Sweep) -> bool {
    sweep.cells.len() == sweep.size()
}

fn answer(sweep: &Sweep) -> Answer {
    let best = match sweep.best() {
        Ok(cell) => cell,
        Err(reason) => {
            return Answer::None {
                reason: words::no_best(sweep, &reason),
            };
        }
    };
    let steps = match sweep.advice(best) {
        Ok(steps) => steps,
        Err(error) => {
            return Answer::None {
                reason: error.to_string(),
            };
        }
    };

    Answer::Found(Best {
        cell: sweep
            .cells
            .iter()
            .position(|cell| cell.values == best.values)
            .unwrap_or(0),
        settings: words::describe(sweep, best),
        figures: words::outcome(best),
        steps: steps.iter().map(instruction).collect(),
    })
}

fn instruction(step: &Step) -> Instruction {
    Instruction {
        sentence: words::step(step),
        patch: step.command().map(str::to_owned),
        diff: step
            .change()
            .map(|change| diff::unified(&change.file, &change.old, &change.new)),
    }
}

fn map(sweep: &Sweep, figure: Figure, best: Option<usize>) -> Map {
    let with_figures = sweep.cells.iter().filter(|cell| cell.void().is_none());
    let values: BTreeSet<u64> = with_figures.map(|cell| figure.of(&cell.summary)).collect();
    // By rank, so that a few extreme cells don't wash out the rest.
    let heat = |value: u64| {
        let better = if figure.is_more_better() {
            values.range(value + 1..).count()
        } else {
            values.range(..value).count()
        };
        better * DARKEST / values.len().saturating_sub(1).max(1)
    };

    let shown = |(index, cell): (usize, &Cell)| {
        let value = figure.of(&cell.summary);
        MapCell {
            text: cell
                .void()
                .map_or_else(|| shortened(value), |void| words::mark(void).to_owned()),
            title: format!("{}: {}", words::describe(sweep, cell), words::outcome(cell)),
            heat: cell.void().is_none().then(|| heat(value)),
            is_outside: !cell.broken.is_empty(),
            is_best: best == Some(index),
        }
    };
    Map {
        subject: words::caption(figure, sweep.axes),
        columns: sweep.values.across.clone(),
        rows: sweep.values.down.clone(),
        cells: sweep.cells.iter().enumerate().map(shown).collect(),
    }
}

fn shortened(value: u64) -> String {
    if value < 10_000 {
        value.to_string()
    } else {
        format!("{}k", value / 1000)
    }
}
