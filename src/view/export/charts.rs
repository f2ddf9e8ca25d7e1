//! The charts of pods and of requests, one above the other.

use super::{INNER_WIDTH, MARGIN, TITLE_BASELINE, document, heading};
use crate::insight::Story;
use crate::view::chart::{LEFT, LegendEntry, Plot, Subject};
use crate::view::stage::Pitch;
use crate::view::{Rect, Shape};
use crate::words::stage as words;

/// A panel is a title, a legend and a plot.
const PANEL_HEIGHT: i32 = 210;
const LEGEND_TOP: i32 = 44;
const PLOT_TOP: i32 = 58;
const PLOT_HEIGHT: i32 = 150;
const HEIGHT: i32 = 2 * PANEL_HEIGHT + 12;

const SWATCH_SIZE: i32 = 9;
const SWATCH_ADVANCE: i32 = SWATCH_SIZE + 4;
const LEGEND_GAP: i32 = 17;

/// An SVG file of both charts.
pub fn chart(story: &Story) -> String {
    let mut shapes = panel(story, Subject::Pods, 0);
    shapes.extend(panel(story, Subject::Requests, PANEL_HEIGHT));
    document(story, HEIGHT, shapes)
}

fn panel(story: &Story, subject: Subject, top: i32) -> Vec<Shape> {
    let plot = Plot::of(story, subject);
    let title = match subject {
        Subject::Pods => words::pods_chart_title(&heading(story)),
        Subject::Requests => words::requests_chart_title(&heading(story)),
    };

    let mut shapes = vec![Shape::label("title", MARGIN, top + TITLE_BASELINE, &title)];
    shapes.extend(legend(&plot.legend(), top + LEGEND_TOP));
    shapes.push(
        plot.draw(INNER_WIDTH, PLOT_HEIGHT)
            .translated(MARGIN, top + PLOT_TOP),
    );
    shapes
}

fn legend(entries: &[LegendEntry], top: i32) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let mut left = MARGIN + LEFT;
    for LegendEntry { class, label } in entries {
        let square = Rect::new(left, top, SWATCH_SIZE, SWATCH_SIZE);
        let swatch = Shape::rect(&format!("band {class}"), square, 2);
        let text = Shape::label("small faint", left + SWATCH_ADVANCE, square.bottom(), label);
        shapes.push(Shape::group("", vec![swatch, text]));
        left += SWATCH_ADVANCE + Pitch::SMALL.width_of(label) + LEGEND_GAP;
    }
    shapes
}
