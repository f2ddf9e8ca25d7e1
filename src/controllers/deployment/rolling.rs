//! RollingUpdate: grow the new ReplicaSet within the ceiling, shrink the old ones down to the floor.

use super::sync::Rollout;
use crate::model::{Resize, SetId};

impl Rollout<'_> {
    /// Takes one step, and gives whether it resized anything.
    pub fn roll(&mut self) -> bool {
        let new_set = self.find_or_create_new_set();
        self.resize_new_set(new_set) || self.shrink_old_sets(new_set)
    }

    /// Upstream: `NewRSNewReplicas`. Terminating pods take up no surge room.
    fn resize_new_set(&mut self, set: SetId) -> bool {
        let size = self.cluster[set].replicas;
        let requested = self.requested();
        let room = self.ceiling().saturating_sub(requested);
        let to = (size + room).min(self.desired);
        if to == size {
            return false;
        }

        let why = if size > self.desired {
            Resize::AboveDesired
        } else if size == requested {
            Resize::Alone
        } else {
            Resize::SurgeRoom {
                requested,
                desired: self.desired,
                surge: self.allowance.surge,
            }
        };
        self.resize(set, to, why);
        true
    }

    /// Upstream: `reconcileOldReplicaSets`.
    ///
    /// Pods of the new set that are not available yet use up the budget as missing ones would. With a
    /// floor of 8, 13 requested and 5 new ones still starting, 13 - 8 - 5 = 0 may go.
    fn shrink_old_sets(&mut self, new_set: SetId) -> bool {
        let new = &self.cluster[new_set];
        let requested = self.requested();
        let budget = (requested + new.status.available).saturating_sub(self.floor() + new.replicas);
        if budget == 0 {
            return false;
        }

        let new_available = new.status.available;
        let Some(old_available) = self.remove_unhealthy(budget) else {
            return false;
        };
        self.remove_spare(new_available + old_available);
        self.requested() != requested
    }

    /// Shrinks old sets by up to `budget` pods that are not available, which costs nothing.
    /// Gives how many available pods they have, or `None` if one of them can't be judged yet.
    fn remove_unhealthy(&mut self, mut budget: u32) -> Option<u32> {
        let mut available = 0;
        for &set in self.sets().iter() {
            if !self.is_active_old(set) {
                continue;
            }

            let size = self.cluster[set].replicas;
            let healthy = self.cluster[set].status.available;
            // Its status lags a resize until it has synced.
            let unhealthy = size.checked_sub(healthy)?;
            let removed = unhealthy.min(budget);
            if removed > 0 {
                self.resize(set, size - removed, Resize::Unhealthy { unhealthy });
            }
            budget -= removed;
            available += healthy;
        }
        Some(available)
    }

    /// Shrinks old sets, oldest first, by as many pods as are available above the floor.
    fn remove_spare(&mut self, available: u32) {
        let why = Resize::SpareAvailability {
            available,
            desired: self.desired,
            unavailable: self.allowance.unavailable,
        };
        let mut spare = available.saturating_sub(self.floor());
        for &set in self.sets().iter() {
            if spare > 0 && self.is_active_old(set) {
                let size = self.cluster[set].replicas;
                let removed = size.min(spare);
                self.resize(set, size - removed, why);
                spare -= removed;
            }
        }
    }
}
