//! A file of objects: several documents, `List`s, or JSON.

use super::{Json, Kind};
use crate::yaml::{self, Node, SyntaxError};
use serde_json::Value;
use std::cell::OnceCell;
use std::rc::Rc;

/// A text that is parsed at most once, however many runs share it.
#[derive(Debug)]
pub struct Manifest {
    pub text: String,
    parts: OnceCell<Vec<Result<Item, SyntaxError>>>,
}

#[derive(Debug)]
pub struct Item {
    pub doc: Value,
    /// Which document of the text holds it, and its path there: `items[2].` inside a `List`, otherwise nothing.
    pub document: usize,
    pub prefix: String,
    /// The bytes of that document.
    pub span: std::ops::Range<usize>,
    node: Rc<Node>,
}

/// Something wrong or worth knowing, at a line of a file.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Problem {
    pub file: String,
    pub line: usize,
    pub message: String,
    pub hint: Option<String>,
}

impl std::fmt::Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}, line {}: {}", self.file, self.line, self.message)?;
        self.hint
            .iter()
            .try_for_each(|hint| write!(out, " ({hint})"))
    }
}

impl PartialEq for Manifest {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Manifest {
    pub fn new(text: impl Into<String>) -> Rc<Self> {
        Rc::new(Self {
            text: text.into(),
            parts: OnceCell::new(),
        })
    }

    pub fn parts(&self) -> &[Result<Item, SyntaxError>] {
        self.parts.get_or_init(|| {
            let mut parts = Vec::new();
            for (document, parsed) in yaml::documents(&self.text).into_iter().enumerate() {
                let item = |node: &Rc<Node>, prefix| {
                    Ok(Item {
                        doc: node.value(),
                        document,
                        prefix,
                        span: parsed.span.clone(),
                        node: node.clone(),
                    })
                };
                match &parsed.root {
                    Ok(root) if is_list(root) => {
                        let items = root.follow("items").node.items().iter().enumerate();
                        parts.extend(
                            items.map(|(index, node)| item(node, format!("items[{index}]."))),
                        );
                    }
                    Ok(root) => parts.push(item(root, String::new())),
                    Err(error) => parts.push(Err(error.clone())),
                }
            }
            parts
        })
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.parts().iter().flatten()
    }

    /// The line of a field, or of the nearest one around it that is written.
    pub fn line(&self, item: &Item, path: &str) -> usize {
        yaml::line_at(&self.text, item.node.follow(path).offset())
    }
}

fn is_list(root: &Node) -> bool {
    let (kind, items) = (root.follow("kind"), root.follow("items"));
    kind.rest.is_empty() && items.rest.is_empty() && kind.node.value().text("").ends_with("List")
}

impl Item {
    pub fn name(&self) -> &str {
        self.doc.text("metadata.name")
    }

    pub fn namespace(&self) -> &str {
        Some(self.doc.text("metadata.namespace"))
            .filter(|name| !name.is_empty())
            .unwrap_or("default")
    }

    pub fn kind(&self) -> Option<Rc<Kind>> {
        Kind::of(self.doc.text("apiVersion"), self.doc.text("kind")).ok()
    }
}
