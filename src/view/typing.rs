//! What the editor's keys do to a text. Offsets are in bytes, and selections are a start and an end.

pub fn byte_offset(text: &str, utf16: u32) -> usize {
    let mut starts = text
        .char_indices()
        .flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()));
    starts.nth(utf16 as usize).unwrap_or(text.len())
}

pub fn utf16_offset(text: &str, bytes: usize) -> u32 {
    text.char_indices()
        .take_while(|(at, _)| *at < bytes)
        .map(|(_, c)| c.len_utf16() as u32)
        .sum()
}

/// Where two texts first differ, and what the second has there instead.
pub fn difference<'a>(before: &str, after: &'a str) -> (usize, &'a str) {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs
            .take_while(|(a, b)| a == b)
            .map(|(c, _)| c.len_utf8())
            .sum::<usize>()
    };
    let start = shared(&mut before.chars().zip(after.chars()));
    let tail = shared(
        &mut before[start..]
            .chars()
            .rev()
            .zip(after[start..].chars().rev()),
    );
    (start, &after[start..after.len() - tail])
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Moves the selected lines two spaces in, or out.
pub fn indent(text: &str, [start, end]: [usize; 2], outward: bool) -> (String, [usize; 2]) {
    let from = line_start(text, start);
    let to = text[end..].find('\n').map_or(text.len(), |at| end + at);
    let shift = |line: &str| {
        if outward {
            line.strip_prefix("  ")
                .or(line.strip_prefix(' '))
                .unwrap_or(line)
                .to_owned()
        } else {
            format!("  {line}")
        }
    };
    let moved = text[from..to]
        .split('\n')
        .map(shift)
        .collect::<Vec<_>>()
        .join("\n");
    let caret = (end + moved.len()).saturating_sub(to - from).max(from);
    (
        [&text[..from], &moved, &text[to..]].concat(),
        [if start == end { caret } else { from }, caret],
    )
}

/// A new line that starts under the text above it, and further in after a key that opens a block.
pub fn new_line(text: &str, [start, end]: [usize; 2]) -> (String, [usize; 2]) {
    let line = &text[line_start(text, start)..start];
    let depth = line.len() - line.trim_start_matches(' ').trim_start_matches("- ").len()
        + if line.trim_end().ends_with(':') { 2 } else { 0 };
    (
        format!("{}\n{}{}", &text[..start], " ".repeat(depth), &text[end..]),
        [start + 1 + depth; 2],
    )
}
