//! The manual's examples run, and its lists are whole.

use crate::support::*;
use rollout::kubectl::FULL;
use rollout::model::Fault;
use rollout::scenario::Scenario;

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("docs/{name}.md")).unwrap()
}

fn blocks(name: &str, language: &str) -> Vec<String> {
    let (text, opening) = (page(name), format!("```{language}\n"));
    let found: Vec<_> = text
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
        assert!(
            !story(Scenario::read("example", &text).unwrap())
                .run()
                .any_line_failed(),
            "{text}"
        );
    }
}

#[test]
fn the_lesson_is_sound() {
    assert_eq!(
        crate::lessons::faults(&Scenario::read("example", &blocks("lessons", "yaml")[0]).unwrap()),
        [""; 0]
    );
}

#[test]
fn the_commands_succeed() {
    let text = blocks("command-line", "sh").concat();
    for line in text
        .lines()
        .filter_map(|line| line.strip_prefix("rollout "))
    {
        let (exit, output) = crate::command_line::rollout(line.split(" > ").next().unwrap(), "");
        assert_eq!(exit, 0, "{line}: {output}");
    }
}

#[test]
fn every_verb_and_fault_is_listed() {
    let verbs = FULL
        .verbs()
        .filter(|verb| !verb.example.is_empty())
        .map(|verb| verb.name);
    let words =
        verbs.filter(|name| !name.starts_with("kubectl create") && !name.ends_with("last-applied"));
    assert_has(
        &page("kubectl"),
        &words
            .map(|name| name.rsplit(' ').next().unwrap())
            .collect::<Vec<_>>(),
    );
    assert_has(&page("scenarios"), &Fault::NAMES.map(|(_, name)| name));
}
