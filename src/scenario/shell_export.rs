//! A scenario as a script for a real cluster.

use super::Scenario;
use super::share::holds_stand_in;
use crate::kubectl::shell::{self, Command, Dialect, Part, Redirect, Word, Writer, literal, quote};
use crate::kubectl::{is_known_flag, is_verb};

/// What the playground's shell can run beside kubectl. A scenario may come from a stranger, so nothing else reaches a real one.
const ALLOWED: [&str; 10] = [
    "sleep", "echo", "head", "tail", "grep", "wc", "sort", "uniq", "true", "cat",
];

const WARNING: &str = "\
# Read this first: it changes the cluster of your current kubectl context.
# Real images decide how pods behave, so put in images that exist. Simulated faults are comments here.
";
const STOP: &str = "echo 'Private values were left out of this script. \
    Put them back, then delete this line.' >&2; exit 1\n";

impl Scenario {
    /// A bash script that writes the files and runs the commands. The scenario goes as it is.
    /// If it holds stand-ins, the script stops at once and asks for the real values.
    pub fn shell_script(&self) -> String {
        let mut text = format!("#!/usr/bin/env bash\n{}{WARNING}", comment(&self.title));
        if self.holds_stand_ins() {
            text += STOP;
        }

        text += "cd \"$(mktemp -d)\" || exit\n";
        for (name, file) in &self.files {
            text += &write_file(name, &file.text);
        }

        if !self.setup.trim().is_empty() {
            text += "\n";
            text += &safe_script(&self.setup);
            text += "read -r -p 'Press Enter once the pods are up: '\n";
        }
        text + "\n" + &safe_script(&self.script)
    }

    fn holds_stand_ins(&self) -> bool {
        let files = self.files.values().map(|file| &file.text);
        files
            .chain([&self.setup, &self.script])
            .any(|text| holds_stand_in(text))
    }
}

fn write_file(name: &str, text: &str) -> String {
    if !is_plain_name(name) {
        return comment(&format!("Left out, as its name is not a plain one: {name}"));
    }

    let end = (0..)
        .map(|number| format!("END_OF_FILE_{number}"))
        .find(|end| !text.contains(end))
        .unwrap_or_default();
    format!("\ncat > {name} <<'{end}'\n{}\n{end}\n", text.trim_end())
}

fn comment(text: &str) -> String {
    text.split(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .map(|line| format!("# {line}\n"))
        .collect()
}

/// A name that needs no quotes, and stays in the current folder.
fn is_plain_name(name: &str) -> bool {
    quote(name) == name && !name.contains('/') && !name.starts_with(['-', '.'])
}

/// Each line is written afresh from its parsed form, so a real shell reads it exactly as ours did.
fn safe_script(script: &str) -> String {
    let mut text = String::new();
    for statement in shell::parse(script) {
        text += &match &statement.chain {
            Ok(chain) if super::script::commands(&statement).all(is_safe) => {
                Writer::new(Dialect::Bash).statement(chain, statement.background)
            }
            _ => comment(&statement.text),
        };
    }
    text
}

/// Whether a command, and each one inside it, does in a real shell only what it does in ours.
fn is_safe(command: &Command) -> bool {
    let targets = command.redirects.iter().map(|(_, target)| target);
    let mut parts = command.words.iter().chain(targets).flatten();
    let inner_are_safe = parts.all(|part| match part {
        Part::Output { pipeline, .. } => pipeline.iter().all(is_safe),
        Part::Text(_) | Part::Variable { .. } => true,
    });

    let is_own_file = |name: &str| is_plain_name(name) || ["/dev/null", "&1"].contains(&name);
    let files_are_own = command.redirects.iter().all(|(redirect, target)| {
        *redirect == Redirect::Here || literal(target).is_some_and(is_own_file)
    });

    inner_are_safe && files_are_own && is_supported(command)
}

fn is_supported(command: &Command) -> bool {
    if command.without_export().iter().all(sets_own_variable) {
        return true;
    }

    match literal(&command.words[0]) {
        Some("kubectl" | "k") => {
            let mut words = vec!["kubectl".to_owned()];
            words.extend(command.words[1..].iter().map(written));
            is_verb(&words) && command.words.iter().filter_map(literal).all(is_known_flag)
        }
        Some(name) => ALLOWED.contains(&name),
        None => false,
    }
}

fn written(word: &Word) -> String {
    Writer::new(Dialect::Bash).word(word)
}

/// Whether it is `NAME=value`, for a name that no real shell or kubectl would act on.
fn sets_own_variable(word: &Word) -> bool {
    let word = written(word);
    let Some((name, _)) = word.split_once('=') else {
        return false;
    };

    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let special_prefixes = ["KUBE", "LD_", "BASH"];
    let is_special = ["PATH", "IFS", "HOME", "ENV", "PS4"].contains(&name)
        || special_prefixes.iter().any(|start| name.starts_with(start))
        || name.to_ascii_lowercase().ends_with("proxy");
    is_name && !is_special
}
