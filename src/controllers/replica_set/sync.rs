//! One sync of a ReplicaSet. Terminating pods don't count, so each is replaced at once.

use super::ranking;
use crate::cluster::{Cluster, Seat, Set};
use crate::controllers::report;
use crate::model::{Budget, PodRefusal, Removal, SetId, Wait};

pub fn sync(cluster: &mut Cluster, id: SetId) {
    let before = cluster[id].status.clone();
    let desired = cluster[id].replicas;
    let active = cluster[id].tally.active;

    let created = create_pods(cluster, id, desired.saturating_sub(active));
    report::creation(cluster, id, created);
    if active > desired {
        for (pod, rank) in ranking::first_to_go(cluster, id, (active - desired) as usize) {
            cluster.delete_pod(pod, Some(id), Removal::Ranked(rank), None);
        }
    }

    update_status(&mut cluster[id]);
    match cluster[id].owner {
        Some(owner) if cluster[id].status != before => cluster.agenda.enqueue(owner),
        Some(_) => {}
        None => report_as_workload(cluster, id),
    }
}

pub fn recount(cluster: &mut Cluster, id: SetId) {
    update_status(&mut cluster[id]);
}

fn create_pods(cluster: &mut Cluster, id: SetId, count: u32) -> Result<(), PodRefusal> {
    for _ in 0..count {
        cluster.create_pod(id, id, Seat::Any)?;
    }
    Ok(())
}

fn update_status(set: &mut Set) {
    set.status.observed = set.generation;
    set.status.replicas = set.tally.active;
    set.status.updated = set.tally.active;
    set.status.ready = set.tally.ready;
    set.status.available = set.tally.available;
}

fn report_as_workload(cluster: &mut Cluster, id: SetId) {
    let desired = cluster[id].replicas;
    let available = cluster[id].tally.available;
    let budget = Budget {
        desired,
        floor: desired,
        ceiling: desired,
    };
    let wait = (available < desired).then_some(Wait::LastPods { available, desired });
    report::standing(cluster, id, budget, wait);
}
