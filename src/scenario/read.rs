//! From a document's value to a scenario. Every error names the path of the key at fault.

use super::reader::Reader;
use super::{Expected, FORMAT_VERSION, Mistake, Scenario, ScenarioError};
use crate::api::Json;
use crate::api::json::plain;
use crate::api::manifest::Manifest;
use crate::model::order;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

pub fn scenario(value: &Value) -> Result<Scenario, ScenarioError> {
    check_outline(value)?;

    serde_path_to_error::deserialize(Reader(value)).map_err(|error| {
        let path = match error.path().iter().next() {
            Some(_) => error.path().to_string(),
            None => String::new(),
        };
        ScenarioError::new(path, error.into_inner())
    })
}

/// The mistakes that have a better explanation than an unknown key or a wrong type.
fn check_outline(value: &Value) -> Result<(), ScenarioError> {
    if let Some(format) = value["format"].as_u64()
        && format > FORMAT_VERSION.into()
    {
        return Err(ScenarioError::new("format", Mistake::NewerFormat(format)));
    }

    for (name, text) in value.entries("files") {
        if !text.is_string() {
            return Err(Expected::FileText.at(format!("files.{name}")));
        }
    }

    match &value["nodes"] {
        Value::Null => Ok(()),
        Value::Number(count) if count.is_u64() => Ok(()),
        Value::Array(nodes) => match nodes.iter().position(|node| !node.is_object()) {
            Some(index) => Err(Expected::NodeName.at(format!("nodes[{index}].name"))),
            None => Ok(()),
        },
        _ => Err(Expected::CountOrNodes.at("nodes")),
    }
}

pub fn files<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Rc<Manifest>>, D::Error> {
    let texts = BTreeMap::<String, String>::deserialize(deserializer)?;
    let files = texts
        .into_iter()
        .map(|(name, text)| (name, Manifest::new(text)));
    Ok(order::inserted(files))
}

/// A list of anything, each as text. YAML takes an unquoted sentence with a colon in it for a map.
pub fn optional_texts<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    let items = Option::<Vec<Value>>::deserialize(deserializer)?;
    Ok(items.map(|items| items.iter().map(plain).collect()))
}

#[cfg(test)]
mod tests {
    use crate::scenario::Scenario;

    #[test]
    fn each_mistake_is_told_at_its_line() {
        for (text, told) in [
            ("- a", "line 1: a scenario must be `key: value` lines"),
            (
                "seed: 1\nscrpit: x",
                "line 2: scrpit: unknown key; did you mean `script`?",
            ),
            (
                "colour:",
                "colour: unknown key; expected one of format, title",
            ),
            ("format: 2\nnovel: 1", "line 1: format: this is format 2"),
            ("title: [a]", "title: must be text"),
            ("seed: -1", "seed: must be a whole number"),
            ("assumed: x", "assumed: must be a list"),
            ("lesson: x", "lesson: must be `key: value` lines, indented"),
            (
                "files:\n  a.yaml: {}",
                "line 2: files.a.yaml: must be the file's text",
            ),
            (
                "images:\n  a:1.2:\n    bootSeconds: 5s",
                "line 3: images.a:1.2.bootSeconds: must be a plain",
            ),
            (
                "images: {a: {fault: x}}",
                "images.a.fault: must be one of none, image-pull",
            ),
            (
                "images: {a: {container: []}}",
                "images.a.container: must be text",
            ),
            (
                "images: {a: {servesAfterSigterm: 1}}",
                "must be true or false",
            ),
            (
                "images: {a: [1]}",
                "images.a: must be `key: value` lines, with keys",
            ),
            (
                "traffic:\n  groups:\n  - {}\n  - nmae: a",
                "line 4: traffic.groups[1].nmae: unknown key",
            ),
            (
                "traffic: {groups: [{percent: -1}]}",
                "add up to at most 100",
            ),
            ("nodes: many", "nodes: must be a count, or a list"),
            ("nodes: 99999999999", "nodes: over the limit of 1000"),
            ("nodes: [a]", "nodes[0].name: a node is a map"),
            ("nodes: [{name: A}]", "nodes[0].name: a node is a map"),
            (
                "nodes:\n- {}\n- cpus: 1",
                "line 3: nodes[1].cpus: unknown key; did you mean `cpu`?",
            ),
            ("nodes: [{cpu: lots}]", "nodes[0].cpu: must be a quantity"),
            ("nodes: [{taints: [a=b]}]", "nodes[0].taints: write each as"),
        ] {
            let problem = Scenario::read("file", text).unwrap_err().to_string();
            assert!(problem.contains(told), "{text}\n{problem}");
        }
    }

    #[test]
    fn loose_writing_is_accepted_and_survives_saving() {
        for text in [
            "title:\nnodes:\nimages:\ntraffic:\nfiles:\nassumed:\nlesson:\nscript:",
            "title: 2026\nscript: true",
            "images: {a: , b: {fault: '', container: 1, bootSeconds: }}",
            "traffic: {groups: [~, {name: 1, percent: ~}]}",
            "assumed: [1, {Not modelled: x}]",
            "nodes: []",
            "nodes: [{cpu: 0.5, labels: {gpu: true}}, {name: a, count: ~}]",
            "nodes: [{labels: a, taints: b, resources: c}]",
        ] {
            let scenario = Scenario::read("file", text).unwrap();
            let saved = Scenario::read("saved", &scenario.to_text());
            assert_eq!(saved, Ok(scenario.with_format()), "{text}");
        }
    }
}
