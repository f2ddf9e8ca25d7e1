//! A small group in a grid, which stands for an ordinal or a node.

use super::grid::Size;
use super::group::{background, padding};
use super::style::{Pitch, Tint};
use crate::model::NodeId;
use crate::view::{Rect, Shape};
use crate::words::stage::{self as words, CellTitle};

/// The least room for a full header, meters and a claim.
const ROOMY: Size = Size::new(72, 96);
/// The least room for any heading.
const TITLED: Size = Size::new(44, 46);
/// A narrower header has no room for a note beside its heading.
const LEAST_NOTED_WIDTH: i32 = 111;

const HEADING_HEIGHT: i32 = 22;
const SMALL_HEADING_HEIGHT: i32 = 15;
const HEADING_BASELINE: i32 = 11;
const METER_ROW_HEIGHT: i32 = 15;
const METER_HEIGHT: i32 = 7;
const METER_LABEL_GAP: i32 = 8;
/// A meter's label gives way before its bar gets this short.
const SHORTEST_METER: i32 = 24;
const CLAIM_HEIGHT: i32 = 20;
const CLAIM_ICON_HEIGHT: i32 = 13;
const CLAIM_ICON_ADVANCE: i32 = 15;

pub struct Cell {
    pub place: Place,
    pub title: CellTitle,
    pub meters: Vec<Meter>,
    /// The name of an ordinal's PersistentVolumeClaim.
    pub claim: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Place {
    /// An ordinal, counted from the StatefulSet's first.
    Slot(u32),
    Node(NodeId),
    Unscheduled,
}

/// How much of a node's resource is requested.
pub struct Meter {
    pub label: String,
    pub percent: i32,
}

fn is_roomy(rect: Rect) -> bool {
    Size::of(rect).holds(ROOMY)
}

impl Cell {
    /// The height of everything but its cards, when it has room for it all.
    pub fn full_trim_height(&self) -> i32 {
        let roomy = Rect::new(0, 0, ROOMY.width, ROOMY.height);
        self.header_height(roomy) + self.footer_height(roomy)
    }

    pub fn header_height(&self, rect: Rect) -> i32 {
        if is_roomy(rect) {
            HEADING_HEIGHT + METER_ROW_HEIGHT * self.meters.len() as i32
        } else if Size::of(rect).holds(TITLED) {
            SMALL_HEADING_HEIGHT
        } else {
            0
        }
    }

    pub fn footer_height(&self, rect: Rect) -> i32 {
        if is_roomy(rect) && self.claim.is_some() {
            CLAIM_HEIGHT
        } else {
            0
        }
    }

    pub fn shape(&self, rect: Rect, tint: Tint) -> Shape {
        let padding = padding(rect);
        let inner = Rect::new(
            rect.x + padding,
            rect.y + padding,
            rect.width - 2 * padding,
            rect.height - 2 * padding,
        );

        let mut shapes = vec![background(rect)];
        if is_roomy(rect) {
            let note = if inner.width >= LEAST_NOTED_WIDTH {
                words::cell_note(&self.title)
            } else {
                ""
            };
            shapes.extend(self.heading(inner, "strong", note));
            shapes.extend(self.meter_rows(inner));
            if let Some(claim) = &self.claim {
                shapes.extend(claim_row(claim, inner));
            }
        } else if Size::of(rect).holds(TITLED) {
            shapes.extend(self.heading(inner, "small faint", ""));
        }

        let cell = Shape::group(&format!("cell {}", tint.class()), shapes);
        match self.place {
            Place::Node(node) if is_roomy(rect) => cell
                .set("data-node", &node.0.to_string())
                .button(&words::node_label(&self.title)),
            _ => cell,
        }
    }

    fn heading(&self, inner: Rect, class: &str, note: &str) -> [Shape; 2] {
        let baseline = inner.y + HEADING_BASELINE;
        let width = inner.width - Pitch::SMALL.width_of(note);
        let heading = Pitch::PLAIN.fit(&words::cell_heading(&self.title), width);
        [
            Shape::label(class, inner.x, baseline, &heading),
            Shape::label("small note end", inner.right(), baseline, note),
        ]
    }

    fn meter_rows(&self, inner: Rect) -> Vec<Shape> {
        let widths = self
            .meters
            .iter()
            .map(|meter| Pitch::SMALL.width_of(&meter.label));
        let labels_width = widths.max().unwrap_or(0) + METER_LABEL_GAP;
        let has_labels = inner.width - labels_width > SHORTEST_METER;
        let indent = if has_labels { labels_width } else { 0 };

        let mut shapes = Vec::new();
        let mut top = inner.y + HEADING_HEIGHT - 1;
        for meter in &self.meters {
            let label = if has_labels { meter.label.as_str() } else { "" };
            let track = Rect::new(inner.x + indent, top, inner.width - indent, METER_HEIGHT);
            let filled_width = track.width * meter.percent.min(100) / 100;
            let filled = Rect::new(track.x, top, filled_width, METER_HEIGHT);
            let class = if meter.percent >= 100 {
                "meter full"
            } else {
                "meter"
            };

            shapes.push(Shape::label("small faint", inner.x, track.bottom(), label));
            shapes.push(Shape::rect("track", track, METER_HEIGHT / 2));
            shapes.push(Shape::rect(class, filled, METER_HEIGHT / 2));
            top += METER_ROW_HEIGHT;
        }
        shapes
    }
}

/// A drum, and the claim's name beside it.
fn claim_row(claim: &str, inner: Rect) -> [Shape; 2] {
    const DRUM: &str = "a5 2 0 1 0 10 0a5 2 0 1 0-10 0v8a5 2 0 0 0 10 0v-8";

    let top = inner.bottom() - CLAIM_ICON_HEIGHT;
    let name = Pitch::SMALL_MONO.fit(claim, inner.width - CLAIM_ICON_ADVANCE);
    [
        Shape::path(
            "icon faint-line",
            &format!("M{} {}{DRUM}", inner.x, top + 2),
        ),
        Shape::label(
            "mono small faint",
            inner.x + CLAIM_ICON_ADVANCE,
            top + 10,
            &name,
        ),
    ]
}
