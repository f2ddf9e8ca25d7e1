//! Saving what `kubectl edit` opened. Only what the person changed is written, so later changes to the object stay.

use super::shell::quote;
use crate::api::merge;
use crate::yaml::{self, SyntaxCause, SyntaxError};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeSet;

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
    /// The command that makes this request again.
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
        let base = object_in(&self.text)?;
        let edited = object_in(edited)?;

        let mut conflicts = Vec::new();
        let versions = Versions {
            base: &base,
            edited: &edited,
            live: &live,
        };
        let merged = versions.merge("", &mut conflicts);

        Ok(if !conflicts.is_empty() {
            Saving::Conflict {
                paths: conflicts,
                merged: yaml::to_text(&merged),
            }
        } else if merged == live {
            Saving::Unchanged
        } else {
            Saving::Command(self.saving_command(&live, &merged))
        })
    }

    fn saving_command(&self, live: &Value, merged: &Value) -> String {
        if self.last_applied {
            let doc = quote(&merged.to_string());
            format!("echo {doc} | kubectl apply set-last-applied -f -")
        } else {
            let patch = quote(&merge::difference(live, merged).to_string());
            format!("kubectl patch {} --type=merge -p {patch}", self.argument)
        }
    }
}

fn object_in(text: &str) -> Result<Value, SyntaxError> {
    match yaml::documents(text).into_iter().next() {
        Some(document) => document.root.map(|root| root.value()),
        None => Err(SyntaxError::new(1, SyntaxCause::Empty)),
    }
}

/// One field, as it was opened, as the person left it, and as it is now.
#[derive(Clone, Copy)]
struct Versions<'a> {
    base: &'a Value,
    edited: &'a Value,
    live: &'a Value,
}

impl<'a> Versions<'a> {
    /// `live` with the changes from `base` to `edited`. Where both changed a field, `edited` wins and the path is noted.
    fn merge(self, path: &str, conflicts: &mut Vec<String>) -> Value {
        let Self { base, edited, live } = self;
        if edited == base || edited == live {
            return live.clone();
        }
        if live == base {
            return edited.clone();
        }

        if let (Some(ours), Some(theirs)) = (keys(edited), keys(live)) {
            let mut merged = serde_json::Map::new();
            for key in union(ours, theirs) {
                let inner = if path.is_empty() {
                    key.to_owned()
                } else {
                    format!("{path}.{key}")
                };
                let value = self.map(|map| &map[key]).merge(&inner, conflicts);
                if !value.is_null() {
                    merged.insert(key.to_owned(), value);
                }
            }
            return merged.into();
        }

        // Containers, variables and volumes are matched by name.
        if let (Some(ours), Some(theirs)) = (names(edited), names(live)) {
            let merged = union(ours, theirs).into_iter().map(|name| {
                self.map(|list| named(list, name))
                    .merge(&format!("{path}[{name}]"), conflicts)
            });
            return merged.filter(|item| !item.is_null()).collect();
        }

        conflicts.push(path.to_owned());
        edited.clone()
    }

    fn map(self, part: impl Fn(&'a Value) -> &'a Value) -> Self {
        Self {
            base: part(self.base),
            edited: part(self.edited),
            live: part(self.live),
        }
    }
}

fn union<'a>(mut ours: Vec<&'a str>, mut theirs: Vec<&'a str>) -> Vec<&'a str> {
    theirs.retain(|key| !ours.contains(key));
    ours.append(&mut theirs);
    ours
}

fn keys(map: &Value) -> Option<Vec<&str>> {
    Some(map.as_object()?.keys().map(String::as_str).collect())
}

/// The names of a list's items, if each has one of its own.
fn names(list: &Value) -> Option<Vec<&str>> {
    let names: Vec<&str> = list
        .as_array()?
        .iter()
        .map(|item| item["name"].as_str())
        .collect::<Option<_>>()?;
    let distinct: BTreeSet<&str> = names.iter().copied().collect();
    (distinct.len() == names.len()).then_some(names)
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .into_iter()
        .flatten()
        .find(|item| item["name"] == name)
        .unwrap_or(&Value::Null)
}
