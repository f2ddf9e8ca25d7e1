//! How a run ends, for each workload.

use super::Analysis;
use crate::api::manifest::Problem;
use crate::api::{Json, SetKind};
use crate::model::{Millis, SetId, Wait};
use crate::traffic::Stream;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Complete,
    /// It waits for a person: paused, partitioned or OnDelete.
    Manual,
    /// It completed, then lost availability.
    Degraded,
    Stuck,
    #[default]
    Invalid,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub kind: String,
    pub name: String,
    pub namespace: String,
    pub outcome: Outcome,
    /// From the first write to completion.
    #[serde(rename = "seconds", serialize_with = "optional_seconds")]
    pub duration: Option<Millis>,
    pub replicas: u32,
    pub fewest_available: u32,
    pub most_pods: u32,
    pub failed_requests: u64,
    #[serde(rename = "outageSeconds", serialize_with = "seconds")]
    pub outage: Millis,
    #[serde(rename = "mixedSeconds", serialize_with = "seconds")]
    pub mixed: Millis,
    pub peak_cpu_millicores: i64,
    pub peak_memory_bytes: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

fn seconds<S: serde::Serializer>(time: &Millis, serializer: S) -> Result<S::Ok, S::Error> {
    if time.is_multiple_of(1000) {
        serializer.serialize_u64(time / 1000)
    } else {
        serializer.serialize_f64(*time as f64 / 1e3)
    }
}

fn optional_seconds<S: serde::Serializer>(
    time: &Option<Millis>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match time {
        Some(time) => seconds(time, serializer),
        None => serializer.serialize_none(),
    }
}

impl Outcome {
    pub fn word(self) -> &'static str {
        ["complete", "manual", "degraded", "stuck", "invalid"][self as usize]
    }
}

impl Summary {
    pub fn invalid(kind: &str, namespace: &str, name: &str, problem: &Problem) -> Self {
        let (kind, namespace, name) = (kind.to_owned(), namespace.to_owned(), name.to_owned());
        Self {
            kind,
            name,
            namespace,
            error: Some(problem.to_string()),
            ..Self::default()
        }
    }

    fn is_about(&self, other: &Self) -> bool {
        (&self.kind, &self.name, &self.namespace) == (&other.kind, &other.name, &other.namespace)
    }
}

impl Analysis {
    /// One for each workload, and for each that was refused.
    pub fn summaries(&self) -> Vec<Summary> {
        let mut all: Vec<Summary> = self
            .workloads
            .iter()
            .map(|workload| self.summary(*workload))
            .collect();
        for refused in self.refusals() {
            let is_told = |summary: &Summary| {
                summary.is_about(&refused)
                    || refused.kind.is_empty() && summary.error == refused.error
            };
            all.extend((!all.iter().any(is_told)).then_some(refused));
        }
        all
    }

    /// Refused workloads, and with no kind, documents that could not be read at all.
    fn refusals(&self) -> Vec<Summary> {
        let refusal = |problem: &Problem| {
            let file = self.run.last.env.files.get(&problem.file)?;
            let lines = |span: &std::ops::Range<usize>| {
                crate::yaml::line_at(&file.text, span.start)
                    ..=crate::yaml::line_at(&file.text, span.end - 1)
            };
            match file
                .items()
                .filter(|item| {
                    lines(&item.span).contains(&problem.line) && file.line(item, "") <= problem.line
                })
                .last()
            {
                Some(item) => SetKind::named(item.doc.text("kind")).map(|kind| {
                    Summary::invalid(kind.name(), item.namespace(), item.name(), problem)
                }),
                None => Some(Summary::invalid("", "", "", problem)),
            }
        };
        self.run.problems().iter().filter_map(refusal).collect()
    }

    pub fn summary(&self, workload: SetId) -> Summary {
        let (set, track) = (&self.run.cluster()[workload], self.track(workload));
        let is_unfinished = set.notes.rolling && !set.gone;
        let outcome = match set.notes.wait {
            Some(wait) if Wait::is_manual(wait) => Outcome::Manual,
            Some(_) if is_unfinished => Outcome::Stuck,
            Some(_) => Outcome::Degraded,
            None if track.degraded.is_some() => Outcome::Degraded,
            None => Outcome::Complete,
        };
        let (samples, began) = (
            track.samples.iter(),
            track.first_write.unwrap_or(self.run.origin),
        );
        let mut summary = Summary {
            kind: set.kind.name().to_owned(),
            name: set.name.to_string(),
            namespace: set.namespace.to_string(),
            outcome,
            duration: (!is_unfinished)
                .then(|| track.completed.map_or(0, |at| at.saturating_sub(began))),
            replicas: set.replicas,
            fewest_available: samples
                .clone()
                .map(|sample| sample.all_available())
                .min()
                .unwrap_or(0),
            most_pods: samples
                .clone()
                .map(|sample| sample.pods())
                .max()
                .unwrap_or(0),
            peak_cpu_millicores: samples.clone().map(|sample| sample.cpu).max().unwrap_or(0),
            peak_memory_bytes: samples
                .map(|sample| sample.memory / 1000)
                .max()
                .unwrap_or(0),
            ..Summary::default()
        };
        if let Some(flow) = self.flow(workload) {
            let serving = |streams: &[Stream]| {
                streams
                    .iter()
                    .filter(|stream| stream.serves_users())
                    .map(|stream| self.colour(stream.version))
                    .collect::<Vec<_>>()
            };
            summary.failed_requests = self.failed_requests(workload, 0, &|_| true);
            summary.outage = flow.time_when(&|streams| {
                !streams.is_empty() && !streams.iter().any(Stream::serves_users)
            });
            summary.mixed = flow
                .time_when(&|streams| serving(streams).windows(2).any(|pair| pair[0] != pair[1]));
        }
        let is_unread = |refused: &Summary| refused.kind.is_empty() && track.first_write.is_none();
        if let Some(refused) = self
            .refusals()
            .into_iter()
            .find(|refused| refused.is_about(&summary) || is_unread(refused))
        {
            (summary.outcome, summary.duration, summary.error) =
                (Outcome::Invalid, None, refused.error);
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
        let is_own = |stream: &Stream| {
            stream.fails_users()
                && stream.workload.is_none_or(|meant| meant == workload)
                && counts(stream)
        };
        self.flow(workload)
            .map_or(0, |flow| flow.requests(from, Millis::MAX, &is_own))
    }
}
