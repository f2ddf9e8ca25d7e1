//! Replays each recording of a real control plane through the engine, as a test named after its case.

mod transcript;

use libtest_mimic::{Arguments, Failed, Trial};
use regex_lite::Regex;
use rollout::kubectl::FULL;
use rollout::scenario::{Run, Scenario};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;
use transcript::{Tick, without_errors};

const CASES: &str = "tests/conformance/cases";
/// Guards against a mistake that would leave cases out.
const FEWEST_CASES: usize = 189;
const SAMPLE: &str =
    "kubectl get deployments,replicasets,statefulsets,daemonsets,pods,endpointslices -o json";

/// The path of a field in one of the API server's errors.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:invalid: |! \* |unknown field ")((?:spec|metadata)[\w.\[\]]*)"#).unwrap()
});

fn main() -> ExitCode {
    let mut cases: Vec<PathBuf> = fs::read_dir(CASES)
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "yaml"))
        .collect();
    cases.sort();
    assert!(cases.len() >= FEWEST_CASES, "only {} cases", cases.len());

    let trials = cases.into_iter().map(|case| {
        let name = case.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(name, move || check(&case))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// Fails at the first tick in which the engine does not do what Kubernetes did.
fn check(case: &Path) -> Result<(), Failed> {
    let scenario = Scenario::read("case", &fs::read_to_string(case)?)?;
    let recorded = split_blocks(&fs::read_to_string(case.with_extension("expected"))?);
    let replayed = replay(scenario, recorded.len());
    assert!(!recorded.is_empty(), "the recording has no tick");
    assert_eq!(recorded.len(), replayed.len(), "the number of ticks");

    for (real, ours) in recorded.iter().zip(&replayed) {
        if without_errors(real) != without_errors(ours) || !errors_agree(real, ours) {
            return Err(format!("Kubernetes:\n{real}ours:\n{ours}").into());
        }
    }
    Ok(())
}

fn split_blocks(recording: &str) -> Vec<String> {
    format!("\n{}", recording.trim_end())
        .split("\n@ ")
        .skip(1)
        .map(|block| format!("@ {block}\n"))
        .collect()
}

/// The blocks of the first `length` ticks. The cluster is sampled 3 s into each.
fn replay(mut scenario: Scenario, length: usize) -> Vec<String> {
    let mut script = Vec::new();
    for commands in &transcript::commands_by_tick(&scenario.script)[..length] {
        script.extend(commands);
        script.extend(["sleep 3", SAMPLE, "sleep 2"]);
    }
    scenario.script = script.join("\n");
    let run = Run::new(scenario, &FULL);

    let mut ticks = Vec::new();
    let mut answers = String::new();
    for (statement, line) in run.statements.iter().zip(&run.lines) {
        let command = statement.text.as_str();
        let out = &line.out;
        if command == SAMPLE {
            ticks.push(Tick {
                answers: std::mem::take(&mut answers),
                state: transcript::state(&out.stdout),
            });
        } else if !command.starts_with("sleep") {
            answers += &transcript::answer(command, &out.stdout, &out.stderr, out.exit.into());
        }
    }
    transcript::blocks(&ticks)
}

/// Our errors may be worded differently, but each command that failed must say why, and name the same fields.
fn errors_agree(real: &str, ours: &str) -> bool {
    let mut answers = real.split("\n$ ").zip(ours.split("\n$ "));
    answers.all(|(real, ours)| {
        let names_the_fields = FIELD
            .captures_iter(real)
            .all(|field| ours.contains(&field[1]));
        let failed = real.contains("\nexit ");
        names_the_fields && (!failed || ours.contains("\n! "))
    })
}
