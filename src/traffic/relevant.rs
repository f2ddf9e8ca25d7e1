//! Which of a run's facts each front has to read, so that many workloads don't each read them all.

use crate::cluster::Cluster;
use crate::model::{Entry, Fact, PodId, SetId, order};

/// An index of a journal, by workload.
pub struct Relevant {
    /// By the id of the workload that made the pods.
    own: Vec<Part>,
    /// Writes to Services and routes, and the pods that any front might select: bare, relabelled or adopted.
    shared: Part,
}

#[derive(Clone, Default)]
struct Part {
    facts: Vec<FactIndex>,
    pods: Vec<PodId>,
}

#[derive(Clone, Copy)]
struct FactIndex {
    /// Into the journal.
    entry: u32,
    /// Into the `pods` beside it.
    pod: u32,
}

/// The facts for one front, in the journal's order, and the pods that they are about.
pub struct Excerpt<'a> {
    pub(super) facts: Vec<RelevantFact<'a>>,
    pub(super) pods: Vec<PodId>,
}

pub struct RelevantFact<'a> {
    pub entry: &'a Entry,
    /// An index into the excerpt's `pods`. It means nothing for a fact that is about no pod.
    pub pod: usize,
}

impl Relevant {
    pub fn new(cluster: &Cluster, journal: &[Entry]) -> Self {
        let mut relevant = Self {
            own: vec![Part::default(); cluster.sets.len()],
            shared: Part::default(),
        };

        let workloads = sole_workloads(cluster, journal);
        let mut places = Vec::with_capacity(workloads.len());
        for (index, workload) in workloads.iter().enumerate() {
            let pods = &mut relevant.part(*workload).pods;
            places.push(pods.len() as u32);
            pods.push(PodId::at(index));
        }

        for (entry, Entry { fact, .. }) in (0..).zip(journal) {
            match fact {
                Fact::Look { pod, .. } | Fact::Relabelled { pod, .. } => {
                    let part = relevant.part(workloads[pod.index()]);
                    part.facts.push(FactIndex {
                        entry,
                        pod: places[pod.index()],
                    });
                }
                Fact::Wrote { set: None, .. } => {
                    relevant.shared.facts.push(FactIndex { entry, pod: 0 })
                }
                _ => {}
            }
        }
        relevant
    }

    fn part(&mut self, workload: Option<SetId>) -> &mut Part {
        match workload {
            Some(workload) => &mut self.own[workload.index()],
            None => &mut self.shared,
        }
    }

    /// For a front that reaches these workloads. `journal` is the one that was indexed.
    pub fn excerpt<'a>(&self, journal: &'a [Entry], workloads: &[SetId]) -> Excerpt<'a> {
        let own = workloads.iter().map(|workload| &self.own[workload.index()]);
        let mut indexes = Vec::new();
        let mut pods = Vec::new();
        for part in std::iter::once(&self.shared).chain(own) {
            let pods_before = pods.len() as u32;
            indexes.extend(part.facts.iter().map(|index| FactIndex {
                pod: pods_before + index.pod,
                ..*index
            }));
            pods.extend_from_slice(&part.pods);
        }
        order::sort_by_key(&mut indexes, |index| index.entry);

        let facts = indexes.into_iter().map(|index| RelevantFact {
            entry: &journal[index.entry as usize],
            pod: index.pod as usize,
        });
        Excerpt {
            facts: facts.collect(),
            pods,
        }
    }
}

/// For each pod, the workload that made it, provided that it has kept both that workload and its first labels.
fn sole_workloads(cluster: &Cluster, journal: &[Entry]) -> Vec<Option<SetId>> {
    let mut times_labelled = vec![0_u32; cluster.pods.len()];
    for entry in journal {
        if let Fact::Relabelled { pod, .. } = entry.fact {
            times_labelled[pod.index()] += 1;
        }
    }

    let sole_workload = |id: PodId| {
        let pod = &cluster[id];
        let version = pod.made_from()?.version;
        let maker = cluster[version]
            .made_by()
            .map_or(version, |origin| origin.workload);
        (times_labelled[id.index()] == 1 && pod.workload == Some(maker)).then_some(maker)
    };
    (0..cluster.pods.len())
        .map(PodId::at)
        .map(sole_workload)
        .collect()
}
