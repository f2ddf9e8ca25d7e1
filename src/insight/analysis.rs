//! A run with the figures read from it.

use super::track::{self, Track};
use crate::api::SetKind;
use crate::cluster::{Cluster, Set};
use crate::kubectl::Toolbox;
use crate::model::{Change, Fact, Millis, SetId};
use crate::scenario::{Focus, Run, Scenario};
use crate::traffic::{Flow, Front, Relevant};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

/// How many colours versions have between them.
pub const COLOURS: usize = 6;

pub struct Analysis {
    pub run: Run,
    /// Every workload that exists at some time after setup, in the order of their ids.
    pub workloads: Vec<SetId>,
    /// By set.
    tracks: Vec<Track>,
    /// By set.
    colours: Vec<u8>,
    /// In the order of `workloads`.
    traffic: Vec<Traffic>,
    relevant: Relevant,
}

/// One workload's requests. They are worked out when someone first asks.
struct Traffic {
    front: Front,
    flow: OnceCell<Flow>,
}

impl Analysis {
    /// Runs the scenario.
    pub fn new(scenario: impl Into<Rc<Scenario>>, toolbox: &'static Toolbox) -> Self {
        let run = Run::new(scenario, toolbox);
        let cluster = run.cluster();

        let workloads = workloads(&run);
        let colours = palette(cluster);
        let traffic = Front::of_each(cluster, &run.journal, &workloads)
            .into_iter()
            .map(|front| Traffic {
                front,
                flow: OnceCell::new(),
            })
            .collect();

        Self {
            tracks: track::read(&run, &colours),
            relevant: Relevant::new(cluster, &run.journal),
            colours,
            traffic,
            workloads,
            run,
        }
    }

    /// Another scenario, run with the same commands at hand.
    pub fn rerun(&self, scenario: Scenario) -> Self {
        Self::new(scenario, self.run.last.toolbox)
    }

    pub fn track(&self, workload: SetId) -> &Track {
        &self.tracks[workload.index()]
    }

    /// A number below `COLOURS`.
    pub fn colour(&self, version: Option<SetId>) -> Option<u8> {
        self.colours.get(version?.index()).copied()
    }

    /// All the requests that enter where this workload's do. `None` for a set that is no workload.
    pub fn flow(&self, workload: SetId) -> Option<&Flow> {
        let traffic = &self.traffic[self.workloads.binary_search(&workload).ok()?];
        Some(traffic.flow.get_or_init(|| self.integrate(&traffic.front)))
    }

    /// The end of all that is counted.
    pub fn end(&self) -> Millis {
        self.run.watched_until()
    }

    /// The last workload of this name.
    pub fn find(&self, focus: &Focus) -> Option<SetId> {
        self.workloads.iter().copied().rfind(|id| {
            let set = &self.run.cluster()[*id];
            set.kind == focus.kind && *set.name == *focus.name && *set.namespace == *focus.namespace
        })
    }

    /// The workload that the script is most plainly about.
    pub fn main_workload(&self) -> Option<SetId> {
        self.first_written(|change| matches!(change, Change::Template | Change::Created))
            .or_else(|| self.first_written(|_| true))
            .or(self.workloads.first().copied())
    }

    fn first_written(&self, counts: fn(Change) -> bool) -> Option<SetId> {
        self.run
            .entries()
            .iter()
            .find_map(|entry| match entry.fact {
                Fact::Wrote { set, change, .. } if counts(change) => {
                    set.filter(|set| self.workloads.contains(set))
                }
                _ => None,
            })
    }

    fn integrate(&self, front: &Front) -> Flow {
        let run = &self.run;
        let excerpt = self.relevant.excerpt(&run.journal, &front.workloads);
        let mut flow = Flow::integrate(
            run.cluster(),
            &excerpt,
            front.clone(),
            &run.scenario.traffic,
            run.origin,
            self.end(),
        );

        // Nobody calls a front that has been deleted for good.
        if let Some(closed) = front.closed(run.cluster(), run.entries()) {
            flow.spans.retain(|(at, _)| *at < closed);
            flow.spans.push((closed, Vec::new()));
        }
        flow
    }
}

fn workloads(run: &Run) -> Vec<SetId> {
    let cluster = run.cluster();
    let at_start = &run.start().cluster.sets;
    let is_workload = |id: &SetId| {
        let went_in_setup = at_start.get(id.index()).is_some_and(|set| set.gone);
        !cluster[*id].is_version() && runs_pods(&cluster[*id]) && !went_in_setup
    };
    (0..cluster.sets.len())
        .map(SetId::at)
        .filter(is_workload)
        .collect()
}

fn runs_pods(set: &Set) -> bool {
    match set.kind {
        SetKind::Deployment | SetKind::ReplicaSet | SetKind::StatefulSet | SetKind::DaemonSet => {
            true
        }
        SetKind::ControllerRevision => false,
    }
}

/// The colour of each set. Versions with one image tag share a colour across workloads, and a
/// workload's further versions with that tag each take the next.
///
/// So web's v1, v2 and v2 again get 0, 1 and 2, and the v2 of its canary gets 1.
fn palette(cluster: &Cluster) -> Vec<u8> {
    let mut repeats_by_workload_and_tag = HashMap::<(SetId, &str), u32>::new();
    let mut colours_by_tag_and_repeat = HashMap::<(&str, u32), u8>::new();

    let mut colours = vec![0; cluster.sets.len()];
    for (index, set) in cluster.sets.iter().enumerate() {
        // A workload that keeps no versions, as a bare ReplicaSet, is its own only version.
        let is_own_version = runs_pods(set) && set.kind.profile().version_kind.is_none();
        let workload = match set.made_by() {
            Some(origin) => origin.workload,
            None if is_own_version => SetId::at(index),
            None => continue,
        };

        let tag = set.template.tag();
        let repeat = repeats_by_workload_and_tag
            .entry((workload, tag))
            .or_default();
        let unused = (colours_by_tag_and_repeat.len() % COLOURS) as u8;
        colours[index] = *colours_by_tag_and_repeat
            .entry((tag, *repeat))
            .or_insert(unused);
        *repeat += 1;
    }
    colours
}
