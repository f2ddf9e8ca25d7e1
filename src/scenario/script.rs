//! Reading which files a script uses, and adding a line at a moment of its run without moving any other.

use super::{Run, Scenario};
use crate::kubectl::shell::{self, Command, Dialect, Part, Redirect, Statement, Word, Writer};
use crate::model::{Millis, time::decimal_seconds};

impl Scenario {
    /// The files that a script's commands name, in its order.
    pub fn files_named_in(&self, script: &str) -> Vec<String> {
        let mut names = Vec::new();
        for statement in shell::parse(script) {
            for command in commands(&statement) {
                self.add_files_of_command(command, &mut names);
            }
        }
        names
    }

    fn add_files_of_command(&self, command: &Command, names: &mut Vec<String>) {
        let targets = command
            .redirects
            .iter()
            .filter(|(redirect, _)| *redirect != Redirect::Here)
            .map(|(_, target)| target);

        for part in command.words.iter().chain(targets).flatten() {
            match part {
                Part::Text(text) => self.add_files_of_word(text, names),
                Part::Output { pipeline, .. } => {
                    for inner in pipeline {
                        self.add_files_of_command(inner, names);
                    }
                }
                Part::Variable { .. } => {}
            }
        }
    }

    /// A word may be `a.yaml`, `--filename=./a.yaml,b.yaml` or `FILE=a.yaml`.
    fn add_files_of_word(&self, word: &str, names: &mut Vec<String>) {
        for piece in word.split(['=', ',']) {
            let name = piece.trim_start_matches("./");
            if self.files.contains_key(name) && !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
    }
}

impl Run {
    /// The scenario with `command` run at `time`, after whatever else runs then.
    pub fn with_command(&self, time: Millis, command: &str) -> Scenario {
        let foreground = || {
            let all = self.statements.iter().zip(&self.lines);
            all.filter(|(statement, _)| !statement.background)
        };

        let mut text: Vec<String> = self.scenario.script.lines().map(str::to_owned).collect();
        match foreground().find(|(_, line)| line.ended > time) {
            Some((statement, line)) if is_plain_sleep(statement) => {
                let parts = [
                    trailing_comment(statement),
                    sleep(line.started, time),
                    Some(command.to_owned()),
                    sleep(time, line.ended),
                ];
                text.splice(statement.lines.clone(), parts.into_iter().flatten());
            }
            // A line that waits for the cluster can't be split, so the command waits beside it.
            Some((statement, line)) => {
                let added = match sleep(line.started, time) {
                    Some(sleep) => in_background(&sleep, command),
                    None => command.to_owned(),
                };
                text.insert(statement.lines.start, added);
            }
            None => {
                let last = foreground().next_back();
                let ended = last.map_or(self.origin, |(_, line)| line.ended);
                text.extend(sleep(ended, time));
                text.push(command.to_owned());
            }
        }

        Scenario {
            script: text.join("\n") + "\n",
            ..(*self.scenario).clone()
        }
    }
}

/// A statement's commands, but not those inside `$(…)`. None if it could not be parsed.
pub(super) fn commands(statement: &Statement) -> impl Iterator<Item = &Command> {
    let pipelines = statement.chain.iter().flatten();
    pipelines.flat_map(|(_, pipeline)| pipeline)
}

/// ` -n shop`, or nothing for the default namespace.
pub(super) fn namespace_flag(namespace: &str) -> String {
    if namespace == "default" {
        return String::new();
    }
    format!(" -n {}", shell::quote(namespace))
}

pub(super) fn sleep(from: Millis, to: Millis) -> Option<String> {
    (to > from).then(|| format!("sleep {}", decimal_seconds(to - from)))
}

/// Whether it is one `sleep` of a fixed length, and nothing more.
fn is_plain_sleep(statement: &Statement) -> bool {
    let mut commands = commands(statement);
    let (Some(command), None) = (commands.next(), commands.next()) else {
        return false;
    };

    let is_literal = |word: &Word| shell::literal(word).is_some();
    shell::literal(&command.words[0]) == Some("sleep") && command.words.iter().all(is_literal)
}

/// Only for a plain sleep, whose words hold no `#`.
fn trailing_comment(sleep: &Statement) -> Option<String> {
    let start = sleep.text.find('#')?;
    Some(sleep.text[start..].to_owned())
}

/// One background statement that sleeps and then runs `command`.
fn in_background(sleep: &str, command: &str) -> String {
    let as_typed = format!("{sleep} && {} &", command.trim_end_matches([' ', '&']));
    if matches!(shell::parse(&as_typed).as_slice(), [only] if only.background) {
        return as_typed;
    }

    // A comment, a here-document or a second line is in the way of the `&`.
    let mut whole = Vec::new();
    for statement in shell::parse(&format!("{sleep} && {command}")) {
        match statement.chain {
            Ok(chain) => whole.extend(chain),
            Err(_) => return command.to_owned(),
        }
    }
    let written = Writer::new(Dialect::Playground).statement(&whole, true);
    written.trim_end().to_owned()
}
