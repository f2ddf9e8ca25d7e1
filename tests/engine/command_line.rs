//! The `rollout` command's output and exit codes.

use crate::support::*;
use std::io::Write;
use std::process::{Command, Stdio};

/// The exit code, and standard output followed by standard error.
pub fn rollout(arguments: &str, input: impl AsRef<[u8]>) -> (i32, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_rollout"))
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(input.as_ref()).unwrap();

    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

#[track_caller]
pub fn check(arguments: &str, input: impl AsRef<[u8]>, code: i32, parts: &[&str]) {
    let (exit, text) = rollout(arguments, input);
    assert_has(&text, parts);
    assert_eq!(exit, code, "{text}");
}

fn manifest() -> String {
    web(4).scenario().file("web.yaml").to_owned()
}

#[test]
fn run_narrates_and_reports_each_line() {
    let update = web(3).scenario().to_text();
    let story = ["Revision 2 grows from 1 to 2", "complete"];
    check("run -", &update, 0, &story);

    let figures = [
        r#""outcome":"complete","seconds":9,"#,
        r#""fewestAvailable":3"#,
    ];
    check("run - --summary", &update, 0, &figures);

    let failing = web(3).script("# note\nsleep 1\nkubectl get nope");
    let lines = [r#"{"command":"sleep 1","exit":0"#, r#""exit":1"#];
    check("run - --json", failing.scenario().to_text(), 1, &lines);
}

#[test]
fn run_refuses_what_it_can_not_read() {
    check("run -", "script: [", 2, &["line 1"]);
    check("run no-such-file", "", 2, &["no-such-file"]);
    check(
        "run - --workload db",
        manifest(),
        2,
        &["no workload called db"],
    );
}

#[test]
fn run_tells_of_every_workload() {
    let case = web(1)
        .script("kubectl scale deploy/web --replicas=2\nkubectl create deploy shop --image=shop");
    let both = ["web has its 2 pods", "The rollout of shop is complete"];
    check("run -", case.scenario().to_text(), 0, &both);
}

#[test]
fn check_exits_by_the_worst_finding() {
    let advice = [r#""findings":[{"#, r#""mends":["Add a readiness probe"#];
    check("check - --json", manifest(), 0, &advice);

    let breach = ["3 available, and 4 required"];
    check("check - --min-available 100%", manifest(), 1, &breach);

    let stuck = web(3).new_version("fault: image-pull").scenario();
    check("check -", stuck.to_text(), 1, &["stuck", "Fix: Roll back"]);

    let misspelt = manifest().replace("replicas", "replica");
    check("check -", misspelt, 2, &["invalid", "did you mean"]);

    let no_workload = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}";
    check("check -", no_workload, 2, &["no Deployment"]);
}

#[test]
fn check_reads_utf_16() {
    let text = format!("\u{feff}{}", manifest());
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    check("check -", bytes, 0, &["complete"]);
}

#[test]
fn sweep_prints_its_map_and_its_answer() {
    let answer = [
        "×",
        "Fastest: maxSurge 4, maxUnavailable 0",
        "kubectl patch",
    ];
    check("sweep - --min-available 100%", manifest(), 0, &answer);
    check("sweep - --max-seconds 1", manifest(), 1, &["limit on time"]);
    check(
        "sweep - --axes nodes,nodes",
        manifest(),
        2,
        &["two different settings"],
    );
}

#[test]
fn svg_prints_its_picture() {
    check("svg -", manifest(), 0, &["<svg", "animateTransform"]);
    check("svg - --step 999", manifest(), 2, &["steps 1 to"]);
}

#[test]
fn sweep_names_the_file_that_it_was_given() {
    let folder = env!("CARGO_TARGET_TMPDIR");
    let file = format!("{folder}/mine.yaml");
    std::fs::write(&file, manifest()).unwrap();

    let output = Command::new(env!("CARGO_BIN_EXE_rollout"))
        .args(["sweep", "mine.yaml"])
        .current_dir(folder)
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_has(&text, &["change to mine.yaml,", "--- a/mine.yaml\n"]);

    let parts = ["change to your manifest,", "--- a/your manifest\n"];
    check("sweep -", manifest(), 0, &parts);
}
