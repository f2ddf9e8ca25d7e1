//! A scenario as a script for a real cluster.

use super::Scenario;
use crate::kubectl::shell::{
    self, Command, Dialect, Part, Redirect, Statement, Word, Writer, literal, quote,
};
use crate::kubectl::{is_known_flag, is_verb};

/// What the playground's shell can run beside kubectl. A scenario may come from a stranger, so nothing else reaches a real one.
const ALLOWED: &str = "sleep echo head tail grep wc sort uniq true cat";

impl Scenario {
    /// The scenario goes as it is. With `left_out`, the script stops at once and asks for the values that it lacks.
    pub fn to_shell(&self, left_out: bool) -> String {
        let mut text = format!("#!/usr/bin/env bash\n{}", comment(&self.title));
        text += "# Read this first: it changes the cluster of your current kubectl context.\n";
        text += "# Real images decide how pods behave, so put in images that exist. Simulated faults are comments here.\n";
        if left_out {
            text += "echo 'Private values were left out of this script. Put them back, then delete this line.' >&2; exit 1\n";
        }
        text += "cd \"$(mktemp -d)\" || exit\n";
        for (name, file) in self.files.iter() {
            if !is_plain_name(name) {
                text += &comment(&format!("Left out, as its name is not a plain one: {name}"));
                continue;
            }
            let end = (0..)
                .map(|number| format!("END_OF_FILE_{number}"))
                .find(|end| !file.text.contains(end))
                .unwrap_or_default();
            text += &format!(
                "\ncat > {} <<'{end}'\n{}\n{end}\n",
                quote(name),
                file.text.trim_end()
            );
        }
        if !self.setup.trim().is_empty() {
            text += &format!(
                "\n{}read -r -p 'Press Enter once the pods are up: '\n",
                script(&self.setup)
            );
        }
        text + "\n" + &script(&self.script)
    }
}

fn comment(text: &str) -> String {
    text.split(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .map(|line| format!("# {line}\n"))
        .collect()
}

fn is_plain_name(name: &str) -> bool {
    quote(name) == name && !name.contains('/') && !name.starts_with(['-', '.'])
}

/// Each line is written afresh from its parsed form, so a real shell reads it exactly as ours did.
fn script(text: &str) -> String {
    let line = |statement: &Statement| match &statement.chain {
        Ok(chain) if chain.iter().flat_map(|(_, pipeline)| pipeline).all(is_safe) => {
            Writer::new(Dialect::Bash).statement(chain, statement.background)
        }
        _ => comment(&statement.text),
    };
    shell::parse(text).iter().map(line).collect()
}

/// Whether a command, and each one inside it, does in a real shell only what it does in ours.
fn is_safe(command: &Command) -> bool {
    let targets = command.redirects.iter().map(|(_, target)| target);
    let inner_are_safe = command
        .words
        .iter()
        .chain(targets)
        .flatten()
        .all(|part| match part {
            Part::Output { pipeline, .. } => pipeline.iter().all(is_safe),
            _ => true,
        });
    let files_are_own = command.redirects.iter().all(|(redirect, target)| {
        *redirect == Redirect::Here
            || literal(target)
                .is_some_and(|name| is_plain_name(name) || ["/dev/null", "&1"].contains(&name))
    });
    inner_are_safe && files_are_own && is_supported(command)
}

fn is_supported(command: &Command) -> bool {
    let written = |word: &Word| Writer::new(Dialect::Bash).word(word);
    let sets_own = |word: &Word| {
        written(word)
            .split_once('=')
            .is_some_and(|(name, _)| is_own_variable(name))
    };
    match literal(&command.words[0]) {
        _ if command.without_export().iter().all(sets_own) => true,
        Some("kubectl" | "k") => {
            let words: Vec<String> = ["kubectl".to_owned()]
                .into_iter()
                .chain(command.words[1..].iter().map(written))
                .collect();
            is_verb(&words) && command.words.iter().filter_map(literal).all(is_known_flag)
        }
        name => name.is_some_and(|name| ALLOWED.split(' ').any(|allowed| allowed == name)),
    }
}

/// Not one that a real shell or kubectl would act on.
fn is_own_variable(name: &str) -> bool {
    let is_special = ["PATH", "IFS", "HOME", "ENV", "PS4"].contains(&name)
        || ["KUBE", "LD_", "BASH"]
            .iter()
            .any(|prefix| name.starts_with(prefix));
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !is_special
        && !name.to_ascii_lowercase().ends_with("proxy")
}
