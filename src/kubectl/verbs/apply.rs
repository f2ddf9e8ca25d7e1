//! The verbs that send whole files: apply, create and replace.

use super::delete::{self, Deletion};
use super::{help, record_cause};
use crate::api::{Json, merge};
use crate::cluster::{Cluster, LAST_APPLIED};
use crate::controllers::admit;
use crate::kubectl::args::Args;
use crate::kubectl::files::Input;
use crate::kubectl::print::causes;
use crate::kubectl::submit::{Done, DryRun};
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Outcome, Output, Poll, Watch, flag};
use serde_json::{Value, json};

const ANNOTATIONS: &str = "metadata.annotations";

/// The document that was last applied to an object.
pub fn last_applied(doc: &Value) -> Option<Value> {
    serde_json::from_str(doc.at(ANNOTATIONS)[LAST_APPLIED].as_str()?).ok()
}

/// Keeps a copy of a document in its own last-applied annotation.
fn save_config(doc: &mut Value) {
    // Malformed metadata stays as it is, for the server to refuse.
    let annotations = doc.at(ANNOTATIONS);
    if !doc.at("metadata").is_object() || !(annotations.is_null() || annotations.is_object()) {
        return;
    }

    doc.default_to(ANNOTATIONS, json!({}));
    doc.slot(ANNOTATIONS).map_mut().remove(LAST_APPLIED);
    let copy = format!("{doc}\n");
    doc.put_key(ANNOTATIONS, LAST_APPLIED, copy);
}

/// The inputs of a verb that takes no operands.
fn files_only(call: &mut Call, args: &Args, verb: &str) -> Outcome<Vec<Input>> {
    let Some(word) = args.words.first() else {
        return call.inputs(args);
    };

    // The word may be a subcommand that only the full toolbox has.
    call.toolbox.extras()?;
    let problem = help::unsupported(call.toolbox, &format!("kubectl {verb} {word}"));
    Err(Error::Unsupported(format!("{problem}; files go after -f")))
}

pub fn apply(call: &mut Call, args: &Args) -> Outcome {
    for mut input in files_only(call, args, "apply")? {
        record_cause(args, &mut input.doc);
        save_config(&mut input.doc);

        let live = call.live(&input);
        let mut done = "created";
        if let Some(live) = live {
            let current = call.cluster.document(live);
            let previous = last_applied(&current).unwrap_or_default();
            input.doc = merge::three_way(&input.kind, &current, &previous, &input.doc);
            // kubectl judges by its patch, not by what the server makes of it.
            done = if input.doc == current {
                "unchanged"
            } else {
                "configured"
            };
        }

        let outcome = call.submit(args, &input, live, Done::always(done));
        call.out.attempt(outcome);
    }
    Ok(())
}

pub fn set_last_applied(call: &mut Call, args: &Args) -> Outcome {
    for input in files_only(call, args, "apply set-last-applied")? {
        let live = call
            .live(&input)
            .ok_or_else(|| Error::not_found(&input.kind, input.name()))?;
        let found = Found::of(call.cluster, live);
        let item = input.source.as_ref().and_then(|source| source.item());
        let written = item.map_or(&input.doc, |item| &item.doc);

        call.modify(args, &found, Done::always("configured"), &|doc| {
            if last_applied(doc).is_none() && !args.on(flag::CREATE_ANNOTATION) {
                return Err(Error::inapplicable(
                    "no last-applied-configuration annotation found; \
                     to create it, use --create-annotation",
                ));
            }
            doc.put_key(ANNOTATIONS, LAST_APPLIED, format!("{written}\n"));
            Ok(())
        });
    }
    Ok(())
}

pub fn create(call: &mut Call, args: &Args) -> Outcome {
    for mut input in files_only(call, args, "create")? {
        record_cause(args, &mut input.doc);
        let outcome = create_one(call, args, input, "created");
        call.out.attempt(outcome);
    }
    Ok(())
}

/// Creates an object whose name must be free, and prints `done` after its name.
pub fn create_one(call: &mut Call, args: &Args, mut input: Input, done: &'static str) -> Outcome {
    if args.on(flag::SAVE_CONFIG) {
        save_config(&mut input.doc);
    }
    if call.live(&input).is_some() && DryRun::of(args)? != DryRun::Client {
        return Err(Error::AlreadyExists {
            name: input.name().to_owned(),
            kind: input.kind,
        });
    }
    call.submit(args, &input, None, Done::always(done))
}

/// An admitted document that waits for the object of the same name to go.
#[derive(Clone)]
struct Replacement {
    old: Found,
    doc: Value,
}

pub fn replace(call: &mut Call, args: &Args) -> Outcome {
    let mut waiting = Vec::new();
    for mut input in files_only(call, args, "replace")? {
        if args.on(flag::SAVE_CONFIG) {
            save_config(&mut input.doc);
        }

        let outcome = if args.on(flag::FORCE) {
            if DryRun::of(args)? == DryRun::No {
                recreate(call, args, &input, &mut waiting)
            } else {
                Err(Error::usage(
                    "--dry-run can not be used when --force is set",
                ))
            }
        } else {
            match call.live(&input) {
                None => Err(Error::not_found(&input.kind, input.name())),
                live => call.submit(args, &input, live, Done::always("replaced")),
            }
        };
        call.out.attempt(outcome);
    }

    call.out.watch = Some(Watch::new(None, move |cluster, out| {
        finish_replacing(&mut waiting, cluster, out)
    }));
    Ok(())
}

/// `replace --force`. A pod takes time to go, so its replacement is left `waiting`.
fn recreate(
    call: &mut Call,
    args: &Args,
    input: &Input,
    waiting: &mut Vec<Replacement>,
) -> Outcome {
    // Nothing is deleted for a file that the server would then refuse.
    if let Some(live) = call.live(input)
        && let Ok(doc) = admit(&input.kind, &input.doc, None)
    {
        let old = Found::of(call.cluster, live);
        let deletion = Deletion::default();
        delete::remove(call, &old, deletion);
        call.out.say(&deletion.message(&old));

        if !call.cluster.is_gone(live) {
            waiting.push(Replacement { old, doc });
            return Ok(());
        }
    }
    call.submit(args, input, None, Done::always("replaced"))
}

fn finish_replacing(
    waiting: &mut Vec<Replacement>,
    cluster: &mut Cluster,
    out: &mut Output,
) -> Poll {
    while let Some(Replacement { old, doc }) = waiting.pop_if(|one| cluster.is_gone(one.old.target))
    {
        match cluster.write(&old.kind, doc, None, None) {
            Ok(_) => out.say(&format!("{} replaced", old.title())),
            Err(cause) => out.report(Error::Inapplicable(causes::write_refusal(&cause))),
        }
    }
    Poll::done_if(waiting.is_empty())
}
