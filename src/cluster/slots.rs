//! An index of a StatefulSet's ordinals or a DaemonSet's nodes, so that no sync has to scan them all.
//!
//! The controller describes each slot with flags. Only slots that something touched are described again.

use super::agenda::grown;
use crate::model::PodId;
use std::collections::BTreeMap;

pub const FLAGS: usize = 12;

#[derive(Clone, Default)]
pub struct Slots {
    /// False until the controller has built it, and again after a change that could move any slot.
    pub built: bool,
    pub touched_pods: Vec<PodId>,
    pub touched_slots: Vec<usize>,
    /// Oldest first.
    pub pods: Vec<Vec<PodId>>,
    /// A StatefulSet's pods outside the wanted range, by ordinal.
    pub surplus: BTreeMap<u32, PodId>,
    members: [Vec<u64>; FLAGS],
    counts: [u32; FLAGS],
}

impl Slots {
    pub fn pods_in(&self, slot: usize) -> &[PodId] {
        self.pods.get(slot).map_or(&[], Vec::as_slice)
    }

    pub fn describe(&mut self, slot: usize, flags: &[bool]) {
        for (flag, wanted) in flags.iter().enumerate() {
            let (word, bit) = (grown(&mut self.members[flag], slot / 64), 1 << (slot % 64));
            if (*word & bit != 0) != *wanted {
                *word ^= bit;
                self.counts[flag] =
                    self.counts[flag].wrapping_add_signed(if *wanted { 1 } else { -1 });
            }
        }
    }

    pub fn count(&self, flag: usize) -> u32 {
        self.counts[flag]
    }

    /// The lowest slots with a flag.
    pub fn first(&self, flag: usize, most: u32) -> Vec<usize> {
        let (mut found, most) = (Vec::new(), most.min(self.counts[flag]) as usize);
        for (index, word) in self.members[flag].iter().enumerate() {
            let mut word = *word;
            while word != 0 && found.len() < most {
                found.push(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
            if found.len() == most {
                break;
            }
        }
        found
    }

    pub fn last(&self, flag: usize) -> Option<usize> {
        let index = self.members[flag].iter().rposition(|word| *word != 0)?;
        Some(index * 64 + self.members[flag][index].ilog2() as usize)
    }
}
