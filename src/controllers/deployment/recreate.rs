//! Recreate: every old pod is gone before the first new one is asked for.

use super::sync::Rollout;
use crate::model::Resize;

impl Rollout<'_> {
    /// Takes one step, and gives whether the rollout is still on its old ReplicaSets.
    pub fn recreate(&mut self) -> bool {
        let mut has_stopped_any = false;
        for &set in self.sets().iter() {
            if self.is_active_old(set) {
                self.resize(set, 0, Resize::RecreateStop);
                has_stopped_any = true;
            }
        }
        if has_stopped_any || self.old_pods() > 0 {
            return true;
        }

        let new_set = self.find_or_create_new_set();
        if self.cluster[new_set].replicas != self.desired {
            let why = if self.sets().len() == 1 {
                Resize::Alone
            } else {
                Resize::RecreateStart
            };
            self.resize(new_set, self.desired, why);
        }
        false
    }

    /// Terminating ones included: the only place where a Deployment looks at pods.
    pub fn old_pods(&self) -> u32 {
        let new_pods = self.new_set.map_or(0, |set| self.cluster[set].pods.len());
        self.sum(|set| set.pods.len() as u32) - new_pods as u32
    }
}
