//! Finding one's way in the lines of a text, and writing values to fit among them.

use super::scalar;
use super::tree::Node;
use serde_json::Value;
use std::ops::Range;

/// Whether a collection is written in brackets or braces.
pub fn is_flow(text: &str, node: &Node) -> bool {
    text[node.origin.start..].starts_with(['{', '['])
}

/// Whether the key that starts at a byte is quoted, as all of JSON's are.
pub fn is_json_key(text: &str, key_start: usize) -> bool {
    text[key_start..].starts_with('"')
}

/// The line ending that a text uses.
pub fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// A byte order mark is no part of the first line.
pub fn line_start(text: &str, offset: usize) -> usize {
    let mut breaks = text[..offset].rmatch_indices(['\n', '\u{feff}']);
    breaks
        .next()
        .map_or(0, |(index, found)| index + found.len())
}

/// Before the line ending.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..]
        .find(['\r', '\n'])
        .map_or(text.len(), |index| offset + index)
}

pub fn column(text: &str, offset: usize) -> usize {
    offset - line_start(text, offset)
}

pub fn splice(text: &str, range: Range<usize>, replacement: &str) -> String {
    [&text[..range.start], replacement, &text[range.end..]].concat()
}

/// What follows `key:` in block style, for a key at `column`.
pub fn after_colon(value: &Value, column: usize, newline: &str) -> String {
    let Some(pairs) = value.as_object().filter(|pairs| !pairs.is_empty()) else {
        return format!(" {}", inline(value));
    };

    let indent = " ".repeat(column + 2);
    let mut lines = String::new();
    for (key, inner) in pairs {
        let key = inline(&key.as_str().into());
        let inner = after_colon(inner, indent.len(), newline);
        lines += &format!("{newline}{indent}{key}:{inner}");
    }
    lines
}

/// A value on one line, with quotes only where they may be needed.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(text) if is_safe_unquoted(text) => text.clone(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(inline).collect();
            format!("[{}]", items.join(", "))
        }
        other => other.to_string(),
    }
}

fn is_safe_unquoted(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "%./:_-@".contains(c))
        && !text.ends_with(':')
        && scalar::resolve(text).is_string()
}
