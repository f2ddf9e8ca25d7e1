//! What is drawn on a card. The smaller it is, the less it shows.

use super::grid::Size;
use super::style::{ICON_SIZE, Pitch};
use crate::insight::PodState;
use crate::model::Millis;
use crate::view::{Rect, Shape};
use std::ops::Range;

// The least room for each amount of detail.
const FULL: Size = Size::new(84, 40);
const STACKED: Size = Size::new(58, 44);
const NAMED: Size = Size::new(42, 30);
const ICON_ONLY: Size = Size::new(ICON_SIZE + 1, ICON_SIZE + 1);
const BADGED: Size = Size::new(NAMED.width, FULL.height);
const LEAST_HATCHED_WIDTH: i32 = 20;
const LEAST_WIDE_PADDED_WIDTH: i32 = 104;

const LARGEST_RADIUS: i32 = 8;
/// From the icon's left to the start of the word beside it.
const ICON_ADVANCE: i32 = ICON_SIZE + 3;
/// What the image's tag leaves for the name.
const LEAST_NAME_WIDTH: i32 = 42;
/// As long as a generated name's suffix.
const LEAST_NAME_LENGTH: usize = 5;
const PROGRESS_HEIGHT: i32 = 4;
const BADGE_HEIGHT: i32 = 14;
const BADGE_PADDING: i32 = 5;

pub struct Face<'a> {
    pub size: Size,
    pub state: PodState,
    pub name: String,
    pub tag: &'a str,
    pub status: String,
    pub badge: Option<String>,
    pub countdown: Option<Range<Millis>>,
    pub time: Millis,
}

impl Face<'_> {
    /// In characters.
    pub fn room_for_status(size: Size) -> usize {
        Pitch::BOLD.characters_in(size.width - 2 * ICON_ADVANCE)
    }

    pub fn shows_name(&self) -> bool {
        self.size.holds(NAMED)
    }

    /// With the card's top left as their origin.
    pub fn shapes(&self) -> Vec<Shape> {
        let Size { width, height } = self.size;
        let body = Rect::new(0, 0, width, height);
        let mut shapes = vec![Shape::rect("body", body, self.radius())];
        if self.state == PodState::Terminating && width >= LEAST_HATCHED_WIDTH {
            shapes.push(Shape::rect("hatched", body, self.radius()));
        }

        let middle = height / 2;
        if self.size.holds(FULL) {
            shapes.extend(self.two_rows());
            shapes.extend(self.progress());
        } else if self.size.holds(STACKED) {
            shapes.push(self.centred_name(middle - 11));
            shapes.push(self.centred_icon(middle - 7));
            shapes.push(self.centred_status(middle + 17));
        } else if self.size.holds(NAMED) {
            shapes.push(self.centred_name(middle - 3));
            shapes.push(self.centred_icon(middle));
        } else if self.size.holds(ICON_ONLY) {
            shapes.push(self.centred_icon(middle - ICON_SIZE / 2));
        }

        if let Some(text) = &self.badge
            && self.size.holds(BADGED)
        {
            shapes.extend(self.corner_badge(text));
        }
        shapes
    }

    fn radius(&self) -> i32 {
        LARGEST_RADIUS.min(self.size.width / 5)
    }

    /// The name and the tag, above the icon and the status.
    fn two_rows(&self) -> [Shape; 4] {
        let Size { width, height } = self.size;
        let padding = if width >= LEAST_WIDE_PADDED_WIDTH {
            10
        } else {
            6
        };
        let inner = width - 2 * padding;
        let upper_baseline = height * 2 / 7 + 5;
        let lower_baseline = height * 2 / 3 + 4;

        let tag = Pitch::SMALL.fit(self.tag, inner - LEAST_NAME_WIDTH);
        let name_width = inner - Pitch::SMALL.width_of(&tag) - 2;
        let name = ending(&self.name, Pitch::MONO.characters_in(name_width));

        let status_left = padding + ICON_ADVANCE;
        let is_tight = Pitch::BOLD.width_of(&self.status) > inner - ICON_ADVANCE;
        let status_class = if is_tight { "word small" } else { "word" };
        let status = Pitch::SMALL_WORD.fit(&self.status, width - status_left);

        [
            Shape::label("mono", padding, upper_baseline, &name),
            Shape::label("small end", width - padding, upper_baseline, &tag),
            self.state.icon(padding, lower_baseline - 10),
            Shape::label(status_class, status_left, lower_baseline, &status),
        ]
    }

    fn centred_name(&self, baseline: i32) -> Shape {
        let name = ending(&self.name, Pitch::SMALL.characters_in(self.size.width - 6));
        Shape::label("mono small middle", self.size.width / 2, baseline, &name)
    }

    fn centred_icon(&self, top: i32) -> Shape {
        self.state.icon(self.size.width / 2 - ICON_SIZE / 2, top)
    }

    fn centred_status(&self, baseline: i32) -> Shape {
        let status = Pitch::TINY.fit(&self.status, self.size.width - 2);
        Shape::label("word tiny middle", self.size.width / 2, baseline, &status)
    }

    /// A bar along the bottom, which fills as the countdown runs.
    fn progress(&self) -> Option<Shape> {
        let wait = self.countdown.as_ref()?;
        if wait.is_empty() || self.time <= wait.start {
            return None;
        }

        let elapsed = self.time.min(wait.end) - wait.start;
        let full_width = (self.size.width - self.radius()) as u64;
        let width = (full_width * elapsed / (wait.end - wait.start)) as i32;
        let top = self.size.height - PROGRESS_HEIGHT - 1;
        let bar = Rect::new(self.radius() / 2, top, width, PROGRESS_HEIGHT);
        Some(Shape::rect("progress", bar, PROGRESS_HEIGHT / 2))
    }

    /// A pill astride the top edge, at the right.
    fn corner_badge(&self, text: &str) -> [Shape; 2] {
        let width = Pitch::SMALL.width_of(text) + 2 * BADGE_PADDING;
        let right = self.size.width - 2;
        let pill = Rect::new(right - width, -BADGE_HEIGHT / 2, width, BADGE_HEIGHT);
        [
            Shape::rect("badge", pill, BADGE_HEIGHT / 2),
            Shape::label("badge-text middle", right - width / 2, 4, text),
        ]
    }
}

/// Cuts a name's start rather than its end, which is what tells pods apart.
fn ending(name: &str, room: usize) -> String {
    debug_assert!(name.is_ascii(), "a pod's name is a DNS name");
    let room = room.max(LEAST_NAME_LENGTH);
    if name.len() <= room {
        name.to_owned()
    } else {
        format!("…{}", &name[name.len() + 1 - room..])
    }
}
