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
        format!(
            "\u{feff}# note\r\n---\r\n{}...\r\n",
            text.replace('\n', "\r\n")
        ),
        format!("{doc:#}"),
        format!("{{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[{doc}]}}"),
        live,
    ];
    for form in forms {
        assert_eq!(
            reports(&form)
                .iter()
                .map(|report| &report.summary)
                .collect::<Vec<_>>(),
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
    assert!(
        report
            .findings
            .iter()
            .any(|finding| finding.title.contains("hangs on a cluster with only 5"))
    );
}

#[test]
fn a_single_node_volume_is_not_fitted_away_even_from_another_file() {
    let claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}\n";
    let text =
        manifest(web(1).pod("volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"));
    let together = reports(&format!("{text}---\n{claim}")).remove(0);
    assert_eq!(
        (together.summary.outcome, together.findings[0].code),
        (Outcome::Stuck, "volume")
    );
    let mut bundles = [
        Bundle::read("web.yaml", &text),
        Bundle::read("claim.yaml", claim),
    ];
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
        all.iter()
            .map(|report| report.summary.outcome)
            .collect::<Vec<_>>(),
        [
            Outcome::Invalid,
            Outcome::Complete,
            Outcome::Invalid,
            Outcome::Invalid
        ]
    );
    assert_has(
        &all.iter()
            .filter_map(|report| report.summary.error.clone())
            .collect::<String>(),
        &["`apps/v1`", "kubectl kustomize", "line "],
    );
}

#[test]
fn the_classic_variants_trade_time_for_capacity() {
    let base = web(4).story();
    let figures = |settings: &String| {
        summary(&variants::story(&base.analysis, base.focus.as_ref().unwrap(), settings).unwrap())
    };
    let figures: Vec<_> = variants::classic(base.focus.as_ref().unwrap().kind)
        .iter()
        .map(figures)
        .map(|own| (own.duration.unwrap() / 1000, own.fewest_available))
        .collect();
    assert_eq!(figures, [(12, 3), (12, 4), (6, 3), (5, 0)]);
}

fn swept(case: Case, limits: Limits) -> Sweep {
    let story = case.story();
    let mut map = Sweep::new(
        &story.analysis,
        story.focus.as_ref().unwrap(),
        [Knob::MaxSurge, Knob::MaxUnavailable],
        limits,
    )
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
    assert_eq!(
        map.describe(map.best().unwrap()),
        "maxSurge 2, maxUnavailable 0, preStop 2, minReadySeconds 18"
    );
    let (before, after) = (
        web(10).app(PROBE).scenario(),
        map.scenario(map.best().unwrap().values).unwrap(),
    );
    let patched = web(10)
        .app(PROBE)
        .script(&format!(
            "{}\nkubectl get deploy web -o yaml",
            sweep::patch_command(&before, &after, &map.focus)
        ))
        .output();
    assert_has(
        &patched,
        &[
            "maxSurge: 2",
            "minReadySeconds: 18",
            "seconds: 2",
            "readinessProbe",
        ],
    );
    assert_has(
        &swept(web(4), limits).best().unwrap_err(),
        &["failed requests"],
    );
}

#[test]
fn json_may_escape_an_emoji_as_two_surrogates() {
    let text = r#"{"note": "\ud83d\uDE80 \\ud8 \ud55c"}"#;
    assert_eq!(
        rollout::yaml::documents(text)[0]
            .root
            .as_ref()
            .unwrap()
            .value()["note"],
        "🚀 \\ud8 한"
    );
}

#[test]
fn text_copied_from_a_page_is_refused_by_its_cause() {
    let cause = |text: &str| Bundle::read("file", text).first_problem().to_string();
    assert_has(
        &cause("```yaml\nkind: Deployment\n```"),
        &["line 1", "Markdown fence"],
    );
    assert_has(
        &cause("apiVersion: apps/v1\nkind:\u{a0}Deployment\nspec: {}"),
        &["line 2", "no-break space"],
    );
}

fn only(text: &str) -> Report {
    reports(text).pop().unwrap()
}

const CLAIM: &str = "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec: {accessModes: [ReadWriteOnce]}\n";
const MOUNTS: &str = "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]";

#[test]
fn a_pinned_workload_gets_the_hosts_that_it_names() {
    let pinned = || web(1).pod("nodeSelector: {kubernetes.io/hostname: nas}");
    assert_eq!(
        only(&(manifest(pinned().pod(MOUNTS)) + CLAIM))
            .summary
            .outcome,
        Outcome::Complete
    );
    assert_eq!(
        only(&manifest(
            pinned().app("ports: [{containerPort: 80, hostPort: 80}]")
        ))
        .summary
        .outcome,
        Outcome::Stuck
    );
    let local = "---\napiVersion: v1\nkind: PersistentVolume\nmetadata: {name: disk}\nspec: {nodeAffinity: {required: {}}}\n";
    assert_eq!(
        only(&(manifest(web(1).pod(MOUNTS)) + CLAIM))
            .summary
            .outcome,
        Outcome::Stuck
    );
    assert_eq!(
        only(&(manifest(web(1).pod(MOUNTS)) + CLAIM + local))
            .summary
            .outcome,
        Outcome::Complete
    );
    let apart = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: KEY, operator: In, values: [a, b, c]}]}]}}, \
        podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: KEY, labelSelector: {matchLabels: {app: web}}}]}}";
    for key in ["kubernetes.io/hostname", "topology.kubernetes.io/zone"] {
        let case = || web(3).pod(&apart.replace("KEY", key));
        assert_eq!(
            only(&manifest(case())).summary.outcome,
            Outcome::Stuck,
            "{key}"
        );
        let gentle = only(&manifest(
            case().spec("strategy: {rollingUpdate: {maxUnavailable: 1}}"),
        ))
        .summary;
        assert_eq!(
            (gentle.outcome, gentle.fewest_available),
            (Outcome::Complete, 2),
            "{key}"
        );
    }
}

#[test]
fn an_import_starts_from_a_healthy_workload() {
    let paused = only(&manifest(web(3).spec("paused: true")));
    assert_eq!(
        (paused.summary.outcome, paused.summary.fewest_available),
        (Outcome::Manual, 3)
    );
    assert_eq!(paused.findings[0].code, "manual");
    let limited = "---\napiVersion: v1\nkind: LimitRange\nmetadata: {name: a}\n---\napiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a}\nspec: {hard: {requests.cpu: 4}}\n";
    assert_eq!(
        only(&(manifest(web(3)) + limited)).summary.outcome,
        Outcome::Complete
    );
    for kind in ["DaemonSet", "StatefulSet"] {
        let told = imported(&manifest(workload(kind, 3)));
        let slower = variants::story(
            &told.analysis,
            told.focus.as_ref().unwrap(),
            "minReadySeconds=30",
        )
        .unwrap();
        assert_eq!(summary(&slower).fewest_available, 2, "{kind}");
    }
}

fn imported(text: &str) -> std::rc::Rc<rollout::insight::Story> {
    story(rollout::scenario::Scenario::from_text("file", text, rollout::yaml::to_text).unwrap())
}

#[test]
fn what_would_fail_a_real_pipeline_is_found() {
    let misnamed = only(&manifest(
        web(3).app("readinessProbe: {httpGet: {port: htpp}}"),
    ));
    assert_eq!(misnamed.summary.outcome, Outcome::Stuck);
    assert_has(&misnamed.assumed.concat(), &["htpp"]);
    let slow = only(&manifest(
        web(1).app("readinessProbe: {httpGet: {port: 80}, initialDelaySeconds: 700}"),
    ));
    assert!(
        slow.findings
            .iter()
            .any(|finding| finding.code == "deadline" && !finding.mends.is_empty())
    );
}

#[test]
fn a_finding_cites_the_line_in_the_whole_file() {
    let text = format!(
        "{}{CLAIM}---\n{}",
        "# padding\n".repeat(40),
        manifest(web(1).pod(MOUNTS))
    );
    let line = 1 + text
        .lines()
        .position(|line| line.contains("volumes"))
        .unwrap();
    assert_has(
        &only(&text).findings[0].detail,
        &[&format!("(line {line})")],
    );
}

#[test]
fn a_hook_that_does_work_is_never_replaced_by_a_sleep() {
    let turned = |command: &str| {
        let told = imported(&manifest(web(2).app(&format!(
            "lifecycle: {{preStop: {{exec: {{command: {command}}}}}}}"
        ))));
        variants::story(&told.analysis, told.focus.as_ref().unwrap(), "preStop=0").map(drop)
    };
    assert_eq!(turned("[/bin/sh, -c, sleep 5]"), Ok(()));
    assert_has(
        &turned("[sh, -c, 'sleep 5; nginx -s quit']").unwrap_err(),
        &["more than sleep"],
    );
}
