//! Taints, and the tolerations that answer them.

use crate::api::Json;
use crate::model::{Millis, SECOND};
use serde_json::{Value, json};
use std::fmt;

/// The key of the taint on a node that has stopped reporting.
pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
/// The key of the taint on a node that reports itself unwell.
pub const NOT_READY: &str = "node.kubernetes.io/not-ready";
/// The key of the taint on a cordoned node.
pub const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";

/// What a taint does to the pods that do not tolerate it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

impl Effect {
    pub const ALL: [Self; 3] = [Self::NoSchedule, Self::PreferNoSchedule, Self::NoExecute];

    pub fn name(self) -> &'static str {
        match self {
            Self::NoSchedule => "NoSchedule",
            Self::PreferNoSchedule => "PreferNoSchedule",
            Self::NoExecute => "NoExecute",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| effect.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Taint {
    pub key: String,
    pub value: String,
    /// As it was written, so that a refusal can quote it. To decide by it, use [`Taint::has_effect`].
    pub effect: String,
}

impl Taint {
    /// One with no value.
    pub fn new(key: &str, effect: Effect) -> Self {
        Self {
            key: key.to_owned(),
            value: String::new(),
            effect: effect.name().to_owned(),
        }
    }

    /// From an item of a node's `spec.taints`.
    pub fn read(value: &Value) -> Self {
        Self {
            key: value.owned("key"),
            value: value.owned("value"),
            effect: value.owned("effect"),
        }
    }

    /// From `key=value:Effect`.
    pub fn parse(text: &str) -> Self {
        let (pair, effect) = text.split_once(':').unwrap_or((text, ""));
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        Self {
            key: key.to_owned(),
            value: value.to_owned(),
            effect: effect.to_owned(),
        }
    }

    pub fn has_effect(&self, effect: Effect) -> bool {
        self.effect == effect.name()
    }

    /// Whether it marks a node that is down.
    pub fn is_node_failure(&self) -> bool {
        self.key == UNREACHABLE || self.key == NOT_READY
    }

    /// As an item of a node's `spec.taints`.
    pub fn value(&self) -> Value {
        let mut item = json!({"key": self.key, "effect": self.effect});
        if !self.value.is_empty() {
            item.put("value", self.value.as_str());
        }
        item
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.key)?;
        if !self.value.is_empty() {
            write!(out, "={}", self.value)?;
        }
        if !self.effect.is_empty() {
            write!(out, ":{}", self.effect)?;
        }
        Ok(())
    }
}

#[derive(Debug)]
pub struct Toleration {
    /// An empty key or effect stands for any.
    pattern: Taint,
    any_value: bool,
    /// `tolerationSeconds`. `None` is for ever.
    pub lasts: Option<Millis>,
}

impl Toleration {
    pub(super) fn read(value: &Value) -> Self {
        let seconds = Millis::from(value.number("tolerationSeconds"));
        Self {
            pattern: Taint::read(value),
            any_value: value.text("operator") == "Exists",
            lasts: value.has("tolerationSeconds").then_some(seconds * SECOND),
        }
    }

    pub(super) fn covers(&self, taint: &Taint) -> bool {
        let Taint { key, value, effect } = &self.pattern;
        (effect.is_empty() || *effect == taint.effect)
            && (key.is_empty() || *key == taint.key)
            && (self.any_value || *value == taint.value)
    }
}
