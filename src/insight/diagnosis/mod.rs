//! Why a workload makes no progress: from the wait that holds it to the root cause.

mod containers;
mod lost_node;
mod refusals;
mod scheduling;

pub(super) use refusals::double_quotas;

use super::{Analysis, Evidence, Finding, Fix, Place, Rule, RuleId, Story, Symptom};
use crate::cluster::{Cluster, NodeHealth, Set};
use crate::model::{Fact, Millis, PodId, SECOND, SetId, Wait};
use crate::scenario::{Focus, Machine, Point};

/// A wait that ends by itself within this time is no stall.
const BRIEF: Millis = 30 * SECOND;

/// One workload that is held up, at one moment of a run.
struct Stall<'a> {
    analysis: &'a Analysis,
    cluster: &'a Cluster,
    workload: SetId,
    set: &'a Set,
    focus: Focus,
    /// The next whole second, when a fix that is a command runs.
    now: Millis,
}

impl Story {
    /// Why the story's workload is stuck at a step. `machine` is the run's, at that step.
    pub fn diagnosis_at(&self, step: usize, machine: &Machine) -> Option<Finding> {
        let workload = self.workload?;
        let time = self.steps.get(step)?.at;
        let finding = self.analysis.diagnose(&machine.cluster, time, workload)?;

        let is_last_of_instant = self.steps.get(step + 1).is_none_or(|next| next.at > time);
        if is_last_of_instant {
            return Some(finding);
        }

        // The controllers have more to do at this instant, which may end the wait.
        let settled = self.run().seek(Point::at(time), Some(machine));
        self.analysis.diagnose(&settled.cluster, time, workload)
    }
}

impl Analysis {
    /// Why a workload is stuck, if it is. `cluster` is this run's, at `time`.
    pub fn diagnose(&self, cluster: &Cluster, time: Millis, workload: SetId) -> Option<Finding> {
        let set = cluster.sets.get(workload.index())?;
        let wait = set.wait()?;
        if wait.is_manual() || self.resumes_by_itself(workload, time) {
            return None;
        }

        let stall = Stall {
            analysis: self,
            cluster,
            workload,
            set,
            focus: Focus::of(&self.run.scenario, set),
            now: time.next_multiple_of(SECOND),
        };
        let mut finding = stall.root_cause(wait)?;
        finding.symptom = stall.symptom(wait);
        Some(finding)
    }

    /// Whether the workload moves on or completes shortly, with no command to help it.
    fn resumes_by_itself(&self, workload: SetId, time: Millis) -> bool {
        let track = self.track(workload);
        let moves_so_far = track.moves.partition_point(|at| *at <= time);
        let next_move = track.moves.get(moves_so_far).copied();
        let completion = track.completed.filter(|at| *at > time);
        let Some(resumes) = next_move.into_iter().chain(completion).min() else {
            return false;
        };
        if resumes > time + BRIEF {
            return false;
        }

        let journal = &self.run.journal;
        let later = &journal[journal.partition_point(|entry| entry.at <= time)..];
        !later
            .iter()
            .take_while(|entry| entry.at <= resumes)
            .any(|entry| matches!(entry.fact, Fact::Command { .. }))
    }
}

impl Stall<'_> {
    fn finding(&self, rule: Rule) -> Finding {
        Finding::new(self.workload, rule)
    }

    fn place(&self, field: String) -> Option<Place> {
        Place::find(&self.analysis.run.scenario, &self.focus, field)
    }

    fn symptom(&self, wait: Wait) -> Option<Symptom> {
        match wait {
            // That the last pods are awaited adds nothing to why they don't come.
            Wait::LastPods { .. } if self.set.is_rolling() => None,
            Wait::LastPods { .. } => Some(Symptom::Degraded {
                available: self.set.tally.available,
                replicas: self.set.replicas,
            }),
            _ => Some(Symptom::Waiting(wait)),
        }
    }

    fn root_cause(&self, wait: Wait) -> Option<Finding> {
        if let Some(finding) = self.refusal() {
            return Some(finding.offering(self.roll_back(None)));
        }

        for pod in self.suspects(wait).into_iter().rev() {
            let Some(mut finding) = self.trouble_of(pod) else {
                continue;
            };
            finding.evidence.get_or_insert(Evidence::Pod(pod));
            if self.blocks_its_replacement(pod) && finding.rule.id() != RuleId::LostNode {
                return Some(self.stuck_rollback(pod, finding));
            }
            return Some(finding.offering(self.roll_back(Some(pod))));
        }
        None
    }

    /// The pods that may be at fault, the likeliest last.
    fn suspects(&self, wait: Wait) -> Vec<PodId> {
        let mut pods = self.cluster.pods_of(self.workload);
        pods.retain(|pod| !self.cluster[*pod].available || !self.cluster[*pod].is_active());
        if let Wait::Pod { pod, .. } = wait {
            pods.push(pod);
        }
        pods
    }

    /// Follows a pod along its way up, to the first thing that is wrong.
    fn trouble_of(&self, id: PodId) -> Option<Finding> {
        let pod = &self.cluster[id];
        if let Some(node) = pod.node
            && self.cluster[node].health == NodeHealth::Unreachable
        {
            return Some(self.lost_node(id, node));
        }
        if !pod.is_active() {
            return None;
        }

        let Some(node) = pod.node else {
            return self.unschedulable(pod);
        };
        if self.cluster.awaiting_volumes.contains(&id) {
            return Some(self.volume_in_use(node));
        }
        self.container_trouble(id)
    }

    fn blocks_its_replacement(&self, pod: PodId) -> bool {
        let pod = &self.cluster[pod];
        let is_outdated = pod.template.hash != self.set.template.hash;
        self.set.is_ordered() && is_outdated && pod.is_active()
    }

    /// The manifest no longer has the fault, so the place and the fixes of `cause` don't apply.
    fn stuck_rollback(&self, pod: PodId, cause: Finding) -> Finding {
        Finding {
            rule: Rule::StuckRollback {
                cause: Box::new(cause.rule),
            },
            place: None,
            fixes: vec![Fix::DeleteStuckPod { at: self.now, pod }],
            ..cause
        }
    }

    fn roll_back(&self, stuck: Option<PodId>) -> Option<Fix> {
        if self.set.versions.len() < 2 {
            return None;
        }
        let at = self.now;
        match stuck {
            Some(pod) if self.set.is_ordered() => Some(Fix::RollBackAndDelete { at, pod }),
            _ => Some(Fix::RollBack { at }),
        }
    }
}
