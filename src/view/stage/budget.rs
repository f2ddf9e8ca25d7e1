//! The budget bar: every pod that counts, between the floor and the ceiling.

use super::colour_class;
use crate::cluster::Cluster;
use crate::insight::Story;
use crate::model::{SetId, text::grouped};
use crate::view::{Rect, Shape};

const MOST_SEGMENTS: u32 = 48;

pub fn bar(story: &Story, cluster: &Cluster, step: usize, workload: SetId, width: i32) -> Shape {
    let (set, fields) = (&cluster[workload], story.sentence(step).fields);
    let budget = set.notes.budget.unwrap_or_default();
    let versions = || {
        set.versions
            .iter()
            .copied()
            .chain(set.versions.is_empty().then_some(workload))
            .map(|id| {
                (
                    colour_class(story.analysis.colour(Some(id))),
                    cluster[id].tally,
                )
            })
    };
    let mut runs: Vec<(String, u32)> = versions()
        .map(|(colour, tally)| (format!("segment available {colour}"), tally.available))
        .collect();
    runs.extend(versions().map(|(colour, tally)| {
        (
            format!("segment ready {colour}"),
            tally.ready - tally.available,
        )
    }));
    runs.extend(versions().map(|(colour, tally)| {
        (
            format!("segment pending {colour}"),
            tally.active - tally.ready,
        )
    }));
    let total = budget
        .ceiling
        .min(2 * budget.desired)
        .max(set.tally.active)
        .max(1);
    runs.push(("segment free".to_owned(), total - set.tally.active));
    let edge =
        |pods: u32| (i64::from(pods.min(total)) * i64::from(width - 3) / i64::from(total)) as i32;
    let (mut shapes, mut from) = (Vec::new(), 0);
    for (class, pods) in runs.into_iter().filter(|(_, pods)| *pods > 0) {
        let size = if total > MOST_SEGMENTS { pods } else { 1 };
        for start in (from..from + pods).step_by(size as usize) {
            shapes.push(Shape::rect(
                &class,
                Rect::new(
                    edge(start) + 2,
                    23,
                    edge(start + size) - edge(start) - if size > 1 { 2 } else { 4 },
                    15,
                ),
                4,
            ));
        }
        from += pods;
    }
    let words = |bound: &str, pods: u32, state: &str| {
        if width < 420 {
            format!(
                "{} {} {state}",
                if bound == "at least" { "≥" } else { "≤" },
                grouped(pods.into())
            )
        } else {
            format!("{bound} {} {state}", grouped(pods.into()))
        }
    };
    let (floor, ceiling) = (
        words("at least", budget.floor, "available"),
        words("at most", budget.ceiling, "requested"),
    );
    let span = |text: &str| text.chars().count() as i32 * 66 / 10;
    let ceiling_x = (edge(budget.ceiling) - 6).max(span(&floor) + span(&ceiling) + 14);
    let floor_x = if edge(budget.floor) < span(&floor) + 6 {
        edge(budget.floor) + span(&floor)
    } else {
        edge(budget.floor) - 6
    }
    .min(ceiling_x - span(&ceiling) - 10);
    for (pods, x, text, knob) in [
        (budget.floor, floor_x, floor, "maxUnavailable"),
        (budget.ceiling, ceiling_x, ceiling, "maxSurge"),
    ] {
        let class = if fields.iter().any(|field| field.ends_with(knob)) {
            "limit deciding"
        } else {
            "limit"
        };
        let is_under_words = edge(pods) > x + 8 && knob == "maxUnavailable";
        let mark = format!(
            "M{} {}V43",
            edge(pods).max(1),
            if is_under_words { 19 } else { 3 }
        );
        shapes.push(Shape::group(
            class,
            vec![
                Shape::path("mark", &mark),
                Shape::label("end", x, 15, &text),
            ],
        ));
    }
    Shape::group("budget", shapes)
}
