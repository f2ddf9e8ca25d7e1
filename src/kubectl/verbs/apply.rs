//! The verbs that send whole files: apply, create and replace.

use super::delete;
use crate::api::json::object;
use crate::api::{Json, merge};
use crate::cluster::LAST_APPLIED;
use crate::kubectl::args::Args;
use crate::kubectl::submit::DryRun;
use crate::kubectl::targets::{Found, Input, not_found};
use crate::kubectl::{Call, Outcome, Poll, Watch};
use crate::model::Removal;
use serde_json::Value;

pub fn last_applied(doc: &Value) -> Option<Value> {
    serde_json::from_str(doc.at("metadata.annotations")[LAST_APPLIED].as_str()?).ok()
}

fn remember(doc: &mut Value) {
    if doc.has("metadata.annotations") && !doc.at("metadata.annotations").is_object()
        || !doc.at("metadata").is_object()
    {
        return;
    }
    doc.default_to("metadata.annotations", object([]));
    doc.slot("metadata.annotations")
        .map_mut()
        .remove(LAST_APPLIED);
    let remembered = format!("{doc}\n");
    doc.put_key("metadata.annotations", LAST_APPLIED, remembered);
}

fn files_only(call: &mut Call, args: &Args, verb: &str) -> Outcome<Vec<Input>> {
    match args.words.first() {
        Some(word) => {
            call.out.needs_full_toolbox = call.toolbox.verbs.len() == 1;
            Err(format!(
                "{}; files go after -f",
                super::help::unsupported(call.toolbox, &format!("kubectl {verb} {word}"))
            ))
        }
        None => call.inputs(args),
    }
}

pub fn apply(call: &mut Call, args: &Args) -> Outcome {
    call.out.intent = crate::model::Intent::Apply;
    let record = call.recorder(args);
    for mut input in files_only(call, args, "apply")? {
        record(&mut input.doc);
        remember(&mut input.doc);
        let (live, mut done) = (call.live(&input), "created");
        if let Some(current) = live.map(|live| call.cluster.document(live)) {
            input.doc = merge::three_way(
                &input.kind,
                &current,
                &last_applied(&current).unwrap_or_default(),
                &input.doc,
            );
            // kubectl judges by its patch, not by what the server makes of it.
            done = if input.doc == current {
                "unchanged"
            } else {
                "configured"
            };
        }
        let outcome = call.submit(args, &input, live, [done; 2]);
        call.attempt(outcome);
    }
    Ok(())
}

pub fn set_last_applied(call: &mut Call, args: &Args) -> Outcome {
    for input in files_only(call, args, "apply set-last-applied")? {
        let live = call
            .live(&input)
            .ok_or_else(|| not_found(&input.kind, input.doc.text("metadata.name")))?;
        let written = input
            .source
            .as_ref()
            .and_then(|source| source.item())
            .map_or(&input.doc, |item| &item.doc);
        call.modify(args, &Found::of(call.cluster, live), ["configured"; 2], &|doc| {
            if last_applied(doc).is_none() && !args.on("create-annotation") {
                return Err(
                    "no last-applied-configuration annotation found; to create it, use --create-annotation".to_owned()
                );
            }
            doc.put_key("metadata.annotations", LAST_APPLIED, format!("{written}\n"));
            Ok(())
        });
    }
    Ok(())
}

pub fn create(call: &mut Call, args: &Args) -> Outcome {
    let record = call.recorder(args);
    for mut input in files_only(call, args, "create")? {
        record(&mut input.doc);
        let outcome = create_one(call, args, input);
        call.attempt(outcome);
    }
    Ok(())
}

pub fn create_one(call: &mut Call, args: &Args, input: Input) -> Outcome {
    create_as(call, args, input, "created")
}

pub fn create_as(call: &mut Call, args: &Args, mut input: Input, done: &str) -> Outcome {
    if args.on("save-config") {
        remember(&mut input.doc);
    }
    if call.live(&input).is_some() && args.dry_run()? != DryRun::Client {
        let (kind, name) = (
            input.kind.qualified_plural(),
            input.doc.text("metadata.name"),
        );
        return Err(format!(
            "Error from server (AlreadyExists): {kind} \"{name}\" already exists"
        ));
    }
    call.submit(args, &input, None, [done; 2])
}

pub fn replace(call: &mut Call, args: &Args) -> Outcome {
    let mut pods = Vec::new();
    for mut input in files_only(call, args, "replace")? {
        if args.on("save-config") {
            remember(&mut input.doc);
        }
        let outcome = match (call.live(&input), args.on("force")) {
            (_, true) if args.dry_run()? != DryRun::No => {
                Err("--dry-run can not be used when --force is set".to_owned())
            }
            // Nothing is deleted for a file that the server would then refuse.
            (Some(live), true)
                if let Ok(admitted) = crate::api::admit(&input.kind, &input.doc, None) =>
            {
                let found = Found::of(call.cluster, live);
                delete::remove(call, &found, false, None, Removal::ByHand);
                call.out.say(&delete::deleted(&found, "deleted"));
                if call.cluster.is_gone(live) {
                    call.submit(args, &input, None, ["replaced"; 2])
                } else {
                    pods.push((found, admitted));
                    Ok(())
                }
            }
            (_, true) => call.submit(args, &input, None, ["replaced"; 2]),
            (None, false) => Err(not_found(&input.kind, input.doc.text("metadata.name"))),
            (live, false) => call.submit(args, &input, live, ["replaced"; 2]),
        };
        call.attempt(outcome);
    }
    call.out.watch = Some(Watch::new(None, move |cluster, out| {
        while let Some((found, doc)) = pods.pop_if(|(found, _)| cluster.is_gone(found.target)) {
            match cluster.write(&found.kind, doc, None, None) {
                Ok(_) => out.say(&format!("{} replaced", found.title())),
                Err(cause) => out.fail(&crate::kubectl::print::causes::write_refusal(&cause)),
            }
        }
        if pods.is_empty() {
            Poll::Done
        } else {
            Poll::Pending
        }
    }));
    Ok(())
}
