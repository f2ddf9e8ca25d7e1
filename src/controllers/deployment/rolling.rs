//! RollingUpdate: grow the new ReplicaSet within the ceiling, shrink the old ones down to the floor.

use super::Rollout;
use crate::model::{Resize, SetId};

impl Rollout<'_> {
    /// Takes one step, and gives whether it resized anything.
    pub(super) fn roll(&mut self) -> bool {
        let new_set = self.new_set.unwrap_or_else(|| self.create_new_set());
        self.resize_new_set(new_set) || self.shrink_old_sets(new_set)
    }

    /// Upstream: `NewRSNewReplicas`. Terminating pods take up no surge room.
    fn resize_new_set(&mut self, set: SetId) -> bool {
        let (size, requested, desired) =
            (self.cluster[set].replicas, self.requested(), self.desired);
        let to = (size + self.ceiling().saturating_sub(requested)).min(desired);
        let why = match size {
            _ if size > desired => Resize::AboveDesired,
            _ if size == requested => Resize::Alone,
            _ => Resize::SurgeRoom {
                requested,
                desired,
                surge: self.surge,
            },
        };
        if to != size {
            self.resize(set, to, why);
        }
        to != size
    }

    /// Upstream: `reconcileOldReplicaSets`.
    fn shrink_old_sets(&mut self, new_set: SetId) -> bool {
        let (new, requested) = (&self.cluster[new_set], self.requested());
        // Pods of the new set that are not available yet use up the budget as missing ones would.
        let mut budget =
            (requested + new.status.available).saturating_sub(self.floor() + new.replicas);
        if budget == 0 {
            return false;
        }
        let (sets, mut available) = (self.sets(), new.status.available);
        for id in sets.iter().copied() {
            if !self.is_active_old(id) {
                continue;
            }
            let (size, healthy) = (self.cluster[id].replicas, self.cluster[id].status.available);
            // Its status lags a resize, so nothing can be judged until it has synced.
            let Some(unhealthy) = size.checked_sub(healthy) else {
                return false;
            };
            let removed = unhealthy.min(budget);
            if removed > 0 {
                self.resize(id, size - removed, Resize::Unhealthy { unhealthy });
            }
            budget -= removed;
            available += healthy;
        }
        let why = Resize::SpareAvailability {
            available,
            desired: self.desired,
            unavailable: self.unavailable,
        };
        let mut spare = available.saturating_sub(self.floor());
        for id in sets.iter().copied() {
            let size = self.cluster[id].replicas;
            if spare > 0 && self.is_active_old(id) {
                self.resize(id, size.saturating_sub(spare), why);
                spare = spare.saturating_sub(size);
            }
        }
        self.requested() != requested
    }
}
