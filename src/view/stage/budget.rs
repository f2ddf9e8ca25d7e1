//! The budget bar: every pod that counts, between the floor and the ceiling.

use super::style::{Pitch, colour_class};
use crate::cluster::{Cluster, Tally};
use crate::insight::{DecidingField, PodState, Story};
use crate::model::{Budget, SetId};
use crate::scenario::Knob;
use crate::view::{Rect, Shape};
use crate::words::stage::{self as words, Length};

pub const HEIGHT: i32 = 42;
pub const BAR_TOP: i32 = 23;
const BAR_HEIGHT: i32 = 15;
const BAR_RIGHT_MARGIN: i32 = 3;
/// With more pods than this, a segment is all that look alike, and not one pod.
const MOST_SEGMENTS: u32 = 48;
const SEGMENT_INSET: i32 = 2;
const SEGMENT_RADIUS: i32 = 4;

const LEAST_WIDTH_FOR_FULL_WORDS: i32 = 420;
const LABEL_BASELINE: i32 = 15;
/// Between a label and its mark.
const LABEL_GAP: i32 = 6;
/// Between the two labels.
const LEAST_LABEL_DISTANCE: i32 = 10;
const LABEL_LEFT_MARGIN: i32 = 4;
const MARK_TOP: i32 = 3;
/// Where a mark starts that would otherwise strike through a label.
const SHORT_MARK_TOP: i32 = 19;

/// Pods that look alike, side by side.
struct Stretch {
    class: String,
    pods: u32,
}

/// From a number of pods to a place on the bar.
#[derive(Clone, Copy)]
struct Scale {
    pods: u32,
    width: i32,
}

impl Scale {
    fn x(self, pods: u32) -> i32 {
        let length = i64::from(self.width - BAR_RIGHT_MARGIN);
        (i64::from(pods.min(self.pods)) * length / i64::from(self.pods)) as i32
    }
}

/// The ceiling to draw to. A surge past twice the replicas can never be used.
pub fn usable_ceiling(budget: Budget) -> u32 {
    budget.ceiling.min(2 * budget.desired)
}

pub fn bar(story: &Story, cluster: &Cluster, step: usize, workload: SetId, width: i32) -> Shape {
    let set = &cluster[workload];
    let budget = set.budget().unwrap_or_default();
    let scale = Scale {
        pods: usable_ceiling(budget).max(set.tally.active).max(1),
        width,
    };

    let mut stretches = stretches(story, cluster, workload);
    stretches.push(Stretch {
        class: "segment free".to_owned(),
        pods: scale.pods - set.tally.active,
    });

    let mut shapes = segments(&stretches, scale);
    shapes.extend(limits(story, step, budget, scale));
    Shape::group("budget", shapes)
}

/// The available pods of each version, then those that are only ready, then the rest.
fn stretches(story: &Story, cluster: &Cluster, workload: SetId) -> Vec<Stretch> {
    let versions: &[SetId] = match cluster[workload].versions.as_slice() {
        [] => &[workload],
        versions => versions,
    };

    let mut stretches = Vec::new();
    let mut add = |state: PodState, count: fn(Tally) -> u32| {
        for &version in versions {
            let colour = colour_class(story.analysis.colour(Some(version)));
            stretches.push(Stretch {
                class: format!("segment {} {colour}", state.class()),
                pods: count(cluster[version].tally),
            });
        }
    };
    add(PodState::Available, |tally| tally.available);
    add(PodState::Ready, |tally| tally.ready - tally.available);
    add(PodState::Pending, |tally| tally.active - tally.ready);
    stretches
}

fn segments(stretches: &[Stretch], scale: Scale) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let mut drawn = 0;
    for stretch in stretches {
        let pods_each = if scale.pods > MOST_SEGMENTS {
            stretch.pods
        } else {
            1
        };
        let gap = if pods_each > 1 {
            SEGMENT_INSET
        } else {
            2 * SEGMENT_INSET
        };

        let end = drawn + stretch.pods;
        while drawn < end {
            let left = scale.x(drawn);
            drawn += pods_each;
            let width = scale.x(drawn) - left - gap;
            let rect = Rect::new(left + SEGMENT_INSET, BAR_TOP, width, BAR_HEIGHT);
            shapes.push(Shape::rect(&stretch.class, rect, SEGMENT_RADIUS));
        }
    }
    shapes
}

/// The floor or the ceiling: a mark across the bar, and a label above it.
struct Limit {
    mark_x: i32,
    mark_top: i32,
    label: String,
    label_right: i32,
    /// It decided this step.
    is_deciding: bool,
}

impl Limit {
    fn shape(&self) -> Shape {
        let class = if self.is_deciding {
            "limit deciding"
        } else {
            "limit"
        };
        let outline = format!("M{} {}V{}", self.mark_x.max(1), self.mark_top, HEIGHT + 1);
        let label = Shape::label("end", self.label_right, LABEL_BASELINE, &self.label);
        Shape::group(class, vec![Shape::path("mark", &outline), label])
    }
}

fn limits(story: &Story, step: usize, budget: Budget, scale: Scale) -> [Shape; 2] {
    let length = if scale.width < LEAST_WIDTH_FOR_FULL_WORDS {
        Length::Short
    } else {
        Length::Full
    };
    let floor_label = words::floor(budget.floor, length);
    let ceiling_label = words::ceiling(budget.ceiling, length);
    let floor_width = Pitch::PLAIN.width_of(&floor_label);
    let ceiling_width = Pitch::PLAIN.width_of(&ceiling_label);
    let floor_x = scale.x(budget.floor);
    let ceiling_x = scale.x(budget.ceiling);

    // A label ends at its mark if it can, and gives way to the other label and to the left edge.
    let both_widths = LABEL_LEFT_MARGIN + floor_width + LEAST_LABEL_DISTANCE + ceiling_width;
    let ceiling_right = (ceiling_x - LABEL_GAP).max(both_widths);
    let fits_before_mark = floor_x >= floor_width + LABEL_GAP;
    let floor_right = if fits_before_mark {
        floor_x - LABEL_GAP
    } else {
        floor_x + floor_width
    };
    let floor_right = floor_right.min(ceiling_right - ceiling_width - LEAST_LABEL_DISTANCE);
    let is_under_a_label = floor_x > floor_right + LABEL_GAP + 2;

    let fields = story.deciding_fields(step);
    let floor = Limit {
        mark_x: floor_x,
        mark_top: if is_under_a_label {
            SHORT_MARK_TOP
        } else {
            MARK_TOP
        },
        label: floor_label,
        label_right: floor_right,
        is_deciding: fields.contains(&DecidingField::Knob(Knob::MaxUnavailable)),
    };
    let ceiling = Limit {
        mark_x: ceiling_x,
        mark_top: MARK_TOP,
        label: ceiling_label,
        label_right: ceiling_right,
        is_deciding: fields.contains(&DecidingField::Knob(Knob::MaxSurge)),
    };
    [floor.shape(), ceiling.shape()]
}
