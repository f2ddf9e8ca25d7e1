//! Line diffs: between two revisions, between the running and the next manifest, and as a patch to copy.

use similar::algorithms::{Capture, Replace, myers};

/// One line of each side, by index. A side is `None` where the other adds a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub changed: bool,
}

/// Past this many differing lines, the middle is shown as replaced whole, to keep typing quick.
const MOST_COMPARED: usize = 3000;

pub fn rows(old: &str, new: &str) -> Vec<Row> {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let mut ops = Replace::new(Capture::new());
    if old.len().max(new.len()) > MOST_COMPARED {
        let row = |at: usize| Row {
            old: old.get(at).map(|_| at),
            new: new.get(at).map(|_| at),
            changed: old.get(at) != new.get(at),
        };
        return (0..old.len().max(new.len())).map(row).collect();
    }
    _ = myers::diff(&mut ops, &old, 0..old.len(), &new, 0..new.len());
    let mut rows = Vec::new();
    for op in ops.into_inner().into_ops() {
        let (mut left, mut right, changed) = (
            op.old_range(),
            op.new_range(),
            op.tag() != similar::DiffTag::Equal,
        );
        rows.extend((0..left.len().max(right.len())).map(|_| Row {
            old: left.next(),
            new: right.next(),
            changed,
        }));
    }
    rows
}

/// A unified diff with the whole text as its context.
pub fn unified(name: &str, old: &str, new: &str) -> String {
    let (left, right): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let mut text = format!(
        "--- a/{name}\n+++ b/{name}\n@@ -1,{} +1,{} @@\n",
        left.len(),
        right.len()
    );
    for run in rows(old, new).chunk_by(|a, b| a.changed == b.changed) {
        text.extend(run.iter().filter_map(|row| {
            Some(format!(
                "{}{}\n",
                if row.changed { '-' } else { ' ' },
                left[row.old?]
            ))
        }));
        text.extend(
            run.iter()
                .filter(|row| row.changed)
                .filter_map(|row| Some(format!("+{}\n", right[row.new?]))),
        );
    }
    text
}
