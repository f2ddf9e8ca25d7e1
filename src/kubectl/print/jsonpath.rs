//! kubectl's JSONPath: fields, indexes, slices, `*`, `..`, equality filters, quoted text and `range`.

use crate::api::json::plain;
use crate::kubectl::Outcome;
use serde_json::Value;

const DEEPEST: usize = 8;
const MOST_MATCHES: usize = 1_000_000;

pub fn expand(template: &str, doc: &Value) -> Outcome<String> {
    let mut parts = Vec::new();
    let mut rest = template;
    while let Some((text, tail)) = rest.split_once('{') {
        let end =
            find_outside_quotes(tail, '}').ok_or("error parsing jsonpath: unclosed action")?;
        parts.extend([(false, text), (true, tail[..end].trim())]);
        rest = &tail[end + 1..];
    }
    parts.push((false, rest));
    let mut out = String::new();
    write(&parts, doc, &mut out, 0)?;
    Ok(out)
}

/// For `--sort-by` and custom columns, where the braces and first dot may be left out.
pub fn column(path: &str, doc: &Value) -> Outcome<String> {
    let path = path.trim_matches(['{', '}']);
    Ok(
        select(&format!(".{}", path.trim_start_matches('.')), doc, 0)?
            .into_iter()
            .map(plain)
            .collect::<Vec<_>>()
            .join(","),
    )
}

fn write(mut parts: &[(bool, &str)], doc: &Value, out: &mut String, depth: usize) -> Outcome {
    while let Some(((is_action, text), rest)) = parts.split_first() {
        parts = rest;
        if depth > DEEPEST || out.len() > crate::model::limits::TEXT_BYTES {
            return Err("the jsonpath nests too deeply or prints too much".to_owned());
        } else if !is_action {
            *out += text;
        } else if let Some(path) = text.strip_prefix("range ") {
            let mut open = 1;
            let closes = |(is_action, text): &(bool, &str)| {
                open += i32::from(*is_action && text.starts_with("range "))
                    - i32::from(*is_action && *text == "end");
                open == 0
            };
            let end = rest
                .iter()
                .position(closes)
                .ok_or("error parsing jsonpath: `range` lacks its `end`")?;
            select(path, doc, 0)?
                .into_iter()
                .try_for_each(|item| write(&rest[..end], item, out, depth + 1))?;
            parts = &rest[end + 1..];
        } else if text.starts_with(['"', '\'']) {
            *out += &unquoted(text).replace("\\n", "\n").replace("\\t", "\t");
        } else {
            *out += &select(text, doc, 0)?
                .into_iter()
                .map(plain)
                .collect::<Vec<_>>()
                .join(" ");
        }
    }
    Ok(())
}

fn select<'a>(path: &str, doc: &'a Value, depth: usize) -> Outcome<Vec<&'a Value>> {
    let (mut values, mut rest) = (vec![doc], path.trim().trim_start_matches(['$', '@']));
    while !rest.is_empty() {
        if depth > DEEPEST || values.len() > MOST_MATCHES {
            return Err("the jsonpath nests too deeply or matches too much".to_owned());
        } else if let Some(tail) = rest.strip_prefix('[') {
            let end = find_outside_quotes(tail, ']')
                .ok_or("error parsing jsonpath: unterminated array")?;
            let picked = values
                .into_iter()
                .map(|value| subscript(tail[..end].trim(), value, depth));
            (values, rest) = (
                picked.collect::<Outcome<Vec<_>>>()?.concat(),
                &tail[end + 1..],
            );
            continue;
        }
        rest = rest.strip_prefix('.').ok_or(format!(
            "error parsing jsonpath: expected `.` or `[` at \"{rest}\""
        ))?;
        if let Some(tail) = rest.strip_prefix('.') {
            let mut next = 0;
            while next < values.len() && next < MOST_MATCHES {
                values.extend(children(values[next]));
                next += 1;
            }
            rest = tail;
        }
        let ends = |(at, c): &(usize, char)| ".[".contains(*c) && !rest[..*at].ends_with('\\');
        let (key, tail) = rest.split_at(
            rest.char_indices()
                .find(ends)
                .map_or(rest.len(), |(at, _)| at),
        );
        values = match key {
            "" => values,
            "*" => values.into_iter().flat_map(children).collect(),
            _ => values
                .into_iter()
                .filter_map(|value| value.get(key.replace('\\', "")))
                .collect(),
        };
        rest = tail;
    }
    Ok(values)
}

fn subscript<'a>(text: &str, value: &'a Value, depth: usize) -> Outcome<Vec<&'a Value>> {
    let items = children(value);
    if let Some(test) = text
        .strip_prefix("?(")
        .and_then(|test| test.strip_suffix(')'))
    {
        let compared = test
            .split_once("==")
            .map(|sides| (sides, true))
            .or(test.split_once("!=").map(|sides| (sides, false)));
        let mut kept = Vec::new();
        for item in items {
            let matches = match compared {
                Some(((path, wanted), equal)) => select(path, item, depth + 1)?
                    .iter()
                    .any(|found| (plain(found) == unquoted(wanted)) == equal),
                None if test.contains(['<', '>']) => {
                    return Err("jsonpath filters support == and != only".to_owned());
                }
                None => !select(test, item, depth + 1)?.is_empty(),
            };
            kept.extend(matches.then_some(item));
        }
        return Ok(kept);
    } else if text.starts_with(['"', '\'']) {
        return Ok(text
            .split(',')
            .filter_map(|key| value.get(unquoted(key).replace('\\', "")))
            .collect());
    }
    let index = |text: &str, default: usize| match text.trim().parse::<i32>() {
        _ if text.is_empty() || text == "*" => Ok(default),
        Ok(index @ ..0) => Ok(items.len().saturating_sub(index.unsigned_abs() as usize)),
        Ok(index) => Ok(items.len().min(index as usize)),
        Err(_) => Err(format!(
            "error parsing jsonpath: invalid array index \"{text}\""
        )),
    };
    let range = match text.split_once(':') {
        Some((from, to)) => index(from, 0)?..index(to, items.len())?,
        None if text == "*" => 0..items.len(),
        None => index(text, 0)?..index(text, 0)? + 1,
    };
    match items.get(range) {
        None if value.is_array() && !text.contains(':') => Err(format!(
            "array index out of bounds: index {text}, length {}",
            items.len()
        )),
        picked => Ok(picked.unwrap_or_default().to_vec()),
    }
}

fn children(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(map) => map.values().collect(),
        _ => Vec::new(),
    }
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(text)
}

fn find_outside_quotes(text: &str, wanted: char) -> Option<usize> {
    let mut quote = None;
    text.find(|c: char| {
        match quote {
            Some(open) => quote = (c != open).then_some(open),
            None if c == '"' || c == '\'' => quote = Some(c),
            None => return c == wanted,
        }
        false
    })
}
