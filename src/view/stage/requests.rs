//! Requests on the stage: where they enter, where they go, and which fail.

use super::Card;
use super::group::Group;
use super::style::{Pitch, colour_class};
use super::wires::{self, Wire, WireEnd};
use crate::insight::Story;
use crate::model::{Millis, SetId, order};
use crate::traffic::{Fate, Flow, Stream};
use crate::view::{Rect, Shape};
use crate::words::narration::front_title;
use crate::words::stage::{self as words, Length};
use std::collections::BTreeSet;
use std::rc::Rc;

const AUDIENCES_HEIGHT: i32 = 18;
const AUDIENCES_BASELINE: i32 = 10;
const PILL_HEIGHT: i32 = 24;
const PILL_BASELINE: i32 = 16;
const PILL_PADDING: i32 = 12;
const LEAST_WIDTH_FOR_RATE: i32 = 420;

const WIRES_HEIGHT: i32 = 26;
/// On a narrow stage the pill is above the wires' labels, so they need more height.
const NARROW_WIRES_HEIGHT: i32 = 38;
const LEAST_WIDE_WIDTH: i32 = 560;
const WIRE_LABEL_WIDTH: i32 = 70;
const WIRE_LABEL_GAP: i32 = 10;
const WIRE_LABEL_LIFT: i32 = 6;
/// A wire has one dot, and one more for each such share of the requests.
const PERCENT_PER_DOT: i32 = 25;

/// The room that requests take above the groups.
pub fn height(story: &Story, width: i32) -> i32 {
    let wires = if width < LEAST_WIDE_WIDTH {
        NARROW_WIRES_HEIGHT
    } else {
        WIRES_HEIGHT
    };
    audiences_height(story) + PILL_HEIGHT + wires
}

fn audiences_height(story: &Story) -> i32 {
    if has_audiences(story) {
        AUDIENCES_HEIGHT
    } else {
        0
    }
}

fn has_audiences(story: &Story) -> bool {
    !story.run().scenario.traffic.groups.is_empty()
}

/// The strip of a scene between the budget bar and the groups.
pub struct Requests {
    story: Rc<Story>,
    ends: Vec<WireEnd>,
    top: i32,
    bottom: i32,
    width: i32,
}

/// The requests a second that reach one version.
#[derive(Default)]
struct Rates {
    from_users: f64,
    mirrored: f64,
    /// Of both kinds.
    failing: f64,
}

impl Rates {
    fn of(streams: &[Stream], version: Option<SetId>) -> Self {
        let mut rates = Self::default();
        for stream in streams.iter().filter(|stream| stream.version == version) {
            if stream.mirrored {
                rates.mirrored += stream.per_second;
            } else {
                rates.from_users += stream.per_second;
            }
            if stream.fate != Fate::Served {
                rates.failing += stream.per_second;
            }
        }
        rates
    }

    fn all(&self) -> f64 {
        self.from_users + self.mirrored
    }
}

impl Requests {
    pub fn new(story: &Rc<Story>, groups: &[Group], cards: &[Card], top: i32, width: i32) -> Self {
        Self {
            story: story.clone(),
            ends: wires::ends(groups, cards, width),
            top,
            bottom: groups
                .first()
                .map_or(top + height(story, width), |group| group.rect.y),
            width,
        }
    }

    pub fn shapes(&self, time: Millis, phase: f64) -> Vec<Shape> {
        let Some(flow) = self.story.flow() else {
            return Vec::new();
        };
        let streams = flow.at(time);

        let mut shapes = Vec::new();
        for &end in &self.ends {
            let rates = Rates::of(streams, end.version);
            if rates.all() > 0.0 {
                shapes.extend(self.wire(end, &rates, phase));
            }
        }
        if has_audiences(&self.story) {
            shapes.push(self.audiences(streams));
        }
        shapes.push(self.pill(flow, time));
        shapes
    }

    fn middle(&self) -> i32 {
        self.width / 2
    }

    fn pill_top(&self) -> i32 {
        self.top + audiences_height(&self.story)
    }

    fn total_rate(&self) -> f64 {
        self.story.run().scenario.traffic.rate()
    }

    /// Ties go to the even number, so that 37.5% and 62.5% still add up to 100%.
    fn percent(&self, rate: f64) -> i32 {
        (rate * 100.0 / self.total_rate()).round_ties_even() as i32
    }

    fn tag(&self, version: SetId) -> &str {
        self.story.run().cluster()[version].template.tag()
    }

    /// One version's wire, with its dots and its label.
    fn wire(&self, end: WireEnd, rates: &Rates, phase: f64) -> Vec<Shape> {
        let share = self.percent(rates.from_users);
        let mirrored_share = self.percent(rates.mirrored);
        let is_shadow = share == 0 && mirrored_share > 0;

        let wire = Wire {
            // Wires leave the pill a little apart, each towards its own side.
            from_x: self.middle() + (end.x - self.middle()) / 5,
            top: self.pill_top() + PILL_HEIGHT,
            to_x: end.x,
            bottom: self.bottom,
        };
        let mut shapes = vec![wire.shape(if is_shadow { "wire copy" } else { "wire" })];

        let colour = colour_class(self.story.analysis.colour(end.version));
        let dots = 1 + share.max(mirrored_share).min(100) / PERCENT_PER_DOT;
        let failing_dots = rates.failing / rates.all() * f64::from(dots);
        for dot in (0..dots).map(f64::from) {
            let along = (phase + dot / f64::from(dots)).fract();
            shapes.push(if dot < failing_dots {
                wire.cross(along)
            } else {
                wire.dot(along, colour)
            });
        }

        let label = if is_shadow {
            words::mirrored_share(mirrored_share)
        } else {
            let tag = end.version.map_or("", |version| self.tag(version));
            words::share_of_requests(share, &Pitch::SMALL.fit(tag, WIRE_LABEL_WIDTH))
        };
        shapes.push(self.wire_label(end.x, &label));
        shapes
    }

    /// On the outer side of its wire, unless the stage ends there.
    fn wire_label(&self, x: i32, text: &str) -> Shape {
        let baseline = self.bottom - WIRE_LABEL_LIFT;
        let fits_left = x > WIRE_LABEL_WIDTH;
        let fits_right = x <= self.width - WIRE_LABEL_WIDTH;
        if (x < self.middle() && fits_left) || !fits_right {
            Shape::label("share faint end", x - WIRE_LABEL_GAP, baseline, text)
        } else {
            Shape::label("share faint", x + WIRE_LABEL_GAP, baseline, text)
        }
    }

    /// Which versions each group of users reaches.
    fn audiences(&self, streams: &[Stream]) -> Shape {
        let mut audiences = Vec::new();
        let groups = self.story.run().scenario.traffic.all_groups();
        for (index, group) in groups.iter().enumerate() {
            let tags = streams
                .iter()
                .filter(|stream| usize::from(stream.group) == index && !stream.mirrored)
                .filter_map(|stream| Some(self.tag(stream.version?)));
            let tags: BTreeSet<&str> = order::inserted(tags);
            audiences.push(words::audience(group, &Vec::from_iter(tags)));
        }

        let text = Pitch::AUDIENCE.fit(&audiences.join(" · "), self.width);
        Shape::label(
            "small faint middle",
            self.middle(),
            self.top + AUDIENCES_BASELINE,
            &text,
        )
    }

    /// The Service or route, with its rate and its failures so far.
    fn pill(&self, flow: &Flow, time: Millis) -> Shape {
        let failing = flow.at(time).iter().find(|stream| stream.fails_users());
        let failed = flow.requests(0, time, &Stream::fails_users);

        let length = if self.width < LEAST_WIDTH_FOR_RATE {
            Length::Short
        } else {
            Length::Full
        };
        let title = Pitch::BOLD.fit(&front_title(&flow.front), self.width / 3);
        let rate = words::request_rate(self.total_rate(), length);
        let failures = words::failures(failed, failing.map(|stream| stream.fate));
        let failures_class = if failed > 0 || failing.is_some() {
            "failed bold"
        } else {
            "fine"
        };

        let top = self.pill_top();
        let text = Shape::label("middle", self.middle(), top + PILL_BASELINE, "")
            .with(Shape::new("tspan", "bold").with_text(&title))
            .with(Shape::new("tspan", "").with_text(&rate))
            .with(Shape::new("tspan", failures_class).with_text(&failures));

        let text_width = Pitch::PLAIN.width_of(&[title, rate, failures].concat());
        let width = (text_width + 2 * PILL_PADDING).min(self.width);
        let outline = Rect::new(self.middle() - width / 2, top, width, PILL_HEIGHT);
        let class = if failing.is_some() {
            "gate alarm"
        } else {
            "gate"
        };
        Shape::group(
            class,
            vec![Shape::rect("pill", outline, PILL_HEIGHT / 2), text],
        )
    }
}
