//! What kubectl prints for each kind of workload. A kind has one file here.

mod controller_revision;
mod daemon_set;
mod deployment;
mod replica_set;
mod stateful_set;

use super::conditions::{WorkloadCondition, conditions};
use super::sheet::Sheet;
use super::table::Row;
use crate::api::{ContainerSpec, Json};
use crate::cluster::{Cluster, Set, Status};
use crate::controllers::KindStatus;
use crate::kubectl::{Error, Outcome};
use crate::model::{Millis, SetId};
use serde_json::Value;

pub trait Printer {
    /// The columns of `kubectl get` that follow the name.
    fn columns(&self, workload: Workload, row: &mut Row);

    /// Adds what its controller writes to the stored document.
    fn render(&self, workload: Workload, doc: &mut Value);

    /// The lines of `kubectl describe` between the namespace and the events.
    fn describe(&self, workload: Workload, doc: &Value, sheet: &mut Sheet);

    /// The source of the events about it.
    fn controller(&self) -> &'static str;

    /// The message of the event for a pod that it created or deleted.
    fn pod_event(&self, _: Workload, action: PodAction, pod: &str) -> String {
        match action {
            PodAction::Create => format!("Created pod: {pod}"),
            PodAction::Delete => format!("Deleted pod: {pod}"),
        }
    }

    /// The next line of `kubectl rollout status`. Kinds without rollouts are turned away before this.
    fn rollout_status(&self, workload: Workload) -> Outcome<RolloutStatus> {
        let kind = workload.set.kind.name();
        Err(Error::Inapplicable(format!("a {kind} has no rollouts")))
    }
}

pub enum RolloutStatus {
    Waiting(String),
    Complete(String),
}

#[derive(Clone, Copy)]
pub enum PodAction {
    Create,
    Delete,
}

/// The object to print. Its methods are the parts that several kinds share.
#[derive(Clone, Copy)]
pub struct Workload<'a> {
    cluster: &'a Cluster,
    id: SetId,
    set: &'a Set,
}

impl<'a> Workload<'a> {
    pub fn of(cluster: &'a Cluster, id: SetId) -> Self {
        Self {
            cluster,
            id,
            set: &cluster[id],
        }
    }

    pub fn printer(self) -> Box<dyn Printer> {
        match self.set.kind_status() {
            KindStatus::Deployment => Box::new(deployment::Deployment),
            KindStatus::ReplicaSet => Box::new(replica_set::ReplicaSet),
            KindStatus::StatefulSet {
                current_version,
                current,
            } => Box::new(stateful_set::StatefulSet {
                current_version,
                current,
            }),
            KindStatus::DaemonSet { misscheduled } => {
                Box::new(daemon_set::DaemonSet { misscheduled })
            }
            KindStatus::ControllerRevision => Box::new(controller_revision::ControllerRevision),
        }
    }

    fn created(self) -> Millis {
        self.cluster[self.set.object].created
    }

    fn age(self) -> Millis {
        self.cluster.now - self.created()
    }

    fn newest_version(self) -> Option<SetId> {
        self.cluster.newest_version(self.id)
    }

    fn conditions(self) -> Vec<WorkloadCondition> {
        conditions(self.cluster, self.id)
    }

    fn container_columns(self, row: &mut Row) {
        let spec = &self.set.template.spec;
        let listed = |part: fn(&ContainerSpec) -> &str| {
            let parts: Vec<&str> = spec.containers[spec.main..].iter().map(part).collect();
            parts.join(",")
        };
        row.wide("CONTAINERS", listed(|container| &container.name));
        row.wide("IMAGES", listed(|container| &container.image));
    }

    fn render_generation(self, doc: &mut Value) {
        doc.put("metadata.generation", self.set.generation);
        doc.put("status.observedGeneration", self.set.status.observed);
    }

    fn describe_pods_status(self, sheet: &mut Sheet) {
        let pods = &self.set.pods;
        let running = pods
            .iter()
            .filter(|pod| self.cluster[**pod].has_started())
            .count();
        let waiting = pods.len() - running;
        sheet.field(
            "Pods Status",
            format!("{running} Running / {waiting} Waiting / 0 Succeeded / 0 Failed"),
        );
    }

    /// What `rollout status` says until the controller has seen the latest spec.
    fn unobserved(self, noun: &str) -> Option<RolloutStatus> {
        let is_behind = self.set.status.observed < self.set.generation;
        is_behind.then(|| {
            RolloutStatus::Waiting(format!("Waiting for {noun} spec update to be observed..."))
        })
    }

    /// `rollout status` for a kind that is done once all its `units` are new and available.
    fn status_by_counts(self, noun: &str, units: &str) -> RolloutStatus {
        let name = &self.set.name;
        let desired = self.set.replicas;
        let Status {
            replicas,
            updated,
            available,
            ..
        } = self.set.status;

        let detail = if updated < desired {
            format!("{updated} out of {desired} new {units} have been updated")
        } else if replicas > updated {
            format!(
                "{} old replicas are pending termination",
                replicas - updated
            )
        } else if available < updated {
            format!("{available} of {updated} updated {units} are available")
        } else {
            return RolloutStatus::Complete(format!("{noun} \"{name}\" successfully rolled out"));
        };
        RolloutStatus::Waiting(format!(
            "Waiting for {noun} \"{name}\" rollout to finish: {detail}..."
        ))
    }
}

/// For the counts that Kubernetes leaves out when they are zero.
fn put_unless_zero(doc: &mut Value, path: &str, count: u32) {
    if count > 0 {
        doc.put(path, count);
    }
}

fn put_conditions(doc: &mut Value, conditions: Vec<Value>) {
    if !conditions.is_empty() {
        doc.put("status.conditions", conditions);
    }
}
