//! Columns as Go's tabwriter makes them: a column spans the adjacent lines that have a tab after that cell.

pub fn align(text: &str, padding: usize) -> String {
    let rows: Vec<Vec<&str>> = text
        .lines()
        .map(|line| line.split('\t').collect())
        .collect();
    let mut aligned = String::with_capacity(text.len() * 2);
    // For each column of the current line: its width, and the line at which its block ends.
    let mut blocks: Vec<(usize, usize)> = Vec::new();
    for (line, cells) in rows.iter().enumerate() {
        blocks.retain(|(_, end)| *end > line);
        for (column, cell) in cells.iter().enumerate() {
            aligned += cell;
            if column + 1 == cells.len() {
                break;
            } else if blocks.len() == column {
                let block = || rows[line..].iter().take_while(|row| row.len() > column + 1);
                let widest = block()
                    .map(|row| row[column].chars().count())
                    .max()
                    .unwrap_or(0);
                blocks.push((
                    (widest + padding).max(if padding > 2 { 6 } else { 0 }),
                    line + block().count(),
                ));
            }
            aligned.extend(std::iter::repeat_n(
                ' ',
                blocks[column].0 - cell.chars().count(),
            ));
        }
        aligned.push('\n');
    }
    aligned
}
