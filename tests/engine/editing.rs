//! Reading YAML as kubectl does, and changing one value of it in place.

use crate::support::*;
use rollout::api::Amount;
use rollout::scenario::{Edit, Focus, Knob, retagged};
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
    let scenario = rollout::scenario::Scenario::read(
        "example",
        include_str!("../../www/examples/deployment.yaml"),
    )
    .unwrap();
    let focus = story(scenario.clone()).focus.clone().unwrap();
    let recreate = scenario
        .edited(&focus, &[Edit::Strategy("Recreate".into())])
        .unwrap();
    assert!(story(recreate.clone()).run().problems().is_empty());
    let back = recreate
        .edited(&focus, &[Edit::Strategy("RollingUpdate".into())])
        .unwrap();
    assert_eq!(
        back.file("web.yaml")
            .replace("    type: RollingUpdate\n", ""),
        scenario.file("web.yaml")
    );
}

#[test]
fn a_slider_changes_that_one_value_and_nothing_else() {
    for seed in 0..200 {
        let mut dice = Dice(seed);
        let mut scenario = dice.case().scenario();
        let commented: String = scenario
            .file("web.yaml")
            .lines()
            .enumerate()
            .map(|(index, line)| format!("{line} # ü{index}{}", ["\n", "\r\n"][seed as usize % 2]))
            .collect();
        scenario.set_file("web.yaml", commented.as_str());
        let (before, knob) = (
            value(&commented),
            dice.pick(&[
                Knob::Replicas,
                Knob::MaxSurge,
                Knob::MaxUnavailable,
                Knob::Partition,
                Knob::MinReadySeconds,
            ]),
        );
        let focus = Focus::named(
            &scenario,
            rollout::api::SetKind::named(before["kind"].as_str().unwrap()).unwrap(),
            "default",
            "web",
        );
        let amount = if knob.takes_percent() {
            Amount::Percent(dice.below(101) as u32)
        } else {
            Amount::Pods(dice.below(50) as u32)
        };
        let Ok(edited) = scenario.edited(&focus, &[Edit::Turn(knob, amount)]) else {
            assert!(!knob.belongs_to(focus.kind), "seed {seed}");
            continue;
        };
        let mut expected = before;
        rollout::api::Json::put(&mut expected, &knob.path(focus.kind), amount.value());
        assert_eq!(value(edited.file("web.yaml")), expected, "seed {seed}");
        assert!(
            commented
                .lines()
                .filter(|line| !edited.file("web.yaml").contains(line))
                .count()
                <= 1,
            "seed {seed}"
        );
        assert_eq!(
            edited.file("web.yaml").matches('ü').count(),
            commented.matches('ü').count()
        );
    }
}

#[test]
fn mistakes_are_named_at_their_line_with_the_likely_mend() {
    let mistake = |old: &str, new: &str| {
        let mut scenario = web(3)
            .spec("strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}")
            .scenario();
        let text = scenario.file("web.yaml").replace(old, new);
        scenario.set_file("web.yaml", text.as_str());
        let problem = story(scenario).run().problems().remove(0);
        format!(
            "{} | {} | {}",
            text.lines().nth(problem.line - 1).unwrap().trim(),
            problem.message,
            problem.hint.unwrap_or_default()
        )
    };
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
    assert_has(
        scenario
            .file("web.yaml")
            .lines()
            .nth(scenario.remarks("web.yaml")[0].line - 1)
            .unwrap(),
        &["maxUnavailable"],
    );
    assert_eq!(summary(&story(scenario)).fewest_available, 2);
}

#[test]
fn any_image_gets_a_next_tag() {
    let images = [
        "web:v1",
        "nginx",
        "r.example:5000/a/b",
        "nginx:1.27.3-alpine",
        "a:stable",
        "a:1.2@sha256:ff",
    ];
    assert_eq!(
        images.map(retagged),
        [
            "web:v2",
            "nginx:v2",
            "r.example:5000/a/b:v2",
            "nginx:1.27.4-alpine",
            "a:stable.2",
            "a:1.3"
        ]
    );
}

#[test]
fn the_fault_buttons_show_and_cancel_an_images_fault() {
    use rollout::view::{Session, controls};
    let mut scenario = web(2).scenario();
    let broken = rollout::model::BehaviourSpec {
        fault: Some(rollout::model::Fault::ImagePull),
        ..Default::default()
    };
    scenario.images.insert("web:v2".to_owned(), broken);
    let mut session = Session::new(scenario, &rollout::kubectl::FULL, None);
    let lit = |session: &Session| {
        let spec = controls::behaviour(&session.scenario, session.focus().unwrap());
        (
            controls::PRESETS
                .iter()
                .find(|preset| preset.is_on(&spec))
                .unwrap()
                .name,
            summary(session.story()).outcome.word(),
        )
    };
    assert_eq!(lit(&session), ("image-pull", "stuck"));
    session
        .edit(&[rollout::scenario::Edit::Behave(Default::default())], "")
        .unwrap();
    assert_eq!(lit(&session), ("none", "complete"));
}
