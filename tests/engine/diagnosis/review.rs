//! The rules about a run as a whole.

use super::cases::*;
use super::found::{Found, found};
use crate::support::*;
use rollout::api::placement::REQUIRED;
use rollout::insight::{Fix, Rule, RuleId};

#[test]
pub fn a_paused_rollout() {
    let case = web(3).script("kubectl rollout pause deploy/web\nkubectl apply -f web.yaml");

    found(case, RuleId::Manual)
        .has_no_place()
        .says("rollout resume")
        .has_no_fix();
}

#[test]
pub fn requests_with_no_endpoint() {
    let case = web(3).app(PROBE).spec("strategy: {type: Recreate}");

    found(case, RuleId::RequestsNoEndpoint)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::SurgeFirst));
}

#[test]
pub fn requests_that_get_errors() {
    let case = web(3).new_version("errorPercent: 10");

    found(case, RuleId::RequestsErrors)
        .has_no_place()
        .says("own 500")
        .after(Fix::rolls_back);
}

#[test]
pub fn requests_to_a_stopping_pod() {
    let case = web(1).app(PROBE).with("traffic: {routeDelaySeconds: 3}");

    // The hook is on the new pods only, so it is the next rollout that loses nothing.
    let hooked = found(case, RuleId::RequestsStopping)
        .has_no_place()
        .after(|fix| matches!(fix, Fix::AddPreStop { seconds: 5, .. }));
    Found::in_story(hooked, RuleId::RequestsStopping)
        .says("only the pods that were created with it")
        .is_fixed_by(|fix| *fix == Fix::SeeNextRollout);
}

#[test]
pub fn requests_to_a_booting_pod() {
    let case = web(3)
        .spec(SURGE_ONLY)
        .with("traffic: {routeDelaySeconds: 0}");

    found(case, RuleId::RequestsBooting)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::AddReadinessProbe));
}

#[test]
pub fn requests_to_a_hung_pod() {
    let case = web(3)
        .new_version("fault: hang, afterSeconds: 20")
        .script("kubectl apply -f web.yaml\nsleep 120");
    let before = case.summary();

    // A probe can't stop the hang, but cuts it short.
    let after = found(case, RuleId::RequestsHung)
        .has_no_place()
        .after(|fix| *fix == Fix::AddLivenessProbe);
    assert!(summary(&after).failed_requests * 2 < before.failed_requests);
}

#[test]
pub fn requests_to_a_crashed_pod() {
    let case = web(3).new_version("fault: crash, afterSeconds: 20");

    found(case, RuleId::RequestsCrashed)
        .has_no_place()
        .says("has crashed")
        .has_no_fix();
}

#[test]
pub fn requests_to_a_lost_node() {
    let case = web(3).script("sim lose-node node-1");

    found(case, RuleId::RequestsNodeLost)
        .has_no_place()
        .says("times out")
        .has_no_fix();
}

#[test]
pub fn a_deadline_that_passes_on_the_way() {
    let case = web(1)
        .app(PROBE)
        .spec("progressDeadlineSeconds: 20")
        .new_version("bootSeconds: 40");

    found(case, RuleId::MissedDeadline)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::QuadrupleDeadline { seconds: 80 }));
}

#[test]
pub fn an_apply_that_overwrites_replicas() {
    let case = web(2).after_setup("kubectl scale deploy/web --replicas=8");

    found(case, RuleId::ReplicasOverwritten)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::RemoveReplicas { .. }));
}

#[test]
pub fn a_back_off_that_outlasts_the_quota() {
    let case = web(2)
        .spec("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}")
        .with("images: {'*': {stopSeconds: 25}}")
        .after_setup("kubectl create quota cap --hard=pods=2");

    found(case, RuleId::IdleRetry)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::ShortenGrace { seconds: 5 }));
}

#[test]
pub fn daemons_that_are_all_replaced_at_once() {
    let case = workload("DaemonSet", 3)
        .spec("minReadySeconds: 30")
        .script("kubectl delete pods --all --force\nsleep 10\nkubectl apply -f web.yaml");

    found(case, RuleId::AllAtOnce)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::WaitOutMinReady { wait: 30_000, .. }));
}

#[test]
pub fn a_spread_that_ends_uneven() {
    let case = unevenly_spread();

    found(case, RuleId::UnevenSpread)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::SpreadEachVersion { .. }));
}

#[test]
pub fn terminating_pods_that_pile_up() {
    let case = web(3).with("images: {'*': {stopSeconds: 25}}");

    found(case, RuleId::BeyondCeiling)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::PaceWithMinReady { seconds: 30 }));
}

#[test]
pub fn an_update_that_needs_a_spare_node() {
    let case = web(3).pod(APART).with("nodes: 4\nassumed: []");

    let found =
        found(case, RuleId::SmallCluster).in_pod(&format!("affinity.podAntiAffinity.{REQUIRED}"));
    let Rule::SmallCluster { nodes, helps, .. } = found.finding.rule else {
        unreachable!()
    };
    assert_eq!(nodes, 3);
    assert_eq!(helps, [Fix::MakeRoom, Fix::AddNode { nodes: 4 }]);
}
