//! Counting requests, and routing them.

use crate::support::*;
use rollout::model::App;
use rollout::scenario::Point;
use rollout::traffic::Stream;

#[test]
fn the_hand_worked_cases_hold() {
    let base = |delay: u32| {
        web(1)
            .with("images: {'*': {pullSeconds: 5, stopSeconds: 5, bootSeconds: 0}}")
            .with(&format!("traffic: {{routeDelaySeconds: {delay}}}"))
    };
    let (hook, recreate) = (
        "lifecycle: {preStop: {sleep: {seconds: 5}}}",
        "strategy: {type: Recreate}",
    );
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

#[test]
fn integrated_counts_equal_requests_sent_one_by_one() {
    for seed in 0..60 {
        let story = Dice(seed)
            .case()
            .script("kubectl apply -f web.yaml")
            .story();
        let (run, flow) = (story.run(), story.flow().unwrap());
        let (until, delay) = (
            flow.end.min(run.origin + 120_000),
            run.scenario.traffic.delay(),
        );
        let (mut actual, mut routed, mut failed, mut turn, mut changes) =
            (run.start().clone(), run.start().clone(), 0u64, 0, 1);
        let mut last = Vec::new();
        for now in (run.origin..until).step_by(10) {
            run.advance(&mut actual, Point::at(now), &mut |_| true);
            if now >= run.origin + delay {
                run.advance(&mut routed, Point::at(now - delay), &mut |_| true);
            }
            let ready = |active: bool| {
                routed
                    .cluster
                    .all_pods()
                    .filter(|(_, pod)| pod.is_ready() && pod.is_active() == active)
                    .map(|(id, _)| id)
                    .collect::<Vec<_>>()
            };
            let endpoints = Some(ready(true))
                .filter(|ready| !ready.is_empty())
                .unwrap_or_else(|| ready(false));
            let fates: Vec<bool> = endpoints
                .iter()
                .map(|pod| actual.cluster[*pod].look().app == App::Serving)
                .collect();
            turn += 1;
            failed += u64::from(fates.is_empty() || !fates[turn % fates.len()]);
            changes += if fates == last { 0 } else { fates.len() as u64 };
            last = fates;
        }
        // Taking turns is uneven by at most one round each time that the endpoints change.
        let integrated = flow.requests(0, until, &Stream::fails_users);
        assert!(
            integrated.abs_diff(failed) <= changes,
            "seed {seed}: {integrated} against {failed}"
        );
    }
}

fn canary_shares(annotations: &str, canary_replicas: u32) -> Vec<u64> {
    let ingress = |name: &str, annotations: &str| {
        let annotations = annotations.replace('@', "nginx.ingress.kubernetes.io/");
        let rules = format!(
            "rules: [{{http: {{paths: [{{path: /, pathType: Prefix, backend: {{service: {{name: {name}, port: {{number: 80}}}}}}}}]}}}}]"
        );
        format!(
            "kubectl expose deploy {name} --port=80\necho '{{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {{name: {name}, annotations: {{{annotations}}}}}, spec: {{{rules}}}}}' | kubectl apply -f -"
        )
    };
    let groups = "traffic: {groups: [{name: a, percent: 10, headers: {X-Canary: always}, cookies: {c: never}}, {name: b, percent: 10, headers: {x-canary: never}}, {name: c, percent: 10, cookies: {c: always}}]}";
    let case = web(2)
        .with(groups)
        .after_setup(&format!(
            "kubectl create deploy next --image=web:v2 --replicas={canary_replicas}"
        ))
        .after_setup(&ingress("web", ""));
    let story = case
        .after_setup(&ingress(
            "next",
            &format!("@canary: \"true\", {annotations}"),
        ))
        .script("sleep 10")
        .story();
    assert!(!story.run().any_line_failed());
    (0..4)
        .map(|group| {
            story.flow().unwrap().requests(0, u64::MAX, &|stream| {
                stream.group == group && stream.workload != story.workload
            })
        })
        .collect()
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
    assert_eq!(failed(exposed(), "kubectl delete deploy web"), 1100);
}
