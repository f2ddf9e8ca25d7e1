//! Manifests and patches, walked by the allow-list.

use super::stand_ins::{StandIns, is_stand_in};
use super::{hook, verbatim};
use crate::api::Json;
use crate::api::allowed::{Exposure, Place};
use crate::api::json::plain;
use crate::api::selector::is_dns_label;
use crate::yaml::{self, Content, Node};
use serde_json::Value;

/// Unlike a JSON value, it keeps its keys in order.
type Ordered = serde_yaml::Value;

/// Where a broken document's values are can't be known, so none of it goes. This fails to parse as it did.
const UNREADABLE: &str = "left out: [a document that did not parse\n";

const OPERATIONS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

/// A file's shareable text. `place` is [`Place::DOCUMENT`] for manifests, or the root of what a patch changes.
pub fn rewrite(stand_ins: &mut StandIns, text: &str, place: Place) -> String {
    let mut shared = String::new();
    let mut from = 0;
    for document in yaml::documents(text) {
        shared += if_bare(stand_ins, &text[from..document.span.start]);
        from = document.span.end;

        let written = &text[document.span.clone()];
        let separator = if written.starts_with("---") {
            "---\n"
        } else {
            ""
        };
        let Ok(root) = &document.root else {
            shared += &[separator, UNREADABLE].concat();
            continue;
        };

        let value = match &root.content {
            Content::List(operations) if place != Place::DOCUMENT => operations
                .iter()
                .map(|one| operation(stand_ins, one, place))
                .collect(),
            _ => walk(stand_ins, root, place),
        };
        let is_unchanged = serde_json::to_value(&value).is_ok_and(|value| value == root.value());
        if verbatim::says_no_more(stand_ins, text, document.span, root) && is_unchanged {
            shared += written;
        } else if written.trim_start().starts_with(['{', '[']) {
            shared += &(json(&value) + "\n");
        } else {
            shared += &[separator, &yaml::to_text_with_nulls(value)].concat();
        }
    }
    shared + if_bare(stand_ins, &text[from..])
}

/// A key of a map that stands at `place`.
pub fn key(stand_ins: &mut StandIns, key: &str, place: Place) -> String {
    if place.keeps_key(key) {
        stand_ins.keep(key)
    } else {
        stand_ins.text(key)
    }
}

/// A string that stands at `place`.
pub fn string(stand_ins: &mut StandIns, text: &str, place: Place) -> String {
    match place.exposure(&text.into()) {
        // No name holds `=`, so this is `NAME=value` typed where a name belongs.
        Exposure::Whole if let Some((name, value)) = text.split_once('=') => {
            format!("{}={}", stand_ins.keep(name), stand_ins.text(value))
        }
        Exposure::Whole => stand_ins.keep(text),
        Exposure::Secret => stand_ins.secret(text),
        Exposure::Hook if hook::is_plain_sleep(text) => text.to_owned(),
        Exposure::Copy
            if serde_json::from_str::<Value>(text).is_ok_and(|copy| copy.is_object()) =>
        {
            rewrite(stand_ins, text, Place::DOCUMENT)
        }
        Exposure::Mirror => mirror_target(stand_ins, text),
        Exposure::Free | Exposure::Hook | Exposure::Copy => stand_ins.text(text),
    }
}

fn if_bare<'a>(stand_ins: &mut StandIns, gap: &'a str) -> &'a str {
    if verbatim::is_bare(stand_ins, gap) {
        gap
    } else {
        ""
    }
}

fn json(value: &Ordered) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn text_at(node: &Node, key: &str) -> String {
    let pair = node.pairs().iter().rfind(|pair| pair.key == key);
    pair.map(|pair| pair.value.value().owned(""))
        .unwrap_or_default()
}

fn walk(stand_ins: &mut StandIns, node: &Node, place: Place) -> Ordered {
    let is_word = |item: &Node| {
        matches!(
            item.content,
            Content::Scalar(Value::String(_) | Value::Null)
        )
    };
    match &node.content {
        Content::Scalar(value) => {
            serde_yaml::to_value(scalar(stand_ins, value, place)).unwrap_or_default()
        }
        Content::List(items) if place == Place::HOOK && items.iter().all(|item| is_word(item)) => {
            hook::rewrite(stand_ins, node.value().texts("")).into()
        }
        Content::List(items) => items
            .iter()
            .map(|item| walk(stand_ins, item, place.item()))
            .collect(),
        Content::Map(_) => {
            let place = match place {
                Place::DOCUMENT => {
                    Place::of_object(&text_at(node, "apiVersion"), &text_at(node, "kind"))
                }
                known => known,
            };
            let pairs = verbatim::effective_pairs(node).map(|pair| {
                (
                    key(stand_ins, &pair.key, place).into(),
                    walk(stand_ins, &pair.value, place.field(&pair.key)),
                )
            });
            Ordered::Mapping(pairs.collect())
        }
    }
}

fn scalar(stand_ins: &mut StandIns, value: &Value, place: Place) -> Value {
    match (value, place.exposure(value)) {
        (Value::String(text), _) => string(stand_ins, text, place).into(),
        (_, Exposure::Secret) => stand_ins.secret(&plain(value)).into(),
        (Value::Number(number), Exposure::Free) => stand_ins.number(number),
        _ => value.clone(),
    }
}

/// Keeps the first label of the host, which names the Service.
fn mirror_target(stand_ins: &mut StandIns, url: &str) -> String {
    if stand_ins.is_published(url) {
        return url.to_owned();
    }
    let Some(address) = url.split("://").nth(1) else {
        return stand_ins.text(url);
    };

    let authority = address.split('/').next().unwrap_or_default();
    let service = authority.split(['.', ':', '$']).next().unwrap_or_default();
    let is_name = is_dns_label(service) && !is_stand_in(service) && !authority.contains('@');
    format!(
        "http://{}",
        if is_name {
            stand_ins.keep(service)
        } else {
            stand_ins.stand_in(url)
        }
    )
}

/// One operation of a JSON patch. Its value stands where its path leads.
fn operation(stand_ins: &mut StandIns, node: &Node, root: Place) -> Ordered {
    if node.pairs().is_empty() {
        return walk(stand_ins, node, Place::FREE);
    }

    let target = steps(&text_at(node, "path")).fold(root, |place, step| step_into(place, &step));
    let pairs = verbatim::effective_pairs(node).map(|pair| {
        let is_standard = ["op", "path", "from", "value"].contains(&pair.key.as_str());
        let name = if is_standard {
            pair.key.clone()
        } else {
            stand_ins.text(&pair.key)
        };
        let value = match (pair.key.as_str(), pair.value.value()) {
            ("op", Value::String(verb)) if OPERATIONS.contains(&verb.as_str()) => verb.into(),
            ("path" | "from", Value::String(path)) if path.starts_with('/') => {
                pointer(stand_ins, &path, root).into()
            }
            ("value", _) => walk(stand_ins, &pair.value, target),
            _ => walk(stand_ins, &pair.value, Place::FREE),
        };
        (name.into(), value)
    });
    Ordered::Mapping(pairs.collect())
}

fn pointer(stand_ins: &mut StandIns, path: &str, root: Place) -> String {
    let mut shared = String::new();
    let mut place = root;
    for step in steps(path) {
        let name = if is_index(&step) {
            step.clone()
        } else {
            key(stand_ins, &step, place)
        };
        shared += &format!("/{}", name.replace('~', "~0").replace('/', "~1"));
        place = step_into(place, &step);
    }
    shared
}

fn steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer
        .split('/')
        .skip(1)
        .map(|step| step.replace("~1", "/").replace("~0", "~"))
}

fn step_into(place: Place, step: &str) -> Place {
    if is_index(step) {
        place.item()
    } else {
        place.field(step)
    }
}

fn is_index(step: &str) -> bool {
    step == "-" || step.parse::<u8>().is_ok()
}
