//! Commands that are still to come after a rewind are listed, and can be dropped.

use crate::support::*;
use rollout::kubectl::FULL;
use rollout::view::Session;
use rollout::view::screen::upcoming::upcoming;
use rollout::view::state::{Action, Playback, Playground, ToolAction, Tools};

const APPLY: &str = "kubectl apply -f web.yaml\n";
const UNDO: &str = "kubectl rollout undo deploy/web";
const SCALE: &str = "kubectl scale deploy/web --replicas=2";

fn playground(more: &str) -> Playground {
    let mut scenario = web(3).scenario();
    scenario.script = format!("{APPLY}{more}");
    Playground::new(Session::new(scenario, &FULL, None), &Tools::ALL)
}

/// The second and the text of each.
fn listed(state: &Playground) -> Vec<(u64, String)> {
    let commands = upcoming(state).into_iter().flat_map(|all| all.listed);
    commands
        .map(|command| (command.elapsed / 1000, command.text))
        .collect()
}

fn drop_first(state: &mut Playground) {
    let statement = upcoming(state).unwrap().listed[0].statement;
    state.reduce(ToolAction::DropCommand(statement).into(), 0.0);
}

#[test]
fn a_command_is_listed_once_the_playhead_is_before_it_and_dropping_it_can_be_undone() {
    let mut state = playground("");
    state.reduce(Playback::GoTo(usize::MAX).into(), 0.0);
    state.reduce(Action::Run(UNDO.to_owned()), 0.0);
    assert_eq!(listed(&state), []);

    state.reduce(Playback::GoTo(0).into(), 0.0);
    assert_eq!(listed(&state)[0].1, UNDO);

    drop_first(&mut state);
    assert_eq!(state.session.scenario.script, APPLY);

    state.reduce(Action::Undo, 0.0);
    assert_eq!(listed(&state)[0].1, UNDO);
}

#[test]
fn dropping_a_command_moves_no_other() {
    let waits = "kubectl drain node-1 --ignore-daemonsets";
    let in_background = format!("sleep 9 && {UNDO} &");
    for first in [UNDO, waits, &in_background] {
        let mut state = playground(&format!("sleep 60\n{first}\nsleep 30\n{SCALE}\n"));
        let before = listed(&state);
        assert_eq!(before.len(), 2, "{first}");

        drop_first(&mut state);
        assert_eq!(listed(&state), before[1..], "{first}");
    }
}

#[test]
fn a_command_that_sleeps_first_is_listed_when_it_acts_and_reads_are_not_listed() {
    let line = format!("sleep 9 && {UNDO} &");
    let state = playground(&format!("{line}\nsleep 20\nkubectl get pods\n"));
    assert_eq!(listed(&state), [(9, line)]);
}

#[test]
fn a_lesson_lists_only_what_the_learner_added() {
    let mut scenario = web(3).with("lesson: {intro: Watch.}").scenario();
    scenario.script = format!("{APPLY}sleep 60\n{SCALE}\n");
    let mut state = Playground::new(Session::new(scenario, &FULL, None), &Tools::ALL);
    assert_eq!(listed(&state), []);

    state.reduce(Playback::GoTo(usize::MAX).into(), 0.0);
    state.reduce(Action::Run(UNDO.to_owned()), 0.0);
    state.reduce(Playback::GoTo(0).into(), 0.0);
    assert_eq!(listed(&state).len(), 1);
    assert_eq!(listed(&state)[0].1, UNDO);
}
