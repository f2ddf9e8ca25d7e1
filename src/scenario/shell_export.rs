//! A scenario as a script for a real cluster.

use super::Scenario;
use crate::kubectl::shell::{self, Statement, quote};
use crate::kubectl::shell::{Join, Part, Pipeline, Redirect, Word};

/// What the playground's shell can run. A scenario may come from a stranger, so nothing else reaches a real one.
const ALLOWED: &str = "kubectl k sleep echo head tail grep wc sort uniq true cat export";

impl Scenario {
    /// The scenario goes as it is. With `left_out`, the script stops at once and asks for the values that it lacks.
    pub fn to_shell(&self, left_out: bool) -> String {
        let mut text = format!("#!/usr/bin/env bash\n{}", comment(&self.title));
        text += "# Read this first: it changes the cluster of your current kubectl context.\n";
        text +=
            "# Real images decide how pods behave, so put in images that exist. Simulated faults are comments here.\n";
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
            text += &format!("\ncat > {} <<'{end}'\n{}\n{end}\n", quote(name), file.text.trim_end());
        }
        if !self.setup.trim().is_empty() {
            text += &format!("\n{}read -r -p 'Press Enter once the pods are up: '\n", script(&self.setup));
        }
        text + "\n" + &script(&self.script)
    }
}

fn comment(text: &str) -> String {
    text.split(['\n', '\r']).filter(|line| !line.is_empty()).map(|line| format!("# {line}\n")).collect()
}

fn is_plain_name(name: &str) -> bool {
    quote(name) == name && !name.contains('/') && !name.starts_with(['-', '.'])
}

/// Each line is written afresh from its parsed form, so a real shell reads it exactly as ours did.
fn script(text: &str) -> String {
    let line = |statement: &Statement| {
        let mut line = String::new();
        for (join, pipeline) in statement.chain.as_ref().ok()? {
            line += match join {
                _ if line.is_empty() => "",
                Join::Always => "; ",
                Join::OnSuccess => " && ",
                Join::OnFailure => " || ",
            };
            line += &self::pipeline(pipeline)?;
        }
        Some(line + if statement.background { " &\n" } else { "\n" })
    };
    shell::parse(text).iter().map(|statement| line(statement).unwrap_or_else(|| comment(&statement.text))).collect()
}

fn literal(word: &Word) -> Option<&str> {
    if let [Part::Text(text)] = word.as_slice() { Some(text) } else { None }
}

fn pipeline(pipeline: &Pipeline) -> Option<String> {
    let mut commands = Vec::new();
    for command in pipeline {
        let mut words = command.words.iter().map(word).collect::<Option<Vec<_>>>()?;
        let assigned = words
            .iter()
            .skip(usize::from(words[0] == "export"))
            .all(|word| word.split_once('=').is_some_and(|(name, _)| is_own_variable(name)));
        match literal(&command.words[0]) {
            _ if assigned => {}
            Some("k") => words[0] = "kubectl".to_owned(),
            Some(name) if name != "export" && ALLOWED.split(' ').any(|allowed| allowed == name) => {}
            _ => return None,
        }
        for (redirect, target) in &command.redirects {
            let name = literal(target).filter(|name| is_plain_name(name) || ["/dev/null", "&1"].contains(name));
            words.push(match redirect {
                Redirect::Here => format!("<<< {}", word(target)?),
                Redirect::Read => format!("< {}", name?),
                Redirect::Write => format!("> {}", name?),
                Redirect::Append => format!(">> {}", name?),
                Redirect::Errors => format!("2>{}", name?),
            });
        }
        let is_known = |word: &Word| literal(word).is_none_or(crate::kubectl::is_known_flag);
        let is_supported =
            words[0] != "kubectl" || crate::kubectl::is_verb(&words) && command.words.iter().all(is_known);
        commands.push(is_supported.then(|| words.join(" "))?);
    }
    Some(commands.join(" | "))
}

/// Not one that a real shell or kubectl would act on.
fn is_own_variable(name: &str) -> bool {
    let is_special = ["PATH", "IFS", "HOME", "ENV", "PS4"].contains(&name)
        || ["KUBE", "LD_", "BASH"].iter().any(|prefix| name.starts_with(prefix));
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !is_special
        && !name.to_ascii_lowercase().ends_with("proxy")
}

fn word(word: &Word) -> Option<String> {
    let wrap = |text: String, quoted: bool| if quoted { format!("\"{text}\"") } else { text };
    let part = |part: &Part| match part {
        Part::Text(text) if text.is_empty() && word.len() > 1 => Some(String::new()),
        Part::Text(text) => Some(quote(text)),
        Part::Variable { name, quoted } => Some(wrap(format!("${{{name}}}"), *quoted)),
        Part::Output { pipeline: inner, quoted } => Some(wrap(format!("$({})", pipeline(inner)?), *quoted)),
    };
    word.iter().map(part).collect()
}
