//! A parsed document that remembers where each part was written.

use serde_json::Value;
use std::ops::Range;
use std::rc::Rc;

#[derive(Debug)]
pub struct Node {
    pub content: Content,
    /// Bytes of the whole text. An alias spans its own `*name`, and shares its content with the anchor.
    pub span: Range<usize>,
    /// Where its content is written: for an alias, at the anchor.
    pub origin: Range<usize>,
    /// Roughly how many bytes it takes with aliases expanded.
    pub weight: usize,
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(Value),
    List(Rc<Vec<Rc<Node>>>),
    Map(Rc<Vec<Pair>>),
}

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
    pub node: &'a Node,
    /// The pair whose value `node` is, unless it is the root or an item of a list.
    pub pair: Option<&'a Pair>,
    pub parent: Option<&'a Node>,
    /// The part of the path that the document lacks.
    pub rest: &'a str,
}

impl Place<'_> {
    pub fn offset(&self) -> usize {
        self.pair
            .map_or(self.node.span.start, |pair| pair.key_span.start)
    }
}

impl Node {
    pub fn value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => items.iter().map(|item| item.value()).collect(),
            Content::Map(pairs) => {
                let mut map = serde_json::Map::new();
                for pair in pairs.iter() {
                    map.insert(pair.key.clone(), pair.value.value());
                }
                map.into()
            }
        }
    }

    pub fn pairs(&self) -> &[Pair] {
        if let Content::Map(pairs) = &self.content {
            pairs
        } else {
            &[]
        }
    }

    pub fn items(&self) -> &[Rc<Node>] {
        if let Content::List(items) = &self.content {
            items
        } else {
            &[]
        }
    }

    pub fn follow<'a>(&'a self, path: &'a str) -> Place<'a> {
        let mut place = Place {
            node: self,
            pair: None,
            parent: None,
            rest: path,
        };
        loop {
            let (node, rest) = (place.node, place.rest);
            let next = match rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                Some((index, tail)) => index
                    .parse()
                    .ok()
                    .and_then(|index: usize| node.items().get(index))
                    .map(|item| (item, None, tail)),
                // Keys may hold dots, so the longest one that fits wins; among duplicates, the last.
                None => (node.pairs().iter())
                    .filter_map(|pair| {
                        Some((&pair.value, Some(pair), rest.strip_prefix(&pair.key)?))
                    })
                    .filter(|(_, _, tail)| {
                        tail.len() < rest.len() && (tail.is_empty() || tail.starts_with(['.', '[']))
                    })
                    .max_by_key(|(_, _, tail)| rest.len() - tail.len()),
            };
            let Some((child, pair, tail)) = next else {
                return place;
            };
            place = Place {
                node: child,
                pair,
                parent: Some(node),
                rest: tail.strip_prefix('.').unwrap_or(tail),
            };
        }
    }
}
