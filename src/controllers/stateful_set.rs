//! One pod for each ordinal, replaced from the highest down. Upstream: `statefulset/stateful_set_control.go`.

use super::slots::Indexer;
use super::{history, report};
use crate::api::SetKind;
use crate::api::StrategyType;
use crate::api::{Json, Strategy};
use crate::cluster::{Cluster, Pod, Slots};
use crate::controllers::{Layout, Pacing, Profile};
use crate::model::{Budget, PodId, PodRefusal, RefusalCause, Removal, SetId, Wait};

pub(super) static PROFILE: Profile = Profile {
    version_kind: Some(SetKind::ControllerRevision),
    version_label: Some("controller-revision-hash"),
    scales: true,
    pauses: false,
    has_deadline: false,
    strategies: &[StrategyType::RollingUpdate, StrategyType::OnDelete],
    pacing: Pacing::Partition,
    default_strategy: Some(Strategy::Ordinal { partition: Some(0) }),
    unavailable_rounding: crate::controllers::Rounding::Down,
    layout: Layout::Ordinals,
};

const MISSING: usize = 0;
/// Missing, terminating or not available.
const UNSETTLED: usize = 1;
const UNSETTLED_OR_OUTDATED: usize = 2;
const OUTDATED: usize = 3;

struct Ordinals<'a> {
    cluster: &'a mut Cluster,
    id: SetId,
    update: SetId,
    current: SetId,
}

pub fn sync(cluster: &mut Cluster, id: SetId) {
    let update = history::newest(cluster, id);
    let current = cluster[id]
        .status
        .current_version
        .filter(|version| !cluster[*version].gone)
        .unwrap_or(update);
    let mut set = Ordinals {
        cluster,
        id,
        update,
        current,
    };
    set.refresh();
    let created = set.create_missing();
    let ordered = !set.cluster[id].spec.parallel;
    if created.is_ok() && !(ordered && set.slots().count(UNSETTLED) > 0) {
        set.delete_surplus(ordered);
        if !ordered || set.slots().surplus.is_empty() {
            set.replace_outdated();
        }
    }
    report::creation(set.cluster, id, created);
    set.refresh();
    set.update_status();
    history::prune(cluster, id, Some(update));
}

impl Ordinals<'_> {
    fn slots(&self) -> &Slots {
        &self.cluster[self.id].notes.slots
    }

    fn pod_in(&self, slot: usize) -> Option<PodId> {
        self.slots().pods_in(slot).first().copied()
    }

    fn partition(&self) -> u32 {
        if let Strategy::Ordinal {
            partition: Some(partition),
        } = self.cluster[self.id].spec.strategy
        {
            partition
        } else {
            0
        }
    }

    fn refresh(&mut self) {
        let set = &self.cluster[self.id];
        let (first, replicas, hash) = (set.spec.first_ordinal, set.replicas, set.template.hash);
        let indexer = Indexer {
            slot_count: replicas as usize,
            slot_of: &|pod| {
                pod.ordinal()?
                    .checked_sub(first)
                    .filter(|slot| *slot < replicas)
                    .map(|slot| slot as usize)
            },
            describe: &|cluster, _, pods| {
                let pod = pods.first().map(|pod| &cluster[*pod]);
                let unsettled = !pod.is_some_and(|pod| pod.is_active() && pod.available);
                let outdated = pod.is_some_and(|pod| pod.is_active() && pod.template.hash != hash);
                [pod.is_none(), unsettled, unsettled || outdated, outdated]
            },
        };
        indexer.refresh(self.cluster, self.id);
    }

    fn create_missing(&mut self) -> Result<(), PodRefusal> {
        let slots = match self.cluster[self.id].spec.parallel {
            true => self.slots().first(MISSING, u32::MAX),
            false => self
                .slots()
                .first(UNSETTLED, 1)
                .into_iter()
                .filter(|slot| self.pod_in(*slot).is_none())
                .collect(),
        };
        let created = slots
            .into_iter()
            .try_for_each(|slot| self.create(slot as u32));
        self.refresh();
        created
    }

    fn create(&mut self, slot: u32) -> Result<(), PodRefusal> {
        let set = &self.cluster[self.id];
        let (ordinal, namespace) = (set.spec.first_ordinal + slot, set.namespace.clone());
        let held_back = match set.spec.strategy {
            Strategy::Ordinal { partition } => slot < partition.unwrap_or(set.status.current),
            _ => false,
        };
        let has_its_name = |pod: &Pod| {
            pod.namespace == namespace && pod.name() == format!("{}-{ordinal}", set.name)
        };
        if self
            .cluster
            .orphans
            .iter()
            .copied()
            .any(|pod| has_its_name(&self.cluster[pod]))
        {
            return Err(PodRefusal {
                pod: format!("{}-{ordinal}", set.name),
                cause: RefusalCause::NameTaken,
            });
        }
        let doc = self.cluster[set.object].doc.clone();
        for template in doc.list("spec.volumeClaimTemplates") {
            let name = format!(
                "{}-{}-{ordinal}",
                template.text("metadata.name"),
                self.cluster[self.id].name
            );
            if self
                .cluster
                .object_named("PersistentVolumeClaim", &namespace, &name)
                .is_none()
            {
                let mut claim = template.clone();
                claim.put(
                    "metadata.labels",
                    doc.at("spec.selector.matchLabels").clone(),
                );
                self.cluster
                    .create_plain("PersistentVolumeClaim", &namespace, &name, claim);
            }
        }
        self.cluster
            .create_pod(
                self.id,
                if held_back { self.current } else { self.update },
                Some(ordinal),
                None,
            )
            .map(drop)
    }

    fn delete_surplus(&mut self, ordered: bool) {
        let surplus = || self.slots().surplus.iter().map(|(_, pod)| *pod);
        let is_healthy = |pod: PodId| self.cluster[pod].available && self.cluster[pod].is_active();
        let may_go = |pod: &PodId| {
            !ordered || is_healthy(*pod) || surplus().find(|pod| !is_healthy(*pod)) == Some(*pod)
        };
        let doomed: Vec<PodId> = surplus()
            .rev()
            .take(if ordered { 1 } else { usize::MAX })
            .filter(may_go)
            .collect();
        for pod in doomed {
            self.cluster
                .delete_pod(pod, Some(self.id), Removal::SurplusOrdinal, None);
            let doc = &self.cluster[self.cluster[self.id].object].doc;
            if doc.text("spec.persistentVolumeClaimRetentionPolicy.whenScaled") == "Delete" {
                self.cluster.discard_claims(self.id, pod);
            }
        }
    }

    /// The highest ordinal at or above the partition that needs replacing or waiting for.
    fn frontier(&self) -> Option<PodId> {
        self.pod_in(
            self.slots()
                .last(UNSETTLED_OR_OUTDATED)
                .filter(|slot| *slot >= self.partition() as usize)?,
        )
    }

    fn replace_outdated(&mut self) {
        let set = &self.cluster[self.id];
        let is_outdated = |pod: &PodId| self.cluster[*pod].template.hash != set.template.hash;
        if let Some(pod) = self
            .frontier()
            .filter(is_outdated)
            .filter(|_| set.spec.strategy != Strategy::OnDelete)
        {
            self.cluster
                .delete_pod(pod, Some(self.id), Removal::HighestOutdated, None);
        }
    }

    fn update_status(&mut self) {
        let (updated, mut current) = (
            self.cluster[self.update].tally.active,
            self.cluster[self.current].tally.active,
        );
        let wait = self.wait();
        let set = &mut self.cluster[self.id];
        let (tally, desired, status) = (set.tally, set.replicas, &mut set.status);
        status.replicas = tally.active + tally.terminating;
        status.ready = tally.ready + tally.terminating_ready;
        status.available = tally.available + tally.terminating_available;
        status.current_version = Some(self.current);
        if set.spec.strategy != Strategy::OnDelete
            && [status.replicas, status.ready, updated] == [desired; 3]
        {
            (status.current_version, current) = (Some(self.update), updated);
        }
        (status.updated, status.current, status.observed) = (updated, current, set.generation);
        status.unavailable = desired.saturating_sub(status.available);
        report::recheck_availability(self.cluster, self.id);
        report::standing(
            self.cluster,
            self.id,
            Budget {
                desired,
                floor: desired.saturating_sub(1),
                ceiling: desired,
            },
            wait,
        );
    }

    fn wait(&self) -> Option<Wait> {
        let (set, slots) = (&self.cluster[self.id], self.slots());
        let unsettled = slots
            .first(UNSETTLED, 1)
            .first()
            .map(|slot| self.pod_in(*slot));
        let surplus = slots.surplus.iter().last().map(|(_, pod)| Some(*pod));
        let frontier = self.frontier().filter(|pod| {
            set.spec.parallel && !(self.cluster[*pod].available && self.cluster[*pod].is_active())
        });
        let outdated = slots.count(OUTDATED);
        match frontier.map(Some).or(unsettled).or(surplus) {
            Some(Some(pod)) => Some(Wait::Pod {
                pod,
                terminating: !self.cluster[pod].is_active(),
            }),
            Some(None) => Some(Wait::LastPods {
                available: set.tally.available,
                desired: set.replicas,
            }),
            None if outdated == 0 => None,
            None if set.spec.strategy == Strategy::OnDelete => Some(Wait::OnDelete { outdated }),
            None => Some(Wait::Partition {
                partition: self.partition(),
                held: outdated,
            }),
        }
    }
}
