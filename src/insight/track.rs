//! Each workload's pod counts over time, taken once each instant has settled.

use super::COLOURS;
use crate::cluster::Cluster;
use crate::model::{Budget, Change, Entry, Fact, Look, Millis, PodEvent, PodId, SetId, Standing};
use crate::scenario::Run;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub at: Millis,
    /// By the colour of their version.
    pub available: [u32; COLOURS],
    pub not_available: u32,
    pub terminating: u32,
    pub budget: Budget,
    /// Requested by all its pods, in millicores.
    pub cpu: i64,
    /// Requested by all its pods, in thousandths of a byte.
    pub memory: i64,
}

#[derive(Clone, Default)]
pub struct Track {
    /// The first is the state before the script. Each differs from the one before.
    pub samples: Vec<Sample>,
    /// When the script first wrote the workload.
    pub first_write: Option<Millis>,
    /// When the last change completed, unless another began after that.
    pub completed: Option<Millis>,
    /// When a pod first stopped being ready after that.
    pub degraded: Option<Millis>,
    /// When its pods were created or deleted.
    pub moves: Vec<Millis>,
}

impl Sample {
    pub fn all_available(&self) -> u32 {
        self.available.iter().sum()
    }

    /// Terminating pods included.
    pub fn pods(&self) -> u32 {
        self.all_available() + self.not_available + self.terminating
    }
}

impl Track {
    /// The last sample at or before a time.
    pub fn at(&self, time: Millis) -> Sample {
        let taken = self.samples.partition_point(|sample| sample.at <= time);
        self.samples[..taken].last().copied().unwrap_or_default()
    }

    fn note_write(&mut self, at: Millis, change: Change) {
        self.first_write.get_or_insert(at);
        if matches!(
            change,
            Change::Created | Change::Template | Change::Scaled { .. }
        ) {
            self.completed = None;
            self.degraded = None;
        }
    }

    fn note_completion(&mut self, at: Millis) {
        self.completed = Some(at);
        self.degraded = None;
    }

    fn note_pod_event(&mut self, at: Millis, event: &PodEvent) {
        let is_settled = self.completed.is_some() || self.first_write.is_none();
        match event {
            PodEvent::Created { .. } | PodEvent::Deleted { .. }
                if self.moves.last() != Some(&at) =>
            {
                self.moves.push(at);
            }
            PodEvent::Unready | PodEvent::NodeUnready | PodEvent::Exited { .. } if is_settled => {
                self.degraded.get_or_insert(at);
            }
            _ => {}
        }
    }
}

/// One track for each set, by id. `colours` has the colour of each set.
pub fn read(run: &Run, colours: &[u8]) -> Vec<Track> {
    let cluster = run.cluster();
    let mut reader = Reader {
        cluster,
        colours,
        tracks: vec![Track::default(); cluster.sets.len()],
        totals: vec![Totals::default(); cluster.sets.len()],
        looks: vec![Look::default(); cluster.pods.len()],
        changed: Vec::new(),
    };

    let (setup, script) = run.journal.split_at(run.first_entry);
    for entry in setup {
        reader.count(&entry.fact);
    }
    reader.changed = (0..cluster.sets.len()).map(SetId::at).collect();
    reader.sample_changed(run.origin);

    for instant in script.chunk_by(|earlier, later| earlier.at == later.at) {
        for entry in instant {
            reader.count(&entry.fact);
            reader.note_times(entry);
        }
        reader.sample_changed(instant[0].at);
    }
    reader.tracks
}

/// A workload's figures as the journal is read.
#[derive(Clone, Default)]
struct Totals {
    counts: Sample,
    /// Wider than a sample's, so that no requests can overflow them.
    cpu: i128,
    memory: i128,
}

impl Totals {
    fn sample(&self, at: Millis) -> Sample {
        let narrowed = |total: i128| i64::try_from(total).unwrap_or(i64::MAX);
        Sample {
            at,
            cpu: narrowed(self.cpu),
            memory: narrowed(self.memory),
            ..self.counts
        }
    }
}

struct Reader<'a> {
    cluster: &'a Cluster,
    colours: &'a [u8],
    /// By set.
    tracks: Vec<Track>,
    /// By set.
    totals: Vec<Totals>,
    /// By pod: the look under which it is counted now.
    looks: Vec<Look>,
    /// The workloads whose totals changed at this instant. One may be listed twice.
    changed: Vec<SetId>,
}

impl Reader<'_> {
    fn count(&mut self, fact: &Fact) {
        match *fact {
            Fact::Look { pod, look } => {
                let earlier = std::mem::replace(&mut self.looks[pod.index()], look);
                self.add(pod, earlier, -1);
                self.add(pod, look, 1);
            }
            Fact::Budget { workload, budget } => {
                self.totals[workload.index()].counts.budget = budget;
                self.changed.push(workload);
            }
            _ => {}
        }
    }

    /// Counts a pod under a look, or with `times` at -1 takes it out again.
    fn add(&mut self, pod: PodId, look: Look, times: i32) {
        let Some(workload) = look.workload else {
            return;
        };
        let totals = &mut self.totals[workload.index()];
        let counter = match look.standing {
            Standing::Absent => return,
            Standing::Available => {
                let colour = look
                    .version
                    .map_or(0, |version| self.colours[version.index()]);
                &mut totals.counts.available[usize::from(colour)]
            }
            Standing::NotAvailable => &mut totals.counts.not_available,
            Standing::Terminating => &mut totals.counts.terminating,
        };
        debug_assert!(
            times > 0 || *counter > 0,
            "a pod leaves where it was counted"
        );
        *counter = counter.saturating_add_signed(times);

        let requests = &self.cluster[pod].template.spec.requests;
        totals.cpu += i128::from(requests.amount("cpu")) * i128::from(times);
        totals.memory += i128::from(requests.amount("memory")) * i128::from(times);
        self.changed.push(workload);
    }

    fn note_times(&mut self, entry: &Entry) {
        match entry.fact {
            Fact::Wrote {
                set: Some(set),
                change,
                ..
            } => self.tracks[set.index()].note_write(entry.at, change),
            Fact::Completed { workload, .. } => {
                self.tracks[workload.index()].note_completion(entry.at)
            }
            Fact::Pod { pod, ref event } => {
                if let Some(workload) = self.looks[pod.index()].workload {
                    self.tracks[workload.index()].note_pod_event(entry.at, event);
                }
            }
            _ => {}
        }
    }

    fn sample_changed(&mut self, at: Millis) {
        for workload in self.changed.drain(..) {
            let sample = self.totals[workload.index()].sample(at);
            let samples = &mut self.tracks[workload.index()].samples;
            if samples
                .last()
                .is_none_or(|last| Sample { at, ..*last } != sample)
            {
                samples.push(sample);
            }
        }
    }
}
