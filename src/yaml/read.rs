//! Text to trees. Documents are parsed one by one, as kubectl does, so a bad one spoils no other.

use super::scalar;
use super::tree::{Content, Node, Pair};
use crate::model::{limits, text::grouped};
use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

pub struct Document {
    pub span: Range<usize>,
    pub root: Result<Rc<Node>, SyntaxError>,
}

/// The line, counted from 1, that holds a byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
}

/// Every document that is not empty.
pub fn documents(text: &str) -> Vec<Document> {
    if text.len() > limits::TEXT_BYTES {
        let message = format!(
            "the text is over the limit of {} bytes",
            grouped(limits::TEXT_BYTES as u64)
        );
        return vec![Document {
            span: 0..text.len(),
            root: Err(SyntaxError { line: 1, message }),
        }];
    }
    let mut starts = vec![text.len() - text.trim_start_matches('\u{feff}').len()];
    let separators = text.match_indices("\n---").map(|(index, _)| index + 1);
    starts.extend(separators.filter(|start| {
        text[start + 3..]
            .chars()
            .next()
            .is_none_or(char::is_whitespace)
    }));
    starts.push(text.len());
    let (mut found, mut aliased, parsable) = (Vec::new(), 0, without_surrogates(text));
    for span in starts.windows(2).map(|pair| pair[0]..pair[1]) {
        let mut reader = Reader::new(
            text,
            parsable.as_deref().unwrap_or(text),
            span.clone(),
            aliased,
        );
        if let Some(root) = reader.document().transpose() {
            found.push(Document { span, root });
        }
        aliased = reader.aliased.min(limits::ALIAS_BYTES);
    }
    found
}

/// JSON escapes an emoji as two surrogates, which YAML forbids. The parser gets stand-ins of the same length.
fn without_surrogates(text: &str) -> Option<String> {
    let is_json = text
        .trim_start_matches('\u{feff}')
        .trim_start()
        .starts_with('{');
    is_json.then(|| text.replace("\\ud", "\\u1").replace("\\uD", "\\u1"))
}

struct Reader<'a> {
    text: &'a str,
    span: Range<usize>,
    parser: Parser<'a, StrInput<'a>>,
    /// The byte at which each character starts, as the parser counts characters. Empty for ASCII.
    bytes: Vec<usize>,
    anchors: BTreeMap<usize, Rc<Node>>,
    aliased: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, parsable: &'a str, span: Range<usize>, aliased: usize) -> Self {
        let own = &parsable[span.clone()];
        let bytes = if own.is_ascii() {
            Vec::new()
        } else {
            own.char_indices().map(|(byte, _)| byte).collect()
        };
        Self {
            text,
            span,
            parser: Parser::new_from_str(own),
            bytes,
            anchors: BTreeMap::default(),
            aliased,
        }
    }

    fn offset(&self, character: usize) -> usize {
        let length = self.span.len();
        let own = if self.bytes.is_empty() {
            character
        } else {
            self.bytes.get(character).copied().unwrap_or(length)
        };
        self.span.start + own.min(length)
    }

    fn error(&self, offset: usize, cause: &str) -> SyntaxError {
        let own = &self.text[self.span.clone()];
        let offset = offset.min(self.span.start + own.trim_end().len());
        let at = |offset, message: &str| SyntaxError {
            line: line_at(self.text, offset),
            message: message.to_owned(),
        };
        let line_start = self.text[..offset].rfind('\n').map_or(0, |index| index + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        if let Some(action) = template_action(own) {
            let message = "this is an unrendered template ({{ … }}). Render it first, such as with `helm template`";
            at(self.span.start + action, message)
        } else if line.starts_with("```") {
            at(
                offset,
                "this is a Markdown fence. Leave out the lines of backquotes",
            )
        } else if let Some(colon) = own.find(":\u{a0}") {
            at(
                self.span.start + colon,
                "a no-break space follows the colon, and YAML allows only a plain one",
            )
        } else if indent.contains('\t') {
            at(
                offset,
                "a tab indents this line, and YAML allows only spaces",
            )
        } else if indent.contains('\u{a0}') {
            at(
                offset,
                "a no-break space indents this line, and YAML allows only plain spaces",
            )
        } else if let Some(bare) =
            bare_word_line(self.text, self.span.start, line_start + line.len(), cause)
        {
            at(
                bare,
                "this line needs the form `key: value`, with a space after the colon",
            )
        } else {
            at(offset, cause)
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), SyntaxError> {
        match self
            .parser
            .next_event()
            .unwrap_or(Ok((Event::StreamEnd, Span::default())))
        {
            Ok((event, span)) => Ok((
                event,
                self.offset(span.start.index())
                    ..self.offset(span.end.index().max(span.start.index())),
            )),
            Err(error) => Err(self.error(self.offset(error.marker().index()), error.info())),
        }
    }

    fn document(&mut self) -> Result<Option<Rc<Node>>, SyntaxError> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(root.filter(|node: &Rc<Node>| node.weight > 0)),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (_, span) if root.is_some() => {
                    return Err(self.error(span.start, "expected `---` before this"));
                }
                (event, span) => root = Some(self.node(event, span, 0)?),
            }
        }
    }

    fn node(
        &mut self,
        event: Event<'a>,
        mut span: Range<usize>,
        level: usize,
    ) -> Result<Rc<Node>, SyntaxError> {
        let too_deep = || format!("nesting is over the limit of {} levels", limits::NESTING);
        if level > limits::NESTING {
            return Err(self.error(span.start, &too_deep()));
        }
        // The parser's span takes in an anchor or a tag, which an edit must leave in place.
        while matches!(event, Event::Scalar(..)) && self.text[span.clone()].starts_with(['&', '!'])
        {
            let after = self.text[span.clone()]
                .trim_start_matches(|c: char| !c.is_whitespace())
                .trim_start();
            span.start = span.end - after.len();
        }
        let (content, anchor, weight, depth) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_text =
                    style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                span.end = scalar_end(self.text, &span, style);
                let written = self
                    .text
                    .get(span.clone())
                    .filter(|written| written.starts_with('"') && written.contains("\\u"));
                let value = written.and_then(|json| serde_json::from_str(json).ok());
                let value = value.unwrap_or_else(|| {
                    if is_text {
                        Value::from(&*text)
                    } else {
                        scalar::resolve(&text)
                    }
                });
                let weight = if value.is_null() && level == 0 {
                    0
                } else {
                    text.len() + 8
                };
                (Content::Scalar(value), anchor, weight, 0)
            }
            Event::Alias(anchor) => {
                let target = self
                    .anchors
                    .get(&anchor)
                    .ok_or_else(|| self.error(span.start, "an alias holds itself"))?;
                let (content, origin, weight, depth) = (
                    target.content.clone(),
                    target.origin.clone(),
                    target.weight,
                    target.depth,
                );
                self.aliased += weight;
                if self.aliased > limits::ALIAS_BYTES {
                    let limit = grouped(limits::ALIAS_BYTES as u64);
                    return Err(self.error(
                        span.start,
                        &format!("aliases expand past the limit of {limit} bytes"),
                    ));
                } else if level + depth > limits::NESTING {
                    return Err(self.error(span.start, &too_deep()));
                }
                return Ok(Rc::new(Node {
                    content,
                    span,
                    origin,
                    weight,
                    depth,
                }));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let children = self.children(&mut span, level)?;
                let weight = 8 + children.iter().map(|child| child.weight).sum::<usize>();
                let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
                let is_list = matches!(event, Event::SequenceStart(..));
                let content = if is_list {
                    Content::List(children.into())
                } else {
                    self.map(&children)?
                };
                (content, anchor, weight, depth)
            }
            _ => return Err(self.error(span.start, "the document ends too early")),
        };
        let node = Rc::new(Node {
            content,
            origin: span.clone(),
            span,
            weight,
            depth,
        });
        if anchor > 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    /// Reads up to the end of a collection, and stretches `span` over it.
    fn children(
        &mut self,
        span: &mut Range<usize>,
        level: usize,
    ) -> Result<Vec<Rc<Node>>, SyntaxError> {
        let mut children: Vec<Rc<Node>> = Vec::new();
        loop {
            let (event, own) = self.next()?;
            if !matches!(event, Event::SequenceEnd | Event::MappingEnd) {
                children.push(self.node(event, own, level + 1)?);
                continue;
            }
            let is_flow = self.text[span.start..].starts_with(['{', '[']);
            let last = children
                .iter()
                .map(|child| child.span.end)
                .max()
                .unwrap_or(span.start);
            span.end = if is_flow && self.text[own.start..].starts_with(['}', ']']) {
                own.start + 1
            } else {
                last
            };
            return Ok(children);
        }
    }

    fn map(&self, children: &[Rc<Node>]) -> Result<Content, SyntaxError> {
        let (mut pairs, mut own) = (Vec::new(), Vec::new());
        for pair in children.chunks_exact(2) {
            let (key, value) = (&pair[0], &pair[1]);
            let name = match &key.content {
                Content::Scalar(Value::String(name)) => name.clone(),
                Content::Scalar(other) => other.to_string(),
                _ => return Err(self.error(key.span.start, "a key must be plain text")),
            };
            if name != "<<" {
                own.push(Pair {
                    key: name,
                    key_span: key.span.clone(),
                    value: value.clone(),
                    merged: false,
                });
                continue;
            }
            let sources = if value.items().is_empty() {
                std::slice::from_ref(value)
            } else {
                value.items()
            };
            if !sources
                .iter()
                .all(|source| matches!(source.content, Content::Map(_)))
            {
                return Err(self.error(key.span.start, "`<<` needs a map or a list of maps"));
            }
            // Later pairs win, so the first source goes last, and the map's own pairs after all.
            let inherited = sources.iter().rev().flat_map(|source| source.pairs());
            pairs.extend(inherited.map(|pair| Pair {
                merged: true,
                ..pair.clone()
            }));
        }
        pairs.append(&mut own);
        Ok(Content::Map(pairs.into()))
    }
}

/// The parser's span can run on over the spaces and comment after a scalar.
fn scalar_end(text: &str, span: &Range<usize>, style: ScalarStyle) -> usize {
    let written = text.get(span.clone()).unwrap_or_default();
    let quote = match style {
        ScalarStyle::SingleQuoted => b'\'',
        ScalarStyle::DoubleQuoted => b'"',
        _ => return span.start + written.trim_end().len(),
    };
    let (bytes, mut index) = (written.as_bytes(), 1);
    while index < bytes.len() {
        match (quote, &bytes[index..]) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => index += 2,
            _ if bytes[index] == quote => return span.start + index + 1,
            _ => index += 1,
        }
    }
    span.end
}

/// A `{{` that opens a line or a value, which is how Helm's actions stand in a manifest.
fn template_action(text: &str) -> Option<usize> {
    text.match_indices("{{")
        .map(|(index, _)| index)
        .find(|index| {
            let before = text[..*index].trim_end_matches(' ');
            before.is_empty() || before.ends_with(['\n', ':', '-'])
        })
}

/// A half-typed key makes the parser stumble on the line after it. Finds the key's own line.
fn bare_word_line(text: &str, from: usize, to: usize, cause: &str) -> Option<usize> {
    if !["simple key", "mapping values"]
        .iter()
        .any(|known| cause.contains(known))
    {
        return None;
    }
    let lines = text.get(from..to)?.lines().map(str::trim).rev();
    let mut written = lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .take(2);
    let bare = written
        .find(|line| !line.contains(": ") && !line.ends_with(':') && !line.starts_with('-'))?;
    Some(bare.as_ptr() as usize - text.as_ptr() as usize)
}
