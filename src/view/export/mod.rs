//! Self-contained SVG files, drawn from the same shapes as the stage, and the snippet that embeds a scenario.

mod animation;
mod charts;
mod picture;
mod stylesheet;

pub use animation::animation;
pub use charts::chart;
pub use picture::still;

use super::{Rect, Shape, escaped};
use crate::insight::Story;
use crate::model::text::clipped;
use crate::scenario::Scenario;
use crate::words::{stage as words, verdict};

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
const WIDTH: i32 = 760;
const MARGIN: i32 = 20;
const INNER_WIDTH: i32 = WIDTH - 2 * MARGIN;
const TITLE_BASELINE: i32 = 32;
const LONGEST_HEADING: usize = 50;
const PAPER_RADIUS: i32 = 12;
const CAVEAT_HEIGHT: i32 = 26;
const LONGEST_CAVEAT: usize = 112;

const HATCH_PERIOD: i32 = 10;
const HATCH_STRIPE: i32 = 4;

/// The pattern that `.hatched` refers to. Every drawing of the stage needs it.
pub fn definitions() -> Shape {
    let stripe = Shape::rect("hatch", Rect::new(0, 0, HATCH_STRIPE, HATCH_PERIOD), 0);
    let pattern = Shape::new("pattern", "")
        .set("id", "hatch")
        .number("width", HATCH_PERIOD)
        .number("height", HATCH_PERIOD)
        .set("patternUnits", "userSpaceOnUse")
        .set("patternTransform", "rotate(40)")
        .with(stripe);
    Shape::new("defs", "").with(pattern)
}

/// The HTML that embeds a scenario. `base` is where the playground is served, with its last slash.
/// `attributes` is HTML, with a space before each.
pub fn snippet(scenario: &Scenario, base: &str, attributes: &str) -> String {
    let text = scenario.to_text();
    // A script element can't escape its content, so text that could end one goes in a code block instead.
    let content = if text.contains('<') {
        format!("<pre><code>{}</code></pre>", escaped(&text))
    } else {
        format!("<script type=\"text/yaml\">\n{text}</script>")
    };

    let base = escaped(base);
    let loader = format!("<script type=\"module\" src=\"{base}embed.js\"></script>");
    format!("{loader}\n<rollout-playground{attributes}>\n{content}\n</rollout-playground>\n")
}

fn heading(story: &Story) -> String {
    clipped(&words::export_heading(story), LONGEST_HEADING)
}

/// Why the run has no verdict, to go below the picture. A file is passed on without the page that says so.
fn caveat(story: &Story, top: i32) -> Option<Shape> {
    let text = verdict::none(&story.analysis.no_verdict()?).replace('`', "");
    let baseline = top + CAVEAT_HEIGHT / 3;
    Some(Shape::label(
        "",
        MARGIN,
        baseline,
        &clipped(&text, LONGEST_CAVEAT),
    ))
}

/// A whole file, with the shapes on a sheet of paper.
fn document(story: &Story, height: i32, shapes: impl IntoIterator<Item = Shape>) -> String {
    let caveat = caveat(story, height);
    let height = height + caveat.as_ref().map_or(0, |_| CAVEAT_HEIGHT);
    let head = [
        Shape::new("title", "").with_text(&words::export_heading(story)),
        Shape::new("style", "").with_text(&stylesheet::for_export()),
        definitions(),
        Shape::rect(
            "paper",
            Rect::new(1, 1, WIDTH - 2, height - 2),
            PAPER_RADIUS,
        ),
    ];

    let size = format!(r#"width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}""#);
    let mut svg = format!(r#"<svg xmlns="{NAMESPACE}" class="drawing" {size} role="img">"#);
    // Each is written as it comes, so that a long animation is never in memory as shapes.
    for shape in head.into_iter().chain(shapes).chain(caveat) {
        shape.write(&mut svg);
    }
    svg + "</svg>\n"
}
