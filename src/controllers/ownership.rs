//! Adopting what matches a selector and has no owner, and releasing what stopped matching.

use crate::api::{Json, SetKind};
use crate::cluster::{Cluster, Pod, Set};
use crate::model::{PodEvent, PodId, SetId};

pub fn claim(cluster: &mut Cluster, id: SetId) {
    match cluster[id].kind {
        SetKind::Deployment => claim_versions(cluster, id, SetKind::ReplicaSet),
        SetKind::ReplicaSet => claim_pods(cluster, id),
        SetKind::StatefulSet | SetKind::DaemonSet => {
            claim_versions(cluster, id, SetKind::ControllerRevision);
            claim_pods(cluster, id);
        }
        SetKind::ControllerRevision => {}
    }
}

fn claim_versions(cluster: &mut Cluster, id: SetId, kind: SetKind) {
    let near = |set: &Set| {
        set.kind == kind
            && set.owner.is_none_or(|owner| owner == id)
            && set.namespace == cluster[id].namespace
    };
    for version in cluster
        .all_sets()
        .filter(|(_, set)| near(set))
        .map(|(version, _)| version)
        .collect::<Vec<_>>()
    {
        let matches = cluster[id].spec.selector.matches(
            &cluster[cluster[version].object]
                .doc
                .labels("metadata.labels"),
        );
        if matches != cluster[version].owner.is_some() {
            cluster.set_version_owner(version, matches.then_some(id));
        }
    }
}

fn claim_pods(cluster: &mut Cluster, id: SetId) {
    for pod in cluster[id]
        .pods
        .iter()
        .copied()
        .chain(cluster.orphans.iter().copied())
        .collect::<Vec<PodId>>()
    {
        match (cluster[pod].owner, belongs(&cluster[id], &cluster[pod])) {
            (None, true) if cluster[pod].is_active() => {
                let same_template =
                    |version: &SetId| cluster[*version].template.hash == cluster[pod].template.hash;
                let version = cluster[id].versions.iter().copied().find(same_template);
                cluster.set_pod_owner(
                    pod,
                    Some(id),
                    version.or((cluster[id].kind == SetKind::ReplicaSet).then_some(id)),
                );
                cluster.record_pod(pod, PodEvent::Adopted(id));
            }
            (Some(_), false) if cluster[pod].is_active() => {
                cluster.set_pod_owner(pod, None, None);
                cluster.record_pod(pod, PodEvent::Released(id));
            }
            _ => {}
        }
    }
}

fn belongs(set: &Set, pod: &Pod) -> bool {
    let named_after_it =
        set.kind != SetKind::StatefulSet || pod.ordinal().is_some() && pod.stem == set.name;
    named_after_it && set.namespace == pod.namespace && set.spec.selector.matches(&pod.labels)
}
