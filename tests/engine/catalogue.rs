//! The named edits, and adding a line to a script.

use crate::support::*;
use rollout::api::{Amount, SetKind};
use rollout::insight::Outcome;
use rollout::model::SECOND;
use rollout::scenario::{APP, Edit, EditError, Knob, NamedEdit, Setting, catalogue};

fn outcome_after(case: Case, named: &NamedEdit) -> Outcome {
    let before = case.story();
    let scenario = &before.run().scenario;
    let focus = before.focus.as_ref().unwrap();
    let edited = scenario
        .with_edits(focus, &named.edits(scenario, focus))
        .unwrap();
    assert_ne!(edited, **scenario, "{named:?}");

    let after = story(edited);
    assert!(!after.run().any_line_failed(), "{named:?}");
    summary(&after).outcome
}

#[test]
fn the_helpful_edits_leave_a_rollout_that_completes() {
    for named in [
        NamedEdit::AddReadinessProbe,
        NamedEdit::AddLivenessProbe,
        NamedEdit::AddStartupProbe {
            container: APP.to_owned(),
            boot: 42 * SECOND,
        },
        NamedEdit::AddInitContainer,
        NamedEdit::SurgeOnly,
        NamedEdit::MakeRoom,
        NamedEdit::RequestCpu,
        NamedEdit::RollAgain { after: 60 * SECOND },
        NamedEdit::AddAutoscaler {
            replicas: 4,
            millicores: 0,
        },
    ] {
        assert_eq!(
            outcome_after(web(4), &named),
            Outcome::Complete,
            "{named:?}"
        );
    }
}

#[test]
fn the_faults_of_the_cluster_stall_a_rollout() {
    for named in [
        NamedEdit::FillNodes {
            replicas: 4,
            millicores: 0,
        },
        NamedEdit::FillQuota { replicas: 4 },
        NamedEdit::UseMissingServiceAccount,
    ] {
        assert_eq!(outcome_after(web(4), &named), Outcome::Stuck, "{named:?}");
    }
}

#[test]
fn a_daemon_set_keeps_exactly_one_of_surge_and_unavailable() {
    let surge = Setting::MaxSurge(Amount::Percent(10));
    let none_unavailable = Setting::MaxUnavailable(Amount::Pods(0));
    for setting in [surge, none_unavailable] {
        let outcome = outcome_after(workload("DaemonSet", 3), &NamedEdit::Turn(setting));
        assert_eq!(outcome, Outcome::Complete, "{setting:?}");
    }

    let turns_other_off = |kind| {
        let edits = catalogue::policy(kind, &[surge]);
        edits.contains(&Edit::Set(none_unavailable))
    };
    assert!(turns_other_off(SetKind::DaemonSet));
    assert!(!turns_other_off(SetKind::Deployment));
}

#[test]
fn only_surge_and_unavailable_take_a_percentage() {
    for knob in Knob::ALL {
        let word = format!("{}=25%", knob.name());
        let expected = match knob.with(Amount::Percent(25)) {
            Some(setting) => Ok(Edit::Set(setting)),
            None => Err(EditError::NotASetting(word.clone())),
        };

        assert_eq!(expected.is_ok(), knob.takes_percent(), "{word}");
        assert_eq!(word.parse(), expected);
    }
}

#[test]
fn a_file_counts_as_named_only_in_a_commands_words() {
    let scenario = web(1).scenario();
    let names_it = |script: &str| scenario.files_named_in(script) == ["web.yaml"];

    assert!(names_it("kubectl apply --filename=./web.yaml"));
    assert!(names_it("kubectl apply -f 'web.yaml'; sleep 1"));
    assert!(names_it("kubectl apply -f web.yaml;sleep 1"));
    assert!(names_it("kubectl apply -f - <web.yaml"));
    assert!(names_it("echo $(cat web.yaml)"));
    assert!(!names_it("sleep 1 # then web.yaml"));
    assert!(!names_it("cat <<EOF\nweb.yaml\nEOF"));
}

#[test]
fn a_command_beside_a_waiting_line_runs_at_its_time_and_moves_no_other() {
    let before = web(4)
        .script("kubectl apply -f web.yaml\nkubectl rollout status deploy/web")
        .story();
    let time = before.run().origin + SECOND;

    for command in [
        "echo hello",
        "echo hello # a comment",
        "echo \\\n  hello",
        "cat <<EOF\nhello\nEOF",
        "true\necho hello",
    ] {
        let after = story(before.run().with_command(time, command));
        let [_, added, status] = after.run().lines.as_slice() else {
            panic!("{}", after.run().scenario.script);
        };

        assert_eq!(added.out.stdout, "hello\n", "{command}");
        assert_eq!(added.ended, time, "{command}");
        assert_eq!(status.started, before.run().lines[1].started, "{command}");
    }
}
