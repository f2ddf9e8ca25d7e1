//! A challenge is won only by doing what it asks, and a lesson's words stay true as its controls move.

use crate::lessons::all;
use crate::reducer::Visitor;
use crate::support::*;
use rollout::insight::lesson::{Harm, Judge, Lesson, Ruling};
use rollout::insight::{Outcome, Story};
use rollout::model::SECOND;
use rollout::scenario::{Edit, Scenario};
use rollout::view::page::ImportAction;
use rollout::view::screen::lesson::{Challenge, Help, Prediction, sheet};
use rollout::view::state::{Action, EditorAction, LessonAction, Playback};
use rollout::words::narration::fill;
use std::rc::Rc;

fn course(name: &str) -> Rc<Story> {
    let text = std::fs::read_to_string(format!("www/lessons/{name}.yaml")).unwrap();
    story(Scenario::read(name, &text).unwrap())
}

fn lesson(told: &Story) -> Lesson {
    Lesson::read(&told.run().scenario).unwrap().unwrap()
}

fn typed_at_end(told: &Story, lines: &str) -> Rc<Story> {
    let time = told.end().next_multiple_of(SECOND) + 2 * SECOND;
    story(told.run().with_command(time, lines))
}

/// Each line is a setting, `FILE: OLD => NEW`, or a command for the run's end.
fn answered(written: &Rc<Story>, answer: &str) -> Rc<Story> {
    let mut told = written.clone();
    let (commands, edits): (Vec<&str>, Vec<&str>) = answer.lines().partition(|line| {
        ["kubectl ", "sim ", "sleep "]
            .iter()
            .any(|start| line.starts_with(start))
    });

    for line in edits {
        let mut scenario = Scenario::clone(&told.run().scenario);
        if let Some((file, change)) = line.split_once(": ") {
            let (old, new) = change.split_once(" => ").unwrap();
            assert_has(scenario.file(file), &[old]);
            scenario.set_file(file, scenario.file(file).replace(old, new));
        } else {
            let edits: Vec<Edit> = line.split(' ').map(|word| word.parse().unwrap()).collect();
            scenario = scenario
                .with_edits(told.focus.as_ref().unwrap(), &edits)
                .unwrap();
        }
        told = story(scenario);
    }
    if commands.is_empty() {
        told
    } else {
        typed_at_end(&told, &commands.join("\n"))
    }
}

fn ruling(written: &Rc<Story>, answer: &str) -> Ruling {
    Judge::new(written.clone())
        .unwrap()
        .rule(&answered(written, answer))
}

const UNDO: &str = "kubectl rollout undo deployment/web";
const SCALE_TO_2: &str = "kubectl scale deployment/web --replicas=2";

const WRONG: &[(&str, &str)] = &[
    ("anatomy", "kubectl scale deployment/web --replicas=5"),
    ("self-healing", "kubectl scale deployment/web --replicas=1"),
    ("orphans", "kubectl delete pods -l app=debug"),
    ("rolling-update", "maxUnavailable=100%"),
    ("surge-and-unavailable", "maxSurge=5 maxUnavailable=0"),
    ("recreate", "replicas=0"),
    ("recreate", "replicas=1"),
    ("airbag", "minReadySeconds=5"),
    ("airbag", "minReadySeconds=60"),
    ("bad-image", "kubectl rollout restart deployment/web"),
    (
        "bad-image",
        "kubectl rollout undo deployment/web\nkubectl scale deployment/web --replicas=1",
    ),
    ("undo", UNDO),
    (
        "undo",
        "kubectl rollout undo deployment/web --to-revision=0",
    ),
    (
        "pause-and-scale",
        "kubectl rollout resume deployment/web\nkubectl rollout undo deployment/web",
    ),
    (
        "pause-and-scale",
        "kubectl rollout resume deployment/web\nkubectl scale deployment/web --replicas=1",
    ),
    ("replicas-trap", "replicas=8"),
    (
        "canary-by-pausing",
        "kubectl rollout resume deployment/web\nsleep 60\nkubectl rollout undo deployment/web",
    ),
    (
        "no-room",
        "kubectl scale deployment/web --replicas=1\nsleep 60\nkubectl scale deployment/web --replicas=4",
    ),
    (
        "on-delete",
        "kubectl delete pods db-0 db-1\nsleep 30\nkubectl delete pod db-2",
    ),
    ("replicas-trap", "web.yaml:   replicas: 2 => "),
    ("no-room", UNDO),
    ("no-room", "kubectl scale deployment/web --replicas=3"),
    ("probes", "web.yaml: web:v2 => web:v1"),
    ("prestop", "web.yaml: web:v2 => web:v1"),
    ("prestop", "preStop=5"),
    ("canary-by-pausing", "kubectl rollout resume deployment/web"),
    ("canary", "kubectl delete deployment canary"),
    ("canary", "kubectl delete deployment stable"),
    (
        "weighted-canary",
        "kubectl scale deployment/canary --replicas=3",
    ),
    ("blue-green", "kubectl delete deployment green"),
    ("ab-test", "route.yaml: value: staff => value: nobody"),
    ("shadow", "route.yaml: percent: 100 => percent: 0"),
    ("statefulset", "partition=0"),
    ("on-delete", "kubectl rollout undo statefulset/db"),
    ("on-delete", "kubectl delete pods --all"),
    ("daemonset", "nodes=1 maxUnavailable=0 maxSurge=1"),
    ("incident-quota", UNDO),
    ("incident-quota", SCALE_TO_2),
    (
        "incident-quota",
        "kubectl delete deployment web\nkubectl apply -f web.yaml",
    ),
    ("incident-restarts", UNDO),
    ("incident-volume", UNDO),
    (
        "incident-volume",
        r#"kubectl patch deployment web -p '{"spec":{"template":{"spec":{"volumes":null,"containers":[{"name":"app","volumeMounts":null}]}}}}'"#,
    ),
    (
        "incident-volume",
        r#"kubectl patch deployment web -p '{"spec":{"template":{"spec":{"volumes":[{"name":"data","persistentVolumeClaim":null,"emptyDir":{}}]}}}}'"#,
    ),
    (
        "incident-statefulset",
        "kubectl scale statefulset/db --replicas=2",
    ),
    ("incident-node", "kubectl delete node node-2 node-3 node-4"),
    ("incident-node", "kubectl rollout undo daemonset/agent"),
];

/// Right answers other than the stored ones.
const RIGHT: &[(&str, &str)] = &[
    ("anatomy", "kubectl rollout restart deployment/web"),
    ("bad-image", "kubectl set image deployment/web app=web:v2"),
    (
        "undo",
        "kubectl rollout undo deployment/web --to-revision=3",
    ),
    ("no-room", "maxUnavailable=1"),
    (
        "canary",
        "kubectl set image deployment/stable app=web:v2\nkubectl scale deployment/canary --replicas=0",
    ),
    ("incident-quota", "kubectl delete quota team"),
    (
        "incident-quota",
        r#"kubectl patch deployment web -p '{"spec":{"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":1}}}}'"#,
    ),
    (
        "incident-volume",
        "kubectl scale deployment/web --replicas=0\nsleep 10\nkubectl scale deployment/web --replicas=1",
    ),
];

#[test]
fn every_challenge_tells_wrong_answers_from_right_ones() {
    for (name, _) in all() {
        assert!(WRONG.iter().any(|(lesson, _)| *lesson == name), "{name}");
    }

    let mut misjudged = Vec::new();
    for (answers, is_right) in [(WRONG, false), (RIGHT, true)] {
        for (name, answer) in answers {
            let ruling = ruling(&course(name), answer);
            if ruling.is_solved() != is_right {
                misjudged.push(format!(
                    "{name}: {answer}: {:?} {:?}",
                    ruling.goals, ruling.harm
                ));
            }
        }
    }
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

#[test]
fn no_challenge_is_won_by_destruction_before_or_after_its_solution() {
    const DESTRUCTION: [&str; 9] = [
        "kubectl delete deployments,statefulsets,daemonsets --all",
        "kubectl delete deployments,statefulsets,daemonsets --all --cascade=orphan",
        "kubectl scale deployments --all --replicas=0",
        "kubectl scale statefulsets --all --replicas=0",
        "kubectl delete nodes --all",
        "kubectl delete services --all",
        "kubectl delete ingresses --all",
        "kubectl delete pvc --all --wait=false",
        "kubectl delete namespace default",
    ];

    let mut accepted = Vec::new();
    for (name, scenario) in all() {
        let written = story(scenario);
        let judge = Judge::new(written.clone()).unwrap();
        let solved = story(lesson(&written).solved(&written).unwrap());
        assert!(!judge.rule(&written).is_solved(), "{name}");
        assert!(judge.rule(&solved).is_solved(), "{name}");

        for line in DESTRUCTION {
            let after = typed_at_end(&solved, line);
            let has_acted = after.run().entries().len() > solved.run().entries().len() + 1;
            if judge.rule(&typed_at_end(&written, line)).is_solved()
                || has_acted && judge.rule(&after).harm.is_none()
            {
                accepted.push(format!("{name}: {line}"));
            }
        }
    }
    assert!(accepted.is_empty(), "{accepted:#?}");
}

fn own_lesson(goal: &str) -> Scenario {
    Scenario {
        lesson: value(&format!(
            "{{challenge: {{goals: [{{when: [{goal}]}}], solution: {{set: maxSurge=2}}}}}}"
        )),
        ..web(3).scenario()
    }
}

#[test]
fn a_persons_own_lesson_refuses_harm_unless_its_goals_ask_for_it() {
    let delete = "kubectl delete deployment web";
    let empty = "kubectl scale deployment/web --replicas=0";
    for (goal, answer, objection) in [
        (
            "oldPods == 0",
            delete,
            Some("The Deployment `web` was removed"),
        ),
        ("oldPods == 0", empty, Some("left with no pods")),
        (
            "oldPods == 0",
            "kubectl delete nodes --all",
            Some("The Node `node-1`"),
        ),
        (
            "oldPods == 0",
            "kubectl delete pods --all",
            Some("without an outage"),
        ),
        ("pods == 0", delete, None),
        ("outcome == deleted", delete, None),
        ("web.replicas < 1", empty, None),
        ("outageSeconds > 0", "kubectl delete pods --all", None),
    ] {
        let ruling = ruling(&story(own_lesson(goal)), answer);
        assert_eq!(
            ruling.is_solved(),
            objection.is_none(),
            "{goal}, {answer}: {:?}",
            ruling.harm
        );
        if let Some(objection) = objection {
            assert_has(&ruling.harm.unwrap().to_string(), &[objection]);
        }
    }
}

#[test]
fn a_run_without_a_verdict_or_without_requests_wins_nothing() {
    let scenario = own_lesson("failedRequests >= 0");
    let judge = Judge::new(story(scenario.clone())).unwrap();

    let mut broken = scenario.clone();
    broken.setup += "\nkubectl get deployment missing\n";
    assert!(matches!(
        judge.rule(&story(broken)).harm,
        Some(Harm::NoVerdict(_))
    ));

    let mut quiet = scenario;
    quiet.traffic = serde_json::from_value(value("{requestsPerSecond: 0}")).unwrap();
    assert_eq!(judge.rule(&story(quiet)).harm, Some(Harm::NoRequests));
}

fn challenge(visitor: &Visitor) -> Challenge {
    sheet(&visitor.page.playground).unwrap().challenge.unwrap()
}

fn is_solved(visitor: &Visitor) -> bool {
    matches!(challenge(visitor).help, Help::Solved { .. })
}

fn scenario_of(visitor: &Visitor) -> Scenario {
    Scenario::clone(&visitor.page.playground.session.scenario)
}

#[test]
fn the_solution_and_start_over_work_from_any_state_and_can_be_undone() {
    for (name, written) in all() {
        let mut visitor = Visitor::at(&format!("#lesson={name}"));
        visitor.act(Playback::GoTo(usize::MAX));
        visitor.type_command("kubectl delete deployments,statefulsets,daemonsets --all");
        let mut visitor = visitor.reload();
        assert!(challenge(&visitor).objection.is_some(), "{name}");

        visitor.act(EditorAction::Write("spec: [".to_owned()));
        let wrecked = scenario_of(&visitor);
        visitor.act(LessonAction::Solve);
        assert!(
            is_solved(&visitor) && !challenge(&visitor).solution.is_empty(),
            "{name}"
        );
        assert!(!visitor.page.playground.session.is_at_end(), "{name}");

        visitor.act(Action::Undo);
        assert!(scenario_of(&visitor) == wrecked, "{name}");
        visitor.act(LessonAction::StartOver);
        assert!(scenario_of(&visitor) == written, "{name}");
        let question = sheet(&visitor.page.playground).unwrap().question;
        assert!(question.is_none_or(|asked| matches!(asked.prediction, Prediction::Open { .. })));
    }
}

#[test]
fn a_persons_own_lesson_is_judged_and_started_over_after_a_reload() {
    let mut visitor = Visitor::at("");
    visitor.send(ImportAction::Type(own_lesson("oldPods == 0").to_text()));
    visitor.send(ImportAction::ReadPasted);
    let written = scenario_of(&visitor);
    visitor.act(Playback::GoTo(usize::MAX));
    visitor.type_command("kubectl delete deployment web");

    let mut visitor = visitor.reload();
    assert!(!is_solved(&visitor));
    visitor.act(LessonAction::StartOver);
    assert!(scenario_of(&visitor) == written);
}

#[test]
fn another_workload_on_stage_does_not_stand_in_for_the_lessons() {
    let mut visitor = Visitor::at("#lesson=incident-volume");
    visitor.type_command("kubectl create deployment other --image=web:v2");
    assert!(!is_solved(&visitor));
}

#[test]
fn a_command_leaves_the_introduction_alone_and_silences_the_beats() {
    let mut visitor = Visitor::at("#lesson=anatomy");
    let intro = |visitor: &Visitor| sheet(&visitor.page.playground).unwrap().intro;
    let has_beats =
        |visitor: &Visitor| (0..50).any(|step| visitor.page.playground.beat_at(step).is_some());
    let before = intro(&visitor);
    assert!(has_beats(&visitor));

    visitor.act(Playback::GoTo(usize::MAX));
    visitor.type_command("kubectl scale deployment/web --replicas=7");
    assert_eq!(intro(&visitor), before);
    assert!(!has_beats(&visitor));
}

/// Words, and what must be so of a run in which the introduction or a beat has them.
const CLAIMS: &[(&str, &str)] = &[
    ("made the pods. The end", "replicas > 1"),
    ("both 25%", "maxSurge == 25%, maxUnavailable == 25%"),
    (
        "as many pods as the ceiling allows",
        "mostPods >= ceiling, surge > 0",
    ),
    (
        "one in, wait, one out",
        "fewestAvailable == replicas, surge == 1",
    ),
    ("A percentage for `maxSurge`", "maxSurge != surge"),
    (
        "A percentage for `maxUnavailable`",
        "maxUnavailable != unavailable",
    ),
    ("needs no new pod", "fewestAvailable < replicas"),
    ("had to wait for a new pod", "fewestAvailable == replicas"),
    ("All the old pods are deleted at once", "mixedSeconds == 0"),
    ("The outage lasted", "outageSeconds > 0"),
    ("not one has reached the age", "seconds < afterSeconds"),
    ("The rollout is over", "oldPods == 0"),
    ("someone chose `maxUnavailable: 0`", "unavailable == 0"),
    ("blocks a rollout in the same way", "outcome == stuck"),
    ("It gets SIGTERM now", "failedRequests > 0"),
    ("holds the rest on v1", "oldPods > 0"),
    (
        "has the default strategy",
        "maxSurge == 0, maxUnavailable == 1",
    ),
    ("This node has no agent now", "fewestAvailable < replicas"),
    (
        "one node at a time",
        "mostPods == replicas, unavailable == 1",
    ),
];

/// Each slider alone through its range, and the two budgets against each other.
fn settings(lesson: &Lesson) -> Vec<String> {
    let mut all = vec!["RollingUpdate".to_owned()];
    for knob in lesson.sliders() {
        let name = knob.name();
        all.extend([0, 1, 2, 3, 4, 7, 10, 20].map(|number| format!("{name}={number}")));
        if knob.takes_percent() {
            all.extend([5, 50, 100].map(|percent| format!("{name}={percent}%")));
            all.extend([1, 2].map(|number| format!("maxSurge=0 maxUnavailable=0 {name}={number}")));
        }
    }
    all
}

#[test]
fn prose_stays_true_as_each_control_moves() {
    let mut untrue = Vec::new();
    let mut unseen = CLAIMS.to_vec();
    for (name, scenario) in all() {
        let written = story(scenario);
        let lesson = lesson(&written);
        for setting in settings(&lesson) {
            let told = answered(&written, &setting);
            if summary(&told).outcome == Outcome::Invalid {
                continue;
            }

            let beats = lesson.beats(&told).into_iter().map(|beat| beat.text);
            let prose: String = beats
                .chain([&*lesson.intro])
                .map(|text| fill(&told, text))
                .collect();
            assert!(!prose.contains('{'), "{name}, {setting}: {prose}");
            for (words, facts) in CLAIMS.iter().filter(|(words, _)| prose.contains(words)) {
                unseen.retain(|(other, _)| other != words);
                if fill(&told, &format!("{{if {facts}}}true{{end}}")).is_empty() {
                    untrue.push(format!("{name}, {setting}: {words}"));
                }
            }
        }
    }
    assert!(
        untrue.is_empty() && unseen.is_empty(),
        "{untrue:#?} {unseen:?}"
    );
}
