//! Line diffs: between two revisions, between the running and the next manifest, and as a patch to copy.

use similar::DiffTag;
use similar::algorithms::{Capture, Replace, myers};

/// Longer texts are compared line against line, without looking for insertions, to keep typing quick.
const MOST_LINES_ALIGNED: usize = 3000;

/// How many unchanged lines a patch shows on each side of a change.
const CONTEXT: usize = 3;

/// One line of each side, by index. A side is `None` where the other adds a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub changed: bool,
}

/// Two texts side by side. Every line of each is in exactly one row.
pub fn rows(old: &str, new: &str) -> Vec<Row> {
    let old: Vec<&str> = old.lines().collect();
    let new: Vec<&str> = new.lines().collect();
    if old.len().max(new.len()) > MOST_LINES_ALIGNED {
        line_against_line(&old, &new)
    } else {
        aligned(&old, &new)
    }
}

fn line_against_line(old: &[&str], new: &[&str]) -> Vec<Row> {
    let row = |index: usize| Row {
        old: (index < old.len()).then_some(index),
        new: (index < new.len()).then_some(index),
        changed: old.get(index) != new.get(index),
    };
    (0..old.len().max(new.len())).map(row).collect()
}

fn aligned(old: &[&str], new: &[&str]) -> Vec<Row> {
    let mut edits = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut edits, old, 0..old.len(), new, 0..new.len());

    let mut rows = Vec::new();
    for edit in edits.into_inner().into_ops() {
        let mut old_lines = edit.old_range();
        let mut new_lines = edit.new_range();
        for _ in 0..old_lines.len().max(new_lines.len()) {
            rows.push(Row {
                old: old_lines.next(),
                new: new_lines.next(),
                changed: edit.tag() != DiffTag::Equal,
            });
        }
    }
    rows
}

/// A unified diff, as `patch` and `git apply` take it.
pub fn unified(name: &str, old: &str, new: &str) -> String {
    let old_lines: Vec<&str> = old.lines().collect();
    let new_lines: Vec<&str> = new.lines().collect();
    let rows = rows(old, new);
    let is_shown = |index: usize| {
        let near = &rows[index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1)];
        near.iter().any(|row| row.changed)
    };

    let mut patch = format!("--- a/{name}\n+++ b/{name}\n");
    let indexes: Vec<usize> = (0..rows.len()).filter(|index| is_shown(*index)).collect();
    for run in indexes.chunk_by(|one, next| one + 1 == *next) {
        patch += &hunk(&rows[run[0]..][..run.len()], &old_lines, &new_lines);
    }
    patch
}

fn hunk(rows: &[Row], old_lines: &[&str], new_lines: &[&str]) -> String {
    let range = |side: fn(&Row) -> Option<usize>| {
        let start = rows.iter().find_map(side).map_or(0, |index| index + 1);
        format!("{start},{}", rows.iter().filter_map(side).count())
    };
    let mut text = format!(
        "@@ -{} +{} @@\n",
        range(|row| row.old),
        range(|row| row.new)
    );

    for block in rows.chunk_by(|one, next| one.changed == next.changed) {
        let is_changed = block[0].changed;
        let sign = if is_changed { "-" } else { " " };
        for index in block.iter().filter_map(|row| row.old) {
            text.extend([sign, old_lines[index], "\n"]);
        }
        if is_changed {
            for index in block.iter().filter_map(|row| row.new) {
                text.extend(["+", new_lines[index], "\n"]);
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_lists_removed_lines_before_added_ones() {
        assert_eq!(
            unified("x", "a\nb\nc\nd\n", "a\nB\nC\nd\ne\n"),
            "--- a/x\n+++ b/x\n@@ -1,4 +1,5 @@\n a\n-b\n-c\n+B\n+C\n d\n+e\n"
        );
    }
}
