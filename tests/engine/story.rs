//! Outcomes, and acting at the playhead.

use crate::support::*;
use rollout::insight::Outcome;
use rollout::kubectl::FULL;
use rollout::model::SECOND;
use rollout::scenario::{Edit, Scenario, Setting};
use rollout::view::terminal::Terminal;
use rollout::view::{Gesture, Session};

const WAIT_THEN_SCALE: &str =
    "kubectl rollout status deploy/web\nkubectl scale deploy/web --replicas=5";

#[test]
fn each_outcome_has_its_figures() {
    #[track_caller]
    fn check(case: Case, outcome: Outcome, seconds: Option<u64>, fewest_available: u32) {
        let summary = case.summary();
        assert_eq!(summary.outcome, outcome);
        assert_eq!(summary.duration.map(|took| took / SECOND), seconds);
        assert_eq!(summary.fewest_available, fewest_available);
    }

    check(web(3), Outcome::Complete, Some(9), 3);

    let bad_image = web(3).new_version("fault: image-pull");
    check(bad_image, Outcome::Stuck, None, 3);

    let late_crash = web(3).new_version("fault: crash, afterSeconds: 300");
    check(late_crash, Outcome::Degraded, Some(9), 0);

    let paused = web(3).script("kubectl apply -f web.yaml\nkubectl rollout pause deploy/web");
    check(paused, Outcome::Manual, None, 3);

    let recreated = web(3).spec("strategy: {type: Recreate}");
    check(recreated, Outcome::Complete, Some(5), 0);

    let refused = web(3).next_pod("restartPolicy: Never");
    check(refused, Outcome::Invalid, None, 3);

    let healed = web(3).script("kubectl delete $(kubectl get pods -o name | head -1)");
    check(healed, Outcome::Complete, Some(0), 2);
}

#[test]
fn a_crash_loop_that_postpones_the_deadline_for_ever_still_ends() {
    let story = web(3)
        .spec("minReadySeconds: 30")
        .new_version("fault: crash, afterSeconds: 5")
        .story();

    assert_eq!(summary(&story).outcome, Outcome::Stuck);
    assert_eq!(story.run().cut_by, None);
    assert!(times(&story, "deadline").is_empty());
}

#[test]
fn acting_splits_a_sleep_and_moves_no_other_line() {
    let script = format!("kubectl apply -f web.yaml\nsleep 20\n{WAIT_THEN_SCALE}");
    let story = web(3).script(&script).story();
    let run = story.run();

    let acted = run.with_command(run.origin + 7 * SECOND, "kubectl rollout pause deploy/web");
    assert_has(
        &acted.script,
        &["sleep 7\nkubectl rollout pause deploy/web\nsleep 13\n"],
    );
}

#[test]
fn acting_during_a_waiting_line_runs_beside_it() {
    let script = format!("kubectl apply -f web.yaml\n{WAIT_THEN_SCALE}");
    let before = web(3).script(&script).story();
    let run = before.run();

    let acted = run.with_command(run.origin + 4 * SECOND, "kubectl create configmap note");
    assert_eq!(times(&story(acted), "command"), [0, 4, 9]);
}

#[test]
fn a_stored_line_finds_its_pod_after_an_edit_renames_it_and_is_skipped_without_one() {
    let last_output = |session: &Session| session.story().run().lines.last().unwrap().out.clone();

    let mut session = Session::new(web(3).scenario(), &FULL, None);
    session.go_to(usize::MAX);
    let (_, pod) = session.cluster().all_pods().last().unwrap();
    let name = pod.name();
    Terminal::default().submit(&mut session, &format!("kubectl delete pod {name}"));

    let new_image = Edit::Field(
        "spec.template.spec.containers[0].image".into(),
        "web:v9".into(),
    );
    session.edit(&[new_image], Gesture::Single).unwrap();
    let printed = last_output(&session).stdout;
    assert!(
        printed.contains("deleted") && !printed.contains(&name),
        "{printed}"
    );

    session
        .edit(&[Edit::Set(Setting::Replicas(2))], Gesture::Single)
        .unwrap();
    assert!(last_output(&session).skipped);
}

#[test]
fn an_edit_keeps_the_playhead_and_broken_text_keeps_the_run() {
    let mut session = Session::new(web(6).scenario(), &FULL, None);
    session.seek(session.time + 4 * SECOND);
    session
        .edit(&[Edit::Set(Setting::MinReadySeconds(10))], Gesture::Single)
        .unwrap();
    assert_eq!(session.elapsed(), 4 * SECOND);

    let steps = session.story().steps.len();
    let mut broken = Scenario::clone(&session.scenario);
    let text = broken.file("web.yaml").replace("  replicas: 6", "  replic");
    broken.set_file("web.yaml", text.clone());
    session.change(broken.clone(), Gesture::Single);

    assert!(session.stale);
    assert_eq!(session.story().steps.len(), steps);
    assert_eq!(*session.scenario, broken);
    assert_eq!(
        text.lines().nth(session.problems[0].line - 1),
        Some("  replic")
    );
}

#[test]
fn a_watch_follows_playback_across_a_later_command() {
    let mut session = Session::new(web(1).script("").scenario(), &FULL, None);
    let mut terminal = Terminal::default();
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
