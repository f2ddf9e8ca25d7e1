//! Blanking Secrets as a whole manifest comes in. No run depends on their values, so the playground never takes them.

use super::Scenario;
use crate::kubectl::shell;
use crate::model::order;
use crate::yaml::{self, Node};
use std::ops::Range;

/// A part of a text, and what takes its place.
struct Blank {
    span: Range<usize>,
    replacement: &'static str,
}

/// Manifests with every Secret's values, annotations and comments blanked. `None` if there is nothing to blank.
pub fn without_secrets(text: &str) -> Option<String> {
    let mut blanks = Vec::new();
    for document in yaml::documents(text) {
        if let Ok(root) = &document.root {
            find_secrets(root, text, &mut blanks);
        }
    }
    order::sort_by_key(&mut blanks, |blank| blank.span.start);

    let mut kept = String::new();
    let mut from = 0;
    for blank in blanks {
        // Two aliases of one value give the same blank twice.
        if blank.span.start >= from {
            kept += &text[from..blank.span.start];
            kept += blank.replacement;
            from = blank.span.end;
        }
    }
    (from > 0).then(|| kept + &text[from..])
}

/// A script with the Secrets in its here-documents blanked. `None` if there is nothing to blank.
pub fn script_without_secrets(script: &str) -> Option<String> {
    let mut blanked = None::<String>;
    for statement in shell::parse(script) {
        let body = statement
            .text
            .split_once('\n')
            .and_then(|(_, rest)| rest.rsplit_once('\n'));
        let Some((body, _end)) = body else { continue };
        if let Some(without) = without_secrets(body) {
            let current = blanked.unwrap_or_else(|| script.replace("\r\n", "\n"));
            blanked = Some(current.replace(body, &without));
        }
    }
    blanked
}

impl Scenario {
    /// `None` if no file and no script holds a Secret's value.
    pub fn without_secrets(&self) -> Option<Self> {
        let mut blanked = self.clone();
        for (name, file) in self.files.iter() {
            if let Some(text) = without_secrets(&file.text) {
                blanked.set_file(name, text);
            }
        }
        for script in [&mut blanked.setup, &mut blanked.script] {
            if let Some(text) = script_without_secrets(script) {
                *script = text;
            }
        }
        (blanked != *self).then_some(blanked)
    }
}

fn child<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    node.pairs()
        .iter()
        .rfind(|pair| pair.key == key)
        .map(|pair| &*pair.value)
}

fn find_secrets(node: &Node, text: &str, blanks: &mut Vec<Blank>) {
    for item in child(node, "items").map_or(&[][..], Node::items) {
        find_secrets(item, text, blanks);
    }
    if !child(node, "kind").is_some_and(|kind| kind.value() == "Secret") {
        return;
    }

    let data = node
        .pairs()
        .iter()
        .filter(|pair| ["data", "stringData"].contains(&pair.key.as_str()));
    let annotations = child(node, "metadata").and_then(|metadata| child(metadata, "annotations"));
    let maps = data.map(|pair| &*pair.value).chain(annotations);
    let before = blanks.len();
    blanks.extend(
        maps.flat_map(Node::pairs)
            .filter_map(|pair| blank(&pair.value, text)),
    );

    // A comment beside a value often holds an earlier one.
    if blanks.len() > before {
        blanks.extend(comments(node, text).into_iter().map(|span| Blank {
            span,
            replacement: "",
        }));
    }
}

fn blank(node: &Node, text: &str) -> Option<Blank> {
    let value = node.value();
    if value.is_null() || value == "" {
        return None;
    }
    // A block scalar's span begins after its `|` line.
    let head = text[..node.origin.start]
        .trim_end()
        .trim_end_matches(['-', '+']);
    let start = if head.ends_with(['|', '>']) {
        head.len() - 1
    } else {
        node.origin.start
    };
    Some(Blank {
        span: start..node.origin.end,
        replacement: "\"\"",
    })
}

/// The comments from a node's first line to its last.
fn comments(node: &Node, text: &str) -> Vec<Range<usize>> {
    let line_end = |from: usize| {
        text[from..]
            .find(['\r', '\n'])
            .map_or(text.len(), |length| from + length)
    };
    let mut written = Vec::new();
    scalars(node, &mut written);
    written.push(line_end(node.span.end)..text.len());

    let mut found = Vec::new();
    let mut from = node.span.start;
    for scalar in written {
        while let Some(offset) = text.get(from..scalar.start).and_then(|gap| gap.find('#')) {
            let start = from + offset;
            from = line_end(start);
            found.push(start..from);
        }
        from = from.max(scalar.end);
    }
    found
}

/// Where keys and values are written, in their order.
fn scalars(node: &Node, all: &mut Vec<Range<usize>>) {
    let is_alias = node.span != node.origin;
    if node.depth == 0 || is_alias {
        all.push(node.span.clone());
        return;
    }
    for pair in node.pairs().iter().filter(|pair| !pair.merged) {
        all.push(pair.key_span.clone());
        scalars(&pair.value, all);
    }
    for item in node.items() {
        scalars(item, all);
    }
}
