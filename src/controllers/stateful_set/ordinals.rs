//! The index of a StatefulSet's pods. Slot 0 is its first ordinal.

use super::{State, state};
use crate::cluster::{Cluster, Pod, Set};
use crate::controllers::slots::{self, Flag, Flags, Slots};
use crate::model::{PodId, SetId};
use std::collections::BTreeMap;

/// What can be true of a wanted ordinal.
#[derive(Clone, Copy)]
pub enum Ordinal {
    Missing,
    /// Missing, terminating or not available.
    Unsettled,
    /// Its pod is active, and of an old version.
    Outdated,
    UnsettledOrOutdated,
}

impl Flag for Ordinal {
    fn index(self) -> usize {
        self as usize
    }
}

#[derive(Clone, Default)]
pub struct Ordinals {
    pub slots: Slots<Ordinal>,
    /// Its pods outside the wanted range, by ordinal.
    pub surplus: BTreeMap<u32, PodId>,
}

impl Ordinals {
    pub fn new(set: &Set) -> Self {
        Self {
            slots: Slots::new(set, set.replicas as usize),
            surplus: BTreeMap::new(),
        }
    }

    pub fn pod_in(&self, slot: usize) -> Option<PodId> {
        self.slots.pods_in(slot).first().copied()
    }

    pub fn first_unsettled(&self) -> Option<usize> {
        self.slots.first_with(Ordinal::Unsettled)
    }

    fn update(&mut self, cluster: &Cluster, id: SetId) {
        let set = &cluster[id];
        let first_ordinal = state(set).spec.first_ordinal;
        let slot_of = |pod: &Pod| {
            let slot = pod.ordinal()?.checked_sub(first_ordinal)?;
            (slot < set.replicas).then_some(slot as usize)
        };

        for &pod_id in self.slots.touched_pods() {
            let pod = &cluster[pod_id];
            let Some(ordinal) = pod.ordinal().filter(|_| slot_of(pod).is_none()) else {
                continue;
            };
            if slots::is_owned(pod, id) {
                self.surplus.insert(ordinal, pod_id);
            } else {
                self.surplus.remove(&ordinal);
            }
        }

        self.slots.refresh(cluster, id, slot_of, |_, pods| {
            describe(set, pods.first().map(|pod| &cluster[*pod]))
        });
    }
}

/// Brings a set's index up to date with what has changed.
pub fn refresh(cluster: &mut Cluster, id: SetId) {
    if !state(&cluster[id]).ordinals.slots.is_stale() {
        return;
    }

    let mut ordinals = std::mem::take(&mut cluster[id].state_mut::<State>().ordinals);
    ordinals.update(cluster, id);
    cluster[id].state_mut::<State>().ordinals = ordinals;
}

pub fn is_settled(pod: &Pod) -> bool {
    pod.is_active() && pod.available
}

fn describe(set: &Set, pod: Option<&Pod>) -> Flags<Ordinal> {
    let is_unsettled = !pod.is_some_and(is_settled);
    let is_outdated =
        pod.is_some_and(|pod| pod.is_active() && pod.template.hash != set.template.hash);
    Flags::none()
        .with(Ordinal::Missing, pod.is_none())
        .with(Ordinal::Unsettled, is_unsettled)
        .with(Ordinal::Outdated, is_outdated)
        .with(Ordinal::UnsettledOrOutdated, is_unsettled || is_outdated)
}
