//! Values to YAML that kubectl reads back unchanged.

use super::scalar;
use serde::Serialize;
use serde_yaml::Value;

/// serde_yaml writes YAML 1.2 and leaves `yes` bare. A string that ends in this mark gets double quotes.
const QUOTE_MARK: &str = "\u{1}\u{2}";
/// How the mark is written, with the closing quote.
const WRITTEN_MARK: &str = "\\x01\\x02\"";

/// Keeps the order of fields, and leaves out those that are null.
pub fn to_text(value: &impl Serialize) -> String {
    serde_yaml::to_value(value)
        .map(|value| to_text_with_nulls(without_nulls(value)))
        .unwrap_or_default()
}

/// Keeps null fields too, which in a patch or an applied file ask for a deletion.
pub fn to_text_with_nulls(value: Value) -> String {
    serde_yaml::to_string(&prepare(value))
        .unwrap_or_default()
        .replace(WRITTEN_MARK, "\"")
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Sequence(items) => items.into_iter().map(without_nulls).collect(),
        Value::Mapping(pairs) => {
            let present = pairs.into_iter().filter(|(_, value)| !value.is_null());
            let pairs = present.map(|(key, value)| (key, without_nulls(value)));
            Value::Mapping(pairs.collect())
        }
        other => other,
    }
}

/// Marks the strings that YAML 1.1 would take for something else, and writes 3.0 as 3.
fn prepare(value: Value) -> Value {
    match value {
        Value::String(text) if !scalar::resolve(&text).is_string() || is_timestamp(&text) => {
            Value::String(text + QUOTE_MARK)
        }
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().and_then(scalar::as_whole);
            whole.map_or(Value::Number(number), Value::from)
        }
        Value::Sequence(items) => items.into_iter().map(prepare).collect(),
        Value::Mapping(pairs) => Value::Mapping(
            pairs
                .into_iter()
                .map(|(key, value)| (prepare(key), prepare(value)))
                .collect(),
        ),
        other => other,
    }
}

/// Such as `2025-09-01T09:00:00Z`.
fn is_timestamp(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', .., b'Z']
    )
}
