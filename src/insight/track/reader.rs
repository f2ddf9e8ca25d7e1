//! Reads every workload's track in one pass over the journal.

use super::{Sample, Track};
use crate::cluster::Cluster;
use crate::insight::availability;
use crate::insight::rollout::Attempt;
use crate::model::{Entry, Fact, Fault, Look, Millis, PodEvent, PodId, SetId, Standing};
use crate::scenario::Run;

/// One track for each set, by id. `colours` has the colour of each set.
pub fn read(run: &Run, colours: &[u8]) -> Vec<Track> {
    let cluster = run.cluster();
    let mut reader = Reader {
        cluster,
        colours,
        tracks: vec![Track::default(); cluster.sets.len()],
        totals: vec![Totals::default(); cluster.sets.len()],
        looks: vec![Look::default(); cluster.pods.len()],
        losses: vec![Losses::default(); cluster.pods.len()],
        commands: 0,
        changed: Vec::new(),
    };

    let (setup, script) = run.journal.split_at(run.first_entry);
    for entry in setup {
        reader.count(&entry.fact);
    }
    reader.changed = (0..cluster.sets.len()).map(SetId::at).collect();
    reader.sample_changed(run.origin);
    reader.inherit_rollouts(run);

    for instant in script.chunk_by(|earlier, later| earlier.at == later.at) {
        for entry in instant {
            reader.note_times(entry);
            reader.count(&entry.fact);
        }
        reader.sample_changed(instant[0].at);
    }
    reader.finish()
}

/// The times that one pod stopped being ready, though nobody was deleting it.
#[derive(Clone, Copy, Default)]
struct Losses {
    /// How many commands there had been before the last.
    commands_before: Option<u32>,
    first_relapse: Option<Millis>,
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
    /// By pod.
    losses: Vec<Losses>,
    /// How many lines of the script have acted so far.
    commands: u32,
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
            Fact::Revised {
                workload,
                revision,
                was,
                ..
            } => {
                if let Some(open) = self.tracks[workload.index()].open_attempt() {
                    open.revision = Some(revision);
                    open.restores = was;
                }
            }
            Fact::Autoscaled { workload, .. } => {
                self.tracks[workload.index()].autoscaled.push(entry.at)
            }
            Fact::Command { .. } => self.commands += 1,
            Fact::Look { pod, look } => {
                let stays = look.standing == Standing::NotAvailable;
                if self.looks[pod.index()].ready && !look.ready && stays {
                    self.note_loss(pod, entry.at);
                }
            }
            Fact::Pod { pod, ref event } => {
                let Some(workload) = self.looks[pod.index()].workload else {
                    return;
                };
                let track = &mut self.tracks[workload.index()];
                match event {
                    PodEvent::Created { .. } | PodEvent::Deleted { .. } => {
                        track.note_move(entry.at)
                    }
                    PodEvent::NodeUnready => track.note_lost_node(entry.at),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// A loss recurs if the pod's own fault brings it back, or if it has come twice with no command between.
    fn note_loss(&mut self, pod: PodId, at: Millis) {
        let fault = self.cluster[pod].main().behaviour.fault;
        let losses = &mut self.losses[pod.index()];
        let is_repeated = losses.commands_before.replace(self.commands) == Some(self.commands);
        let recurs = is_repeated
            || matches!(
                fault,
                Fault::Crash | Fault::OutOfMemory | Fault::Flapping | Fault::Hang
            );

        if recurs && let Some(workload) = self.looks[pod.index()].workload {
            losses.first_relapse.get_or_insert(at);
            self.tracks[workload.index()].relapses.push(at);
        }
    }

    /// Those that setup left unfinished.
    fn inherit_rollouts(&mut self, run: &Run) {
        for (id, set) in run.start().cluster.all_sets() {
            if set.is_rolling() {
                self.tracks[id.index()].attempts.push(Attempt {
                    start: run.origin,
                    revision: Some(set.revision).filter(|revision| *revision > 0),
                    ..Attempt::default()
                });
            }
        }
    }

    fn finish(mut self) -> Vec<Track> {
        for (look, losses) in self.looks.iter().zip(&self.losses) {
            if let Some(workload) = look.workload
                && let Some(at) = losses.first_relapse
                && matches!(look.standing, Standing::Available | Standing::NotAvailable)
            {
                let degraded = &mut self.tracks[workload.index()].degraded;
                *degraded = Some(degraded.map_or(at, |earlier| earlier.min(at)));
            }
        }

        for track in &mut self.tracks {
            availability::owe_overruled(&mut track.samples, &track.autoscaled);
            availability::reckon(&mut track.samples);
        }
        self.tracks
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
