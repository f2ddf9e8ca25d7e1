//! `rollout sweep`.

use crate::{Input, Outcome, json_line};
use rollout::insight::sweep::{self, Cell, FIGURES, Limits, Sweep};
use rollout::kubectl::print::tabs;
use rollout::scenario::Knob;

#[derive(clap::Args)]
pub struct Options {
    /// Two of replicas, nodes, maxSurge, maxUnavailable, partition, minReadySeconds and preStop
    #[arg(long, value_name = "ACROSS,DOWN", value_parser = axes)]
    axes: Option<[Knob; 2]>,
    /// The figure in each cell
    #[arg(long, value_name = "FIGURE", default_value = "seconds", value_parser = FIGURES.map(|figure| figure.name))]
    show: String,
    /// Print one JSON object for each cell
    #[arg(long)]
    json: bool,
}

fn axes(text: &str) -> Result<[Knob; 2], &'static str> {
    let pair = text
        .split_once(',')
        .and_then(|(across, down)| Some([Knob::named(across)?, Knob::named(down)?]));
    pair.ok_or("write two settings, such as minReadySeconds,preStop")
}

pub fn sweep(input: &Input, options: &Options, limits: Limits) -> Outcome {
    let story = input.story(input.scenario()?)?;
    let focus = story.focus.as_ref().ok_or("the scenario has no workload")?;
    let mut map = Sweep::new(
        &story.analysis,
        focus,
        options
            .axes
            .unwrap_or(sweep::default_axes(&story.run().scenario, focus)),
        limits,
    )?;
    while map.advance() {}
    let ([(across, columns), (down, _)], best) = (&map.axes, map.best());
    if options.json {
        let line = |cell: &Cell| {
            let mut line = serde_json::to_value(&cell.summary).unwrap_or_default();
            line["settings"] =
                serde_json::json!({across.name(): cell.values[0], down.name(): cell.values[1]});
            line["brokenLimits"] = cell
                .broken
                .iter()
                .map(|breach| breach.text.as_str())
                .collect();
            line["best"] = (best == Ok(cell)).into();
            json_line(&line)
        };
        return Ok((map.cells.iter().map(line).collect(), best.is_err().into()));
    }
    let figure = FIGURES
        .iter()
        .find(|figure| figure.name == options.show)
        .unwrap_or(&FIGURES[0]);
    let mut rows = columns
        .iter()
        .fold(String::new(), |row, value| format!("{row}\t{value}"))
        + "\n";
    for row in map.cells.chunks(columns.len()) {
        let shown = |cell: &Cell| {
            cell.mark().map_or_else(
                || {
                    format!(
                        "{}{}",
                        (figure.of)(&cell.summary),
                        if cell.broken.is_empty() { "" } else { "!" }
                    )
                },
                str::to_owned,
            )
        };
        rows += &format!(
            "{}\t{}\n",
            row[0].values[1],
            row.iter().map(shown).collect::<Vec<_>>().join("\t")
        );
    }
    let mut text = format!(
        "{}, by {} (across) and {} (down). ! breaks a limit, × is refused, ∞ never completes.\n\n",
        figure.label,
        across.name(),
        down.name()
    );
    text += &(tabs::align(&rows, 2) + "\n");
    text += &match &best {
        Ok(cell) => format!(
            "Fastest: {}, in {} s.\n{}\n",
            map.describe(cell),
            (FIGURES[0].of)(&cell.summary),
            sweep::patch_command(&story.run().scenario, &map.scenario(cell.values)?, focus)
        ),
        Err(reason) => format!("{reason}\n"),
    };
    Ok((text, best.is_err().into()))
}
