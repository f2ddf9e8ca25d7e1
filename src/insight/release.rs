//! The verdict on a release across workloads, which is that of the Service or route they share.

use super::availability::{self, Extremes};
use super::{Analysis, Outcome, Sample, Story, Summary};
use crate::model::{Change, Fact, Millis, SetId, order};
use crate::traffic::{Flow, Front, Gate, Stream};
use std::collections::BTreeSet;

impl Story {
    /// The verdict on all that shares the workload's traffic: the Service's or route's where several
    /// workloads do, and otherwise the workload's own. `None` if the run has no workload.
    pub fn summary(&self) -> Option<Summary> {
        let workload = self.workload?;
        Some(match self.flow() {
            Some(flow) if flow.front.workloads.len() > 1 => self.analysis.release(workload, flow),
            // A workload of the same name may take over its pods, and the stage counts those requests too.
            Some(flow) => Summary {
                failed_requests: flow.requests(0, Millis::MAX, &Stream::fails_users),
                ..self.analysis.summary(workload)
            },
            None => self.analysis.summary(workload),
        })
    }
}

impl Analysis {
    /// The pods of several workloads together. One that is deleted is owed no longer.
    pub fn samples_together(&self, workloads: &[SetId]) -> Vec<Sample> {
        let tracks = || workloads.iter().map(|workload| self.track(*workload));
        let all = tracks().flat_map(|track| &track.samples);
        let times: BTreeSet<Millis> = order::inserted(all.map(|sample| sample.at));

        // The state before the script shares its time with the script's first instant.
        let before = tracks().map(|track| track.samples[0]);
        let mut samples = vec![Sample::sum(self.run.origin, before)];
        for at in times {
            samples.push(Sample::sum(at, tracks().map(|track| track.live_at(at))));
        }
        availability::reckon(&mut samples);
        samples
    }

    fn release(&self, workload: SetId, flow: &Flow) -> Summary {
        let front = &flow.front;
        let parts: Vec<Summary> = front.workloads.iter().map(|id| self.summary(*id)).collect();

        // Deleting the old side is how a release ends.
        let remaining = || parts.iter().filter(|part| part.outcome != Outcome::Deleted);
        let worst = remaining().max_by_key(|part| part.outcome);
        let longest = remaining().try_fold(0, |most, part| Some(part.duration?.max(most)));

        let mut summary = Summary {
            kind: front_kind(front).to_owned(),
            name: front.name.clone(),
            namespace: front.namespace.to_string(),
            outcome: worst.map_or(Outcome::Deleted, |part| part.outcome),
            duration: worst
                .and(longest)
                .map(|longest| longest.max(self.release_time(front))),
            failed_requests: flow.requests(0, Millis::MAX, &Stream::fails_users),
            ongoing: self.ongoing(workload, &Stream::fails_users),
            error: worst.and_then(|part| part.error.clone()),
            ..self.figures(
                workload,
                Extremes::of(&self.samples_together(&front.workloads)),
            )
        };
        if summary.outcome == Outcome::Unknown {
            summary.ongoing.clear();
        }
        summary
    }

    /// From the first rollout or change of routing until the last has taken effect.
    fn release_time(&self, front: &Front) -> Millis {
        let delay = self.run.scenario.traffic.delay();
        let reroutings = self.run.entries().iter().filter_map(|entry| {
            let Fact::Wrote { object, change, .. } = entry.fact else {
                return None;
            };
            let object = &self.run.cluster()[object];
            // A canary's route has a name of its own.
            let is_front = object.kind.name == front_kind(front)
                && object.namespace == front.namespace
                && (front.gate != Gate::Service || *object.name == *front.name);
            (is_front && change != Change::Unchanged).then_some((entry.at, entry.at + delay))
        });

        let attempts = front
            .workloads
            .iter()
            .flat_map(|id| &self.track(*id).attempts);
        let rollouts = attempts.map(|one| (one.start, one.completed.unwrap_or(one.start)));
        let whole = rollouts
            .chain(reroutings)
            .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        whole.map_or(0, |(start, end)| end - start)
    }
}

fn front_kind(front: &Front) -> &str {
    match &front.gate {
        Gate::Route { kind, .. } => kind,
        Gate::Service | Gate::Implied(_) => "Service",
    }
}
