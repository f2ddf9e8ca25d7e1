//! A chart as shapes: its bands and lines through plotters, and its labels.

use super::backend::ShapeBackend;
use super::series::{Bounds, Row};
use super::{BOTTOM, LEFT, Plot, TOP, span};
use crate::model::text::grouped;
use crate::model::time::spoken;
use crate::view::Shape;
use plotters::coord::types::RangedCoordi32;
use plotters::prelude::{BLACK, Cartesian2d, DrawingArea, IntoDrawingArea, PathElement, Polygon};

/// The steps of the vertical scale.
const LEVELS: i32 = 10_000;
const ZIGZAG_STROKES: i32 = 8;
const ZIGZAG_SWING: i32 = 3;

const VALUE_LABEL_GAP: i32 = 7;
const LEAST_VALUE_LABEL_DISTANCE: i32 = 12;
/// From the middle of a small label to its baseline.
const HALF_LABEL_HEIGHT: i32 = 4;
/// A time nearer than this to the right end is not centred, as it would be cut off.
const HALF_TIME_LABEL_WIDTH: i32 = 24;

/// Pixels from the start of the time axis, and a level from 0 to `LEVELS`.
type Point = (i32, i32);
type Layer<'a> = DrawingArea<ShapeBackend<'a>, Cartesian2d<RangedCoordi32, RangedCoordi32>>;

/// A row, and the pixels for which it holds.
struct Stair<'a> {
    left: i32,
    right: i32,
    row: &'a Row,
}

struct Canvas<'a> {
    plot: &'a Plot,
    width: i32,
    height: i32,
    shapes: Vec<Shape>,
}

pub fn draw(plot: &Plot, width: i32, height: i32) -> Shape {
    let stairs = stairs(plot, span(width));
    let mut canvas = Canvas {
        plot,
        width,
        height,
        shapes: Vec::new(),
    };
    canvas.draw_bands(&stairs);
    canvas.draw_bounds(&stairs);
    canvas.draw_waits();
    canvas.label_values();
    canvas.label_times();
    Shape::group("", canvas.shapes)
}

/// Of the rows that fall on one pixel, only the last is kept.
fn stairs(plot: &Plot, span: i32) -> Vec<Stair<'_>> {
    let mut stairs: Vec<Stair> = Vec::new();
    for row in &plot.series.rows {
        let left = plot.axis.x(row.at.saturating_sub(plot.origin), span);
        stairs.pop_if(|last| last.left == left);
        if let Some(last) = stairs.last_mut() {
            last.right = left;
        }
        stairs.push(Stair {
            left,
            right: span,
            row,
        });
    }
    stairs
}

impl Canvas<'_> {
    fn draw_bands(&mut self, stairs: &[Stair]) {
        for (index, band) in self.plot.series.bands.iter().enumerate() {
            let mut points = self.outline(stairs, |row| row.stacked(index + 1));
            let underside = self.outline(stairs, |row| row.stacked(index));
            points.extend(underside.into_iter().rev());
            self.fill(&format!("band {}", band.class), points);
        }
    }

    fn draw_bounds(&mut self, stairs: &[Stair]) {
        if self.last_bounds().is_none() {
            return;
        }
        let floor = self.outline(stairs, |row| row.bounds.unwrap_or_default().floor);
        let ceiling = self.outline(stairs, |row| row.bounds.unwrap_or_default().ceiling);
        self.stroke("bound", floor);
        self.stroke("bound", ceiling);
    }

    /// A zigzag tear through the middle of each squeezed wait.
    fn draw_waits(&mut self) {
        let axis = &self.plot.axis;
        let span = span(self.width);
        for wait in axis.waits() {
            let middle = (axis.x(wait.start, span) + axis.x(wait.end, span)) / 2;
            let corner = |index: i32| {
                let swing = if index % 2 == 0 {
                    -ZIGZAG_SWING
                } else {
                    ZIGZAG_SWING
                };
                (middle + swing, LEVELS * index / ZIGZAG_STROKES)
            };
            self.stroke("squeezed", (0..=ZIGZAG_STROKES).map(corner).collect());
        }
    }

    /// The final floor and ceiling, the top and zero, in that order of precedence, as far as they fit.
    fn label_values(&mut self) {
        let mut values = Vec::new();
        if let Some(bounds) = self.last_bounds() {
            values.extend([bounds.floor, bounds.ceiling]);
        }
        values.extend([self.plot.highest, 0.0]);

        let baseline = self.height - BOTTOM;
        let mut taken: Vec<i32> = Vec::new();
        for value in values {
            let y = baseline - (value / self.plot.highest * f64::from(baseline - TOP)) as i32;
            if taken
                .iter()
                .any(|other| (other - y).abs() < LEAST_VALUE_LABEL_DISTANCE)
            {
                continue;
            }
            taken.push(y);

            let text = grouped(value.round() as u64);
            let right = LEFT - VALUE_LABEL_GAP;
            self.shapes.push(Shape::label(
                "small faint end",
                right,
                y + HALF_LABEL_HEIGHT,
                &text,
            ));
        }
    }

    fn label_times(&mut self) {
        let span = span(self.width);
        let baseline = self.height - HALF_LABEL_HEIGHT;
        for tick in self.plot.axis.ticks(span) {
            let is_at_the_end = tick.x > span - HALF_TIME_LABEL_WIDTH;
            let class = if is_at_the_end {
                "small faint end"
            } else {
                "small faint middle"
            };
            self.shapes.push(Shape::label(
                class,
                LEFT + tick.x,
                baseline,
                &spoken(tick.time),
            ));
        }
    }

    fn last_bounds(&self) -> Option<Bounds> {
        self.plot.series.rows.last()?.bounds
    }

    /// A value over time, from left to right.
    fn outline(&self, stairs: &[Stair], value: impl Fn(&Row) -> f64) -> Vec<Point> {
        let mut points = Vec::new();
        for stair in stairs {
            let level = (value(stair.row) / self.plot.highest * f64::from(LEVELS)) as i32;
            points.extend([(stair.left, level), (stair.right, level)]);
        }
        points
    }

    // Plotters asks for a colour, which the backend does not use.
    fn fill(&mut self, class: &str, points: Vec<Point>) {
        let drawn = self.layer(class).draw(&Polygon::new(points, BLACK));
        debug_assert!(drawn.is_ok(), "the backend cannot fail");
    }

    fn stroke(&mut self, class: &str, points: Vec<Point>) {
        let drawn = self.layer(class).draw(&PathElement::new(points, BLACK));
        debug_assert!(drawn.is_ok(), "the backend cannot fail");
    }

    /// The plotted area, on which everything gets one class.
    fn layer<'a>(&'a mut self, class: &'a str) -> Layer<'a> {
        let span = span(self.width);
        let baseline = (self.height - BOTTOM).max(TOP + 1);
        let pixels = (LEFT..LEFT + span, baseline..TOP);
        let backend = ShapeBackend {
            width: self.width.max(1) as u32,
            height: self.height.max(1) as u32,
            class,
            shapes: &mut self.shapes,
        };
        backend
            .into_drawing_area()
            .apply_coord_spec(Cartesian2d::new(0..span, 0..LEVELS, pixels))
    }
}
