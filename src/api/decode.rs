//! Strict decoding: every field must exist and have the right type. Nulls and empty collections fall away.

use super::json::plain;
use super::schema::{self, Shape};
use super::{FieldError, Json, Kind, quantity};
use crate::model::text::nearest;
use serde_json::{Map, Value};

const MOST_ERRORS: usize = 20;
/// How deep to look for the proper place of a misplaced field.
const SEARCH_DEPTH: usize = 5;

/// Of a kind that the schema lacks, only the metadata is checked.
pub fn decode(kind: &Kind, doc: &Value) -> Result<Value, Vec<FieldError>> {
    let mut decoder = Decoder {
        root: &kind.name,
        path: String::new(),
        errors: Vec::new(),
    };
    let is_old_autoscaler =
        kind.is("HorizontalPodAutoscaler") && doc.text("apiVersion") == "autoscaling/v1";

    let decoded = match schema::kind(&kind.name).filter(|_| kind.is_built_in()) {
        Some(name) if is_old_autoscaler => decoder.value(Shape::Object(name), &autoscaler_v2(doc)),
        Some(name) => decoder.value(Shape::Object(name), doc),
        None => {
            let metadata =
                decoder.within("metadata", Shape::Object("ObjectMeta"), doc.at("metadata"));
            let mut unchecked = doc.clone();
            unchecked.put("metadata", metadata);
            unchecked
        }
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
    /// The name of the document's kind.
    root: &'a str,
    /// Where in the document the decoder is.
    path: String,
    errors: Vec<FieldError>,
}

impl Decoder<'_> {
    /// Gives null for a value that is to be left out, or that is wrong.
    fn value(&mut self, shape: Shape, value: &Value) -> Value {
        let is_int32 = || {
            value
                .as_i64()
                .is_some_and(|number| i32::try_from(number).is_ok())
        };
        match (shape, value) {
            (Shape::Any, _)
            | (_, Value::Null)
            | (Shape::String | Shape::IntOrString, Value::String(_))
            | (Shape::Bool, Value::Bool(_)) => value.clone(),
            (Shape::Int32 | Shape::IntOrString, _) if is_int32() => value.clone(),
            (Shape::Int64, _) if value.is_i64() => value.clone(),
            (Shape::Quantity, Value::String(_) | Value::Number(_)) => self.quantity(value),
            (Shape::List(inner), Value::Array(items)) => self.list(Shape::parse(inner), items),
            (Shape::Map(inner), Value::Object(pairs)) => self.map(Shape::parse(inner), pairs),
            (Shape::Object(name), Value::Object(pairs)) => self.object(name, pairs),
            _ => self.wrong_type(shape, value),
        }
    }

    /// Decodes the value one step further down: at a key, or at `[index]`.
    fn within(&mut self, step: &str, shape: Shape, value: &Value) -> Value {
        let length = self.path.len();
        if length > 0 && !step.starts_with('[') {
            self.path.push('.');
        }
        self.path.push_str(step);

        let decoded = self.value(shape, value);
        self.path.truncate(length);
        decoded
    }

    fn quantity(&mut self, value: &Value) -> Value {
        if let Ok(text) = quantity::canonical(&plain(value)) {
            return text.into();
        }
        let message = format!(
            "{}: quantities must match the regular expression '{}'",
            self.path,
            quantity::FORM
        );
        self.fail(
            message,
            "write it like `500m`, `2`, `128Mi` or `1Gi`".to_owned(),
        )
    }

    /// As in Go, a null item becomes the empty value of its type.
    fn list(&mut self, shape: Shape, items: &[Value]) -> Value {
        if items.is_empty() {
            return Value::Null;
        }

        let mut decoded = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            let item = self.within(&format!("[{index}]"), shape, item);
            decoded.push(match shape {
                Shape::String if item.is_null() => "".into(),
                Shape::Object(_) if item.is_null() => Map::new().into(),
                _ => item,
            });
        }
        decoded.into()
    }

    fn map(&mut self, shape: Shape, pairs: &Map<String, Value>) -> Value {
        let mut decoded = Map::new();
        for (key, value) in pairs {
            let value = match self.within(key, shape, value) {
                Value::Null if shape == Shape::String => "".into(),
                Value::Null => continue,
                value => value,
            };
            decoded.insert(key.clone(), value);
        }
        if decoded.is_empty() {
            Value::Null
        } else {
            decoded.into()
        }
    }

    fn object(&mut self, name: &str, pairs: &Map<String, Value>) -> Value {
        let mut decoded = Map::new();
        for (key, value) in pairs {
            let Some(field) = schema::field(name, key) else {
                self.unknown_field(name, key);
                continue;
            };
            let value = self.within(key, Shape::parse(field.shape), value);
            if !value.is_null() {
                decoded.insert(key.clone(), value);
            }
        }
        decoded.into()
    }

    fn fail(&mut self, message: String, hint: String) -> Value {
        if self.errors.len() < MOST_ERRORS {
            self.errors.push(FieldError {
                path: self.path.clone(),
                message,
                hint: Some(hint),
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
        self.errors.push(FieldError {
            message: format!("strict decoding error: unknown field \"{path}\""),
            path,
            hint: unknown_field_hint(self.root, owner, key),
        });
    }

    fn wrong_type(&mut self, shape: Shape, value: &Value) -> Value {
        let found = match value {
            Value::Null => "null",
            Value::Bool(_) => "bool",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        };
        let wanted = match shape {
            Shape::String | Shape::Quantity => "string",
            Shape::Int32 | Shape::Int64 | Shape::IntOrString => "int32",
            Shape::Bool => "bool",
            Shape::List(_) => "array",
            Shape::Map(_) | Shape::Object(_) | Shape::Any => "object",
        };

        let path = &self.path;
        let message = format!("json: cannot unmarshal {found} into field {path} of type {wanted}");
        self.fail(message, wrong_type_hint(shape, value))
    }
}

fn wrong_type_hint(shape: Shape, value: &Value) -> String {
    match shape {
        Shape::String if value.is_boolean() => {
            "put it in quotes: YAML reads yes, no, on and off as booleans".to_owned()
        }
        Shape::String if value.is_number() => format!("put it in quotes: `\"{value}\"`"),
        Shape::String | Shape::Quantity => "it takes one plain value".to_owned(),
        Shape::Int32 | Shape::Int64 | Shape::IntOrString => {
            let text = value.as_str().unwrap_or_default();
            let digits: String = text.chars().take_while(char::is_ascii_digit).collect();
            if digits.is_empty() {
                "it takes a whole number up to 2147483647".to_owned()
            } else {
                format!("write `{digits}`")
            }
        }
        Shape::Bool => "write `true` or `false`, without quotes".to_owned(),
        Shape::List(_) => "it takes a list: begin each item with `- `".to_owned(),
        Shape::Map(_) | Shape::Object(_) | Shape::Any => {
            "it takes `key: value` lines, indented beneath it".to_owned()
        }
    }
}

fn unknown_field_hint(root: &str, owner: &str, key: &str) -> Option<String> {
    let siblings = schema::fields(owner).iter().map(|field| field.name);
    if key.contains(char::is_whitespace) {
        Some("check the line for stray or no-break spaces".to_owned())
    } else if key == "updateStrategy" && owner == "DeploymentSpec" {
        Some("a Deployment calls it `strategy`".to_owned())
    } else if key == "strategy" && schema::field(owner, "updateStrategy").is_some() {
        Some("this kind calls it `updateStrategy`".to_owned())
    } else if let Some(name) = nearest(key, siblings) {
        Some(format!("did you mean `{name}`?"))
    } else {
        shallowest_path(root, key).map(|path| format!("it belongs at `{path}`"))
    }
}

/// The shallowest place in a kind that has a field of this name.
fn shallowest_path(root: &str, key: &str) -> Option<String> {
    let mut level = vec![(String::new(), root)];
    for _ in 0..SEARCH_DEPTH {
        let mut next_level = Vec::new();
        for (path, owner) in level {
            for field in schema::fields(owner) {
                if field.name == key {
                    return Some(path + key);
                }
                let index = match Shape::parse(field.shape) {
                    Shape::List(_) => "[0]",
                    _ => "",
                };
                next_level.push((format!("{path}{}{index}.", field.name), field.item_shape()));
            }
        }
        level = next_level;
    }
    None
}
