//! A change of `replicas`, shared out among the ReplicaSets that have pods. Upstream: `scale` in `sync.go`.

use super::sync::Rollout;
use crate::api::Strategy;
use crate::controllers::replica_set::sized_for;
use crate::model::{Resize, SetId, limits, order};

impl Rollout<'_> {
    /// Whether a ReplicaSet with pods was sized for another number of replicas.
    pub fn is_scaling_event(&self) -> bool {
        let sets = self.deployment().versions.iter();
        sets.map(|set| &self.cluster[*set])
            .filter(|set| set.replicas > 0)
            .filter_map(sized_for)
            .any(|sized_for| sized_for.desired != self.desired)
    }

    pub fn scale(&mut self) {
        let mut active = self.sets().to_vec();
        active.retain(|set| self.cluster[*set].replicas > 0);

        if active.len() <= 1 {
            self.scale_one(active.first().copied());
        } else if self.is_new_set_saturated() {
            for set in active {
                if Some(set) != self.new_set {
                    self.resize(set, 0, Resize::NewSetSaturated);
                }
            }
        } else if self.spec.strategy != Strategy::Recreate {
            self.scale_proportionally(active);
        }
    }

    /// Gives all the replicas to the only active set, or else to the latest.
    fn scale_one(&mut self, active: Option<SetId>) {
        let youngest = self.sets().last().copied();
        if let Some(set) = active.or(self.new_set).or(youngest)
            && self.cluster[set].replicas != self.desired
        {
            self.resize(set, self.desired, Resize::Scaled);
        }
    }

    fn is_new_set_saturated(&self) -> bool {
        let Some(set) = self.new_set.map(|set| &self.cluster[set]) else {
            return false;
        };
        set.replicas == self.desired
            && set.status.available == self.desired
            && sized_for(set).is_some_and(|sized_for| sized_for.desired == self.desired)
    }

    fn scale_proportionally(&mut self, mut active: Vec<SetId>) {
        let total = if self.desired > 0 { self.ceiling() } else { 0 };

        // Largest first. Among equals, the newer grows first and the older shrinks first.
        let is_growing = total > self.requested();
        order::sort_by(&mut active, |a, b| {
            let by_size = self.cluster[*b].replicas.cmp(&self.cluster[*a].replicas);
            by_size.then(if is_growing { b.cmp(a) } else { a.cmp(b) })
        });

        let shares: Vec<Share> = active.iter().map(|set| self.share_of(*set)).collect();
        let why = Resize::Proportional {
            desired: self.desired,
            surge: self.allowance.surge,
        };
        for (set, size) in active.into_iter().zip(share_out(&shares, total.into())) {
            self.resize(set, size.clamp(0, limits::LIVE_PODS.into()) as u32, why);
        }
    }

    fn share_of(&self, id: SetId) -> Share {
        let set = &self.cluster[id];
        let ceiling = sized_for(set)
            .map(|sized_for| sized_for.ceiling)
            .filter(|ceiling| *ceiling > 0);
        Share {
            size: set.replicas.into(),
            out_of: ceiling.unwrap_or(self.deployment().status.replicas).into(),
        }
    }
}

/// A ReplicaSet's size, and the ceiling under which it got that size.
#[derive(Clone, Copy)]
struct Share {
    size: i64,
    out_of: i64,
}

impl Share {
    /// The same share of a new total, to the nearest pod.
    fn of(self, total: i64) -> i64 {
        let scaled = self
            .size
            .saturating_mul(total)
            .saturating_add(self.out_of / 2);
        scaled.checked_div(self.out_of).unwrap_or(self.size)
    }
}

/// New sizes that add up to `total`. What rounding leaves over goes to the first.
///
/// Stuck at 8 old and 5 new under a ceiling of 13, a new ceiling of 18 gives 8 × 18/13 = 11 and 5 × 18/13 = 7.
fn share_out(shares: &[Share], total: i64) -> Vec<i64> {
    let change = total - shares.iter().map(|share| share.size).sum::<i64>();
    let mut left = change;
    let mut sizes = Vec::new();
    for share in shares {
        let wanted = share.of(total) - share.size;
        let granted = match left {
            0 => 0,
            _ if change > 0 => wanted.min(left),
            _ => wanted.max(left),
        };
        left -= granted;
        sizes.push(share.size + granted);
    }

    sizes[0] += left;
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_total_is_shared_in_proportion() {
        // Sizes, the ceiling that they had, the new total, and the new sizes.
        let cases: [(&[i64], i64, i64, &[i64]); 4] = [
            (&[8, 5], 13, 18, &[11, 7]),
            (&[8, 5], 13, 7, &[4, 3]),
            (&[8, 5], 13, 0, &[0, 0]),
            (&[1, 1, 1], 3, 4, &[2, 1, 1]),
        ];
        for (sizes, out_of, total, expected) in cases {
            let shares: Vec<Share> = sizes.iter().map(|&size| Share { size, out_of }).collect();
            assert_eq!(share_out(&shares, total), expected, "{sizes:?} to {total}");
        }
    }
}
