//! The verbs that change part of an object: set, scale, label, annotate and patch.

use super::create::pairs;
use crate::api::json::object;
use crate::api::manifest::Manifest;
use crate::api::{Json, merge};
use crate::kubectl::args::Args;
use crate::kubectl::{Call, Outcome};
use serde_json::Value;

fn modify_each(
    call: &mut Call,
    args: &Args,
    done: [&str; 2],
    change: &dyn Fn(&mut Value) -> Outcome,
) -> Outcome {
    let found = call.targets(args, false)?;
    if found.is_empty() && call.out.exit == 0 {
        return Err("no objects match".to_owned());
    }
    found
        .iter()
        .for_each(|found| call.modify(args, found, done, change));
    Ok(())
}

/// Changes the containers that a name or `*` picks.
fn containers(
    doc: &mut Value,
    lists: &[&str],
    name: &str,
    change: &dyn Fn(&mut Value) -> Outcome,
) -> Outcome {
    let (spec, mut matched) = (
        if doc.has("spec.template") {
            "spec.template.spec"
        } else {
            "spec"
        },
        false,
    );
    for list in lists {
        for container in doc
            .list_mut(&format!("{spec}.{list}"))
            .iter_mut()
            .filter(|c| name == "*" || c.text("name") == name)
        {
            change(container)?;
            matched = true;
        }
    }
    if matched {
        Ok(())
    } else {
        Err(format!("unable to find container named \"{name}\""))
    }
}

pub fn set_image(call: &mut Call, args: &Args) -> Outcome {
    let ((args, images), record) = (args.split_assignments(), call.recorder(args));
    let images: Option<Vec<(&str, &str)>> =
        images.iter().map(|pair| pair.split_once('=')).collect();
    let images = images
        .filter(|images| !images.is_empty())
        .ok_or("at least one image update is required, as CONTAINER=IMAGE")?;
    modify_each(call, &args, ["image updated", ""], &|doc| {
        record(doc);
        images.iter().try_for_each(|(name, image)| {
            containers(doc, &["initContainers", "containers"], name, &|container| {
                container.put("image", *image);
                Ok(())
            })
        })
    })
}

pub fn set_env(call: &mut Call, args: &Args) -> Outcome {
    let (args, mut changes) = args.split_assignments();
    changes.extend(args.all("env").into_iter().map(str::to_owned));
    if args.on("list") {
        for found in call.targets(&args, false)? {
            let doc = call.cluster.document(found.target);
            for container in doc
                .list("spec.template.spec.containers")
                .iter()
                .chain(doc.list("spec.containers"))
            {
                call.out.say(&format!(
                    "# {} {}, container {}",
                    found.kind.name,
                    found.name,
                    container.text("name")
                ));
                container.list("env").iter().for_each(|one| {
                    call.out
                        .say(&format!("{}={}", one.text("name"), one.text("value")))
                });
            }
        }
        return Ok(());
    } else if changes.is_empty() {
        return Err("at least one environment variable must be provided".to_owned());
    }
    let edit = |container: &mut Value| {
        let mut env = container.list("env").to_vec();
        for change in &changes {
            let (name, value) = change
                .split_once('=')
                .map_or((change.trim_end_matches('-'), None), |(name, value)| {
                    (name, Some(value))
                });
            let entry = value.map(|value| object([("name", name.into()), ("value", value.into())]));
            match env.iter().position(|old| old.text("name") == name) {
                Some(at)
                    if !args.not_off("overwrite")
                        && entry.as_ref().is_some_and(|new| *new != env[at]) =>
                {
                    return Err(format!(
                        "'{name}' already has a value, and --overwrite is false"
                    ));
                }
                Some(at) => drop(env.splice(at..=at, entry)),
                None => env.extend(entry),
            }
        }
        container.put("env", env);
        Ok(())
    };
    modify_each(call, &args, ["env updated", ""], &|doc| {
        containers(
            doc,
            &["containers"],
            args.value("containers").unwrap_or("*"),
            &edit,
        )
    })
}

pub fn set_resources(call: &mut Call, args: &Args) -> Outcome {
    let wanted = [
        ("resources.requests", pairs(&args.all("requests"))?),
        ("resources.limits", pairs(&args.all("limits"))?),
    ];
    if wanted.iter().all(|(_, amounts)| amounts.is_empty()) {
        return Err(
            "you must specify an update to requests or limits (in the form of --requests/--limits)"
                .to_owned(),
        );
    }
    modify_each(call, args, ["resource requirements updated", ""], &|doc| {
        containers(
            doc,
            &["containers"],
            args.value("containers").unwrap_or("*"),
            &|container| {
                for (path, amounts) in &wanted {
                    amounts
                        .iter()
                        .for_each(|(name, amount)| container.put_key(path, name, amount.as_str()));
                }
                Ok(())
            },
        )
    })
}

pub fn scale(call: &mut Call, args: &Args) -> Outcome {
    let replicas = args.number("replicas")?.filter(|replicas| *replicas >= 0);
    let replicas =
        replicas.ok_or("error: The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0")?;
    let expected = args.number("current-replicas")?;
    modify_each(
        call,
        args,
        ["scaled"; 2],
        &|doc| match (doc.at("spec.replicas").as_i64(), expected) {
            (None, _) => Err(format!(
                "Error from server (NotFound): a {} has no replicas to scale",
                doc.text("kind")
            )),
            (Some(current), Some(expected)) if current != expected => {
                Err(format!("Expected replicas to be {expected}, was {current}"))
            }
            _ => {
                doc.put("spec.replicas", replicas);
                Ok(())
            }
        },
    )
}

pub fn label(call: &mut Call, args: &Args) -> Outcome {
    let removes = args
        .split_assignments()
        .1
        .iter()
        .all(|change| !change.contains('='));
    metadata(
        call,
        args,
        "metadata.labels",
        [if removes { "unlabeled" } else { "labeled" }, "not labeled"],
    )
}

pub fn annotate(call: &mut Call, args: &Args) -> Outcome {
    metadata(call, args, "metadata.annotations", ["annotated"; 2])
}

fn metadata(call: &mut Call, args: &Args, path: &str, done: [&str; 2]) -> Outcome {
    let (args, changes) = args.split_assignments();
    if changes.is_empty()
        || changes
            .iter()
            .any(|change| !change.contains('=') && !change.ends_with('-'))
    {
        return Err(
            "at least one update is required, as key=value or key-, after the objects' names"
                .to_owned(),
        );
    }
    modify_each(call, &args, done, &|doc| {
        for change in &changes {
            match change.split_once('=') {
                None => drop(doc.take_key(path, change.strip_suffix('-').unwrap_or(change))),
                Some((key, value)) => match doc.at(path)[key].as_str() {
                    Some(old) if old != value && !args.on("overwrite") => {
                        return Err(format!(
                            "'{key}' already has a value ({old}), and --overwrite is false"
                        ));
                    }
                    _ => doc.put_key(path, key, value),
                },
            }
        }
        Ok(())
    })
}

pub fn patch(call: &mut Call, args: &Args) -> Outcome {
    let manifest = match (args.value("patch"), args.value("patch-file")) {
        (Some(text), _) => Manifest::new(text),
        (_, Some(name)) => call
            .env
            .files
            .get(name)
            .cloned()
            .ok_or(format!("the path \"{name}\" does not exist"))?,
        _ => {
            return Err(
                "must specify --patch or --patch-file containing the contents of the patch"
                    .to_owned(),
            );
        }
    };
    let patch = match manifest.parts().first() {
        Some(Ok(item)) => &item.doc,
        Some(Err(error)) => return Err(format!("unable to parse the patch: {}", error.message)),
        None => return Err("the patch is empty".to_owned()),
    };
    for found in call.targets(args, false)? {
        call.modify(args, &found, ["patched", "patched (no change)"], &|doc| {
            *doc = match args.value("type").unwrap_or("strategic") {
                "json" => merge::json_patch(doc, patch)?,
                "strategic" | "merge" if !patch.is_object() => {
                    return Err(
                        "the patch must be a map; for a list of operations, use --type=json"
                            .to_owned(),
                    );
                }
                "strategic" => merge::strategic(&found.kind, doc, patch),
                "merge" => merge::json_merge(&found.kind, doc, patch),
                other => {
                    return Err(format!(
                        "--type must be one of [json merge strategic], not \"{other}\""
                    ));
                }
            };
            Ok(())
        });
    }
    Ok(())
}
