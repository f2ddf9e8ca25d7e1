//! A cell for each ordinal, and a divider at the partition.

use super::{Arrangement, Stage, place_in_grid};
use crate::api::Strategy;
use crate::cluster::Cluster;
use crate::controllers::claim_names;
use crate::model::{PodId, SetId};
use crate::view::stage::cell::{Cell, Place};
use crate::view::stage::group::{Form, Group};
use crate::view::stage::style::Tint;
use crate::view::{Rect, Shape};
use crate::words::stage::{self as words, CellTitle};

/// With more ordinals than this there is no room to name claims, so they are not looked up.
const MOST_CLAIMS: usize = 60;
/// Room for the divider beside the outer cells, and for its handle below them.
const SIDE_MARGIN: i32 = 6;
const BOTTOM_MARGIN: i32 = 24;

/// How far the divider's line stands from its cell, and reaches beyond it.
const DIVIDER_GAP: i32 = 4;
const GRIP_WIDTH: i32 = 20;
const HANDLE_WIDTH: i32 = 96;
const HANDLE_HEIGHT: i32 = 19;
const HANDLE_BASELINE: i32 = 13;

pub(super) fn arrange(stage: &Stage, workload: SetId) -> Arrangement {
    let set = &stage.cluster[workload];
    let count = stage.most_wanted(workload).max(set.replicas as usize);

    let mut groups = Vec::new();
    for (slot, pods) in (0..).zip(pods_by_slot(stage.cluster, workload, count)) {
        let ordinal = set.first_ordinal() + slot;
        let mut cell = Cell {
            place: Place::Slot(slot),
            title: CellTitle::Ordinal(ordinal),
            meters: Vec::new(),
            claim: None,
        };
        if count <= MOST_CLAIMS {
            cell.claim = first_claim(stage.cluster, workload, ordinal);
        }

        let is_wanted = slot < set.replicas;
        let tint = if is_wanted {
            Tint::Neutral
        } else {
            Tint::Empty
        };
        let mut group = Group::new(Form::Cell(cell), tint, pods);
        if is_wanted && group.pods.is_empty() {
            group.missing = 1;
        }
        groups.push(group);
    }

    let Rect {
        x,
        y,
        width,
        height,
    } = stage.area;
    let area = Rect::new(
        x + SIDE_MARGIN,
        y,
        width - 2 * SIDE_MARGIN,
        height - BOTTOM_MARGIN,
    );
    place_in_grid(&mut groups, area);

    let divider = match set.strategy() {
        Some(Strategy::Ordinal { partition }) => {
            Divider::new(&groups, partition.unwrap_or(0), area)
        }
        _ => None,
    };
    Arrangement {
        groups,
        divider,
        footnote: None,
    }
}

/// `count` slots, and one more if there are pods that belong in none of them.
fn pods_by_slot(cluster: &Cluster, workload: SetId, count: usize) -> Vec<Vec<PodId>> {
    let set = &cluster[workload];
    let mut slots = vec![Vec::new(); count];
    let mut others = Vec::new();
    for &pod in &set.pods {
        let ordinal = cluster[pod].ordinal();
        let slot = ordinal.and_then(|ordinal| ordinal.checked_sub(set.first_ordinal()));
        match slot.and_then(|slot| slots.get_mut(slot as usize)) {
            Some(pods) => pods.push(pod),
            None => others.push(pod),
        }
    }

    if !others.is_empty() {
        slots.push(others);
    }
    slots
}

/// The name of an ordinal's first claim, if that exists.
fn first_claim(cluster: &Cluster, workload: SetId, ordinal: u32) -> Option<String> {
    let set = &cluster[workload];
    let pod_name = format!("{}-{ordinal}", set.name);
    let claim = claim_names(cluster, workload, &pod_name)
        .into_iter()
        .next()?;
    cluster.object_named("PersistentVolumeClaim", &set.namespace, &claim)?;
    Some(claim)
}

/// The line between the ordinals that keep the old version and those that get the new. It can be dragged.
pub struct Divider {
    partition: u32,
    /// The unseen strip around the line that takes the pointer.
    grip: Rect,
    handle: Rect,
}

impl Divider {
    /// Before the partition's cell, or after the last cell if the partition is beyond them all.
    fn new(groups: &[Group], partition: u32, area: Rect) -> Option<Self> {
        let next = groups.get(partition as usize);
        let cell = next.or(groups.last())?.rect;
        let x = match next {
            Some(_) => cell.x - DIVIDER_GAP,
            None => cell.right() + DIVIDER_GAP,
        };
        let height = cell.height + 2 * DIVIDER_GAP;
        let grip = Rect::new(x - GRIP_WIDTH / 2, cell.y - DIVIDER_GAP, GRIP_WIDTH, height);

        let furthest_left = (area.right() + DIVIDER_GAP - HANDLE_WIDTH).max(0);
        let left = (x - HANDLE_WIDTH / 2).clamp(0, furthest_left);
        let handle = Rect::new(left, grip.bottom() - 1, HANDLE_WIDTH, HANDLE_HEIGHT);
        Some(Self {
            partition,
            grip,
            handle,
        })
    }

    pub fn contains(&self, x: i32, y: i32) -> bool {
        self.grip.contains(x, y) || self.handle.contains(x, y)
    }

    pub fn shape(&self) -> Shape {
        let Self {
            partition,
            grip,
            handle,
        } = *self;
        let line = format!("M{} {}v{}", grip.middle(), grip.y, grip.height);
        let text = words::partition_handle(partition);
        let shapes = vec![
            Shape::rect("grip", grip, 0),
            Shape::path("mark", &line),
            Shape::rect("handle", handle, HANDLE_HEIGHT / 2),
            Shape::label(
                "small inverse middle",
                handle.middle(),
                handle.y + HANDLE_BASELINE,
                &text,
            ),
        ];
        Shape::group("divider", shapes)
    }
}
