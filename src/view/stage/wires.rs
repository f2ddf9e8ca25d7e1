//! The curves along which requests reach each version. The dots on them are decoration.

use super::Card;
use super::group::Group;
use super::motion::eased;
use crate::model::SetId;
use crate::view::Shape;

/// Wires that end nearer to each other than this have no room for their labels.
const LEAST_DISTANCE: i32 = 110;
const DOT_RADIUS: i32 = 3;
const CROSS_SIZE: i32 = 8;

/// Where a version's requests arrive.
#[derive(Clone, Copy)]
pub struct WireEnd {
    pub version: Option<SetId>,
    pub x: i32,
}

/// At each version's column. Among cells, over the middle of its pods if they stand in one row, or else evenly spaced.
pub fn ends(groups: &[Group], cards: &[Card], width: i32) -> Vec<WireEnd> {
    let at_columns: Vec<WireEnd> = groups
        .iter()
        .filter(|group| group.version().is_some())
        .map(|group| WireEnd {
            version: group.version(),
            x: group.rect.middle(),
        })
        .collect();
    if !at_columns.is_empty() {
        return at_columns;
    }

    let mut ends = over_pods(cards);
    let is_one_row = groups.iter().all(|group| group.rect.y == groups[0].rect.y);
    if !is_one_row || is_crowded(&ends) {
        let count = ends.len() as i32;
        for (index, end) in (0..).zip(&mut ends) {
            end.x = width * (2 * index + 1) / (2 * count);
        }
    }
    ends
}

fn over_pods(cards: &[Card]) -> Vec<WireEnd> {
    let mut ends: Vec<WireEnd> = Vec::new();
    for version in cards.iter().map(Card::version) {
        if ends.iter().any(|end| end.version == version) {
            continue;
        }
        let own = || cards.iter().filter(|card| card.version() == version);
        let sum: i32 = own().map(|card| card.rect.middle()).sum();
        ends.push(WireEnd {
            version,
            x: sum / own().count() as i32,
        });
    }
    ends
}

fn is_crowded(ends: &[WireEnd]) -> bool {
    ends.iter().enumerate().any(|(index, end)| {
        ends[..index]
            .iter()
            .any(|other| (end.x - other.x).abs() < LEAST_DISTANCE)
    })
}

/// An S from the Service down to a version, upright at both ends.
pub struct Wire {
    pub from_x: i32,
    pub top: i32,
    pub to_x: i32,
    pub bottom: i32,
}

impl Wire {
    pub fn shape(&self, class: &str) -> Shape {
        let Self {
            from_x,
            top,
            to_x,
            bottom,
        } = self;
        let bend = (top + bottom) / 2;
        Shape::path(
            class,
            &format!("M{from_x} {top}C{from_x} {bend} {to_x} {bend} {to_x} {bottom}"),
        )
    }

    /// A request that will be served, from 0 to 1 of the way along.
    pub fn dot(&self, along: f64, colour: &str) -> Shape {
        Shape::circle(
            &format!("dot {colour}"),
            self.x(along),
            self.y(along),
            DOT_RADIUS,
        )
    }

    /// A request that will fail.
    pub fn cross(&self, along: f64) -> Shape {
        let size = CROSS_SIZE;
        let left = self.x(along) - size / 2;
        let top = self.y(along) - size / 2;
        Shape::path(
            "lost",
            &format!("M{left} {top}l{size} {size}m0-{size}l-{size} {size}"),
        )
    }

    // The curve is a cubic Bézier whose control points are 0, 0, 1, 1 across and 0, ½, ½, 1 down.
    fn x(&self, along: f64) -> i32 {
        self.from_x + (f64::from(self.to_x - self.from_x) * eased(along)) as i32
    }

    fn y(&self, along: f64) -> i32 {
        let share = 1.5 * along * (1.0 - along) + along * along * along;
        self.top + (f64::from(self.bottom - self.top) * share) as i32
    }
}
