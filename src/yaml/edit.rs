//! Changes one value in a text, keeping its comments, anchors and layout.

use super::read::documents;
use super::scalar;
use super::tree::{Content, Node, Place};
use serde_json::{Value, json};
use std::ops::Range;

/// Sets the value at `path` in the text's `document`-th document, adding the keys that it lacks.
/// Gives `None` if the text is shaped so that this can't be done.
pub fn set(text: &str, document: usize, path: &str, value: &Value) -> Option<String> {
    let root = documents(text).into_iter().nth(document)?.root.ok()?;
    let place = root.follow(path);
    let inherited = place
        .pair
        .filter(|pair| pair.merged && place.rest.is_empty());
    let edited = match (inherited, place.parent) {
        (Some(pair), Some(parent)) => insert(text, parent, &pair.key, value)?,
        _ if place.rest.is_empty() && place.node.value() == *value => return Some(text.to_owned()),
        _ if place.rest.is_empty() => replace(text, &place, value)?,
        _ if place.rest.contains('[') => return None,
        _ if place.node.pairs().is_empty() => replace(text, &place, &nested(place.rest, value))?,
        _ => {
            let (key, deeper) = place.rest.split_once('.').unwrap_or((place.rest, ""));
            insert(text, place.node, key, &nested(deeper, value))?
        }
    };
    verified(edited, document, path, Some(value))
}

/// Removes the key at `path`, and any map that this leaves empty.
pub fn remove(text: &str, document: usize, path: &str) -> Option<String> {
    let root = documents(text).into_iter().nth(document)?.root.ok()?;
    let place = root.follow(path);
    if !place.rest.is_empty() {
        return Some(text.to_owned());
    }
    let (pair, parent) = (place.pair?, place.parent?);
    if parent.pairs().len() == 1 {
        return remove(
            text,
            document,
            path.strip_suffix(&pair.key)?.strip_suffix('.')?,
        );
    }
    let (start, end) = (
        pair.key_span.start,
        pair.value.span.end.max(pair.key_span.end),
    );
    let range = if is_flow(text, parent) {
        match text[end..].trim_start().strip_prefix(',') {
            Some(after) => start..text.len() - after.trim_start().len(),
            None => text[..start].trim_end().strip_suffix(',')?.len()..end,
        }
    } else if text[line_start(text, start)..start].trim().is_empty() {
        let next_line = text[end..]
            .find('\n')
            .map_or(text.len(), |index| end + index + 1);
        line_start(text, start)..next_line
    } else {
        start
            ..parent
                .pairs()
                .iter()
                .map(|other| other.key_span.start)
                .find(|other| *other > start)?
    };
    verified(splice(text, range, ""), document, path, None)
}

/// Turns the block at `path` into comments. One that shares its lines with other keys is removed instead.
pub fn comment_out(text: &str, document: usize, path: &str) -> Option<String> {
    let root = documents(text).into_iter().nth(document)?.root.ok()?;
    let place = root.follow(path);
    let Some(pair) = place.pair.filter(|_| place.rest.is_empty()) else {
        return Some(text.to_owned());
    };
    let lines = line_start(text, pair.key_span.start)
        ..line_end(text, pair.value.span.end.max(pair.key_span.end));
    let indent = &text[lines.start..pair.key_span.start];
    let comment = |line: &str| {
        line.strip_prefix(indent)
            .map_or(line.to_owned(), |rest| format!("{indent}# {rest}"))
    };
    let commented = splice(
        text,
        lines.clone(),
        &text[lines]
            .split_inclusive('\n')
            .map(comment)
            .collect::<String>(),
    );
    let is_own_block =
        indent.trim().is_empty() && place.parent.is_some_and(|parent| !is_flow(text, parent));
    verified(commented, document, path, None)
        .filter(|_| is_own_block)
        .or_else(|| remove(text, document, path))
}

/// Brings back what `comment_out` put away, if it is there.
pub fn uncomment(text: &str, document: usize, path: &str) -> Option<String> {
    let span = documents(text).into_iter().nth(document)?.span;
    let Some(at) = text[span.clone()].find(&format!("# {}:", path.rsplit('.').next()?)) else {
        return Some(text.to_owned());
    };
    let start = line_start(text, span.start + at);
    let (marker, mut lines) = (
        &text[start..span.start + at + 2],
        text[start..span.end].split_inclusive('\n'),
    );
    let first = lines.next();
    let block: Vec<&str> = first
        .into_iter()
        .chain(lines.take_while(|line| {
            line.strip_prefix(marker)
                .is_some_and(|rest| rest.starts_with(' '))
        }))
        .collect();
    let restored: String = block
        .iter()
        .map(|line| line.replacen("# ", "", 1))
        .collect();
    let edited = splice(text, start..start + block.concat().len(), &restored);
    let is_back = documents(&edited)
        .into_iter()
        .nth(document)?
        .root
        .is_ok_and(|root| root.follow(path).rest.is_empty());
    Some(if is_back { edited } else { text.to_owned() })
}

fn verified(edited: String, document: usize, path: &str, wanted: Option<&Value>) -> Option<String> {
    let root = documents(&edited).into_iter().nth(document)?.root.ok()?;
    let place = root.follow(path);
    (place.rest.is_empty().then(|| place.node.value()).as_ref() == wanted).then_some(edited)
}

fn nested(path: &str, value: &Value) -> Value {
    path.rsplit('.')
        .filter(|key| !key.is_empty())
        .fold(value.clone(), |inner, key| json!({ key: inner }))
}

fn replace(text: &str, place: &Place, value: &Value) -> Option<String> {
    let span = &place.node.span;
    let in_flow = place.parent.is_some_and(|parent| is_flow(text, parent));
    let old = text.get(span.clone()).unwrap_or_default();
    let is_blank =
        matches!(place.node.content, Content::Scalar(Value::Null)) && !["~", "null"].contains(&old);
    if !is_blank && (in_flow || place.node.depth == 0) && (in_flow || !value.is_object()) {
        let written = match (value.as_str(), old.starts_with('\'')) {
            (Some(string), true) => format!("'{}'", string.replace('\'', "''")),
            _ if old.starts_with('"') || in_flow && is_json(text, place.offset()) => {
                value.to_string()
            }
            _ => inline(value),
        };
        return Some(splice(text, span.clone(), &written));
    }
    let key = &place.pair?.key_span;
    let colon = key.end + text[key.end..].find(':')? + 1;
    let end = if is_blank { colon } else { span.end };
    if in_flow || !value.is_object() {
        return Some(splice(text, colon..end, &format!(" {}", inline(value))));
    }
    let lines = after_colon(
        value,
        key.start - line_start(text, key.start),
        newline(text),
    );
    Some(splice(
        text,
        colon..line_end(text, end),
        &format!("{}{lines}", &text[end..line_end(text, end)]),
    ))
}

/// Adds a pair after the one-line pairs that open the map, where a reader looks for settings.
fn insert(text: &str, map: &Node, key: &str, value: &Value) -> Option<String> {
    let mut own = map.pairs().iter().filter(|pair| !pair.merged).peekable();
    let first = own
        .peek()
        .map_or(map.span.start, |pair| pair.key_span.start);
    if is_flow(text, map) {
        let pair = match is_json(text, first) {
            true => format!("{}: {value}, ", Value::from(key)),
            false => format!("{key}: {}, ", inline(value)),
        };
        return Some(splice(text, first..first, &pair));
    }
    let column = first - line_start(text, first);
    let (newline, indent) = (newline(text), " ".repeat(column));
    let pair = format!("{key}:{}", after_colon(value, column, newline));
    let is_one_line =
        |start: usize, node: &Node| node.depth == 0 && node.span.end <= line_end(text, start);
    Some(
        match own
            .take_while(|pair| is_one_line(pair.key_span.start, &pair.value))
            .last()
        {
            Some(last) => {
                let end = line_end(text, last.key_span.start);
                splice(text, end..end, &format!("{newline}{indent}{pair}"))
            }
            None => splice(text, first..first, &format!("{pair}{newline}{indent}")),
        },
    )
}

/// What follows `key:` in block style, for a key at `column`.
fn after_colon(value: &Value, column: usize, newline: &str) -> String {
    let Some(pairs) = value.as_object().filter(|pairs| !pairs.is_empty()) else {
        return format!(" {}", inline(value));
    };
    let indent = " ".repeat(column + 2);
    let line = |(key, inner): (&String, &Value)| {
        format!(
            "{newline}{indent}{}:{}",
            inline(&key.as_str().into()),
            after_colon(inner, column + 2, newline)
        )
    };
    pairs.iter().map(line).collect()
}

fn inline(value: &Value) -> String {
    let is_plain = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "%./:_-@".contains(c))
            && !text.ends_with(':')
            && scalar::resolve(text).is_string()
    };
    match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(inline).collect::<Vec<_>>().join(", ")
        ),
        other => other.to_string(),
    }
}

fn is_flow(text: &str, node: &Node) -> bool {
    text[node.origin.start..].starts_with(['{', '['])
}

fn is_json(text: &str, key_start: usize) -> bool {
    text[key_start..].starts_with('"')
}

fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\u{feff}']).map_or(0, |index| {
        index
            + if text[index..].starts_with('\n') {
                1
            } else {
                3
            }
    })
}

fn line_end(text: &str, offset: usize) -> usize {
    text[offset..]
        .find(['\r', '\n'])
        .map_or(text.len(), |index| offset + index)
}

fn splice(text: &str, range: Range<usize>, with: &str) -> String {
    [&text[..range.start], with, &text[range.end..]].concat()
}
