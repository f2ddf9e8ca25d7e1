//! What a scalar means, and where it ends. kubectl follows YAML 1.1, where `yes` is true and `0644` is 420.

use crate::model::text::decimal;
use saphyr_parser::ScalarStyle;
use serde_json::{Number, Value};
use std::ops::Range;

/// Below this, an `f64` holds every whole number exactly.
const EXACT_LIMIT: f64 = 9e15;

/// The value of an unquoted scalar.
pub fn resolve(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            false.into()
        }
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return None;
    }
    let text = text.replace('_', "");
    if let Some(integer) = integer(&text) {
        return Some(integer.into());
    }

    let float = decimal(&text)?;
    match as_whole(float) {
        Some(whole) => Some(whole.into()),
        None => Number::from_f64(float).map(Value::Number),
    }
}

fn integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x', ..] => (16, &unsigned[2..]),
        [b'0', b'o', ..] => (8, &unsigned[2..]),
        [b'0', b'b', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) {
        return None;
    }

    let magnitude = i64::from_str_radix(digits, radix).ok()?;
    Some(if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

/// On its way to the API server as JSON, 3.0 becomes 3.
pub fn as_whole(float: f64) -> Option<i64> {
    (float.fract() == 0.0 && float.abs() < EXACT_LIMIT).then_some(float as i64)
}

/// The scalar alone. The parser's span also takes in an anchor or a tag before it, and spaces or a
/// comment after it, all of which an edit must leave in place.
pub fn written_span(text: &str, parsed: Range<usize>, style: ScalarStyle) -> Range<usize> {
    let mut written = &text[parsed.clone()];
    while written.starts_with(['&', '!']) {
        written = written
            .trim_start_matches(|c: char| !c.is_whitespace())
            .trim_start();
    }

    let length = match style {
        ScalarStyle::SingleQuoted => quoted_length(written, b'\''),
        ScalarStyle::DoubleQuoted => quoted_length(written, b'"'),
        _ => written.trim_end().len(),
    };
    let start = parsed.end - written.len();
    start..start + length
}

/// The bytes up to and including the closing quote.
fn quoted_length(written: &str, quote: u8) -> usize {
    let bytes = written.as_bytes();
    let mut index = 1;
    while index < bytes.len() {
        match (quote, &bytes[index..]) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => index += 2,
            _ if bytes[index] == quote => return index + 1,
            _ => index += 1,
        }
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn numbers_are_those_of_yaml_1_1() {
        for (text, value) in [
            ("0644", json!(420)),
            ("089", json!(89)),
            ("-0x1f", json!(-31)),
            ("1_000", json!(1000)),
            ("3.0", json!(3)),
            (".5", json!(0.5)),
            ("-inf", json!("-inf")),
            ("+-1", json!("+-1")),
            ("1e999", json!("1e999")),
        ] {
            assert_eq!(resolve(text), value, "{text}");
        }
    }
}
