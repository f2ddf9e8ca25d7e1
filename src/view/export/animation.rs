//! A whole run as a loop of pictures. SMIL plays it, so it needs no script.

use super::document;
use super::picture::{self, HEIGHT};
use crate::insight::Story;
use crate::model::Millis;
use crate::model::time::decimal_seconds;
use crate::view::stage::{Card, Scene};
use crate::view::{Moment, Rect, Shape};
use std::rc::Rc;

/// A longer run is shown by an even sample of its steps.
const MOST_FRAMES: usize = 80;
const FRAME_DURATION: Millis = 1600;
const SLIDE_DURATION: Millis = 700;

/// An SVG file that plays the run over and over.
pub fn animation(story: &Rc<Story>) -> String {
    let film = Film {
        frames: story.steps.len().min(MOST_FRAMES),
    };

    let mut previous: Option<Shot> = None;
    let pictures = (0..film.frames).map(|frame| {
        let step = frame * (story.steps.len() - 1) / (film.frames - 1).max(1);
        let near = previous.as_ref().map(|shot| &shot.moment.machine);
        let moment = Moment::at(story.clone(), step, near);
        let shot = Shot {
            scene: picture::scene(&moment),
            moment,
        };

        let picture = film.picture(frame, &shot, previous.as_ref());
        previous = Some(shot);
        picture
    });
    document(story, HEIGHT, pictures)
}

/// What one frame shows.
struct Shot {
    moment: Rc<Moment>,
    scene: Scene,
}

/// The timing of the loop.
struct Film {
    frames: usize,
}

impl Film {
    fn picture(&self, frame: usize, shot: &Shot, previous: Option<&Shot>) -> Shape {
        let starts = shot
            .scene
            .poses(previous.map(|previous| (&previous.scene, 0.0)));
        let slide = |card: &Card| {
            let start = starts.iter().find(|start| start.card.pod == card.pod)?;
            (start.pose.rect != card.rect).then(|| self.slide(frame, start.pose.rect, card.rect))
        };

        // A viewer that plays no animation shows one frame from the thick of the rollout.
        let display = if frame == self.frames / 3 {
            "inline"
        } else {
            "none"
        };
        picture::picture(&shot.moment, &shot.scene, slide)
            .set("display", display)
            .with(self.reveal(frame))
    }

    /// Shows its parent during one frame only.
    fn reveal(&self, frame: usize) -> Shape {
        let start = Self::start(frame);
        let end = if frame + 1 == self.frames {
            self.duration()
        } else {
            start + FRAME_DURATION
        };
        let key_times = format!("0;{};{}", self.key_time(start), self.key_time(end));
        self.looping("animate", "display")
            .set("calcMode", "discrete")
            .set("values", "none;inline;none")
            .set("keyTimes", &key_times)
    }

    /// Moves its parent as a frame begins.
    fn slide(&self, frame: usize, from: Rect, to: Rect) -> Shape {
        let from = format!("{} {}", from.x, from.y);
        let to = format!("{} {}", to.x, to.y);
        let start = self.key_time(Self::start(frame));
        let end = self.key_time(Self::start(frame) + SLIDE_DURATION);
        self.looping("animateTransform", "transform")
            .set("type", "translate")
            .set("values", &format!("{from};{from};{to};{to}"))
            .set("keyTimes", &format!("0;{start};{end};1"))
    }

    fn looping(&self, tag: &'static str, attribute: &str) -> Shape {
        Shape::new(tag, "")
            .set("attributeName", attribute)
            .set("dur", &format!("{}s", decimal_seconds(self.duration())))
            .set("repeatCount", "indefinite")
    }

    fn start(frame: usize) -> Millis {
        frame as Millis * FRAME_DURATION
    }

    /// The last frame stays for twice as long.
    fn duration(&self) -> Millis {
        Self::start(self.frames + 1)
    }

    /// A time as a fraction of the loop, to five places.
    fn key_time(&self, time: Millis) -> String {
        let duration = self.duration();
        format!(
            "{}.{:05}",
            time / duration,
            time % duration * 100_000 / duration
        )
    }
}
