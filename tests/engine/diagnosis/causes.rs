//! That a cause is the right one, and is told as soon as the stall begins.

use super::found::{find, found};
use crate::support::*;
use rollout::insight::{Finding, Fix, RuleId, Story};
use rollout::model::Fact;
use rollout::scenario::Point;

const HOOK: &str = "lifecycle: {preStop: {sleep: {seconds: 5}}}";

fn diagnoses(story: &Story) -> Vec<Option<Finding>> {
    let at_step = |step: usize| {
        let machine = story.run().seek(story.steps[step].point(), None);
        story.diagnosis_at(step, &machine)
    };
    (0..story.steps.len()).map(at_step).collect()
}

#[test]
fn a_stall_is_diagnosed_from_its_first_wait_to_the_end() {
    let faults = [
        ("fault: never-ready", RuleId::NeverReady),
        ("fault: image-pull", RuleId::ImagePull),
        ("fault: crash, afterSeconds: 1", RuleId::CrashLoop),
        ("fault: unready, afterSeconds: 1", RuleId::NeverReady),
    ];
    for kind in ["Deployment", "StatefulSet", "DaemonSet"] {
        for (fault, rule) in faults {
            let story = workload(kind, 3).app(PROBE).new_version(fault).story();
            let workload = story.workload.unwrap();
            let began = *story.analysis.track(workload).moves.last().unwrap();
            assert!(began <= story.run().origin + 2000);

            let machine = story.run().seek(Point::at(began), None);
            let first = story.analysis.diagnose(&machine.cluster, began, workload);
            let first = first.unwrap_or_else(|| panic!("{kind}, {fault}"));
            assert_eq!(first.rule.id(), rule, "{kind}, {fault}");
            let fixes = story.analysis.try_fixes(workload, &first);
            assert!(
                fixes.iter().any(|tried| tried.fix.rolls_back()),
                "{kind}, {fault}"
            );

            for (step, diagnosis) in story.steps.iter().zip(diagnoses(&story)) {
                assert!(step.at <= began || diagnosis.is_some(), "{kind}, {fault}");
            }
            assert!(find(&story, rule).is_some(), "{kind}, {fault}");
        }
    }
}

#[test]
fn a_slow_boot_is_no_stall() {
    for kind in ["Deployment", "StatefulSet", "DaemonSet"] {
        let case = workload(kind, 3).app(PROBE).new_version("bootSeconds: 90");
        assert!(diagnoses(&case.story()).iter().all(Option::is_none));
    }
}

#[test]
fn one_crash_that_heals_is_no_crash_loop() {
    let story = web(3)
        .app(PROBE)
        .with("traffic: {routeDelaySeconds: 3}")
        .script("sim crash $(sim pod deploy/web 1 1)")
        .story();
    let crashes = |fact: &Fact| matches!(fact, Fact::Pod { .. });
    assert!(
        story
            .run()
            .entries()
            .iter()
            .any(|entry| crashes(&entry.fact))
    );

    assert!(diagnoses(&story).iter().all(Option::is_none));
    assert_eq!(find(&story, RuleId::CrashLoop), None);
    super::found::Found::in_story(story, RuleId::RequestsBooting).says("has restarted");
}

#[test]
pub fn a_daemon_set_that_misses_its_timer() {
    let case = workload("DaemonSet", 2)
        .spec("minReadySeconds: 15")
        .spec("updateStrategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}")
        .with("images: {'*': {pullSeconds: 10, bootSeconds: 0, stopSeconds: 0}}")
        .after_setup("sleep 60")
        .script("kubectl apply -f web.yaml\nsleep 5\nkubectl delete pod $(sim pod ds/web 2 1)");

    let found = found(case, RuleId::MissedTimer).says("one timer");
    found.is_fixed_by(|fix| matches!(fix, Fix::Nudge { .. }));
}

#[test]
pub fn a_deleted_workload() {
    let case = web(3).script("sleep 5\nkubectl delete deploy/web");

    found(case, RuleId::Deleted)
        .says("Line 2 of the script, `kubectl delete deploy/web`")
        .has_no_fix();
}

#[test]
pub fn a_budget_that_blocks_a_drain() {
    let case = |replicas| {
        web(replicas)
            .after_setup("kubectl create pdb keep --selector=app=web --min-available=1")
            .script("kubectl drain node-1 --timeout=120s")
    };

    found(case(1), RuleId::BudgetBlocksDrain)
        .says("PodDisruptionBudget keep")
        .is_fixed_by(|fix| *fix == Fix::AddReplicas { replicas: 2 });
    assert_eq!(find(&case(2).story(), RuleId::BudgetBlocksDrain), None);
}

#[test]
pub fn a_hook_that_outlasts_the_grace_period() {
    let case = web(3).app("lifecycle: {preStop: {exec: {command: [sleep, '60']}}}");

    found(case, RuleId::KilledAtGrace)
        .says("3 pods are killed")
        .says("hook takes 60 s")
        .is_fixed_by(|fix| *fix == Fix::LengthenGrace { seconds: 67 });
}

#[test]
fn a_hook_does_not_help_where_there_is_no_other_endpoint() {
    let case = web(3)
        .app(PROBE)
        .app(HOOK)
        .spec("strategy: {type: Recreate}");

    found(case, RuleId::RequestsStopping)
        .says("no other endpoint")
        .is_fixed_by(|fix| *fix == Fix::SurgeFirst);
}

#[test]
fn a_selector_that_drops_healthy_pods() {
    let case = web(3)
        .after_setup("kubectl expose deploy/web --port=80")
        .script(
            "kubectl patch svc web -p '{\"spec\":{\"selector\":{\"version\":\"2\"}}}'\nsleep 9",
        );

    found(case, RuleId::RequestsNoEndpoint).says("`app=web,version=2`, drops 3 healthy pods");
}

#[test]
fn pods_that_fail_after_the_rollout_hold_nothing_up() {
    for kind in ["Deployment", "StatefulSet", "DaemonSet"] {
        let case = workload(kind, 3)
            .with("nodes: 3")
            .app(PROBE)
            .new_version("fault: unready, afterSeconds: 60");

        found(case, RuleId::TurnsUnready)
            .says("The rollout had completed")
            .says("0 of 3 are available");
    }
}
