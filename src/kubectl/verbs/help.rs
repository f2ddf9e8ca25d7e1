//! What the terminal says about itself, and the commands that touch no object.

use super::{Toolbox, Verb};
use crate::kubectl::args::Args;
use crate::kubectl::print::KUBERNETES_VERSION;
use crate::kubectl::shell::filters::Filter;
use crate::kubectl::{Call, Error, Outcome, flag};
use crate::model::order;
use crate::model::text::nearest;
use std::collections::BTreeSet;

/// What `--help` prints.
pub fn usage(verb: &Verb) -> String {
    let flags = flag::spellings(verb.flags).join(" ");
    format!("{} {}\nFlags: {flags}", verb.name, verb.example)
}

pub fn help(call: &mut Call, _: &Args) -> Outcome {
    let out = &mut call.out;
    out.say(
        "A command acts at the playhead. Add --help to one for its flags; \
         `k` is short for kubectl.\n",
    );

    for verb in call.toolbox.verbs().filter(|verb| !verb.example.is_empty()) {
        out.say(&format!("  {} {}", verb.name, verb.example));
    }

    let filters = Filter::ALL.map(Filter::name).join(" ");
    out.say(&format!(
        "\nShell: quotes, $(…), variables, |, &&, > file, here-documents; sleep {filters}."
    ));
    out.say("Keys: Tab completes, ↑ and ↓ recall, Ctrl+C stops a watch, Ctrl+L clears.");
    Ok(())
}

/// The words that can follow `words` in a verb's name, sorted.
pub fn next_words(toolbox: &Toolbox, words: &[&str]) -> Vec<&'static str> {
    let next_word = |verb: &'static Verb| {
        let mut name = verb.name.split(' ');
        let begins_so = words.iter().all(|word| name.next() == Some(word));
        name.next().filter(|_| begins_so)
    };
    let distinct: BTreeSet<&str> = order::inserted(toolbox.verbs().filter_map(next_word));
    distinct.into_iter().collect()
}

/// Names the first word of a command that no verb has, and what could stand there.
pub fn unsupported(toolbox: &Toolbox, command: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    let known = (0..=words.len())
        .rfind(|length| !next_words(toolbox, &words[..*length]).is_empty())
        .unwrap_or(0);

    let mut options = next_words(toolbox, &words[..known]);
    if known == 0 {
        options.extend(Filter::ALL.map(Filter::name));
        options.push("sleep");
    }

    let problem = match words.get(known).filter(|word| !word.starts_with('-')) {
        Some(word) => {
            let written = words[..=known].join(" ");
            let guess = nearest(word, options.iter().copied())
                .map(|guess| format!(" Did you mean `{guess}`?"))
                .unwrap_or_default();
            format!("`{written}` is not supported in the playground.{guess}")
        }
        None => format!("`{}` needs a subcommand.", words[..known].join(" ")),
    };
    format!("{problem} Supported: {}", options.join(", "))
}

pub fn version(call: &mut Call, _: &Args) -> Outcome {
    for side in ["Client", "Server"] {
        call.out
            .say(&format!("{side} Version: {KUBERNETES_VERSION} (simulated)"));
    }
    Ok(())
}

pub fn current_context(call: &mut Call, _: &Args) -> Outcome {
    call.out.say("playground");
    Ok(())
}

pub fn set_context(call: &mut Call, args: &Args) -> Outcome {
    let namespace = match args.value(flag::NAMESPACE) {
        Some(namespace) if args.on(flag::CURRENT) => namespace,
        _ => return Err(Error::usage("use --current --namespace=NAME")),
    };

    call.env.namespace = Some(namespace.to_owned());
    call.out.acted = true;
    call.out.say("Context \"playground\" modified.");
    Ok(())
}
