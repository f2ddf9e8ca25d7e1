//! Recreate: every old pod is gone before the first new one is asked for.

use super::Rollout;
use crate::model::Resize;

impl Rollout<'_> {
    /// Takes one step, and gives whether the rollout is still on its old ReplicaSets.
    pub(super) fn recreate(&mut self) -> bool {
        let active: Vec<_> = self
            .sets()
            .iter()
            .copied()
            .filter(|set| self.is_active_old(*set))
            .collect();
        active
            .iter()
            .for_each(|set| self.resize(*set, 0, Resize::RecreateStop));
        if !active.is_empty() || self.old_pods() > 0 {
            return true;
        }
        let new_set = self.new_set.unwrap_or_else(|| self.create_new_set());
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
    pub(super) fn old_pods(&self) -> u32 {
        let new = self
            .new_set
            .map_or(0, |set| self.cluster[set].pods.len() as u32);
        self.sum(|set| set.pods.len() as u32) - new
    }
}
