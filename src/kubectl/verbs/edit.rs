//! The verbs that hand an object's text to a person.

use super::apply::last_applied;
use crate::kubectl::args::Args;
use crate::kubectl::{Call, EditRequest, Outcome};
use crate::yaml;

const NO_ANNOTATION: &str = "no last-applied-configuration annotation found on resource";

pub fn view_last_applied(call: &mut Call, args: &Args) -> Outcome {
    for found in call.targets(args, false)? {
        let doc = last_applied(&call.cluster.document(found.target))
            .ok_or(format!("{NO_ANNOTATION}: {}", found.name))?;
        (call.toolbox.print)(call, args.value("output").unwrap_or("yaml"), &doc)?;
    }
    Ok(())
}

pub fn edit(call: &mut Call, args: &Args) -> Outcome {
    request(call, args, false)
}

pub fn edit_last_applied(call: &mut Call, args: &Args) -> Outcome {
    request(call, args, true)
}

fn request(call: &mut Call, args: &Args, of_annotation: bool) -> Outcome {
    let found = match call.targets(args, false)?.as_slice() {
        [found] => found.clone(),
        [] => return Ok(()),
        _ => return Err("edit one object at a time".to_owned()),
    };
    let live = call.cluster.document(found.target);
    let doc = if of_annotation {
        last_applied(&live).ok_or(format!("{NO_ANNOTATION}: {}", found.name))?
    } else {
        live
    };
    let scope = if ["", "default"].contains(&&*found.namespace) {
        String::new()
    } else {
        format!(" -n {}", found.namespace)
    };
    let argument = crate::kubectl::shell::quote(&found.title()) + &scope;
    call.out.edit = Some(EditRequest {
        argument,
        text: yaml::to_text(&doc),
        last_applied: of_annotation,
    });
    Ok(())
}
