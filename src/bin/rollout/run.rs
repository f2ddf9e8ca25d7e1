//! `rollout run`.

use crate::output::{json_line, printable, without_markup};
use crate::{Error, Exit, Input, Output, table};
use rollout::insight::sweep::Limits;
use rollout::insight::{Analysis, Source, Step, Story, check};
use rollout::kubectl::FULL;
use rollout::kubectl::shell::Statement;
use rollout::model::Fact;
use rollout::model::time::spoken;
use rollout::scenario::{Line, Run, Scenario};
use rollout::words;
use serde_json::json;
use std::rc::Rc;

#[derive(clap::Args)]
pub struct Options {
    /// Print one JSON object for each script line
    #[arg(long, conflicts_with = "summary")]
    json: bool,
    /// Print one JSON object for each workload
    #[arg(long)]
    summary: bool,
}

pub fn run(input: &Input, options: &Options) -> Result<Output, Error> {
    let scenario = input.scenario()?;
    if options.json {
        return Ok(lines_as_json(scenario));
    }
    if options.summary {
        return Ok(summaries_as_json(scenario));
    }

    let story = match input.workload {
        Some(_) => input.story(scenario)?,
        None => Story::of_all(Rc::new(Analysis::new(scenario, &FULL))),
    };
    warn_of_setup(story.run());

    let narration = narration(&story);
    let reports = reports(&story.analysis);
    let text = format!("{narration}\n{reports}");
    Ok(finish(story.run(), printable(&text)))
}

fn lines_as_json(scenario: Scenario) -> Output {
    let run = Run::new(scenario, &FULL);
    warn_of_setup(&run);

    let mut text = String::new();
    for (statement, line) in run.statements.iter().zip(&run.lines) {
        text += &json_line(&json!({
            "command": statement.text,
            "stdout": line.out.stdout,
            "stderr": line.out.stderr,
            "exit": line.out.exit,
        }));
    }
    finish(&run, text)
}

fn summaries_as_json(scenario: Scenario) -> Output {
    let analysis = Analysis::new(scenario, &FULL);
    let run = &analysis.run;

    // Summaries don't show the script's lines, so its failures need a warning too.
    warn_of_setup(run);
    for (statement, line) in run.statements.iter().zip(&run.lines) {
        warn_if_failed(statement, line);
    }
    finish(run, analysis.summaries().iter().map(json_line).collect())
}

/// No output shows the setup, so its failures go to standard error.
fn warn_of_setup(run: &Run) {
    for setup in &run.setup_lines {
        warn_if_failed(&setup.statement, &setup.line);
    }
}

fn warn_if_failed(statement: &Statement, line: &Line) {
    if line.out.exit != 0 {
        let warning = format!("rollout: `{}` failed:\n{}", statement.text, line.out.stderr);
        eprint!("{}", printable(&warning));
    }
}

/// Warns if the run was cut off, and settles the exit code.
fn finish(run: &Run, text: String) -> Output {
    if let Some(limit) = &run.cut_by {
        eprintln!("rollout: the run was cut off at the limit of {limit}");
    }
    let exit = if run.any_line_failed() {
        Exit::Failure
    } else {
        Exit::Success
    };
    Output { text, exit }
}

/// The story's steps, with each line of the script before the steps that it leads to.
fn narration(story: &Story) -> String {
    let run = story.run();
    let mut lines = (0..run.lines.len()).peekable();
    let mut text = String::new();

    for (index, step) in story.steps.iter().enumerate() {
        while let Some(line) = lines.next_if(|line| comes_before(run, *line, step)) {
            text += &script_line(run, line);
        }

        let sentence = words::narration::sentence(story, index);
        let time = spoken(step.at - run.origin);
        let detail = without_markup(&sentence.detail);
        text += &format!("{time:>12}  {}. {detail}\n", sentence.title);
    }
    for line in lines {
        text += &script_line(run, line);
    }
    text
}

/// Whether a line starts earlier than a step, or is at most the line that the step tells of.
fn comes_before(run: &Run, line: usize, step: &Step) -> bool {
    if run.lines[line].started < step.at {
        return true;
    }
    let Source::Fact(entry) = step.source else {
        return false;
    };
    matches!(run.journal[entry].fact, Fact::Command { line: told, .. } if line <= told as usize)
}

/// A command and its output. The times in the margin already show a `sleep`.
fn script_line(run: &Run, index: usize) -> String {
    let statement = &run.statements[index];
    let line = &run.lines[index];
    if statement.plain_sleep().is_some() && line.out.exit == 0 {
        return String::new();
    }

    let time = spoken(line.started - run.origin);
    let mut text = format!("{time:>12}  $ {}\n", statement.text);
    for row in line.out.stdout.lines().chain(line.out.stderr.lines()) {
        text += &format!("{:14}{row}\n", "");
    }
    text
}

fn reports(analysis: &Rc<Analysis>) -> String {
    let mut reports = Vec::new();
    for workload in &analysis.workloads {
        let verdict = check::workload(analysis, *workload, &Limits::default());
        reports.push(words::findings::report(&verdict));
    }
    table::table(&reports)
}
