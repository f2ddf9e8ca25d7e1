//! The rules that say why a workload makes no progress.

use super::cases::*;
use super::found::found;
use crate::support::*;
use rollout::api::placement::{REQUIRED, UNREACHABLE};
use rollout::insight::{Fix, RuleId};
use rollout::model::limits;

#[test]
pub fn a_missing_service_account() {
    let case = web(3).next_pod("serviceAccountName: robot");

    found(case, RuleId::ServiceAccount)
        .in_pod("serviceAccountName")
        .is_fixed_by(|fix| matches!(fix, Fix::CreateServiceAccount { name } if name == "robot"));
}

#[test]
pub fn a_quota_that_needs_requests() {
    let case = web(3)
        .app("resources: {requests: {cpu: 100m}}")
        .next_pod("initContainers: [{name: migrate, image: m}]")
        .after_setup("kubectl create quota cap --hard=requests.cpu=4");

    found(case, RuleId::QuotaNeedsResources)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
pub fn a_full_quota() {
    let case = web(3).after_setup("kubectl create quota cap --hard=pods=3");

    found(case, RuleId::QuotaExceeded)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::DoubleQuotas(_)));
}

#[test]
pub fn a_pod_name_that_is_taken() {
    let case = workload("StatefulSet", 2)
        .after_setup("kubectl run web-2 --image=other:v1")
        .script("kubectl scale sts/web --replicas=3");

    found(case, RuleId::NameTaken)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::FreeName { pod } if pod == "web-2"));
}

#[test]
pub fn more_pods_than_the_playground_holds() {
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
pub fn anti_affinity_on_every_node() {
    let case = web(3).pod(APART);

    found(case, RuleId::AntiAffinity)
        .in_pod(&format!("affinity.podAntiAffinity.{REQUIRED}"))
        .is_fixed_by(|fix| matches!(fix, Fix::AddNode { nodes: 4 }));
}

#[test]
pub fn a_host_port_on_every_node() {
    let case = web(3).app("ports: [{containerPort: 80, hostPort: 80}]");

    found(case, RuleId::HostPort)
        .in_app("ports")
        .is_fixed_by(|fix| matches!(fix, Fix::MakeRoom));
}

#[test]
pub fn full_nodes() {
    let case = web(2)
        .with("nodes: [{count: 2, cpu: 1}]")
        .app("resources: {requests: {cpu: 1}}");

    found(case, RuleId::NoRoom)
        .in_app("resources.requests")
        .is_fixed_by(|fix| matches!(fix, Fix::MakeRoom));
}

#[test]
pub fn a_spread_over_a_label_that_no_node_has() {
    let case = web(3).next_pod(&SPREAD.replace("kubernetes.io/hostname", "rack"));

    found(case, RuleId::Spread)
        .in_pod("topologySpreadConstraints")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
pub fn affinity_to_pods_that_are_not_there() {
    let beside_cache = APART
        .replace("podAntiAffinity", "podAffinity")
        .replace("app: web", "app: cache");
    let case = web(3).next_pod(&beside_cache);

    found(case, RuleId::Affinity)
        .in_pod("affinity.podAffinity")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
pub fn a_taint_that_is_not_tolerated() {
    let case = web(3)
        .pod("tolerations: [{key: other, operator: Exists}]")
        .after_setup("kubectl taint nodes node-1 node-2 node-3 team=db:NoSchedule");

    found(case, RuleId::Taint)
        .in_pod("tolerations")
        .is_fixed_by(|fix| matches!(fix, Fix::AddNode { .. } | Fix::RollBack { .. }));
}

#[test]
pub fn a_selector_that_no_node_matches() {
    let case = web(3).next_pod("nodeSelector: {pool: gpu}");

    found(case, RuleId::NodeSelector)
        .in_pod("nodeSelector")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
pub fn a_missing_claim() {
    let case = web(3).next_pod(MOUNTS_DATA);

    found(case, RuleId::MissingClaim)
        .in_pod("volumes")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
pub fn cordoned_nodes() {
    let case = web(3).after_setup("kubectl cordon node-1 node-2 node-3");

    found(case, RuleId::Cordoned)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::Uncordon { nodes, .. } if nodes.len() == 3));
}

#[test]
pub fn a_volume_on_another_node() {
    let case = web(1).before(CREATE_DATA).pod(MOUNTS_DATA);

    found(case, RuleId::VolumeInUse)
        .in_pod("volumes")
        .is_fixed_by(|fix| matches!(fix, Fix::UseRecreate));
}

#[test]
pub fn a_lost_node() {
    let case = workload("DaemonSet", 4)
        .script("sim lose-node node-2\nsleep 60\nkubectl apply -f web.yaml");

    found(case, RuleId::LostNode)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::DeleteNodes { nodes, .. } if nodes == &["node-2"]));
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
pub fn an_image_that_can_not_be_pulled() {
    let case = web(3).new_version("fault: image-pull");

    found(case, RuleId::ImagePull)
        .in_app("image")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
pub fn a_probe_that_kills_the_boot() {
    let case = web(3)
        .app(PROBE)
        .app(LIVENESS)
        .new_version("bootSeconds: 40");

    found(case, RuleId::ProbeKillsBoot)
        .in_app("livenessProbe")
        .is_fixed_by(|fix| matches!(fix, Fix::AddStartupProbe { boot: 40_000, .. }));
}

#[test]
pub fn an_init_container_that_fails() {
    let case = web(3)
        .next_pod("initContainers: [{name: migrate, image: m}]")
        .new_version("fault: init-fails");

    found(case, RuleId::InitFails)
        .in_pod("initContainers[0].name")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
pub fn a_crash_loop() {
    let case = web(3).new_version("fault: crash, afterSeconds: 20");

    let after = found(case, RuleId::CrashLoop)
        .has_no_place()
        .after(|fix| matches!(fix, Fix::CatchWithMinReady { seconds: 25 }));
    assert_eq!(summary(&after).fewest_available, 3);
}

#[test]
pub fn pods_that_turn_unready() {
    let case = web(3)
        .app(PROBE)
        .new_version("fault: unready, afterSeconds: 20");

    let after = found(case, RuleId::TurnsUnready)
        .in_app("readinessProbe")
        .after(|fix| matches!(fix, Fix::CatchWithMinReady { .. }));
    assert_eq!(summary(&after).fewest_available, 3);
}

#[test]
pub fn pods_that_are_never_ready() {
    let case = web(3).app(PROBE).new_version("fault: never-ready");

    found(case, RuleId::NeverReady)
        .in_app("readinessProbe")
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { .. }));
}

#[test]
pub fn a_rollback_that_waits_for_the_broken_pod() {
    let case = workload("StatefulSet", 3)
        .new_version("fault: image-pull")
        .script("kubectl apply -f web.yaml\nsleep 30\nkubectl rollout undo sts/web");

    found(case, RuleId::StuckRollback)
        .has_no_place()
        .is_fixed_by(|fix| matches!(fix, Fix::DeleteStuckPods { .. }));
}
