//! The stage: pods as cards in groups, under a budget bar and the flow of requests.

mod budget;
mod card;
mod cell;
mod column;
mod face;
mod grid;
mod group;
mod layout;
mod motion;
mod requests;
mod style;
mod wires;

pub use crate::insight::PodState;
pub(super) use budget::usable_ceiling;
pub use card::Card;
pub use motion::{Pose, PosedCard};
pub(super) use style::{Pitch, colour_class};

use super::{Rect, Shape};
use crate::cluster::{Cluster, Set};
use crate::insight::Story;
use crate::model::{Millis, NodeId, PodId};
use group::Group;
use layout::Divider;
use requests::Requests;
use std::rc::Rc;

/// With more pods than this, those that look alike are drawn as one path, and do not slide.
const MOST_CARDS: usize = 400;
const GAP_ABOVE_REQUESTS: i32 = 8;
const GAP_ABOVE_GROUPS: i32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    /// As suits the workload's kind: by version, by ordinal or by node.
    #[default]
    Natural,
    ByNode,
}

/// The room that a scene has, in pixels, and what it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub width: i32,
    pub height: i32,
    pub grouping: Grouping,
    pub shows_requests: bool,
}

/// The stage at one step.
pub struct Scene {
    pub frame: Frame,
    /// What stands still while the step is shown.
    pub backdrop: Shape,
    pub cards: Vec<Card>,
    groups: Vec<Group>,
    divider: Option<Divider>,
    requests: Option<Requests>,
}

/// What is under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Pod(PodId),
    /// A pod that only deleting will update. Its card says so.
    OutdatedPod(PodId),
    Node(NodeId),
    /// The handle of a StatefulSet's partition.
    Divider,
}

impl Scene {
    /// `cluster` is the one at `step`.
    pub fn new(story: &Rc<Story>, cluster: &Cluster, step: usize, frame: Frame) -> Self {
        let has_requests =
            frame.shows_requests && story.flow().is_some_and(|flow| !flow.spans.is_empty());
        let requests_top = budget::HEIGHT + GAP_ABOVE_REQUESTS;
        let groups_top = if has_requests {
            requests_top + requests::height(story, frame.width)
        } else {
            budget::HEIGHT + GAP_ABOVE_GROUPS
        };
        let area = Rect::new(0, groups_top, frame.width, frame.height - groups_top);
        let arrangement = layout::arrange(story, cluster, step, area, frame.grouping);

        let mut backdrop = Vec::new();
        backdrop.extend(arrangement.footnote);
        backdrop.extend(arrangement.divider.as_ref().map(Divider::shape));
        if let Some(workload) = story.workload
            && workload.index() < cluster.sets.len()
        {
            backdrop.push(budget::bar(story, cluster, step, workload, frame.width));
        }

        let groups = arrangement.groups;
        let mut cards = Vec::new();
        for group in &groups {
            let grid = group.grid();
            backdrop.push(group.shape());
            backdrop.extend(group.vacancies(grid).take(MOST_CARDS));
            for (index, pod) in group.pods.iter().enumerate() {
                cards.push(Card::new(story, cluster, *pod, grid.cell(index)));
            }
        }
        if cards.len() > MOST_CARDS {
            backdrop.extend(card::tiles(&cards));
        } else {
            motion::assign_origins(cluster, &groups, &mut cards, frame.width);
        }

        let requests =
            has_requests.then(|| Requests::new(story, &groups, &cards, requests_top, frame.width));
        Self {
            frame,
            backdrop: Shape::group("backdrop", backdrop),
            cards,
            groups,
            divider: arrangement.divider,
            requests,
        }
    }

    /// What moves: requests, countdowns and cards. Each shape has a key.
    ///
    /// The dots travel their wires once as `phase` grows by 1. `previous` is the scene that the
    /// cards are leaving, and how far they have come, from 0 to 1.
    pub fn foreground(
        &self,
        time: Millis,
        phase: f64,
        previous: Option<(&Self, f64)>,
    ) -> Vec<Shape> {
        let mut shapes = vec![self.requests(time, phase)];
        for posed in self.poses(previous) {
            shapes.push(posed.card.shape(time, posed.pose));
        }
        shapes
    }

    /// The part of the foreground that is not cards.
    pub fn requests(&self, time: Millis, phase: f64) -> Shape {
        let shapes = match &self.requests {
            Some(requests) => requests.shapes(time, phase),
            None => Vec::new(),
        };
        Shape::group("requests", shapes).with_key("requests")
    }

    pub fn hit(&self, x: i32, y: i32) -> Option<Hit> {
        if let Some(card) = self.cards.iter().find(|card| card.rect.contains(x, y)) {
            return Some(self.hit_on(card));
        }
        if self
            .divider
            .as_ref()
            .is_some_and(|divider| divider.contains(x, y))
        {
            return Some(Hit::Divider);
        }
        let group = self.groups.iter().find(|group| group.rect.contains(x, y))?;
        group.node().map(Hit::Node)
    }

    /// What pressing a pod's card means, if the pod is in this scene.
    pub fn hit_on_pod(&self, pod: PodId) -> Option<Hit> {
        let card = self.cards.iter().find(|card| card.pod == pod)?;
        Some(self.hit_on(card))
    }

    fn hit_on(&self, card: &Card) -> Hit {
        // A tile does not show that it is outdated, so pressing one must not delete it.
        if card.is_outdated && !self.is_tiled() {
            Hit::OutdatedPod(card.pod)
        } else {
            Hit::Pod(card.pod)
        }
    }

    /// The partition that a divider dragged to this point means.
    pub fn partition_at(&self, x: i32, y: i32) -> Option<u32> {
        let distance = |rect: Rect| {
            let down = y - rect.y - rect.height / 2;
            let across = x - rect.middle();
            (down.abs(), across.abs())
        };
        let (slot, nearest) = self
            .groups
            .iter()
            .filter_map(|group| Some((group.slot()?, group.rect)))
            .min_by_key(|(_, rect)| distance(*rect))?;
        Some(if x > nearest.middle() { slot + 1 } else { slot })
    }

    fn is_tiled(&self) -> bool {
        self.cards.len() > MOST_CARDS
    }
}

/// Whether a set keeps pods of one template for good, as a ReplicaSet does, and so needs no versions of its own.
pub(super) fn is_own_version(set: &Set) -> bool {
    let profile = set.kind.profile();
    profile.scales && profile.version_kind.is_none()
}
