//! How a run ends, for each workload.

use super::availability::Extremes;
use super::{Analysis, Rollout};
use crate::api::manifest::Problem;
use crate::model::{App, Millis, SECOND, SetId};
use crate::traffic::{Fate, Stream};
use serde::{Serialize, Serializer};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Complete,
    /// It waits for a person: paused, partitioned or OnDelete.
    Manual,
    /// It no longer exists.
    Deleted,
    /// It completed, but keeps losing pods, ends short of them, or ends serving nobody.
    Degraded,
    Stuck,
    /// There is no verdict: a limit cut the run off, or its setup failed.
    Unknown,
    /// Its manifest was refused, or could not be read.
    #[default]
    Invalid,
}

/// What is still so when the run ends. Its figure would grow if the run went on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ongoing {
    Outage,
    /// Requests fail.
    Failures,
    /// Several versions serve.
    Mixed,
}

/// Its JSON is what the command line prints, and scripts rely on the keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Empty for a document that could not be read at all.
    pub kind: String,
    pub name: String,
    pub namespace: String,
    pub outcome: Outcome,
    /// From a change to its completion: the longest, if there are several.
    #[serde(rename = "seconds", serialize_with = "optional_seconds")]
    pub duration: Option<Millis>,
    /// The pods that were owed at the moment of `fewest_available`.
    pub replicas: u32,
    /// At the moment when the smallest share of the pods owed was available.
    pub fewest_available: u32,
    /// During a rollout, if there is one. Terminating pods included.
    pub most_pods: u32,
    /// The most beyond what was desired at the same moment.
    #[serde(skip)]
    pub extra_pods: u32,
    /// In the whole run, as are `outage` and `mixed`.
    pub failed_requests: u64,
    /// How long no request was served.
    #[serde(rename = "outageSeconds", serialize_with = "seconds")]
    pub outage: Millis,
    /// How long several versions served at once.
    #[serde(rename = "mixedSeconds", serialize_with = "seconds")]
    pub mixed: Millis,
    pub peak_cpu_millicores: i64,
    pub peak_memory_bytes: i64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ongoing: Vec<Ongoing>,
    #[serde(skip_serializing_if = "are_few")]
    pub rollouts: Vec<Rollout>,
    /// Why it is `Invalid`, in kubectl's words, or why it is `Unknown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

fn are_few(rollouts: &[Rollout]) -> bool {
    rollouts.len() < 2
}

/// A whole number of seconds is written without a fraction.
pub(super) fn seconds<S: Serializer>(time: &Millis, serializer: S) -> Result<S::Ok, S::Error> {
    if time.is_multiple_of(SECOND) {
        serializer.serialize_u64(time / SECOND)
    } else {
        serializer.serialize_f64(*time as f64 / SECOND as f64)
    }
}

pub(super) fn optional_seconds<S: Serializer>(
    time: &Option<Millis>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match time {
        Some(time) => seconds(time, serializer),
        None => serializer.serialize_none(),
    }
}

impl Outcome {
    pub const ALL: [Self; 7] = [
        Self::Complete,
        Self::Manual,
        Self::Deleted,
        Self::Degraded,
        Self::Stuck,
        Self::Unknown,
        Self::Invalid,
    ];

    /// As JSON and lessons spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Manual => "manual",
            Self::Deleted => "deleted",
            Self::Degraded => "degraded",
            Self::Stuck => "stuck",
            Self::Unknown => "unknown",
            Self::Invalid => "invalid",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.word() == word)
    }
}

impl Summary {
    /// For a workload that was refused.
    pub fn invalid(kind: &str, namespace: &str, name: &str, problem: &Problem) -> Self {
        Self {
            kind: kind.to_owned(),
            name: name.to_owned(),
            namespace: namespace.to_owned(),
            outcome: Outcome::Invalid,
            error: Some(problem.to_string()),
            ..Self::default()
        }
    }

    /// Whether requests are still failing when the run ends.
    pub fn ends_failing(&self) -> bool {
        self.ongoing.contains(&Ongoing::Failures)
    }

    fn is_about_same_workload(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name == other.name && self.namespace == other.namespace
    }

    fn is_unreadable(&self) -> bool {
        self.kind.is_empty()
    }
}

impl Analysis {
    /// One for each workload, and for each that was refused. A run with no verdict has at least one, to say why.
    pub fn summaries(&self) -> Vec<Summary> {
        let mut all: Vec<Summary> = self.workloads.iter().map(|id| self.summary(*id)).collect();
        for refused in self.refusals() {
            let is_covered = all.iter().any(|summary| {
                summary.is_about_same_workload(&refused)
                    || (refused.is_unreadable() && summary.error == refused.error)
            });
            if !is_covered {
                all.push(refused);
            }
        }

        if all.is_empty()
            && let Some(reason) = self.no_verdict()
        {
            all.push(Summary {
                outcome: Outcome::Unknown,
                error: Some(reason.to_string()),
                ..Summary::default()
            });
        }
        all
    }

    pub fn summary(&self, workload: SetId) -> Summary {
        let set = &self.run.cluster()[workload];
        let mut summary = Summary {
            kind: set.kind.name().to_owned(),
            name: set.name.to_string(),
            namespace: set.namespace.to_string(),
            outcome: self.final_outcome(workload),
            duration: self.duration(workload),
            failed_requests: self.failed_requests(workload, 0, &|_| true),
            ongoing: self.ongoing(workload, &|stream| is_failure_of(workload, stream)),
            rollouts: self.rollouts(workload),
            ..self.figures(workload, self.track(workload).extremes())
        };

        // A scale-down is no loss, unless it leaves nothing to serve the requests.
        if summary.outage > 0 && self.track(workload).was_emptied() {
            summary.fewest_available = 0;
        }

        if let Some(reason) = self.no_verdict_on(workload) {
            summary.outcome = Outcome::Unknown;
            summary.duration = None;
            summary.ongoing.clear();
            summary.error = Some(reason.to_string());
        }

        // An unreadable document may have been meant for any workload that the script left alone.
        let was_left_alone = self.track(workload).first_write.is_none();
        let refusal = self.refusals().find(|refused| {
            refused.is_about_same_workload(&summary) || (refused.is_unreadable() && was_left_alone)
        });
        if let Some(refusal) = refusal {
            summary.outcome = Outcome::Invalid;
            summary.duration = None;
            summary.error = refusal.error;
        }
        summary
    }

    /// Those that were meant for this workload, from a time on.
    pub fn failed_requests(
        &self,
        workload: SetId,
        from: Millis,
        counts: &dyn Fn(&Stream) -> bool,
    ) -> u64 {
        self.failed_between(workload, from, Millis::MAX, counts)
    }

    pub(super) fn failed_between(
        &self,
        workload: SetId,
        from: Millis,
        to: Millis,
        counts: &dyn Fn(&Stream) -> bool,
    ) -> u64 {
        let is_counted = |stream: &Stream| is_failure_of(workload, stream) && counts(stream);
        self.flow(workload)
            .map_or(0, |flow| flow.requests(from, to, &is_counted))
    }

    /// The figures of pods, and those that all the workloads behind one front have in common.
    pub(super) fn figures(&self, workload: SetId, extremes: Extremes) -> Summary {
        Summary {
            replicas: extremes.availability.owed,
            fewest_available: extremes.availability.available,
            most_pods: extremes.most_pods,
            extra_pods: extremes.extra_pods,
            outage: self.time_when(workload, &is_outage),
            mixed: self.time_when(workload, &|streams| self.mixes_versions(streams)),
            peak_cpu_millicores: extremes.cpu,
            peak_memory_bytes: extremes.memory / 1000,
            ..Summary::default()
        }
    }

    /// `fails` picks the failures that count.
    pub(super) fn ongoing(&self, workload: SetId, fails: &dyn Fn(&Stream) -> bool) -> Vec<Ongoing> {
        let streams = self
            .flow(workload)
            .map_or(&[][..], |flow| flow.at(flow.end));
        let is_failing = streams.iter().any(fails);
        let all = [
            (is_failing && is_outage(streams)).then_some(Ongoing::Outage),
            (is_failing || self.will_fail_again(workload, fails)).then_some(Ongoing::Failures),
            self.mixes_versions(streams).then_some(Ongoing::Mixed),
        ];
        all.into_iter().flatten().collect()
    }

    /// Whether a pod loops without end, and requests have failed while it did. The run ends between two rounds.
    fn will_fail_again(&self, workload: SetId, fails: &dyn Fn(&Stream) -> bool) -> bool {
        let cluster = self.run.cluster();
        let looping = cluster.pods_of(workload).into_iter().filter(|id| {
            let pod = &cluster[*id];
            let has_relapsed = pod.restarts().max(pod.readiness_losses) > 0;
            pod.is_active() && has_relapsed && cluster.agenda.has_pod_timer(*id)
        });
        let Some(since) = looping.map(|id| cluster[id].created).max() else {
            return false;
        };

        let is_of_loop = |stream: &Stream| {
            fails(stream) && !matches!(stream.fate, Fate::Lost(App::Stopping | App::Gone))
        };
        self.failed_requests(workload, since, &is_of_loop) > 0
    }

    /// Whether its pods serve nobody in the end, though it is meant to have some.
    fn ends_out_of_service(&self, workload: SetId) -> bool {
        let ongoing = self.ongoing(workload, &|stream| is_failure_of(workload, stream));
        self.track(workload).at(Millis::MAX).owed > 0 && ongoing.contains(&Ongoing::Outage)
    }

    fn is_still_rolling(&self, workload: SetId) -> bool {
        let set = &self.run.cluster()[workload];
        set.is_rolling() && !set.gone
    }

    pub(super) fn final_outcome(&self, workload: SetId) -> Outcome {
        let set = &self.run.cluster()[workload];
        match set.wait() {
            _ if set.gone => Outcome::Deleted,
            Some(wait) if wait.is_manual() => Outcome::Manual,
            Some(_) if self.is_still_rolling(workload) => Outcome::Stuck,
            Some(_) => Outcome::Degraded,
            None if self.track(workload).degraded.is_some() => Outcome::Degraded,
            None if self.ends_out_of_service(workload) => Outcome::Degraded,
            None => Outcome::Complete,
        }
    }

    fn duration(&self, workload: SetId) -> Option<Millis> {
        if self.is_still_rolling(workload) || self.run.cluster()[workload].gone {
            return None;
        }

        Some(self.track(workload).longest_rollout())
    }

    fn time_when(&self, workload: SetId, holds: &dyn Fn(&[Stream]) -> bool) -> Millis {
        self.flow(workload).map_or(0, |flow| flow.time_when(holds))
    }

    fn mixes_versions(&self, streams: &[Stream]) -> bool {
        let served = streams.iter().filter(|stream| stream.serves_users());
        let mut colours = served.map(|stream| self.colour(stream.version));
        colours
            .next()
            .is_some_and(|first| colours.any(|colour| colour != first))
    }
}

fn is_failure_of(workload: SetId, stream: &Stream) -> bool {
    stream.fails_users() && stream.workload.is_none_or(|meant| meant == workload)
}

fn is_outage(streams: &[Stream]) -> bool {
    !streams.is_empty() && !streams.iter().any(Stream::serves_users)
}
