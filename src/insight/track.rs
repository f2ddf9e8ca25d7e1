//! Each workload's pod counts over time, taken once each instant has settled.

use super::COLOURS;
use crate::cluster::agenda::grown;
use crate::model::{Budget, Change, Fact, Look, Millis, PodEvent, SetId, Standing};
use crate::scenario::Run;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub at: Millis,
    /// By the colour of their version.
    pub available: [u32; COLOURS],
    pub not_available: u32,
    pub terminating: u32,
    pub budget: Budget,
    /// Requested by all its pods, in thousandths.
    pub cpu: i64,
    pub memory: i64,
}

#[derive(Clone, Default)]
pub struct Track {
    /// The first is the state before the script.
    pub samples: Vec<Sample>,
    pub first_write: Option<Millis>,
    /// When the last change completed, unless another began after that.
    pub completed: Option<Millis>,
    /// When a pod first stopped being ready after that.
    pub degraded: Option<Millis>,
    /// When its pods were created or deleted.
    pub moves: Vec<Millis>,
    now: Sample,
}

impl Sample {
    pub fn all_available(&self) -> u32 {
        self.available.iter().sum()
    }

    pub fn pods(&self) -> u32 {
        self.all_available() + self.not_available + self.terminating
    }
}

impl Track {
    pub fn at(&self, time: Millis) -> Sample {
        self.samples[..self.samples.partition_point(|sample| sample.at <= time)]
            .last()
            .copied()
            .unwrap_or_default()
    }

    fn sample(&mut self, at: Millis) {
        let sample = Sample { at, ..self.now };
        if self.samples.last().map(|last| Sample { at, ..*last }) != Some(sample) {
            self.samples.push(sample);
        }
    }
}

/// One track for each set, by id.
pub fn read(run: &Run, colours: &[u8]) -> Vec<Track> {
    let cluster = run.cluster();
    let (mut tracks, mut looks, mut touched) = (
        vec![Track::default(); cluster.sets.len()],
        Vec::<Look>::new(),
        Vec::<SetId>::new(),
    );
    let (setup, script) = run.journal.split_at(run.first_entry);
    for (is_script, instant) in [(false, setup)].into_iter().chain(
        script
            .chunk_by(|a, b| a.at == b.at)
            .map(|instant| (true, instant)),
    ) {
        for entry in instant {
            match &entry.fact {
                Fact::Look { pod, look } => {
                    let requests = &cluster[*pod].template.spec.requests;
                    for (look, sign) in [
                        (std::mem::replace(grown(&mut looks, pod.index()), *look), -1),
                        (*look, 1),
                    ] {
                        let Some(workload) = look.workload else {
                            continue;
                        };
                        let now = &mut tracks[workload.index()].now;
                        let counter = match look.standing {
                            Standing::Absent => continue,
                            Standing::Available => {
                                &mut now.available[look
                                    .version
                                    .map_or(0, |version| colours[version.index()].into())]
                            }
                            Standing::NotAvailable => &mut now.not_available,
                            Standing::Terminating => &mut now.terminating,
                        };
                        *counter = counter.wrapping_add_signed(sign);
                        now.cpu = now
                            .cpu
                            .wrapping_add(requests.amount("cpu").wrapping_mul(sign.into()));
                        now.memory = now
                            .memory
                            .wrapping_add(requests.amount("memory").wrapping_mul(sign.into()));
                        touched.push(workload);
                    }
                }
                Fact::Budget { workload, budget } => {
                    tracks[workload.index()].now.budget = *budget;
                    touched.push(*workload);
                }
                _ if !is_script => {}
                Fact::Wrote {
                    set: Some(set),
                    change,
                    ..
                } => {
                    let track = &mut tracks[set.index()];
                    track.first_write.get_or_insert(entry.at);
                    if matches!(
                        change,
                        Change::Created | Change::Template | Change::Scaled { .. }
                    ) {
                        (track.completed, track.degraded) = (None, None);
                    }
                }
                Fact::Completed { workload, .. } => {
                    (
                        tracks[workload.index()].completed,
                        tracks[workload.index()].degraded,
                    ) = (Some(entry.at), None)
                }
                Fact::Pod { pod, event } => {
                    let Some(track) = looks
                        .get(pod.index())
                        .and_then(|look| look.workload)
                        .map(|workload| &mut tracks[workload.index()])
                    else {
                        continue;
                    };
                    match event {
                        PodEvent::Created { .. } | PodEvent::Deleted { .. }
                            if track.moves.last() != Some(&entry.at) =>
                        {
                            track.moves.push(entry.at)
                        }
                        PodEvent::Unready | PodEvent::NodeUnready | PodEvent::Exited { .. }
                            if track.completed.is_some() || track.first_write.is_none() =>
                        {
                            track.degraded.get_or_insert(entry.at);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        match instant.first().filter(|_| is_script) {
            Some(first) => touched
                .iter()
                .for_each(|workload| tracks[workload.index()].sample(first.at)),
            None => tracks.iter_mut().for_each(|track| track.sample(run.origin)),
        }
        touched.clear();
    }
    tracks
}
