//! One pod on the stage. A state is a shape, an icon and a word, never only a colour.

use super::face::Face;
use super::grid::Size;
use super::motion::Pose;
use super::style::colour_class;
use crate::api::Strategy;
use crate::cluster::{Cluster, Phase, Pod};
use crate::insight::{PodState, Story};
use crate::model::{Millis, PodId, SetId};
use crate::view::{Rect, Shape};
use crate::words::stage as words;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// How far a card tilts at the top of its flight.
const MOST_TILT_DEGREES: i32 = 4;

#[derive(Clone)]
pub struct Card {
    pub pod: PodId,
    pub rect: Rect,
    pub state: PodState,
    /// Only deleting it will update it.
    pub is_outdated: bool,
    /// Where it slides in from when it is created.
    pub(super) origin: Option<Rect>,
    colour: Option<u8>,
    row: Rc<Pod>,
    /// The wait that it is in, if the end of that is known.
    countdown: Option<Range<Millis>>,
}

impl Card {
    pub(super) fn new(story: &Story, cluster: &Cluster, id: PodId, rect: Rect) -> Self {
        let pod = &cluster.pods[id.index()];
        let state = PodState::of(cluster, id);
        let made_from = pod.made_from().map(|birth| birth.version);
        Self {
            pod: id,
            rect,
            state,
            is_outdated: is_outdated(cluster, pod),
            origin: None,
            colour: story.analysis.colour(made_from),
            row: pod.clone(),
            countdown: countdown(cluster, pod, state),
        }
    }

    pub(super) fn version(&self) -> Option<SetId> {
        self.row.version
    }

    /// The card as it looks at a time within its step.
    pub fn shape(&self, time: Millis, pose: Pose) -> Shape {
        let Rect {
            x,
            y,
            width,
            height,
        } = pose.rect;
        let face = self.face(time, Size { width, height });

        let tilt = -pose.lift * MOST_TILT_DEGREES / 100;
        let transform = format!(
            "translate({x} {y}) rotate({tilt} {} {})",
            width / 2,
            height / 2
        );
        let id = self.pod.0.to_string();
        let card = Shape::group(&self.class(pose), face.shapes())
            .with_key(&id)
            .set("transform", &transform)
            .set("opacity", &format!("{}%", pose.opacity))
            .set("data-pod", &id);

        if !face.shows_name() {
            card
        } else if self.is_outdated {
            card.button(&words::outdated_pod_label(
                &face.name,
                face.tag,
                &face.status,
            ))
        } else {
            card.button(&words::pod_label(&face.name, face.tag, &face.status))
        }
    }

    fn face(&self, time: Millis, size: Size) -> Face<'_> {
        let pod = &self.row;
        let status = match (self.state, &self.countdown) {
            (PodState::Ready, Some(wait)) => {
                words::ready_with_countdown(wait.end.saturating_sub(time))
            }
            _ => words::pod_status(pod, self.state, time, Face::room_for_status(size)),
        };
        let badge = match pod.restarts() {
            _ if self.is_outdated => Some(words::OUTDATED.to_owned()),
            0 => None,
            restarts => Some(words::restarts(restarts)),
        };
        Face {
            size,
            state: self.state,
            name: pod.short_name(),
            tag: pod.template.tag(),
            status,
            badge,
            countdown: self.countdown.clone(),
            time,
        }
    }

    fn class(&self, pose: Pose) -> String {
        let mut class = format!("pod {} {}", self.state.class(), colour_class(self.colour));
        if pose.lift > 0 {
            class.push_str(" lifted");
        }
        if self.is_outdated {
            class.push_str(" outdated");
        }
        class
    }
}

fn is_outdated(cluster: &Cluster, pod: &Pod) -> bool {
    let Some(owner) = pod.owner.map(|owner| &cluster[owner]) else {
        return false;
    };
    pod.is_active()
        && owner.strategy() == Some(Strategy::OnDelete)
        && owner.template.hash != pod.template.hash
}

/// What a pod is waiting out: its pull, `minReadySeconds`, a back-off or its shutdown.
fn countdown(cluster: &Cluster, pod: &Pod, state: PodState) -> Option<Range<Millis>> {
    let main = pod.main();
    match (state, main.phase) {
        (PodState::Pending, _) => pod.admitted.map(|since| since..since + main.behaviour.pull),
        (PodState::Ready, _) => pod
            .ready_since
            .map(|since| since..since + cluster.min_ready_of(pod)),
        (PodState::Failing, Phase::BackOff { until }) => main.last_exit.map(|exit| exit.at..until),
        (PodState::Terminating, Phase::Stopping { exit, .. }) => {
            pod.deletion().map(|deletion| deletion.at..exit)
        }
        _ => None,
    }
}

/// One path for all the cards that look alike, for when there are too many to draw singly.
pub(super) fn tiles(cards: &[Card]) -> Vec<Shape> {
    let mut outlines: BTreeMap<(PodState, Option<u8>), String> = BTreeMap::new();
    for card in cards {
        let Rect {
            x,
            y,
            width,
            height,
        } = card.rect;
        // Pods that are not available are drawn smaller, as there is no room for an icon.
        let inset = match card.state {
            PodState::Available => 0,
            _ => width.min(height) / 5,
        };
        let across = width - 2 * inset;
        let down = height - 2 * inset;
        let outline = outlines.entry((card.state, card.colour)).or_default();
        outline.push_str(&format!(
            "M{} {}h{across}v{down}h-{across}z",
            x + inset,
            y + inset
        ));
    }

    let mut shapes = Vec::new();
    for ((state, colour), outline) in outlines {
        let class = format!("tiles {} {}", state.class(), colour_class(colour));
        shapes.push(Shape::path(&class, &outline));
    }
    shapes
}
