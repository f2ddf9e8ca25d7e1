//! ControllerRevisions: the records in which StatefulSets and DaemonSets keep their templates.

use super::history::{self, LabelValue};
use super::{Controller, KindStatus, Layout, Pacing, Profile, Rounding};
use crate::api::{Check, Json, SetKind, WorkloadRules};
use crate::cluster::{Cluster, Policy, Set};
use crate::model::SetId;
use serde_json::Value;
use std::any::Any;
use std::rc::Rc;

/// The label that ties a pod to its revision.
pub const LABEL: &str = "controller-revision-hash";

static PROFILE: Profile = Profile {
    version_kind: None,
    version_label: None,
    scales: false,
    pauses: false,
    has_deadline: false,
    strategy_path: None,
    strategies: &[],
    default_strategy: None,
    pacing: Pacing::None,
    unavailable_rounding: Rounding::Down,
    layout: Layout::Versions,
};

/// The revision for a workload's template, made or renumbered so that it is the latest.
pub fn newest(cluster: &mut Cluster, workload: SetId, label: LabelValue) -> SetId {
    if let Some(version) = cluster.newest_version(workload) {
        history::make_latest(cluster, workload, version);
        return version;
    }

    let draft = history::draft(cluster, workload, SetKind::ControllerRevision, LABEL, label);
    history::create(cluster, draft)
}

/// Whether any pod was made from it, even one that is terminating.
pub fn has_pods(revision: &Set) -> bool {
    revision.tally.active + revision.tally.terminating > 0
}

pub struct ControllerRevision;

/// Only controllers make these, so there is nothing to fill in or refuse.
impl WorkloadRules for ControllerRevision {
    fn fill_defaults(&self, _doc: &mut Value) {}

    fn validate(&self, _check: &mut Check, _live: Option<&Value>) {}
}

impl Policy for ControllerRevision {
    fn new_state(&self) -> Rc<dyn Any> {
        Rc::new(())
    }

    fn has_controller(&self) -> bool {
        false
    }

    fn overlay(&self, set: &Set, doc: &mut Value) {
        doc.put("revision", set.revision);
    }
}

impl Controller for ControllerRevision {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn claim(&self, _cluster: &mut Cluster, _id: SetId) {}

    fn sync(&self, _cluster: &mut Cluster, _id: SetId) {}

    fn kind_status(&self, _set: &Set) -> KindStatus {
        KindStatus::ControllerRevision
    }
}
