//! What surprises people: each is reproduced, explained, and fixed by what the engine offers.

use crate::diagnosis::cases::*;
use crate::diagnosis::found::{Found, found};
use crate::support::*;
use rollout::insight::{Outcome, RuleId, Summary};
use rollout::model::SECOND;
use rollout::scenario::Point;
use rollout::words;

#[track_caller]
fn ends(case: Case, outcome: Outcome, rule: RuleId) -> Found {
    let found = found(case, rule);
    assert_eq!(summary(&found.story).outcome, outcome);
    found
}

#[track_caller]
fn stuck(case: Case, rule: RuleId) -> Found {
    ends(case, Outcome::Stuck, rule)
}

impl Found {
    /// The summary after a click on the fix with these words in its label.
    #[track_caller]
    fn click(&self, label: &str) -> Summary {
        let mut labels = Vec::new();
        for tried in self.offered() {
            let text = words::findings::fix(&tried);
            if text.label.contains(label) {
                return summary(&story(tried.scenario));
            }
            labels.push(text.label);
        }
        panic!("no `{label}` in {labels:?}");
    }

    #[track_caller]
    fn completes_after(&self, label: &str) {
        assert_eq!(self.click(label).outcome, Outcome::Complete);
    }
}

#[test]
fn anti_affinity_with_as_many_replicas_as_nodes() {
    let found = stuck(web(3).pod(APART), RuleId::AntiAffinity)
        .says("No old pod may go: 3 available, 3 required")
        .says("each of the 3 nodes already holds")
        .says("(line ");

    found.completes_after("maxSurge 0");
    found.completes_after("Add a node");
}

#[test]
fn no_room_for_the_surge_pod() {
    let full_nodes = web(2)
        .with("nodes: [{count: 2, cpu: 1}]")
        .app("resources: {requests: {cpu: 1}}");
    stuck(full_nodes, RuleId::NoRoom)
        .says("lacks the 1 of cpu")
        .completes_after("maxSurge 0");

    let full_quota = web(3).after_setup("kubectl create quota cap --hard=pods=3");
    stuck(full_quota, RuleId::QuotaExceeded)
        .says("no Pending pod")
        .says("exceeded quota: cap")
        .completes_after("Double the quota");

    let no_account = web(3).next_pod("serviceAccountName: robot");
    stuck(no_account, RuleId::ServiceAccount)
        .says("\"robot\" not found")
        .completes_after("Create it");
}

#[test]
fn a_read_write_once_volume() {
    let case = web(1).before(CREATE_DATA).pod(MOUNTS_DATA);

    let described = case
        .clone()
        .script("kubectl apply -f web.yaml\nkubectl describe pods");
    assert_has(&described.output(), &["Multi-Attach error for volume"]);

    stuck(case, RuleId::VolumeInUse)
        .says("ReadWriteOnce")
        .completes_after("Recreate");
}

#[test]
fn versions_that_never_come_up() {
    let no_image = web(3).new_version("fault: image-pull");
    stuck(no_image, RuleId::ImagePull)
        .says("web:v2")
        .completes_after("Roll back");

    let never_ready = web(3).app(PROBE).new_version("fault: never-ready");
    stuck(never_ready, RuleId::NeverReady)
        .says("readiness probe")
        .completes_after("Roll back");

    let init_fails = web(3)
        .next_pod("initContainers: [{name: migrate, image: m}]")
        .new_version("fault: init-fails");
    stuck(init_fails, RuleId::InitFails)
        .says("migrate")
        .completes_after("Roll back");
}

#[test]
fn liveness_that_fires_before_the_boot_ends() {
    let case = web(3)
        .app(PROBE)
        .app(LIVENESS)
        .new_version("bootSeconds: 40");

    stuck(case, RuleId::ProbeKillsBoot)
        .says("needs 40 s to boot")
        .completes_after("startup probe");
}

#[test]
fn a_crashing_version_replaces_a_good_one() {
    let case = web(3).new_version("fault: crash, afterSeconds: 20");

    let after = ends(case, Outcome::Degraded, RuleId::CrashLoop)
        .says("crashes 20 s after it starts")
        .click("minReadySeconds 25");
    assert_eq!(after.outcome, Outcome::Stuck);
    assert_eq!(after.fewest_available, 3);
}

#[test]
fn more_pods_than_replicas_plus_surge() {
    let case = web(3).with("images: {'*': {stopSeconds: 25}}");
    assert_eq!(case.summary().most_pods, 6);

    let after = ends(case, Outcome::Complete, RuleId::BeyondCeiling)
        .says("6 pods")
        .says("ceiling is 4")
        .click("minReadySeconds");
    assert!(after.most_pods <= 5);
}

#[test]
fn the_rollout_idles_after_quota_is_free() {
    let case = web(2)
        .spec("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}")
        .with("images: {'*': {stopSeconds: 25}}")
        .after_setup("kubectl create quota cap --hard=pods=2");
    assert!(case.summary().duration > Some(80 * SECOND));

    let after = ends(case, Outcome::Complete, RuleId::IdleRetry)
        .says("Terminating pods hold their quota")
        .click("Double the quota");
    assert!(after.duration < Some(10 * SECOND));
}

#[test]
fn pods_end_up_unevenly_spread() {
    ends(unevenly_spread(), Outcome::Complete, RuleId::UnevenSpread)
        .says("counted the old pods too")
        .completes_after("matchLabelKeys");
}

#[test]
fn an_apply_throws_away_the_scaled_count() {
    let case = web(2).after_setup("kubectl scale deploy/web --replicas=8");

    let after = ends(case, Outcome::Complete, RuleId::ReplicasOverwritten)
        .says("drops 8 replicas to 2")
        .click("safely");
    assert_eq!(after.replicas, 8);
}

#[test]
fn a_stateful_set_stays_broken_after_undo() {
    let case = workload("StatefulSet", 3).new_version("fault: image-pull");
    stuck(case.clone(), RuleId::ImagePull)
        .says("web-2")
        .completes_after("Roll back, and delete");

    let undone = case.script("kubectl apply -f web.yaml\nsleep 30\nkubectl rollout undo sts/web");
    stuck(undone, RuleId::StuckRollback)
        .says("OrderedReady")
        .completes_after("Delete the stuck pod");
}

#[test]
fn a_daemon_set_with_a_host_port_can_not_surge() {
    let case = workload("DaemonSet", 3)
        .spec("updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}")
        .app("ports: [{containerPort: 80, hostPort: 80}]");

    stuck(case, RuleId::HostPort)
        .says("hostPort")
        .completes_after("maxSurge 0");
}

#[test]
fn one_dead_node_uses_up_a_daemon_sets_budget() {
    let case = workload("DaemonSet", 4)
        .script("sim lose-node node-2\nsleep 60\nkubectl apply -f web.yaml");
    let found = stuck(case, RuleId::LostNode)
        .says("node-2")
        .says("uses up the budget")
        .says("maxUnavailable");

    found.completes_after("Delete the dead node");
    found.completes_after("Allow 2");
}

#[test]
fn a_second_update_inside_min_ready_seconds_takes_every_daemon_at_once() {
    let case = workload("DaemonSet", 3)
        .spec("minReadySeconds: 30, updateStrategy: {rollingUpdate: {maxUnavailable: 1}}")
        .script("kubectl delete pods --all --force\nsleep 10\nkubectl apply -f web.yaml");

    ends(case, Outcome::Complete, RuleId::AllAtOnce)
        .says("3 serving pods")
        .completes_after("Wait out");
}

#[test]
fn failing_requests_have_their_fixes() {
    let booting = web(3)
        .spec(SURGE_ONLY)
        .with("traffic: {routeDelaySeconds: 0}");
    let after = ends(booting, Outcome::Complete, RuleId::RequestsBooting)
        .says("refused connection")
        .click("readiness probe");
    assert_eq!(after.failed_requests, 0);

    let stopping = web(1).app(PROBE).with("traffic: {routeDelaySeconds: 3}");
    let after = ends(stopping, Outcome::Complete, RuleId::RequestsStopping)
        .says("3 s")
        .click("preStop");
    assert_eq!(after.failed_requests, 300, "the second rollout adds none");
}

fn diagnosis_after(seconds: u64, case: Case) -> Option<RuleId> {
    let story = case.story();
    let time = story.run().origin + seconds * SECOND;
    let machine = story.run().seek(Point::at(time), None);

    let finding = story
        .analysis
        .diagnose(&machine.cluster, time, story.workload?)?;
    assert_eq!(
        story.diagnosis_at(story.step_at(time), &machine).as_ref(),
        Some(&finding)
    );
    Some(finding.rule.id())
}

#[test]
fn a_stall_is_diagnosed_at_once_and_a_passing_wait_is_not() {
    let apart = web(3).pod(APART);
    assert_eq!(
        diagnosis_after(0, apart.clone()),
        Some(RuleId::AntiAffinity)
    );

    let making_room = apart.spec("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}");
    assert_eq!(diagnosis_after(1, making_room), None);

    let booting = web(3).app(PROBE).new_version("bootSeconds: 60");
    assert_eq!(diagnosis_after(30, booting), None);
}
