//! Brings a set's slot index up to date with what changed since its last sync.

use crate::cluster::{Cluster, Pod, Slots, agenda::grown};
use crate::model::{PodId, SetId};

pub struct Indexer<'a, const FLAGS: usize> {
    pub slot_count: usize,
    /// `None` makes a pod with an ordinal surplus.
    pub slot_of: &'a dyn Fn(&Pod) -> Option<usize>,
    pub describe: Describe<'a, FLAGS>,
}

/// The flags of a slot that holds these pods.
type Describe<'a, const FLAGS: usize> = &'a dyn Fn(&Cluster, usize, &[PodId]) -> [bool; FLAGS];

impl<const FLAGS: usize> Indexer<'_, FLAGS> {
    pub fn refresh(&self, cluster: &mut Cluster, id: SetId) {
        let notes = &cluster[id].notes.slots;
        if notes.built && notes.touched_pods.is_empty() && notes.touched_slots.is_empty() {
            return;
        }
        let mut slots = std::mem::take(&mut cluster[id].notes.slots);
        if !slots.built {
            slots = Slots::default();
            (slots.touched_pods, slots.touched_slots) = (
                cluster[id].pods.iter().copied().collect(),
                (0..self.slot_count).collect(),
            );
            slots.built = true;
        }
        for index in 0..slots.touched_pods.len() {
            let pod_id = slots.touched_pods[index];
            let pod = &cluster[pod_id];
            let is_ours = !pod.gone && pod.owner == Some(id);
            match ((self.slot_of)(pod), pod.ordinal()) {
                (Some(slot), _) => {
                    let pods = grown(&mut slots.pods, slot);
                    match (pods.binary_search(&pod_id), is_ours) {
                        (Ok(at), false) => drop(pods.remove(at)),
                        (Err(at), true) => pods.insert(at, pod_id),
                        _ => {}
                    }
                    slots.touched_slots.push(slot);
                }
                (None, Some(ordinal)) if is_ours => drop(slots.surplus.insert(ordinal, pod_id)),
                (None, Some(ordinal)) => drop(slots.surplus.remove(&ordinal)),
                (None, None) => {}
            }
        }
        slots.touched_slots.dedup();
        while let Some(slot) = slots.touched_slots.pop() {
            let flags = (self.describe)(cluster, slot, slots.pods_in(slot));
            slots.describe(slot, &flags);
        }
        slots.touched_pods.clear();
        cluster[id].notes.slots = slots;
    }
}
