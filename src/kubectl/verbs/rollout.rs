//! `kubectl rollout`, apart from `status`.

use crate::api::json::from_labels;
use crate::api::{Json, SetKind};
use crate::cluster::{CHANGE_CAUSE, Cluster};
use crate::controllers::{Profile, is_bookkeeping};
use crate::kubectl::args::Args;
use crate::kubectl::print::{describe, tabs};
use crate::kubectl::submit::Done;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Outcome, flag};
use crate::model::{SetId, order, time};
use serde_json::Value;

const ANNOTATIONS: &str = "metadata.annotations";
const TEMPLATE_ANNOTATIONS: &str = "spec.template.metadata.annotations";
const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";

/// A subcommand of `kubectl rollout`.
#[derive(Clone, Copy)]
pub enum Action {
    History,
    Pause,
    Restart,
    Resume,
    Status,
    Undo,
}

impl Action {
    fn applies_to(self, profile: &Profile) -> bool {
        match self {
            Self::Pause | Self::Resume => profile.pauses,
            Self::History | Self::Restart | Self::Status | Self::Undo => {
                profile.version_kind.is_some()
            }
        }
    }

    fn gerund(self) -> &'static str {
        match self {
            Self::History => "viewing history",
            Self::Pause => "pausing",
            Self::Restart => "restarting",
            Self::Resume => "resuming",
            Self::Status => "viewing status",
            Self::Undo => "rolling back",
        }
    }
}

pub struct Workload {
    found: Found,
    pub set: SetId,
}

/// The workloads that a command names. An object that `action` does not apply to is reported.
pub fn workloads(call: &mut Call, args: &Args, action: Action) -> Outcome<Vec<Workload>> {
    let mut all = Vec::new();
    for found in call.targets_or_all(args)? {
        match found.set(call.cluster) {
            Some(set) if action.applies_to(call.cluster[set].kind.profile()) => {
                all.push(Workload { found, set })
            }
            _ => {
                let complaint = format!("{} is not supported", action.gerund());
                call.out.report(refusal(&found, &complaint));
            }
        }
    }

    if all.is_empty() && !call.out.has_failed() {
        let namespace = call.namespace(args);
        call.out
            .warn(&format!("No resources found in {namespace} namespace."));
    }
    Ok(all)
}

fn refusal(found: &Found, complaint: &str) -> Error {
    let resource = found.kind.qualified_plural();
    Error::Inapplicable(format!("{resource} \"{}\" {complaint}", found.name))
}

/// A workload's versions, in the order of their revision numbers.
fn by_revision(cluster: &Cluster, workload: SetId) -> Vec<SetId> {
    let mut versions = cluster[workload].versions.to_vec();
    order::sort_by_key(&mut versions, |version| cluster[*version].revision);
    versions
}

fn numbered(cluster: &Cluster, versions: &[SetId], revision: i64) -> Option<SetId> {
    versions
        .iter()
        .copied()
        .find(|version| i64::from(cluster[*version].revision) == revision)
}

fn change_cause(cluster: &Cluster, version: SetId) -> Option<&str> {
    cluster[cluster[version].object].doc.at(ANNOTATIONS)[CHANGE_CAUSE].as_str()
}

pub fn history(call: &mut Call, args: &Args) -> Outcome {
    let revision = args.number(flag::REVISION)?.unwrap_or(0);
    for Workload { found, set } in workloads(call, args, Action::History)? {
        let cluster = &*call.cluster;
        let versions = by_revision(cluster, set);

        let text = if versions.is_empty() {
            "\nNo rollout history found.".to_owned()
        } else if revision == 0 {
            format!("\n{}", history_table(cluster, &versions))
        } else {
            let version = numbered(cluster, &versions, revision)
                .ok_or_else(|| Error::inapplicable("unable to find the specified revision"))?;
            format!(
                "with revision #{revision}\n{}",
                revision_details(cluster, version)
            )
        };
        call.out.say(&format!("{} {text}", found.title()));
    }
    Ok(())
}

fn history_table(cluster: &Cluster, versions: &[SetId]) -> String {
    let mut text = "REVISION\tCHANGE-CAUSE\n".to_owned();
    for version in versions {
        let cause = change_cause(cluster, *version).unwrap_or("<none>");
        text += &format!("{}\t{cause}\n", cluster[*version].revision);
    }
    tabs::align(&text, 2)
}

fn revision_details(cluster: &Cluster, version: SetId) -> String {
    let mut template = cluster[version].template.doc.clone();
    template.put("metadata.labels", from_labels(&cluster[version].pod_labels));
    if let Some(cause) = change_cause(cluster, version) {
        template.put_key(ANNOTATIONS, CHANGE_CAUSE, cause);
    }
    describe::template(&template)
}

pub fn undo(call: &mut Call, args: &Args) -> Outcome {
    let revision = args.number(flag::TO_REVISION)?.unwrap_or(0);
    for Workload { found, set } in workloads(call, args, Action::Undo)? {
        let cluster = &*call.cluster;
        let workload = &cluster[set];
        let version = &cluster[undo_target(cluster, set, revision)?];
        if workload.is_paused() {
            return Err(Error::inapplicable(
                "you cannot rollback a paused deployment; \
                 resume it first with 'kubectl rollout resume' and try again",
            ));
        }
        if version.template.hash == workload.template.hash {
            let title = found.title();
            call.out.say(&format!(
                "{title} skipped rollback (current template already matches revision {revision})"
            ));
            continue;
        }

        let rollbacker = Rollbacker::of(workload.kind);
        let template = version.template.clone();
        let stored = cluster[version.object].doc.clone();
        call.modify(args, &found, Done::always("rolled back"), &|doc| {
            doc.put("spec.template", template.doc.clone());
            if rollbacker == Rollbacker::TemplateAndAnnotations {
                restore_annotations(doc, &stored);
            }
            Ok(())
        });
    }
    Ok(())
}

/// What kubectl takes back from a version.
#[derive(Clone, Copy, PartialEq)]
enum Rollbacker {
    TemplateAndAnnotations,
    Template,
}

impl Rollbacker {
    fn of(kind: SetKind) -> Self {
        match kind {
            SetKind::Deployment => Self::TemplateAndAnnotations,
            SetKind::StatefulSet
            | SetKind::DaemonSet
            | SetKind::ReplicaSet
            | SetKind::ControllerRevision => Self::Template,
        }
    }

    fn no_history(self, name: &str) -> String {
        match self {
            Self::TemplateAndAnnotations => {
                format!("no rollout history found for deployment \"{name}\"")
            }
            Self::Template => "no last revision to roll back to".to_owned(),
        }
    }
}

/// Revision 0 means the one before the latest.
fn undo_target(cluster: &Cluster, id: SetId, revision: i64) -> Outcome<SetId> {
    let workload = &cluster[id];
    let versions = by_revision(cluster, id);
    let found = if revision == 0 {
        let previous = versions.into_iter().nth_back(1);
        previous.ok_or_else(|| Rollbacker::of(workload.kind).no_history(&workload.name))
    } else {
        numbered(cluster, &versions, revision)
            .ok_or_else(|| format!("unable to find specified revision {revision} in history"))
    };
    found.map_err(Error::Inapplicable)
}

/// The workload keeps its own bookkeeping, and takes every other annotation from the version.
fn restore_annotations(doc: &mut Value, version: &Value) {
    let annotations = doc.slot(ANNOTATIONS).map_mut();
    annotations.retain(|key, _| is_bookkeeping(key));
    for (key, value) in version.entries(ANNOTATIONS) {
        if !is_bookkeeping(key) {
            annotations.insert(key.clone(), value.clone());
        }
    }
}

pub fn pause(call: &mut Call, args: &Args) -> Outcome {
    for Workload { found, .. } in workloads(call, args, Action::Pause)? {
        call.modify(args, &found, Done::always("paused"), &|doc| {
            if doc.flag("spec.paused") {
                return Err(refusal(&found, "is already paused"));
            }
            doc.put("spec.paused", true);
            Ok(())
        });
    }
    Ok(())
}

pub fn resume(call: &mut Call, args: &Args) -> Outcome {
    for Workload { found, .. } in workloads(call, args, Action::Resume)? {
        call.modify(args, &found, Done::always("resumed"), &|doc| {
            if !doc.flag("spec.paused") {
                return Err(refusal(&found, "is not paused"));
            }
            doc.put("spec.paused", false);
            Ok(())
        });
    }
    Ok(())
}

pub fn restart(call: &mut Call, args: &Args) -> Outcome {
    let now = time::rfc3339(call.cluster.now);
    for Workload { found, .. } in workloads(call, args, Action::Restart)? {
        call.modify(args, &found, Done::always("restarted"), &|doc| {
            if doc.flag("spec.paused") {
                let complaint = "can't restart paused deployment (run rollout resume first)";
                return Err(refusal(&found, complaint));
            }
            if doc.at(TEMPLATE_ANNOTATIONS)[RESTARTED_AT] == now {
                return Err(Error::Inapplicable(format!(
                    "failed to create patch for {}: if restart has already been triggered \
                     within the past second, please wait before attempting to trigger another",
                    found.name
                )));
            }
            doc.put_key(TEMPLATE_ANNOTATIONS, RESTARTED_AT, now.as_str());
            Ok(())
        });
    }
    Ok(())
}
