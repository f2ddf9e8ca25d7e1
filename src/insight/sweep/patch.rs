//! A cell's settings as a command for a real cluster.

use crate::api::Json;
use crate::api::merge::difference;
use crate::kubectl::shell::quote;
use crate::scenario::{APP, Focus, Scenario};
use serde_json::{Value, json};

const CONTAINERS: &str = "spec.template.spec.containers";

/// The `kubectl patch` that makes a live workload's settings those of `after`.
pub fn patch_command(before: &Scenario, after: &Scenario, focus: &Focus) -> String {
    let kind = focus.kind.name().to_ascii_lowercase();
    let name = quote(&focus.name);
    let scope = focus.namespace_flag();

    let patch = strategic_patch(focus.doc(before), focus.doc(after));
    format!(
        "kubectl patch {kind} {name}{scope} -p {}",
        quote(&patch.to_string())
    )
}

fn strategic_patch(old: &Value, new: &Value) -> Value {
    let mut patch = difference(old, new);

    // A strategic patch names the container, and need not repeat the rest of it.
    if patch.take_at(CONTAINERS).is_some() {
        let mut container = difference(old.at(APP), new.at(APP));
        container.put("name", new.at(APP)["name"].clone());
        patch.put(CONTAINERS, vec![container]);
    }

    if patch == *new { json!({}) } else { patch }
}
