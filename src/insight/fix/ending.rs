//! What a trial compares between two runs, beyond their summaries.

use crate::cluster::Pod;
use crate::insight::{Analysis, Sample};
use crate::model::{Fact, Fault, Millis, SetId};

impl Analysis {
    /// When the workload last completed a rollout, since the script began.
    pub(super) fn completion(&self, workload: SetId) -> Option<Millis> {
        if self.run.cluster()[workload].is_rolling() {
            return None;
        }
        let last = self.run.entries().iter().rfind(
            |entry| matches!(entry.fact, Fact::Completed { workload: own, .. } if own == workload),
        )?;
        Some(last.at - self.run.origin)
    }

    /// Since when all of the workload's pods have been available, if none of them is going to fail.
    pub(super) fn recovery(&self, workload: SetId) -> Option<Millis> {
        let cluster = self.run.cluster();
        let pods = cluster.pods_of(workload);
        if pods.iter().any(|pod| fails_later(&cluster[*pod])) {
            return None;
        }

        let samples = self.track(workload).samples.iter().rev();
        let whole = samples.take_while(|sample| is_whole(sample));
        Some(whole.last()?.at - self.run.origin)
    }

    /// The text of each line that failed.
    pub(super) fn failures(&self) -> Vec<&str> {
        let lines = self.run.statements.iter().zip(&self.run.lines);
        let failed = lines.filter(|(_, line)| line.out.exit != 0);
        failed.map(|(statement, _)| &*statement.text).collect()
    }
}

/// A DaemonSet stops wanting a lost node, so the desired count alone would hide the pod there.
fn is_whole(sample: &Sample) -> bool {
    sample.all_available() >= sample.budget.desired && sample.not_available == 0
}

/// Whether it has a fault that takes its readiness away, or will. The run need not have shown that yet.
pub(super) fn fails_later(pod: &Pod) -> bool {
    let mut containers = pod.containers.iter().zip(&pod.template.spec.containers);
    containers.any(|(state, spec)| match state.behaviour.fault {
        Fault::Crash | Fault::OutOfMemory => true,
        Fault::Unready | Fault::Flapping => {
            spec.readiness.is_some() && state.forced_readiness.is_none()
        }
        Fault::Hang => spec.liveness.is_some(),
        Fault::None
        | Fault::ImagePull
        | Fault::NeverReady
        | Fault::InitFails
        | Fault::IgnoreSigterm => false,
    })
}
