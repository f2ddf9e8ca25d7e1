//! Revision numbers and their clean-up, for all three kinds of workload.

use crate::api::SetKind;
use crate::cluster::Cluster;
use crate::controllers::{Layout, Pacing, Profile};
use crate::model::{Fact, SetId};

pub(super) static REVISION_PROFILE: Profile = Profile {
    version_kind: None,
    version_label: None,
    scales: false,
    pauses: false,
    has_deadline: false,
    strategies: &[],
    pacing: Pacing::None,
    default_strategy: None,
    unavailable_rounding: crate::controllers::Rounding::Down,
    layout: Layout::Versions,
};

/// The version for the workload's template, if it exists. An earlier one that is wanted again becomes the latest.
pub fn find_newest(cluster: &mut Cluster, workload: SetId) -> Option<SetId> {
    let version = cluster.newest_version(workload)?;
    let revision = next_revision(cluster, workload, Some(version));
    let is_renumbered = cluster[version].revision < revision;
    if is_renumbered {
        cluster.renumber(workload, version, revision);
    }
    let set = &cluster[workload];
    if set.kind == SetKind::Deployment && (is_renumbered || set.status.observed != set.generation) {
        cluster.inherit(workload, version);
    }
    cluster[workload].revision = cluster[version].revision;
    Some(version)
}

pub fn create_newest(cluster: &mut Cluster, workload: SetId) -> SetId {
    let revision = next_revision(cluster, workload, None);
    let version = cluster.create_version(workload, revision);
    cluster.renumber(workload, version, revision);
    cluster[workload].revision = revision;
    version
}

pub fn newest(cluster: &mut Cluster, workload: SetId) -> SetId {
    find_newest(cluster, workload).unwrap_or_else(|| create_newest(cluster, workload))
}

fn next_revision(cluster: &Cluster, workload: SetId, newest: Option<SetId>) -> u32 {
    let old = cluster[workload]
        .versions
        .iter()
        .filter(|version| Some(**version) != newest);
    1 + old
        .map(|version| cluster[*version].revision)
        .max()
        .unwrap_or(0)
}

pub fn prune(cluster: &mut Cluster, workload: SetId, newest: Option<SetId>) {
    let (set, limit) = (&cluster[workload], cluster[workload].spec.history_limit);
    if set.versions.len() <= limit as usize + usize::from(newest.is_some()) {
        return;
    }
    let in_use = |version: &SetId| {
        let old = &cluster[*version];
        let draining = old.kind == SetKind::ControllerRevision && old.tally.terminating > 0;
        old.replicas + old.tally.active > 0
            || draining
            || set.status.current_version == Some(*version)
    };
    let mut old: Vec<SetId> = set
        .versions
        .iter()
        .copied()
        .filter(|version| Some(*version) != newest)
        .collect();
    old.sort_by_key(|item| cluster[*item].revision);
    // The kinds differ in whether a version in use counts toward the limit, and whether another goes in its place.
    let excess = old.len().saturating_sub(limit as usize);
    if set.kind == SetKind::Deployment {
        old.truncate(excess);
    }
    old.retain(|version| !in_use(version));
    old.truncate(if set.kind == SetKind::StatefulSet {
        old.len().saturating_sub(limit as usize)
    } else {
        excess
    });
    for version in old {
        cluster.record(Fact::Pruned {
            version,
            revision: cluster[version].revision,
            limit,
        });
        cluster.discard(cluster[version].object, false);
    }
}
