//! What Tab offers.

use super::help::next_words;
use super::{Completes, FULL, Verb};
use crate::api::{Kind, Selector};
use crate::cluster::Cluster;
use crate::kubectl::{Env, flag, targets};

const TYPES: [&str; 15] = [
    "all",
    "daemonsets",
    "deployments",
    "endpointslices",
    "events",
    "hpa",
    "namespaces",
    "nodes",
    "pdb",
    "pods",
    "pvc",
    "quota",
    "replicasets",
    "services",
    "statefulsets",
];
const FORMATS: [&str; 5] = ["json", "jsonpath=", "name", "wide", "yaml"];

/// What the last word of a line could become.
pub fn completions(cluster: &Cluster, env: &Env, line: &str) -> Vec<String> {
    let command = line.rsplit(['|', '(', ';', '&']).next().unwrap_or_default();
    let (before, typed) = command.rsplit_once(' ').unwrap_or(("", command));
    let words: Vec<&str> = before
        .split_whitespace()
        .map(|word| if word == "k" { "kubectl" } else { word })
        .collect();

    let mut options: Vec<String> = next_words(&FULL, &words)
        .into_iter()
        .map(str::to_owned)
        .collect();
    options.extend(
        Prompt {
            cluster,
            env,
            words,
            typed,
        }
        .arguments(),
    );
    options.retain(|option| option.starts_with(typed));
    options
}

/// A command as far as it has been typed.
struct Prompt<'a> {
    cluster: &'a Cluster,
    env: &'a Env,
    /// The finished words.
    words: Vec<&'a str>,
    /// The word to complete.
    typed: &'a str,
}

impl Prompt<'_> {
    fn arguments(&self) -> Vec<String> {
        let verb = FULL.longest_match(&self.words);
        let previous = self.words.last().copied().unwrap_or_default();

        match (verb, previous) {
            (Some(verb), _) if self.typed.starts_with('-') => flag::spellings(verb.flags),
            (_, "-f" | "cat") => self.env.files.keys().cloned().collect(),
            (_, "-n") => self.names("namespaces"),
            (_, "-o") => FORMATS.map(str::to_owned).to_vec(),
            (Some(verb), _) => self.operands(verb, previous),
            (None, _) => Vec::new(),
        }
    }

    fn operands(&self, verb: &Verb, previous: &str) -> Vec<String> {
        if let Some((kind, _)) = self.typed.split_once('/') {
            let names = self.names(kind);
            return names.iter().map(|name| format!("{kind}/{name}")).collect();
        }

        let is_first = self.words.len() == verb.length();
        match verb.completes {
            Completes::Nothing => Vec::new(),
            Completes::Nodes => self.names("nodes"),
            Completes::Pods => self.names("pods"),
            Completes::Types if is_first => TYPES.map(str::to_owned).to_vec(),
            Completes::Workloads if is_first => self.workloads(),
            Completes::Types | Completes::Workloads => self.names(previous),
        }
    }

    fn workloads(&self) -> Vec<String> {
        self.cluster
            .all_sets()
            .filter(|(_, set)| set.is_workload())
            .map(|(_, set)| format!("{}/{}", set.kind.name().to_ascii_lowercase(), set.name))
            .collect()
    }

    /// The names of the objects of a type, if `word` is one.
    fn names(&self, word: &str) -> Vec<String> {
        let Some(kind) = Kind::find(&|kind| kind.answers_to(word)) else {
            return Vec::new();
        };
        let flagged = self
            .words
            .iter()
            .copied()
            .skip_while(|word| *word != "-n")
            .nth(1);
        let namespace = flagged
            .or(self.env.namespace.as_deref())
            .unwrap_or("default");

        let all = targets::list(self.cluster, &kind, Some(namespace), &Selector::default());
        all.into_iter().map(|found| found.name).collect()
    }
}
