//! Adding a line to a script at a moment of its run, without moving any other line.

use super::{Run, Scenario};
use crate::cluster::Cluster;
use crate::kubectl::shell;
use crate::model::{Millis, PodId, time::decimal_seconds};

impl Run {
    /// The scenario with `command` run at `time`, after whatever else runs then.
    pub fn with_command(&self, time: Millis, command: &str) -> Scenario {
        let sleep = |from: Millis, to: Millis| {
            (to > from).then(|| format!("sleep {}", decimal_seconds(to - from)))
        };
        let mut text: Vec<String> = self.scenario.script.lines().map(str::to_owned).collect();
        let foreground = || {
            self.statements
                .iter()
                .zip(&self.lines)
                .filter(|(statement, _)| !statement.background)
        };
        match foreground().find(|(_, line)| line.ended > time) {
            Some((statement, line)) if is_plain_sleep(&statement.text) => {
                let comment = statement
                    .text
                    .find('#')
                    .map(|at| statement.text[at..].to_owned());
                let parts = [
                    comment,
                    sleep(line.started, time),
                    Some(command.to_owned()),
                    sleep(time, line.ended),
                ];
                text.splice(statement.lines.clone(), parts.into_iter().flatten());
            }
            // A line that waits for the cluster can't be split, so the command waits beside it.
            Some((statement, line)) => {
                let (first, rest) = command
                    .split_once('\n')
                    .map_or((command, String::new()), |(first, rest)| {
                        (first, format!("\n{rest}"))
                    });
                let delayed = sleep(line.started, time).map(|sleep| {
                    format!("{sleep} && {} &{rest}", first.trim_end_matches([' ', '&']))
                });
                text.insert(statement.lines.start, delayed.unwrap_or(command.to_owned()));
            }
            None => {
                let ended = foreground()
                    .next_back()
                    .map_or(self.origin, |(_, line)| line.ended);
                text.extend(sleep(ended, time).into_iter().chain([command.to_owned()]));
            }
        }
        Scenario {
            script: text.join("\n") + "\n",
            ..(*self.scenario).clone()
        }
    }
}

fn is_plain_sleep(text: &str) -> bool {
    text.starts_with("sleep ")
        && !text
            .split('#')
            .next()
            .unwrap_or_default()
            .contains([';', '&', '|', '$'])
}

impl Cluster {
    /// A shell word for a pod's name that still finds the pod after an edit has renamed it.
    pub fn pod_word(&self, id: PodId) -> String {
        let pod = &self[id];
        match pod.birth.filter(|_| pod.ordinal().is_none()) {
            Some((version, serial))
                if let (workload, revision) = self[version].origin.unwrap_or((version, 0))
                    && !self[workload].gone =>
            {
                format!(
                    "$(sim pod {} {revision} {})",
                    self[workload].argument(),
                    serial + 1
                )
            }
            _ => shell::quote(&pod.name()),
        }
    }

    /// A line that does something to one pod.
    pub fn pod_command(&self, verb: &str, id: PodId, rest: &str) -> String {
        let namespace = &*self[id].namespace;
        format!(
            "{verb} {}{rest}{}",
            self.pod_word(id),
            if namespace == "default" {
                String::new()
            } else {
                format!(" -n {namespace}")
            }
        )
    }

    /// A typed command, with each pod's name in it replaced by such a word.
    pub fn with_pod_words(&self, command: &str) -> String {
        let replace = |piece: &str| {
            let (word, pod) = (
                piece.trim_end_matches([' ', '/', '\n']),
                crate::api::Kind::named("Pod"),
            );
            let mut namespaces = self
                .objects_of(&crate::api::Kind::named("Namespace"))
                .into_iter();
            match namespaces.find_map(|namespace| self.find(&pod, &self[namespace].name, word)) {
                Some(crate::cluster::Ref::Pod(id)) if !command.contains("<<") => {
                    self.pod_word(id) + &piece[word.len()..]
                }
                _ => piece.to_owned(),
            }
        };
        command
            .split_inclusive([' ', '/', '\n'])
            .map(replace)
            .collect()
    }
}

pub(super) fn namespace_flag(namespace: &str) -> String {
    if namespace == "default" {
        String::new()
    } else {
        format!(" -n {}", shell::quote(namespace))
    }
}
