//! Requests on the stage: where they enter, where they go, and which fail. The dots are decoration.

use super::group::Group;
use super::{Card, colour_class, fitted};
use crate::insight::Story;
use crate::insight::narration::requests::label;
use crate::model::{Millis, SetId, text::grouped};
use crate::traffic::{Fate, Stream};
use crate::view::{Rect, Shape};
use std::collections::BTreeSet;

/// A version, and the x at which its requests arrive.
pub type Wire = (Option<SetId>, i32);

pub fn height(story: &Story, width: i32) -> i32 {
    (if width < 560 { 62 } else { 50 })
        + if story.run().scenario.traffic.groups.is_empty() {
            0
        } else {
            18
        }
}

fn rate(streams: &[Stream], counts: &dyn Fn(&Stream) -> bool) -> f64 {
    streams
        .iter()
        .filter(|stream| counts(stream))
        .map(|stream| stream.per_second)
        .sum()
}

pub fn shapes(
    story: &Story,
    groups: &[Group],
    wires: &[Wire],
    time: Millis,
    phase: f64,
    top: i32,
    width: i32,
) -> Vec<Shape> {
    let Some(flow) = story.flow() else {
        return Vec::new();
    };
    let (streams, traffic, middle) = (flow.at(time), &story.run().scenario.traffic, width / 2);
    let (total, failing, failed) = (
        traffic.rate().max(1e-9),
        streams.iter().find(|stream| stream.fails_users()),
        flow.requests(0, time, &Stream::fails_users),
    );
    let percent = |counts: &dyn Fn(&Stream) -> bool| {
        (rate(streams, counts) * 100.0 / total).round_ties_even() as i32
    };
    let status = match failing {
        Some(stream) if failed == 0 => format!("failing: {}", label(stream.fate)),
        Some(stream) => format!("{} failed: {}", grouped(failed), label(stream.fate)),
        None => format!("{} failed", grouped(failed)),
    };
    let (title, flowing) = (
        fitted(&flow.front.title(), width / 3, 70),
        if width < 420 {
            " · ".to_owned()
        } else {
            format!(" · {} requests/s · ", grouped(total.round() as u64))
        },
    );
    let pill_width =
        ((title.chars().count() + flowing.chars().count() + status.len()) as i32 * 66 / 10 + 24)
            .min(width);
    let bottom = groups
        .first()
        .map_or(top + height(story, width), |group| group.rect.y);
    let pill_top = top + if traffic.groups.is_empty() { 0 } else { 18 };
    let mut shapes = Vec::new();
    for (version, x) in wires.iter().copied() {
        let own = |stream: &Stream| stream.version == version;
        let (share, copies, lost) = (
            percent(&|stream| own(stream) && !stream.mirrored),
            percent(&|stream| own(stream) && stream.mirrored),
            rate(streams, &|stream| {
                own(stream) && stream.fate != Fate::Served
            }),
        );
        let (all, colour) = (
            rate(streams, &own),
            colour_class(story.analysis.colour(version)),
        );
        if all == 0.0 {
            continue;
        }
        let (from, start, bend) = (
            middle + (x - middle) / 5,
            pill_top + 24,
            (pill_top + 24 + bottom) / 2,
        );
        shapes.push(Shape::path(
            if share == 0 && copies > 0 {
                "wire copy"
            } else {
                "wire"
            },
            &format!("M{from} {start}C{from} {bend} {x} {bend} {x} {bottom}"),
        ));
        let dots = 1 + (share.max(copies) / 25).min(4);
        for dot in 0..dots {
            let along = (phase + f64::from(dot) / f64::from(dots)).fract();
            let (eased, drop) = (
                along * along * (3.0 - 2.0 * along),
                1.5 * along * (1.0 - along) + along * along * along,
            );
            let (cx, cy) = (
                from + (f64::from(x - from) * eased) as i32,
                start + (f64::from(bottom - start) * drop) as i32,
            );
            shapes.push(match f64::from(dot) < lost / all * f64::from(dots) {
                true => Shape::path("lost", &format!("M{} {}l8 8m0-8l-8 8", cx - 4, cy - 4)),
                false => Shape::new("circle", &format!("dot {colour}")).numbers(&[
                    ("cx", cx),
                    ("cy", cy),
                    ("r", 3),
                ]),
            });
        }
        let tag = version.map_or("", |version| story.run().cluster()[version].template.tag());
        let words = if share == 0 && copies > 0 {
            format!("copy of {copies}%")
        } else {
            format!("{share}% to {}", fitted(tag, 70, 60))
        };
        shapes.push(if x < middle && x > 70 || x > width - 70 {
            Shape::label("share faint end", x - 10, bottom - 6, &words)
        } else {
            Shape::label("share faint", x + 10, bottom - 6, &words)
        });
    }
    if !traffic.groups.is_empty() {
        shapes.push(Shape::label(
            "small faint middle",
            middle,
            top + 10,
            &fitted(&audiences(story, streams), width, 56),
        ));
    }
    let text = Shape::label("middle", middle, pill_top + 16, "")
        .with(Shape::new("tspan", "bold").saying(&title))
        .with(Shape::new("tspan", "").saying(&flowing));
    let text = text.with(
        Shape::new(
            "tspan",
            if failed > 0 || failing.is_some() {
                "failed bold"
            } else {
                "fine"
            },
        )
        .saying(&status),
    );
    shapes.push(Shape::group(
        if failing.is_some() {
            "gate alarm"
        } else {
            "gate"
        },
        vec![
            Shape::rect(
                "pill",
                Rect::new(middle - pill_width / 2, pill_top, pill_width, 24),
                12,
            ),
            text,
        ],
    ));
    shapes
}

/// Where each version's wire ends: at its column, or among cells, over the middle of its pods if they stand in one row.
pub fn wires(groups: &[Group], cards: &[Card], width: i32) -> Vec<Wire> {
    if groups.iter().any(|group| group.version.is_some()) {
        return groups
            .iter()
            .filter(|group| group.version.is_some())
            .map(|group| (group.version, group.rect.middle()))
            .collect();
    }
    let mut ends: Vec<Wire> = Vec::new();
    for version in cards.iter().map(Card::version) {
        if ends.iter().all(|(known, _)| *known != version) {
            let own = cards.iter().filter(|card| card.version() == version);
            let (sum, count) = own.fold((0, 0), |(sum, count), card| {
                (sum + card.rect.middle(), count + 1)
            });
            ends.push((version, sum / count));
        }
    }
    let is_crowded = ends.iter().any(|(one, x)| {
        ends.iter()
            .any(|(other, near)| one != other && (x - near).abs() < 110)
    });
    if is_crowded || groups.iter().any(|group| group.rect.y != groups[0].rect.y) {
        let count = ends.len() as i32;
        (0..)
            .zip(&mut ends)
            .for_each(|(index, (_, x))| *x = width * (2 * index + 1) / (2 * count));
    }
    ends
}

/// `testers (10%) → v2 · everyone else (90%) → v1`.
fn audiences(story: &Story, streams: &[Stream]) -> String {
    let line = |(index, group): (u8, crate::traffic::UserGroup)| {
        let own = streams
            .iter()
            .filter(|stream| stream.group == index && !stream.mirrored);
        let tags: BTreeSet<&str> = own
            .filter_map(|stream| Some(story.run().cluster()[stream.version?].template.tag()))
            .collect();
        format!(
            "{} ({}%) → {}",
            group.name,
            group.percent.round() as u32,
            if tags.is_empty() {
                "nothing".to_owned()
            } else {
                tags.iter().copied().collect::<Vec<_>>().join(" and ")
            }
        )
    };
    (0..)
        .zip(story.run().scenario.traffic.all_groups())
        .map(line)
        .collect::<Vec<_>>()
        .join(" · ")
}
