//! The manual's examples run, and its lists are whole.

use crate::support::*;
use rollout::kubectl::FULL;
use rollout::model::Fault;
use rollout::scenario::Scenario;

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("docs/{name}.md")).unwrap()
}

/// The fenced blocks of one language on a page.
fn blocks(name: &str, language: &str) -> Vec<String> {
    let opening = format!("```{language}\n");
    let found: Vec<_> = page(name)
        .split(&opening)
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect();

    assert!(!found.is_empty(), "{name} has no {language} block");
    found
}

#[test]
fn the_scenarios_run() {
    for text in blocks("scenarios", "yaml") {
        let scenario = Scenario::read("example", &text).unwrap();
        assert!(!story(scenario).run().any_line_failed(), "{text}");
    }
}

#[test]
fn the_lesson_is_sound() {
    let lesson = Scenario::read("example", &blocks("lessons", "yaml")[0]).unwrap();
    assert_eq!(crate::lessons::faults(&lesson), [""; 0]);
}

#[test]
fn the_commands_succeed() {
    let text = blocks("command-line", "sh").concat();
    let commands = text
        .lines()
        .filter_map(|line| line.strip_prefix("rollout "));

    for line in commands {
        let (exit, output) = crate::command_line::rollout(line.split(" > ").next().unwrap(), "");
        assert_eq!(exit, 0, "{line}: {output}");
    }
}

#[test]
fn every_verb_and_fault_is_listed() {
    // The page has one entry for all of `create`, and one for the `last-applied` verbs.
    let last_words: Vec<&str> = FULL
        .verbs()
        .filter(|verb| !verb.example.is_empty())
        .map(|verb| verb.name)
        .filter(|name| !name.starts_with("kubectl create") && !name.ends_with("last-applied"))
        .map(|name| name.rsplit(' ').next().unwrap())
        .collect();

    assert_has(&page("kubectl"), &last_words);
    assert_has(&page("scenarios"), &Fault::NAMES.map(|(_, name)| name));
}
