//! Columns as Go's tabwriter makes them: a column spans the adjacent lines that have a tab after that cell.

/// One column, as far down as it goes without a break.
struct Block {
    width: usize,
    /// The first line that is not part of it.
    end: usize,
}

/// Replaces tabs with spaces. kubectl's tables have a `padding` of 3, and its descriptions one of 2.
pub fn align(text: &str, padding: usize) -> String {
    let narrowest = if padding > 2 { 6 } else { 0 };
    let rows: Vec<Vec<&str>> = text
        .lines()
        .map(|line| line.split('\t').collect())
        .collect();

    let mut aligned = String::with_capacity(text.len() * 2);
    let mut blocks: Vec<Block> = Vec::new();
    for (line, cells) in rows.iter().enumerate() {
        blocks.retain(|block| block.end > line);
        let Some((last, padded)) = cells.split_last() else {
            continue;
        };

        for (column, cell) in padded.iter().enumerate() {
            if blocks.len() == column {
                let spanned = rows[line..].iter().take_while(|row| row.len() > column + 1);
                let widest = spanned.clone().map(|row| row[column].chars().count()).max();
                blocks.push(Block {
                    width: narrowest.max(widest.unwrap_or(0) + padding),
                    end: line + spanned.count(),
                });
            }
            let spaces = blocks[column].width - cell.chars().count();
            aligned += cell;
            aligned.extend(std::iter::repeat_n(' ', spaces));
        }
        aligned += last;
        aligned.push('\n');
    }
    aligned
}

#[cfg(test)]
mod tests {
    use super::align;

    #[test]
    fn a_line_without_a_tab_ends_a_column() {
        let text = "a:\t1\nlong:\t2\nbreak\nb:\t3\n";
        assert_eq!(align(text, 2), "a:     1\nlong:  2\nbreak\nb:  3\n");
    }

    #[test]
    fn a_table_has_no_column_narrower_than_six() {
        assert_eq!(align("N\tR\n", 3), "N     R\n");
    }
}
