//! kubectl's JSONPath: fields, indexes, slices, `*`, `..`, equality filters, quoted text and `range`.

use crate::api::json::plain;
use crate::model::limits;
use serde_json::Value;
use std::fmt;

const DEEPEST: usize = 8;
const MOST_MATCHES: usize = 1_000_000;
const QUOTES: [char; 2] = ['"', '\''];

#[derive(Debug)]
pub enum Error {
    Syntax(SyntaxError),
    OutOfBounds { index: String, length: usize },
    UnsupportedComparison,
    TooMuchOutput,
    TooManyMatches,
}

#[derive(Debug)]
pub enum SyntaxError {
    UnclosedAction,
    UnclosedSubscript,
    UnendedRange,
    ExpectedStep { rest: String },
    InvalidIndex(String),
}

type Matches<'a> = Result<Vec<&'a Value>, Error>;

/// Text, or what stands between one pair of braces.
#[derive(Clone, Copy)]
enum Piece<'a> {
    Text(&'a str),
    Quoted(&'a str),
    Path(&'a str),
    Range(&'a str),
    End,
}

/// Fills in a template such as `{range .items[*]}{.metadata.name} {end}`.
pub fn expand(template: &str, doc: &Value) -> Result<String, Error> {
    let mut out = String::new();
    write(&pieces(template)?, doc, &mut out, 0)?;
    Ok(out)
}

/// For `--sort-by` and custom columns, where the braces and first dot may be left out.
pub fn column(path: &str, doc: &Value) -> Result<String, Error> {
    let path = path.trim_matches(['{', '}']).trim_start_matches('.');
    Ok(joined(select(&format!(".{path}"), doc, 0)?, ","))
}

fn pieces(template: &str) -> Result<Vec<Piece<'_>>, SyntaxError> {
    let mut pieces = Vec::new();
    let mut rest = template;
    while let Some((text, tail)) = rest.split_once('{') {
        let end = find_outside_quotes(tail, '}').ok_or(SyntaxError::UnclosedAction)?;
        pieces.push(Piece::Text(text));
        pieces.push(match tail[..end].trim() {
            "end" => Piece::End,
            action if action.starts_with(QUOTES) => Piece::Quoted(action),
            action => action
                .strip_prefix("range ")
                .map_or(Piece::Path(action), Piece::Range),
        });
        rest = &tail[end + 1..];
    }
    pieces.push(Piece::Text(rest));
    Ok(pieces)
}

fn write(mut pieces: &[Piece], doc: &Value, out: &mut String, depth: usize) -> Result<(), Error> {
    while let Some(piece) = pieces.split_off_first() {
        if depth > DEEPEST || out.len() > limits::TEXT_BYTES {
            return Err(Error::TooMuchOutput);
        }

        match *piece {
            Piece::Text(text) => *out += text,
            Piece::Quoted(text) => {
                *out += &unquoted(text).replace("\\n", "\n").replace("\\t", "\t")
            }
            Piece::Path(path) => *out += &joined(select(path, doc, 0)?, " "),
            Piece::Range(path) => {
                let end = matching_end(pieces).ok_or(SyntaxError::UnendedRange)?;
                for item in select(path, doc, 0)? {
                    write(&pieces[..end], item, out, depth + 1)?;
                }
                pieces = &pieces[end + 1..];
            }
            Piece::End => {
                let rest = "end".to_owned();
                return Err(SyntaxError::ExpectedStep { rest }.into());
            }
        }
    }
    Ok(())
}

/// Where the `end` is of a `range` that came just before these pieces.
fn matching_end(pieces: &[Piece]) -> Option<usize> {
    let mut inner_ranges = 0;
    for (at, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Range(_) => inner_ranges += 1,
            Piece::End if inner_ranges == 0 => return Some(at),
            Piece::End => inner_ranges -= 1,
            _ => {}
        }
    }
    None
}

fn select<'a>(path: &str, doc: &'a Value, depth: usize) -> Matches<'a> {
    let mut values = vec![doc];
    let mut rest = path.trim().trim_start_matches(['$', '@']);
    while !rest.is_empty() {
        if depth > DEEPEST || values.len() > MOST_MATCHES {
            return Err(Error::TooManyMatches);
        }

        if let Some(tail) = rest.strip_prefix('[') {
            let end = find_outside_quotes(tail, ']').ok_or(SyntaxError::UnclosedSubscript)?;
            for value in std::mem::take(&mut values) {
                values.extend(subscript(tail[..end].trim(), value, depth)?);
            }
            rest = &tail[end + 1..];
        } else if let Some(mut tail) = rest.strip_prefix('.') {
            if let Some(after_dots) = tail.strip_prefix('.') {
                add_descendants(&mut values);
                tail = after_dots;
            }
            let end = key_length(tail);
            values = fields(values, &tail[..end]);
            rest = &tail[end..];
        } else {
            let rest = rest.to_owned();
            return Err(SyntaxError::ExpectedStep { rest }.into());
        }
    }
    Ok(values)
}

fn add_descendants(values: &mut Vec<&Value>) {
    let mut next = 0;
    while next < values.len() && next < MOST_MATCHES {
        values.extend(children(values[next]));
        next += 1;
    }
}

/// A key ends at a `.` or `[` with no backslash before it.
fn key_length(path: &str) -> usize {
    path.match_indices(['.', '['])
        .map(|(at, _)| at)
        .find(|at| !path[..*at].ends_with('\\'))
        .unwrap_or(path.len())
}

fn fields<'a>(values: Vec<&'a Value>, key: &str) -> Vec<&'a Value> {
    match key {
        "" => values,
        "*" => values.into_iter().flat_map(children).collect(),
        _ => {
            let key = key.replace('\\', "");
            values
                .into_iter()
                .filter_map(|value| value.get(&key))
                .collect()
        }
    }
}

/// `text` is what stands between the brackets.
fn subscript<'a>(text: &str, value: &'a Value, depth: usize) -> Matches<'a> {
    if let Some(test) = text
        .strip_prefix("?(")
        .and_then(|test| test.strip_suffix(')'))
    {
        let mut kept = Vec::new();
        for item in children(value) {
            if passes(test, item, depth + 1)? {
                kept.push(item);
            }
        }
        return Ok(kept);
    }

    if text.starts_with(QUOTES) {
        let keys = text.split(',').map(|key| unquoted(key).replace('\\', ""));
        return Ok(keys.filter_map(|key| value.get(key)).collect());
    }
    slice(text, value)
}

fn passes(test: &str, item: &Value, depth: usize) -> Result<bool, Error> {
    let found = |path| Ok::<_, Error>(select(path, item, depth)?.into_iter().map(plain));

    if let Some((path, wanted)) = test.split_once("==") {
        Ok(found(path)?.any(|text| text == unquoted(wanted)))
    } else if let Some((path, unwanted)) = test.split_once("!=") {
        Ok(found(path)?.any(|text| text != unquoted(unwanted)))
    } else if test.contains(['<', '>']) {
        Err(Error::UnsupportedComparison)
    } else {
        Ok(found(test)?.next().is_some())
    }
}

/// `*`, an index or `from:to`. A negative index counts from the end.
fn slice<'a>(text: &str, value: &'a Value) -> Matches<'a> {
    let items = children(value);
    let length = items.len();
    let index = |text: &str, default: usize| match text.trim().parse::<i32>() {
        Ok(index @ ..0) => Ok(length.saturating_sub(index.unsigned_abs() as usize)),
        Ok(index) => Ok(length.min(index as usize)),
        Err(_) if text.is_empty() || text == "*" => Ok(default),
        Err(_) => Err(SyntaxError::InvalidIndex(text.to_owned())),
    };

    if let Some((from, to)) = text.split_once(':') {
        let range = index(from, 0)?..index(to, length)?;
        return Ok(items.get(range).unwrap_or_default().to_vec());
    }
    if text == "*" {
        return Ok(items);
    }
    match items.get(index(text, 0)?) {
        Some(item) => Ok(vec![item]),
        None if value.is_array() => Err(Error::OutOfBounds {
            index: text.to_owned(),
            length,
        }),
        None => Ok(Vec::new()),
    }
}

fn children(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(map) => map.values().collect(),
        _ => Vec::new(),
    }
}

fn joined(values: Vec<&Value>, separator: &str) -> String {
    let texts: Vec<String> = values.into_iter().map(plain).collect();
    texts.join(separator)
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    QUOTES
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(text)
}

fn find_outside_quotes(text: &str, wanted: char) -> Option<usize> {
    let mut open_quote = None;
    for (at, c) in text.char_indices() {
        match open_quote {
            Some(quote) if c == quote => open_quote = None,
            None if QUOTES.contains(&c) => open_quote = Some(c),
            None if c == wanted => return Some(at),
            _ => {}
        }
    }
    None
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Syntax(error) => error.fmt(out),
            Self::OutOfBounds { index, length } => write!(
                out,
                "array index out of bounds: index {index}, length {length}"
            ),
            Self::UnsupportedComparison => out.write_str("jsonpath filters support == and != only"),
            Self::TooMuchOutput => {
                out.write_str("the jsonpath nests too deeply or prints too much")
            }
            Self::TooManyMatches => {
                out.write_str("the jsonpath nests too deeply or matches too much")
            }
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnclosedAction => out.write_str("unclosed action"),
            Self::UnclosedSubscript => out.write_str("unterminated array"),
            Self::UnendedRange => out.write_str("`range` lacks its `end`"),
            Self::ExpectedStep { rest } => write!(out, "expected `.` or `[` at \"{rest}\""),
            Self::InvalidIndex(text) => write!(out, "invalid array index \"{text}\""),
        }
    }
}
