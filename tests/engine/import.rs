//! Other people's manifests.

use crate::support::*;
use rollout::insight::sweep::Limits;
use rollout::insight::{Outcome, Story, Summary, check, variants};
use rollout::scenario::import::{Assumption, Bundle, Unmodelled};
use rollout::scenario::{EditError, Scenario};
use rollout::words::findings::{self, ReportText};
use rollout::yaml;

const CLAIM: &str = "---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce]}
";
const MOUNTS: &str = "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn manifest(case: Case) -> String {
    case.scenario().file("running.yaml").to_owned()
}

fn reports_on(bundle: &Bundle) -> Vec<ReportText> {
    check::manifests(bundle, &Limits::default())
        .map(|verdict| findings::report(&verdict))
        .collect()
}

fn reports(text: &str) -> Vec<ReportText> {
    reports_on(&Bundle::read("file.yaml", text))
}

/// The report on a text that has one workload.
#[track_caller]
fn report(text: &str) -> ReportText {
    let mut all = reports(text);
    assert_eq!(all.len(), 1, "{text}");
    all.remove(0)
}

#[track_caller]
fn outcome(text: &str) -> Outcome {
    report(text).summary.outcome
}

/// The story of an import, under settings such as `minReadySeconds=30`.
fn imported_with(case: Case, settings: &str) -> Result<Story, EditError> {
    let scenario = Scenario::from_text("file", &manifest(case), yaml::to_text).unwrap();
    let base = story(scenario);
    variants::story(&base.analysis, base.focus.as_ref().unwrap(), settings)
}

/// A required pod affinity or anti-affinity.
fn pod_rule(topology_key: &str, app: &str) -> String {
    let selector = format!("{{matchLabels: {{app: {app}}}}}");
    format!("{{{REQUIRED}: [{{topologyKey: {topology_key}, labelSelector: {selector}}}]}}")
}

#[test]
fn every_form_of_a_manifest_gives_the_same_run() {
    let text = manifest(web(4));
    let expected = report(&text).summary;
    assert_eq!(expected.outcome, Outcome::Complete);

    let doc = value(&text);
    let windows = text.replace('\n', "\r\n");
    for form in [
        format!("\u{feff}# note\r\n---\r\n{windows}...\r\n"),
        format!("{doc:#}"),
        format!(r#"{{"apiVersion":"v1","kind":"List","items":[{doc}]}}"#),
        web(4).script("kubectl get all -o yaml").output(),
    ] {
        assert_eq!(report(&form).summary, expected, "{form}");
    }
}

#[test]
fn the_cluster_is_fitted_and_the_assumptions_are_listed() {
    let affinity = format!(
        "affinity: {{podAffinity: {}, podAntiAffinity: {}}}",
        pod_rule("kubernetes.io/hostname", "cache"),
        pod_rule("topology.kubernetes.io/zone", "web")
    );
    let case = web(5)
        .spec(SURGE_ONLY)
        .pod("serviceAccountName: robot, priorityClassName: high, nodeSelector: {pool: gpu}")
        .pod("volumes: [{name: d, persistentVolumeClaim: {claimName: shared}}]")
        .pod(&affinity)
        .app("resources: {limits: {nvidia.com/gpu: 1}}")
        .app("lifecycle: {preStop: {exec: {command: [/drain]}}}");
    let text = manifest(case).replace("  name: web\n", "  name: web\n  namespace: shop\n");

    let report = report(&text);
    assert_eq!(report.summary.outcome, Outcome::Complete);
    assert_has(
        &report.assumed.join("\n"),
        &[
            "Assumed: 6 nodes",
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

    let mut titles = report.findings.iter().map(|finding| &finding.title);
    assert!(titles.any(|title| title.contains("hangs on a cluster with only 5")));
}

#[test]
fn what_is_not_modelled_is_found_by_field_and_not_by_value() {
    let mentions_secrets = |fields: &str| {
        let bundle = Bundle::read("file", &manifest(web(1).app(fields)));
        let import = bundle.import(&bundle.workloads[0], yaml::to_text);
        let secrets = Assumption::NotModelled(Unmodelled::ConfigMapsAndSecrets);
        import.assumptions.contains(&secrets)
    };

    assert!(mentions_secrets("envFrom: [{secretRef: {name: a}}]"));
    assert!(!mentions_secrets("args: [secretary]"));
}

#[test]
fn a_single_node_volume_is_not_fitted_away_even_from_another_file() {
    let text = manifest(web(1).pod(MOUNTS));
    let together = report(&format!("{text}{CLAIM}"));
    assert_eq!(together.summary.outcome, Outcome::Stuck);
    assert_eq!(together.findings[0].code, "volume");

    let mut bundles = [
        Bundle::read("web.yaml", &text),
        Bundle::read("claim.yaml", CLAIM),
    ];
    Bundle::introduce(&mut bundles);
    let apart = bundles.iter().flat_map(reports_on);
    let apart: Vec<Summary> = apart.map(|report| report.summary).collect();
    assert_eq!(apart, [together.summary]);
}

#[test]
fn one_bad_document_spoils_no_other() {
    use Outcome::{Complete, Invalid};

    let good = manifest(web(2));
    let outdated = good.replace("apps/v1", "apps/v1beta2");
    let patch =
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: patch}\nspec: {replicas: 2}";
    let all = reports(&format!("{outdated}---\nkind: [\n---\n{good}---\n{patch}"));

    let outcomes: Vec<Outcome> = all.iter().map(|one| one.summary.outcome).collect();
    assert_eq!(outcomes, [Invalid, Complete, Invalid, Invalid]);

    let errors: String = all
        .into_iter()
        .filter_map(|one| one.summary.error)
        .collect();
    assert_has(&errors, &["`apps/v1`", "kubectl kustomize", "line "]);
}

#[test]
fn json_may_escape_an_emoji_as_two_surrogates() {
    let text = r#"{"note": "\ud83d\uDE80 \\ud8 \ud55c"}"#;
    assert_eq!(value(text)["note"], "🚀 \\ud8 한");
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

#[test]
fn a_pinned_workload_gets_the_host_that_it_names() {
    let pinned = || web(1).pod("nodeSelector: {kubernetes.io/hostname: nas}");

    let with_volume = manifest(pinned().pod(MOUNTS)) + CLAIM;
    assert_eq!(outcome(&with_volume), Outcome::Complete);

    let with_port = manifest(pinned().app("ports: [{containerPort: 80, hostPort: 80}]"));
    assert_eq!(outcome(&with_port), Outcome::Stuck);
}

#[test]
fn a_local_volume_keeps_a_workload_on_one_node() {
    const LOCAL_VOLUME: &str = "---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec: {nodeAffinity: {required: {}}}
";
    let text = manifest(web(1).pod(MOUNTS)) + CLAIM;

    assert_eq!(outcome(&text), Outcome::Stuck);
    assert_eq!(outcome(&(text + LOCAL_VOLUME)), Outcome::Complete);
}

#[test]
fn a_workload_gets_only_the_hosts_or_zones_that_it_lists() {
    for key in ["kubernetes.io/hostname", "topology.kubernetes.io/zone"] {
        let term =
            format!("{{matchExpressions: [{{key: {key}, operator: In, values: [a, b, c]}}]}}");
        let listed = format!("{{{REQUIRED}: {{nodeSelectorTerms: [{term}]}}}}");
        let apart = pod_rule(key, "web");
        let affinity = format!("affinity: {{nodeAffinity: {listed}, podAntiAffinity: {apart}}}");

        let surging = web(3).pod(&affinity);
        assert_eq!(outcome(&manifest(surging)), Outcome::Stuck, "{key}");

        let making_room = web(3)
            .pod(&affinity)
            .spec("strategy: {rollingUpdate: {maxUnavailable: 1}}");
        let summary = report(&manifest(making_room)).summary;
        assert_eq!(summary.outcome, Outcome::Complete, "{key}");
        assert_eq!(summary.fewest_available, 2, "{key}");
    }
}

#[test]
fn an_import_starts_from_a_healthy_workload() {
    const QUOTA_WITH_DEFAULTS: &str = "---
apiVersion: v1
kind: LimitRange
metadata: {name: a}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: a}
spec: {hard: {requests.cpu: 4}}
";

    let paused = report(&manifest(web(3).spec("paused: true")));
    assert_eq!(paused.summary.outcome, Outcome::Manual);
    assert_eq!(paused.summary.fewest_available, 3);
    assert_eq!(paused.findings[0].code, "manual");

    let limited = manifest(web(3)) + QUOTA_WITH_DEFAULTS;
    assert_eq!(outcome(&limited), Outcome::Complete);

    for kind in ["DaemonSet", "StatefulSet"] {
        let slower = imported_with(workload(kind, 3), "minReadySeconds=30").unwrap();
        assert_eq!(summary(&slower).fewest_available, 2, "{kind}");
    }
}

#[test]
fn what_would_fail_a_real_pipeline_is_found() {
    let misnamed = web(3).app("readinessProbe: {httpGet: {port: htpp}}");
    let misnamed = report(&manifest(misnamed));
    assert_eq!(misnamed.summary.outcome, Outcome::Stuck);
    assert_has(&misnamed.assumed.concat(), &["htpp"]);

    let slow = web(1).app("readinessProbe: {httpGet: {port: 80}, initialDelaySeconds: 700}");
    let findings = report(&manifest(slow)).findings;
    let deadline = findings.iter().find(|finding| finding.code == "deadline");
    assert!(!deadline.unwrap().fixes.is_empty());
}

#[test]
fn a_finding_cites_the_line_in_the_whole_file() {
    let padding = "# padding\n".repeat(40);
    let text = format!("{padding}{CLAIM}---\n{}", manifest(web(1).pod(MOUNTS)));
    let index = text.lines().position(|line| line.contains("volumes"));

    let citation = format!("(line {})", index.unwrap() + 1);
    assert_has(&report(&text).findings[0].detail, &[&citation]);
}

#[test]
fn a_hook_that_does_work_is_never_replaced_by_a_sleep() {
    let error = |command: &str| {
        let hook = format!("lifecycle: {{preStop: {{exec: {{command: {command}}}}}}}");
        imported_with(web(2).app(&hook), "preStop=0").err()
    };

    assert_eq!(error("[/bin/sh, -c, sleep 5]"), None);
    let refused = error("[sh, -c, 'sleep 5; nginx -s quit']").unwrap();
    assert_has(&refused.to_string(), &["more than sleep"]);
}
