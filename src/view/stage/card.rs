//! One pod on the stage. A state is a shape, an icon and a word, never only a colour.

use super::motion::Pose;
use super::{colour_class, fitted};
use crate::api::Strategy;
use crate::cluster::{Cluster, Phase, Pod};
use crate::insight::Story;
use crate::model::{App, Millis, PodId, SECOND};
use crate::view::{Rect, Shape};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A state's class, its icon on a 12 px square, its name, and what it means.
pub const STATES: [(&str, &str, &str, &str); 6] = [
    (
        "pending",
        "M2 6a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
        "Pending",
        "Waiting for a node, a volume or its image.",
    ),
    (
        "starting",
        "M3 2l7 4-7 4z",
        "Not ready",
        "Running, but its readiness probe has not passed. It gets no requests.",
    ),
    (
        "ready",
        "M1.5 6a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M6 3.5V6h2",
        "Ready",
        "It gets requests, and is waiting out minReadySeconds.",
    ),
    (
        "available",
        "M2 6.5l3 3 5.500-7",
        "Available",
        "Ready for long enough to count toward the floor.",
    ),
    (
        "failing",
        "M2.500 2.500l7 7M9.500 2.500l-7 7",
        "Failing",
        "It can't be scheduled, pulled or kept running.",
    ),
    (
        "terminating",
        "M6 1.500v9M2.500 7L6 10.500 9.500 7",
        "Terminating",
        "Deleted and shutting down. No budget counts it.",
    ),
];

#[derive(Clone)]
pub struct Card {
    pub pod: PodId,
    pub rect: Rect,
    /// Where it slides in from when it is created.
    pub origin: Option<Rect>,
    pub state: &'static str,
    colour: &'static str,
    row: Rc<Pod>,
    /// From when until when it waits.
    countdown: Option<(Millis, Millis)>,
    /// Only deleting it will update it.
    pub outdated: bool,
}

pub fn icon(state: &str) -> &'static str {
    STATES
        .iter()
        .find(|(class, ..)| *class == state)
        .map_or("", |(_, outline, ..)| outline)
}

impl Card {
    pub fn new(story: &Story, cluster: &Cluster, id: PodId, rect: Rect) -> Self {
        let (pod, main) = (&cluster[id], cluster[id].main());
        let in_trouble = pod
            .containers
            .iter()
            .any(|one| matches!(one.phase, Phase::PullFailed { .. } | Phase::BackOff { .. }));
        let (state, countdown) = match (pod.deleted, main.phase) {
            (Some((since, _)), Phase::Stopping { exit, .. }) => {
                ("terminating", Some((since, exit)))
            }
            (Some(_), _) => ("terminating", None),
            (_, Phase::BackOff { until }) => {
                ("failing", main.last_exit.map(|exit| (exit.at, until)))
            }
            _ if in_trouble
                || pod.misfit.is_some()
                || matches!(pod.app, App::Unreachable | App::Hung)
                || cluster.awaiting_volumes.contains(&id) =>
            {
                ("failing", None)
            }
            _ if pod.available => ("available", None),
            _ if pod.is_ready() => (
                "ready",
                pod.ready_since
                    .map(|since| (since, since + cluster.min_ready_of(pod))),
            ),
            _ if pod.has_started() => ("starting", None),
            _ => (
                "pending",
                pod.admitted
                    .map(|since| (since, since + main.behaviour.pull)),
            ),
        };
        let is_left_behind = |owner: &crate::cluster::Set| {
            owner.kind != crate::api::SetKind::ReplicaSet
                && owner.spec.strategy == Strategy::OnDelete
                && owner.template.hash != pod.template.hash
        };
        let (outdated, colour) = (
            pod.is_active()
                && pod
                    .owner
                    .is_some_and(|owner| is_left_behind(&cluster[owner])),
            story.analysis.colour(pod.birth.map(|(version, _)| version)),
        );
        Self {
            pod: id,
            rect,
            origin: None,
            state,
            colour: colour_class(colour),
            row: cluster.pods[id.index()].clone(),
            countdown,
            outdated,
        }
    }

    pub fn version(&self) -> Option<crate::model::SetId> {
        self.row.version
    }

    fn word(&self, time: Millis, room: usize) -> String {
        let (pod, status) = (&self.row, self.row.status(time));
        match (self.state, self.countdown) {
            ("available", _) => "Available".to_owned(),
            ("ready", Some((_, until))) => {
                format!("Ready, {} s", until.saturating_sub(time).div_ceil(SECOND))
            }
            ("starting", _) => "Not ready".to_owned(),
            ("failing", _) if pod.app == App::Unreachable => "Node lost".to_owned(),
            ("failing", _) if pod.app == App::Hung => "Hung".to_owned(),
            ("failing", _) if pod.node.is_none() => "No node".to_owned(),
            ("failing", _) if pod.admitted.is_none() => "No volume".to_owned(),
            ("pending", _) if !status.starts_with("Init") => "Pending".to_owned(),
            _ if status.len() > room => status
                .replace("CrashLoopBackOff", "CrashLoop")
                .replace("ImagePullBackOff", "Can't pull")
                .replace("ErrImagePull", "Can't pull"),
            _ => status,
        }
    }

    pub fn shape(&self, time: Millis, pose: Pose) -> Shape {
        let (
            Rect {
                x,
                y,
                width,
                height,
            },
            pod,
        ) = (pose.rect, &self.row);
        let (radius, body) = (8.min(width / 5), Rect::new(0, 0, width, height));
        let mut shapes = vec![Shape::rect("body", body, radius)];
        let (name, is_full, has_name) = (
            pod.short_name(),
            width >= 84 && height >= 40,
            width >= 42 && height >= 30,
        );
        let (pad, word) = (
            if width >= 104 { 10 } else { 6 },
            self.word(time, ((width - 30) / 7).max(0) as usize),
        );
        let icon_at = |x: i32, y: i32| {
            Shape::path("icon", icon(self.state)).set("transform", &format!("translate({x} {y})"))
        };
        if self.state == "terminating" && width >= 20 {
            shapes.push(Shape::rect("hatched", body, radius));
        }
        if is_full {
            let (tag, first, second) = (
                fitted(pod.template.tag(), width - 2 * pad - 42, 60),
                height * 2 / 7 + 5,
                height * 2 / 3 + 4,
            );
            let tight = if word.len() as i32 * 7 > width - 2 * pad - 15 {
                "word small"
            } else {
                "word"
            };
            shapes.push(Shape::label(
                "mono",
                pad,
                first,
                &ending(
                    &name,
                    ((width - 2 * pad - tag.chars().count() as i32 * 6 - 2) / 7) as usize,
                ),
            ));
            shapes.push(Shape::label("small end", width - pad, first, &tag));
            shapes.push(icon_at(pad, second - 10));
            shapes.push(Shape::label(
                tight,
                pad + 15,
                second,
                &fitted(&word, width - pad - 15, 55),
            ));
        } else if has_name && height >= 44 && width >= 58 {
            shapes.push(Shape::label(
                "mono small middle",
                width / 2,
                height / 2 - 11,
                &ending(&name, (width as usize - 6) / 6),
            ));
            shapes.push(icon_at(width / 2 - 6, height / 2 - 7));
            shapes.push(Shape::label(
                "word tiny middle",
                width / 2,
                height / 2 + 17,
                &fitted(&word, width - 2, 52),
            ));
        } else if has_name {
            shapes.push(Shape::label(
                "mono small middle",
                width / 2,
                height / 2 - 3,
                &ending(&name, (width as usize - 6) / 6),
            ));
            shapes.push(icon_at(width / 2 - 6, height / 2));
        } else if width.min(height) >= 13 {
            shapes.push(icon_at(width / 2 - 6, height / 2 - 6));
        }
        if let Some((from, to)) = self
            .countdown
            .filter(|(from, to)| to > from && time > *from && is_full)
        {
            let done = time.clamp(from, to) - from;
            shapes.push(Shape::rect(
                "progress",
                Rect::new(
                    radius / 2,
                    height - 5,
                    ((width - radius) as u64 * done / (to - from)) as i32,
                    4,
                ),
                2,
            ));
        }
        let badge = if self.outdated {
            "outdated".to_owned()
        } else if pod.restarts() > 0 {
            format!("↻ {}", pod.restarts())
        } else {
            String::new()
        };
        if has_name && height >= 40 && !badge.is_empty() {
            let span = 10 + badge.chars().count() as i32 * 6;
            shapes.push(Shape::rect(
                "badge",
                Rect::new(width - span - 2, -7, span, 14),
                7,
            ));
            shapes.push(Shape::label(
                "badge-text middle",
                width - span / 2 - 2,
                4,
                &badge,
            ));
        }
        let class = format!(
            "pod {} {}{}{}",
            self.state,
            self.colour,
            if pose.lift > 0 { " lifted" } else { "" },
            if self.outdated { " outdated" } else { "" }
        );
        let place = format!(
            "translate({x} {y}) rotate({} {} {})",
            -pose.lift / 25,
            width / 2,
            height / 2
        );
        let card = Shape::group(&class, shapes)
            .set("transform", &place)
            .set("opacity", &format!("{}%", pose.opacity))
            .numbers(&[("data-pod", self.pod.0 as i32)]);
        let action = if self.outdated {
            ". Outdated: press to delete it"
        } else {
            ""
        };
        if has_name {
            card.set("role", "button").set("tabindex", "0").set(
                "aria-label",
                &format!("{name} {} {word}{action}", pod.template.tag()),
            )
        } else {
            card
        }
    }
}

/// Cuts a name's start rather than its end, which is what tells pods apart.
fn ending(name: &str, room: usize) -> String {
    if name.len() <= room.max(5) {
        name.to_owned()
    } else {
        format!("…{}", &name[name.len() + 1 - room.max(5)..])
    }
}

/// One path for all cards that look alike.
pub fn merged(cards: &[Card]) -> Vec<Shape> {
    let mut outlines = BTreeMap::<(&str, &str), String>::default();
    for Card {
        state,
        colour,
        rect: Rect {
            x,
            y,
            width,
            height,
        },
        ..
    } in cards
    {
        // Pods that are not available are drawn smaller, as there is no room for an icon.
        let inset = if *state == "available" {
            0
        } else {
            width.min(height) / 5
        };
        *outlines.entry((state, colour)).or_default() += &format!(
            "M{} {}h{2}v{3}h-{2}z",
            x + inset,
            y + inset,
            width - 2 * inset,
            height - 2 * inset
        );
    }
    outlines
        .iter()
        .map(|((state, colour), outline)| Shape::path(&format!("tiles {state} {colour}"), outline))
        .collect()
}
