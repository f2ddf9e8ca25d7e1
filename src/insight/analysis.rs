//! A run with the figures read from it, and one workload's story within it.

use super::steps::{self, Step};
use super::track::{self, Track};
use crate::api::SetKind;
use crate::cluster::Cluster;
use crate::kubectl::Toolbox;
use crate::model::{Change, Fact, Millis, SetId};
use crate::scenario::{Focus, Run, Scenario};
use crate::traffic::{Flow, Front, Relevant};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub const COLOURS: usize = 6;

pub struct Analysis {
    pub run: Run,
    /// Every workload that exists at some time after setup.
    pub workloads: Vec<SetId>,
    tracks: Vec<Track>,
    colours: Vec<u8>,
    fronts: Vec<(Front, OnceCell<Flow>)>,
    relevant: Relevant,
}

/// The steps that concern one workload and those that share its traffic.
pub struct Story {
    pub analysis: Rc<Analysis>,
    pub workload: Option<SetId>,
    pub focus: Option<Focus>,
    pub stage: Vec<SetId>,
    /// Never empty: the first is the state before the script.
    pub steps: Vec<Step>,
}

impl Analysis {
    pub fn new(scenario: impl Into<Rc<Scenario>>, toolbox: &'static Toolbox) -> Self {
        let run = Run::new(scenario, toolbox);
        let (cluster, start) = (run.cluster(), &run.start().cluster);
        let is_workload = |id: &SetId| {
            let was_gone = start.sets.get(id.index()).is_some_and(|set| set.gone);
            cluster[*id].origin.is_none()
                && cluster[*id].kind != SetKind::ControllerRevision
                && !was_gone
        };
        let workloads: Vec<SetId> = (0..cluster.sets.len())
            .map(SetId::at)
            .filter(is_workload)
            .collect();
        let colours = palette(cluster);
        let fronts = Front::of_each(cluster, &run.journal, &workloads)
            .into_iter()
            .map(|front| (front, OnceCell::new()))
            .collect();
        let relevant = Relevant::new(cluster, &run.journal);
        Self {
            tracks: track::read(&run, &colours),
            colours,
            fronts,
            relevant,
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

    pub fn colour(&self, version: Option<SetId>) -> Option<u8> {
        self.colours.get(version?.index()).copied()
    }

    pub fn flow(&self, workload: SetId) -> Option<&Flow> {
        let (front, flow) = &self.fronts[self.workloads.binary_search(&workload).ok()?];
        let run = &self.run;
        Some(flow.get_or_init(|| {
            let excerpt = self.relevant.excerpt(&run.journal, &front.workloads);
            let mut flow = Flow::integrate(
                run.cluster(),
                &excerpt,
                front.clone(),
                &run.scenario.traffic,
                run.origin,
                self.end(),
            );
            if let Some(closed) = front.closed(run.cluster(), run.entries()) {
                flow.spans.retain(|(at, _)| *at < closed);
                flow.spans.push((closed, Vec::new()));
            }
            flow
        }))
    }

    /// When the last thing happened, or the script ended.
    pub fn end(&self) -> Millis {
        let script = self.run.lines.iter().map(|line| line.ended).max();
        self.run
            .entries()
            .last()
            .map(|entry| entry.at)
            .max(script)
            .unwrap_or(self.run.origin)
    }

    /// The last workload of this name.
    pub fn find(&self, focus: &Focus) -> Option<SetId> {
        let is_it = |set: &crate::cluster::Set| {
            set.kind == focus.kind && *set.name == *focus.name && *set.namespace == *focus.namespace
        };
        self.workloads
            .iter()
            .copied()
            .rfind(|id| is_it(&self.run.cluster()[*id]))
    }

    /// The workload that the script is most plainly about.
    pub fn main_workload(&self) -> Option<SetId> {
        let written = |wanted: &dyn Fn(Change) -> bool| {
            self.run
                .entries()
                .iter()
                .find_map(|entry| match entry.fact {
                    Fact::Wrote {
                        set: Some(set),
                        change,
                        ..
                    } if wanted(change) && self.workloads.contains(&set) => Some(set),
                    _ => None,
                })
        };
        let rolled = written(&|change| matches!(change, Change::Template | Change::Created));
        rolled
            .or_else(|| written(&|_| true))
            .or(self.workloads.first().copied())
    }
}

impl Story {
    pub fn new(analysis: Rc<Analysis>, wanted: Option<&Focus>) -> Self {
        let workload = wanted
            .and_then(|focus| analysis.find(focus))
            .or_else(|| analysis.main_workload());
        let flow = workload.and_then(|workload| analysis.flow(workload));
        let stage = flow
            .map(|flow| flow.front.workloads.clone())
            .unwrap_or_default();
        Self::staged(analysis, workload, stage)
    }

    /// With every workload on stage, for a narration that leaves none out.
    pub fn of_all(analysis: Rc<Analysis>) -> Self {
        let (workload, stage) = (analysis.main_workload(), analysis.workloads.clone());
        Self::staged(analysis, workload, stage)
    }

    fn staged(analysis: Rc<Analysis>, workload: Option<SetId>, stage: Vec<SetId>) -> Self {
        let (run, flow) = (
            &analysis.run,
            workload.and_then(|workload| analysis.flow(workload)),
        );
        let focus = workload.map(|workload| Focus::of(&run.scenario, &run.cluster()[workload]));
        Self {
            steps: steps::read(run, &stage, flow),
            workload,
            focus,
            stage,
            analysis,
        }
    }

    pub fn run(&self) -> &Run {
        &self.analysis.run
    }

    pub fn flow(&self) -> Option<&Flow> {
        self.analysis.flow(self.workload?)
    }

    pub fn end(&self) -> Millis {
        self.flow().map_or(self.analysis.end(), |flow| flow.end)
    }

    /// The last step at or before a time.
    pub fn step_at(&self, time: Millis) -> usize {
        self.steps
            .partition_point(|step| step.at <= time)
            .saturating_sub(1)
    }
}

/// Versions with one image tag share a colour across workloads, but no two versions of one workload do.
fn palette(cluster: &Cluster) -> Vec<u8> {
    let (mut known, mut repeats) = (
        BTreeMap::<(&str, u32), u8>::default(),
        BTreeMap::<(SetId, &str), u32>::default(),
    );
    let mut colours = Vec::new();
    for (index, set) in cluster.sets.iter().enumerate() {
        if set.origin.is_none() && set.kind != SetKind::ReplicaSet {
            colours.push(0);
            continue;
        }
        let repeat = repeats
            .entry((
                set.origin
                    .map_or(SetId::at(index), |(workload, _)| workload),
                set.template.tag(),
            ))
            .or_default();
        let key = (set.template.tag(), std::mem::replace(repeat, *repeat + 1));
        let colour = known
            .get(&key)
            .copied()
            .unwrap_or((known.len() % COLOURS) as u8);
        known.insert(key, colour);
        colours.push(colour);
    }
    colours
}
