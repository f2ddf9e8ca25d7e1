//! How long a run watches, and that all who show it agree at every step.

use crate::support::*;
use rollout::api::SetKind;
use rollout::cluster::Set;
use rollout::insight::Story;
use rollout::kubectl::{FULL, shell};
use rollout::model::SECOND;
use rollout::scenario::Scenario;
use rollout::traffic::Stream;
use rollout::view::Session;
use rollout::view::screen::status::status;

const APPLY: &str = "kubectl apply -f web.yaml";

/// These take no time in the foreground.
const READS: [&str; 11] = [
    "kubectl get all -o yaml",
    "kubectl get pods -w",
    "kubectl get events | grep -c Killing",
    "kubectl get pod missing",
    "kubectl describe TARGET",
    "kubectl logs TARGET -f",
    "kubectl rollout history TARGET",
    "kubectl rollout status TARGET &",
    "kubectl rollout status TARGET --timeout=17m &",
    "kubectl wait TARGET --for=delete --timeout=1234s &",
    "kubectl wait pods --all --for=condition=Ready --timeout=7s && kubectl get pods &",
];

/// These would delay any line after them.
const LAST_READS: [&str; 4] = [
    "kubectl rollout status TARGET",
    "kubectl rollout status TARGET --timeout=25m",
    "kubectl wait TARGET --for=delete --timeout=20m",
    "kubectl get pod missing",
];

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn with_reads(script: &str, target: &str, dice: &mut Dice) -> String {
    let mut lines = Vec::new();
    for line in script.lines() {
        lines.extend([line, dice.pick(&READS)]);
    }
    for _ in 0..dice.below(3) {
        lines.push(dice.pick(&LAST_READS));
    }
    lines.join("\n").replace("TARGET", target)
}

#[test]
fn reads_change_no_summary() {
    for seed in seeds(150) {
        let mut dice = Dice(seed);
        let scenario = dice.case().scenario();
        let plain = story(scenario.clone());
        let target = plain.run().cluster()[plain.workload.unwrap()].argument();

        let trailing_wait = format!("kubectl wait {target} --for=delete --timeout=77s || true");
        let read = story(Scenario {
            setup: format!("{}\n{trailing_wait}", scenario.setup),
            script: with_reads(&scenario.script, &target, &mut dice),
            ..scenario
        });
        let case = format!("seed {seed}:\n{}", read.run().scenario.script);
        assert_eq!(read.analysis.end(), plain.analysis.end(), "{case}");

        assert_eq!(
            read.analysis.summaries(),
            plain.analysis.summaries(),
            "{case}"
        );
    }
}

#[test]
fn a_read_that_outlasts_the_watch_still_gets_its_answer() {
    let story = web(2)
        .script(&format!(
            "{APPLY}\nkubectl wait deploy/web --for=delete --timeout=1h\necho after"
        ))
        .story();
    let run = story.run();

    assert_has(&run.lines[1].out.stderr, &["timed out"]);
    assert_eq!(run.lines[2].started - run.origin, 3600 * SECOND);
    assert_eq!(run.watched_until(), web(2).story().run().watched_until());
}

#[test]
fn a_write_after_a_long_read_is_watched() {
    let script = format!("kubectl wait deploy/web --for=delete --timeout=1h\n{APPLY}");
    let story = web(2).script(&script).story();
    assert!(times(&story, "complete")[0] > 3600);
    assert!(story.end() - story.run().origin > 3600 * SECOND);
}

#[test]
fn an_outage_that_begins_with_the_last_change_shows() {
    let story = web(3)
        .app(PROBE)
        .app("lifecycle: {preStop: {sleep: {seconds: 2}}}")
        .new_version("fault: unready, afterSeconds: 20")
        .story();

    assert_eq!(summary(&story).outage, 10 * SECOND);
    assert_eq!(summary(&story).failed_requests, 1000);
    assert_eq!(story.steps.last().unwrap().at, story.end());
    assert_has(
        &sentences(&story, "counted")[0].detail,
        &["1,000 failed so far"],
    );
}

#[test]
fn a_sleep_lengthens_the_watch() {
    let story = web(2).script(&format!("{APPLY}\nsleep 300")).story();
    assert_eq!(story.end() - story.run().origin, 300 * SECOND);
}

#[test]
fn the_last_step_has_every_failed_request() {
    for seed in seeds(300) {
        let story = Dice(seed).case().story();
        let flow = story.flow().unwrap();
        let on_stage = flow.requests(0, story.steps.last().unwrap().at, &Stream::fails_users);

        assert_eq!(
            on_stage,
            flow.requests(0, u64::MAX, &Stream::fails_users),
            "seed {seed}"
        );
        let on_card = story.summary().unwrap().failed_requests;
        assert_eq!(on_stage, on_card, "seed {seed}");
    }
}

#[test]
fn status_and_kubectl_agree_with_the_stage() {
    let budgets = "minReadySeconds: 5, strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 2}}";
    check_every_step(web(10).app(PROBE).spec(budgets).scenario(), "10 pods");

    for seed in seeds(120) {
        check_every_step(Dice(seed).case().scenario(), &format!("seed {seed}"));
    }
}

fn check_every_step(scenario: Scenario, case: &str) {
    let mut session = Session::new(scenario, &FULL, None);
    let story = session.story().clone();

    for step in 0..story.steps.len().min(150) {
        session.go_to(step);
        let Some(set) = session.workload() else {
            continue;
        };
        let case = format!("{case}, step {step}");

        check_track(&story, step, set, &case);
        check_status(&session, set, &case);
    }
}

/// A track has one sample for an instant, which is as its last step shows it.
fn check_track(story: &Story, step: usize, set: &Set, case: &str) {
    let at = story.steps[step].at;
    if step == 0 || story.step_at(at) != step {
        return;
    }

    let sample = story.analysis.track(story.workload.unwrap()).at(at);
    assert_eq!(sample.all_available(), set.tally.available, "{case}");
    assert_eq!(
        sample.pods(),
        set.tally.active + set.tally.terminating,
        "{case}"
    );
}

fn check_status(session: &Session, set: &Set, case: &str) {
    let status = status(session, session.story().workload.unwrap());
    if set.gone {
        assert_eq!((status.ready, status.available), (0, 0), "{case}");
        assert!(status.versions.is_empty(), "{case}");
        return;
    }
    let shown = (status.ready, status.available);
    assert_eq!(shown, from_kubectl(session, set), "{case}");

    // Kubernetes' own counts differ from the stage's as docs/fidelity.md says.
    let tally = set.tally;
    let on_stage = match set.kind {
        SetKind::StatefulSet => (
            tally.ready + tally.terminating_ready,
            tally.available + tally.terminating_available,
        ),
        SetKind::DaemonSet if !has_one_pod_on_each_node(session, set) => return,
        _ => (tally.ready, tally.available),
    };
    if set.kind == SetKind::Deployment || set.min_ready() == 0 {
        assert_eq!(shown, on_stage, "{case}");
    } else {
        assert_eq!(shown.0, on_stage.0, "{case}");
        assert!(shown.1 <= on_stage.1, "{case}");
    }
}

fn has_one_pod_on_each_node(session: &Session, set: &Set) -> bool {
    set.tally.terminating == 0
        && session.cluster().all_nodes().all(|(id, node)| {
            set.active_pods_on(id) == 1 && rollout::controllers::node_fit(set, node).should_run
        })
}

/// How many are ready, and how many available.
fn from_kubectl(session: &Session, set: &Set) -> (u32, u32) {
    let fields = match set.kind {
        SetKind::DaemonSet => "{.status.numberReady},{.status.numberAvailable}",
        _ => "{.status.readyReplicas},{.status.availableReplicas}",
    };
    let line = format!("kubectl get {} -o jsonpath='{fields}'", set.argument());
    let (_, pipeline) = shell::parse(&line).remove(0).chain.unwrap().remove(0);

    let run = session.story().run();
    let mut machine = run.seek(session.present(), Some(&session.moment.machine));
    let printed = machine.call(&run.journal).run(&pipeline).stdout;
    let (ready, available) = printed.trim().split_once(',').unwrap();
    (ready.parse().unwrap_or(0), available.parse().unwrap_or(0))
}

#[test]
fn a_restart_is_told_with_its_owner_and_its_true_cause() {
    for (kind, owner) in [
        ("Deployment", "its ReplicaSet"),
        ("StatefulSet", "its StatefulSet"),
        ("DaemonSet", "its DaemonSet"),
    ] {
        let crash = format!("sim crash $(sim pod {}/web 1 1)", kind.to_lowercase());
        let story = workload(kind, 3).app(PROBE).script(&crash).story();

        assert_has(&sentences(&story, "restart")[0].detail, &[owner]);
        assert_has(
            &sentences(&story, "failure")[0].detail,
            &["has restarted", "need 1 s"],
        );
    }

    let unprobed = web(3)
        .script("sim crash $(sim pod deployment/web 1 1)")
        .story();
    assert_has(
        &sentences(&unprobed, "failure")[0].detail,
        &["no readiness check"],
    );
}

#[test]
fn text_that_grows_in_the_shell_is_refused() {
    let megabyte = format!("A='{}'\n{}", "a ".repeat(500), "A=\"$A$A\"\n".repeat(10));
    let refuses = |lines: &str, limit: &str| {
        let story = web(1).script(&format!("{megabyte}{lines}")).story();
        assert_has(&story.run().lines.last().unwrap().out.stderr, &[limit]);
    };
    let too_long = "limit of 8,000,000 bytes";

    refuses("echo $A", "limit of 100,000 words");
    refuses(&format!("echo {}", "\"$A\" ".repeat(5000)), too_long);
    refuses(
        &format!("echo \"$A\" > f\ncat {}", "f ".repeat(5000)),
        too_long,
    );
    refuses(
        &format!("echo {}", "\"$(echo \"$A\")\" ".repeat(5000)),
        too_long,
    );
    refuses(&format!("echo {}", "> \"$A\" ".repeat(5000)), too_long);
    refuses(&"B=\"$A\"\n".repeat(40), "limit of 32,000,000 bytes");
    refuses(&"echo \"$A\" > f\n".repeat(40), "limit of 32,000,000 bytes");

    refuses(
        &format!("echo \"$A\" > f\nkubectl apply {}", "-f f ".repeat(5000)),
        too_long,
    );
    refuses(
        &format!(
            "kubectl get pods -o custom-columns={}",
            ["\"$A\":."; 9].join(",")
        ),
        too_long,
    );

    let word = format!("W={}\n{}", "a".repeat(1000), "W=$W$W\n".repeat(10));
    refuses(
        &format!("{word}echo $W | awk '{{print $1{}}}'", ", $1".repeat(5000)),
        too_long,
    );
}
