//! A test for each rule: that it is found, where in the manifest, and that a fix which it offers works.

pub mod cases;
pub mod found;

use crate::support::*;
use cases::*;
use found::{Found, found};
use rollout::api::placement::{REQUIRED, UNREACHABLE};
use rollout::insight::{Fix, Rule, RuleId};
use rollout::model::limits;

/// A new rule does not compile until it names its test here.
const _: fn(RuleId) -> fn() = |rule| match rule {
    RuleId::ServiceAccount => a_missing_service_account,
    RuleId::QuotaNeedsResources => a_quota_that_needs_requests,
    RuleId::QuotaExceeded => a_full_quota,
    RuleId::NameTaken => a_pod_name_that_is_taken,
    RuleId::PodLimit => more_pods_than_the_playground_holds,
    RuleId::AntiAffinity => anti_affinity_on_every_node,
    RuleId::HostPort => a_host_port_on_every_node,
    RuleId::NoRoom => full_nodes,
    RuleId::Spread => a_spread_over_a_label_that_no_node_has,
    RuleId::Affinity => affinity_to_pods_that_are_not_there,
    RuleId::Taint => a_taint_that_is_not_tolerated,
    RuleId::NodeSelector => a_selector_that_no_node_matches,
    RuleId::MissingClaim => a_missing_claim,
    RuleId::Cordoned => cordoned_nodes,
    RuleId::VolumeInUse => a_volume_on_another_node,
    RuleId::LostNode => a_lost_node,
    RuleId::ImagePull => an_image_that_can_not_be_pulled,
    RuleId::ProbeKillsBoot => a_probe_that_kills_the_boot,
    RuleId::InitFails => an_init_container_that_fails,
    RuleId::CrashLoop => a_crash_loop,
    RuleId::TurnsUnready => pods_that_turn_unready,
    RuleId::NeverReady => pods_that_are_never_ready,
    RuleId::StuckRollback => a_rollback_that_waits_for_the_broken_pod,
    RuleId::Manual => a_paused_rollout,
    RuleId::RequestsNoEndpoint => requests_with_no_endpoint,
    RuleId::RequestsErrors => requests_that_get_errors,
    RuleId::RequestsStopping => requests_to_a_stopping_pod,
    RuleId::RequestsBooting => requests_to_a_booting_pod,
    RuleId::RequestsHung => requests_to_a_hung_pod,
    RuleId::RequestsCrashed => requests_to_a_crashed_pod,
    RuleId::RequestsNodeLost => requests_to_a_lost_node,
    RuleId::MissedDeadline => a_deadline_that_passes_on_the_way,
    RuleId::ReplicasOverwritten => an_apply_that_overwrites_replicas,
    RuleId::IdleRetry => a_back_off_that_outlasts_the_quota,
    RuleId::AllAtOnce => daemons_that_are_all_replaced_at_once,
    RuleId::UnevenSpread => a_spread_that_ends_uneven,
    RuleId::BeyondCeiling => terminating_pods_that_pile_up,
    RuleId::SmallCluster => an_update_that_needs_a_spare_node,
};

#[test]
fn a_missing_service_account() {
    let case = web(3).next_pod("serviceAccountName: robot");

    found(case, RuleId::ServiceAccount)
        .in_pod("serviceAccountName")
        .is_fixed_by(|fix| matches!(fix, Fix::CreateServiceAccount { name } if name == "robot"));
}

#[test]
fn a_quota_that_needs_requests() {
    let case = web(3)
        .app("resources: {requests: {cpu: 100m}}")
        .next_pod("initContainers: [{name: migrate, image: m}]")
        .after_setup("kubectl create quota cap --hard=requests.cpu=4");

    found(case, RuleId::QuotaNeedsResources)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn a_full_quota() {
    let case = web(3).after_setup("kubectl create quota cap --hard=pods=3");

    found(case, RuleId::QuotaExceeded)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::DoubleQuotas(_)));
}

#[test]
fn a_pod_name_that_is_taken() {
    let case = workload("StatefulSet", 2)
        .after_setup("kubectl run web-2 --image=other:v1")
        .script("kubectl scale sts/web --replicas=3");

    found(case, RuleId::NameTaken)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::FreeName { pod } if pod == "web-2"));
}

#[test]
fn more_pods_than_the_playground_holds() {
    // With web's one pod, these reach the limit. They stay Pending, which is the quickest to run.
    let mut case = web(1).after_setup("kubectl cordon node-1 node-2 node-3");
    let mut room = limits::LIVE_PODS - 1;
    while room > 0 {
        let replicas = room.min(limits::REPLICAS);
        case = case.after_setup(&format!(
            "kubectl create deploy filler-{room} --image=filler --replicas={replicas}"
        ));
        room -= replicas;
    }

    found(case, RuleId::PodLimit)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn anti_affinity_on_every_node() {
    let case = web(3).pod(APART);

    found(case, RuleId::AntiAffinity)
        .in_pod(&format!("affinity.podAntiAffinity.{REQUIRED}"))
        .is_fixed_by(|fix| matches!(fix, Fix::AddNode { nodes: 4 }));
}

#[test]
fn a_host_port_on_every_node() {
    let case = web(3).app("ports: [{containerPort: 80, hostPort: 80}]");

    found(case, RuleId::HostPort)
        .in_app("ports")
        .is_fixed_by(|fix| matches!(fix, Fix::MakeRoom));
}

#[test]
fn full_nodes() {
    let case = web(2)
        .with("nodes: [{count: 2, cpu: 1}]")
        .app("resources: {requests: {cpu: 1}}");

    found(case, RuleId::NoRoom)
        .in_app("resources.requests")
        .is_fixed_by(|fix| matches!(fix, Fix::MakeRoom));
}

#[test]
fn a_spread_over_a_label_that_no_node_has() {
    let case = web(3).next_pod(&SPREAD.replace("kubernetes.io/hostname", "rack"));

    found(case, RuleId::Spread)
        .in_pod("topologySpreadConstraints")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn affinity_to_pods_that_are_not_there() {
    let beside_cache = APART
        .replace("podAntiAffinity", "podAffinity")
        .replace("app: web", "app: cache");
    let case = web(3).next_pod(&beside_cache);

    found(case, RuleId::Affinity)
        .in_pod("affinity.podAffinity")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn a_taint_that_is_not_tolerated() {
    let case = web(3)
        .pod("tolerations: [{key: other, operator: Exists}]")
        .after_setup("kubectl taint nodes node-1 node-2 node-3 team=db:NoSchedule");

    found(case, RuleId::Taint)
        .in_pod("tolerations")
        .is_fixed_by(|fix| matches!(fix, Fix::AddNode { .. } | Fix::RollBack { .. }));
}

#[test]
fn a_selector_that_no_node_matches() {
    let case = web(3).next_pod("nodeSelector: {pool: gpu}");

    found(case, RuleId::NodeSelector)
        .in_pod("nodeSelector")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn a_missing_claim() {
    let case = web(3).next_pod(MOUNTS_DATA);

    found(case, RuleId::MissingClaim)
        .in_pod("volumes")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn cordoned_nodes() {
    let case = web(3).after_setup("kubectl cordon node-1 node-2 node-3");

    found(case, RuleId::Cordoned)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::Uncordon { nodes, .. } if nodes.len() == 3));
}

#[test]
fn a_volume_on_another_node() {
    let case = web(1).before(CREATE_DATA).pod(MOUNTS_DATA);

    found(case, RuleId::VolumeInUse)
        .in_pod("volumes")
        .is_fixed_by(|fix| matches!(fix, Fix::UseRecreate));
}

#[test]
fn a_lost_node() {
    let case = workload("DaemonSet", 4)
        .script("sim lose-node node-2\nsleep 60\nkubectl apply -f web.yaml");

    found(case, RuleId::LostNode)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::DeleteNode { node, .. } if node == "node-2"));
}

#[test]
fn a_lost_node_is_told_with_the_pods_own_toleration() {
    let lost = |limit: &str| {
        let toleration = format!("key: {UNREACHABLE}, operator: Exists, effect: NoExecute{limit}");
        let case = web(3).pod(&format!("tolerations: [{{{toleration}}}]"));
        found(case.script("sim lose-node node-1"), RuleId::LostNode)
    };

    lost("").in_pod("tolerations").says("never replaced");
    lost(", tolerationSeconds: 90")
        .has_no_place()
        .says("their 90 s toleration");
}

#[test]
fn an_image_that_can_not_be_pulled() {
    let case = web(3).new_version("fault: image-pull");

    found(case, RuleId::ImagePull)
        .in_app("image")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn a_probe_that_kills_the_boot() {
    let case = web(3)
        .app(PROBE)
        .app(LIVENESS)
        .new_version("bootSeconds: 40");

    found(case, RuleId::ProbeKillsBoot)
        .in_app("livenessProbe")
        .is_fixed_by(|fix| matches!(fix, Fix::AddStartupProbe { boot: 40_000, .. }));
}

#[test]
fn an_init_container_that_fails() {
    let case = web(3)
        .next_pod("initContainers: [{name: migrate, image: m}]")
        .new_version("fault: init-fails");

    found(case, RuleId::InitFails)
        .in_pod("initContainers[0].name")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn a_crash_loop() {
    let case = web(3).new_version("fault: crash, afterSeconds: 20");

    let after = found(case, RuleId::CrashLoop)
        .has_no_place()
        .after(|fix| matches!(fix, Fix::CatchWithMinReady { seconds: 25 }));
    assert_eq!(summary(&after).fewest_available, 3);
}

#[test]
fn pods_that_turn_unready() {
    let case = web(3)
        .app(PROBE)
        .new_version("fault: unready, afterSeconds: 20");

    let after = found(case, RuleId::TurnsUnready)
        .in_app("readinessProbe")
        .after(|fix| matches!(fix, Fix::CatchWithMinReady { .. }));
    assert_eq!(summary(&after).fewest_available, 3);
}

#[test]
fn pods_that_are_never_ready() {
    let case = web(3).app(PROBE).new_version("fault: never-ready");

    found(case, RuleId::NeverReady)
        .in_app("readinessProbe")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
fn a_rollback_that_waits_for_the_broken_pod() {
    let case = workload("StatefulSet", 3)
        .new_version("fault: image-pull")
        .script("kubectl apply -f web.yaml\nsleep 30\nkubectl rollout undo sts/web");

    found(case, RuleId::StuckRollback)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::DeleteStuckPod { .. }));
}

#[test]
fn a_paused_rollout() {
    let case = web(3).script("kubectl rollout pause deploy/web\nkubectl apply -f web.yaml");

    found(case, RuleId::Manual)
        .has_no_place()
        .says("rollout resume")
        .has_no_fix();
}

#[test]
fn requests_with_no_endpoint() {
    let case = web(3).app(PROBE).spec("strategy: {type: Recreate}");

    found(case, RuleId::RequestsNoEndpoint)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::SurgeFirst));
}

#[test]
fn requests_that_get_errors() {
    let case = web(3).new_version("errorPercent: 10");

    found(case, RuleId::RequestsErrors)
        .has_no_place()
        .says("own 500")
        .has_no_fix();
}

#[test]
fn requests_to_a_stopping_pod() {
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
fn requests_to_a_booting_pod() {
    let case = web(3)
        .spec(SURGE_ONLY)
        .with("traffic: {routeDelaySeconds: 0}");

    found(case, RuleId::RequestsBooting)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::AddReadinessProbe));
}

#[test]
fn requests_to_a_hung_pod() {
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
fn requests_to_a_crashed_pod() {
    let case = web(3).new_version("fault: crash, afterSeconds: 20");

    found(case, RuleId::RequestsCrashed)
        .has_no_place()
        .says("has crashed")
        .has_no_fix();
}

#[test]
fn requests_to_a_lost_node() {
    let case = web(3).script("sim lose-node node-1");

    found(case, RuleId::RequestsNodeLost)
        .has_no_place()
        .says("times out")
        .has_no_fix();
}

#[test]
fn a_deadline_that_passes_on_the_way() {
    let case = web(1)
        .app(PROBE)
        .spec("progressDeadlineSeconds: 20")
        .new_version("bootSeconds: 40");

    found(case, RuleId::MissedDeadline)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::QuadrupleDeadline { seconds: 80 }));
}

#[test]
fn an_apply_that_overwrites_replicas() {
    let case = web(2).after_setup("kubectl scale deploy/web --replicas=8");

    found(case, RuleId::ReplicasOverwritten)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::RemoveReplicas { .. }));
}

#[test]
fn a_back_off_that_outlasts_the_quota() {
    let case = web(2)
        .spec("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}")
        .with("images: {'*': {stopSeconds: 25}}")
        .after_setup("kubectl create quota cap --hard=pods=2");

    found(case, RuleId::IdleRetry)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::ShortenGrace { seconds: 5 }));
}

#[test]
fn daemons_that_are_all_replaced_at_once() {
    let case = workload("DaemonSet", 3)
        .spec("minReadySeconds: 30")
        .script("kubectl delete pods --all --force\nsleep 10\nkubectl apply -f web.yaml");

    found(case, RuleId::AllAtOnce)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::WaitOutMinReady { wait: 30_000, .. }));
}

#[test]
fn a_spread_that_ends_uneven() {
    let case = unevenly_spread();

    found(case, RuleId::UnevenSpread)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::SpreadEachVersion { .. }));
}

#[test]
fn terminating_pods_that_pile_up() {
    let case = web(3).with("images: {'*': {stopSeconds: 25}}");

    found(case, RuleId::BeyondCeiling)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::PaceWithMinReady { seconds: 30 }));
}

#[test]
fn an_update_that_needs_a_spare_node() {
    let case = web(3).pod(APART).with("nodes: 4\nassumed: []");

    let found =
        found(case, RuleId::SmallCluster).in_pod(&format!("affinity.podAntiAffinity.{REQUIRED}"));
    let Rule::SmallCluster { nodes, helps, .. } = found.finding.rule else {
        unreachable!()
    };
    assert_eq!(nodes, 3);
    assert_eq!(helps, [Fix::MakeRoom, Fix::AddNode { nodes: 4 }]);
}
