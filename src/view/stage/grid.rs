//! Fitting a number of equal cells into an area.

use crate::view::Rect;

#[derive(Clone, Copy)]
pub struct Grid {
    first: Rect,
    gap: i32,
    columns: usize,
}

impl Grid {
    /// The largest cells of about the given proportions, up to `largest` as width and height.
    pub fn fit(area: Rect, count: usize, largest: (i32, i32), widest_gap: i32) -> Self {
        let count = count.max(1) as i32;
        let with_columns = |columns: i32| {
            let rows = (count + columns - 1) / columns;
            let gap = (area.width / columns).min(area.height / rows * 3 / 2) / 9;
            let gap = gap.clamp(i32::from(area.width / columns > 3), widest_gap);
            let (width, height) = (
                ((area.width + gap) / columns - gap).min(largest.0),
                ((area.height + gap) / rows - gap).min(largest.1),
            );
            // A cell may be somewhat squatter or slimmer than the ideal, but no more.
            let first = Rect::new(
                area.x,
                area.y,
                width.min(height * largest.0 * 3 / (largest.1 * 2)),
                height.min(width * largest.1 * 9 / (largest.0 * 8)),
            );
            Self {
                first,
                gap,
                columns: columns as usize,
            }
        };
        let worth =
            |grid: &Self| (grid.first.width * largest.1).min(grid.first.height * largest.0 * 5 / 4);
        let best =
            (2..=count.min(area.width))
                .map(with_columns)
                .fold(with_columns(1), |best, grid| {
                    if worth(&grid) >= worth(&best) {
                        grid
                    } else {
                        best
                    }
                });
        // Cells that nearly fill the width are stretched to fill it.
        let filling = (area.width + best.gap) / best.columns as i32 - best.gap;
        Self {
            first: Rect {
                width: if filling * 3 <= best.first.width * 4 {
                    filling.max(1)
                } else {
                    best.first.width
                },
                ..best.first
            },
            ..best
        }
    }

    pub fn centred(mut self, area: Rect, count: usize) -> Self {
        self.first.x += (area.width + self.gap
            - self.columns.min(count.max(1)) as i32 * (self.first.width + self.gap))
            / 2;
        let rows = count.div_ceil(self.columns) as i32;
        self.first.y +=
            ((area.height + self.gap - rows * (self.first.height + self.gap)) / 3).clamp(0, 60);
        self
    }

    pub fn cell(&self, index: usize) -> Rect {
        let (column, row) = ((index % self.columns) as i32, (index / self.columns) as i32);
        Rect {
            x: self.first.x + column * (self.first.width + self.gap),
            y: self.first.y + row * (self.first.height + self.gap),
            ..self.first
        }
    }
}
