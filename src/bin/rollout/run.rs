//! `rollout run`.

use crate::{Input, Outcome, json_line, printable};
use rollout::insight::sweep::Limits;
use rollout::insight::{Analysis, Source, Story, check};
use rollout::kubectl::FULL;
use rollout::model::Fact;
use rollout::model::time::spoken;
use rollout::scenario::Run;

pub fn run(input: &Input, json: bool, summary: bool) -> Outcome {
    let scenario = input.scenario()?;
    if json {
        let run = Run::new(scenario, &FULL);
        let line = |(statement, line): (
            &rollout::kubectl::shell::Statement,
            &rollout::scenario::Line,
        )| {
            json_line(
                &serde_json::json!({"command": statement.text, "stdout": line.out.stdout, "stderr": line.out.stderr, "exit": line.out.exit}),
            )
        };
        Ok((
            run.statements.iter().zip(&run.lines).map(line).collect(),
            finish(&run, false),
        ))
    } else if summary {
        let analysis = Analysis::new(scenario, &FULL);
        Ok((
            analysis.summaries().iter().map(json_line).collect(),
            finish(&analysis.run, true),
        ))
    } else {
        let story = match input.workload {
            Some(_) => input.story(scenario)?,
            None => Story::of_all(Analysis::new(scenario, &FULL).into()).into(),
        };
        Ok((printable(&narrated(&story)), finish(story.run(), false)))
    }
}

/// Reports the failures that the output does not show, and gives the exit code.
fn finish(run: &Run, with_script: bool) -> u8 {
    let script = run
        .statements
        .iter()
        .zip(&run.lines)
        .filter(|_| with_script);
    for (statement, line) in run
        .setup
        .iter()
        .map(|(statement, line)| (statement, line))
        .chain(script)
        .filter(|(_, line)| line.out.exit != 0)
    {
        eprint!(
            "{}",
            printable(&format!(
                "rollout: `{}` failed:\n{}",
                statement.text, line.out.stderr
            ))
        );
    }
    if let Some(limit) = &run.cut {
        eprintln!("rollout: the run was cut off at the limit of {limit}");
    }
    run.any_line_failed().into()
}

fn narrated(story: &Story) -> String {
    let (run, mut text, mut printed) = (story.run(), String::new(), 0);
    let mut print_lines = |text: &mut String, is_due: &dyn Fn(usize) -> bool| {
        while printed < run.lines.len() && is_due(printed) {
            let (statement, line) = (&run.statements[printed].text, &run.lines[printed]);
            if !statement.starts_with("sleep ") || line.out.exit != 0 {
                *text += &format!("{:>12}  $ {statement}\n", spoken(line.started - run.origin));
                text.extend(
                    line.out
                        .stdout
                        .lines()
                        .chain(line.out.stderr.lines())
                        .map(|row| format!("{:14}{row}\n", "")),
                );
            }
            printed += 1;
        }
    };
    for (index, step) in story.steps.iter().enumerate() {
        let command = if let Source::Fact(fact) = step.source
            && let Fact::Command { line, .. } = run.journal[fact].fact
        {
            Some(line as usize)
        } else {
            None
        };
        print_lines(&mut text, &|line| {
            run.lines[line].started < step.at || Some(line) <= command
        });
        let sentence = story.sentence(index);
        text += &format!(
            "{:>12}  {}. {}\n",
            spoken(step.at - run.origin),
            sentence.title,
            sentence.detail.replace('`', "")
        );
    }
    print_lines(&mut text, &|_| true);
    let reports: Vec<_> = story
        .analysis
        .workloads
        .iter()
        .map(|workload| check::report(&story.analysis, *workload, &Limits::default()))
        .collect();
    text + "\n" + &crate::check::table(&reports)
}
