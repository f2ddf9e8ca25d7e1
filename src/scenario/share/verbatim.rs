//! Whether YAML can be shared as it is written: its text must say nothing that its values don't.

use super::stand_ins::StandIns;
use crate::api::json::plain;
use crate::yaml::{Node, Pair};
use std::collections::BTreeMap;
use std::ops::Range;

/// The pairs that count: of those with one key, the last.
pub fn effective_pairs(node: &Node) -> impl Iterator<Item = &Pair> {
    let pairs = node.pairs().iter().enumerate();
    let last: BTreeMap<&str, usize> = pairs
        .clone()
        .map(|(index, pair)| (pair.key.as_str(), index))
        .collect();
    pairs
        .filter(move |(index, pair)| last[pair.key.as_str()] == *index)
        .map(|(_, pair)| pair)
}

/// Whether only punctuation and published comments stand between a document's scalars. An anchor, a tag or a
/// repeated key is neither.
pub fn says_no_more(
    stand_ins: &mut StandIns,
    text: &str,
    document: Range<usize>,
    root: &Node,
) -> bool {
    let mut scalars = Vec::new();
    collect_scalars(text, root, &mut scalars);
    scalars.push(document.end..document.end);

    // Every gap is looked at, so that a learning table meets every comment.
    let mut is_bare_so_far = true;
    let mut from = document.start;
    for span in scalars {
        is_bare_so_far &= is_bare(stand_ins, text.get(from..span.start).unwrap_or_default());
        from = from.max(span.end);
    }
    is_bare_so_far
}

/// Whether text holds only punctuation and published comments.
pub fn is_bare(stand_ins: &mut StandIns, gap: &str) -> bool {
    let mut is_bare_so_far = true;
    for line in gap.lines() {
        let (marks, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        is_bare_so_far &= marks
            .chars()
            .all(|c| c.is_whitespace() || "-:,[]{}|>+".contains(c));
        is_bare_so_far &= comment.is_empty() || stand_ins.is_published(comment.trim_end());
    }
    is_bare_so_far
}

fn collect_scalars(text: &str, node: &Node, spans: &mut Vec<Range<usize>>) {
    // A span that ran on over a comment is left to be read as a gap.
    let holds_only = |span: &Range<usize>, value: &str| {
        text.get(span.clone())
            .is_some_and(|written| written.matches('#').count() <= value.matches('#').count())
    };
    let is_alias = node.span != node.origin;
    if is_alias {
        return;
    }

    if node.depth == 0 && holds_only(&node.span, &plain(&node.value())) {
        spans.push(node.span.clone());
    }
    for pair in effective_pairs(node).filter(|pair| !pair.merged) {
        if holds_only(&pair.key_span, &pair.key) {
            spans.push(pair.key_span.clone());
        }
        collect_scalars(text, &pair.value, spans);
    }
    for item in node.items() {
        collect_scalars(text, item, spans);
    }
}
