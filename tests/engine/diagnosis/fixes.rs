//! That a fix says all that it does, cures, and plays from where it acts.

use super::found::{Found, found};
use crate::support::*;
use rollout::insight::{Effect, Fix, Outcome, RuleId};
use rollout::scenario::Scenario;
use rollout::words::findings::fix;

#[test]
fn a_long_sleep_comes_with_its_grace_period() {
    let case = web(3).app(PROBE).with("traffic: {routeDelaySeconds: 30}");

    let offered = found(case, RuleId::RequestsStopping).offered();
    assert_eq!(
        fix(&offered[0]).label,
        "Add a 32 s preStop sleep, raise the grace period to 42 s, and roll again"
    );
    assert_has(
        offered[0].scenario.file("web.yaml"),
        &["terminationGracePeriodSeconds: 42"],
    );
}

#[test]
fn a_flap_is_caught_by_a_wait_of_about_one_flap() {
    let case = web(3)
        .app(PROBE)
        .new_version("fault: flapping, afterSeconds: 20");

    let after = found(case, RuleId::TurnsUnready)
        .after(|fix| *fix == Fix::CatchWithMinReady { seconds: 25 });
    assert_eq!(summary(&after).fewest_available, 3);
}

#[test]
fn a_lost_node_has_a_fix_whatever_the_rollout_is_doing() {
    let strategies = [
        ("StatefulSet", ""),
        (
            "StatefulSet",
            "updateStrategy: {rollingUpdate: {partition: 2}}",
        ),
        ("StatefulSet", "updateStrategy: {type: OnDelete}"),
        ("DaemonSet", ""),
        ("DaemonSet", "updateStrategy: {type: OnDelete}"),
    ];
    for (kind, strategy) in strategies {
        for nodes in ["node-1", "node-1\nsim lose-node node-3"] {
            let script = format!("kubectl apply -f web.yaml\nsleep 60\nsim lose-node {nodes}");
            let case = workload(kind, 3).spec(strategy).script(&script);

            let offered = found(case, RuleId::LostNode).offered();
            let restores = offered
                .iter()
                .find(|tried| matches!(tried.fix, Fix::RestoreNodes { .. }));
            let restores = restores.unwrap_or_else(|| panic!("{kind}, {strategy}, {nodes}"));
            assert!(matches!(
                restores.effect,
                Effect::Recovered { replicas: 3, .. }
            ));
            assert!(restores.acts_at >= 110_000);
        }
    }
}

#[test]
fn rolling_back_goes_past_a_second_bad_version() {
    let case = web(3)
        .with("images: {'web:v2': {fault: image-pull}, 'web:v3': {fault: image-pull}}")
        .script("kubectl apply -f web.yaml\nsleep 9\nkubectl set image deploy/web app=web:v3");

    found(case, RuleId::ImagePull)
        .is_fixed_by(|fix| matches!(fix, Fix::RollBack { to: Some(1), .. }));
}

#[test]
fn rolling_back_a_stateful_set_deletes_every_broken_pod() {
    let case = workload("StatefulSet", 3)
        .app(PROBE)
        .new_version("fault: unready, afterSeconds: 60");

    found(case, RuleId::TurnsUnready)
        .is_fixed_by(|fix| matches!(fix, Fix::RollBackAndDelete { pods, .. } if pods.len() == 3));
}

#[test]
fn rolling_back_spares_the_pods_that_still_serve() {
    let example = include_str!("../../../www/examples/statefulset.yaml");
    let text = format!("images: {{'db:v2': {{fault: crash, afterSeconds: 20}}}}\n{example}");
    let found = Found::in_story(
        story(Scenario::read("example", &text).unwrap()),
        RuleId::CrashLoop,
    );

    let offered = found.offered();
    let back = offered.iter().find(|tried| tried.fix.rolls_back()).unwrap();
    assert_eq!(fix(back).label, "Roll back, and delete the 2 stuck pods");
    assert_has(&back.scenario.script, &["pod db-0", "pod db-3"]);

    let after = summary(&found.after(Fix::rolls_back));
    assert_eq!(after.outcome, Outcome::Complete);
    assert!(after.fewest_available > 0);
}
