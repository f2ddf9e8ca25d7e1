//! The verbs that mark a node: cordon, uncordon and taint.

use crate::api::Json;
use crate::api::placement::Taint;
use crate::kubectl::args::Args;
use crate::kubectl::submit::Done;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Outcome, flag};
use serde_json::Value;

pub fn cordon(call: &mut Call, args: &Args) -> Outcome {
    for node in call.targets(&args.of_type("nodes"))? {
        cordon_one(call, args, &node);
    }
    Ok(())
}

pub fn cordon_one(call: &mut Call, args: &Args, node: &Found) {
    let done = Done::if_changed("cordoned").or_else("already cordoned");
    call.modify(args, node, done, &|doc| {
        doc.put("spec.unschedulable", true);
        Ok(())
    });
}

pub fn uncordon(call: &mut Call, args: &Args) -> Outcome {
    let done = Done::if_changed("uncordoned").or_else("already uncordoned");
    for node in call.targets(&args.of_type("nodes"))? {
        call.modify(args, &node, done, &|doc| {
            doc.take_at("spec.unschedulable");
            Ok(())
        });
    }
    Ok(())
}

pub fn taint(call: &mut Call, args: &Args) -> Outcome {
    let changes = args.assignments();
    if changes.is_empty() {
        return Err(Error::usage(
            "at least one taint update is required, as key=value:Effect or key-",
        ));
    }
    let only_removes = changes.iter().all(|change| change.ends_with('-'));
    let done = Done::always(if only_removes { "untainted" } else { "tainted" });

    for node in call.targets(&args.without_assignments())? {
        call.modify(args, &node, done, &|doc| {
            let mut taints = doc.list("spec.taints").iter().map(Taint::read).collect();
            for change in changes {
                change_taint(&mut taints, change, &node, args)?;
            }
            let taints: Value = taints.iter().map(Taint::value).collect();
            doc.put("spec.taints", taints);
            Ok(())
        });
    }
    Ok(())
}

/// `change` is `key=value:Effect`, or ends in `-` to remove. With no effect it means every taint of that key.
fn change_taint(taints: &mut Vec<Taint>, change: &str, node: &Found, args: &Args) -> Outcome {
    let taint = Taint::parse(change.trim_end_matches('-'));
    let is_same = |old: &Taint| {
        old.key == taint.key && (taint.effect.is_empty() || old.effect == taint.effect)
    };
    let was_present = taints.iter().any(is_same);
    taints.retain(|old| !is_same(old));

    if change.ends_with('-') {
        if !was_present {
            return Err(Error::Inapplicable(format!("taint \"{taint}\" not found")));
        }
        return Ok(());
    }

    if was_present && !args.on(flag::OVERWRITE) {
        return Err(Error::Inapplicable(format!(
            "node {} already has {} taint(s) with same effect(s) and --overwrite is false",
            node.name, taint.key
        )));
    }
    taints.push(taint);
    Ok(())
}
