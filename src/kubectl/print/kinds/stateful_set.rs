//! What kubectl prints for a StatefulSet.

use super::{PodAction, Printer, RolloutStatus, Row, Sheet, Workload, put_unless_zero};
use crate::api::{Json, Strategy};
use crate::cluster::Set;
use crate::kubectl::Outcome;
use crate::kubectl::print::describe_pod;
use crate::model::{SetId, time};
use serde_json::Value;

pub struct StatefulSet {
    /// `currentRevision`.
    pub current_version: Option<SetId>,
    /// `currentReplicas`.
    pub current: u32,
}

impl Printer for StatefulSet {
    fn columns(&self, workload: Workload, row: &mut Row) {
        let set = workload.set;
        row.cell("READY", format!("{}/{}", set.status.ready, set.replicas));
        row.age(workload.age());
        workload.container_columns(row);
    }

    fn render(&self, workload: Workload, doc: &mut Value) {
        let status = &workload.set.status;
        workload.render_generation(doc);
        doc.put("status.replicas", status.replicas);
        doc.put("status.availableReplicas", status.available);
        put_unless_zero(doc, "status.currentReplicas", self.current);
        put_unless_zero(doc, "status.updatedReplicas", status.updated);
        put_unless_zero(doc, "status.readyReplicas", status.ready);

        if let Some((current, update)) = self.current_version.zip(workload.newest_version()) {
            doc.put("status.currentRevision", &*workload.cluster[current].name);
            doc.put("status.updateRevision", &*workload.cluster[update].name);
        }
    }

    fn describe(&self, workload: Workload, doc: &Value, sheet: &mut Sheet) {
        let set = workload.set;
        sheet.field("CreationTimestamp", time::rfc1123(workload.created()));
        sheet.field("Selector", set.selector());
        sheet.labels_and_annotations(doc);
        sheet.owner(doc);

        let counts = format!("{} desired | {} total", set.replicas, set.status.replicas);
        sheet.field("Replicas", counts);
        sheet.field("Update Strategy", doc.text("spec.updateStrategy.type"));
        if let Some(partition) = partition(set) {
            sheet.field("  Partition", partition);
        }
        workload.describe_pods_status(sheet);

        describe_pod::template(sheet, doc.at("spec.template"));
        describe_claims(doc.list("spec.volumeClaimTemplates"), sheet);
    }

    fn controller(&self) -> &'static str {
        "statefulset-controller"
    }

    fn pod_event(&self, workload: Workload, action: PodAction, pod: &str) -> String {
        let verb = match action {
            PodAction::Create => "create",
            PodAction::Delete => "delete",
        };
        let name = &workload.set.name;
        format!("{verb} Pod {pod} in StatefulSet {name} successful")
    }

    fn rollout_status(&self, workload: Workload) -> Outcome<RolloutStatus> {
        let set = workload.set;
        if let Some(status) = workload.unobserved("statefulset") {
            return Ok(status);
        }
        if set.status.ready < set.replicas {
            let unready = set.replicas - set.status.ready;
            return Ok(RolloutStatus::Waiting(format!(
                "Waiting for {unready} pods to be ready..."
            )));
        }

        Ok(match partition(set) {
            Some(partition) => partitioned_status(set, partition),
            None => self.revision_status(workload),
        })
    }
}

impl StatefulSet {
    fn revision_status(&self, workload: Workload) -> RolloutStatus {
        let newest = workload.newest_version();
        let revision = newest.map_or("", |version| &workload.cluster[version].name);

        if newest == self.current_version {
            let current = self.current;
            RolloutStatus::Complete(format!(
                "statefulset rolling update complete {current} pods at revision {revision}..."
            ))
        } else {
            let updated = workload.set.status.updated;
            RolloutStatus::Waiting(format!(
                "waiting for statefulset rolling update to complete \
                 {updated} pods at revision {revision}..."
            ))
        }
    }
}

fn partition(set: &Set) -> Option<u32> {
    match set.strategy()? {
        Strategy::Ordinal { partition } => partition,
        _ => None,
    }
}

fn partitioned_status(set: &Set, partition: u32) -> RolloutStatus {
    let updated = set.status.updated;
    let due = set.replicas.saturating_sub(partition);
    if updated < due {
        RolloutStatus::Waiting(format!(
            "Waiting for partitioned roll out to finish: \
             {updated} out of {due} new pods have been updated..."
        ))
    } else {
        RolloutStatus::Complete(format!(
            "partitioned roll out complete: {updated} new pods have been updated..."
        ))
    }
}

fn describe_claims(claims: &[Value], sheet: &mut Sheet) {
    sheet.heading("Volume Claims", claims);
    for claim in claims {
        sheet.field("  Name", claim.text("metadata.name"));
        sheet.field("  StorageClass", claim.text("spec.storageClassName"));
        sheet.list("  Labels", &claim.labels("metadata.labels").pairs());
        sheet.annotations("  Annotations", claim.at("metadata.annotations"));
        sheet.field("  Capacity", claim.text("spec.resources.requests.storage"));
        let modes = claim.texts("spec.accessModes").join(" ");
        sheet.field("  Access Modes", format!("[{modes}]"));
    }
}
