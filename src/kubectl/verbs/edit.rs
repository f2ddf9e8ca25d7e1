//! The verbs that hand an object's text to a person.

use super::apply::last_applied;
use crate::kubectl::args::Args;
use crate::kubectl::shell::quote;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, EditRequest, Error, Outcome, flag};
use crate::yaml;
use serde_json::Value;

pub fn view_last_applied(call: &mut Call, args: &Args) -> Outcome {
    for found in call.targets(args)? {
        let doc = last_applied_to(call, &found)?;
        call.print(args.value(flag::OUTPUT).unwrap_or("yaml"), &doc)?;
    }
    Ok(())
}

pub fn edit(call: &mut Call, args: &Args) -> Outcome {
    if let Some(found) = only_target(call, args)? {
        call.out.edit = Some(EditRequest {
            argument: argument(&found),
            text: yaml::to_text(&call.cluster.document(found.target)),
            last_applied: false,
        });
    }
    Ok(())
}

pub fn edit_last_applied(call: &mut Call, args: &Args) -> Outcome {
    if let Some(found) = only_target(call, args)? {
        call.out.edit = Some(EditRequest {
            argument: argument(&found),
            text: yaml::to_text(&last_applied_to(call, &found)?),
            last_applied: true,
        });
    }
    Ok(())
}

fn only_target(call: &mut Call, args: &Args) -> Outcome<Option<Found>> {
    let mut all = call.targets(args)?;
    if all.len() > 1 {
        return Err(Error::unsupported("edit one object at a time"));
    }
    Ok(all.pop())
}

fn last_applied_to(call: &Call, found: &Found) -> Outcome<Value> {
    last_applied(&call.cluster.document(found.target)).ok_or_else(|| {
        let name = &found.name;
        Error::Inapplicable(format!(
            "no last-applied-configuration annotation found on resource: {name}"
        ))
    })
}

/// How a command names the object.
fn argument(found: &Found) -> String {
    let title = quote(&found.title());
    match &*found.namespace {
        "" | "default" => title,
        namespace => format!("{title} -n {namespace}"),
    }
}
