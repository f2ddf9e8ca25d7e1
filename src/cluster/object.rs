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

impl Object {
    pub fn set(&self) -> Option<SetId> {
        match self.row {
            Row::Set(set) => Some(set),
            _ => None,
        }
    }
}

/// Where an object's typed row is, if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Row {
    None,
    Set(SetId),
    Node(NodeId),
    Autoscaler(u32),
}

/// Anything that a command can name. Pods are too many to be stored as objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ref {
    Object(ObjectId),
    Pod(PodId),
}

/// What a HorizontalPodAutoscaler remembers.
#[derive(Clone)]
pub struct Autoscaler {
    pub object: ObjectId,
    /// For as long as a stabilisation window can look back.
    pub recommendations: Vec<Recommendation>,
    pub scale_events: Vec<ScaleEvent>,
    /// In percent of the CPU request, as last measured.
    pub utilisation: Option<u32>,
}

impl Autoscaler {
    pub(super) fn new(object: ObjectId) -> Self {
        Self {
            object,
            recommendations: Vec::new(),
            scale_events: Vec::new(),
            utilisation: None,
        }
    }
}

/// The size that an autoscaler's metric called for at one time.
#[derive(Clone, Copy)]
pub struct Recommendation {
    pub at: Millis,
    pub replicas: u32,
}

#[derive(Clone, Copy)]
pub struct ScaleEvent {
    pub at: Millis,
    /// Negative when it scaled down.
    pub added: i64,
}

/// `deployments.apps default web`. Keys sort by kind, then namespace, then name.
pub(super) fn key(kind: &Kind, namespace: &str, name: &str) -> String {
    let dot = if kind.group.is_empty() { "" } else { "." };
    let namespace = if kind.namespaced { namespace } else { "" };
    [&kind.plural, dot, &kind.group, " ", namespace, " ", name].concat()
}
