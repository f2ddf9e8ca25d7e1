//! kubectl's output formats.

pub mod causes;
mod columns;
mod conditions;
pub(super) mod describe;
mod describe_pod;
mod endpoints;
pub mod events;
mod go_template;
pub mod jsonpath;
pub(super) mod kinds;
pub mod render;
mod render_pod;
mod sheet;
pub(super) mod table;
pub mod tabs;

pub use conditions::{
    ConditionStatus, PodCondition, PodConditionKind, WorkloadCondition, WorkloadConditionKind,
    pod_conditions,
};

use super::{Error, Outcome};
use crate::api::Json;
use crate::kubectl::shell::check_length;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

pub(super) const KUBERNETES_VERSION: &str = "v1.34.3";

/// A document in an `-o` format.
pub(super) fn formatted(format: &str, doc: &Value) -> Outcome<String> {
    Ok(match format.split_once('=').unwrap_or((format, "")) {
        ("yaml", "") => crate::yaml::to_text(doc),
        ("json", "") => indented_json(doc) + "\n",
        ("jsonpath", template) if !template.is_empty() => jsonpath::expand(template, doc)?,
        ("go-template" | "template", template) if !template.is_empty() => {
            jsonpath::expand(&go_template::as_jsonpath(template)?, doc)?
        }
        ("custom-columns", columns) if !columns.is_empty() => custom_columns(columns, doc)?,
        _ => {
            return Err(Error::Unsupported(format!(
                "the output format \"{format}\" is not supported. \
                 Supported: wide, name, yaml, json, jsonpath=…, go-template=…, custom-columns=…"
            )));
        }
    })
}

fn indented_json(doc: &Value) -> String {
    let mut bytes = Vec::new();
    let mut serializer =
        Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b"    "));
    doc.serialize(&mut serializer)
        .expect("a JSON value can be written to memory");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

fn custom_columns(columns: &str, doc: &Value) -> Outcome<String> {
    let mut headers = Vec::new();
    let mut paths = Vec::new();
    for column in columns.split(',') {
        let Some((header, path)) = column.split_once(':') else {
            return Err(Error::usage(
                "write custom columns as HEADER:.path,HEADER:.path",
            ));
        };
        headers.push(header);
        paths.push(path);
    }

    let items = if doc.text("kind") == "List" {
        doc.list("items")
    } else {
        std::slice::from_ref(doc)
    };
    let mut text = headers.join("\t") + "\n";
    let mut widths: Vec<usize> = headers.iter().map(|header| header.len()).collect();
    for item in items {
        let mut cells = Vec::new();
        let mut row_bytes = 0;
        for (path, width) in paths.iter().zip(&mut widths) {
            let cell = or_none(jsonpath::column(path, item)?);
            *width = cell.len().max(*width);
            row_bytes += cell.len();
            check_length(row_bytes)?;
            cells.push(cell);
        }

        // Each row is padded to the widest cells.
        let padded: usize = widths[..widths.len() - 1].iter().sum();
        check_length(padded.saturating_mul(items.len()).max(text.len()))?;
        text += &(cells.join("\t") + "\n");
    }
    Ok(tabs::align(&text, 3))
}

/// An autoscaler's CPU figures, as they are printed.
struct CpuUsage {
    current: String,
    target: String,
}

impl CpuUsage {
    fn of(autoscaler: &Value) -> Self {
        let percent = |metric: &Value| Some(format!("{}%", metric.get("averageUtilization")?));
        let current = autoscaler.at("status.currentMetrics[0].resource.current");
        let target = crate::controllers::autoscaler::cpu_target(autoscaler);
        Self {
            current: percent(current).unwrap_or("<unknown>".to_owned()),
            target: percent(target).unwrap_or(target.owned("averageValue")),
        }
    }
}

fn or_none(text: String) -> String {
    if text.is_empty() {
        "<none>".to_owned()
    } else {
        text
    }
}

/// The first three, and how many more there are.
fn first_few(items: &[String]) -> String {
    match items.len() {
        0..=3 => items.join(","),
        all => format!("{} + {} more...", items[..3].join(","), all - 3),
    }
}
