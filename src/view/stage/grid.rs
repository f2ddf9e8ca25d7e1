//! Fitting a number of equal cells into an area.

use crate::view::Rect;

/// A centred grid stays near the top of a tall area.
const MOST_TOP_MARGIN: i32 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    pub fn of(rect: Rect) -> Self {
        Self::new(rect.width, rect.height)
    }

    /// Whether it is at least as large both ways.
    pub fn holds(self, other: Self) -> bool {
        self.width >= other.width && self.height >= other.height
    }
}

/// Cells in rows, filled from the top left.
#[derive(Clone, Copy)]
pub struct Grid {
    first: Rect,
    gap: i32,
    columns: i32,
}

impl Grid {
    /// The largest cells that have about the proportions of `ideal`, and are no larger than it.
    pub fn fit(area: Rect, count: usize, ideal: Size, widest_gap: i32) -> Self {
        let count = count.max(1) as i32;

        // Of grids that are as good, the last has the fewest rows.
        let mut best = Self::with_columns(1, area, count, ideal, widest_gap);
        for columns in 2..=count.min(area.width) {
            let grid = Self::with_columns(columns, area, count, ideal, widest_gap);
            if grid.score(ideal) >= best.score(ideal) {
                best = grid;
            }
        }

        // Cells that fill three quarters of the width are stretched to fill it.
        let filling = (area.width + best.gap) / best.columns - best.gap;
        if filling * 3 <= best.first.width * 4 {
            best.first.width = filling.max(1);
        }
        best
    }

    fn with_columns(columns: i32, area: Rect, count: i32, ideal: Size, widest_gap: i32) -> Self {
        let rows = (count + columns - 1) / columns;

        // A gap is a ninth of a cell. Cells of three pixels or less have none.
        let column_width = area.width / columns;
        let row_height = area.height / rows;
        let narrowest_gap = if column_width > 3 { 1 } else { 0 };
        let gap = (column_width.min(row_height * 3 / 2) / 9).clamp(narrowest_gap, widest_gap);

        let width = ((area.width + gap) / columns - gap).min(ideal.width);
        let height = ((area.height + gap) / rows - gap).min(ideal.height);

        // Against the ideal proportions, a cell may be a half wider, or an eighth taller.
        let widest = height * ideal.width * 3 / (ideal.height * 2);
        let tallest = width * ideal.height * 9 / (ideal.width * 8);
        let first = Rect::new(area.x, area.y, width.min(widest), height.min(tallest));
        Self {
            first,
            gap,
            columns,
        }
    }

    /// Grows with whichever side of a cell is further from the ideal. A lack of height is forgiven a little.
    fn score(&self, ideal: Size) -> i32 {
        let by_width = self.first.width * ideal.height;
        let by_height = self.first.height * ideal.width * 5 / 4;
        by_width.min(by_height)
    }

    /// Moves `count` cells to the middle of the area across, and a third of the way down.
    pub fn centred(mut self, area: Rect, count: usize) -> Self {
        let columns = self.columns.min(count.max(1) as i32);
        let rows = count.div_ceil(self.columns as usize) as i32;
        let spare_width = area.width + self.gap - columns * (self.first.width + self.gap);
        let spare_height = area.height + self.gap - rows * (self.first.height + self.gap);

        self.first.x += spare_width / 2;
        self.first.y += (spare_height / 3).clamp(0, MOST_TOP_MARGIN);
        self
    }

    pub fn cell(&self, index: usize) -> Rect {
        let column = index as i32 % self.columns;
        let row = index as i32 / self.columns;
        Rect {
            x: self.first.x + column * (self.first.width + self.gap),
            y: self.first.y + row * (self.first.height + self.gap),
            ..self.first
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDEAL: Size = Size::new(132, 80);

    #[test]
    fn four_cells_in_room_for_exactly_four_are_ideal() {
        let grid = Grid::fit(Rect::new(0, 0, 272, 168), 4, IDEAL, 8);
        assert_eq!(grid.cell(3), Rect::new(140, 88, 132, 80));
    }

    #[test]
    fn the_last_cell_is_inside_the_area() {
        let area = Rect::new(10, 20, 300, 200);
        for count in [1, 2, 7, 50, 400, 5000] {
            let last = Grid::fit(area, count, IDEAL, 8).cell(count - 1);
            assert!(
                area.contains(last.right() - 1, last.bottom() - 1),
                "{count}"
            );
        }
    }
}
