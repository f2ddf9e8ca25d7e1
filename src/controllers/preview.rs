//! Statuses for someone who looks in the middle of an instant.
//!
//! A controller writes its status as the last thing in a sync. So between a pod's change and that
//! sync, which is where many steps stand, the status would be behind the pods.

use crate::cluster::{Cluster, Set};
use crate::model::SetId;

/// The sets as their controllers left them. They must be put back before the cluster moves on.
#[derive(Clone, Default)]
pub struct Preview {
    originals: Vec<(SetId, Set)>,
}

impl Preview {
    /// Counts anew for every set whose sync is still to come at this instant.
    pub fn show(&mut self, cluster: &mut Cluster) {
        let queued: Vec<SetId> = cluster.agenda.queued().collect();
        let owners: Vec<SetId> = queued.iter().filter_map(|id| cluster[*id].owner).collect();

        // An owner adds up its versions, so it comes after them.
        for id in queued.into_iter().chain(owners) {
            if !cluster[id].gone {
                self.originals.push((id, cluster[id].clone()));
                let observed = cluster[id].status.observed;
                cluster[id].kind.controller().recount(cluster, id);
                cluster[id].status.observed = observed;
            }
        }
    }

    pub fn undo(&mut self, cluster: &mut Cluster) {
        while let Some((id, set)) = self.originals.pop() {
            cluster[id] = set;
        }
    }
}
