//! What the editor's keys do to a text. Offsets are in bytes.

use std::ops::Range;

const INDENT: &str = "  ";

#[derive(Debug, PartialEq)]
pub struct Typed {
    pub text: String,
    pub selection: Range<usize>,
}

#[derive(Clone, Copy)]
pub enum Direction {
    In,
    Out,
}

/// Browsers count in UTF-16 units.
pub fn byte_offset(text: &str, utf16: u32) -> usize {
    let mut starts = text
        .char_indices()
        .flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()));
    starts.nth(utf16 as usize).unwrap_or(text.len())
}

pub fn utf16_offset(text: &str, bytes: usize) -> u32 {
    text[..bytes].encode_utf16().count() as u32
}

/// The part of `after` that `before` does not have. It is empty where text was only removed.
pub fn changed_range(before: &str, after: &str) -> Range<usize> {
    let start = shared_bytes(before.chars(), after.chars());
    let tail = shared_bytes(before[start..].chars().rev(), after[start..].chars().rev());
    start..after.len() - tail
}

fn shared_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other)
        .take_while(|(a, b)| a == b)
        .map(|(c, _)| c.len_utf8())
        .sum()
}

/// The text after an undo, with the caret at the end of what it brought back.
pub fn restored(before: &str, after: &str) -> Typed {
    let caret = changed_range(before, after).end;
    Typed {
        text: after.to_owned(),
        selection: caret..caret,
    }
}

impl Typed {
    fn line_start(&self) -> usize {
        self.text[..self.selection.start]
            .rfind('\n')
            .map_or(0, |at| at + 1)
    }

    /// Moves the selected lines one level.
    pub fn indented(&self, direction: Direction) -> Self {
        let Self { text, selection } = self;
        let from = self.line_start();
        let to = text[selection.end..]
            .find('\n')
            .map_or(text.len(), |at| selection.end + at);

        let shift = |line: &str| match direction {
            Direction::In => format!("{INDENT}{line}"),
            Direction::Out => line
                .strip_prefix(INDENT)
                .or(line.strip_prefix(' '))
                .unwrap_or(line)
                .to_owned(),
        };
        let moved = text[from..to]
            .split('\n')
            .map(shift)
            .collect::<Vec<_>>()
            .join("\n");

        let caret = (selection.end + moved.len())
            .saturating_sub(to - from)
            .max(from);
        Self {
            text: [&text[..from], &moved, &text[to..]].concat(),
            selection: if selection.is_empty() {
                caret..caret
            } else {
                from..caret
            },
        }
    }

    /// A new line that starts under the text above it, and further in after a key that opens a block.
    pub fn with_new_line(&self) -> Self {
        let Self { text, selection } = self;
        let line = &text[self.line_start()..selection.start];
        let mut depth = line.len() - line.trim_start_matches(' ').trim_start_matches("- ").len();
        if line.trim_end().ends_with(':') {
            depth += INDENT.len();
        }

        let caret = selection.start + 1 + depth;
        Self {
            text: format!(
                "{}\n{}{}",
                &text[..selection.start],
                " ".repeat(depth),
                &text[selection.end..]
            ),
            selection: caret..caret,
        }
    }
}
