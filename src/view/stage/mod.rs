//! The stage: pods as cards in groups, under a budget bar and the flow of requests.

mod budget;
mod card;
mod grid;
mod group;
mod layout;
mod motion;
mod requests;

pub use card::{Card, STATES, icon};
pub use motion::Pose;

use super::{Rect, Shape};
use crate::cluster::Cluster;
use crate::insight::Story;
use crate::model::{Millis, NodeId, PodId};
use group::Group;
use std::rc::Rc;

/// With more pods than this, those that look alike are drawn as one path, and do not slide.
const MOST_CARDS: usize = 400;
const BUDGET_HEIGHT: i32 = 42;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub width: i32,
    pub height: i32,
    pub by_node: bool,
    pub traffic: bool,
}

pub struct Scene {
    story: Rc<Story>,
    pub frame: Frame,
    /// What stands still while a step is shown.
    pub backdrop: Shape,
    pub cards: Vec<Card>,
    groups: Vec<Group>,
    /// Where the requests' pill is.
    gate: Option<i32>,
    wires: Vec<requests::Wire>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Pod(PodId),
    Node(NodeId),
}

impl Scene {
    pub fn new(story: &Rc<Story>, cluster: &Cluster, step: usize, frame: Frame) -> Self {
        let workload = story
            .workload
            .filter(|workload| workload.index() < cluster.sets.len());
        let gate = (frame.traffic && story.flow().is_some_and(|flow| !flow.spans.is_empty()))
            .then_some(BUDGET_HEIGHT + 8);
        let top = BUDGET_HEIGHT
            + if gate.is_some() {
                requests::height(story, frame.width) + 8
            } else {
                12
            };
        let area = Rect::new(0, top, frame.width, frame.height - top);
        let (groups, mut shapes) = layout::arrange(story, cluster, step, area, frame.by_node);
        shapes.extend(
            workload.map(|workload| budget::bar(story, cluster, step, workload, frame.width)),
        );
        let mut cards = Vec::new();
        for group in &groups {
            shapes.push(group.shape());
            let places = group.grid();
            cards.extend(
                group
                    .pods
                    .iter()
                    .enumerate()
                    .map(|(index, pod)| Card::new(story, cluster, *pod, places.cell(index))),
            );
            let wanted = (group.pods.len()..group.pods.len() + group.missing).take(MOST_CARDS);
            shapes.extend(wanted.map(|index| {
                Shape::rect(
                    &format!("vacancy {}", group.class),
                    places.cell(index),
                    8.min(places.cell(0).width / 4),
                )
            }));
        }
        motion::assign_origins(cluster, &groups, &mut cards, frame.width);
        if cards.len() > MOST_CARDS {
            shapes.extend(card::merged(&cards));
        }
        let wires = requests::wires(&groups, &cards, frame.width);
        Self {
            story: story.clone(),
            frame,
            backdrop: Shape::group("backdrop", shapes),
            cards,
            groups,
            gate,
            wires,
        }
    }

    /// What moves: requests, countdowns, and cards on their way from `previous`. `phase` runs from 0 to 1 as dots travel.
    pub fn foreground(
        &self,
        time: Millis,
        phase: f64,
        previous: Option<(&Self, f64)>,
    ) -> Vec<Shape> {
        let mut shapes = vec![self.requests(time, phase)];
        shapes.extend(
            self.poses(previous)
                .into_iter()
                .map(|(card, pose)| card.shape(time, pose)),
        );
        shapes
    }

    pub fn requests(&self, time: Millis, phase: f64) -> Shape {
        Shape::group(
            "requests",
            self.gate
                .map(|top| {
                    requests::shapes(
                        &self.story,
                        &self.groups,
                        &self.wires,
                        time,
                        phase,
                        top,
                        self.frame.width,
                    )
                })
                .unwrap_or_default(),
        )
    }

    pub fn hit(&self, x: i32, y: i32) -> Option<Hit> {
        let pod = self
            .cards
            .iter()
            .find(|card| card.rect.contains(x, y))
            .map(|card| Hit::Pod(card.pod));
        pod.or_else(|| {
            self.groups
                .iter()
                .find(|group| group.rect.contains(x, y))?
                .node
                .map(Hit::Node)
        })
    }

    /// The partition that a divider dragged to this point means.
    pub fn partition_at(&self, x: i32, y: i32) -> Option<u32> {
        let ordinals = self
            .groups
            .iter()
            .filter_map(|group| Some((group.slot?, group.rect)));
        let (slot, rect) = ordinals.min_by_key(|(_, rect)| {
            (
                (y - rect.y - rect.height / 2).abs(),
                (x - rect.middle()).abs(),
            )
        })?;
        Some(slot + u32::from(x > rect.middle()))
    }
}

fn colour_class(colour: Option<u8>) -> &'static str {
    colour.map_or("neutral", |colour| {
        ["c0", "c1", "c2", "c3", "c4", "c5"][usize::from(colour)]
    })
}

/// Cuts text to what fits in `width` pixels, at `per_character` tenths of a pixel each.
fn fitted(text: &str, width: i32, per_character: i32) -> String {
    crate::model::text::clipped(text, (width.max(0) * 10 / per_character) as usize)
}
