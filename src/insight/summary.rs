//! How a run ends, for each workload.

use super::{Analysis, Sample};
use crate::api::manifest::Problem;
use crate::api::{Json, SetKind};
use crate::model::{Millis, SECOND, SetId};
use crate::traffic::Stream;
use crate::yaml::line_at;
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
    /// It completed, then lost availability.
    Degraded,
    Stuck,
    /// There is no verdict: a limit cut the run off, or its setup failed.
    Unknown,
    /// Its manifest was refused, or could not be read.
    #[default]
    Invalid,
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
    /// From the first write to completion.
    #[serde(rename = "seconds", serialize_with = "optional_seconds")]
    pub duration: Option<Millis>,
    pub replicas: u32,
    pub fewest_available: u32,
    /// Terminating pods included.
    pub most_pods: u32,
    pub failed_requests: u64,
    /// How long no request was served.
    #[serde(rename = "outageSeconds", serialize_with = "seconds")]
    pub outage: Millis,
    /// How long several versions served at once.
    #[serde(rename = "mixedSeconds", serialize_with = "seconds")]
    pub mixed: Millis,
    pub peak_cpu_millicores: i64,
    pub peak_memory_bytes: i64,
    /// Why it is `Invalid`, in kubectl's words, or why it is `Unknown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// A whole number of seconds is written without a fraction.
fn seconds<S: Serializer>(time: &Millis, serializer: S) -> Result<S::Ok, S::Error> {
    if time.is_multiple_of(SECOND) {
        serializer.serialize_u64(time / SECOND)
    } else {
        serializer.serialize_f64(*time as f64 / SECOND as f64)
    }
}

fn optional_seconds<S: Serializer>(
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

    fn is_about_same_workload(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name == other.name && self.namespace == other.namespace
    }

    fn is_unreadable(&self) -> bool {
        self.kind.is_empty()
    }
}

impl Analysis {
    /// One for each workload, and for each that was refused.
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
        all
    }

    pub fn summary(&self, workload: SetId) -> Summary {
        let set = &self.run.cluster()[workload];
        let samples = || self.track(workload).samples.iter();
        let mut summary = Summary {
            kind: set.kind.name().to_owned(),
            name: set.name.to_string(),
            namespace: set.namespace.to_string(),
            outcome: self.final_outcome(workload),
            duration: self.duration(workload),
            replicas: set.replicas,
            fewest_available: samples().map(Sample::all_available).min().unwrap_or(0),
            most_pods: samples().map(Sample::pods).max().unwrap_or(0),
            failed_requests: self.failed_requests(workload, 0, &|_| true),
            outage: self.time_when(workload, &is_outage),
            mixed: self.time_when(workload, &|streams| self.mixes_versions(streams)),
            peak_cpu_millicores: samples().map(|sample| sample.cpu).max().unwrap_or(0),
            peak_memory_bytes: samples()
                .map(|sample| sample.memory / 1000)
                .max()
                .unwrap_or(0),
            error: None,
        };

        if let Some(reason) = self.no_verdict() {
            summary.outcome = Outcome::Unknown;
            summary.duration = None;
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
        let is_own_failure = |stream: &Stream| {
            stream.fails_users()
                && stream.workload.is_none_or(|meant| meant == workload)
                && counts(stream)
        };
        self.flow(workload)
            .map_or(0, |flow| flow.requests(from, Millis::MAX, &is_own_failure))
    }

    fn is_still_rolling(&self, workload: SetId) -> bool {
        let set = &self.run.cluster()[workload];
        set.is_rolling() && !set.gone
    }

    fn final_outcome(&self, workload: SetId) -> Outcome {
        let set = &self.run.cluster()[workload];
        match set.wait() {
            _ if set.gone => Outcome::Deleted,
            Some(wait) if wait.is_manual() => Outcome::Manual,
            Some(_) if self.is_still_rolling(workload) => Outcome::Stuck,
            Some(_) => Outcome::Degraded,
            None if self.track(workload).degraded.is_some() => Outcome::Degraded,
            None => Outcome::Complete,
        }
    }

    fn duration(&self, workload: SetId) -> Option<Millis> {
        if self.is_still_rolling(workload) || self.run.cluster()[workload].gone {
            return None;
        }

        let track = self.track(workload);
        let began = track.first_write.unwrap_or(self.run.origin);
        Some(track.completed.map_or(0, |at| at.saturating_sub(began)))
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

    /// Workloads that were refused, and documents that could not be read at all.
    fn refusals(&self) -> impl Iterator<Item = Summary> {
        self.run
            .problems()
            .into_iter()
            .filter_map(|problem| self.refusal(&problem))
    }

    /// `None` if the problem is with an object that is no workload.
    fn refusal(&self, problem: &Problem) -> Option<Summary> {
        let file = self.run.last.env.files.get(&problem.file)?;

        // The items of a List share their document's span, so take the last that starts in time.
        let candidates = file.items().filter(|item| {
            let first_line = line_at(&file.text, item.span.start);
            let last_line = line_at(&file.text, item.span.end - 1);
            (first_line..=last_line).contains(&problem.line) && file.line(item, "") <= problem.line
        });
        let Some(item) = candidates.last() else {
            return Some(Summary::invalid("", "", "", problem));
        };

        let kind = SetKind::named(item.doc.text("kind"))?;
        Some(Summary::invalid(
            kind.name(),
            item.namespace(),
            item.name(),
            problem,
        ))
    }
}

fn is_outage(streams: &[Stream]) -> bool {
    !streams.is_empty() && !streams.iter().any(Stream::serves_users)
}
