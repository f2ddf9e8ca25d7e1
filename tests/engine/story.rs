//! Narration, outcomes, and acting at the playhead.

use crate::support::*;
use expect_test::expect;
use rollout::api::Amount;
use rollout::insight::Outcome;
use rollout::kubectl::FULL;
use rollout::scenario::{Edit, Knob};
use rollout::view::Session;
use rollout::view::terminal::Terminal;

#[test]
fn three_replicas_go_one_in_one_out() {
    let story = web(3)
        .app(PROBE)
        .with("traffic: {routeDelaySeconds: 0}")
        .story();
    let told = (0..story.steps.len())
        .map(|step| story.sentence(step))
        .filter(|sentence| !["gone", "started"].contains(&sentence.kind));
    let told: String = told
        .map(|sentence| format!("{} ({})\n", sentence.title, sentence.brief))
        .collect();
    expect![[r#"
        Deployment web runs 3 pods of web:v1 (3 of 3 available)
        You set the image to web:v2 (kubectl apply -f web.yaml)
        Revision 2 is created with 1 pod (3 requested, 4 allowed)
        Waiting for a new pod to be Available (3 available, 3 required; 4 of 4 requested)
        x2ppp turns Ready (and Available: minReadySeconds is 0)
        Revision 1 shrinks from 3 to 2 (4 available, 3 required)
        Revision 2 grows from 1 to 2 (3 requested, 4 allowed)
        Waiting for a new pod to be Available (3 available, 3 required; 4 of 4 requested)
        ls9dc turns Ready (and Available: minReadySeconds is 0)
        Revision 1 shrinks from 2 to 1 (4 available, 3 required)
        Revision 2 grows from 2 to 3 (3 requested, 4 allowed)
        Waiting for a new pod to be Available (3 available, 3 required; 4 of 4 requested)
        8ks4w turns Ready (and Available: minReadySeconds is 0)
        Revision 1 shrinks from 1 to 0 (4 available, 3 required)
        The rollout is complete (3 of 3 updated and available)
    "#]]
    .assert_eq(&told);
}

#[test]
fn each_outcome_has_its_figures() {
    let outcome = |case: Case| {
        (
            case.summary().outcome,
            case.summary().duration.map(|took| took / 1000),
            case.summary().fewest_available,
        )
    };
    assert_eq!(outcome(web(3)), (Outcome::Complete, Some(9), 3));
    assert_eq!(
        outcome(web(3).new_version("fault: image-pull")),
        (Outcome::Stuck, None, 3)
    );
    assert_eq!(
        outcome(web(3).new_version("fault: crash, afterSeconds: 300")),
        (Outcome::Degraded, Some(9), 0)
    );
    assert_eq!(
        outcome(web(3).script("kubectl apply -f web.yaml\nkubectl rollout pause deploy/web")),
        (Outcome::Manual, None, 3)
    );
    assert_eq!(
        outcome(web(3).spec("strategy: {type: Recreate}")),
        (Outcome::Complete, Some(5), 0)
    );
    assert_eq!(
        outcome(web(3).next_pod("restartPolicy: Never")),
        (Outcome::Invalid, None, 3)
    );
    assert_eq!(
        outcome(web(3).script("kubectl delete $(kubectl get pods -o name | head -1)")),
        (Outcome::Complete, Some(0), 2)
    );
}

#[test]
fn a_crash_loop_that_postpones_the_deadline_for_ever_still_ends() {
    let story = web(3)
        .spec("minReadySeconds: 30")
        .new_version("fault: crash, afterSeconds: 5")
        .story();
    assert_eq!(
        (summary(&story).outcome, &story.run().cut),
        (Outcome::Stuck, &None)
    );
    assert!(times(&story, "deadline").is_empty());
}

#[test]
fn acting_splits_a_sleep_and_moves_no_other_line() {
    let story = web(3).script("kubectl apply -f web.yaml\nsleep 20\nkubectl rollout status deploy/web\nkubectl scale deploy/web --replicas=5").story();
    let acted = story.run().with_command(
        story.run().origin + 7000,
        "kubectl rollout pause deploy/web",
    );
    assert_has(
        &acted.script,
        &["sleep 7\nkubectl rollout pause deploy/web\nsleep 13\n"],
    );
}

#[test]
fn acting_during_a_waiting_line_runs_beside_it() {
    let before = web(3)
        .script("kubectl apply -f web.yaml\nkubectl rollout status deploy/web\nkubectl scale deploy/web --replicas=5")
        .story();
    let after = story(
        before
            .run()
            .with_command(before.run().origin + 4000, "kubectl create configmap note"),
    );
    assert_eq!(times(&after, "command"), [0, 4, 9]);
}

#[test]
fn a_stored_line_finds_its_pod_after_an_edit_renames_it_and_is_skipped_without_one() {
    let mut session = Session::new(web(3).scenario(), &FULL, None);
    session.go_to(usize::MAX);
    let name = session.cluster().all_pods().last().unwrap().1.name();
    Terminal::default().submit(&mut session, &format!("kubectl delete pod {name}"));
    session
        .edit(
            &[Edit::Field(
                "spec.template.spec.containers[0].image".into(),
                "web:v9".into(),
            )],
            "",
        )
        .unwrap();
    let deleted = session
        .story()
        .run()
        .lines
        .last()
        .unwrap()
        .out
        .stdout
        .clone();
    assert!(
        deleted.contains("deleted") && !deleted.contains(&name),
        "{deleted}"
    );
    session
        .edit(&[Edit::Turn(Knob::Replicas, Amount::Pods(2))], "")
        .unwrap();
    assert!(session.story().run().lines.last().unwrap().out.skipped);
}

#[test]
fn an_edit_keeps_the_playhead_and_broken_text_keeps_the_run() {
    let mut session = Session::new(web(6).scenario(), &FULL, None);
    session.seek(session.time + 4000);
    session
        .edit(&[Edit::Turn(Knob::MinReadySeconds, Amount::Pods(10))], "")
        .unwrap();
    assert_eq!(session.elapsed(), 4000);
    let (steps, mut broken) = (session.story().steps.len(), (*session.scenario).clone());
    broken.set_file(
        "web.yaml",
        broken.file("web.yaml").replace("  replicas: 6", "  replic"),
    );
    session.change(broken.clone(), "");
    assert_eq!(
        (
            session.stale,
            session.story().steps.len(),
            &*session.scenario
        ),
        (true, steps, &broken)
    );
    assert_eq!(
        broken
            .file("web.yaml")
            .lines()
            .nth(session.problems[0].line - 1),
        Some("  replic")
    );
}

#[test]
fn a_watch_follows_playback_across_a_later_command() {
    let (mut session, mut terminal) = (
        Session::new(web(1).script("").scenario(), &FULL, None),
        Terminal::default(),
    );
    terminal.submit(&mut session, "kubectl get pods -w");
    terminal.submit(&mut session, "kubectl set image deploy/web app=web:v2");
    assert!(!terminal.entries[0].out.stdout.contains("Terminating"));
    session.go_to(usize::MAX);
    terminal.follow(&session);
    assert_has(
        &terminal.entries[0].out.stdout,
        &["Pending", "ContainerCreating", "Terminating", "Completed"],
    );
}

#[test]
fn a_line_is_told_by_its_most_telling_effect_however_many_it_has() {
    let mut scenario = web(30)
        .script("kubectl apply -f web.yaml\nsleep 60\nkubectl delete pods --all")
        .scenario();
    let filler =
        |index| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c{index}}}\n---\n");
    scenario.set_file(
        "web.yaml",
        (0..30).map(filler).collect::<String>() + scenario.file("web.yaml"),
    );
    let told = story(scenario);
    let sentences = (0..told.steps.len()).map(|step| told.sentence(step));
    let titles: Vec<String> = sentences
        .filter(|one| one.kind == "command")
        .map(|one| one.title)
        .collect();
    assert_eq!(
        titles,
        ["You set the image to web:v2", "You delete 30 pods"]
    );
}
