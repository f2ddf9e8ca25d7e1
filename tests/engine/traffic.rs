//! Counting requests, and routing them.

use crate::support::*;
use rollout::cluster::Cluster;
use rollout::model::{App, Millis, PodId};
use rollout::scenario::{Point, Run};
use rollout::traffic::Stream;
use serde_json::json;

#[test]
fn the_hand_worked_cases_hold() {
    let base = |delay: u32| {
        web(1)
            .with("images: {'*': {pullSeconds: 5, stopSeconds: 5, bootSeconds: 0}}")
            .with(&format!("traffic: {{routeDelaySeconds: {delay}}}"))
    };
    let hook = "lifecycle: {preStop: {sleep: {seconds: 5}}}";
    let recreate = "strategy: {type: Recreate}";
    let cases = [
        base(3).spec(SURGE_ONLY),
        base(3).spec(SURGE_ONLY).app(hook),
        base(0).spec(SURGE_ONLY).new_version("bootSeconds: 4"),
        base(0)
            .spec(SURGE_ONLY)
            .new_version("bootSeconds: 4")
            .app(PROBE),
        base(0).spec(recreate),
        base(0).spec(recreate).app(hook),
    ];

    assert_eq!(
        cases.clone().map(|case| case.summary().failed_requests),
        [300, 0, 400, 0, 1000, 1000]
    );
    assert_eq!(
        cases.map(|case| case.summary().outage),
        [3000, 0, 4000, 0, 10_000, 10_000]
    );
}

#[test]
fn an_app_that_serves_until_it_exits_fails_only_once_it_is_gone() {
    let case = web(1)
        .app(PROBE)
        .with("images: {'*': {stopSeconds: 2, servesAfterSigterm: true}}")
        .with("traffic: {routeDelaySeconds: 3}");
    assert_eq!(case.summary().failed_requests, 100);
}

/// The ready pods, or if all of those are terminating, the terminating ones.
fn endpoints(cluster: &Cluster) -> Vec<PodId> {
    let ready = cluster.all_pods().filter(|(_, pod)| pod.is_ready());
    let (active, terminating): (Vec<_>, Vec<_>) = ready
        .map(|(id, _)| id)
        .partition(|id| cluster[*id].is_active());
    if active.is_empty() {
        terminating
    } else {
        active
    }
}

struct Count {
    failed: u64,
    /// Taking turns is uneven by at most one round each time that the endpoints change.
    tolerance: u64,
}

/// Sends a request every 10 ms, to each endpoint that the routers know of in turn.
fn send_one_by_one(run: &Run, until: Millis) -> Count {
    let delay = run.scenario.traffic.delay();
    let mut actual = run.start().clone();
    let mut routed = run.start().clone();
    let mut count = Count {
        failed: 0,
        tolerance: 1,
    };
    let mut served_before = Vec::new();

    for (turn, now) in (1..).zip((run.origin..until).step_by(10)) {
        run.advance(&mut actual, Point::at(now), &mut |_| true);
        if now >= run.origin + delay {
            run.advance(&mut routed, Point::at(now - delay), &mut |_| true);
        }

        let serves: Vec<bool> = endpoints(&routed.cluster)
            .into_iter()
            .map(|pod| actual.cluster[pod].look().app == App::Serving)
            .collect();
        if serves.is_empty() || !serves[turn % serves.len()] {
            count.failed += 1;
        }
        if serves != served_before {
            count.tolerance += serves.len() as u64;
        }
        served_before = serves;
    }
    count
}

#[test]
fn integrated_counts_equal_requests_sent_one_by_one() {
    for seed in 0..60 {
        let case = Dice(seed).case().script("kubectl apply -f web.yaml");
        let story = case.story();
        let flow = story.flow().unwrap();
        let until = flow.end.min(story.run().origin + 120_000);

        let integrated = flow.requests(0, until, &Stream::fails_users);
        let Count { failed, tolerance } = send_one_by_one(story.run(), until);
        assert!(
            integrated.abs_diff(failed) <= tolerance,
            "seed {seed}: {integrated} against {failed}"
        );
    }
}

const GROUPS: &str = "\
traffic:
  groups:
  - {name: a, percent: 10, headers: {X-Canary: always}, cookies: {c: never}}
  - {name: b, percent: 10, headers: {x-canary: never}}
  - {name: c, percent: 10, cookies: {c: always}}";

/// The commands that give a Deployment a Service and an Ingress. In `annotations`, `@` is ingress-nginx's prefix.
fn expose(name: &str, annotations: &str) -> String {
    let annotations = annotations.replace('@', "nginx.ingress.kubernetes.io/");
    let backend = json!({"service": {"name": name, "port": {"number": 80}}});
    let path = json!({"path": "/", "pathType": "Prefix", "backend": backend});
    let ingress = json!({
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": {"name": name, "annotations": value(&format!("{{{annotations}}}"))},
        "spec": {"rules": [{"http": {"paths": [path]}}]},
    });
    format!("kubectl expose deploy {name} --port=80\necho '{ingress}' | kubectl apply -f -")
}

/// How many requests reach the canary in 10 s, from each of `GROUPS` and from everyone else.
fn canary_shares(annotations: &str, replicas: u32) -> [u64; 4] {
    let create = format!("kubectl create deploy next --image=web:v2 --replicas={replicas}");
    let story = web(2)
        .with(GROUPS)
        .after_setup(&create)
        .after_setup(&expose("web", ""))
        .after_setup(&expose("next", &format!("@canary: 'true', {annotations}")))
        .script("sleep 10")
        .story();
    assert!(!story.run().any_line_failed());

    let flow = story.flow().unwrap();
    [0, 1, 2, 3].map(|group| {
        let reaches_canary =
            |stream: &Stream| stream.group == group && stream.workload != story.workload;
        flow.requests(0, Millis::MAX, &reaches_canary)
    })
}

#[test]
fn a_canary_ingress_goes_by_header_then_cookie_then_weight() {
    let all = "@canary-by-header: X-Canary, @canary-by-cookie: c, @canary-weight: \"20\"";
    assert_eq!(canary_shares(all, 1), [100, 0, 100, 140]);
    assert_eq!(
        canary_shares(all, 0),
        [0, 0, 0, 0],
        "a canary without endpoints is passed over"
    );
    assert_eq!(
        canary_shares("@canary-weight: \"100\", @canary-weight-total: \"1000\"", 1),
        [10, 10, 10, 70]
    );
    assert_eq!(
        canary_shares(
            "@canary-by-header: X-Canary, @canary-by-header-value: never",
            1
        ),
        [0, 100, 0, 0]
    );
}

#[test]
fn requests_end_with_the_service_that_they_were_for() {
    let failed = |case: Case, lines: &str| {
        case.script(&format!("{lines}\nsleep 11"))
            .summary()
            .failed_requests
    };
    let exposed = || web(1).after_setup("kubectl expose deploy web --port=80");
    assert_eq!(failed(web(1), "kubectl delete deploy web"), 0);
    assert_eq!(failed(exposed(), "kubectl delete svc web"), 0);
    assert_eq!(failed(exposed(), "kubectl delete deploy web"), 1300);
}
