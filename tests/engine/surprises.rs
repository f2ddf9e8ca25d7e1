//! What surprises people: each is reproduced, explained, and mended by what the engine offers.

use crate::support::*;
use rollout::insight::{Outcome, Summary};

const APART: &str = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}";

/// Gives the summary after the mend.
#[track_caller]
fn check(case: Case, outcome: Outcome, code: &str, says: &[&str], mend: &str) -> Summary {
    let told = case.story();
    let (analysis, workload) = (&told.analysis, told.workload.unwrap());
    let findings = analysis.findings(workload);
    assert_eq!(summary(&told).outcome, outcome);
    let finding = findings
        .iter()
        .find(|finding| finding.code == code)
        .unwrap_or_else(|| panic!("no {code} in {findings:#?}"));
    assert_has(
        &format!("{} {}", finding.title, finding.chain.join(" ")),
        says,
    );
    let mends = analysis.mends(workload, finding);
    let labels: Vec<&String> = mends.iter().map(|mend| &mend.label).collect();
    summary(&story(
        mends
            .iter()
            .find(|offered| offered.label.contains(mend))
            .unwrap_or_else(|| panic!("no `{mend}` in {labels:?}"))
            .scenario
            .clone(),
    ))
}

#[track_caller]
fn check_stuck(case: Case, code: &str, says: &[&str], mend: &str) {
    assert_eq!(
        check(case, Outcome::Stuck, code, says, mend).outcome,
        Outcome::Complete
    );
}

#[test]
fn anti_affinity_with_as_many_replicas_as_nodes() {
    let says = [
        "No old pod may go: 3 available, 3 required",
        "each of the 3 nodes already holds",
        "(line ",
    ];
    check_stuck(web(3).pod(APART), "anti-affinity", &says, "maxSurge 0");
    check_stuck(web(3).pod(APART), "anti-affinity", &says, "Add a node");
}

#[test]
fn no_room_for_the_surge_pod() {
    check_stuck(
        web(2)
            .with("nodes: [{count: 2, cpu: 1}]")
            .app("resources: {requests: {cpu: 1}}"),
        "no-room",
        &["lacks the 1 of cpu"],
        "maxSurge 0",
    );
    check_stuck(
        web(3).after_setup("kubectl create quota cap --hard=pods=3"),
        "quota",
        &["no Pending pod", "exceeded quota: cap"],
        "Double the quota",
    );
    check_stuck(
        web(3).next_pod("serviceAccountName: robot"),
        "service-account",
        &["\"robot\" not found"],
        "Create it",
    );
}

#[test]
fn a_read_write_once_volume() {
    let claim = "echo '{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}' | kubectl apply -f -";
    let case = web(1)
        .before(claim)
        .pod("volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]");
    assert_has(
        &case
            .clone()
            .script("kubectl apply -f web.yaml\nkubectl describe pods")
            .output(),
        &["Multi-Attach error for volume"],
    );
    check_stuck(case, "volume", &["ReadWriteOnce"], "Recreate");
}

#[test]
fn versions_that_never_come_up() {
    check_stuck(
        web(3).new_version("fault: image-pull"),
        "image-pull",
        &["web:v2"],
        "Roll back",
    );
    check_stuck(
        web(3).app(PROBE).new_version("fault: never-ready"),
        "never-ready",
        &["readiness probe"],
        "Roll back",
    );
    check_stuck(
        web(3)
            .next_pod("initContainers: [{name: migrate, image: m}]")
            .new_version("fault: init-fails"),
        "init",
        &["migrate"],
        "Roll back",
    );
}

#[test]
fn liveness_that_fires_before_the_boot_ends() {
    let case = web(3)
        .app(PROBE)
        .app("livenessProbe: {httpGet: {port: 80}, periodSeconds: 5}")
        .new_version("bootSeconds: 40");
    check_stuck(case, "probe-kill", &["needs 40 s to boot"], "startup probe");
}

#[test]
fn a_crashing_version_replaces_a_good_one() {
    let after = check(
        web(3).new_version("fault: crash, afterSeconds: 20"),
        Outcome::Degraded,
        "crash-loop",
        &["crashes 20 s after it starts"],
        "minReadySeconds 25",
    );
    assert_eq!((after.outcome, after.fewest_available), (Outcome::Stuck, 3));
}

#[test]
fn more_pods_than_replicas_plus_surge() {
    let case = web(3).with("images: {'*': {stopSeconds: 25}}");
    assert_eq!(case.summary().most_pods, 6);
    assert!(
        check(
            case,
            Outcome::Complete,
            "beyond-ceiling",
            &["6 pods", "ceiling is 4"],
            "minReadySeconds"
        )
        .most_pods
            <= 5
    );
}

#[test]
fn the_rollout_idles_after_quota_is_free() {
    let case = web(2)
        .spec("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}")
        .with("images: {'*': {stopSeconds: 25}}")
        .after_setup("kubectl create quota cap --hard=pods=2");
    assert!(case.summary().duration > Some(80_000));
    assert!(
        check(
            case,
            Outcome::Complete,
            "idle-retry",
            &["Terminating pods hold their quota"],
            "Double the quota"
        )
        .duration
            < Some(10_000)
    );
}

#[test]
fn pods_end_up_unevenly_spread() {
    let spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]";
    let cases = (2..=4).flat_map(|nodes| {
        (3..=9).map(move |replicas| web(replicas).with(&format!("nodes: {nodes}")).pod(spread))
    });
    let is_uneven = |case: &Case| {
        case.story()
            .analysis
            .findings(case.story().workload.unwrap())
            .iter()
            .any(|finding| finding.code == "uneven-spread")
    };
    let uneven = cases
        .into_iter()
        .find(is_uneven)
        .expect("some size ends up uneven");
    assert_eq!(
        check(
            uneven,
            Outcome::Complete,
            "uneven-spread",
            &["counted the old pods too"],
            "matchLabelKeys"
        )
        .outcome,
        Outcome::Complete
    );
}

#[test]
fn an_apply_throws_away_the_scaled_count() {
    let after = check(
        web(2).after_setup("kubectl scale deploy/web --replicas=8"),
        Outcome::Complete,
        "replicas-trap",
        &["drops 8 replicas to 2"],
        "safely",
    );
    assert_eq!(after.replicas, 8);
}

#[test]
fn a_stateful_set_stays_broken_after_undo() {
    let case = workload("StatefulSet", 3).new_version("fault: image-pull");
    check_stuck(
        case.clone(),
        "image-pull",
        &["web-2"],
        "Roll back, and delete",
    );
    check_stuck(
        case.script("kubectl apply -f web.yaml\nsleep 30\nkubectl rollout undo sts/web"),
        "stuck-rollback",
        &["OrderedReady"],
        "Delete the stuck pod",
    );
}

#[test]
fn a_daemon_set_with_a_host_port_can_not_surge() {
    let case = workload("DaemonSet", 3)
        .spec("updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}")
        .app("ports: [{containerPort: 80, hostPort: 80}]");
    check_stuck(case, "host-port", &["hostPort"], "maxSurge 0");
}

#[test]
fn one_dead_node_uses_up_a_daemon_sets_budget() {
    let case = workload("DaemonSet", 4)
        .script("sim lose-node node-2\nsleep 60\nkubectl apply -f web.yaml");
    check_stuck(
        case.clone(),
        "lost-node",
        &["node-2", "uses up the budget"],
        "Delete the dead node",
    );
    check_stuck(case, "lost-node", &["maxUnavailable"], "Allow 2");
}

#[test]
fn a_second_update_inside_min_ready_seconds_takes_every_daemon_at_once() {
    let case = workload("DaemonSet", 3)
        .spec("minReadySeconds: 30, updateStrategy: {rollingUpdate: {maxUnavailable: 1}}");
    let case =
        case.script("kubectl delete pods --all --force\nsleep 10\nkubectl apply -f web.yaml");
    let after = check(
        case,
        Outcome::Complete,
        "all-at-once",
        &["3 serving pods"],
        "Wait out",
    );
    assert_eq!(after.outcome, Outcome::Complete);
}

#[test]
fn failing_requests_have_their_mends() {
    let booting = web(3)
        .spec(SURGE_ONLY)
        .with("traffic: {routeDelaySeconds: 0}");
    assert_eq!(
        check(
            booting,
            Outcome::Complete,
            "requests-booting",
            &["refused connection"],
            "readiness probe"
        )
        .failed_requests,
        0
    );
    let stopping = web(1).app(PROBE).with("traffic: {routeDelaySeconds: 3}");
    assert_eq!(
        check(
            stopping,
            Outcome::Complete,
            "requests-stopping",
            &["3 s"],
            "preStop"
        )
        .failed_requests,
        300,
        "the second rollout adds none"
    );
}

#[test]
fn a_stall_is_diagnosed_at_once_and_a_passing_wait_is_not() {
    let diagnosed = |case: Case, seconds: u64| {
        let story = case.story();
        let time = story.run().origin + seconds * 1000;
        story
            .analysis
            .diagnose(
                &story
                    .run()
                    .seek(rollout::scenario::Point::at(time), None)
                    .cluster,
                time,
                story.workload.unwrap(),
            )
            .map(|finding| finding.code)
    };
    assert_eq!(diagnosed(web(3).pod(APART), 0), Some("anti-affinity"));
    assert_eq!(
        diagnosed(
            web(3)
                .pod(APART)
                .spec("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"),
            1
        ),
        None
    );
    assert_eq!(
        diagnosed(web(3).app(PROBE).new_version("bootSeconds: 60"), 30),
        None
    );
}
