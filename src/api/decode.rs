//! Strict decoding: every field must exist and have the right type. Nulls and empty collections fall away.

use super::json::plain;
use super::{FieldError, Json, Kind, quantity, schema};
use crate::model::text::nearest;
use serde_json::{Map, Value};

const MOST_ERRORS: usize = 20;

pub fn decode(kind: &Kind, doc: &Value) -> Result<Value, Vec<FieldError>> {
    let mut decoder = Decoder {
        root: &kind.name,
        path: String::new(),
        errors: Vec::new(),
    };
    let decoded =
        if kind.is("HorizontalPodAutoscaler") && doc.text("apiVersion") == "autoscaling/v1" {
            decoder.value(&kind.name, &autoscaler_v2(doc))
        } else if kind.is(&kind.name) && schema::field(&kind.name, "kind").is_some() {
            decoder.value(&kind.name, doc)
        } else {
            let mut inert = doc.clone();
            decoder.path.push_str("metadata");
            inert.put("metadata", decoder.value("ObjectMeta", doc.at("metadata")));
            inert
        };
    if decoder.errors.is_empty() {
        Ok(decoded)
    } else {
        Err(decoder.errors)
    }
}

fn autoscaler_v2(v1: &Value) -> Value {
    let mut doc = v1.clone();
    doc.put("apiVersion", "autoscaling/v2");
    if let Some(percent) = doc.take_at("spec.targetCPUUtilizationPercentage") {
        doc.put("spec.metrics", vec![super::defaults::cpu_metric(percent)]);
    }
    doc
}

struct Decoder<'a> {
    root: &'a str,
    path: String,
    errors: Vec<FieldError>,
}

impl Decoder<'_> {
    fn value(&mut self, shape: &str, value: &Value) -> Value {
        let fits_int32 = value
            .as_i64()
            .is_some_and(|number| i32::try_from(number).is_ok());
        match (shape, value) {
            ("*", _) | (_, Value::Null) | ("s" | "x", Value::String(_)) | ("b", Value::Bool(_)) => {
                value.clone()
            }
            ("i" | "x", _) if fits_int32 => value.clone(),
            ("l", _) if value.is_i64() => value.clone(),
            ("q", Value::String(_) | Value::Number(_)) => {
                match quantity::canonical(&plain(value)) {
                    Some(text) => text.into(),
                    None => {
                        let message = format!(
                            "{}: quantities must match the regular expression '{}'",
                            self.path,
                            quantity::FORM
                        );
                        self.fail(
                            message,
                            Some("write it like `500m`, `2`, `128Mi` or `1Gi`".to_owned()),
                        )
                    }
                }
            }
            (_, Value::Array(items)) if shape.starts_with('[') => {
                let item = |(index, item): (usize, &Value)| match self.within(
                    &format!("[{index}]"),
                    &shape[1..],
                    item,
                ) {
                    Value::Null if shape == "[s" => "".into(),
                    Value::Null if shape.len() > 2 => Map::new().into(),
                    decoded => decoded,
                };
                if items.is_empty() {
                    Value::Null
                } else {
                    items.iter().enumerate().map(item).collect()
                }
            }
            (_, Value::Object(pairs)) if shape.len() > 1 && !shape.starts_with('[') => {
                self.object(shape, pairs)
            }
            _ => self.wrong_type(shape, value),
        }
    }

    fn within(&mut self, step: &str, shape: &str, value: &Value) -> Value {
        let length = self.path.len();
        if length > 0 && !step.starts_with('[') {
            self.path.push('.');
        }
        self.path.push_str(step);
        let decoded = self.value(shape, value);
        self.path.truncate(length);
        decoded
    }

    fn object(&mut self, shape: &str, pairs: &Map<String, Value>) -> Value {
        let (mut decoded, of_map) = (Map::new(), shape.strip_prefix('{'));
        for (key, value) in pairs {
            match of_map
                .or_else(|| Some(schema::field(shape, key)?.shape))
                .map(|inner| self.within(key, inner, value))
            {
                None => self.unknown_field(shape, key),
                Some(Value::Null) if of_map == Some("s") => {
                    drop(decoded.insert(key.clone(), "".into()))
                }
                Some(Value::Null) => {}
                Some(value) => drop(decoded.insert(key.clone(), value)),
            }
        }
        if of_map.is_some() && decoded.is_empty() {
            Value::Null
        } else {
            decoded.into()
        }
    }

    fn fail(&mut self, message: String, hint: Option<String>) -> Value {
        if self.errors.len() < MOST_ERRORS {
            self.errors.push(FieldError {
                path: self.path.clone(),
                message,
                hint,
            });
        }
        Value::Null
    }

    fn unknown_field(&mut self, owner: &str, key: &str) {
        if self.errors.len() >= MOST_ERRORS {
            return;
        }
        let path = if self.path.is_empty() {
            key.to_owned()
        } else {
            format!("{}.{key}", self.path)
        };
        let siblings = schema::fields(owner);
        let hint = match nearest(key, &mut siblings.iter().map(|field| field.name)) {
            _ if key.contains(char::is_whitespace) => {
                Some("check the line for stray or no-break spaces".to_owned())
            }
            _ if key == "updateStrategy" && owner == "DeploymentSpec" => {
                Some("a Deployment calls it `strategy`".into())
            }
            _ if key == "strategy" && owner.ends_with("SetSpec") => {
                Some("this kind calls it `updateStrategy`".into())
            }
            Some(name) => Some(format!("did you mean `{name}`?")),
            None => home_of(self.root, key).map(|home| format!("it belongs at `{home}`")),
        };
        self.errors.push(FieldError {
            message: format!("strict decoding error: unknown field \"{path}\""),
            path,
            hint,
        });
    }

    fn wrong_type(&mut self, shape: &str, value: &Value) -> Value {
        let found = match value {
            Value::Bool(_) => "bool",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            _ => "object",
        };
        let digits: String = plain(value)
            .chars()
            .take_while(char::is_ascii_digit)
            .collect();
        let (wanted, hint) = match shape {
            "s" if value.is_boolean() => (
                "string",
                "put it in quotes: YAML reads yes, no, on and off as booleans".into(),
            ),
            "s" if value.is_number() => ("string", format!("put it in quotes: `\"{value}\"`")),
            "s" | "q" => ("string", "it takes one plain value".to_owned()),
            "i" | "l" | "x" if value.is_string() && !digits.is_empty() => {
                ("int32", format!("write `{digits}`"))
            }
            "i" | "l" | "x" => (
                "int32",
                "it takes a whole number up to 2147483647".to_owned(),
            ),
            "b" => ("bool", "write `true` or `false`, without quotes".to_owned()),
            _ if shape.starts_with('[') => (
                "array",
                "it takes a list: begin each item with `- `".to_owned(),
            ),
            _ => (
                "object",
                "it takes `key: value` lines, indented beneath it".to_owned(),
            ),
        };
        self.fail(
            format!(
                "json: cannot unmarshal {found} into field {} of type {wanted}",
                self.path
            ),
            Some(hint),
        )
    }
}

/// The shallowest place in a kind that has a field of this name.
fn home_of(root: &str, key: &str) -> Option<String> {
    let mut level = vec![(String::new(), root)];
    for _ in 0..5 {
        let mut next = Vec::new();
        for (path, owner) in level {
            for field in schema::fields(owner) {
                if field.name == key {
                    return Some(path + key);
                }
                let index = if field.shape.starts_with('[') {
                    "[0]"
                } else {
                    ""
                };
                next.push((
                    format!("{path}{}{index}.", field.name),
                    field.shape.trim_start_matches('['),
                ));
            }
        }
        level = next;
    }
    None
}
