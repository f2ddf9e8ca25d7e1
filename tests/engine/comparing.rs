//! Comparing settings, and finding the best ones.

use crate::support::*;
use rollout::api::Amount;
use rollout::insight::sweep::{Axes, Limits, Sweep, Void};
use rollout::insight::variants;
use rollout::model::SECOND;
use rollout::scenario::Knob;
use rollout::words::findings::sweep::describe;

const STRICT: Limits = Limits {
    least_available: Some(Amount::Percent(90)),
    most_extra_pods: Some(Amount::Pods(4)),
    most_failed_requests: Some(0),
    catches_crash_after: Some(20),
    most_seconds: None,
};

fn swept(case: Case, limits: Limits) -> Sweep {
    let story = case.story();
    let focus = story.focus.as_ref().unwrap();
    let axes = Axes {
        across: Knob::MaxSurge,
        down: Knob::MaxUnavailable,
    };

    let mut map = Sweep::new(&story.analysis, focus, axes, limits).unwrap();
    while map.advance() {}
    map
}

#[test]
fn the_classic_variants_trade_time_for_capacity() {
    let base = web(4).story();
    let focus = base.focus.as_ref().unwrap();

    let mut seconds = Vec::new();
    let mut fewest_available = Vec::new();
    for settings in variants::classic(focus.kind) {
        let summary = summary(&variants::story(&base.analysis, focus, &settings).unwrap());
        seconds.push(summary.duration.unwrap() / SECOND);
        fewest_available.push(summary.fewest_available);
    }

    assert_eq!(seconds, [12, 12, 6, 5]);
    assert_eq!(fewest_available, [3, 4, 3, 0]);
}

#[test]
fn the_map_finds_the_fastest_settings_within_the_limits() {
    let case = || web(10).app(PROBE);
    let map = swept(case(), STRICT);
    assert_eq!(map.cells.len(), 121);
    assert_eq!(map.cells[0].void(), Some(Void::Refused));

    let best = map.best().unwrap();
    assert_eq!(
        describe(&map, best),
        "maxSurge 2, maxUnavailable 0, preStop 2, minReadySeconds 18"
    );

    let steps = map.advice(best).unwrap();
    let patch = steps[0].command().unwrap();
    let patched = case().script(&format!("{patch}\nkubectl get deploy web -o yaml"));
    assert_has(
        &patched.output(),
        &[
            "maxSurge: 2",
            "minReadySeconds: 18",
            "seconds: 2",
            "readinessProbe",
        ],
    );
}

#[test]
fn the_map_says_why_no_settings_are_within_the_limits() {
    let reason = swept(web(4), STRICT).best().unwrap_err();
    assert_has(&reason.to_string(), &["failed requests"]);
}
