//! A workload's revisions and state at the playhead, for the panels.

use super::Session;
use crate::api::Json;
use crate::cluster::{CHANGE_CAUSE, Set};
use crate::controllers::Progress;
use crate::model::{Fact, Millis, SetId};
use serde_json::Value;

pub struct Revision {
    pub version: SetId,
    pub number: u32,
    pub is_current: bool,
    pub image: String,
    pub cause: String,
    /// When it got its number. `None` is before the script.
    pub began: Option<Millis>,
    /// How long it took to complete.
    pub took: Option<Millis>,
}

/// The latest first.
pub fn revisions(session: &Session, workload: SetId) -> Vec<Revision> {
    let (cluster, run) = (session.cluster(), session.story().run());
    let past = &run.journal[..run
        .journal
        .partition_point(|entry| entry.tick <= cluster.tick)];
    let revision = |id: &SetId| {
        let (version, number) = (&cluster[*id], cluster[*id].revision);
        let start = past.iter().rposition(
            |entry| matches!(entry.fact, Fact::Revised { version, .. } if version == *id),
        );
        let done = start.and_then(|start| past[start..].iter().find(|entry| matches!(entry.fact, Fact::Completed { workload: own, revision, .. } if own == workload && revision == number)));
        Revision {
            version: *id,
            number,
            is_current: version.template.hash == cluster[workload].template.hash,
            image: version.template.image().to_owned(),
            cause: cluster[version.object].doc.at("metadata.annotations")[CHANGE_CAUSE].owned(""),
            began: start
                .filter(|start| *start >= run.first_entry)
                .map(|start| past[start].at - run.origin),
            took: start
                .zip(done)
                .map(|(start, done)| done.at - past[start].at),
        }
    };
    let mut all: Vec<Revision> = cluster
        .sets
        .get(workload.index())
        .into_iter()
        .flat_map(|set| set.versions.iter())
        .map(revision)
        .collect();
    all.sort_by(|a, b| b.number.cmp(&a.number));
    all
}

/// A template with its keys in order and its blanks dropped.
pub fn canonical(set: &Set) -> String {
    fn without_blanks(value: &Value) -> Value {
        match value {
            Value::Object(map) => {
                let kept = map
                    .iter()
                    .map(|(key, value)| (key.clone(), without_blanks(value)))
                    .filter(|(_, value)| !value.is_null());
                Some(kept.collect::<serde_json::Map<_, _>>())
                    .filter(|map| !map.is_empty())
                    .into()
            }
            Value::Array(items) if !items.is_empty() => items.iter().map(without_blanks).collect(),
            _ if *value == "" || value.is_array() => Value::Null,
            _ => value.clone(),
        }
    }
    crate::yaml::to_text(&without_blanks(&set.template.doc))
}

/// A class and a word, from what Kubernetes itself reports.
pub fn badge(set: &Set) -> (&'static str, &'static str) {
    match set.wait() {
        _ if set.gone => ("", "Deleted"),
        _ if set.is_paused() => ("info", "Paused"),
        Some(_) if set.is_rolling() => ("warn", "Rolling out"),
        _ if set.status.observed < set.generation => ("warn", "Rolling out"),
        Some(_) => ("warn", "Settled"),
        None => ("good", "Settled"),
    }
}

/// The badge, unless something is wrong that it would gloss over.
pub fn headline(set: &Set) -> (&'static str, &'static str) {
    let is_overdue = set.progress() == Some(Progress::TimedOut);
    match badge(set) {
        ("warn", "Settled") if set.tally.available < set.replicas => ("bad", "Short of pods"),
        (_, "Rolling out") if is_overdue => ("bad", "Past its deadline"),
        other => other,
    }
}

pub fn health(set: &Set) -> (&'static str, &'static str) {
    match badge(set) {
        (_, "Settled") if set.replicas == 0 => ("", "Scaled to zero"),
        (_, "Settled") if set.wait().is_none() => ("good", "Healthy"),
        (_, "Settled" | "Rolling out") => ("warn", "Progressing"),
        other => other,
    }
}
