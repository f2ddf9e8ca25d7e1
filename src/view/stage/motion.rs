//! How cards travel between two scenes.

use super::group::Group;
use super::{Card, Scene, budget};
use crate::cluster::Cluster;
use crate::insight::PodState;
use crate::model::PodId;
use crate::model::order;
use crate::view::Rect;
use std::collections::HashMap;

/// A card in flight fades in or out within a sixth of the way.
const FADES_PER_FLIGHT: f64 = 6.0;
/// Between the stage's right edge and a card that drops from the end of the budget bar.
const DROP_MARGIN: i32 = 8;

/// Where a card is drawn in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub rect: Rect,
    /// In percent.
    pub opacity: i32,
    /// How high it is above the stage, in percent of the top of its flight.
    pub lift: i32,
}

pub struct PosedCard<'a> {
    pub card: &'a Card,
    pub pose: Pose,
}

/// Starts slowly and ends slowly. Both its argument and its result run from 0 to 1.
pub fn eased(progress: f64) -> f64 {
    progress * progress * (3.0 - 2.0 * progress)
}

fn mix(from: i32, to: i32, share: f64) -> i32 {
    from + (f64::from(to - from) * share.clamp(0.0, 1.0)).round() as i32
}

impl Pose {
    fn resting(rect: Rect) -> Self {
        Self {
            rect,
            opacity: 100,
            lift: 0,
        }
    }

    fn unseen(rect: Rect) -> Self {
        Self {
            opacity: 0,
            ..Self::resting(rect)
        }
    }

    fn sliding_to(self, to: Self, progress: f64) -> Self {
        let share = eased(progress);
        let rect = Rect {
            x: mix(self.rect.x, to.rect.x, share),
            y: mix(self.rect.y, to.rect.y, share),
            width: mix(self.rect.width, to.rect.width, share),
            height: mix(self.rect.height, to.rect.height, share),
        };
        Self {
            rect,
            opacity: mix(self.opacity, to.opacity, share),
            lift: 0,
        }
    }

    /// Like sliding, but in an arc, and solid for nearly all the way.
    fn flying_to(self, to: Self, progress: f64) -> Self {
        let fade = if to.opacity > self.opacity {
            progress * FADES_PER_FLIGHT
        } else {
            progress * FADES_PER_FLIGHT - (FADES_PER_FLIGHT - 1.0)
        };
        Self {
            opacity: mix(self.opacity, to.opacity, fade),
            // A parabola that reaches 100 halfway.
            lift: (400.0 * progress * (1.0 - progress)) as i32,
            ..self.sliding_to(to, progress)
        }
    }
}

impl Card {
    fn entering(&self, progress: f64) -> Pose {
        let home = Pose::resting(self.rect);
        match self.origin {
            Some(origin) => Pose::unseen(origin).flying_to(home, progress),
            None => Pose::unseen(self.rect).sliding_to(home, progress),
        }
    }

    /// A terminating card fades where it stands. Any other flies back, as the playhead is stepping back.
    fn leaving(&self, progress: f64) -> Pose {
        let home = Pose::resting(self.rect);
        match self.origin {
            Some(origin) => home.flying_to(Pose::unseen(origin), progress),
            None => home.sliding_to(Pose::unseen(self.rect), progress),
        }
    }
}

/// A pod that takes the place of a deleted one starts where that one stands. Any other drops from the budget bar.
pub fn assign_origins(cluster: &Cluster, groups: &[Group], cards: &mut [Card], width: i32) {
    let has_versions = groups.iter().any(|group| group.version().is_some());
    let (mut terminating, staying): (Vec<_>, Vec<_>) = cards
        .iter_mut()
        .partition(|card| card.state == PodState::Terminating);
    order::sort_by_key(&mut terminating, |card| {
        let deletion = cluster[card.pod].deletion()?;
        Some((deletion.at, deletion.deadline))
    });

    // The newest pod is paired with the one that was deleted last.
    for card in staying.into_iter().rev() {
        let mut replaced = None;
        if has_versions && cluster[card.pod].replaces {
            replaced = match terminating.pop() {
                Some(old) => Some(old.rect),
                None => vacated_place(groups, card),
            };
        }

        let small_width = card.rect.width / 2;
        let left = if has_versions {
            width - small_width - DROP_MARGIN
        } else {
            card.rect.middle() - small_width / 2
        };
        let on_the_bar = Rect::new(left, budget::BAR_TOP - 1, small_width, card.rect.height / 3);
        card.origin = Some(replaced.unwrap_or(on_the_bar));
    }
}

/// Where the pod that a card replaces stood, if it has already gone: after the last of another version.
fn vacated_place(groups: &[Group], card: &Card) -> Option<Rect> {
    let other = groups
        .iter()
        .find(|group| group.version().is_some() && group.version() != card.version())?;
    Some(other.grid().cell(other.pods.len()))
}

impl Scene {
    /// Each card to draw, from the bottom up. `previous` is as for `foreground`.
    pub fn poses<'a>(&'a self, previous: Option<(&'a Self, f64)>) -> Vec<PosedCard<'a>> {
        if self.is_tiled() {
            return Vec::new();
        }
        match previous {
            Some((previous, progress)) if progress < 1.0 && !previous.is_tiled() => {
                self.poses_on_the_way(previous, progress)
            }
            _ => {
                let at_rest = |card: &'a Card| PosedCard {
                    card,
                    pose: Pose::resting(card.rect),
                };
                self.cards.iter().map(at_rest).collect()
            }
        }
    }

    fn poses_on_the_way<'a>(&'a self, previous: &'a Self, progress: f64) -> Vec<PosedCard<'a>> {
        let mut before: HashMap<PodId, &Card> =
            previous.cards.iter().map(|card| (card.pod, card)).collect();

        let mut posed = Vec::new();
        let mut entering = Vec::new();
        for card in &self.cards {
            match before.remove(&card.pod) {
                Some(old) => {
                    let pose =
                        Pose::resting(old.rect).sliding_to(Pose::resting(card.rect), progress);
                    posed.push(PosedCard { card, pose });
                }
                None => entering.push(PosedCard {
                    card,
                    pose: card.entering(progress),
                }),
            }
        }

        posed.append(&mut entering);
        let gone = previous
            .cards
            .iter()
            .filter(|card| before.contains_key(&card.pod));
        for card in gone {
            posed.push(PosedCard {
                card,
                pose: card.leaving(progress),
            });
        }
        posed
    }
}
