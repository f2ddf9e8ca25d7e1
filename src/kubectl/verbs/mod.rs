//! Finding the verb that a command calls, and running it.

mod apply;
mod complete;
mod create;
mod delete;
mod drain;
mod edit;
mod get;
mod help;
mod logs;
mod modify;
mod nodes;
mod rollout;
mod set;
mod sim;
mod table;
mod wait;

pub use complete::completions;

use super::args::Args;
use super::shell::filters::{self, Filter};
use super::{Call, Error, Flag, Outcome, flag, print};
use crate::api::Json;
use crate::api::merge::{self, PatchError};
use crate::cluster::CHANGE_CAUSE;
use crate::model::{Intent, Labels};
use serde_json::Value;

type Run = fn(&mut Call, &Args) -> Outcome;

/// One row of the table of commands.
#[derive(Clone, Copy)]
pub struct Verb {
    /// The words that call it.
    pub name: &'static str,
    pub flags: &'static [Flag],
    /// An example's arguments. Without one, `help` does not list the verb.
    pub example: &'static str,
    pub operands: Operands,
    intent: Intent,
    completes: Completes,
    /// An operand straight after its name is a subcommand that we lack, and that is what to report.
    expects_subcommand: bool,
    run: Run,
}

/// What a command's operands hold, which decides how much of them may be shared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operands {
    /// Types, names and numbers.
    Names,
    /// Names, then labels, taints or images as `key=value`.
    NamesThenPairs,
    /// Names, then environment variables, whose values are free text.
    NamesThenVariables,
    NamesThenAnnotations,
    Files,
    PatternThenFiles,
    /// Anything at all.
    Text,
}

/// What Tab offers for a verb's operand.
#[derive(Clone, Copy)]
enum Completes {
    Nothing,
    /// A resource type, and then the names of its objects.
    Types,
    /// `deployment/web` and the like.
    Workloads,
    Pods,
    Nodes,
}

/// The commands that a module links. A light embed has only [`CORE`], and loads [`FULL`] if a script needs it.
pub struct Toolbox {
    essential: &'static [Verb],
    extras: Option<Extras>,
}

/// Reached only through these pointers, so that the linker can leave them out.
struct Extras {
    verbs: &'static [Verb],
    print: fn(&str, &Value) -> Outcome<String>,
    filter: fn(&mut Call, Filter, &[String]) -> Outcome,
    json_patch: fn(&Value, &Value) -> Result<Value, PatchError>,
}

pub static CORE: Toolbox = Toolbox {
    essential: table::ESSENTIAL,
    extras: None,
};

pub static FULL: Toolbox = Toolbox {
    essential: table::ESSENTIAL,
    extras: Some(Extras {
        verbs: table::FURTHER,
        print: print::formatted,
        filter: filters::run,
        json_patch: merge::json_patch,
    }),
};

impl Verb {
    /// How many words its name has.
    pub fn length(&self) -> usize {
        self.name.split(' ').count()
    }
}

impl Toolbox {
    pub fn verbs(&self) -> impl Iterator<Item = &'static Verb> {
        let further = self.extras.iter().flat_map(|extras| extras.verbs);
        self.essential.iter().chain(further)
    }

    /// The verb that a command calls. Its words are put in their usual order, so that they begin with the verb's name.
    pub fn find(&self, words: &mut [String]) -> Option<&'static Verb> {
        if words[0] == "k" {
            words[0] = "kubectl".to_owned();
        }

        // A namespace may come before the verb.
        let leading = match words.get(1).map(String::as_str) {
            Some("-n" | "--namespace") => 2,
            Some(word) if word.starts_with("--namespace=") || word.starts_with("-n") => 1,
            _ => 0,
        };
        if words[0] == "kubectl" && words.len() > leading {
            words[1..].rotate_left(leading);
        }

        let verb = self.longest_match(words)?;
        let has_operand = words
            .get(verb.length())
            .is_some_and(|word| !word.starts_with('-'));
        if verb.expects_subcommand && has_operand {
            return None;
        }
        Some(verb)
    }

    /// The verb with the longest name that `words` begin with.
    fn longest_match(&self, words: &[impl AsRef<str>]) -> Option<&'static Verb> {
        let words = || words.iter().map(AsRef::as_ref);
        self.verbs()
            .filter(|verb| words().take(verb.length()).eq(verb.name.split(' ')))
            .max_by_key(|verb| verb.length())
    }

    fn extras(&self) -> Outcome<&Extras> {
        self.extras.as_ref().ok_or(Error::NeedsFullToolbox)
    }
}

/// Whether a command begins with one of our verbs, perhaps after `-n NAMESPACE`.
pub fn is_verb(mut words: &[String]) -> bool {
    let Some(program) = words.first() else {
        return false;
    };
    words = &words[1..];
    while let [flag, _namespace, rest @ ..] = words
        && program == "kubectl"
        && flag == "-n"
    {
        words = rest;
    }

    let command: Vec<&String> = std::iter::once(program).chain(words).collect();
    FULL.longest_match(&command).is_some()
}

/// True of any word but a long flag that no verb takes, and `-s`, which would name another server.
pub fn is_known_flag(word: &str) -> bool {
    let written = word.split('=').next().unwrap_or_default();
    match written.strip_prefix("--") {
        None => written != "-s",
        Some("") => true,
        Some(name) => FULL
            .verbs()
            .flat_map(|verb| flag::with_common(verb.flags))
            .any(|flag| flag.name == name),
    }
}

impl Call<'_> {
    /// Runs a verb or a text tool. There is at least one word.
    pub(super) fn dispatch(&mut self, words: &[String]) -> Outcome {
        let mut words = words.to_vec();
        if let Some(verb) = self.toolbox.find(&mut words) {
            return self.run_verb(verb, &words);
        }

        let extras = self.toolbox.extras()?;
        match Filter::named(&words[0]) {
            Some(filter) => (extras.filter)(self, filter, &words[1..]),
            None => {
                let command = words[..words.len().min(3)].join(" ");
                Err(Error::Unsupported(help::unsupported(
                    self.toolbox,
                    &command,
                )))
            }
        }
    }

    fn run_verb(&mut self, verb: &Verb, words: &[String]) -> Outcome {
        let mut args = Args::parse(&words[verb.length()..], verb.flags)?;
        if args.on(flag::HELP) {
            self.out.say(&help::usage(verb));
            return Ok(());
        }
        if args.on(flag::RECORD) {
            self.out
                .warn("Flag --record has been deprecated, --record will be removed in the future");
            args.recorded = Some(words.join(" "));
        }

        if verb.intent != Intent::Plain {
            self.out.intent = verb.intent;
        }
        (verb.run)(self, &args)
    }

    /// Prints a document in an `-o` format.
    pub(super) fn print(&mut self, format: &str, doc: &Value) -> Outcome {
        self.out.stdout += &(self.toolbox.extras()?.print)(format, doc)?;
        Ok(())
    }
}

/// With `--record`, the command line becomes the change cause.
fn record_cause(args: &Args, doc: &mut Value) {
    if let Some(line) = &args.recorded {
        doc.put_key("metadata.annotations", CHANGE_CAUSE, line.as_str());
    }
}

/// Reads `key=value` items.
fn pairs<'a>(items: impl IntoIterator<Item = &'a str>) -> Outcome<Labels> {
    items.into_iter().map(pair).collect()
}

fn pair(text: &str) -> Outcome<(String, String)> {
    match text.split_once('=') {
        Some((key, value)) => Ok((key.to_owned(), value.to_owned())),
        None => Err(Error::Usage(format!("expected key=value, got \"{text}\""))),
    }
}
