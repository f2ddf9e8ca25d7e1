//! Which of a run's facts each front has to read, so that many workloads don't each read them all.

use crate::cluster::Cluster;
use crate::model::{Entry, Fact, PodId, SetId};

pub struct Relevant {
    /// By the id of the workload that made them.
    own: Vec<Part>,
    /// Writes to Services and routes, and the pods that any front might select: bare, relabelled or adopted.
    shared: Part,
}

#[derive(Clone, Default)]
struct Part {
    /// Indexes into the journal, each with its pod's place in `pods`.
    facts: Vec<(u32, u32)>,
    pods: Vec<PodId>,
}

/// The facts for one front, each with its pod's index in `pods`.
pub struct Excerpt<'a> {
    pub facts: Vec<(&'a Entry, usize)>,
    pub pods: Vec<PodId>,
}

impl Relevant {
    pub fn new(cluster: &Cluster, journal: &[Entry]) -> Self {
        let mut labellings = vec![0_u32; cluster.pods.len()];
        for entry in journal {
            if let Fact::Relabelled { pod, .. } = entry.fact {
                labellings[pod.index()] += 1;
            }
        }
        let home = |pod: PodId| {
            let (version, _) = cluster[pod].birth?;
            let maker = cluster[version]
                .origin
                .map_or(version, |(workload, _)| workload);
            (labellings[pod.index()] == 1 && cluster[pod].workload == Some(maker)).then_some(maker)
        };
        let homes: Vec<Option<SetId>> = (0..cluster.pods.len())
            .map(|pod| home(PodId::at(pod)))
            .collect();
        let mut all = Self {
            own: vec![Part::default(); cluster.sets.len()],
            shared: Part::default(),
        };
        let mut places = Vec::new();
        for (pod, home) in homes.iter().enumerate() {
            let pods = &mut all.part(*home).pods;
            places.push(pods.len() as u32);
            pods.push(PodId::at(pod));
        }
        for (index, entry) in (0..).zip(journal) {
            match entry.fact {
                Fact::Look { pod, .. } | Fact::Relabelled { pod, .. } => {
                    all.part(homes[pod.index()])
                        .facts
                        .push((index, places[pod.index()]));
                }
                Fact::Wrote { set: None, .. } => all.shared.facts.push((index, 0)),
                _ => {}
            }
        }
        all
    }

    fn part(&mut self, home: Option<SetId>) -> &mut Part {
        home.map_or(&mut self.shared, |workload| &mut self.own[workload.index()])
    }

    pub fn excerpt<'a>(&self, journal: &'a [Entry], workloads: &[SetId]) -> Excerpt<'a> {
        let (mut facts, mut pods) = (Vec::new(), Vec::new());
        for part in [&self.shared]
            .into_iter()
            .chain(workloads.iter().map(|workload| &self.own[workload.index()]))
        {
            facts.extend(
                part.facts
                    .iter()
                    .map(|(index, place)| (*index, pods.len() + *place as usize)),
            );
            pods.extend_from_slice(&part.pods);
        }
        if !facts.is_sorted() {
            facts.sort_by(Ord::cmp);
        }
        Excerpt {
            facts: facts
                .into_iter()
                .map(|(index, pod)| (&journal[index as usize], pod))
                .collect(),
            pods,
        }
    }
}
