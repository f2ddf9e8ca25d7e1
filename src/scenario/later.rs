//! The commands that a run has yet to reach, and taking one out without moving any other.

use super::script::sleep;
use super::{Run, Scenario};
use crate::kubectl::shell;
use crate::model::{Fact, Millis, order};

/// A statement of the script that changes something, or tries to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scheduled {
    pub statement: usize,
    pub at: Millis,
}

impl Run {
    /// Soonest first.
    pub fn commands_after(&self, time: Millis) -> Vec<Scheduled> {
        let mut commands = Vec::new();
        for (statement, line) in self.lines.iter().enumerate() {
            let out = &line.out;
            let matters = out.acted || out.skipped || out.exit != 0;
            if line.ended <= time || !matters || self.is_sleep(statement) {
                continue;
            }

            let at = self.acts_at(statement);
            if at > time {
                commands.push(Scheduled { statement, at });
            }
        }
        order::sort_by_key(&mut commands, |command| command.at);
        commands
    }

    /// The statements that another script lacks. Of two alike, the later is the added one.
    pub fn statements_beyond(&self, script: &str) -> Vec<usize> {
        let mut unmatched = shell::parse(script);
        let mut added = Vec::new();
        for (index, statement) in self.statements.iter().enumerate() {
            match unmatched.iter().position(|old| old.text == statement.text) {
                Some(position) => _ = unmatched.remove(position),
                None => added.push(index),
            }
        }
        added
    }

    /// The scenario without one statement. `None` if the run has no such statement.
    pub fn without_statement(&self, index: usize) -> Option<Scenario> {
        let statement = self.statements.get(index)?;
        let line = self.lines.get(index)?;
        let mut text: Vec<String> = self.scenario.script.lines().map(str::to_owned).collect();

        if statement.background {
            text.drain(statement.lines.clone());
        } else if index + 1 < self.statements.len() {
            // What follows waited for it to end.
            text.splice(statement.lines.clone(), sleep(line.started, line.ended));
        } else {
            // The sleeps that led up to the last statement now lead nowhere.
            let lead_up = (0..index)
                .rev()
                .take_while(|earlier| self.is_sleep(*earlier));
            for dropped in [index].into_iter().chain(lead_up) {
                text.drain(self.statements[dropped].lines.clone());
            }
        }

        Some(Scenario {
            script: text.iter().map(|line| format!("{line}\n")).collect(),
            ..(*self.scenario).clone()
        })
    }

    fn is_sleep(&self, statement: usize) -> bool {
        self.statements[statement].plain_sleep().is_some()
    }

    /// A statement that takes time may sleep first, as in `sleep 5 && kubectl … &`.
    fn acts_at(&self, statement: usize) -> Millis {
        let ran = &self.lines[statement];
        if ran.started == ran.ended {
            return ran.started;
        }

        let since = self.journal.partition_point(|entry| entry.at < ran.started);
        let mut meanwhile = self.journal[since.max(self.first_entry)..]
            .iter()
            .take_while(|entry| entry.at <= ran.ended);
        let first_act = meanwhile.find(
            |entry| matches!(entry.fact, Fact::Command { line, .. } if line as usize == statement),
        );
        first_act.map_or(ran.ended, |entry| entry.at)
    }
}
