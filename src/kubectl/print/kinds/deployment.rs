//! What kubectl prints for a Deployment.

use super::{Printer, RolloutStatus, Row, Sheet, Workload, put_conditions, put_unless_zero};
use crate::api::{Json, Strategy};
use crate::cluster::Status;
use crate::controllers::Progress;
use crate::kubectl::print::{WorkloadCondition, describe_pod, or_none};
use crate::kubectl::{Error, Outcome};
use crate::model::time;
use serde_json::Value;

pub struct Deployment;

impl Printer for Deployment {
    fn columns(&self, workload: Workload, row: &mut Row) {
        let set = workload.set;
        row.cell("READY", format!("{}/{}", set.status.ready, set.replicas));
        row.cell("UP-TO-DATE", set.status.updated);
        row.cell("AVAILABLE", set.status.available);
        row.age(workload.age());
        workload.container_columns(row);
        row.wide("SELECTOR", set.selector());
    }

    fn render(&self, workload: Workload, doc: &mut Value) {
        let status = &workload.set.status;
        workload.render_generation(doc);
        put_unless_zero(doc, "status.replicas", status.replicas);
        put_unless_zero(doc, "status.updatedReplicas", status.updated);
        put_unless_zero(doc, "status.readyReplicas", status.ready);
        put_unless_zero(doc, "status.availableReplicas", status.available);
        put_unless_zero(doc, "status.unavailableReplicas", status.unavailable);

        let with_update_time = |condition: &WorkloadCondition| {
            let mut doc = condition.document();
            doc.put("lastUpdateTime", time::rfc3339(condition.updated));
            doc
        };
        put_conditions(
            doc,
            workload.conditions().iter().map(with_update_time).collect(),
        );
    }

    fn describe(&self, workload: Workload, doc: &Value, sheet: &mut Sheet) {
        let set = workload.set;
        sheet.field("CreationTimestamp", time::rfc1123(workload.created()));
        sheet.labels_and_annotations(doc);
        sheet.owner(doc);
        sheet.field("Selector", set.selector());

        let desired = set.replicas;
        let Status {
            updated,
            replicas,
            available,
            unavailable,
            ..
        } = set.status;
        let counts = format!(
            "{desired} desired | {updated} updated | {replicas} total | \
             {available} available | {unavailable} unavailable"
        );
        sheet.field("Replicas", counts);
        sheet.field("StrategyType", doc.text("spec.strategy.type"));
        sheet.field("MinReadySeconds", doc.number("spec.minReadySeconds"));
        if let Some(Strategy::Rolling { surge, unavailable }) = set.strategy() {
            let bounds = format!("{unavailable} max unavailable, {surge} max surge");
            sheet.field("RollingUpdateStrategy", bounds);
        }

        describe_pod::template(sheet, doc.at("spec.template"));
        sheet.conditions(doc);
        describe_replica_sets(workload, sheet);
    }

    fn controller(&self) -> &'static str {
        "deployment-controller"
    }

    fn rollout_status(&self, workload: Workload) -> Outcome<RolloutStatus> {
        if let Some(status) = workload.unobserved("deployment") {
            return Ok(status);
        }
        if workload.set.progress() == Some(Progress::TimedOut) {
            let name = &workload.set.name;
            return Err(Error::Inapplicable(format!(
                "deployment \"{name}\" exceeded its progress deadline"
            )));
        }
        Ok(workload.status_by_counts("deployment", "replicas"))
    }
}

fn describe_replica_sets(workload: Workload, sheet: &mut Sheet) {
    let newest = workload.newest_version();
    let mut old = Vec::new();
    let mut new = String::new();
    for &version in workload.set.versions.iter() {
        let set = &workload.cluster[version];
        let created = set.status.replicas;
        let summary = format!("{} ({created}/{} replicas created)", set.name, set.replicas);
        if Some(version) == newest {
            new = summary;
        } else {
            old.push(summary);
        }
    }

    sheet.field("OldReplicaSets", or_none(old.join(", ")));
    sheet.field("NewReplicaSet", or_none(new));
}
