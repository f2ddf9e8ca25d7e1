//! One workload's story within a run.

use super::Analysis;
use super::steps::{self, Step};
use crate::model::{Millis, SetId};
use crate::scenario::{Focus, Run};
use crate::traffic::Flow;
use std::rc::Rc;

/// The steps that concern one workload and those that share its traffic.
pub struct Story {
    pub analysis: Rc<Analysis>,
    /// `None` if the run has no workload at all.
    pub workload: Option<SetId>,
    /// Where the scenario's files have the workload.
    pub focus: Option<Focus>,
    /// The workloads that the steps are about.
    pub stage: Vec<SetId>,
    /// Never empty: the first is the state before the script.
    pub steps: Vec<Step>,
}

impl Story {
    /// About the wanted workload if the run has it, and otherwise about its main one.
    pub fn new(analysis: Rc<Analysis>, wanted: Option<&Focus>) -> Self {
        let workload = wanted
            .and_then(|focus| analysis.find(focus))
            .or_else(|| analysis.main_workload());
        let flow = workload.and_then(|workload| analysis.flow(workload));
        let stage = flow.map_or_else(Vec::new, |flow| flow.front.workloads.clone());
        Self::staged(analysis, workload, stage)
    }

    /// With every workload on stage, for a narration that leaves none out.
    pub fn of_all(analysis: Rc<Analysis>) -> Self {
        let workload = analysis.main_workload();
        let stage = analysis.workloads.clone();
        Self::staged(analysis, workload, stage)
    }

    fn staged(analysis: Rc<Analysis>, workload: Option<SetId>, stage: Vec<SetId>) -> Self {
        let run = &analysis.run;
        let flow = workload.and_then(|workload| analysis.flow(workload));
        Self {
            focus: workload.map(|workload| Focus::of(&run.scenario, &run.cluster()[workload])),
            steps: steps::read(run, &stage, flow),
            workload,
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

    /// The run's end, or later if the routers had still to catch up.
    pub fn end(&self) -> Millis {
        self.flow().map_or(self.analysis.end(), |flow| flow.end)
    }

    /// The step of this index, or the last one.
    pub fn step(&self, step: usize) -> &Step {
        &self.steps[step.min(self.steps.len() - 1)]
    }

    /// The last step at or before a time.
    pub fn step_at(&self, time: Millis) -> usize {
        self.steps
            .partition_point(|step| step.at <= time)
            .saturating_sub(1)
    }
}
