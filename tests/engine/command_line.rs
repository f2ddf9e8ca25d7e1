//! The `rollout` command's output and exit codes.

use crate::support::*;
use std::io::Write;
use std::process::{Command, Stdio};

pub fn rollout(arguments: &str, input: impl AsRef<[u8]>) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollout"));
    let mut child = command
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_ref())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[track_caller]
fn check(arguments: &str, input: impl AsRef<[u8]>, code: i32, parts: &[&str]) {
    let (exit, text) = rollout(arguments, input);
    assert_has(&text, parts);
    assert_eq!(exit, code, "{text}");
}

#[test]
fn run_narrates_and_reports_each_line() {
    let scenario = |script: &str| web(3).script(script).scenario().to_text();
    check(
        "run -",
        scenario("kubectl apply -f web.yaml"),
        0,
        &["Revision 2 grows from 1 to 2", "complete"],
    );
    check(
        "run - --json",
        scenario("# note\nsleep 1\nkubectl get nope"),
        1,
        &["{\"command\":\"sleep 1\",\"exit\":0", "\"exit\":1"],
    );
    check(
        "run - --summary",
        scenario("kubectl apply -f web.yaml"),
        0,
        &[
            "\"outcome\":\"complete\",\"seconds\":9,",
            "\"fewestAvailable\":3",
        ],
    );
    check("run -", "script: [", 2, &["line 1"]);
    check("run no-such-file", "", 2, &["no-such-file"]);
}

#[test]
fn check_exits_by_the_worst_finding() {
    let manifest = web(4).scenario().file("web.yaml").to_owned();
    check(
        "check - --json",
        &manifest,
        0,
        &["\"findings\":[{", "Add a readiness probe"],
    );
    check(
        "check -",
        format!("\u{feff}{manifest}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
        0,
        &["complete"],
    );
    check(
        "check - --min-available 100%",
        &manifest,
        1,
        &["3 available, and 4 required"],
    );
    check(
        "check -",
        web(3).new_version("fault: image-pull").scenario().to_text(),
        1,
        &["stuck", "Mend: Roll back"],
    );
    check(
        "check -",
        manifest.replace("replicas", "replica"),
        2,
        &["invalid", "did you mean"],
    );
    check(
        "check -",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}",
        2,
        &["no Deployment"],
    );
}

#[test]
fn sweep_and_svg_print_their_pictures() {
    let manifest = web(4).scenario().file("web.yaml").to_owned();
    check(
        "sweep - --min-available 100%",
        &manifest,
        0,
        &[
            "×",
            "Fastest: maxSurge 4, maxUnavailable 0",
            "kubectl patch",
        ],
    );
    check("sweep - --max-seconds 1", &manifest, 1, &["limit on time"]);
    check("svg -", &manifest, 0, &["<svg", "animateTransform"]);
    check("svg - --step 999", &manifest, 2, &["steps 1 to"]);
}

#[test]
fn run_tells_of_every_workload() {
    let scenario = web(1)
        .script("kubectl scale deploy/web --replicas=2\nkubectl create deploy shop --image=shop")
        .scenario();
    check(
        "run -",
        scenario.to_text(),
        0,
        &["web has its 2 pods", "The rollout of shop is complete"],
    );
}
