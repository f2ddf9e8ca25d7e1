//! What must hold of findings and fixes, tried on seeded scenarios of every kind.

use crate::support::*;
use rollout::api::Json;
use rollout::insight::{Analysis, Effect, Ongoing, Outcome, Rule, RuleId, Story, TriedFix};
use rollout::kubectl::FULL;
use rollout::model::{Fact, SetId};
use rollout::scenario::Scenario;
use rollout::words::findings;
use std::rc::Rc;

/// The variable `SEEDS` overrides the usual number.
fn stories(usual: u64) -> impl Iterator<Item = (u64, Rc<Story>)> {
    let count = std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap());
    (0..count).map(|seed| (seed, story(scenario(seed))))
}

/// Every third loses a node, and every third ends in some other mishap.
fn scenario(seed: u64) -> Scenario {
    let mut dice = Dice(seed);
    let mut scenario = dice.case().scenario();
    let pause = dice.pick(&[0, 3, 20, 90]);
    let mishap = match seed % 3 {
        0 => return scenario,
        1 => dice.pick(&["sim lose-node node-1", "sim lose-node node-2"]),
        _ => dice.pick(&[
            "kubectl delete -f web.yaml",
            "kubectl delete nodes --all",
            "kubectl create quota cap --hard=pods=1 && kubectl delete pods --all --wait=false",
            "kubectl taint nodes --all team=db:NoExecute",
            "kubectl delete pods --all --wait=false",
        ]),
    };
    scenario.script = format!("{}\nsleep {pause}\n{mishap}\n", scenario.script.trim_end());
    scenario
}

#[test]
fn every_outcome_but_complete_is_explained() {
    let mut unexplained = Vec::new();
    for (seed, story) in stories(600) {
        for workload in &story.analysis.workloads {
            if !is_explained(&story.analysis, *workload) {
                unexplained.push((seed, story.analysis.summary(*workload).outcome));
            }
        }
    }
    assert_eq!(unexplained, []);
}

fn is_explained(analysis: &Analysis, workload: SetId) -> bool {
    let summary = analysis.summary(workload);
    let all = analysis.findings(workload);
    for finding in &all {
        assert!(!findings::finding(analysis, finding).explanation.is_empty());
    }

    let mut rules = all.iter().map(|finding| &finding.rule);
    match summary.outcome {
        Outcome::Complete => !rules.any(is_root_cause),
        Outcome::Stuck => rules.any(is_root_cause),
        // Its pods may all be available, and serve nobody.
        Outcome::Degraded => rules.any(|rule| {
            is_root_cause(rule)
                || (summary.ongoing.contains(&Ongoing::Outage)
                    && matches!(rule, Rule::RequestsFail { .. }))
        }),
        Outcome::Manual => rules.any(|rule| rule.id() == RuleId::Manual),
        Outcome::Deleted => rules.any(|rule| matches!(rule, Rule::Deleted { by: Some(_), .. })),
        Outcome::Unknown | Outcome::Invalid => summary.error.is_some(),
    }
}

fn is_root_cause(rule: &Rule) -> bool {
    matches!(
        rule,
        Rule::Refused(_)
            | Rule::Unschedulable(_)
            | Rule::VolumeInUse { .. }
            | Rule::LostNode { .. }
            | Rule::ImagePull { .. }
            | Rule::ProbeKillsBoot { .. }
            | Rule::InitFails { .. }
            | Rule::CrashLoop { .. }
            | Rule::TurnsUnready { .. }
            | Rule::NeverReady { .. }
            | Rule::StuckRollback { .. }
            | Rule::MissedTimer { .. }
    )
}

#[test]
fn every_offered_fix_gives_its_figures() {
    let mut checked = 0;
    for (seed, story) in stories(150) {
        let analysis = &story.analysis;
        let workload = story.workload.unwrap();
        for finding in analysis.findings(workload) {
            for tried in analysis.try_fixes(workload, &finding) {
                let case = format!("seed {seed}, {:?}", tried.fix);
                check_label(&story, &tried, &case);
                check_figures(&story, &tried, &case);
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

/// Each number that the fix writes into the manifest is in its label.
fn check_label(story: &Story, tried: &TriedFix, case: &str) {
    let focus = story.focus.as_ref().unwrap();
    let label = findings::fix(tried).label;
    let fields = [
        "spec.minReadySeconds",
        "spec.progressDeadlineSeconds",
        "spec.strategy.rollingUpdate.maxSurge",
        "spec.strategy.rollingUpdate.maxUnavailable",
        "spec.updateStrategy.rollingUpdate.maxSurge",
        "spec.updateStrategy.rollingUpdate.maxUnavailable",
        "spec.template.spec.terminationGracePeriodSeconds",
        "spec.template.spec.containers[0].lifecycle.preStop.sleep.seconds",
        "spec.template.spec.containers[0].readinessProbe.periodSeconds",
        "spec.template.spec.containers[0].livenessProbe.periodSeconds",
    ];
    for field in fields {
        let written = focus.doc(&tried.scenario).at(field);
        if !written.is_null() && written != focus.doc(&story.run().scenario).at(field) {
            assert!(label.contains(&written.to_string()), "{case}: {field}");
        }
    }
}

/// From the scenario's text, as a person who took the fix would run it.
fn check_figures(story: &Story, tried: &TriedFix, case: &str) {
    let fixed = Analysis::new(
        Scenario::read("fixed", &tried.scenario.to_text()).unwrap(),
        &FULL,
    );
    let twin = fixed.find(story.focus.as_ref().unwrap()).unwrap();
    let after = fixed.summary(twin);
    let origin = fixed.run.origin;
    assert_eq!(after.error, None, "{case}");

    match tried.effect {
        Effect::Rollout {
            completes_at,
            fewest_available,
            replicas,
        } => {
            assert_eq!(
                (fewest_available, replicas),
                (after.fewest_available, after.replicas),
                "{case}"
            );
            let mut entries = fixed.run.entries().iter();
            let completes = |at| {
                entries.any(|entry| {
                    entry.at == origin + at && matches!(entry.fact, Fact::Completed { .. })
                })
            };
            assert!(completes_at.is_none_or(completes), "{case}");
        }
        Effect::Recovered { at, replicas } => {
            let track = fixed.track(twin);
            for time in [origin + at, fixed.end()] {
                let sample = track.at(time);
                assert!(sample.all_available() >= sample.budget.desired, "{case}");
            }
            assert_eq!(replicas, fixed.run.cluster()[twin].replicas, "{case}");
        }
        Effect::Contained {
            fewest_available,
            failed_requests,
            ..
        } => {
            assert_eq!(
                (fewest_available, failed_requests),
                (after.fewest_available, after.failed_requests),
                "{case}"
            );
        }
        Effect::RequestsSaved { failed_requests } => {
            assert_eq!(failed_requests, after.failed_requests, "{case}")
        }
        Effect::NextRolloutSaved { still_failing } => {
            assert!(still_failing <= after.failed_requests, "{case}")
        }
    }

    // A cure lasts, however long the run goes on watching.
    if tried.fix.rolls_back() && after.outcome == Outcome::Complete {
        let mut longer = tried.scenario.clone();
        longer.script += "sleep 1h\n";
        let longer = Analysis::new(longer, &FULL);
        assert_eq!(longer.summary(twin).outcome, Outcome::Complete, "{case}");
    }
}
