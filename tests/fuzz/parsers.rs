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
        "scenario" => {
            if let Ok(scenario) = Scenario::from_text("file", text, yaml::to_text) {
                exercise(scenario);
            }
        }
        "shell" => {
            shell::parse(text);
        }
        "kubectl" => {
            let mut scenario = Scenario::read("example", EXAMPLE).expect("the example is valid");
            scenario.script = text.to_owned();
            Run::new(scenario, &FULL);
        }
        "selector" => {
            if let Ok(selector) = Selector::parse(text) {
                selector.matches(&Default::default());
            }
        }
        "quantity" => {
            let _ = quantity::canonical(text);
        }
        "jsonpath" => {
            let doc = json!({"items": [{"a": {"b": [1, "é", null]}}, {"a": 2.5}]});
            let _ = jsonpath::expand(text, &doc);
        }
        "link" => {
            Link::read_fragment(text);
            // Mutations rarely survive the checksum, so the content is tried by itself too.
            let _ = Link::read_json(text).map(|link| link.fragment());
        }
        _ => panic!("there is no parser called `{parser}`"),
    }
}

fn exercise(scenario: Scenario) {
    scenario.shell_script();
    scenario.shareable(&[]).to_text();
    Analysis::new(scenario, &FULL).summaries();
}
