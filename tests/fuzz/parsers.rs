//! Gives text to one of the parsers written here, and uses what comes out. Only a panic or a hang is a fault.

use rollout::api::{Selector, quantity};
use rollout::insight::Analysis;
use rollout::kubectl::{FULL, print::jsonpath, shell};
use rollout::scenario::{Link, Run, Scenario};
use rollout::yaml;
use serde_json::json;

const EXAMPLE: &str = include_str!("../../www/examples/deployment.yaml");

pub fn feed(parser: &str, text: &str) {
    match parser {
        "scenario" => Scenario::from_text("file", text, yaml::to_text)
            .into_iter()
            .for_each(exercise),
        "shell" => drop(shell::parse(text)),
        "kubectl" => {
            let example = Scenario::read("example", EXAMPLE).expect("the example is valid");
            Run::new(
                Scenario {
                    script: text.to_owned(),
                    ..example
                },
                &FULL,
            );
        }
        "selector" => {
            _ = Selector::parse(text).map(|selector| selector.matches(&Default::default()))
        }
        "quantity" => drop(quantity::canonical(text)),
        "jsonpath" => drop(jsonpath::expand(
            text,
            &json!({"items": [{"a": {"b": [1, "é", null]}}, {"a": 2.5}]}),
        )),
        "link" => {
            Link::from_fragment(text);
            // Mutations rarely survive the checksum, so the content is tried by itself too.
            _ = Link::from_json(text).map(|link| link.to_fragment());
        }
        _ => panic!("there is no parser called `{parser}`"),
    }
}

fn exercise(scenario: Scenario) {
    scenario.to_shell(false);
    scenario.shareable(&[]).to_text();
    Analysis::new(scenario, &FULL).summaries();
}
