//! The `rollout` command never passes what it did not judge, and says what it left out.

use crate::command_line::{check, rollout};
use crate::reducer::Visitor;
use crate::support::*;
use rollout::scenario::import::Bundle;
use rollout::view::page::ImportAction;
use serde_json::Value;

const SERVICE: &str = "kubectl expose deploy/web --port=80";
const FLAGGER: &str = "{apiVersion: flagger.app/v1beta1, kind: Canary, metadata: {name: c}, \
                       spec: {targetRef: {kind: Deployment, name: web}}}";
const POD_TEMPLATE: &str = "template: {spec: {containers: [{name: a, image: a}]}}";

fn manifest(kind: &str, namespace: &str, name: &str, replicas: i32) -> String {
    format!(
        "---
apiVersion: apps/v1
kind: {kind}
metadata: {{name: {name}, namespace: {namespace}}}
spec:
  replicas: {replicas}
  selector: {{matchLabels: {{app: web}}}}
  template:
    metadata: {{labels: {{app: web}}}}
    spec: {{containers: [{{name: app, image: 'web:v1'}}]}}
"
    )
}

fn deployment(name: &str, replicas: i32) -> String {
    manifest("Deployment", "default", name, replicas)
}

fn object(version: &str, kind: &str, spec: &str) -> String {
    format!("---\napiVersion: {version}\nkind: {kind}\nmetadata: {{name: x}}\nspec: {{{spec}}}\n")
}

fn script(lines: &str) -> String {
    web(3).script(lines).scenario().to_text()
}

/// The exit code, and one key of each object printed.
fn column(arguments: &str, input: &str, key: &str) -> (i32, String) {
    let (exit, text) = rollout(arguments, input);
    let objects = text
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let values: Vec<String> = objects.map(|object| object[key].to_string()).collect();
    (exit, values.join(" ").replace('"', ""))
}

#[test]
fn a_run_without_a_verdict_says_why() {
    let cut = script("kubectl wait --for=condition=x pods --all --timeout=200h\nkubectl get pods");
    let unready = web(3).after_setup("kubectl get nope").scenario().to_text();
    let empty = "setup: kubectl get nope\nscript: sleep 1".to_owned();

    for (input, why) in [
        (cut, "cut off at the limit"),
        (unready, "of setup"),
        (empty, "Line 1 of setup"),
    ] {
        check("check -", &input, 2, &["unknown", why]);
        check(
            "check - --json",
            &input,
            2,
            &[r#""code":"no-verdict""#, why],
        );
        for command in ["run -", "run - --summary", "run - --json"] {
            check(command, &input, 1, &[why]);
        }
        check("svg -", &input, 2, &[why]);
    }
}

#[test]
fn a_scenario_without_a_workload_does_not_pass() {
    check("check -", "script: sleep 1", 2, &["no workload"]);
}

#[test]
fn a_failed_line_is_named() {
    let input = script("# note\nkubectl set image deploy/web wrong=web:v2");
    let named = "Line 2 of the script";
    check(
        "check -",
        &input,
        1,
        &["(line 2 failed)", named, "wrong=web:v2"],
    );
    check(
        "check - --json",
        &input,
        1,
        &[r#""passes":false,"failedLines":[2]"#, named],
    );
    check("run - --summary", &input, 1, &[named]);
    check("svg -", &input, 1, &["<svg", named]);
}

#[test]
fn the_budget_that_blocks_a_drain_is_named() {
    let budget = "kubectl create pdb guard --selector=app=web --min-available=3";
    for drain in ["kubectl drain node-1", "kubectl drain node-1 --timeout=20s"] {
        let input = web(3)
            .after_setup(budget)
            .script(drain)
            .scenario()
            .to_text();
        check("check -", input, 1, &["budget guard blocks it"]);
    }
}

#[test]
fn a_deleted_workload_passes_only_if_it_leaves_no_gap() {
    let delete = "kubectl delete deploy/web";
    let green = "kubectl create deploy green --image=web:v2\nsleep 30";
    let switch = r#"kubectl patch svc/web -p '{"spec":{"selector":{"app":"green"}}}'"#;
    for (lines, exit) in [
        (delete.to_owned(), 1),
        (format!("{delete}\nkubectl delete svc/web"), 1),
        (format!("{green}\n{delete}"), 1),
        (format!("{green}\n{switch}\nsleep 5\n{delete}"), 0),
        (format!("{green}\nkubectl delete svc/web\n{delete}"), 0),
        (format!("{delete}\nkubectl apply -f running.yaml"), 0),
    ] {
        let input = web(3)
            .after_setup(SERVICE)
            .script(&lines)
            .scenario()
            .to_text();
        let (code, text) = rollout("check -", input);
        assert_eq!(code, exit, "{lines}\n{text}");
        assert_eq!(
            text.contains("Nothing takes its place"),
            exit == 1,
            "{text}"
        );
    }
}

#[test]
fn run_rolls_every_workload_of_a_manifest() {
    let both = deployment("a", 3) + &deployment("b", 4);
    assert_eq!(column("run - --summary", &both, "name"), (0, "a b".into()));
    assert_eq!(
        column("run - --summary --workload b", &both, "name"),
        (0, "b".into())
    );
    check("run -", &both, 0, &["Deployment a", "Deployment b"]);
    check("svg -", &both, 0, &["only a is rolled"]);

    let first_invalid = deployment("a", -3) + &deployment("b", 4);
    let outcomes = column("run - --summary", &first_invalid, "outcome");
    assert_eq!(outcomes, (2, "invalid complete".into()));
}

#[test]
fn a_workload_is_chosen_by_namespace_and_kind() {
    let manifests = manifest("Deployment", "staging", "web", 2)
        + &manifest("Deployment", "prod", "web", 3)
        + &manifest("StatefulSet", "prod", "web", 4);
    let setup = "kubectl create ns staging; kubectl create ns prod; kubectl apply -f all.yaml";
    let scenario = format!(
        "{:#}",
        serde_json::json!({"files": {"all.yaml": manifests}, "setup": setup})
    );

    for input in [&manifests, &scenario] {
        for command in ["run", "run --summary", "run --json", "svg", "sweep"] {
            let choices = "ambiguous; write staging/web or prod/deployment/web or statefulset/web";
            check(&format!("{command} - --workload web"), input, 2, &[choices]);
        }
        for (name, replicas) in [
            ("staging/web", "2"),
            ("prod/deploy/web", "3"),
            ("sts/web", "4"),
        ] {
            let arguments = format!("run - --summary --workload {name}");
            assert_eq!(column(&arguments, input, "replicas").1, replicas);
        }
        check("svg - --workload staging/web", input, 0, &["<svg"]);
    }
}

#[test]
fn what_is_not_simulated_is_named() {
    let runs_pods = "no verdict covers";
    let steers = "acts on this workload";
    for (version, kind, spec, words) in [
        ("argoproj.io/v1alpha1", "Rollout", POD_TEMPLATE, runs_pods),
        ("serving.knative.dev/v1", "Service", POD_TEMPLATE, runs_pods),
        (
            "apps.openshift.io/v1",
            "DeploymentConfig",
            POD_TEMPLATE,
            runs_pods,
        ),
        (
            "apps.kruise.io/v1beta1",
            "StatefulSet",
            POD_TEMPLATE,
            runs_pods,
        ),
        ("batch/v1", "Job", POD_TEMPLATE, runs_pods),
        ("batch/v1beta1", "CronJob", "", runs_pods),
        ("v1", "Pod", "containers: [{name: a, image: a}]", runs_pods),
        (
            "keda.sh/v1alpha1",
            "ScaledObject",
            "scaleTargetRef: {name: web}",
            steers,
        ),
        (
            "example.com/v1",
            "Pacer",
            "apps: [{kind: Deployment, name: web}]",
            steers,
        ),
        (
            "example.com/v1",
            "Pacer",
            "targetRef: {name: other}",
            "Custom resources",
        ),
    ] {
        let input = object(version, kind, spec) + &deployment("web", 2);
        let name = format!("Not modelled: {kind} x");
        for command in ["check -", "run - --summary"] {
            check(command, &input, 0, &[&name, words]);
        }
    }

    let alone = object("argoproj.io/v1alpha1", "Rollout", POD_TEMPLATE);
    check("check -", alone, 2, &["Rollout x (argoproj.io)"]);
}

#[test]
fn a_scenario_names_what_it_only_stores() {
    let mut scenario = web(2)
        .after_setup("kubectl apply -f canary.yaml")
        .scenario();
    scenario.set_file("canary.yaml", FLAGGER);
    for command in ["check -", "run -", "run - --json", "svg -"] {
        check(command, scenario.to_text(), 0, &["Canary c (flagger.app)"]);
    }
}

#[test]
fn what_acts_on_a_workload_may_stand_in_another_file() {
    let other = format!("{FLAGGER}\n{}", deployment("other", 1));
    let mut bundles = [
        Bundle::read("a", &deployment("web", 2)),
        Bundle::read("b", &other),
    ];
    Bundle::introduce(&mut bundles);

    let skipped = bundles[0].not_simulated(bundles[0].workloads.first());
    assert_has(
        &skipped[0].to_string(),
        &["Canary c", "acts on this workload"],
    );
}

#[test]
fn the_page_says_what_its_import_does_not_simulate() {
    let mut visitor = Visitor::at("");
    visitor.send(ImportAction::Type(format!(
        "{FLAGGER}\n{}",
        deployment("web", 2)
    )));
    visitor.send(ImportAction::ReadPasted);

    let playground = &visitor.page.playground;
    let assumed = playground.session.scenario.assumed.as_ref().unwrap();
    assert_has(&assumed[0], &["Canary c"]);
    assert_has(
        &playground.notice.as_ref().unwrap().to_string(),
        &["Canary c"],
    );
}

#[test]
fn an_import_lists_its_config_maps_and_secrets_in_one_line() {
    let input = deployment("web", 2) + &object("v1", "Secret", "") + &object("v1", "ConfigMap", "");
    check("check -", input, 0, &["Left out: ConfigMap x, Secret x."]);
}

#[test]
fn control_characters_are_shown_as_text() {
    let hostile = r#""a\e[2J\u009b\u202e\r\tcomplete\nFORGED""#;
    let in_script = "kubectl get 'a\u{1b}[2J\u{9b}\nFORGED'";
    for input in [
        deployment(hostile, 2),
        format!("{}  {hostile}: 1\n", deployment("web", 2)),
        deployment("web", 2) + &object("a.b/v1", hostile, ""),
        script(in_script),
        web(2).after_setup(in_script).scenario().to_text(),
        format!("script: sleep 1\nassumed: [{hostile}]\nsetup: kubectl create deploy a --image=a"),
    ] {
        for command in [
            "run",
            "run --json",
            "run --summary",
            "check",
            "check --json",
            "svg",
            "sweep",
        ] {
            let (_, text) = rollout(&format!("{command} -"), &input);
            let is_raw = text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']);
            assert!(!is_raw && !text.contains("\nFORGED"), "{command}: {text}");
        }
    }

    check(
        "check -",
        deployment(hostile, 2),
        2,
        &[r"a\u001b[2J\u009b\u202e\u000d\tcomplete\nFORGED"],
    );
    check("run \u{1b}[2J", "", 2, &[r"\u001b[2J"]);
}
