//! A parsed document that remembers where each part was written.

use crate::model::order;
use serde_json::Value;
use std::ops::Range;
use std::rc::Rc;

/// A value, with its place in the text.
#[derive(Clone, Debug)]
pub struct Node {
    pub content: Content,
    /// Bytes of the whole text. An alias spans its own `*name`, and shares its content with the anchor.
    pub span: Range<usize>,
    /// Where its content is written: for an alias, at the anchor.
    pub origin: Range<usize>,
    /// Roughly how many bytes it takes with aliases expanded.
    pub weight: usize,
    /// How many levels of collections it holds: 0 for a scalar.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(Value),
    List(Rc<Vec<Rc<Node>>>),
    /// In the order of the text, with any repeated keys. The last of those wins.
    Map(Rc<Vec<Pair>>),
}

/// A key of a map, and its value.
#[derive(Clone, Debug)]
pub struct Pair {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Rc<Node>,
    /// It came in through `<<`, so its text stands elsewhere.
    pub merged: bool,
}

/// How far a path such as `spec.containers[0].image` leads into a document.
pub struct Place<'a> {
    /// The deepest node that the path reaches.
    pub node: &'a Node,
    /// The pair whose value `node` is, unless it is the root or an item of a list.
    pub pair: Option<&'a Pair>,
    pub parent: Option<&'a Node>,
    /// The part of the path that the document lacks.
    pub rest: &'a str,
}

impl Place<'_> {
    /// The byte to point at: that of the key, if there is one.
    pub fn offset(&self) -> usize {
        self.pair
            .map_or(self.node.span.start, |pair| pair.key_span.start)
    }
}

impl Node {
    /// As plain JSON, with aliases and merges expanded.
    pub fn value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => items.iter().map(|item| item.value()).collect(),
            Content::Map(pairs) => {
                let pairs = pairs
                    .iter()
                    .map(|pair| (pair.key.clone(), pair.value.value()));
                Value::Object(order::inserted(pairs))
            }
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Scalar(Value::Null))
    }

    /// Empty unless it is a map.
    pub fn pairs(&self) -> &[Pair] {
        match &self.content {
            Content::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Rc<Node>] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    /// Goes as far down a path as the document allows.
    pub fn follow<'a>(&'a self, path: &'a str) -> Place<'a> {
        let mut place = Place {
            node: self,
            pair: None,
            parent: None,
            rest: path,
        };
        while let Some(deeper) = place.node.step(place.rest) {
            place = deeper;
        }
        place
    }

    /// Takes the first index or key of a path.
    fn step<'a>(&'a self, path: &'a str) -> Option<Place<'a>> {
        let place = |node, pair, rest: &'a str| Place {
            node,
            pair,
            parent: Some(self),
            rest: rest.strip_prefix('.').unwrap_or(rest),
        };

        if let Some((index, rest)) = path.strip_prefix('[').and_then(|path| path.split_once(']')) {
            let item = self.items().get(index.parse::<usize>().ok()?)?;
            return Some(place(item, None, rest));
        }

        // Keys may hold dots, so the longest one that fits wins; among duplicates, the last.
        let fitting = self
            .pairs()
            .iter()
            .filter(|pair| begins_with_key(path, &pair.key));
        let pair = fitting.max_by_key(|pair| pair.key.len())?;
        Some(place(&pair.value, Some(pair), &path[pair.key.len()..]))
    }
}

fn begins_with_key(path: &str, key: &str) -> bool {
    let ends_a_step = |rest: &str| rest.is_empty() || rest.starts_with(['.', '[']);
    !key.is_empty() && path.strip_prefix(key).is_some_and(ends_a_step)
}
