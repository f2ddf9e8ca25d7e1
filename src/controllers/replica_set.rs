//! Keeps the number of active pods at `replicas`. Upstream: `replicaset/replica_set.go`.

use super::{ranking, report};
use crate::cluster::Cluster;
use crate::controllers::{Layout, Pacing, Profile};
use crate::model::{Budget, Removal, SetId, Wait};

pub(super) static PROFILE: Profile = Profile {
    version_kind: None,
    version_label: None,
    scales: true,
    pauses: false,
    has_deadline: false,
    strategies: &[],
    pacing: Pacing::None,
    default_strategy: None,
    unavailable_rounding: crate::controllers::Rounding::Down,
    layout: Layout::Versions,
};

pub fn sync(cluster: &mut Cluster, id: SetId) {
    let (desired, active) = (cluster[id].replicas, cluster[id].tally.active);
    let before = cluster[id].status.clone();
    let created =
        (active..desired).try_for_each(|_| cluster.create_pod(id, id, None, None).map(drop));
    report::creation(cluster, id, created);
    if active > desired {
        for (pod, rank) in ranking::first_to_go(cluster, id, (active - desired) as usize) {
            cluster.delete_pod(pod, Some(id), Removal::Ranked(rank), None);
        }
    }
    let set = &mut cluster[id];
    let (tally, status) = (set.tally, &mut set.status);
    (status.replicas, status.ready, status.available) =
        (tally.active, tally.ready, tally.available);
    (status.updated, status.observed) = (tally.active, set.generation);
    match set.owner {
        Some(deployment) if set.status != before => cluster.agenda.enqueue(deployment),
        Some(_) => {}
        None => {
            let wait = (tally.available < desired).then_some(Wait::LastPods {
                available: tally.available,
                desired,
            });
            report::standing(
                cluster,
                id,
                Budget {
                    desired,
                    floor: desired,
                    ceiling: desired,
                },
                wait,
            );
        }
    }
}
