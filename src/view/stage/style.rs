//! What the stage has to know of `www/styles/stage.css`: its classes, and how wide its text is.

use crate::insight::{COLOURS, PodState};
use crate::model::text::clipped;
use crate::view::{Rect, Shape};

pub const ICON_SIZE: i32 = 12;
const COLOUR_CLASSES: [&str; COLOURS] = ["c0", "c1", "c2", "c3", "c4", "c5"];

/// The class for a version's colour. What belongs to no version is grey.
pub fn colour_class(colour: Option<u8>) -> &'static str {
    colour.map_or("neutral", |colour| COLOUR_CLASSES[usize::from(colour)])
}

/// The colour and outline of a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Version(Option<u8>),
    Neutral,
    /// A dashed outline: nothing is meant to stand here.
    Empty,
    Warning,
    EmptyWarning,
    Bad,
}

impl Tint {
    pub fn class(self) -> &'static str {
        match self {
            Self::Version(colour) => colour_class(colour),
            Self::Neutral => "neutral",
            Self::Empty => "neutral empty",
            Self::Warning => "warn",
            Self::EmptyWarning => "warn empty",
            Self::Bad => "bad",
        }
    }
}

/// The width of an average character, in tenths of a pixel. Nothing measures text, as exports have no browser.
#[derive(Clone, Copy)]
pub struct Pitch(i32);

impl Pitch {
    pub const TINY: Self = Self(52);
    pub const SMALL_WORD: Self = Self(55);
    pub const AUDIENCE: Self = Self(56);
    pub const FOOTNOTE: Self = Self(58);
    pub const SMALL: Self = Self(60);
    pub const SMALL_MONO: Self = Self(64);
    pub const PLAIN: Self = Self(66);
    pub const MONO: Self = Self(70);
    pub const BOLD: Self = Self(70);
    pub const HEADING: Self = Self(74);
    pub const STRONG: Self = Self(80);

    pub fn width_of(self, text: &str) -> i32 {
        text.chars().count() as i32 * self.0 / 10
    }

    pub fn characters_in(self, width: i32) -> usize {
        (width.max(0) * 10 / self.0) as usize
    }

    /// Cuts text to what fits in `width` pixels.
    pub fn fit(self, text: &str, width: i32) -> String {
        clipped(text, self.characters_in(width))
    }
}

impl PodState {
    /// A small card in this state, for a legend. It fits in 32 by 24 pixels.
    pub fn sample(self) -> Shape {
        let body = Shape::rect("body", Rect::new(1, 1, 30, 22), 5);
        let class = format!("pod {} {}", colour_class(Some(0)), self.class());
        Shape::group(&class, vec![body, self.icon(10, 6)])
    }

    pub(super) fn class(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Starting => "starting",
            Self::Ready => "ready",
            Self::Available => "available",
            Self::Failing => "failing",
            Self::Terminating => "terminating",
        }
    }

    /// A square of `ICON_SIZE` whose top left is at this point.
    pub(super) fn icon(self, x: i32, y: i32) -> Shape {
        let outline = match self {
            Self::Pending => "M2 6a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
            Self::Starting => "M3 2l7 4-7 4z",
            Self::Ready => "M1.5 6a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M6 3.5V6h2",
            Self::Available => "M2 6.5l3 3 5.5-7",
            Self::Failing => "M2.5 2.5l7 7M9.5 2.5l-7 7",
            Self::Terminating => "M6 1.5v9M2.5 7L6 10.5 9.5 7",
        };
        Shape::path("icon", outline).translated(x, y)
    }
}
