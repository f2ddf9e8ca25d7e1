//! `kubectl set`: a container's image, environment and resources.

use super::modify::modify_each;
use super::{pairs, record_cause};
use crate::api::Json;
use crate::kubectl::args::Args;
use crate::kubectl::submit::{Done, Edit};
use crate::kubectl::{Call, Error, Outcome, flag};
use serde_json::{Value, json};

pub fn image(call: &mut Call, args: &Args) -> Outcome {
    let updates: Option<Vec<_>> = args
        .assignments()
        .iter()
        .map(|update| update.split_once('='))
        .collect();
    let Some(updates) = updates.filter(|updates| !updates.is_empty()) else {
        return Err(Error::usage(
            "at least one image update is required, as CONTAINER=IMAGE",
        ));
    };

    let done = Done::if_changed("image updated");
    modify_each(call, &args.without_assignments(), done, &|doc| {
        record_cause(args, doc);
        for (name, image) in &updates {
            edit_containers(doc, &["initContainers", "containers"], name, &|container| {
                container.put("image", *image);
                Ok(())
            })?;
        }
        Ok(())
    })
}

pub fn env(call: &mut Call, args: &Args) -> Outcome {
    let objects = args.without_assignments();
    if args.on(flag::LIST) {
        return list_env(call, &objects);
    }

    let mut changes: Vec<&str> = args.assignments().iter().map(String::as_str).collect();
    changes.extend(args.all(flag::ENV));
    if changes.is_empty() {
        return Err(Error::usage(
            "at least one environment variable must be provided",
        ));
    }

    modify_chosen_containers(call, &objects, "env updated", &|container| {
        let mut env = container.list("env").to_vec();
        for change in &changes {
            change_variable(&mut env, change, args)?;
        }
        container.put("env", env);
        Ok(())
    })
}

/// `change` is `NAME=value`, or `NAME-` to remove it.
fn change_variable(env: &mut Vec<Value>, change: &str, args: &Args) -> Outcome {
    let position = |name: &str| env.iter().position(|old| old.text("name") == name);
    let Some((name, value)) = change.split_once('=') else {
        if let Some(at) = position(change.trim_end_matches('-')) {
            env.remove(at);
        }
        return Ok(());
    };

    let variable = json!({"name": name, "value": value});
    match position(name) {
        Some(at) if args.off(flag::OVERWRITE) && env[at] != variable => {
            return Err(Error::Inapplicable(format!(
                "'{name}' already has a value, and --overwrite is false"
            )));
        }
        Some(at) => env[at] = variable,
        None => env.push(variable),
    }
    Ok(())
}

fn list_env(call: &mut Call, args: &Args) -> Outcome {
    for found in call.targets(args)? {
        let doc = call.cluster.document(found.target);
        for container in doc.at(pod_spec_path(&doc)).list("containers") {
            let name = container.text("name");
            call.out.say(&format!(
                "# {} {}, container {name}",
                found.kind.name, found.name
            ));
            for variable in container.list("env") {
                call.out.say(&format!(
                    "{}={}",
                    variable.text("name"),
                    variable.text("value")
                ));
            }
        }
    }
    Ok(())
}

pub fn resources(call: &mut Call, args: &Args) -> Outcome {
    let requests = pairs(args.items(flag::REQUESTS))?;
    let limits = pairs(args.items(flag::LIMITS))?;
    if requests.is_empty() && limits.is_empty() {
        return Err(Error::usage(
            "you must specify an update to requests or limits (in the form of --requests/--limits)",
        ));
    }

    modify_chosen_containers(call, args, "resource requirements updated", &|container| {
        for (resource, amount) in requests.iter() {
            container.put_key("resources.requests", resource, amount.as_str());
        }
        for (resource, amount) in limits.iter() {
            container.put_key("resources.limits", resource, amount.as_str());
        }
        Ok(())
    })
}

/// Edits the containers that `-c` picks, in each object that the command names.
fn modify_chosen_containers(
    call: &mut Call,
    args: &Args,
    done: &'static str,
    edit: Edit,
) -> Outcome {
    let name = args.value(flag::CONTAINERS).unwrap_or("*");
    modify_each(call, args, Done::if_changed(done), &|doc| {
        edit_containers(doc, &["containers"], name, edit)
    })
}

/// Edits the containers in `lists` that a name or `*` picks.
fn edit_containers(doc: &mut Value, lists: &[&str], name: &str, edit: Edit) -> Outcome {
    let spec = pod_spec_path(doc);
    let mut found_any = false;
    for list in lists {
        for container in doc.list_mut(&format!("{spec}.{list}")) {
            if name == "*" || container.text("name") == name {
                edit(container)?;
                found_any = true;
            }
        }
    }

    if !found_any {
        return Err(Error::Inapplicable(format!(
            "unable to find container named \"{name}\""
        )));
    }
    Ok(())
}

/// Where a workload or a pod has its containers.
pub fn pod_spec_path(doc: &Value) -> &'static str {
    if doc.has("spec.template") {
        "spec.template.spec"
    } else {
        "spec"
    }
}
