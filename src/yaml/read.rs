//! Text to trees. Documents are parsed one by one, as kubectl does, so a bad one spoils no other.

use super::error::{SyntaxCause, SyntaxError};
use super::scalar;
use super::tree::{Content, Node, Pair};
use crate::model::limits;
use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};
use serde_json::Value;
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

const BYTE_ORDER_MARK: char = '\u{feff}';
/// What a node weighs apart from its text and its children.
const NODE_WEIGHT: usize = 8;

/// What stands between two `---` lines.
pub struct Document {
    /// Bytes of the whole text.
    pub span: Range<usize>,
    pub root: Result<Rc<Node>, SyntaxError>,
}

/// Every document that is not empty.
pub fn documents(text: &str) -> Vec<Document> {
    if text.len() > limits::TEXT_BYTES {
        return vec![Document {
            span: 0..text.len(),
            root: Err(SyntaxError::new(1, SyntaxCause::TooLong)),
        }];
    }

    let parsable = without_surrogates(text);
    let mut documents = Vec::new();
    let mut aliased = 0;
    for bounds in document_bounds(text).windows(2) {
        let span = bounds[0]..bounds[1];
        let mut reader = Reader::new(text, &parsable, span.clone(), aliased);
        if let Some(root) = reader.document().transpose() {
            documents.push(Document { span, root });
        }
        aliased = reader.aliased.min(limits::ALIAS_BYTES);
    }
    documents
}

/// Where each document starts, and then where the last one ends.
fn document_bounds(text: &str) -> Vec<usize> {
    let mut bounds = vec![text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len()];
    for (newline, separator) in text.match_indices("\n---") {
        let following = text[newline + separator.len()..].chars().next();
        if following.is_none_or(char::is_whitespace) {
            bounds.push(newline + 1);
        }
    }
    bounds.push(text.len());
    bounds
}

/// JSON escapes an emoji as two surrogates, which YAML forbids. The parser gets other escapes of the same length.
fn without_surrogates(text: &str) -> Cow<'_, str> {
    let content = text.trim_start_matches(BYTE_ORDER_MARK).trim_start();
    if content.starts_with('{') {
        text.replace("\\ud", "\\u1").replace("\\uD", "\\u1").into()
    } else {
        text.into()
    }
}

/// Reads one document.
struct Reader<'a> {
    /// All the documents, as they were written.
    text: &'a str,
    span: Range<usize>,
    parser: Parser<'a, StrInput<'a>>,
    /// The byte at which each character starts, as the parser counts characters. Empty for ASCII.
    character_starts: Vec<usize>,
    anchors: HashMap<usize, Rc<Node>>,
    /// The weight that aliases have added, in this document and those before it.
    aliased: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, parsable: &'a str, span: Range<usize>, aliased: usize) -> Self {
        let source = &parsable[span.clone()];
        let character_starts = if source.is_ascii() {
            Vec::new()
        } else {
            source.char_indices().map(|(byte, _)| byte).collect()
        };
        Self {
            text,
            span,
            parser: Parser::new_from_str(source),
            character_starts,
            anchors: HashMap::new(),
            aliased,
        }
    }

    /// From a character of the document to a byte of the whole text.
    fn offset(&self, character: usize) -> usize {
        let length = self.span.len();
        let byte = if self.character_starts.is_empty() {
            character
        } else {
            *self.character_starts.get(character).unwrap_or(&length)
        };
        self.span.start + byte.min(length)
    }

    fn error(&self, offset: usize, cause: SyntaxCause) -> SyntaxError {
        SyntaxError::explain(self.text, self.span.clone(), offset, cause)
    }

    fn next_event(&mut self) -> Result<(Event<'a>, Range<usize>), SyntaxError> {
        let end_of_stream = Ok((Event::StreamEnd, Span::default()));
        match self.parser.next_event().unwrap_or(end_of_stream) {
            Ok((event, span)) => {
                let start = span.start.index();
                let end = span.end.index().max(start);
                Ok((event, self.offset(start)..self.offset(end)))
            }
            Err(error) => {
                let offset = self.offset(error.marker().index());
                Err(self.error(offset, SyntaxCause::Parser(error.info().to_owned())))
            }
        }
    }

    fn document(&mut self) -> Result<Option<Rc<Node>>, SyntaxError> {
        let mut root: Option<Rc<Node>> = None;
        loop {
            let (event, span) = self.next_event()?;
            match event {
                Event::StreamEnd => return Ok(root.filter(|node| !node.is_null())),
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
                _ if root.is_some() => {
                    return Err(self.error(span.start, SyntaxCause::MissingSeparator));
                }
                _ => root = Some(self.node(event, span, 0)?),
            }
        }
    }

    /// Reads the node that `event` opens, `level` collections deep.
    fn node(
        &mut self,
        event: Event<'a>,
        span: Range<usize>,
        level: usize,
    ) -> Result<Rc<Node>, SyntaxError> {
        if level > limits::NESTING {
            return Err(self.error(span.start, SyntaxCause::TooDeep));
        }

        match event {
            Event::Alias(anchor) => self.alias(anchor, span, level),
            Event::Scalar(text, style, anchor, tag) => {
                let span = scalar::written_span(self.text, span, style);
                let is_string =
                    style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                let value = match self.unicode_string(span.clone()) {
                    Some(value) => value,
                    None if is_string => Value::from(&*text),
                    None => scalar::resolve(&text),
                };
                let node = Node {
                    content: Content::Scalar(value),
                    origin: span.clone(),
                    span,
                    weight: NODE_WEIGHT + text.len(),
                    depth: 0,
                };
                Ok(self.anchored(anchor, node))
            }
            Event::SequenceStart(anchor, _) => {
                let node = self.collection(span.start, level, |_, items| {
                    Ok(Content::List(items.into()))
                })?;
                Ok(self.anchored(anchor, node))
            }
            Event::MappingStart(anchor, _) => {
                let node = self.collection(span.start, level, Self::map)?;
                Ok(self.anchored(anchor, node))
            }
            _ => Err(self.error(span.start, SyntaxCause::EndsEarly)),
        }
    }

    /// A JSON string with `\u` escapes is read from the text itself, since the parser saw them altered.
    fn unicode_string(&self, span: Range<usize>) -> Option<Value> {
        let written = self.text.get(span)?;
        if written.starts_with('"') && written.contains("\\u") {
            serde_json::from_str(written).ok()
        } else {
            None
        }
    }

    /// Remembers a node for its aliases. The parser numbers anchors from 1, and gives 0 for none.
    fn anchored(&mut self, anchor: usize, node: Node) -> Rc<Node> {
        let node = Rc::new(node);
        if anchor > 0 {
            self.anchors.insert(anchor, node.clone());
        }
        node
    }

    fn alias(
        &mut self,
        anchor: usize,
        span: Range<usize>,
        level: usize,
    ) -> Result<Rc<Node>, SyntaxError> {
        let Some(target) = self.anchors.get(&anchor) else {
            return Err(self.error(span.start, SyntaxCause::RecursiveAlias));
        };

        self.aliased += target.weight;
        if self.aliased > limits::ALIAS_BYTES {
            return Err(self.error(span.start, SyntaxCause::AliasesTooLarge));
        }
        if level + target.depth > limits::NESTING {
            return Err(self.error(span.start, SyntaxCause::TooDeep));
        }

        Ok(Rc::new(Node {
            span,
            ..Node::clone(target)
        }))
    }

    /// Reads up to the end of the list or map that opens at byte `start`.
    fn collection(
        &mut self,
        start: usize,
        level: usize,
        content: impl FnOnce(&Self, Vec<Rc<Node>>) -> Result<Content, SyntaxError>,
    ) -> Result<Node, SyntaxError> {
        let mut children = Vec::new();
        let closing = loop {
            match self.next_event()? {
                (Event::SequenceEnd | Event::MappingEnd, span) => break span.start,
                (event, span) => children.push(self.node(event, span, level + 1)?),
            }
        };

        let is_bracketed = self.text[start..].starts_with(['{', '['])
            && self.text[closing..].starts_with(['}', ']']);
        let end = if is_bracketed {
            closing + 1
        } else {
            let ends = children.iter().map(|child| child.span.end);
            ends.max().unwrap_or(start)
        };

        Ok(Node {
            span: start..end,
            origin: start..end,
            weight: NODE_WEIGHT + children.iter().map(|child| child.weight).sum::<usize>(),
            depth: 1 + children.iter().map(|child| child.depth).max().unwrap_or(0),
            content: content(self, children)?,
        })
    }

    /// `children` holds keys and values in turn. Later pairs win, so the map's own follow those that `<<` brings in.
    fn map(&self, children: Vec<Rc<Node>>) -> Result<Content, SyntaxError> {
        let mut pairs = Vec::new();
        let mut own_pairs = Vec::new();
        for [key, value] in children.as_chunks().0 {
            let name = match &key.content {
                Content::Scalar(Value::String(name)) => name.clone(),
                Content::Scalar(other) => other.to_string(),
                _ => return Err(self.error(key.span.start, SyntaxCause::KeyIsCollection)),
            };
            if name == "<<" {
                let merged = merged_pairs(value);
                pairs.extend(merged.map_err(|cause| self.error(key.span.start, cause))?);
            } else {
                own_pairs.push(Pair {
                    key: name,
                    key_span: key.span.clone(),
                    value: value.clone(),
                    merged: false,
                });
            }
        }

        pairs.append(&mut own_pairs);
        Ok(Content::Map(pairs.into()))
    }
}

/// The pairs that `<<: value` brings in. Of several sources the first wins, so it goes last.
fn merged_pairs(value: &Rc<Node>) -> Result<Vec<Pair>, SyntaxCause> {
    let sources = match value.items() {
        [] => std::slice::from_ref(value),
        items => items,
    };

    let mut merged = Vec::new();
    for source in sources.iter().rev() {
        let Content::Map(pairs) = &source.content else {
            return Err(SyntaxCause::MergeOfNonMap);
        };
        merged.extend(pairs.iter().map(|pair| Pair {
            merged: true,
            ..pair.clone()
        }));
    }
    Ok(merged)
}
