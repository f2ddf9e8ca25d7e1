//! Saving what `kubectl edit` opened. Only what the person changed is written, so later changes to the object stay.

use super::shell::quote;
use crate::api::merge;
use crate::yaml::{self, SyntaxError};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// `kubectl edit` asks whoever runs it to show this text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EditRequest {
    /// How a command names the object.
    pub argument: String,
    pub text: String,
    /// The text is the last-applied annotation, not the object.
    pub last_applied: bool,
}

/// What saving an edited text comes to.
#[derive(Debug, PartialEq)]
pub enum Saving {
    Unchanged,
    /// The line that makes the edit, as a script can repeat it.
    Command(String),
    /// Something else has changed the same fields since the text was opened.
    Conflict {
        paths: Vec<String>,
        /// The object as it is now, with the person's changes in it.
        merged: String,
    },
}

impl EditRequest {
    pub fn opening_command(&self) -> String {
        let verb = if self.last_applied {
            "apply edit-last-applied"
        } else {
            "edit"
        };
        format!("kubectl {verb} {}", self.argument)
    }

    /// `latest` is the same request, made again now.
    pub fn save(&self, edited: &str, latest: &Self) -> Result<Saving, SyntaxError> {
        let live = object_in(&latest.text)?;
        let mut conflicts = Vec::new();
        let merged = three_way(
            &object_in(&self.text)?,
            &object_in(edited)?,
            &live,
            "",
            &mut conflicts,
        );

        Ok(if !conflicts.is_empty() {
            Saving::Conflict {
                paths: conflicts,
                merged: yaml::to_text(&merged),
            }
        } else if merged == live {
            Saving::Unchanged
        } else if self.last_applied {
            Saving::Command(format!(
                "echo {} | kubectl apply set-last-applied -f -",
                quote(&merged.to_string())
            ))
        } else {
            let patch = merge::difference(&live, &merged).to_string();
            Saving::Command(format!(
                "kubectl patch {} --type=merge -p {}",
                self.argument,
                quote(&patch)
            ))
        })
    }
}

fn object_in(text: &str) -> Result<Value, SyntaxError> {
    match yaml::documents(text).into_iter().next() {
        Some(document) => document.root.map(|root| root.value()),
        None => Err(SyntaxError {
            line: 1,
            message: "the text holds no object".to_owned(),
        }),
    }
}

/// `live` with the changes from `base` to `edited`. Where both changed a field, `edited` wins and the path is noted.
fn three_way(
    base: &Value,
    edited: &Value,
    live: &Value,
    path: &str,
    conflicts: &mut Vec<String>,
) -> Value {
    if edited == base || edited == live {
        return live.clone();
    }
    if live == base {
        return edited.clone();
    }

    if let (Value::Object(ours), Value::Object(theirs)) = (edited, live) {
        let mut merged = serde_json::Map::new();
        for key in ours
            .keys()
            .chain(theirs.keys().filter(|key| !ours.contains_key(*key)))
        {
            let inner = if path.is_empty() {
                key.clone()
            } else {
                format!("{path}.{key}")
            };
            let value = three_way(&base[key], &edited[key], &live[key], &inner, conflicts);
            if !value.is_null() {
                merged.insert(key.clone(), value);
            }
        }
        return merged.into();
    }

    // Containers, variables and volumes are matched by name.
    if let (Some(ours), Some(theirs)) = (names(edited), names(live)) {
        let all = ours
            .iter()
            .chain(theirs.iter().filter(|name| !ours.contains(name)));
        let merged = all.map(|name| {
            let inner = format!("{path}[{name}]");
            three_way(
                named(base, name),
                named(edited, name),
                named(live, name),
                &inner,
                conflicts,
            )
        });
        return merged.filter(|item| !item.is_null()).collect();
    }

    conflicts.push(path.to_owned());
    edited.clone()
}

/// The names of a list's items, if each has one of its own.
fn names(list: &Value) -> Option<Vec<&str>> {
    let names: Vec<&str> = list
        .as_array()?
        .iter()
        .map(|item| item["name"].as_str())
        .collect::<Option<_>>()?;
    let are_distinct = names
        .iter()
        .collect::<std::collections::BTreeSet<_>>()
        .len()
        == names.len();
    are_distinct.then_some(names)
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .into_iter()
        .flatten()
        .find(|item| item["name"] == name)
        .unwrap_or(&Value::Null)
}
