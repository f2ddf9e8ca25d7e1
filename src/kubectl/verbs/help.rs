//! What the terminal knows about itself: help, completion, and the commands that touch no object.

use super::{Toolbox, Verb};
use crate::cluster::Cluster;
use crate::kubectl::args::{Args, flag_list};
use crate::kubectl::shell::filters;
use crate::kubectl::{Call, Env, FULL, Outcome, targets};
use crate::model::text::nearest;
use std::collections::BTreeSet;

const TYPES: &str = "all daemonsets deployments endpointslices events hpa namespaces nodes pdb pods pvc quota replicasets services statefulsets";

pub fn usage(verb: &Verb) -> String {
    format!(
        "{} {}\nFlags: {}",
        verb.name,
        verb.example,
        flag_list(verb.flags).join(" ")
    )
}

pub fn help(call: &mut Call, _: &Args) -> Outcome {
    call.out.say("A command acts at the playhead. Add --help to one for its flags; `k` is short for kubectl.\n");
    for verb in call.toolbox.verbs().filter(|verb| !verb.example.is_empty()) {
        call.out.say(&format!("  {} {}", verb.name, verb.example));
    }
    call.out.say(&format!(
        "\nShell: quotes, $(…), variables, |, &&, > file, here-documents; sleep {}.",
        filters::NAMES
    ));
    call.out
        .say("Keys: Tab completes, ↑ and ↓ recall, Ctrl+C stops a watch, Ctrl+L clears.");
    Ok(())
}

/// The words that can follow `words` in a verb's name.
fn next_words(toolbox: &Toolbox, words: &[&str]) -> Vec<&'static str> {
    let follows = |verb: &'static Verb| {
        let mut name = verb.name.split(' ');
        words
            .iter()
            .all(|word| name.next() == Some(word))
            .then(|| name.next())
            .flatten()
    };
    toolbox
        .verbs()
        .filter_map(follows)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

pub fn unsupported(toolbox: &Toolbox, command: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    let known = (0..=words.len())
        .rev()
        .find(|length| !next_words(toolbox, &words[..*length]).is_empty())
        .unwrap_or(0);
    let mut options = next_words(toolbox, &words[..known]);
    options.extend(if known == 0 {
        filters::NAMES.split(' ').chain(["sleep"]).collect()
    } else {
        Vec::new()
    });
    let supported = format!("Supported: {}", options.join(", "));
    match words.get(known).filter(|word| !word.starts_with('-')) {
        Some(word) => {
            let guess = nearest(word, &mut options.iter().copied())
                .map(|guess| format!(" Did you mean `{guess}`?"));
            format!(
                "`{}` is not supported in the playground.{} {supported}",
                words[..=known].join(" "),
                guess.unwrap_or_default()
            )
        }
        None => format!(
            "`{}` needs a subcommand. {supported}",
            words[..known].join(" ")
        ),
    }
}

pub fn is_verb(words: &[String]) -> bool {
    let line = words.join(" ");
    FULL.verbs().any(|verb| line.starts_with(verb.name))
        || line.starts_with("kubectl -n ")
            && words.len() > 3
            && is_verb(&[&words[..1], &words[3..]].concat())
}

/// True of any word but a long flag that no verb takes.
pub fn is_known_flag(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default();
    name != "-s"
        && (!name.starts_with("--")
            || name == "--"
            || FULL
                .verbs()
                .any(|verb| flag_list(verb.flags).iter().any(|flag| flag == name)))
}

pub fn version(call: &mut Call, _: &Args) -> Outcome {
    call.out
        .say("Client Version: v1.34.3 (simulated)\nServer Version: v1.34.3 (simulated)");
    Ok(())
}

pub fn current_context(call: &mut Call, _: &Args) -> Outcome {
    call.out.say("playground");
    Ok(())
}

pub fn set_context(call: &mut Call, args: &Args) -> Outcome {
    let namespace = args
        .value("namespace")
        .filter(|_| args.on("current"))
        .ok_or("use --current --namespace=NAME")?;
    (call.env.namespace, call.out.acted) = (Some(namespace.to_owned()), true);
    call.out.say("Context \"playground\" modified.");
    Ok(())
}

/// What the last word of a line could become.
pub fn completions(cluster: &Cluster, env: &Env, line: &str) -> Vec<String> {
    let command = line
        .rsplit(['|', '(', ';', '&'])
        .next()
        .unwrap_or_default()
        .trim_start();
    let mut words: Vec<&str> = command
        .split(' ')
        .map(|word| if word == "k" { "kubectl" } else { word })
        .collect();
    words.pop();
    words.retain(|word| !word.is_empty());
    let typed = command.rsplit(' ').next().unwrap_or_default();
    let verb = FULL
        .verbs()
        .filter(|verb| words.join(" ").starts_with(verb.name))
        .max_by_key(|verb| verb.name.len());
    let namespace = words
        .iter()
        .position(|word| *word == "-n")
        .and_then(|at| words.get(at + 1))
        .copied();
    let names = |word: &str| {
        let kind = crate::api::Kind::find(&|kind| kind.answers_to(word));
        let scope = namespace.or(env.namespace.as_deref()).or(Some("default"));
        let found = kind.map(|kind| targets::list(cluster, &kind, scope, &Default::default()));
        found
            .into_iter()
            .flatten()
            .map(|found| found.name)
            .collect::<Vec<_>>()
    };
    let last = words.last().copied().unwrap_or_default();
    let mut options: Vec<String> = next_words(&FULL, &words)
        .into_iter()
        .map(str::to_owned)
        .collect();
    options.extend(match (verb, typed.split_once('/')) {
        (Some(verb), _) if typed.starts_with('-') => flag_list(verb.flags),
        _ if last == "-f" || last == "cat" => {
            env.files.iter().map(|(name, _)| name.clone()).collect()
        }
        _ if last == "-n" => names("namespaces"),
        _ if last == "-o" => ["json", "jsonpath=", "name", "wide", "yaml"]
            .map(str::to_owned)
            .to_vec(),
        (None, _) => Vec::new(),
        (_, Some((kind, _))) => names(kind)
            .into_iter()
            .map(|name| format!("{kind}/{name}"))
            .collect(),
        (Some(verb), _) if verb.example.starts_with("node-") => names("nodes"),
        (Some(verb), _) if verb.example == "POD" || last == "logs" => names("pods"),
        (Some(verb), _) if verb.name.ends_with(last) && verb.example.contains("deployment/") => {
            let workloads = cluster.all_sets().filter(|(_, set)| set.is_workload());
            workloads
                .map(|(_, set)| format!("{}/{}", set.kind.name().to_ascii_lowercase(), set.name))
                .collect()
        }
        (Some(verb), _) if verb.name.ends_with(last) && options.is_empty() => {
            TYPES.split(' ').map(str::to_owned).collect()
        }
        _ => names(last),
    });
    options.retain(|option| option.starts_with(typed));
    options
}
