//! What kubectl prints for a ReplicaSet.

use super::{Printer, Row, Sheet, Workload, put_conditions, put_unless_zero};
use crate::api::Json;
use crate::kubectl::print::{WorkloadCondition, describe_pod};
use serde_json::Value;

pub struct ReplicaSet;

impl Printer for ReplicaSet {
    fn columns(&self, workload: Workload, row: &mut Row) {
        let set = workload.set;
        row.cell("DESIRED", set.replicas);
        row.cell("CURRENT", set.status.replicas);
        row.cell("READY", set.status.ready);
        row.age(workload.age());
        workload.container_columns(row);
        row.wide("SELECTOR", set.selector());
    }

    fn render(&self, workload: Workload, doc: &mut Value) {
        let status = &workload.set.status;
        workload.render_generation(doc);
        doc.put("status.replicas", status.replicas);
        put_unless_zero(doc, "status.fullyLabeledReplicas", status.replicas);
        put_unless_zero(doc, "status.readyReplicas", status.ready);
        put_unless_zero(doc, "status.availableReplicas", status.available);

        let conditions = workload.conditions();
        put_conditions(
            doc,
            conditions.iter().map(WorkloadCondition::document).collect(),
        );
    }

    fn describe(&self, workload: Workload, doc: &Value, sheet: &mut Sheet) {
        let set = workload.set;
        sheet.field("Selector", set.selector());
        sheet.labels_and_annotations(doc);
        sheet.owner(doc);

        let counts = format!("{} current / {} desired", set.status.replicas, set.replicas);
        sheet.field("Replicas", counts);
        workload.describe_pods_status(sheet);

        describe_pod::template(sheet, doc.at("spec.template"));
        sheet.conditions(doc);
    }

    fn controller(&self) -> &'static str {
        "replicaset-controller"
    }
}
