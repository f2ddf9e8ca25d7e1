//! The merges behind `kubectl apply` and `kubectl patch`.

mod operations;

use super::schema::{self, Field};
use super::{Json, Kind};
use serde_json::Value;

pub use operations::{PatchError, json_patch};

/// Client-side apply: the file's fields win, those that left the file since `last` are deleted, the rest stay.
pub fn three_way(kind: &Kind, live: &Value, last: &Value, file: &Value) -> Value {
    Verb::Apply.merge(root(kind), live, last, file)
}

/// A strategic merge patch: lists merge by the keys that the schema gives them.
pub fn strategic(kind: &Kind, live: &Value, patch: &Value) -> Value {
    Verb::Patch.merge(root(kind), live, &Value::Null, patch)
}

/// RFC 7386: as strategic, but lists are replaced whole.
pub fn merge_patch(live: &Value, patch: &Value) -> Value {
    Verb::Patch.merge(Field::UNTYPED, live, &Value::Null, patch)
}

/// The merge patch that turns `before` into `after`.
pub fn difference(before: &Value, after: &Value) -> Value {
    let (Value::Object(old), Value::Object(new)) = (before, after) else {
        return after.clone();
    };
    old.keys()
        .chain(new.keys())
        .filter(|key| before[*key] != after[*key])
        .map(|key| (key, difference(&before[key], &after[key])))
        .collect()
}

fn root(kind: &Kind) -> Field {
    match schema::kind(&kind.name) {
        Some(shape) if kind.is_built_in() => Field {
            shape,
            ..Field::UNTYPED
        },
        _ => Field::UNTYPED,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Apply,
    /// Keys that begin with `$` are directives, and not data.
    Patch,
}

impl Verb {
    /// `last` is what the previous apply wrote at this place, and is null for a patch.
    fn merge(self, field: Field, live: &Value, last: &Value, new: &Value) -> Value {
        match (new, field.merge_key) {
            (Value::Object(_), _) => self.merge_map(field, live, last, new),
            (Value::Array(items), Some(key)) => {
                self.merge_list(field, key, live.list(""), last.list(""), items)
            }
            _ => new.clone(),
        }
    }

    fn merge_map(self, field: Field, live: &Value, last: &Value, new: &Value) -> Value {
        let mut merged = match live {
            Value::Object(map) if new.text("$patch") != "replace" => map.clone(),
            _ => serde_json::Map::new(),
        };
        merged.retain(|key, _| last.get(key).is_none() || new.get(key).is_some());

        for (key, value) in new.entries("") {
            if self == Self::Patch && key.starts_with('$') {
                continue;
            }
            if value.is_null() || value.text("$patch") == "delete" {
                merged.remove(key);
            } else {
                let inner = schema::field(field.item_shape(), key).unwrap_or(Field::UNTYPED);
                let value = self.merge(inner, &live[key], &last[key], value);
                merged.insert(key.clone(), value);
            }
        }

        if new.has("$retainKeys") {
            let kept = new.texts("$retainKeys");
            merged.retain(|key, _| kept.contains(key));
        } else if self == Self::Apply && field.retain_keys && live.as_object() != Some(&merged) {
            // This is how applying `type: Recreate` clears the defaulted `rollingUpdate` block.
            merged.retain(|key, _| new.get(key).is_some());
        }
        merged.into()
    }

    fn merge_list(
        self,
        field: Field,
        key: &str,
        live: &[Value],
        last: &[Value],
        new: &[Value],
    ) -> Value {
        let item_field = Field {
            merge_key: None,
            ..field
        };
        let mut named = Vec::new();
        for (index, item) in new.iter().enumerate() {
            if item.has("$patch") {
                continue;
            }
            // Ports repeat a number once for each protocol, so the n-th item with a key meets the n-th.
            let nth = with_same_key(&new[..index], key, item).count();
            let counterpart = |items| {
                with_same_key(items, key, item)
                    .nth(nth)
                    .unwrap_or(&Value::Null)
            };
            named.push(self.merge(item_field, counterpart(live), counterpart(last), item));
        }
        if new.iter().any(|item| item.text("$patch") == "replace") {
            return named.into();
        }

        // Items that only the live object has keep their place relative to the named ones.
        let position = |item: &Value| live.iter().position(|other| other[key] == item[key]);
        let is_live_only =
            |item: &&Value| !new.iter().chain(last).any(|other| other[key] == item[key]);
        let mut live_only = live.iter().filter(is_live_only).peekable();
        let mut merged = Vec::new();
        for item in named {
            while let Some(earlier) = live_only.next_if(|other| position(other) < position(&item)) {
                merged.push(earlier.clone());
            }
            merged.push(item);
        }
        merged.extend(live_only.cloned());
        merged.into()
    }
}

fn with_same_key<'a>(
    items: &'a [Value],
    key: &str,
    item: &Value,
) -> impl Iterator<Item = &'a Value> {
    items.iter().filter(move |other| other[key] == item[key])
}
