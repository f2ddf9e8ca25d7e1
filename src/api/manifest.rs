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

/// One object of a manifest.
#[derive(Debug)]
pub struct Item {
    pub doc: Value,
    /// Which document of the text holds it.
    pub document: usize,
    /// Its path in that document: `items[2].` inside a `List`, otherwise nothing.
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
    /// The likely fix.
    pub hint: Option<String>,
}

impl Problem {
    /// Whether two are one problem, which edits may have moved to another line.
    pub fn is_same_as(&self, other: &Self) -> bool {
        *self
            == Self {
                line: self.line,
                ..other.clone()
            }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}, line {}: {}", self.file, self.line, self.message)?;
        if let Some(hint) = &self.hint {
            write!(out, " ({hint})")?;
        }
        Ok(())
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

    /// Each object, and the error of each document that can't be read, in the order of the text.
    pub fn parts(&self) -> &[Result<Item, SyntaxError>] {
        self.parts.get_or_init(|| parse(&self.text))
    }

    /// The objects that can be read.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.parts().iter().flatten()
    }

    /// The line of a field, or of the nearest one around it that is written.
    pub fn line(&self, item: &Item, path: &str) -> usize {
        yaml::line_at(&self.text, item.node.follow(path).offset())
    }
}

fn parse(text: &str) -> Vec<Result<Item, SyntaxError>> {
    let mut parts = Vec::new();
    for (document, parsed) in yaml::documents(text).into_iter().enumerate() {
        let item = |node: &Rc<Node>, prefix| Item {
            doc: node.value(),
            document,
            prefix,
            span: parsed.span.clone(),
            node: node.clone(),
        };
        match parsed.root {
            Ok(root) if is_list(&root) => {
                for (index, node) in root.follow("items").node.items().iter().enumerate() {
                    parts.push(Ok(item(node, format!("items[{index}]."))));
                }
            }
            Ok(root) => parts.push(Ok(item(&root, String::new()))),
            Err(error) => parts.push(Err(error)),
        }
    }
    parts
}

fn is_list(root: &Node) -> bool {
    let kind = root.follow("kind");
    let items = root.follow("items");
    kind.rest.is_empty() && items.rest.is_empty() && kind.node.value().text("").ends_with("List")
}

impl Item {
    pub fn name(&self) -> &str {
        self.doc.text("metadata.name")
    }

    /// `default` if it names none.
    pub fn namespace(&self) -> &str {
        match self.doc.text("metadata.namespace") {
            "" => "default",
            namespace => namespace,
        }
    }

    /// `None` if the cluster does not serve it.
    pub fn kind(&self) -> Option<Rc<Kind>> {
        Kind::resolve(self.doc.text("apiVersion"), self.doc.text("kind")).ok()
    }
}
