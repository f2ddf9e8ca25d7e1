//! The merges behind `kubectl apply` and `kubectl patch`.

use super::schema::{self, Field};
use super::{Json, Kind};
use serde_json::Value;

fn root(kind: &Kind) -> Field {
    let known = schema::field(&kind.name, "kind").is_some() && kind.is(&kind.name);
    Field {
        shape: if known { "" } else { "*" },
        ..Field::default()
    }
}

/// Client-side apply: the file's fields win, those that left the file since `last` are deleted, the rest stay.
pub fn three_way(kind: &Kind, live: &Value, last: &Value, file: &Value) -> Value {
    Merge {
        kind,
        applying: true,
    }
    .value(root(kind), live, last, file)
}

pub fn strategic(kind: &Kind, live: &Value, patch: &Value) -> Value {
    Merge {
        kind,
        applying: false,
    }
    .value(root(kind), live, &Value::Null, patch)
}

/// RFC 7386: as strategic, but lists are replaced whole.
pub fn json_merge(kind: &Kind, live: &Value, patch: &Value) -> Value {
    Merge {
        kind,
        applying: false,
    }
    .value(
        Field {
            shape: "*",
            ..Field::default()
        },
        live,
        &Value::Null,
        patch,
    )
}

/// The merge patch that turns `before` into `after`.
pub fn difference(before: &Value, after: &Value) -> Value {
    let (Value::Object(old), Value::Object(new)) = (before, after) else {
        return after.clone();
    };
    let changed = old
        .keys()
        .chain(new.keys())
        .filter(|key| before[*key] != after[*key]);
    Value::Object(
        changed
            .map(|key| (key.clone(), difference(&before[key], &after[key])))
            .collect(),
    )
}

struct Merge<'a> {
    kind: &'a Kind,
    applying: bool,
}

impl Merge<'_> {
    fn value(&self, field: Field, live: &Value, last: &Value, new: &Value) -> Value {
        match (new, field.merge_key) {
            (Value::Object(_), _) => self.map(field, live, last, new),
            (Value::Array(items), Some(key)) => {
                self.list(field, key, live.list(""), last.list(""), items)
            }
            _ => new.clone(),
        }
    }

    fn map(&self, field: Field, live: &Value, last: &Value, new: &Value) -> Value {
        let owner = if field.shape.is_empty() {
            &self.kind.name
        } else {
            field.shape.trim_start_matches('[')
        };
        let mut merged = live
            .as_object()
            .filter(|_| new.text("$patch") != "replace")
            .cloned()
            .unwrap_or_default();
        merged.retain(|key, _| last.get(key).is_none() || new.get(key).is_some());
        for (key, value) in new
            .entries("")
            .into_iter()
            .filter(|(key, _)| !key.starts_with('$') || self.applying)
        {
            if value.is_null() || value.text("$patch") == "delete" {
                merged.remove(key);
            } else {
                let inner = schema::field(owner, key).unwrap_or(Field {
                    shape: "*",
                    ..Field::default()
                });
                merged.insert(
                    key.clone(),
                    self.value(inner, &live[key], &last[key], value),
                );
            }
        }
        if new.has("$retainKeys") {
            let kept = new.texts("$retainKeys");
            merged.retain(|key, _| kept.contains(key));
        } else if self.applying && field.retain_keys && live.as_object() != Some(&merged) {
            // This is how applying `type: Recreate` clears the defaulted `rollingUpdate` block.
            merged.retain(|key, _| new.get(key).is_some());
        }
        merged.into()
    }

    fn list(
        &self,
        field: Field,
        key: &str,
        live: &[Value],
        last: &[Value],
        new: &[Value],
    ) -> Value {
        // Ports repeat a number once for each protocol, so the n-th item with a key meets the n-th.
        fn twin<'a>(items: &'a [Value], key: &str, item: &Value, nth: usize) -> &'a Value {
            items
                .iter()
                .filter(|other| other[key] == item[key])
                .nth(nth)
                .unwrap_or(&Value::Null)
        }
        let mut named = Vec::new();
        for (index, item) in new
            .iter()
            .enumerate()
            .filter(|(_, item)| !item.has("$patch"))
        {
            let nth = new[..index]
                .iter()
                .filter(|other| other[key] == item[key])
                .count();
            let item_field = Field {
                merge_key: None,
                ..field
            };
            named.push(self.value(
                item_field,
                twin(live, key, item, nth),
                twin(last, key, item, nth),
                item,
            ));
        }
        if new.iter().any(|item| item.text("$patch") == "replace") {
            return named.into();
        }
        // Items that only the live object has keep their place relative to the named ones.
        let position = |item: &Value| live.iter().position(|other| other[key] == item[key]);
        let unnamed =
            |item: &&Value| twin(new, key, item, 0).is_null() && twin(last, key, item, 0).is_null();
        let mut others = live.iter().filter(unnamed).peekable();
        let mut merged = Vec::new();
        for item in named {
            while let Some(other) = others.next_if(|other| position(other) < position(&item)) {
                merged.push(other.clone());
            }
            merged.push(item);
        }
        merged.extend(others.cloned());
        merged.into()
    }
}

/// RFC 6902.
pub fn json_patch(live: &Value, operations: &Value) -> Result<Value, String> {
    let mut doc = live.clone();
    for operation in operations
        .as_array()
        .ok_or("a JSON patch is a list of operations")?
    {
        let (path, from, value) = (
            operation.text("path"),
            operation.text("from"),
            operation.at("value"),
        );
        let done = match operation.text("op") {
            "add" => add(&mut doc, path, value.clone()),
            "remove" => remove(&mut doc, path).map(drop),
            "replace" => doc.pointer_mut(path).map(|slot| *slot = value.clone()),
            "move" => remove(&mut doc, from).and_then(|moved| add(&mut doc, path, moved)),
            // Copying a map into itself doubles it, so only leaves and lists of small size may be copied.
            "copy" => (doc
                .pointer(from)
                .filter(|copied| copied.to_string().len() < 10_000)
                .cloned())
            .and_then(|copied| add(&mut doc, path, copied)),
            "test" => (doc.pointer(path) == Some(value)).then_some(()),
            other => {
                return Err(format!(
                    "unknown operation \"{other}\": use add, remove, replace, move, copy or test"
                ));
            }
        };
        done.ok_or_else(|| {
            format!(
                "the {} operation does not apply at \"{path}\"",
                operation.text("op")
            )
        })?;
    }
    Ok(doc)
}

fn parent<'a>(doc: &'a mut Value, path: &str) -> Option<(&'a mut Value, String)> {
    let (parent, last) = path
        .rsplit_once('/')
        .filter(|_| path.matches('/').count() <= 20)?;
    Some((
        doc.pointer_mut(parent)?,
        last.replace("~1", "/").replace("~0", "~"),
    ))
}

fn add(doc: &mut Value, path: &str, value: Value) -> Option<()> {
    match parent(doc, path)? {
        (Value::Object(map), key) => drop(map.insert(key, value)),
        (Value::Array(items), key) if key == "-" => items.push(value),
        (Value::Array(items), key) => items.insert(
            key.parse().ok().filter(|index| *index <= items.len())?,
            value,
        ),
        _ => return None,
    }
    Some(())
}

fn remove(doc: &mut Value, path: &str) -> Option<Value> {
    match parent(doc, path)? {
        (Value::Object(map), key) => map.remove(&key),
        (Value::Array(items), key) => {
            Some(items.remove(key.parse().ok().filter(|index| *index < items.len())?))
        }
        _ => None,
    }
}
