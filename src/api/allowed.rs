//! Which of an object's text may be shared. Whatever `allowed.txt` does not list is free text.
//!
//! A line there is a type and its fields. A bare field is a string of the schema that stays, as `apiVersion` and
//! `kind` do everywhere. `field:shape` overrides the schema or adds to it, with the schema's shapes and these:
//!
//! | Shape | Holds |
//! |---|---|
//! | `free` | Free text. |
//! | `=text` | Free text, unless it is `text`. |
//! | `figures` | Free text, unless it is numbers or a timestamp. |
//! | `document` | An object of any kind. |
//! | `secret`, `hook`, `copy`, `mirror` | What [`Exposure`] says. |

use super::{Kind, quantity, schema};
use crate::model::text::nearest;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::LazyLock;

const ALLOWED: &str = include_str!("allowed.txt");

static FIELDS_BY_OWNER: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    ALLOWED
        .lines()
        .filter_map(|line| line.split_once(' '))
        .collect()
});

/// A position in an object, as far as sharing tells positions apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    shape: &'static str,
}

/// How much of a scalar may be shared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exposure {
    /// All of it: a name, a label, an image, an enum, a number, or something that the engine reads.
    Whole,
    /// None of it, unless it was published.
    Free,
    /// None of it, even if it was published.
    Secret,
    /// A word of a preStop command, of which only a sleep counts.
    Hook,
    /// An object as JSON.
    Copy,
    /// A URL, of which only the Service's name counts.
    Mirror,
}

impl Place {
    /// Anywhere that holds free text.
    pub const FREE: Self = Self { shape: "free" };
    /// An object whose kind is not known yet. [`Place::of_object`] settles it.
    pub const DOCUMENT: Self = Self { shape: "document" };
    pub const ANNOTATIONS: Self = Self {
        shape: "Annotations",
    };
    pub const POD_TEMPLATE: Self = Self {
        shape: "PodTemplateSpec",
    };
    /// A preStop hook's command.
    pub const HOOK: Self = Self { shape: "hook" };
    /// An object of which the engine reads only the metadata.
    pub const INERT: Self = Self { shape: "Inert" };

    /// The root of an object of a kind that the cluster serves.
    pub fn of_kind(name: &str) -> Self {
        // `allowed.txt` describes these two, which the schema lacks.
        let added = ["HTTPRoute", "Secret"]
            .into_iter()
            .find(|added| *added == name);
        added
            .or_else(|| schema::kind(name))
            .map_or(Self::INERT, |shape| Self { shape })
    }

    /// The root of a document with this `apiVersion` and `kind`, either of which may be empty.
    pub fn of_object(api_version: &str, kind: &str) -> Self {
        let is_custom = Kind::resolve(api_version, kind).is_ok_and(|kind| !kind.is_built_in());
        match kind {
            "" if api_version.is_empty() => Self::FREE,
            _ if kind.ends_with("List") => Self { shape: "List" },
            _ if is_custom && kind != "Secret" => Self::INERT,
            _ => Self::of_kind(kind),
        }
    }

    /// The place of a key's value in a map that stands here.
    pub fn field(self, key: &str) -> Self {
        self.declared(key).unwrap_or(self.misshapen())
    }

    /// The place of the items of a list that stands here.
    pub fn item(self) -> Self {
        match self.shape.strip_prefix('[') {
            Some(shape) => Self { shape },
            None if self == Self::HOOK => self,
            None => self.misshapen(),
        }
    }

    /// Whether a key is a name or part of the structure. A misspelt field counts, so that its error stays the same.
    pub fn keeps_key(self, key: &str) -> bool {
        let directive = ["$setElementOrder/", "$deleteFromPrimitiveList/"]
            .iter()
            .find_map(|name| key.strip_prefix(name));
        let siblings = schema::fields(self.shape).iter().map(|field| field.name);

        self.declared(key).is_some()
            || schema::is_field_name(directive.unwrap_or(key))
            || nearest(key, siblings).is_some()
    }

    /// How much may be shared of a scalar that stands here.
    pub fn exposure(self, scalar: &Value) -> Exposure {
        let text = scalar.as_str().unwrap_or_default();
        let is_figures = !text.starts_with(char::is_alphabetic)
            && text
                .chars()
                .all(|c| c.is_ascii_digit() || "+-,.:TZ".contains(c));
        let whole_if = |stays: bool| {
            if stays {
                Exposure::Whole
            } else {
                Exposure::Free
            }
        };

        match self.shape {
            _ if scalar.is_null() || scalar == "" => Exposure::Whole,
            "secret" | "{secret" => Exposure::Secret,
            _ if scalar.is_boolean() => Exposure::Whole,
            "s" | "x" => Exposure::Whole,
            "i" | "l" | "figures" => whole_if(is_figures),
            "b" => whole_if(["true", "false"].contains(&text)),
            "q" => whole_if(scalar.is_number() || quantity::canonical(text).is_ok()),
            "hook" if scalar.is_string() => Exposure::Hook,
            "copy" if scalar.is_string() => Exposure::Copy,
            "mirror" if scalar.is_string() => Exposure::Mirror,
            shape => whole_if(shape.strip_prefix('=') == Some(text)),
        }
    }

    /// Removes from a valid value all that sharing could change.
    pub fn remove_free_text(self, value: &mut Value) {
        let stays = |place: Self, value: &mut Value| {
            place.remove_free_text(value);
            let is_collection = value.is_object() || value.is_array();
            place != Self::FREE && (is_collection || place.exposure(value) == Exposure::Whole)
        };
        match value {
            Value::Object(map) => map.retain(|key, value| stays(self.field(key), value)),
            Value::Array(items) => items.retain_mut(|item| stays(self.item(), item)),
            _ => {}
        }
    }

    /// The place of a key that belongs here.
    fn declared(self, key: &str) -> Option<Self> {
        let shape = match key {
            "$patch" => "s",
            "$retainKeys" => "[s",
            _ if let Some(shape) = self.shape.strip_prefix('{') => shape,
            _ => field_shape(self.shape, key)?,
        };
        Some(Self { shape })
    }

    /// The place of whatever stands here without belonging here.
    fn misshapen(self) -> Self {
        if self.shape.ends_with("secret") {
            Self { shape: "secret" }
        } else {
            Self::FREE
        }
    }
}

/// The shape that `allowed.txt` gives a field, or else the schema's, with unlisted strings made free text.
fn field_shape(owner: &str, key: &str) -> Option<&'static str> {
    let line = FIELDS_BY_OWNER.get(owner).copied();
    let listed = || line.into_iter().flat_map(|line| line.split(' '));
    if let Some((_, shape)) = listed()
        .filter_map(|entry| entry.split_once(':'))
        .find(|(name, _)| *name == key)
    {
        return Some(shape);
    }

    let shape = schema::field(owner, key)?.shape;
    let is_text = matches!(shape.trim_start_matches(['[', '{']), "s" | "*");
    let is_allowed = ["apiVersion", "kind"].contains(&key) || listed().any(|name| name == key);
    Some(if is_text && !is_allowed {
        Place::FREE.shape
    } else {
        shape
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bare_field_is_a_string_of_the_schema() {
        for (owner, fields) in ALLOWED.lines().filter_map(|line| line.split_once(' ')) {
            for name in fields.split(' ').filter(|entry| !entry.contains(':')) {
                let leaf = schema::field(owner, name)
                    .map(|field| field.shape.trim_start_matches(['[', '{']));
                assert_eq!(leaf, Some("s"), "{owner}.{name}");
            }
        }
    }
}
