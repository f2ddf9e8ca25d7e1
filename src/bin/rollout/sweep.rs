//! `rollout sweep`.

use crate::error::FlagError;
use crate::output::json_line;
use crate::{Error, Exit, Input, Output};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rollout::insight::sweep::{self, Axes, Cell, Figure, Limits, Sweep};
use rollout::kubectl::print::tabs;
use rollout::scenario::{Knob, Scenario};
use rollout::words::findings::sweep as words;
use serde_json::json;

const LEGEND: &str = "! breaks a limit, × is refused, ∞ never completes.";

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
    let story = input.story(input.scenario()?)?;
    let scenario = &story.run().scenario;
    let focus = story.focus.as_ref().ok_or(Error::NoWorkload)?;
    let axes = options
        .axes
        .unwrap_or_else(|| sweep::default_axes(scenario, focus));

    let mut map = Sweep::new(&story.analysis, focus, axes, limits)?;
    while map.advance() {}

    let text = if options.json {
        cells_as_json(&map)
    } else {
        let caption = words::caption(options.show, axes);
        let grid = grid(&map, options.show);
        let answer = answer(&map, scenario)?;
        format!("{caption} {LEGEND}\n\n{grid}\n{answer}\n")
    };
    let exit = match map.best() {
        Ok(_) => Exit::Success,
        Err(_) => Exit::Failure,
    };
    Ok(Output { text, exit })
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

/// The best cell and the command that would bring it in, or why there is none.
fn answer(map: &Sweep, before: &Scenario) -> Result<String, Error> {
    let cell = match map.best() {
        Ok(cell) => cell,
        Err(reason) => return Ok(reason.to_string()),
    };

    let settings = words::describe(map, cell);
    let seconds = Figure::Seconds.of(&cell.summary);
    let patch = sweep::patch_command(before, &map.scenario(cell.values)?, &map.focus);
    Ok(format!("Fastest: {settings}, in {seconds} s.\n{patch}"))
}
