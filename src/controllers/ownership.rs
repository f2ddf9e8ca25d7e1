//! Adopting what matches a selector and has no owner, and releasing what stopped matching.

use crate::api::Json;
use crate::cluster::{Cluster, Pod, Set};
use crate::model::{PodEvent, PodId, SetId};

pub fn claim_versions(cluster: &mut Cluster, id: SetId) {
    let workload = &cluster[id];
    let candidates = cluster.sets_where(|set| {
        Some(set.kind) == workload.kind.profile().version_kind
            && set.namespace == workload.namespace
            && set.owner.is_none_or(|owner| owner == id)
    });

    for version in candidates {
        let labels = cluster[cluster[version].object]
            .doc
            .labels("metadata.labels");
        let owner = cluster[id].selector().matches(&labels).then_some(id);
        if cluster[version].owner != owner {
            cluster.set_version_owner(version, owner);
        }
    }
}

/// `belongs` says whether a pod should be the set's.
pub fn claim_pods(cluster: &mut Cluster, id: SetId, belongs: fn(&Set, &Pod) -> bool) {
    let candidates: Vec<PodId> = cluster[id]
        .pods
        .iter()
        .chain(&cluster.orphans)
        .copied()
        .collect();
    for pod in candidates {
        if !cluster[pod].is_active() {
            continue;
        }

        let is_owned = cluster[pod].owner.is_some();
        let should_be_owned = belongs(&cluster[id], &cluster[pod]);
        if should_be_owned && !is_owned {
            cluster.set_pod_owner(pod, Some(id), version_of_adopted(cluster, id, pod));
            cluster.record_pod(pod, PodEvent::Adopted(id));
        } else if is_owned && !should_be_owned {
            cluster.set_pod_owner(pod, None, None);
            cluster.record_pod(pod, PodEvent::Released(id));
        }
    }
}

/// A set that keeps no versions is its pods' version itself.
fn version_of_adopted(cluster: &Cluster, owner: SetId, pod: PodId) -> Option<SetId> {
    match cluster[owner].kind.profile().version_kind {
        Some(_) => cluster.version_with(owner, &cluster[pod].template),
        None => Some(owner),
    }
}

pub fn selects(set: &Set, pod: &Pod) -> bool {
    set.namespace == pod.namespace && set.selector().matches(&pod.labels)
}

/// Wakes the workloads that own a version, or might want to.
pub fn offer_version(cluster: &mut Cluster, id: SetId) {
    let version = &cluster[id];
    let workloads = cluster.sets_where(|set| {
        set.kind.profile().version_kind == Some(version.kind) && set.namespace == version.namespace
    });
    for workload in workloads {
        cluster.request_claim(workload);
    }
}
