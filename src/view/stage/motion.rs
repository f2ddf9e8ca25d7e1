//! How cards travel between two scenes.

use super::group::Group;
use super::{Card, MOST_CARDS, Scene};
use crate::cluster::Cluster;
use crate::model::PodId;
use crate::view::Rect;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub rect: Rect,
    /// Both in percent.
    pub opacity: i32,
    pub lift: i32,
}

impl Pose {
    pub fn resting(rect: Rect) -> Self {
        Self {
            rect,
            opacity: 100,
            lift: 0,
        }
    }

    fn between(from: Self, to: Self, progress: f64, flies: bool) -> Self {
        let eased = progress * progress * (3.0 - 2.0 * progress);
        let mix = |from: i32, to: i32, share: f64| {
            from + (f64::from(to - from) * share.clamp(0.0, 1.0)).round() as i32
        };
        let [x, y, width, height] = [
            (from.rect.x, to.rect.x),
            (from.rect.y, to.rect.y),
            (from.rect.width, to.rect.width),
            (from.rect.height, to.rect.height),
        ]
        .map(|(from, to)| mix(from, to, eased));
        // A card in flight is solid for nearly all the way.
        let fade = if !flies {
            eased
        } else if to.opacity > from.opacity {
            progress * 6.0
        } else {
            progress * 6.0 - 5.0
        };
        Self {
            rect: Rect {
                x,
                y,
                width,
                height,
            },
            opacity: mix(from.opacity, to.opacity, fade),
            lift: if flies {
                (400.0 * progress * (1.0 - progress)) as i32
            } else {
                0
            },
        }
    }
}

/// A pod that takes the place of a deleted one starts where that one stands. Any other drops from the budget bar.
pub fn assign_origins(cluster: &Cluster, groups: &[Group], cards: &mut [Card], width: i32) {
    if cards.len() > MOST_CARDS {
        return;
    }
    let mut leaving: Vec<(PodId, Rect)> = cards
        .iter()
        .filter(|card| card.state == "terminating")
        .map(|card| (card.pod, card.rect))
        .collect();
    leaving.sort_by_key(|item| cluster[item.0].deleted);
    for card in cards
        .iter_mut()
        .rev()
        .filter(|card| card.state != "terminating")
    {
        let (pod, own) = (&cluster[card.pod], card.rect);
        let older = || {
            groups
                .iter()
                .filter(|group| group.version.is_some() && group.version != pod.version)
                .map(|group| group.grid().cell(group.pods.len()))
                .next()
        };
        let replaced = (pod.replaces && groups.iter().any(|group| group.version.is_some()))
            .then(|| leaving.pop().map(|(_, rect)| rect).or_else(older))
            .flatten();
        let above = if groups.iter().any(|group| group.version.is_some()) {
            width - own.width / 2 - 8
        } else {
            own.middle() - own.width / 4
        };
        card.origin = Some(replaced.unwrap_or(Rect::new(above, 22, own.width / 2, own.height / 3)));
    }
}

impl Scene {
    /// Each card to draw, at `progress` of the way from a previous scene.
    pub fn poses<'a>(&'a self, previous: Option<(&'a Self, f64)>) -> Vec<(&'a Card, Pose)> {
        if self.cards.len() > MOST_CARDS {
            return Vec::new();
        }
        let Some((previous, progress)) = previous
            .filter(|(previous, progress)| previous.cards.len() <= MOST_CARDS && *progress < 1.0)
        else {
            return self
                .cards
                .iter()
                .map(|card| (card, Pose::resting(card.rect)))
                .collect();
        };
        let mut before: BTreeMap<PodId, &Card> =
            previous.cards.iter().map(|card| (card.pod, card)).collect();
        let unborn = |card: &Card| Pose {
            opacity: 0,
            ..Pose::resting(card.origin.unwrap_or(card.rect))
        };
        let (mut settled, mut flying) = (Vec::new(), Vec::new());
        for card in &self.cards {
            match before.remove(&card.pod) {
                Some(old) => settled.push((
                    card,
                    Pose::between(
                        Pose::resting(old.rect),
                        Pose::resting(card.rect),
                        progress,
                        false,
                    ),
                )),
                None => flying.push((
                    card,
                    Pose::between(
                        unborn(card),
                        Pose::resting(card.rect),
                        progress,
                        card.origin.is_some(),
                    ),
                )),
            }
        }
        // A terminating card fades where it stands. Any other is being un-created, as the playhead steps back.
        flying.extend(before.iter().map(|(_, old)| {
            (
                *old,
                Pose::between(
                    Pose::resting(old.rect),
                    unborn(old),
                    progress,
                    old.origin.is_some(),
                ),
            )
        }));
        settled.append(&mut flying);
        settled
    }
}
