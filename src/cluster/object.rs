//! Stored objects. Those that the engine acts on point to a typed row.

use crate::api::Kind;
use crate::model::{Millis, NodeId, ObjectId, PodId, SetId};
use serde_json::Value;
use std::rc::Rc;

#[derive(Clone)]
pub struct Object {
    pub kind: Rc<Kind>,
    pub namespace: Rc<str>,
    pub name: Rc<str>,
    /// As last written. What controllers change often lives in the row instead.
    pub doc: Rc<Value>,
    pub created: Millis,
    pub gone: bool,
    pub row: Row,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Row {
    None,
    Set(SetId),
    Node(NodeId),
    Autoscaler(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ref {
    Object(ObjectId),
    Pod(PodId),
}

#[derive(Clone)]
pub struct Autoscaler {
    pub object: ObjectId,
    /// When, and how many replicas, for as long as a stabilisation window can look back.
    pub recommendations: Vec<(Millis, u32)>,
    /// When, and by how many replicas, it scaled.
    pub changes: Vec<(Millis, i64)>,
    pub utilisation: Option<u32>,
}

impl Object {
    pub fn set(&self) -> Option<SetId> {
        if let Row::Set(set) = self.row {
            Some(set)
        } else {
            None
        }
    }
}

pub(super) fn key(kind: &Kind, namespace: &str, name: &str) -> String {
    let (dot, namespace) = (
        if kind.group.is_empty() { "" } else { "." },
        if kind.namespaced { namespace } else { "" },
    );
    [&kind.plural, dot, &kind.group, " ", namespace, " ", name].concat()
}
