//! Something worth knowing about a run: the rule that applies, where it stems from, and what may fix it.

mod rule;
mod rule_id;

pub use rule::{Crash, Lapse, LostPod, PendingPod, Rule};
pub use rule_id::RuleId;

use super::Fix;
use crate::model::{PodId, SetId, Wait};
use crate::scenario::{Focus, Scenario};

/// Its ids refer to the run in which it was found.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub workload: SetId,
    pub rule: Rule,
    /// How the cause shows in the workload, if it holds the workload up.
    pub symptom: Option<Symptom>,
    /// The cause has yet to show at the moment in question.
    pub is_foreseen: bool,
    pub place: Option<Place>,
    pub evidence: Option<Evidence>,
    /// The likeliest first. They are untried: offer only what `Analysis::try_fixes` gives.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symptom {
    /// The controller does nothing more until this wait ends.
    Waiting(Wait),
    /// The rollout is over, so no controller minds that pods are unavailable.
    Degraded { available: u32, replicas: u32 },
}

/// A field of the workload's manifest.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Such as `spec.template.spec.containers[0].image`.
    pub field: String,
    pub file: String,
    /// Counted from 1. `None` if the file leaves the field out.
    pub line: Option<usize>,
}

/// Where a person would look to see it on a real cluster.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    Pod(PodId),
    /// The output of a container's previous run.
    PreviousLogs {
        pod: PodId,
        container: String,
    },
    /// The conditions and events of a workload, or of one of its versions.
    Set(SetId),
    Nodes,
    Events,
    Budgets,
}

impl Finding {
    pub(super) fn new(workload: SetId, rule: Rule) -> Self {
        Self {
            workload,
            rule,
            symptom: None,
            is_foreseen: false,
            place: None,
            evidence: None,
            fixes: Vec::new(),
        }
    }

    pub(super) fn at(self, place: Option<Place>) -> Self {
        Self { place, ..self }
    }

    pub(super) fn shown_by(mut self, evidence: Evidence) -> Self {
        self.evidence = Some(evidence);
        self
    }

    pub(super) fn offering(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }
}

impl Place {
    /// `None` if the workload comes from commands, not from a file.
    pub(super) fn find(scenario: &Scenario, focus: &Focus, field: String) -> Option<Self> {
        let file = focus.file()?;
        Some(Self {
            line: focus.line(scenario, file, &field),
            file: file.to_owned(),
            field,
        })
    }
}
