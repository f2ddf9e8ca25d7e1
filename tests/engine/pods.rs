//! The kubelet, the scheduler, nodes and the autoscaler.

use crate::support::*;
use rollout::api::Probe;
use rollout::insight::Outcome;
use rollout::model::Millis;
use rollout::node::probe::{self, Health};

#[test]
fn restarts_back_off_from_nothing_to_five_minutes() {
    let story = web(1)
        .new_version("fault: crash, afterSeconds: 1")
        .script("kubectl apply -f web.yaml\nsleep 1000")
        .story();

    let crashes = times(&story, "crash");
    let waits: Vec<u64> = crashes
        .array_windows()
        .map(|[previous, next]| next - previous - 1)
        .collect();
    assert_eq!(waits, [0, 10, 20, 40, 80, 160, 300, 300]);
}

#[test]
fn a_day_of_crash_looping_costs_only_its_restarts() {
    let story = web(1)
        .app(PROBE)
        .new_version("fault: crash, afterSeconds: 10")
        .script("kubectl apply -f web.yaml\nsleep 86400")
        .story();

    let cluster = story.run().cluster();
    let restarts: u32 = cluster.all_pods().map(|(_, pod)| pod.restarts()).sum();
    assert!((270..290).contains(&restarts), "{restarts} restarts");
    assert!(cluster.tick < 25 * restarts, "{} units", cluster.tick);
}

const PROBED_UNTIL: Millis = 399_999;

/// The times at which a prober that really ticks changes its result.
fn ticked_changes(spec: Probe, health: impl Fn(Millis) -> Health) -> Vec<Millis> {
    let ticks = (0..=PROBED_UNTIL).step_by(spec.period as usize);
    let mut passing = false;
    let mut streak = 0;
    let mut changes = Vec::new();

    for at in ticks.filter(|at| *at >= spec.delay) {
        streak = if health(at).passes == passing {
            0
        } else {
            streak + 1
        };
        let threshold = if passing {
            spec.failures
        } else {
            spec.successes
        };
        if streak == threshold {
            passing = !passing;
            streak = 0;
            changes.push(at);
        }
    }
    changes
}

#[test]
fn computed_probes_equal_a_ticking_prober() {
    for seed in 0..500 {
        let mut dice = Dice(seed);
        let spec = Probe {
            delay: dice.below(20) * 1000,
            period: (1 + dice.below(9)) * 1000,
            successes: 1 + dice.below(3) as u32,
            failures: 1 + dice.below(4) as u32,
        };
        let mut flips = vec![0];
        for index in 0..29 {
            flips.push(flips[index] + 500 * (1 + dice.below(30)));
        }
        let health = |at: Millis| {
            let past = flips.partition_point(|flip| *flip <= at);
            Health {
                passes: past % 2 == 0,
                until: flips.get(past).copied().unwrap_or(probe::NEVER),
            }
        };

        let mut prober = probe::start_failing(Some(spec), 0, spec.delay);
        let mut computed = Vec::new();
        let mut until = 0;
        while until < PROBED_UNTIL {
            until = PROBED_UNTIL.min(until + dice.below(60_000));
            while let Some(at) = probe::advance(&mut prober, spec, health, until) {
                computed.push(at);
            }
        }

        assert_eq!(computed, ticked_changes(spec, health), "seed {seed}");
    }
}

#[test]
fn status_words_follow_the_containers() {
    let after = |case: Case, seconds| {
        case.script(&format!(
            "kubectl apply -f web.yaml\nsleep {seconds}\nkubectl get pods"
        ))
        .output()
    };
    let init = || {
        web(1).next_pod(
            "initContainers: [{name: a, image: a}, {name: proxy, image: p, restartPolicy: Always}]",
        )
    };

    assert_has(&after(init(), 4), &["0/2", "Init:0/2"]);
    assert_has(&after(init(), 6), &["2/2"]);
    assert_has(
        &after(init().new_version("fault: init-fails"), 12),
        &["Init:CrashLoopBackOff"],
    );
    assert_has(
        &after(web(1).new_version("fault: image-pull"), 3),
        &["ErrImagePull"],
    );
    assert_has(
        &after(
            web(1).new_version("fault: out-of-memory, afterSeconds: 2"),
            7,
        ),
        &["OOMKilled", "1 (0s ago)"],
    );
}

#[test]
fn a_startup_probe_holds_liveness_off_and_sigkill_ends_the_grace_period() {
    let slow = web(1)
        .app("livenessProbe: {httpGet: {port: 80}, periodSeconds: 5}")
        .app("startupProbe: {httpGet: {port: 80}, failureThreshold: 9}")
        .new_version("bootSeconds: 35");
    assert_eq!(times(&slow.story(), "ready"), [43]);

    let stubborn = web(1).with("images: {'web:v1': {fault: ignore-sigterm}}");
    assert_eq!(times(&stubborn.story(), "gone"), [33]);

    let hooked = web(1).app("lifecycle: {preStop: {exec: {command: [sh, -c, 'sleep 7']}}}");
    assert_eq!(times(&hooked.story(), "gone"), [12]);
}

#[test]
fn a_share_of_pods_has_the_fault() {
    let story = web(10)
        .app(PROBE)
        .spec("strategy: {type: Recreate}")
        .new_version("fault: never-ready, faultPercent: 30")
        .story();
    assert_eq!(
        story.run().cluster()[story.workload.unwrap()].tally.ready,
        7
    );
}

#[test]
fn a_lost_node_is_noticed_after_50_seconds_and_its_pods_go_after_300_more() {
    let story = web(3)
        .script(
            "sim lose-node node-2\nsleep 60\nkubectl get pods\nsleep 340\nsim restore-node node-2",
        )
        .story();

    assert_eq!(times(&story, "node"), [50]);
    assert_eq!(times(&story, "delete"), [350]);
    assert_eq!(times(&story, "create"), [350]);
    assert_eq!(story.run().lines[2].out.stdout.matches("1/1").count(), 3);
    assert_eq!(story.run().cluster().live_pods, 3);
}

#[test]
fn a_disruption_budget_slows_a_drain_and_not_a_rollout() {
    let guarded = || {
        web(4)
            .with("nodes: 2")
            .after_setup("kubectl create pdb web --selector=app=web --max-unavailable=1")
    };

    let rollout = guarded().spec("strategy: {rollingUpdate: {maxUnavailable: 100%}}");
    assert_eq!(rollout.summary().fewest_available, 0);

    let drain = guarded().script("kubectl drain node-1");
    assert_eq!(drain.summary().fewest_available, 3);
    assert_has(
        &drain.output(),
        &[
            "(will retry after 5s): Cannot evict pod as it would violate",
            "node/node-1 drained",
        ],
    );

    let blocked = web(1)
        .after_setup("kubectl create pdb web --selector=app=web --min-available=1")
        .script("kubectl drain node-1");
    assert_has(&blocked.output(), &["wait for ever"]);
}

#[test]
fn the_scheduler_words_its_refusal_as_kubernetes_does() {
    let nodes = "nodes: [{name: a, cpu: 1}, {name: b, taints: ['gpu=1:NoSchedule']}]";
    let output = web(1)
        .with(nodes)
        .app("resources: {requests: {cpu: 1}}")
        .script("kubectl apply -f web.yaml\nkubectl get events")
        .output();

    let message = "0/2 nodes are available: 1 Insufficient cpu, \
        1 node(s) had untolerated taint(s). no new claims to deallocate, \
        preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, \
        1 Preemption is not helpful for scheduling.";
    assert_has(&output, &[message]);
}

#[test]
fn node_affinity_and_preferences_steer_pods() {
    let nodes = "nodes: [{name: a, labels: {disk: hdd}}, {name: b, labels: {disk: ssd}}]";
    let affinity = "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: \
        [{weight: 5, preference: \
        {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}]}}";

    let case = web(3)
        .with(nodes)
        .pod(affinity)
        .script("kubectl get pods -o jsonpath={..nodeName}");
    assert_eq!(case.output(), "b b b");
}

#[test]
fn the_autoscaler_doubles_at_most_and_waits_five_minutes_to_shrink() {
    let case = web(2)
        .app("resources: {requests: {cpu: 500m}}")
        .after_setup("kubectl autoscale deploy web --min=2 --max=20 --cpu=50%");
    let story = case
        .script("sim load deploy/web 3\nsleep 60\nsim load deploy/web 500m")
        .story();

    let changes: Vec<String> = sentences(&story, "autoscale")
        .iter()
        .map(|sentence| sentence.title.replace("The autoscaler takes web ", ""))
        .collect();
    assert_eq!(
        changes,
        [
            "from 2 to 4 pods",
            "from 4 to 8 pods",
            "from 8 to 12 pods",
            "from 12 to 2 pods"
        ]
    );
    assert!((345..=375).contains(&times(&story, "autoscale")[3]));
}

#[test]
fn a_claim_stays_with_its_ordinal_and_a_daemon_follows_the_nodes() {
    let claims =
        "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}]";
    let output = workload("StatefulSet", 2)
        .spec(claims)
        .script("kubectl scale sts/web --replicas=1\nsleep 9\nkubectl get pvc -o name")
        .output();
    assert_has(&output, &["data-web-0", "data-web-1"]);

    let script = "sim add-node extra\n\
        sleep 9\n\
        kubectl taint node node-1 gone=1:NoExecute\n\
        kubectl delete node node-2";
    let daemons = workload("DaemonSet", 2).script(script).summary();
    assert_eq!(daemons.most_pods, 3);
    assert_eq!(daemons.replicas, 1);
    assert_eq!(daemons.outcome, Outcome::Complete);
}
