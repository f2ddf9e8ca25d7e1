//! Other people's manifests, comparing, and finding settings.

use crate::support::*;
use rollout::api::Amount;
use rollout::insight::check::{self, Report};
use rollout::insight::sweep::{self, Limits, Sweep};
use rollout::insight::{Outcome, variants};
use rollout::scenario::Knob;
use rollout::scenario::import::Bundle;

fn manifest(case: Case) -> String {
    case.scenario().file("running.yaml").to_owned()
}

fn reports(text: &str) -> Vec<Report> {
    check::bundle(&Bundle::read("file.yaml", text), &Limits::default())
}

#[test]
fn every_form_of_a_manifest_gives_the_same_run() {
    let (text, doc) = (manifest(web(4)), value(&manifest(web(4))));
    let live = web(4).script("kubectl get all -o yaml").output();
    let forms = [
        format!("\u{feff}# note\r\n---\r\n{}...\r\n", text.replace('\n', "\r\n")),
        format!("{doc:#}"),
        format!("{{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[{doc}]}}"),
        live,
    ];
    for form in forms {
        assert_eq!(
            reports(&form).iter().map(|report| &report.summary).collect::<Vec<_>>(),
            [&reports(&text)[0].summary],
            "{form}"
        );
    }
    assert_eq!(reports(&text)[0].summary.outcome, Outcome::Complete);
}

#[test]
fn the_cluster_is_fitted_and_the_assumptions_are_listed() {
    let pod = "serviceAccountName: robot, priorityClassName: high, nodeSelector: {pool: gpu}, volumes: [{name: d, persistentVolumeClaim: {claimName: shared}}], \
        affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}]}, \
        podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: web}}}]}}";
    let text = manifest(
        web(5)
            .spec(SURGE_ONLY)
            .pod(pod)
            .app("resources: {limits: {nvidia.com/gpu: 1}}, lifecycle: {preStop: {exec: {command: [/drain]}}}"),
    )
    .replace("  name: web\n", "  name: web\n  namespace: shop\n");
    let report = reports(&text).remove(0);
    assert_eq!(report.summary.outcome, Outcome::Complete);
    assert_has(
        &report.assumed.join("\n"),
        &[
            "6 nodes",
            "pool=gpu",
            "6 zones",
            "namespace shop",
            "ServiceAccount robot",
            "claim shared",
            "nvidia.com/gpu",
            "preStop hook",
            "Not modelled: priorityClassName",
            "app=cache",
        ],
    );
    assert!(report.findings.iter().any(|finding| finding.title.contains("hangs on a cluster with only 5")));
}

#[test]
fn a_single_node_volume_is_not_fitted_away_even_from_another_file() {
    let claim =
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}\n";
    let text = manifest(web(1).pod("volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"));
    let together = reports(&format!("{text}---\n{claim}")).remove(0);
    assert_eq!((together.summary.outcome, together.findings[0].code), (Outcome::Stuck, "volume"));
    let mut bundles = [Bundle::read("web.yaml", &text), Bundle::read("claim.yaml", claim)];
    Bundle::introduce(&mut bundles);
    assert_eq!(
        bundles
            .iter()
            .flat_map(|bundle| check::bundle(bundle, &Limits::default()))
            .map(|report| report.summary)
            .collect::<Vec<_>>(),
        [together.summary]
    );
}

#[test]
fn one_bad_document_spoils_no_other() {
    let good = manifest(web(2));
    let all = reports(&format!(
        "{}---\nkind: [\n---\n{good}---\n{}",
        good.replace("apps/v1", "apps/v1beta2"),
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: patch}\nspec: {replicas: 2}"
    ));
    assert_eq!(
        all.iter().map(|report| report.summary.outcome).collect::<Vec<_>>(),
        [Outcome::Invalid, Outcome::Complete, Outcome::Invalid, Outcome::Invalid]
    );
    assert_has(
        &all.iter().filter_map(|report| report.summary.error.clone()).collect::<String>(),
        &["`apps/v1`", "kubectl kustomize", "line "],
    );
}

#[test]
fn the_classic_variants_trade_time_for_capacity() {
    let base = web(4).story();
    let figures =
        |settings: &String| summary(&variants::story(&base.analysis, base.focus.as_ref().unwrap(), settings).unwrap());
    let figures: Vec<_> = variants::classic(base.focus.as_ref().unwrap().kind)
        .iter()
        .map(figures)
        .map(|own| (own.duration.unwrap() / 1000, own.fewest_available))
        .collect();
    assert_eq!(figures, [(12, 3), (12, 4), (6, 3), (5, 0)]);
}

fn swept(case: Case, limits: Limits) -> Sweep {
    let story = case.story();
    let mut map =
        Sweep::new(&story.analysis, story.focus.as_ref().unwrap(), [Knob::MaxSurge, Knob::MaxUnavailable], limits)
            .unwrap();
    while map.advance() {}
    map
}

#[test]
fn the_map_finds_the_fastest_settings_within_the_limits_or_says_why_not() {
    let limits = Limits {
        least_available: Some(Amount::Percent(90)),
        most_extra_pods: Some(Amount::Pods(4)),
        most_failed_requests: Some(0),
        catches_crash_after: Some(20),
        most_seconds: None,
    };
    let map = swept(web(10).app(PROBE), limits);
    assert_eq!((map.cells.len(), map.cells[0].mark()), (121, Some("×")));
    assert_eq!(map.describe(map.best().unwrap()), "maxSurge 2, maxUnavailable 0, preStop 2, minReadySeconds 18");
    let (before, after) = (web(10).app(PROBE).scenario(), map.scenario(map.best().unwrap().values).unwrap());
    let patched = web(10)
        .app(PROBE)
        .script(&format!("{}\nkubectl get deploy web -o yaml", sweep::patch_command(&before, &after, &map.focus)))
        .output();
    assert_has(&patched, &["maxSurge: 2", "minReadySeconds: 18", "seconds: 2", "readinessProbe"]);
    assert_has(&swept(web(4), limits).best().unwrap_err(), &["failed requests"]);
}

#[test]
fn json_may_escape_an_emoji_as_two_surrogates() {
    let text = r#"{"note": "\ud83d\uDE80 \\ud8 \ud55c"}"#;
    assert_eq!(rollout::yaml::documents(text)[0].root.as_ref().unwrap().value()["note"], "🚀 \\ud8 한");
}

#[test]
fn text_copied_from_a_page_is_refused_by_its_cause() {
    let cause = |text: &str| Bundle::read("file", text).first_problem().to_string();
    assert_has(&cause("```yaml\nkind: Deployment\n```"), &["line 1", "Markdown fence"]);
    assert_has(&cause("apiVersion: apps/v1\nkind:\u{a0}Deployment\nspec: {}"), &["line 2", "no-break space"]);
}
