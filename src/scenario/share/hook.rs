//! A preStop command, reduced to what the engine reads of it: how long it sleeps, and whether it does more.

use super::stand_ins::StandIns;
use crate::api::pod_spec::Hook;
use crate::model::time::{decimal_seconds, parse_duration};
use serde_json::Value;

const PLAIN_WORDS: [&str; 8] = [
    "sh",
    "bash",
    "/bin/sh",
    "/bin/bash",
    "-c",
    "sleep",
    "/bin/sleep",
    "/usr/bin/sleep",
];

/// Whether text names a shell, `sleep` and one duration at most.
pub fn is_plain_sleep(text: &str) -> bool {
    let mut others = text.split(' ').filter(|word| !PLAIN_WORDS.contains(word));
    others
        .next()
        .is_none_or(|word| parse_duration(word).is_some())
        && others.next().is_none()
}

/// The stand-in is for the whole command, so commands that differed still do.
pub fn rewrite(stand_ins: &mut StandIns, command: Vec<String>) -> Vec<String> {
    let line = command.join(" ");
    let key = Value::from(command.clone()).to_string();
    if is_plain_sleep(&line) || stand_ins.is_published(&key) {
        return command;
    }

    let rest = stand_ins.stand_in(&key);
    match Hook::of_command(&line) {
        Hook::Sleep(span) if Hook::only_sleeps(&line) => {
            vec![format!("/{rest}/sleep"), decimal_seconds(span)]
        }
        Hook::Sleep(span) => vec![
            "sh".into(),
            "-c".into(),
            format!("sleep {}; {rest}", decimal_seconds(span)),
        ],
        _ if Hook::only_sleeps(&line) => vec!["sleep".into(), rest],
        _ => vec![rest],
    }
}
