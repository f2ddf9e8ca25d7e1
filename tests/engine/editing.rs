//! Reading YAML as kubectl does, and changing one value of it in place.

use crate::support::*;
use rollout::api::{Amount, Json, SetKind, StrategyType};
use rollout::insight::Outcome;
use rollout::kubectl::FULL;
use rollout::model::{BehaviourSpec, Fault};
use rollout::scenario::{Edit, Focus, Knob, Scenario, retagged};
use rollout::view::screen::faults::{Preset, new_version};
use rollout::view::{Gesture, Session};
use rollout::yaml::{self, edit};
use serde_json::json;

#[test]
fn scalars_are_read_as_yaml_1_1_and_written_so_that_they_read_back() {
    let read = value(
        "\u{feff}a: [yes, 'yes', 0644, 0x10, 1_000, 1.0, 1.5, 1e3, ~, 1.2.3, 25%, -2]\r\na2: 1\r\na2: 2\r\n",
    );
    assert_eq!(
        read,
        json!({"a": [true, "yes", 420, 16, 1000, 1, 1.5, 1000, null, "1.2.3", "25%", -2], "a2": 2})
    );

    let tricky = json!({"on": ["yes", "0644", "1_000", "", "é\n  x\n", "a: b"]});
    assert_eq!(value(&yaml::to_text(&tricky)), tricky);
    assert_eq!(
        value("a: &a {x: 1}\nb: &b {<<: *a, z: 2}\nc: {<<: *b, x: 3}")["c"],
        json!({"x": 3, "z": 2})
    );
}

#[test]
fn an_edit_touches_only_its_value() {
    let set = |text: &str, path: &str| edit::set(text, 0, path, &json!(5)).unwrap();
    assert_eq!(
        set("a: \"25%\" # é note\nb: 1\n", "a"),
        "a: 5 # é note\nb: 1\n"
    );
    assert_eq!(set("# ü\na: &x 1\nb: *x\n", "a"), "# ü\na: &x 5\nb: *x\n");
    assert_eq!(set("a: &x 1\nb: *x\n", "b"), "a: &x 1\nb: 5\n");
    assert_eq!(set("a: # none\nb: 1\n", "a"), "a: 5 # none\nb: 1\n");
    assert_eq!(
        set("s:\r\n  r: 3 # n\r\n  t:\r\n    u: 1\r\n", "s.k.m"),
        "s:\r\n  r: 3 # n\r\n  k:\r\n    m: 5\r\n  t:\r\n    u: 1\r\n"
    );
    assert_eq!(
        set("s:\n  k: {} # empty\n", "s.k.m"),
        "s:\n  k: # empty\n    m: 5\n"
    );
    assert_eq!(set("s: {a: 1}\n", "s.b"), "s: {b: 5, a: 1}\n");
    assert_eq!(
        set("{\"s\": {\"a\": 1}}", "s.b.c"),
        "{\"s\": {\"b\": {\"c\":5}, \"a\": 1}}"
    );
    assert_eq!(set("l:\n- name: a\n", "l[0].x"), "l:\n- name: a\n  x: 5\n");
}

#[test]
fn switching_to_recreate_and_back_keeps_the_block_and_its_comments() {
    let example = include_str!("../../www/examples/deployment.yaml");
    let scenario = Scenario::read("example", example).unwrap();
    let focus = story(scenario.clone()).focus.clone().unwrap();
    let switched = |from: &Scenario, strategy| {
        let edit = Edit::UseStrategy(strategy);
        from.with_edits(&focus, &[edit]).unwrap()
    };

    let recreate = switched(&scenario, StrategyType::Recreate);
    assert!(story(recreate.clone()).run().problems().is_empty());

    let back = switched(&recreate, StrategyType::RollingUpdate);
    let text = back
        .file("web.yaml")
        .replace("    type: RollingUpdate\n", "");
    assert_eq!(text, scenario.file("web.yaml"));
}

/// Ends each line with a comment of its own, which starts with `ü`.
fn with_comments(text: &str, line_end: &str) -> String {
    let lines = text.lines().enumerate();
    lines
        .map(|(index, line)| format!("{line} # ü{index}{line_end}"))
        .collect()
}

#[test]
fn a_slider_changes_that_one_value_and_nothing_else() {
    const KNOBS: [Knob; 5] = [
        Knob::Replicas,
        Knob::MaxSurge,
        Knob::MaxUnavailable,
        Knob::Partition,
        Knob::MinReadySeconds,
    ];

    for seed in 0..200 {
        let mut dice = Dice(seed);
        let mut scenario = dice.case().scenario();
        let line_end = ["\n", "\r\n"][seed as usize % 2];
        let before = with_comments(scenario.file("web.yaml"), line_end);
        scenario.set_file("web.yaml", before.as_str());

        let mut expected = value(&before);
        let kind = SetKind::named(expected.text("kind")).unwrap();
        let knob = dice.pick(&KNOBS);
        let amount = if knob.takes_percent() {
            Amount::Percent(dice.below(101) as u32)
        } else {
            Amount::Pods(dice.below(50) as u32)
        };
        expected.put(&knob.path(kind), amount.value());

        let focus = Focus::named(&scenario, kind, "default", "web");
        let edit = Edit::Set(knob.with(amount).unwrap());
        let Ok(edited) = scenario.with_edits(&focus, &[edit]) else {
            assert!(!knob.belongs_to(kind), "seed {seed}");
            continue;
        };

        let after = edited.file("web.yaml");
        let changed_lines = before.lines().filter(|line| !after.contains(line));
        assert_eq!(value(after), expected, "seed {seed}");
        assert!(changed_lines.count() <= 1, "seed {seed}");
        assert_eq!(after.matches('ü').count(), before.matches('ü').count());
    }
}

/// The line at fault, the message and the hint, once `old` in a good manifest is replaced by `new`.
fn mistake(old: &str, new: &str) -> String {
    let strategy = "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}";
    let mut scenario = web(3).spec(strategy).scenario();
    let text = scenario.file("web.yaml").replace(old, new);
    scenario.set_file("web.yaml", text.as_str());

    let problem = story(scenario).run().problems().remove(0);
    let line = text.lines().nth(problem.line - 1).unwrap().trim();
    let hint = problem.hint.unwrap_or_default();
    format!("{line} | {} | {hint}", problem.message)
}

#[test]
fn mistakes_are_named_at_their_line_with_the_likely_fix() {
    assert_has(
        &mistake("maxSurge", "maxsurge"),
        &["maxsurge: 1 |", "unknown field", "did you mean `maxSurge`"],
    );
    assert_has(
        &mistake("maxSurge: 1", "maxSurge: \"1\""),
        &["maxSurge: \"1\" |", "write `1`"],
    );
    assert_has(
        &mistake("maxSurge: 1", "maxSurge: 0"),
        &["maxUnavailable: 0 |", "may not be 0"],
    );
    assert_has(
        &mistake("apps/v1", "extensions/v1beta1"),
        &["apiVersion: extensions", "`apps/v1`"],
    );
    assert_has(
        &mistake("  replicas: 3", "  maxSurge: 3"),
        &[
            "maxSurge: 3 |",
            "belongs at `spec.strategy.rollingUpdate.maxSurge`",
        ],
    );
    assert_has(
        &mistake("  replicas: 3", "\treplicas: 3"),
        &["replicas: 3 |", "tab"],
    );
    assert_has(
        &mistake("replicas: 3", "replicas:3"),
        &["replicas:3 |", "space after the colon"],
    );
    assert_has(
        &mistake("replicas: 3", "replicas: {{ .Values.n }}"),
        &["replicas: {{", "helm template"],
    );
}

#[test]
fn a_dropped_field_is_remarked_on_at_its_line() {
    let scenario = workload("StatefulSet", 3)
        .spec("updateStrategy: {rollingUpdate: {maxUnavailable: 2}}")
        .scenario();

    let remark = scenario.remarks("web.yaml").remove(0);
    let line = scenario.file("web.yaml").lines().nth(remark.line - 1);
    assert_has(line.unwrap(), &["maxUnavailable"]);
    assert_eq!(summary(&story(scenario)).fewest_available, 2);
}

#[test]
fn any_image_gets_a_next_tag() {
    for (image, next) in [
        ("web:v1", "web:v2"),
        ("nginx", "nginx:v2"),
        ("r.example:5000/a/b", "r.example:5000/a/b:v2"),
        ("nginx:1.27.3-alpine", "nginx:1.27.4-alpine"),
        ("a:stable", "a:stable.2"),
        ("a:1.2@sha256:ff", "a:1.3"),
    ] {
        assert_eq!(retagged(image), next);
    }
}

#[test]
fn the_fault_buttons_show_and_cancel_an_images_fault() {
    let mut scenario = web(2).scenario();
    let broken = BehaviourSpec {
        fault: Some(Fault::ImagePull),
        ..Default::default()
    };
    scenario.images.insert("web:v2".to_owned(), broken);
    let mut session = Session::new(scenario, &FULL, None);

    let lit = |session: &Session| {
        let behaviour = new_version(session).unwrap().behaviour;
        let preset = Preset::ALL.into_iter().find(|one| one.is_on(&behaviour));
        preset.unwrap().name()
    };
    assert_eq!(lit(&session), "image-pull");
    assert_eq!(summary(session.story()).outcome, Outcome::Stuck);

    session
        .edit(&[Edit::Behave(Default::default())], Gesture::Single)
        .unwrap();
    assert_eq!(lit(&session), "none");
    assert_eq!(summary(session.story()).outcome, Outcome::Complete);
}
