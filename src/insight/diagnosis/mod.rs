//! Why a workload makes no progress: from the wait that holds it to the root cause.

mod containers;
mod lost_node;
mod missed_timer;
mod outlook;
mod refusals;
mod roll_back;
mod scheduling;

pub(super) use refusals::double_quotas;
pub(super) use roll_back::roll_backs;

use super::{Analysis, Evidence, Finding, Fix, Place, Rule, RuleId, Story, Symptom};
use crate::cluster::{Cluster, NodeHealth, Set};
use crate::model::{Millis, PodId, SECOND, SetId, Wait};
use crate::scenario::{Focus, Machine, Point};
use outlook::Outlook;

/// A wait that ends by itself within this time is no stall.
const BRIEF: Millis = 30 * SECOND;

/// One workload that is held up, at one moment of a run.
struct Stall<'a> {
    analysis: &'a Analysis,
    cluster: &'a Cluster,
    /// The cluster that a fix acts on. It is earlier than `cluster` if the cause is foreseen.
    present: &'a Cluster,
    workload: SetId,
    set: &'a Set,
    focus: Focus,
    /// The next whole second, when a fix that is a command runs.
    now: Millis,
    /// The run ends so: whatever has not happened by now never does.
    is_final: bool,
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
        let outlook = self.outlook(workload, time);
        if matches!(outlook, Outlook::Resumes(at) if at <= time + BRIEF) {
            return None;
        }

        let stall = Stall::new(self, cluster, workload, time);
        let mut finding = stall
            .root_cause(wait)
            .or_else(|| stall.cause_to_come(time, outlook))?;
        finding.symptom = stall.symptom(wait);
        Some(finding)
    }

    /// What is wrong with one pod, however soon that passes. `cluster` is this run's, at `time`.
    pub(super) fn diagnose_pod(
        &self,
        cluster: &Cluster,
        time: Millis,
        workload: SetId,
        pod: PodId,
    ) -> Option<Finding> {
        let stall = Stall::new(self, cluster, workload, time);
        let mut finding = stall.blame(pod)?;
        finding.symptom = stall.set.wait().and_then(|wait| stall.symptom(wait));
        Some(finding)
    }
}

impl<'a> Stall<'a> {
    fn new(analysis: &'a Analysis, cluster: &'a Cluster, workload: SetId, time: Millis) -> Self {
        let set = &cluster[workload];
        Self {
            analysis,
            cluster,
            present: cluster,
            workload,
            set,
            focus: Focus::of(&analysis.run.scenario, set),
            now: time.next_multiple_of(SECOND),
            is_final: false,
        }
    }

    fn finding(&self, rule: Rule) -> Finding {
        Finding::new(self.workload, rule)
    }

    fn place(&self, field: String) -> Option<Place> {
        Place::find(&self.analysis.run.scenario, &self.focus, field)
    }

    fn symptom(&self, wait: Wait) -> Option<Symptom> {
        let available = self.set.tally.available;
        let replicas = self
            .set
            .budget()
            .map_or(self.set.replicas, |budget| budget.desired);
        let is_over = !self.set.is_rolling();

        match wait {
            // A person could end that wait, and the pod would be no better for it.
            _ if wait.is_manual() => None,
            _ if is_over && available < replicas => Some(Symptom::Degraded {
                available,
                replicas,
            }),
            // That the last pods are awaited adds nothing to why they don't come.
            Wait::LastPods { .. } => None,
            _ => Some(Symptom::Waiting(wait)),
        }
    }

    fn root_cause(&self, wait: Wait) -> Option<Finding> {
        if let Some(finding) = self.refusal() {
            return Some(finding.offering(self.roll_backs()));
        }

        let mut suspects = self.suspects(wait).into_iter().rev();
        suspects.find_map(|pod| self.blame(pod))
    }

    /// What is wrong with a pod, with all that may cure it.
    fn blame(&self, pod: PodId) -> Option<Finding> {
        let mut finding = self.trouble_of(pod)?;
        finding.evidence.get_or_insert(Evidence::Pod(pod));
        if self.blocks_its_replacement(pod) && finding.rule.id() != RuleId::LostNode {
            return Some(self.stuck_rollback(finding));
        }
        Some(finding.offering(self.roll_backs()))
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
        let is_awaited = self.set.is_rolling() && !self.set.wait().is_some_and(Wait::is_manual);
        self.set.is_ordered() && is_awaited && is_outdated && pod.is_active()
    }

    /// The manifest no longer has the fault, so the place and the fixes of `cause` don't apply.
    fn stuck_rollback(&self, cause: Finding) -> Finding {
        let mut pods = self.broken_pods();
        pods.retain(|pod| self.blocks_its_replacement(*pod));
        let delete = |pods| Fix::DeleteStuckPods { at: self.now, pods };
        let mut fixes: Vec<Fix> = self.deletions(pods).into_iter().map(delete).collect();
        fixes.extend(self.roll_backs());

        Finding {
            rule: Rule::StuckRollback {
                cause: Box::new(cause.rule),
            },
            place: None,
            fixes,
            ..cause
        }
    }
}
