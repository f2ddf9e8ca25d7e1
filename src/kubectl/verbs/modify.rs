//! The verbs that change part of any object: scale, label, annotate and patch.

use super::Toolbox;
use crate::api::manifest::Manifest;
use crate::api::{Json, Kind, merge};
use crate::kubectl::args::Args;
use crate::kubectl::error::StatusReason;
use crate::kubectl::submit::{Done, Edit};
use crate::kubectl::{Call, Error, Outcome, flag};
use serde_json::Value;

/// Edits each object that the command names. There must be one.
pub fn modify_each(call: &mut Call, args: &Args, done: Done, edit: Edit) -> Outcome {
    let all = call.targets(args)?;
    if all.is_empty() && !call.out.has_failed() {
        return Err(Error::inapplicable("no objects match"));
    }

    for found in &all {
        call.modify(args, found, done, edit);
    }
    Ok(())
}

pub fn scale(call: &mut Call, args: &Args) -> Outcome {
    let Some(replicas @ 0..) = args.number(flag::REPLICAS)? else {
        return Err(Error::usage(
            "The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0",
        ));
    };
    let expected = args.number(flag::CURRENT_REPLICAS)?;

    modify_each(call, args, Done::always("scaled"), &|doc| {
        let Some(current) = doc.at("spec.replicas").as_i64() else {
            let message = format!("a {} has no replicas to scale", doc.text("kind"));
            return Err(Error::server(StatusReason::NotFound, message));
        };
        if let Some(expected) = expected
            && expected != current
        {
            return Err(Error::Inapplicable(format!(
                "Expected replicas to be {expected}, was {current}"
            )));
        }
        doc.put("spec.replicas", replicas);
        Ok(())
    })
}

pub fn label(call: &mut Call, args: &Args) -> Outcome {
    let sets_any = args.assignments().iter().any(|change| change.contains('='));
    let done = Done::if_changed(if sets_any { "labeled" } else { "unlabeled" });
    change_metadata(call, args, "metadata.labels", done.or_else("not labeled"))
}

pub fn annotate(call: &mut Call, args: &Args) -> Outcome {
    change_metadata(
        call,
        args,
        "metadata.annotations",
        Done::always("annotated"),
    )
}

enum KeyChange<'a> {
    Set { key: &'a str, value: &'a str },
    Remove { key: &'a str },
}

impl<'a> KeyChange<'a> {
    /// From `key=value` or `key-`.
    fn parse(word: &'a str) -> Option<Self> {
        match word.split_once('=') {
            Some((key, value)) => Some(Self::Set { key, value }),
            None => word.strip_suffix('-').map(|key| Self::Remove { key }),
        }
    }

    fn apply(&self, doc: &mut Value, path: &str, args: &Args) -> Outcome {
        match *self {
            Self::Remove { key } => {
                doc.take_key(path, key);
            }
            Self::Set { key, value } => {
                if let Some(old) = doc.at(path)[key].as_str()
                    && old != value
                    && !args.on(flag::OVERWRITE)
                {
                    return Err(Error::Inapplicable(format!(
                        "'{key}' already has a value ({old}), and --overwrite is false"
                    )));
                }
                doc.put_key(path, key, value);
            }
        }
        Ok(())
    }
}

fn change_metadata(call: &mut Call, args: &Args, path: &str, done: Done) -> Outcome {
    let changes: Option<Vec<KeyChange>> = args
        .assignments()
        .iter()
        .map(|word| KeyChange::parse(word))
        .collect();
    let Some(changes) = changes.filter(|changes| !changes.is_empty()) else {
        return Err(Error::usage(
            "at least one update is required, as key=value or key-, after the objects' names",
        ));
    };

    modify_each(call, &args.without_assignments(), done, &|doc| {
        changes
            .iter()
            .try_for_each(|change| change.apply(doc, path, args))
    })
}

pub fn patch(call: &mut Call, args: &Args) -> Outcome {
    let patch = read_patch(call, args)?;
    let patch_type = args.value(flag::TYPE).unwrap_or("strategic");
    let done = Done::if_changed("patched").or_else("patched (no change)");
    let toolbox = call.toolbox;

    for found in call.targets(args)? {
        call.modify(args, &found, done, &|doc| {
            *doc = patched(toolbox, &found.kind, doc, &patch, patch_type)?;
            Ok(())
        });
    }
    Ok(())
}

fn read_patch(call: &Call, args: &Args) -> Outcome<Value> {
    let manifest = if let Some(text) = args.value(flag::PATCH) {
        Manifest::new(text)
    } else if let Some(name) = args.value(flag::PATCH_FILE) {
        let file = call.env.files.get(name).cloned();
        file.ok_or_else(|| Error::Usage(format!("the path \"{name}\" does not exist")))?
    } else {
        return Err(Error::usage(
            "must specify --patch or --patch-file containing the contents of the patch",
        ));
    };

    match manifest.parts().first() {
        Some(Ok(item)) => Ok(item.doc.clone()),
        Some(Err(error)) => Err(Error::Usage(format!("unable to parse the patch: {error}"))),
        None => Err(Error::usage("the patch is empty")),
    }
}

fn patched(
    toolbox: &Toolbox,
    kind: &Kind,
    doc: &Value,
    patch: &Value,
    patch_type: &str,
) -> Outcome<Value> {
    match patch_type {
        "json" => (toolbox.extras()?.json_patch)(doc, patch).map_err(Error::inapplicable),
        "strategic" | "merge" if !patch.is_object() => Err(Error::usage(
            "the patch must be a map; for a list of operations, use --type=json",
        )),
        "strategic" => Ok(merge::strategic(kind, doc, patch)),
        "merge" => Ok(merge::merge_patch(doc, patch)),
        other => Err(Error::Usage(format!(
            "--type must be one of [json merge strategic], not \"{other}\""
        ))),
    }
}
