//! What kubectl prints for a DaemonSet. Its counts are of nodes.

use super::{Printer, RolloutStatus, Row, Sheet, Workload, put_unless_zero};
use crate::api::Json;
use crate::kubectl::Outcome;
use crate::kubectl::print::describe_pod;
use serde_json::Value;

pub struct DaemonSet {
    pub misscheduled: u32,
}

impl Printer for DaemonSet {
    fn columns(&self, workload: Workload, row: &mut Row) {
        let set = workload.set;
        row.cell("DESIRED", set.replicas);
        row.cell("CURRENT", set.status.replicas);
        row.cell("READY", set.status.ready);
        row.cell("UP-TO-DATE", set.status.updated);
        row.cell("AVAILABLE", set.status.available);
        row.cell("NODE SELECTOR", &set.template.spec.placement.node_selector);
        row.age(workload.age());
        workload.container_columns(row);
        row.wide("SELECTOR", set.selector());
    }

    fn render(&self, workload: Workload, doc: &mut Value) {
        let status = &workload.set.status;
        workload.render_generation(doc);
        doc.put("status.desiredNumberScheduled", workload.set.replicas);
        doc.put("status.currentNumberScheduled", status.replicas);
        doc.put("status.numberReady", status.ready);
        doc.put("status.numberMisscheduled", self.misscheduled);
        put_unless_zero(doc, "status.updatedNumberScheduled", status.updated);
        put_unless_zero(doc, "status.numberAvailable", status.available);
        put_unless_zero(doc, "status.numberUnavailable", status.unavailable);
    }

    fn describe(&self, workload: Workload, doc: &Value, sheet: &mut Sheet) {
        let set = workload.set;
        sheet.field("Selector", set.selector());
        sheet.field("Node-Selector", &set.template.spec.placement.node_selector);
        sheet.labels_and_annotations(doc);
        sheet.owner(doc);

        // kubectl leaves these out of the alignment.
        let status = &set.status;
        let mut count = |title: &str, nodes: u32| sheet.line(&format!("{title}: {nodes}"));
        count("Desired Number of Nodes Scheduled", set.replicas);
        count("Current Number of Nodes Scheduled", status.replicas);
        count(
            "Number of Nodes Scheduled with Up-to-date Pods",
            status.updated,
        );
        count(
            "Number of Nodes Scheduled with Available Pods",
            status.available,
        );
        count("Number of Nodes Misscheduled", self.misscheduled);
        workload.describe_pods_status(sheet);

        describe_pod::template(sheet, doc.at("spec.template"));
    }

    fn controller(&self) -> &'static str {
        "daemonset-controller"
    }

    fn rollout_status(&self, workload: Workload) -> Outcome<RolloutStatus> {
        let unobserved = workload.unobserved("daemon set");
        Ok(unobserved.unwrap_or_else(|| workload.status_by_counts("daemon set", "pods")))
    }
}
