//! Every recording of a real control plane, replayed through the engine.

use crate::transcript;
use regex_lite::Regex;
use rollout::kubectl::FULL;
use rollout::scenario::{Run, Scenario};
use std::path::Path;

const SAMPLE: &str =
    "kubectl get deployments,replicasets,statefulsets,daemonsets,pods,endpointslices -o json";

fn replay(mut scenario: Scenario, length: usize) -> Vec<String> {
    let ticks = transcript::ticks(&scenario.script);
    let lines = (0..length).flat_map(|tick| {
        ticks[tick]
            .iter()
            .copied()
            .chain(["sleep 3", SAMPLE, "sleep 2"])
    });
    scenario.script = lines.collect::<Vec<_>>().join("\n");
    let (run, mut answers, mut ticks) = (Run::new(scenario, &FULL), String::new(), Vec::new());
    for (statement, line) in run
        .statements
        .iter()
        .zip(&run.lines)
        .filter(|(statement, _)| !statement.text.starts_with("sleep"))
    {
        match statement.text.as_str() {
            SAMPLE => ticks.push((
                std::mem::take(&mut answers),
                transcript::state(&line.out.stdout),
            )),
            command => {
                answers += &transcript::answer(
                    command,
                    &line.out.stdout,
                    &line.out.stderr,
                    line.out.exit.into(),
                )
            }
        }
    }
    transcript::blocks(&ticks)
}

fn difference(case: &Path) -> Option<String> {
    let recording = std::fs::read_to_string(case.with_extension("expected")).unwrap();
    let real: Vec<String> = format!("\n{}", recording.trim_end())
        .split("\n@ ")
        .skip(1)
        .map(|block| format!("@ {block}\n"))
        .collect();
    let ours = replay(
        Scenario::read("case", &std::fs::read_to_string(case).unwrap()).unwrap(),
        real.len(),
    );
    assert_eq!(real.len(), ours.len(), "{case:?}");
    let field =
        Regex::new(r#"(?:invalid: |! \* |unknown field ")((?:spec|metadata)[\w.\[\]]*)"#).unwrap();
    let names_the_same_fields = |real: &str, ours: &str| {
        real.split("\n$ ")
            .zip(ours.split("\n$ "))
            .all(|(real, ours)| {
                field
                    .captures_iter(real)
                    .all(|found| ours.contains(&found[1]))
                    && (!real.contains("\nexit ") || ours.contains("\n! "))
            })
    };
    let differs = |(real, ours): &(&String, &String)| {
        transcript::without_errors(real) != transcript::without_errors(ours)
            || !names_the_same_fields(real, ours)
    };
    real.iter()
        .zip(&ours)
        .find(differs)
        .map(|(real, ours)| format!("{case:?}\nKubernetes:\n{real}ours:\n{ours}"))
}

#[test]
fn the_engine_does_what_kubernetes_did() {
    let files = std::fs::read_dir("tests/conformance/cases")
        .unwrap()
        .map(|file| file.unwrap().path());
    let cases: Vec<_> = files
        .filter(|path| path.extension().unwrap() == "yaml")
        .collect();
    let differences: Vec<String> = cases.iter().filter_map(|case| difference(case)).collect();
    assert!(
        cases.len() >= 189 && differences.is_empty(),
        "{}",
        differences.join("\n")
    );
}
