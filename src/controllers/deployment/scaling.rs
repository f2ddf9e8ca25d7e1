//! A change of `replicas`, shared out among the ReplicaSets that have pods. Upstream: `scale` in `sync.go`.

use super::Rollout;
use crate::api::Strategy;
use crate::model::{Resize, SetId};

impl Rollout<'_> {
    pub(super) fn is_scaling_event(&self) -> bool {
        self.sum(|set| {
            (set.replicas > 0
                && set
                    .sized_for
                    .is_some_and(|(desired, _)| desired != self.desired))
            .into()
        }) > 0
    }

    pub(super) fn scale(&mut self) {
        let sets = self.sets();
        let active: Vec<SetId> = sets
            .iter()
            .copied()
            .filter(|set| self.cluster[*set].replicas > 0)
            .collect();
        if active.len() <= 1 {
            let only = active
                .first()
                .or(self.new_set.as_ref())
                .or(sets.last())
                .copied();
            if let Some(set) = only.filter(|set| self.cluster[*set].replicas != self.desired) {
                self.resize(set, self.desired, Resize::Scaled);
            }
        } else if self.is_new_set_saturated() {
            let old = active
                .into_iter()
                .filter(|set| Some(*set) != self.new_set)
                .collect::<Vec<_>>();
            old.into_iter()
                .for_each(|set| self.resize(set, 0, Resize::NewSetSaturated));
        } else if self.deployment().spec.strategy != Strategy::Recreate {
            self.scale_proportionally(active);
        }
    }

    fn is_new_set_saturated(&self) -> bool {
        self.new_set
            .map(|set| &self.cluster[set])
            .is_some_and(|set| {
                let sized_for = set.sized_for.map(|(desired, _)| desired);
                (set.replicas, set.status.available, sized_for)
                    == (self.desired, self.desired, Some(self.desired))
            })
    }

    /// Stuck at 8 old and 5 new under a ceiling of 13, a new ceiling of 18 gives 8 × 18/13 = 11 and 5 × 18/13 = 7.
    fn scale_proportionally(&mut self, mut active: Vec<SetId>) {
        let allowed = if self.desired > 0 {
            i64::from(self.ceiling())
        } else {
            0
        };
        let change = allowed - i64::from(self.requested());
        active.sort_by(|a, b| {
            let by_age = if change > 0 { b.cmp(a) } else { a.cmp(b) };
            self.cluster[*b]
                .replicas
                .cmp(&self.cluster[*a].replicas)
                .then(by_age)
        });
        let (mut left, mut sizes) = (change, Vec::new());
        for set in active.iter().map(|set| &self.cluster[*set]) {
            let size = i64::from(set.replicas);
            let earlier = set.sized_for.map(|(_, most)| most).filter(|most| *most > 0);
            let earlier = i64::from(earlier.unwrap_or(self.deployment().status.replicas));
            let share =
                (size.saturating_mul(allowed).saturating_add(earlier / 2)).checked_div(earlier);
            let wanted = share.map_or(0, |share| share - size);
            let granted = match left {
                0 => 0,
                _ if change > 0 => wanted.min(left),
                _ => wanted.max(left),
            };
            left -= granted;
            sizes.push(size + granted);
        }
        sizes[0] += left;
        let why = Resize::Proportional {
            desired: self.desired,
            surge: self.surge,
        };
        for (set, size) in active.into_iter().zip(sizes) {
            self.resize(
                set,
                size.clamp(0, i64::from(crate::model::limits::LIVE_PODS)) as u32,
                why,
            );
        }
    }
}
