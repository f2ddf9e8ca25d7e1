//! A workload's revisions at the playhead.

use super::Same;
use crate::api::Json;
use crate::cluster::{CHANGE_CAUSE, Template};
use crate::model::{Entry, Fact, Millis, SetId, order};
use crate::view::Session;
use serde_json::{Map, Value};
use std::cmp::Reverse;

#[derive(Clone, PartialEq)]
pub struct Revision {
    pub number: u32,
    pub is_current: bool,
    pub image: String,
    pub cause: String,
    /// When it got its number, since the script began. `None` is before that.
    pub began: Option<Millis>,
    /// How long it took to complete.
    pub took: Option<Millis>,
    /// The line that brings it back.
    pub roll_back: String,
    template: Same<Template>,
}

impl Revision {
    /// With its keys in order and its blanks dropped, to compare with another.
    pub fn template(&self) -> String {
        crate::yaml::to_text(&without_blanks(&self.template.doc))
    }
}

/// The latest first.
pub fn revisions(session: &Session, workload: SetId) -> Vec<Revision> {
    let versions = session.cluster()[workload].versions.iter();
    let mut all: Vec<Revision> = versions
        .map(|version| revision(session, workload, *version))
        .collect();
    order::sort_by_key(&mut all, |revision| Reverse(revision.number));
    all
}

fn revision(session: &Session, workload: SetId, id: SetId) -> Revision {
    let cluster = session.cluster();
    let run = session.story().run();
    let version = &cluster[id];
    let number = version.revision;

    let past = &run.journal[..run
        .journal
        .partition_point(|entry| entry.tick <= cluster.tick)];
    let start = past
        .iter()
        .rposition(|entry| matches!(entry.fact, Fact::Revised { version, .. } if version == id));
    let completes = |entry: &&Entry| matches!(entry.fact, Fact::Completed { workload: own, revision, .. } if own == workload && revision == number);
    let took =
        start.and_then(|start| Some(past[start..].iter().find(completes)?.at - past[start].at));

    Revision {
        number,
        is_current: version.template.hash == cluster[workload].template.hash,
        image: version.template.image().to_owned(),
        cause: cluster[version.object].doc.at("metadata.annotations")[CHANGE_CAUSE].owned(""),
        began: start
            .filter(|start| *start >= run.first_entry)
            .map(|start| past[start].at - run.origin),
        took,
        roll_back: format!(
            "kubectl rollout undo {} --to-revision={number}",
            cluster[workload].argument()
        ),
        template: Same(version.template.clone()),
    }
}

fn without_blanks(value: &Value) -> Value {
    match value {
        Value::Object(map) => {
            let pairs = map
                .iter()
                .map(|(key, value)| (key.clone(), without_blanks(value)));
            let kept: Map<String, Value> = pairs.filter(|(_, value)| !value.is_null()).collect();
            if kept.is_empty() {
                Value::Null
            } else {
                kept.into()
            }
        }
        Value::Array(items) if items.is_empty() => Value::Null,
        Value::Array(items) => items.iter().map(without_blanks).collect(),
        Value::String(text) if text.is_empty() => Value::Null,
        _ => value.clone(),
    }
}
