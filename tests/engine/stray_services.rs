//! A Service that selects nothing does not vanish from an import.

use crate::command_line::{check, rollout};

const API: &str = "apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 4
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
      - name: api
        image: api:1
        lifecycle: {preStop: {sleep: {seconds: 5}}}
        readinessProbe: {httpGet: {path: /, port: 80}}
";
const CHECK: &str = "check - --max-failed 0";
const STRAY: &str = "selects none of the pods";

fn with_service(name: &str, selector: &str) -> String {
    format!(
        "{API}---\n{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, \
         spec: {{selector: {{{selector}}}, ports: [{{port: 80}}]}}}}\n"
    )
}

#[test]
fn a_mistyped_selector_fails_the_requests() {
    for selector in ["app: apx", "ap: api"] {
        let parts = ["The selector of Service api", STRAY];
        check(CHECK, with_service("api", selector), 1, &parts);
    }
}

#[test]
fn a_service_that_may_be_innocent_is_named() {
    check(CHECK, with_service("front", "app: apx"), 0, &[STRAY]);
    check(
        CHECK,
        with_service("api", "app: api, role: leader"),
        0,
        &[STRAY],
    );
}

#[test]
fn a_service_for_other_pods_or_without_a_selector_is_no_stray() {
    let other = API.replace("api}", "apx}");
    let both = format!("{}---\n{other}", with_service("api", "app: apx"));
    for text in [both, with_service("api", "")] {
        let (exit, text) = rollout(CHECK, text);
        assert!(exit == 0 && !text.contains(STRAY), "{text}");
    }
}
