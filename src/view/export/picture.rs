//! One step as a picture: a title, the stage, and the step's sentence below it.

use super::{INNER_WIDTH, MARGIN, TITLE_BASELINE, WIDTH, document, heading};
use crate::model::text::clipped;
use crate::view::stage::{Card, Frame, Grouping, Scene};
use crate::view::{Moment, Shape};
use crate::words::{narration, stage as words};

const FRAME: Frame = Frame {
    width: INNER_WIDTH,
    height: 310,
    grouping: Grouping::Natural,
    shows_requests: true,
};
const STAGE_TOP: i32 = 44;
const SENTENCE_BASELINE: i32 = STAGE_TOP + FRAME.height + 36;
const DETAIL_BASELINE: i32 = SENTENCE_BASELINE + 21;
const DETAIL_LINE_HEIGHT: i32 = 17;
const DETAIL_LINES: i32 = 3;
pub const HEIGHT: i32 = DETAIL_BASELINE + DETAIL_LINES * DETAIL_LINE_HEIGHT - 2;

// In characters.
const LONGEST_CAPTION: usize = 60;
const LONGEST_SENTENCE: usize = 80;
const LONGEST_DETAIL_LINE: usize = 112;

/// Where the dots stand on their wires.
const PHASE: f64 = 0.15;

/// An SVG file of one step.
pub fn still(moment: &Moment) -> String {
    let picture = picture(moment, &scene(moment), |_| None);
    document(&moment.story, HEIGHT, [picture])
}

pub fn scene(moment: &Moment) -> Scene {
    Scene::new(&moment.story, &moment.machine.cluster, moment.step, FRAME)
}

/// `motion` may give a card an animation that brings it to its place.
pub fn picture(moment: &Moment, scene: &Scene, motion: impl Fn(&Card) -> Option<Shape>) -> Shape {
    let story = &moment.story;
    let time = story.steps[moment.step].at;

    let mut stage = vec![scene.backdrop.clone(), scene.requests(time, PHASE)];
    for posed in scene.poses(None) {
        let mut card = posed.card.shape(time, posed.pose);
        card.children.extend(motion(posed.card));
        stage.push(card);
    }

    let sentence = narration::sentence(story, moment.step);
    let caption = words::step_caption(story, moment.step, &sentence.actor);
    let caption = clipped(&caption, LONGEST_CAPTION);
    let title = clipped(&sentence.title, LONGEST_SENTENCE);
    let mut shapes = vec![
        Shape::label("title", MARGIN, TITLE_BASELINE, &heading(story)),
        Shape::label("faint end", WIDTH - MARGIN, TITLE_BASELINE - 1, &caption),
        Shape::group("", stage).translated(MARGIN, STAGE_TOP),
        Shape::label("title", MARGIN, SENTENCE_BASELINE, &title),
    ];

    let detail = sentence.detail.replace('`', "");
    for (row, line) in (0..DETAIL_LINES).zip(wrapped(&detail, LONGEST_DETAIL_LINE)) {
        let baseline = DETAIL_BASELINE + row * DETAIL_LINE_HEIGHT;
        shapes.push(Shape::label("", MARGIN, baseline, &line));
    }
    Shape::group("", shapes)
}

/// Breaks text into lines of about `width` characters.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => line.extend([" ", word]),
            _ => lines.push(clipped(word, width)),
        }
    }
    lines
}
