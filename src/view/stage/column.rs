//! A tall group with a heading, which mostly stands for a version.

use super::group::{background, padding};
use super::style::{Pitch, Tint};
use crate::model::SetId;
use crate::view::{Rect, Shape};
use crate::words::stage::{self as words, ColumnTitle, Length};

/// In a narrower column, the count of replicas has a line of its own.
const LEAST_WIDE_WIDTH: i32 = 250;
const WIDE_HEADER_HEIGHT: i32 = 46;
const NARROW_HEADER_HEIGHT: i32 = 62;
const FIRST_BASELINE: i32 = 15;
const LINE_HEIGHT: i32 = 18;
const GAP_BEFORE_SIZE: i32 = 8;
const RIM_RADIUS: i32 = 10;

pub struct Column {
    pub title: ColumnTitle,
    pub version: Option<SetId>,
}

impl Column {
    pub fn header_height(rect: Rect) -> i32 {
        if rect.width < LEAST_WIDE_WIDTH {
            NARROW_HEADER_HEIGHT
        } else {
            WIDE_HEADER_HEIGHT
        }
    }

    pub fn shape(&self, rect: Rect, tint: Tint) -> Shape {
        let padding = padding(rect);
        let left = rect.x + padding;
        let inner = rect.width - 2 * padding;
        let baseline = |line: i32| rect.y + padding + FIRST_BASELINE + line * LINE_HEIGHT;

        let heading = |width| Shape::label("heading", left, baseline(0), &self.heading(width));
        let subheading = |length| {
            let text = words::column_subheading(&self.title, length);
            Shape::label(
                "mono faint",
                left,
                baseline(1),
                &Pitch::MONO.fit(&text, inner),
            )
        };
        let size = words::column_size(&self.title);

        let mut shapes = vec![background(rect), rim(rect)];
        if rect.width < LEAST_WIDE_WIDTH {
            shapes.push(heading(inner));
            shapes.push(subheading(Length::Short));
            shapes.push(Shape::label("strong", left, baseline(2), &size));
        } else {
            shapes.push(heading(
                inner - Pitch::STRONG.width_of(&size) - GAP_BEFORE_SIZE,
            ));
            shapes.push(subheading(Length::Full));
            shapes.push(Shape::label("strong end", left + inner, baseline(0), &size));
        }
        Shape::group(&format!("column {}", tint.class()), shapes)
    }

    fn heading(&self, width: i32) -> String {
        let full = words::column_heading(&self.title, Length::Full);
        if full.chars().count() <= Pitch::HEADING.characters_in(width) {
            return full;
        }
        Pitch::HEADING.fit(&words::column_heading(&self.title, Length::Short), width)
    }
}

/// The coloured top edge, a pixel inside the box.
fn rim(rect: Rect) -> Shape {
    let r = RIM_RADIUS;
    let left = rect.x + 1;
    let bottom = rect.y + 1 + r;
    let straight = rect.width - 2 * (r + 1);
    Shape::path(
        "rim",
        &format!("M{left} {bottom}q0-{r} {r}-{r}h{straight}q{r} 0 {r} {r}"),
    )
}
