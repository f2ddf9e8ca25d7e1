//! `rollout sweep`.

use crate::error::FlagError;
use crate::output::json_line;
use crate::{Error, Exit, Input, Output};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rollout::insight::sweep::{self, Axes, Cell, Figure, Limits, Step, Sweep, Void};
use rollout::kubectl::print::tabs;
use rollout::scenario::Knob;
use rollout::view::diff;
use rollout::words::findings::sweep as words;
use serde_json::json;

#[derive(clap::Args)]
pub struct Options {
    /// Two of replicas, nodes, maxSurge, maxUnavailable, partition, minReadySeconds and preStop
    #[arg(long, value_name = "ACROSS,DOWN", value_parser = parse_axes)]
    axes: Option<Axes>,
    /// The figure in each cell
    #[arg(long, value_name = "FIGURE", default_value = "seconds")]
    #[arg(value_parser = figure_parser())]
    show: Figure,
    /// Print one JSON object for each cell
    #[arg(long)]
    json: bool,
}

fn parse_axes(text: &str) -> Result<Axes, FlagError> {
    let (across, down) = text.split_once(',').ok_or(FlagError::NotTwoSettings)?;
    Ok(Axes {
        across: Knob::named(across).ok_or(FlagError::NotTwoSettings)?,
        down: Knob::named(down).ok_or(FlagError::NotTwoSettings)?,
    })
}

fn figure_parser() -> impl TypedValueParser<Value = Figure> {
    let names = PossibleValuesParser::new(Figure::ALL.map(Figure::name));
    names.map(|name| Figure::named(&name).unwrap_or_default())
}

pub fn sweep(input: &Input, options: &Options, limits: Limits) -> Result<Output, Error> {
    let (scenario, source) = input.scenario_and_source()?;
    let story = input.story(scenario)?;
    let scenario = &story.run().scenario;
    let focus = story.focus.as_ref().ok_or(Error::NoWorkload)?;
    let axes = options
        .axes
        .unwrap_or_else(|| sweep::default_axes(scenario, focus));

    let mut map = Sweep::new(&story.analysis, focus, axes, limits)?;
    while map.advance() {}

    let text = if options.json {
        // Standard output holds nothing but cells.
        if let Err(reason) = map.best() {
            eprintln!("rollout: {}", words::no_best(&map, &reason));
        }
        cells_as_json(&map)
    } else {
        let caption = words::caption(options.show, axes);
        let legend = legend(&map);
        let grid = grid(&map, options.show);
        let floor = floor(&map);
        let answer = answer(&map, source)?;
        format!("{caption} {legend}\n\n{grid}\n{floor}{answer}")
    };
    let exit = match map.best() {
        Ok(_) => Exit::Success,
        Err(_) => Exit::Failure,
    };
    Ok(Output { text, exit })
}

fn legend(map: &Sweep) -> &'static str {
    if map
        .cells
        .iter()
        .any(|cell| cell.void() == Some(Void::NoVerdict))
    {
        "! breaks a limit, × is refused, ∞ never completes, ? has no verdict."
    } else {
        "! breaks a limit, × is refused, ∞ never completes."
    }
}

/// Nothing for a map with no figures to hold to it.
fn floor(map: &Sweep) -> String {
    let has_figures = map.cells.iter().any(|cell| cell.void().is_none());
    let floor = map.floor.filter(|_| has_figures);
    floor.map_or_else(String::new, |floor| words::floor(floor) + "\n")
}

fn cells_as_json(map: &Sweep) -> String {
    let best = map.best().ok();

    let mut text = String::new();
    for cell in &map.cells {
        let mut line = json!(cell.summary);
        line["settings"] = json!({
            map.axes.across.name(): cell.values.across,
            map.axes.down.name(): cell.values.down,
        });
        line["brokenLimits"] = cell.broken.iter().map(words::breach).collect();
        if let Some(failed) = &cell.failed_line {
            line["failedLine"] = json!(failed.to_string());
        }
        line["best"] = json!(best == Some(cell));
        text += &json_line(&line);
    }
    text
}

fn grid(map: &Sweep, figure: Figure) -> String {
    let mut text = String::new();
    for value in &map.values.across {
        text += &format!("\t{value}");
    }
    text += "\n";

    let rows = map.cells.chunks(map.values.across.len());
    for (value, row) in map.values.down.iter().zip(rows) {
        let cells: Vec<String> = row.iter().map(|cell| cell_text(cell, figure)).collect();
        text += &format!("{value}\t{}\n", cells.join("\t"));
    }
    tabs::align(&text, 2)
}

fn cell_text(cell: &Cell, figure: Figure) -> String {
    let value = figure.of(&cell.summary);
    match cell.void() {
        Some(void) => words::mark(void).to_owned(),
        None if cell.broken.is_empty() => value.to_string(),
        None => format!("{value}!"),
    }
}

/// The best cell and the steps that bring it in, or why there is none.
fn answer(map: &Sweep, source: Option<&str>) -> Result<String, Error> {
    let cell = match map.best() {
        Ok(cell) => cell,
        Err(reason) => return Ok(words::no_best(map, &reason) + "\n"),
    };

    let settings = words::describe(map, cell);
    let mut text = format!("Fastest: {settings}, in {}\n", words::outcome(cell));
    for (index, step) in map.advice(cell)?.iter_mut().enumerate() {
        // An import's names for its files mean nothing to the person.
        if let (Step::Release(change) | Step::Record(change), Some(file)) = (&mut *step, source) {
            change.file = words::manifest_name(file).to_owned();
        }

        text += &format!("\n{}. {}\n", index + 1, words::step(step));
        if let Some(change) = step.change() {
            text += &diff::unified(&change.file, &change.old, &change.new);
        }
        if let Some(command) = step.command() {
            text.extend([command, "\n"]);
        }
    }
    Ok(text)
}
