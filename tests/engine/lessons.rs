//! Every lesson says what the engine does.

use crate::support::*;
use rollout::insight::Story;
use rollout::insight::lesson::{Condition, Control, Lesson, LessonError, ReachedBeat};
use rollout::kubectl::CORE;
use rollout::scenario::{Knob, Run, Scenario};
use rollout::words::narration::fill;

/// The course: each lesson's name and scenario.
pub fn all() -> Vec<(String, Scenario)> {
    let index = include_str!("../../www/lessons/index.txt");

    let mut lessons = Vec::new();
    for line in index.lines().filter(|line| !line.starts_with('#')) {
        let (name, title) = line.split_once(": ").unwrap();
        let text = std::fs::read_to_string(format!("www/lessons/{name}.yaml")).unwrap();
        let scenario = Scenario::read(name, &text).unwrap();
        assert_eq!(scenario.title, title);
        lessons.push((name.to_owned(), scenario));
    }
    lessons
}

fn lesson_of(scenario: &Scenario) -> Lesson {
    Lesson::read(scenario).unwrap().unwrap()
}

/// What keeps a lesson from being fit for the course.
pub fn faults(scenario: &Scenario) -> Vec<String> {
    let told = story(scenario.clone());
    let lesson = lesson_of(scenario);

    let mut faults = Vec::new();
    let mut require = |holds: bool, fault: &str| {
        if !holds {
            faults.push(fault.to_owned());
        }
    };

    let checked = lesson.check(&told);
    require(checked.is_ok(), &format!("{checked:?}"));
    require(!told.run().any_line_failed(), "a line fails");

    let beats = lesson.beats(&told);
    let is_in_order = beats.is_sorted_by(|earlier, later| earlier.step < later.step);
    require(
        beats.len() == lesson.beats.len() && is_in_order,
        "the beats are not all reached, in order",
    );

    let options = lesson.predict.iter().flat_map(|predict| &predict.options);
    let right_answers = options.filter(|option| option.holds(&told)).count();
    require(
        lesson.incident || right_answers == 1,
        "the prediction needs exactly one right answer",
    );

    let is_filled = |text: &str| !fill(&told, text).contains('{');
    require(
        prose(&lesson).into_iter().all(is_filled),
        "a figure is not filled in",
    );

    let is_met = |story: &Story| lesson.goals(story).iter().all(|goal| goal.is_met);
    require(!is_met(&told), "the challenge is met from the start");

    let solved = story(lesson.solved(&told).unwrap());
    require(
        is_met(&solved) && !solved.run().any_line_failed(),
        &format!("the solution gives {:?}", lesson.goals(&solved)),
    );
    faults
}

/// The texts that may name figures.
fn prose(lesson: &Lesson) -> Vec<&str> {
    let mut texts = vec![lesson.intro.as_str()];
    if let Some(predict) = &lesson.predict {
        texts.extend([predict.question.as_str(), &predict.why]);
    }
    if let Some(challenge) = &lesson.challenge {
        texts.extend([challenge.task.as_str(), &challenge.done]);
    }
    texts.extend(lesson.beats.iter().map(|beat| beat.text.as_str()));
    texts
}

/// A rollout of three pods, with this under its `lesson` key.
fn with_lesson(text: &str) -> Scenario {
    Scenario {
        lesson: value(text),
        ..web(3).scenario()
    }
}

#[test]
fn every_lesson_reaches_its_beats_has_one_answer_and_can_be_solved() {
    let mut report = String::new();
    for (name, scenario) in all() {
        for fault in faults(&scenario) {
            report += &format!("{name}: {fault}\n");
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn the_index_lists_every_lesson() {
    let files = std::fs::read_dir("www/lessons").unwrap().count();
    assert_eq!(all().len() + 1, files);
}

#[test]
fn each_answer_is_the_one_that_its_explanation_describes() {
    let mut answers = String::new();
    for (name, scenario) in all() {
        let lesson = lesson_of(&scenario);
        if let Some(predict) = &lesson.predict
            && let Some(answer) = lesson.answer(&story(scenario))
        {
            answers += &format!("{name}: {}\n", predict.options[answer].text);
        }
    }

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
    .assert_eq(&answers);
}

#[test]
fn numbers_in_prose_follow_the_run() {
    let filled = fill(
        &web(10).story(),
        "{floor} to {ceiling}, {maxSurge} {unknown}",
    );
    assert_eq!(filled, "8 to 13, 25% {unknown}");
}

#[test]
fn every_key_of_the_summary_is_a_figure() {
    let told = web(3).next_pod("restartPolicy: Never").story();
    let json = serde_json::to_value(summary(&told)).unwrap();
    for key in json.as_object().unwrap().keys() {
        let placeholder = format!("{{{key}}}");
        assert_ne!(fill(&told, &placeholder), placeholder);
    }
}

#[test]
fn a_figure_with_a_workloads_name_reads_that_workload() {
    let told = web(3)
        .spec(SURGE_ONLY)
        .after_setup("kubectl create deployment other --image=other:v1 --replicas=2")
        .story();
    let text = "{replicas} {maxSurge}, {other.replicas} {other.maxSurge}, {none.replicas}";
    assert_eq!(fill(&told, text), "3 1, 2 25%, {none.replicas}");
}

#[test]
fn conditions_compare_figures_with_values_and_with_each_other() {
    let told = web(3).new_version("fault: image-pull").story();
    for (condition, expected) in [
        ("outcome == stuck", true),
        ("outcome != complete", true),
        ("seconds == never", true),
        ("seconds <= 60", false),
        ("seconds > 60", false),
        ("fewestAvailable >= replicas", true),
        ("mostPods < 4", false),
        ("mostPods > 3.5", true),
        ("maxSurge == 25%", true),
        ("maxSurge == 25", false),
        ("image == web:v2", true),
        ("web.strategy == RollingUpdate", true),
    ] {
        assert_eq!(
            Condition::parse(condition).holds(&told),
            Ok(expected),
            "{condition}"
        );
    }
}

#[test]
fn a_lesson_with_mistakes_keeps_the_parts_that_have_none() {
    let scenario = with_lesson(
        "{intro: [1], extra: 1, controls: [editor, dial, 7, maxSurge], incident: maybe, \
          beats: [{at: soon, text: a}, 7, {at: grow 0}, {at: start, text: b}], \
          predict: {options: [{when: [pods ~ 3]}, {text: 3, when: [pods == 3]}]}, \
          challenge: {hints: 1, solution: {at: soon, set: maxSurge=2}}}",
    );
    let lesson = lesson_of(&scenario);
    let told = story(scenario);

    assert_eq!(
        lesson.controls,
        [Control::Editor, Control::Slider(Knob::MaxSurge)]
    );
    assert_eq!(lesson.beats(&told), [ReachedBeat { step: 0, text: "b" }]);
    assert_eq!(lesson.answer(&told), Some(1));
    assert_has(
        lesson.solved(&told).unwrap().file("web.yaml"),
        &["maxSurge: 2"],
    );
    assert_eq!(
        lesson.check(&told),
        Err(LessonError::UnknownKey("extra".to_owned()))
    );
}

#[test]
fn a_badly_written_condition_is_reported() {
    for (goal, message) in [
        ("{text: Fast}", "\"Fast\" needs `when`"),
        ("{when: [seconds<5]}", "write `seconds<5` as FIGURE"),
        ("{when: [speed < 5]}", "no figure called `speed`"),
        ("{when: [seconds = 5]}", "`=` is not one of"),
    ] {
        let scenario = with_lesson(&format!("{{challenge: {{goals: [{goal}]}}}}"));
        let error = lesson_of(&scenario).check(&story(scenario)).unwrap_err();
        assert_has(&error.to_string(), &[message]);
    }
}

#[test]
fn only_a_map_is_a_lesson() {
    assert_eq!(Lesson::read(&web(3).scenario()), None);
    assert_eq!(
        Lesson::read(&with_lesson("[intro]")),
        Some(Err(LessonError::NotAMap))
    );
}

/// An incident needs the terminal, and so the full module.
#[test]
fn the_light_module_runs_every_other_lesson() {
    for (name, scenario) in all() {
        if !lesson_of(&scenario).incident {
            assert!(!Run::new(scenario, &CORE).needs_full_toolbox(), "{name}");
        }
    }
}
