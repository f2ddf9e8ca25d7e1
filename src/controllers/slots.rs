//! An index of a StatefulSet's ordinals or a DaemonSet's nodes, so that no sync has to scan them all.
//!
//! The controller describes each slot with flags. Only slots that something touched are described again.

use crate::cluster::agenda::grown;
use crate::cluster::{Cluster, Pod, Set};
use crate::model::{PodId, SetId};
use std::marker::PhantomData;

const WORD_BITS: usize = u64::BITS as usize;

/// Something that is true or false of a slot: a variant of the controller's own enum.
pub trait Flag: Copy {
    /// Below 32, and different for each flag.
    fn index(self) -> usize;
}

/// The flags of one slot.
#[derive(Clone, Copy)]
pub struct Flags<F> {
    bits: u32,
    of: PhantomData<F>,
}

impl<F: Flag> Flags<F> {
    pub fn none() -> Self {
        Self {
            bits: 0,
            of: PhantomData,
        }
    }

    pub fn with(mut self, flag: F, holds: bool) -> Self {
        self.bits |= u32::from(holds) << flag.index();
        self
    }
}

#[derive(Clone)]
pub struct Slots<F> {
    slots: Vec<Slot>,
    /// By flag.
    members: Vec<Members>,
    touched_pods: Vec<PodId>,
    touched_slots: Vec<usize>,
    of: PhantomData<F>,
}

#[derive(Clone, Default)]
struct Slot {
    /// Oldest first.
    pods: Vec<PodId>,
    flag_bits: u32,
}

/// The slots that have one flag, as a bit for each.
#[derive(Clone, Default)]
struct Members {
    words: Vec<u64>,
    count: u32,
}

impl Members {
    fn toggle(&mut self, slot: usize) {
        let word = grown(&mut self.words, slot / WORD_BITS);
        let bit = 1 << (slot % WORD_BITS);
        *word ^= bit;
        if *word & bit == 0 {
            self.count -= 1;
        } else {
            self.count += 1;
        }
    }
}

impl<F> Default for Slots<F> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            members: Vec::new(),
            touched_pods: Vec::new(),
            touched_slots: Vec::new(),
            of: PhantomData,
        }
    }
}

impl<F: Flag> Slots<F> {
    /// An index in which all of a set's pods and `count` slots wait for the first refresh.
    pub fn new(set: &Set, count: usize) -> Self {
        Self {
            touched_pods: set.pods.iter().copied().collect(),
            touched_slots: (0..count).collect(),
            ..Self::default()
        }
    }

    pub fn touch_pod(&mut self, pod: PodId) {
        self.touched_pods.push(pod);
    }

    pub fn touch_slot(&mut self, slot: usize) {
        self.touched_slots.push(slot);
    }

    /// The pods that have changed since the last refresh.
    pub fn touched_pods(&self) -> &[PodId] {
        &self.touched_pods
    }

    pub fn is_stale(&self) -> bool {
        !self.touched_pods.is_empty() || !self.touched_slots.is_empty()
    }

    /// Files the touched pods by `slot_of`, then has `describe` judge each touched slot by its pods.
    pub fn refresh(
        &mut self,
        cluster: &Cluster,
        owner: SetId,
        slot_of: impl Fn(&Pod) -> Option<usize>,
        describe: impl Fn(usize, &[PodId]) -> Flags<F>,
    ) {
        for id in self.touched_pods.drain(..) {
            let pod = &cluster[id];
            let Some(slot) = slot_of(pod) else {
                continue;
            };

            let pods = &mut grown(&mut self.slots, slot).pods;
            match pods.binary_search(&id) {
                Err(place) if is_owned(pod, owner) => pods.insert(place, id),
                Ok(place) if !is_owned(pod, owner) => {
                    pods.remove(place);
                }
                _ => {}
            }
            self.touched_slots.push(slot);
        }

        self.touched_slots.dedup();
        while let Some(slot) = self.touched_slots.pop() {
            self.set_flags(slot, describe(slot, self.pods_in(slot)));
        }
    }

    fn set_flags(&mut self, slot: usize, flags: Flags<F>) {
        let bits = &mut grown(&mut self.slots, slot).flag_bits;
        let changed = *bits ^ flags.bits;
        *bits = flags.bits;
        for flag in set_bits(changed.into()) {
            grown(&mut self.members, flag).toggle(slot);
        }
    }

    /// Oldest first, terminating ones included.
    pub fn pods_in(&self, slot: usize) -> &[PodId] {
        self.slots.get(slot).map_or(&[], |slot| &slot.pods)
    }

    /// How many slots have a flag.
    pub fn count(&self, flag: F) -> u32 {
        self.members
            .get(flag.index())
            .map_or(0, |members| members.count)
    }

    /// The slots that have a flag, lowest first.
    pub fn with(&self, flag: F) -> impl Iterator<Item = usize> {
        let words = self.words(flag).iter().enumerate();
        words
            .flat_map(|(index, word)| set_bits(*word).map(move |bit| index * WORD_BITS + bit))
            .take(self.count(flag) as usize)
    }

    /// The lowest slot that has a flag.
    pub fn first_with(&self, flag: F) -> Option<usize> {
        if self.count(flag) == 0 {
            return None;
        }
        let words = self.words(flag);
        let index = words.iter().position(|word| *word != 0)?;
        Some(index * WORD_BITS + words[index].trailing_zeros() as usize)
    }

    /// The highest slot that has a flag.
    pub fn last_with(&self, flag: F) -> Option<usize> {
        let words = self.words(flag);
        let index = words.iter().rposition(|word| *word != 0)?;
        Some(index * WORD_BITS + words[index].ilog2() as usize)
    }

    fn words(&self, flag: F) -> &[u64] {
        self.members
            .get(flag.index())
            .map_or(&[], |members| &members.words)
    }
}

pub fn is_owned(pod: &Pod, owner: SetId) -> bool {
    !pod.gone && pod.owner == Some(owner)
}

/// The places of a word's ones, lowest first: 1 and 3 for `0b1010`.
fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let lowest = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy)]
    enum Light {
        Red,
        Green,
    }

    impl Flag for Light {
        fn index(self) -> usize {
            self as usize
        }
    }

    #[test]
    fn flags_follow_each_description_across_words() {
        let mut slots = Slots::default();
        for slot in [3, 63, 64, 200] {
            slots.set_flags(slot, Flags::none().with(Light::Red, true));
        }
        slots.set_flags(200, Flags::none().with(Light::Green, true));

        assert_eq!(slots.with(Light::Red).collect::<Vec<_>>(), [3, 63, 64]);
        assert_eq!(slots.last_with(Light::Red), Some(64));
        assert_eq!(slots.count(Light::Green), 1);
    }
}
