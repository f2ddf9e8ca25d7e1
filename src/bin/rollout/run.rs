//! `rollout run`.

use crate::input::{Contents, warn_of_skipped};
use crate::output::{json_line, one_line, warn, without_markup};
use crate::{Error, Exit, Input, Output, table};
use rollout::insight::check::{self, Verdict};
use rollout::insight::sweep::Limits;
use rollout::insight::{Analysis, Source, Step, Story, Summary};
use rollout::kubectl::FULL;
use rollout::model::Fact;
use rollout::model::time::spoken;
use rollout::scenario::import::Bundle;
use rollout::scenario::{Run, Scenario};
use rollout::{words, yaml};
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
    if options.json {
        return lines_as_json(input);
    }

    match input.contents()? {
        Contents::Scenario(scenario) => play(input, options, *scenario),
        Contents::Manifests(bundle) => play_each(input, options, &bundle),
    }
}

/// Each workload of some manifests has a run of its own.
fn play_each(input: &Input, options: &Options, bundle: &Bundle) -> Result<Output, Error> {
    let is_lone_refusal = matches!(&bundle.workloads[..], [only] if only.problem.is_some());
    if is_lone_refusal && !options.summary {
        return Err(bundle.first_problem().into());
    }

    let mut outputs = Vec::new();
    let mut warned = Vec::new();
    for candidate in &bundle.workloads {
        if let Some(problem) = &candidate.problem {
            let kind = candidate.kind.name();
            let summary = Summary::invalid(kind, &candidate.namespace, &candidate.name, problem);
            outputs.push(refusal(options, summary));
            continue;
        }

        for skipped in bundle.not_simulated(Some(candidate)) {
            if options.summary && !warned.contains(&skipped) {
                warn(&skipped);
                warned.push(skipped);
            }
        }
        outputs.push(play(
            input,
            options,
            bundle.scenario(candidate, yaml::to_text),
        )?);
    }
    for problem in &bundle.problems {
        outputs.push(refusal(options, Summary::invalid("", "", "", problem)));
    }

    let exit = outputs.iter().map(|output| output.exit).max();
    let texts: Vec<String> = outputs.into_iter().map(|output| output.text).collect();
    Ok(Output {
        text: texts.join(if options.summary { "" } else { "\n" }),
        exit: exit.unwrap_or(Exit::Success),
    })
}

fn refusal(options: &Options, summary: Summary) -> Output {
    summary.error.iter().for_each(warn);
    let text = if options.summary {
        json_line(&summary)
    } else {
        table::table(&[words::findings::report(&Verdict::invalid(summary))])
    };
    Output {
        text,
        exit: Exit::InvalidInput,
    }
}

fn play(input: &Input, options: &Options, scenario: Scenario) -> Result<Output, Error> {
    if options.summary {
        return summaries_as_json(input, scenario);
    }

    let story = match input.workload {
        Some(_) => input.story(scenario)?,
        None => Story::of_all(Rc::new(Analysis::new(scenario, &FULL))),
    };
    let verdicts = check::scenario(&story.analysis, &Limits::default());
    if verdicts.is_empty() {
        warn_of_skipped(&story.run().scenario);
    }

    let reports: Vec<_> = verdicts.iter().map(words::findings::report).collect();
    let text = format!("{}\n{}", narration(&story), table::table(&reports));
    Ok(finish(&story.analysis, text))
}

fn lines_as_json(input: &Input) -> Result<Output, Error> {
    let analysis = Analysis::new(input.scenario()?, &FULL);
    input.chosen_in(&analysis)?;

    let run = &analysis.run;
    let mut text = String::new();
    for (statement, line) in run.statements.iter().zip(&run.lines) {
        text += &json_line(&json!({
            "command": statement.text,
            "stdout": line.out.stdout,
            "stderr": line.out.stderr,
            "exit": line.out.exit,
        }));
    }
    Ok(finish(&analysis, text))
}

fn summaries_as_json(input: &Input, scenario: Scenario) -> Result<Output, Error> {
    let analysis = Analysis::new(scenario, &FULL);
    let mut summaries = analysis.summaries();
    if let Some(index) = input.chosen_in(&analysis)? {
        summaries = vec![summaries.swap_remove(index)];
    }

    // Summaries show neither the script's lines nor what was not simulated.
    warn_of_skipped(&analysis.run.scenario);
    check::failures(&analysis).iter().for_each(warn);
    Ok(finish(&analysis, summaries.iter().map(json_line).collect()))
}

/// Says why there is no verdict, if there is none, and settles the exit code.
fn finish(analysis: &Analysis, text: String) -> Output {
    analysis
        .no_verdict()
        .map(Error::Unjudged)
        .iter()
        .for_each(warn);

    // No output shows the setup, and that sentence names one cause at most.
    let named = usize::from(analysis.run.cut_by.is_none());
    let setup = analysis.run.setup_lines.iter();
    for failed in setup.filter(|setup| setup.line.out.exit != 0).skip(named) {
        let error = failed.line.out.stderr.trim_end();
        warn(format!("`{}` failed too: {error}", failed.statement.text));
    }

    let exit = if analysis.run.any_line_failed() {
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
        text += &one_line(&format!("{time:>12}  {}. {detail}", sentence.title));
        text.push('\n');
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
    let command = statement.text.replace('\n', &format!("\n{:14}> ", ""));
    let mut text = format!("{time:>12}  $ {command}\n");
    for row in line.out.stdout.lines().chain(line.out.stderr.lines()) {
        text += &format!("{:14}{row}\n", "");
    }
    text
}
