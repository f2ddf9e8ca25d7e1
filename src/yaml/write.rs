//! Values to YAML that kubectl reads back unchanged.

use super::scalar;
use serde::Serialize;
use serde_yaml::Value;

/// serde_yaml writes YAML 1.2 and leaves `yes` bare. A string that ends in this gets double quotes.
const FORCE_QUOTES: (&str, &str) = ("\u{1}\u{2}", "\\x01\\x02\"");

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
        .replace(FORCE_QUOTES.1, "\"")
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Sequence(items) => items.into_iter().map(without_nulls).collect(),
        Value::Mapping(pairs) => {
            let set = pairs.into_iter().filter(|(_, value)| !value.is_null());
            Value::Mapping(
                set.map(|(key, value)| (key, without_nulls(value)))
                    .collect(),
            )
        }
        other => other,
    }
}

fn prepare(value: Value) -> Value {
    match value {
        Value::String(text) if !scalar::resolve(&text).is_string() || is_timestamp(&text) => {
            Value::String(text + FORCE_QUOTES.0)
        }
        Value::Number(number) => match number.as_f64() {
            Some(whole) if number.is_f64() && whole.fract() == 0.0 && whole.abs() < 9e15 => {
                (whole as i64).into()
            }
            _ => Value::Number(number),
        },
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

fn is_timestamp(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', .., b'Z']
    )
}
