//! What kubectl prints for a ControllerRevision: one stored template, with no pods and no status.

use super::{Printer, Row, Sheet, Workload};
use crate::api::Json;
use crate::cluster::Ref;
use crate::kubectl::print::or_none;
use crate::kubectl::targets::Found;
use crate::model::SetId;
use serde_json::Value;

pub struct ControllerRevision;

impl Printer for ControllerRevision {
    fn columns(&self, workload: Workload, row: &mut Row) {
        let Workload { cluster, set, .. } = workload;
        let title = |owner: SetId| Found::of(cluster, Ref::Object(cluster[owner].object)).title();
        row.cell(
            "CONTROLLER",
            or_none(set.owner.map(title).unwrap_or_default()),
        );
        row.cell("REVISION", set.revision);
        row.age(workload.age());
    }

    fn render(&self, workload: Workload, doc: &mut Value) {
        doc.put("data.spec.template", workload.set.template.doc.clone());
    }

    fn describe(&self, _: Workload, doc: &Value, sheet: &mut Sheet) {
        sheet.whole_document(doc);
    }

    /// It has none, and no events.
    fn controller(&self) -> &'static str {
        ""
    }
}
