//! Every lesson says what the engine does.

use crate::support::*;
use rollout::api::Json;
use rollout::insight::lesson::Lesson;
use rollout::scenario::Scenario;

pub fn all() -> Vec<(String, Scenario)> {
    let index = include_str!("../../www/lessons/index.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let read = |(name, title): (&str, &str)| {
        let scenario = Scenario::read(
            name,
            &std::fs::read_to_string(format!("www/lessons/{name}.yaml")).unwrap(),
        )
        .unwrap();
        assert_eq!(scenario.title, title);
        (name.to_owned(), scenario)
    };
    index
        .map(|line| line.split_once(": ").unwrap())
        .map(read)
        .collect()
}

pub fn faults(scenario: &Scenario) -> Vec<String> {
    let (told, lesson, mut faults) = (
        story(scenario.clone()),
        Lesson::of(scenario).unwrap(),
        Vec::new(),
    );
    let mut require = |holds: bool, fault: &str| faults.extend((!holds).then(|| fault.to_owned()));
    require(
        lesson.check(&told).is_ok(),
        &format!("{:?}", lesson.check(&told)),
    );
    require(!told.run().any_line_failed(), "a line fails");
    let beats = lesson.beats(&told);
    require(
        beats.len() == lesson.0.list("beats").len() && beats.is_sorted_by(|a, b| a.0 < b.0),
        "the beats are not all reached, in order",
    );
    let is_right = |option: &&serde_json::Value| {
        option
            .texts("when")
            .iter()
            .all(|condition| told.meets(condition) == Ok(true))
    };
    require(
        lesson.0.flag("incident")
            || lesson
                .0
                .list("predict.options")
                .iter()
                .filter(is_right)
                .count()
                == 1,
        "the prediction needs exactly one right answer",
    );
    let prose = [
        "intro",
        "predict.question",
        "predict.why",
        "challenge.task",
        "challenge.done",
    ]
    .map(|path| lesson.0.text(path));
    require(
        !prose
            .into_iter()
            .chain(beats.iter().map(|(_, text)| *text))
            .any(|text| told.fill(text).contains('{')),
        "a figure is not filled in",
    );
    require(
        lesson.goals(&told).iter().any(|(_, met)| !met),
        "the challenge is met from the start",
    );
    let solved = story(lesson.solved(&told).unwrap());
    require(
        lesson.goals(&solved).iter().all(|(_, met)| *met) && !solved.run().any_line_failed(),
        &format!("the solution gives {:?}", lesson.goals(&solved)),
    );
    faults
}

#[test]
fn every_lesson_reaches_its_beats_has_one_answer_and_can_be_solved() {
    let faults: Vec<String> = all()
        .iter()
        .flat_map(|(name, scenario)| {
            faults(scenario)
                .into_iter()
                .map(move |fault| format!("{name}: {fault}"))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_index_lists_every_lesson() {
    assert_eq!(
        all().len() + 1,
        std::fs::read_dir("www/lessons").unwrap().count()
    );
}

#[test]
fn each_answer_is_the_one_that_its_explanation_describes() {
    let answer = |(name, scenario): &(String, Scenario)| {
        let lesson = Lesson::of(scenario)?;
        Some(format!(
            "{name}: {}\n",
            lesson.0.list("predict.options")[lesson.answer(&story(scenario.clone()))?].text("text")
        ))
    };
    expect_test::expect![[r#"
        anatomy: One for all the pods
        self-healing: One
        orphans: It runs on, and a new pod takes its place
        rolling-update: It starts one new pod beside the old ones
        surge-and-unavailable: More than replicas + maxSurge
        recreate: An outage, while old pods stop and new ones start
        airbag: No: every old pod is gone before the bug shows
        bad-image: A condition changes, and nothing else
        undo: v2: the broken one is back
        pause-and-scale: Both, in proportion to their sizes
        replicas-trap: 2, as the file says
        no-room: It hangs on the first pod
        probes: Yes
        prestop: Yes, at each old pod
        canary-by-pausing: One pod's share
        canary: A tenth: there are ten pods
        weighted-canary: 5%, by its weight
        blue-green: Not at all
        ab-test: The staff
        shadow: None
        statefulset: db-3, then db-2
        on-delete: None
        daemonset: Yes, each in its turn
    "#]]
    .assert_eq(&all().iter().filter_map(answer).collect::<String>());
}

#[test]
fn numbers_in_prose_follow_the_run() {
    assert_eq!(
        web(10)
            .story()
            .fill("{floor} to {ceiling}, {maxSurge} {unknown}"),
        "8 to 13, 25% {unknown}"
    );
}

/// An incident needs the terminal, and so the full module.
#[test]
fn the_light_module_runs_every_other_lesson() {
    for (name, scenario) in all()
        .into_iter()
        .filter(|(_, scenario)| !scenario.lesson.flag("incident"))
    {
        assert!(
            !rollout::scenario::Run::new(scenario, &rollout::kubectl::CORE).needs_full_toolbox(),
            "{name}"
        );
    }
}
