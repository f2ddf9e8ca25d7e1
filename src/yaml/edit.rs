//! Changes one value in a text, keeping its comments, anchors and layout.
//!
//! Each edit takes the number of a document in the text and a path within that. It reads its own
//! result back, and gives `None` if the text is shaped so that the edit can't be done.

use super::layout::{
    after_colon, column, inline, is_flow, is_json_key, line_end, line_start, newline, splice,
};
use super::read::documents;
use super::tree::{Node, Pair, Place};
use serde_json::{Value, json};
use std::ops::Range;
use std::rc::Rc;

/// Sets the value at `path`, adding the keys that it lacks.
pub fn set(text: &str, document: usize, path: &str, value: &Value) -> Option<String> {
    let root = root(text, document)?;
    let place = root.follow(path);

    let edited = if !place.rest.is_empty() {
        extend(text, &place, value)?
    } else if let Some(inherited) = place.pair.filter(|pair| pair.merged) {
        // Its text belongs to the anchor, so this map gets a key of its own.
        insert(text, place.parent?, &inherited.key, value)
    } else if place.node.value() == *value {
        return Some(text.to_owned());
    } else {
        replace(text, &place, value)?
    };
    verified(edited, document, path, Some(value))
}

/// Removes the key at `path`, and any map that this leaves empty.
pub fn remove(text: &str, document: usize, path: &str) -> Option<String> {
    let root = root(text, document)?;
    let place = root.follow(path);
    if !place.rest.is_empty() {
        return Some(text.to_owned());
    }

    let pair = place.pair?;
    let map = place.parent?;
    if map.pairs().len() == 1 {
        let map_path = path.strip_suffix(&pair.key)?.strip_suffix('.')?;
        return remove(text, document, map_path);
    }

    let edited = splice(text, with_separator(text, map, pair)?, "");
    verified(edited, document, path, None)
}

/// Turns the block at `path` into comments. One that shares its lines with other keys is removed instead.
pub fn comment_out(text: &str, document: usize, path: &str) -> Option<String> {
    let root = root(text, document)?;
    let place = root.follow(path);
    let Some(pair) = place.pair.filter(|_| place.rest.is_empty()) else {
        return Some(text.to_owned());
    };

    let span = pair_span(pair);
    let lines = line_start(text, span.start)..line_end(text, span.end);
    let indent = &text[lines.start..span.start];
    if !indent.trim().is_empty() || is_flow(text, place.parent?) {
        return remove(text, document, path);
    }

    let comment = |line: &str| match line.strip_prefix(indent) {
        Some(rest) => format!("{indent}# {rest}"),
        None => line.to_owned(),
    };
    let comments: String = text[lines.clone()]
        .split_inclusive('\n')
        .map(comment)
        .collect();
    verified(splice(text, lines, &comments), document, path, None)
        .or_else(|| remove(text, document, path))
}

/// Brings back what [`comment_out`] put away, if it is there.
pub fn uncomment(text: &str, document: usize, path: &str) -> Option<String> {
    let span = documents(text).into_iter().nth(document)?.span;
    let key = path.rsplit('.').next()?;
    let Some(found) = text[span.clone()].find(&format!("# {key}:")) else {
        return Some(text.to_owned());
    };

    // The block is the key's line, and those after it that are indented further inside the comment.
    let hash = span.start + found;
    let start = line_start(text, hash);
    let continuation = format!("{}#  ", &text[start..hash]);
    let mut end = start;
    let mut restored = String::new();
    for line in text[start..span.end].split_inclusive('\n') {
        if end > start && !line.starts_with(&continuation) {
            break;
        }
        end += line.len();
        restored += &line.replacen("# ", "", 1);
    }

    let edited = splice(text, start..end, &restored);
    let is_back = root(&edited, document).is_some_and(|root| root.follow(path).rest.is_empty());
    Some(if is_back { edited } else { text.to_owned() })
}

fn root(text: &str, document: usize) -> Option<Rc<Node>> {
    documents(text).into_iter().nth(document)?.root.ok()
}

/// The edited text, provided that it now has `wanted` at `path`.
fn verified(edited: String, document: usize, path: &str, wanted: Option<&Value>) -> Option<String> {
    let root = root(&edited, document)?;
    let place = root.follow(path);
    let found = place.rest.is_empty().then(|| place.node.value());
    (found.as_ref() == wanted).then_some(edited)
}

fn pair_span(pair: &Pair) -> Range<usize> {
    pair.key_span.start..pair.value.span.end.max(pair.key_span.end)
}

/// The bytes of a pair, with the comma or the line ending that must go with it.
fn with_separator(text: &str, map: &Node, pair: &Pair) -> Option<Range<usize>> {
    let Range { start, end } = pair_span(pair);
    if is_flow(text, map) {
        return Some(match text[end..].trim_start().strip_prefix(',') {
            Some(after) => start..text.len() - after.trim_start().len(),
            None => text[..start].trim_end().strip_suffix(',')?.len()..end,
        });
    }

    let line = line_start(text, start);
    if text[line..start].trim().is_empty() {
        let line_ending = text[end..].find('\n');
        return Some(line..line_ending.map_or(text.len(), |index| end + index + 1));
    }

    // It follows the dash of a list's item, so the next key moves up to that dash.
    let mut key_starts = map.pairs().iter().map(|other| other.key_span.start);
    Some(start..key_starts.find(|other| *other > start)?)
}

/// Adds the keys that a path lacks, with `value` at their end. It can't add an item to a list.
fn extend(text: &str, place: &Place, value: &Value) -> Option<String> {
    if place.rest.contains('[') {
        return None;
    }
    if place.node.pairs().is_empty() {
        return replace(text, place, &nested(place.rest, value));
    }
    let (key, deeper) = place.rest.split_once('.').unwrap_or((place.rest, ""));
    Some(insert(text, place.node, key, &nested(deeper, value)))
}

/// `{a: {b: value}}` for the path `a.b`.
fn nested(path: &str, value: &Value) -> Value {
    path.rsplit('.')
        .filter(|key| !key.is_empty())
        .fold(value.clone(), |inner, key| json!({ key: inner }))
}

fn replace(text: &str, place: &Place, value: &Value) -> Option<String> {
    let span = place.node.span.clone();
    let old = text.get(span.clone()).unwrap_or_default();
    let is_blank = place.node.is_null() && !["~", "null"].contains(&old);
    let in_flow = place.parent.is_some_and(|parent| is_flow(text, parent));
    let fits_on_the_line = in_flow || !value.is_object();

    // One value takes the place of another, in the same quotes.
    if !is_blank && fits_on_the_line && (in_flow || place.node.depth == 0) {
        let is_json = in_flow && is_json_key(text, place.offset());
        let written = match value {
            Value::String(new) if old.starts_with('\'') => format!("'{}'", new.replace('\'', "''")),
            _ if old.starts_with('"') || is_json => value.to_string(),
            _ => inline(value),
        };
        return Some(splice(text, span, &written));
    }

    // Otherwise all that follows the key's colon is written anew.
    let key = &place.pair?.key_span;
    let start = key.end + text[key.end..].find(':')? + 1;
    let end = if is_blank { start } else { span.end };
    if fits_on_the_line {
        return Some(splice(text, start..end, &format!(" {}", inline(value))));
    }

    let comment = &text[end..line_end(text, end)];
    let block = after_colon(value, column(text, key.start), newline(text));
    Some(splice(
        text,
        start..end + comment.len(),
        &format!("{comment}{block}"),
    ))
}

/// Adds a pair after the one-line pairs that open the map, where a reader looks for settings.
fn insert(text: &str, map: &Node, key: &str, value: &Value) -> String {
    let mut own_pairs = map.pairs().iter().filter(|pair| !pair.merged).peekable();
    let first = own_pairs
        .peek()
        .map_or(map.span.start, |pair| pair.key_span.start);
    if is_flow(text, map) {
        let pair = if is_json_key(text, first) {
            format!("{}: {value}, ", Value::from(key))
        } else {
            format!("{key}: {}, ", inline(value))
        };
        return splice(text, first..first, &pair);
    }

    let newline = newline(text);
    let indent = " ".repeat(column(text, first));
    let pair = format!("{key}:{}", after_colon(value, indent.len(), newline));
    let is_one_line = |pair: &&Pair| {
        pair.value.depth == 0 && pair.value.span.end <= line_end(text, pair.key_span.start)
    };
    match own_pairs.take_while(is_one_line).last() {
        Some(last) => {
            let end = line_end(text, last.key_span.start);
            splice(text, end..end, &format!("{newline}{indent}{pair}"))
        }
        None => splice(text, first..first, &format!("{pair}{newline}{indent}")),
    }
}
