//! What a verdict is about: rollouts, releases, and runs that have none.

use crate::support::*;
use rollout::insight::{Ongoing, Outcome, Story, Summary};
use rollout::model::SECOND;
use rollout::scenario::{Point, Scenario};
use rollout::view::chart::{Plot, Subject};
use rollout::view::export;
use serde_json::json;
use std::rc::Rc;

const ROLL: &str = "kubectl apply -f web.yaml\nkubectl rollout status deploy/web";
const FIRST_POD: &str = "$(sim pod deployment/web 1 1)";

/// The seconds, the fewest available and of how many, and the most pods.
fn figures(summary: &Summary) -> (Option<u64>, u32, u32, u32) {
    let seconds = summary.duration.map(|took| took / SECOND);
    (
        seconds,
        summary.fewest_available,
        summary.replicas,
        summary.most_pods,
    )
}

fn outcomes(summary: &Summary) -> Vec<&str> {
    summary
        .rollouts
        .iter()
        .map(|one| one.outcome.word())
        .collect()
}

fn lesson(text: &str, more: &str) -> Rc<Story> {
    let mut scenario = Scenario::read("lesson", text).unwrap();
    scenario.script += more;
    story(scenario)
}

#[test]
fn scaling_afterwards_changes_no_figure_of_a_rollout() {
    for case in [web(6), web(6).spec(SURGE_ONLY)] {
        let alone = case.summary();
        for then in ["--replicas=20", "--replicas=2"] {
            for pause in ["", "sleep 15\n"] {
                let script = format!("{ROLL}\n{pause}kubectl scale deploy/web {then}");
                let scaled = case.clone().script(&script).summary();
                assert_eq!(figures(&scaled), figures(&alone), "{script}");
                assert_eq!(outcomes(&scaled), ["complete"]);
            }
        }
    }
    assert_eq!(web(6).summary().fewest_available, 5);
}

#[test]
fn a_ramp_is_no_loss_unless_it_never_arrives() {
    let scaled = |to| web(6).script(&format!("kubectl scale deploy/web --replicas={to}"));
    let up = scaled(20).summary();
    assert_eq!((up.fewest_available, up.replicas, up.most_pods), (6, 6, 20));
    assert_eq!(up.extra_pods, 0);
    assert!(up.rollouts.is_empty() && up.duration > Some(0));
    assert_eq!(figures(&scaled(2).summary()), (Some(0), 2, 2, 6));

    let created = web(3).after_setup("kubectl delete deploy/web");
    assert_eq!(figures(&created.summary()), (Some(3), 3, 3, 3));
    let never = created.new_version("fault: image-pull").summary();
    assert_eq!(figures(&never), (None, 0, 3, 3));
}

#[test]
fn a_scale_down_that_an_autoscaler_undoes_is_a_loss() {
    let trap = summary(&lesson(
        include_str!("../../www/lessons/replicas-trap.yaml"),
        "",
    ));
    assert_eq!((trap.fewest_available, trap.replicas), (2, 8));
}

#[test]
fn damage_outside_a_rollout_is_not_hidden() {
    let script = format!("{ROLL}\nsleep 30\nkubectl delete pods --all");
    let hit = web(3).script(&script).summary();
    assert_eq!(figures(&hit), (Some(9), 0, 3, web(3).summary().most_pods));
    assert_eq!(hit.rollouts[0].fewest_available, 3);
    assert_eq!(
        hit.rollouts[0].failed_requests,
        web(3).summary().failed_requests
    );
    assert!(hit.failed_requests > hit.rollouts[0].failed_requests);
}

#[test]
fn each_rollout_is_listed_with_its_own_end() {
    let script = "kubectl apply -f web.yaml\nsleep 1\nkubectl set image deploy/web app=web:v3\n\
                  sleep 1\nkubectl rollout undo deploy/web --to-revision=1\n\
                  sleep 58\nkubectl set image deploy/web app=web:v4";
    let several = web(3).script(script).summary();
    assert_eq!(
        outcomes(&several),
        ["superseded", "rolled-back", "complete", "complete"]
    );
    assert_eq!(several.duration, Some(9 * SECOND));

    let json = serde_json::to_value(&several).unwrap();
    assert_eq!(json["rollouts"][2]["restores"], 1);
    for (key, value) in [
        ("revision", 5),
        ("startSeconds", 60),
        ("endSeconds", 69),
        ("seconds", 9),
    ] {
        assert_eq!(json["rollouts"][3][key], value, "{key}");
    }
    let one = serde_json::to_value(web(3).summary()).unwrap();
    assert_eq!(one.get("rollouts"), None);
}

#[test]
fn a_release_has_the_figures_of_its_service() {
    let blue_green = include_str!("../../www/lessons/blue-green.yaml");
    for more in ["", "kubectl delete deploy/blue\n"] {
        let release = lesson(blue_green, more).summary().unwrap();
        assert_eq!((&*release.kind, &*release.name), ("Service", "web"));
        assert_eq!(release.outcome, Outcome::Complete);
        assert_eq!(figures(&release), (Some(13), 3, 3, 6));
    }

    let canary = include_str!("../../www/lessons/canary.yaml");
    let release = lesson(canary, "").summary().unwrap();
    assert_eq!(figures(&release), (Some(5), 9, 9, 10));
    assert_eq!(release.ongoing, [Ongoing::Mixed]);

    let swap =
        "sleep 20\nkubectl scale deploy/canary --replicas=10\nkubectl delete deploy/stable\n";
    let hasty = lesson(canary, swap).summary().unwrap();
    assert_eq!((hasty.fewest_available, hasty.replicas), (1, 10));
}

#[test]
fn a_deleted_workload_is_not_complete() {
    let deleted = web(3).script("kubectl delete deploy/web").summary();
    assert_eq!(deleted.outcome, Outcome::Deleted);
    assert_eq!(figures(&deleted), (None, 0, 3, 3));
}

#[test]
fn a_run_that_was_cut_or_never_set_up_says_why() {
    let cut = web(3).script(
        "kubectl wait --for=condition=x pods --all --timeout=200h\nkubectl apply -f web.yaml",
    );
    let failed = web(3).after_setup("kubectl scale deploy/nope --replicas=1");
    for (case, reason) in [(cut, "cut off at the limit"), (failed, "Line 2 of setup")] {
        let story = case.story();
        let summary = story.summary().unwrap();
        assert_eq!(
            (summary.outcome, summary.duration),
            (Outcome::Unknown, None)
        );
        assert_has(&summary.error.unwrap(), &[reason]);
        assert_has(&export::chart(&story), &["no verdict", reason]);
    }

    let empty = lesson("setup: kubectl apply -f none.yaml\nscript: ''", "");
    assert_eq!(empty.analysis.summaries()[0].outcome, Outcome::Unknown);
}

#[test]
fn a_failed_line_is_named() {
    let story = web(3)
        .script("sleep 1\nkubectl scale deploy/nope --replicas=1")
        .story();
    let failed = story.analysis.failed_lines();
    assert_eq!(failed.len(), 1);
    assert_has(
        &failed[0].to_string(),
        &["Line 2", "deploy/nope", "not found"],
    );
}

#[test]
fn only_a_lasting_loss_is_degraded() {
    let crash = format!("sim crash {FIRST_POD}");
    for script in [crash.clone(), format!("{crash}\nsleep 60\n{crash}")] {
        let healed = web(3).app(PROBE).script(&script).summary();
        assert_eq!(
            (healed.outcome, healed.fewest_available),
            (Outcome::Complete, 2)
        );
        assert_eq!(healed.ongoing, []);
    }

    let short = web(3)
        .app(PROBE)
        .script(&format!("sim unready {FIRST_POD}"));
    assert_eq!(short.summary().outcome, Outcome::Degraded);

    for fault in ["crash", "flapping"] {
        let case = web(3)
            .app(PROBE)
            .new_version(&format!("fault: {fault}, afterSeconds: 40"));
        assert_eq!(case.summary().outcome, Outcome::Degraded, "{fault}");

        let undone = case.script(&format!(
            "{ROLL}\nsleep 100\nkubectl rollout undo deploy/web"
        ));
        assert_eq!(undone.summary().outcome, Outcome::Complete, "{fault}");
        assert_eq!(outcomes(&undone.summary()), ["degraded", "complete"]);
    }
}

#[test]
fn an_outage_at_the_end_goes_on() {
    let hung = web(3)
        .new_version("fault: hang, afterSeconds: 40")
        .summary();
    assert_eq!(hung.outcome, Outcome::Degraded);
    let json = serde_json::to_value(hung).unwrap();
    assert_eq!(json["ongoing"], json!(["outage", "failures"]));

    let emptied = web(3).script("kubectl scale deploy/web --replicas=0");
    assert!(emptied.summary().ongoing.contains(&Ongoing::Outage));
}

#[test]
fn the_summary_and_the_chart_agree_with_the_cluster_at_each_step() {
    for seed in 0..200 {
        let story = Dice(seed).case().story();
        check_track(&story, seed);
        check_summary(&story, seed);
    }
}

/// The last step of each instant, as that is when samples are taken.
fn check_track(story: &Story, seed: u64) {
    let run = story.run();
    let workload = story.workload.unwrap();
    let plot = Plot::of(story, Subject::Pods);
    let mut machine = run.start().clone();

    for step in story.steps.iter().filter(|step| step.at <= run.end()) {
        run.advance(&mut machine, Point::at(step.at), &mut |_| true);
        let sample = story.analysis.track(workload).at(step.at);
        let pods = machine.cluster.all_pods().map(|(_, pod)| pod);
        let own: Vec<_> = pods.filter(|pod| pod.workload == Some(workload)).collect();
        let available = own.iter().filter(|pod| pod.is_active() && pod.available);

        assert_eq!(sample.pods() as usize, own.len(), "seed {seed}");
        assert_eq!(
            sample.all_available() as usize,
            available.count(),
            "seed {seed}"
        );
        assert_eq!(
            plot.total_at(step.at),
            f64::from(sample.pods()),
            "seed {seed}"
        );
    }
}

fn check_summary(story: &Story, seed: u64) {
    let summary = story.summary().unwrap();
    let samples = &story.analysis.track(story.workload.unwrap()).samples;
    let share = |available: u32, owed: u32| match owed {
        0 => 1.0,
        _ => f64::from(available.min(owed)) / f64::from(owed),
    };
    let worst = share(summary.fewest_available, summary.replicas);

    assert!(summary.fewest_available <= summary.replicas, "seed {seed}");
    assert!(
        samples
            .iter()
            .all(|one| share(one.all_available(), one.owed) >= worst),
        "seed {seed}"
    );
    assert!(
        samples
            .iter()
            .any(|one| one.all_available().min(summary.replicas) == summary.fewest_available),
        "seed {seed}"
    );
    assert!(
        samples.iter().any(|one| one.pods() == summary.most_pods),
        "seed {seed}"
    );
    for rollout in &summary.rollouts {
        assert!(
            share(rollout.fewest_available, rollout.replicas) >= worst,
            "seed {seed}"
        );
        assert!(rollout.most_pods <= summary.most_pods, "seed {seed}");
        assert!(
            rollout.failed_requests <= summary.failed_requests,
            "seed {seed}"
        );
    }

    let last = samples.last().unwrap();
    if summary.outcome == Outcome::Complete {
        assert!(last.all_available() >= last.budget.desired, "seed {seed}");
    }

    let plot = Plot::of(story, Subject::Requests);
    let flow = story.flow().unwrap();
    let mut watched_longer = Scenario::clone(&story.run().scenario);
    watched_longer.script += "\nsleep 3600\n";
    let later = crate::support::story(watched_longer).summary().unwrap();
    let grows = later.failed_requests > story.summary().unwrap().failed_requests;
    assert_eq!(summary.ends_failing(), grows, "seed {seed}");
    for (at, streams) in &flow.spans {
        let rate: f64 = streams.iter().map(|stream| stream.per_second).sum();
        assert!((plot.total_at(*at) - rate).abs() < 1e-6, "seed {seed}");
    }
}

#[test]
fn a_script_that_fails_and_changes_nothing_completes_nothing() {
    let mut scenario = web(3).scenario();
    scenario.script = "kubectl aply -f web.yaml".to_owned();
    let summary = summary(&story(scenario));

    assert_eq!(summary.outcome, Outcome::Unknown);
    assert_has(
        &summary.error.unwrap(),
        &["Nothing was rolled out", "Line 1"],
    );
}

#[test]
fn failures_go_on_for_as_long_as_a_crash_loop_does() {
    let example = include_str!("../../www/examples/deployment.yaml");
    let mut scenario = Scenario::read("example", example).unwrap();
    let crash = serde_json::from_value(json!({"fault": "crash"})).unwrap();
    scenario.versions.insert("web.yaml".to_owned(), crash);
    assert!(summary(&story(scenario)).ends_failing());

    let heals = format!(
        "\nsleep 60\nsim crash {}\n",
        "$(sim pod deployment/web 2 1)"
    );
    let healed = summary(&lesson(example, &heals));
    assert!(healed.failed_requests > 0 && !healed.ends_failing());
}

#[test]
fn a_scale_to_zero_that_causes_an_outage_is_a_loss() {
    let scale = "kubectl scale deploy/web --replicas";
    let script = format!("{ROLL}\n{scale}=0\nsleep 20\n{scale}=3");
    let summary = summary(&web(3).script(&script).story());
    assert_eq!((summary.fewest_available, summary.replicas), (0, 3));
}
