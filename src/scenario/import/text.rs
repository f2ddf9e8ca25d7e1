//! Telling manifests from a scenario, and taking one object's text out of a file.

use super::Writer;
use crate::api::Json;
use crate::api::manifest::{Item, Manifest};
use crate::cluster::holds_a_copy;
use serde_json::Value;

const SCENARIO_KEYS: [&str; 7] = [
    "script", "files", "setup", "format", "title", "nodes", "images",
];
const MANIFEST_KEYS: [&str; 2] = ["apiVersion", "kind"];

/// What `kubectl get -o yaml` adds to an object.
const SERVER_FIELDS: [&str; 6] = [
    "status",
    "metadata.managedFields",
    "metadata.resourceVersion",
    "metadata.uid",
    "metadata.generation",
    "metadata.ownerReferences",
];

/// Whether a text is a scenario rather than manifests. It need not parse, so that the right reader gets to say why.
pub fn is_scenario(text: &str) -> bool {
    let keys = || text.lines().filter_map(top_level_key);
    keys().any(|key| SCENARIO_KEYS.contains(&key))
        && !keys().any(|key| MANIFEST_KEYS.contains(&key))
}

/// In YAML a top-level key starts its line. In JSON it is quoted, and indented by up to four spaces.
fn top_level_key(line: &str) -> Option<&str> {
    let content = line.trim_start_matches([' ', '\t']);
    let indent = line.len() - content.len();
    let is_top_level = indent == 0 || (content.starts_with('"') && indent <= 4);
    if !is_top_level {
        return None;
    }

    let key = content.split(':').next()?;
    Some(key.trim_matches(['\u{feff}', '{', '"', ' ', '\t']))
}

/// An object as it was written, comments and all, unless it is JSON, in a `List`, or read back from a cluster.
pub(super) fn of_item(manifest: &Manifest, item: &Item, write: Writer) -> String {
    let doc = without_server_fields(&item.doc);
    let own = manifest.text[item.span.clone()]
        .trim_start_matches("---")
        .replace("\r\n", "\n");

    let is_plain_yaml = item.prefix.is_empty() && !own.trim_start().starts_with(['{', '%']);
    if !is_plain_yaml || doc != item.doc {
        return write(&doc);
    }
    let own = own.trim_start_matches([' ', '\n']).trim_end();
    format!("{}\n", own.trim_end_matches("\n..."))
}

fn without_server_fields(written: &Value) -> Value {
    let mut doc = written.clone();
    for path in SERVER_FIELDS {
        doc.take_at(path);
    }
    for (key, value) in written.entries("metadata.annotations") {
        if holds_a_copy(key, value) {
            doc.take_key("metadata.annotations", key);
        }
    }
    doc
}
