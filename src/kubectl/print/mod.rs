//! kubectl's output formats.

pub mod causes;
mod conditions;
pub mod describe;
mod describe_pod;
pub mod events;
mod go_template;
pub mod jsonpath;
pub mod render;
mod render_pod;
pub mod table;
pub mod tabs;

pub use conditions::{
    ConditionStatus, PodCondition, PodConditionKind, WorkloadCondition, WorkloadConditionKind,
    pod_conditions,
};

use super::{Call, Outcome};
use crate::api::Json;
use serde::Serialize;
use serde_json::Value;

pub(super) fn formatted(call: &mut Call, format: &str, doc: &Value) -> Outcome {
    let text = match format.split_once('=').unwrap_or((format, "")) {
        ("yaml", "") => crate::yaml::to_text(doc),
        ("json", "") => indented(doc) + "\n",
        ("jsonpath", template) if !template.is_empty() => jsonpath::expand(template, doc)?,
        ("go-template" | "template", template) if !template.is_empty() => {
            jsonpath::expand(&go_template::as_jsonpath(template)?, doc)?
        }
        ("custom-columns", columns) if !columns.is_empty() => custom_columns(columns, doc)?,
        _ => {
            return Err(format!(
                "the output format \"{format}\" is not supported. Supported: wide, name, yaml, json, jsonpath=…, go-template=…, custom-columns=…"
            ));
        }
    };
    call.out.stdout += &text;
    Ok(())
}

fn indented(doc: &Value) -> String {
    let mut bytes = Vec::new();
    let mut serializer = serde_json::Serializer::with_formatter(
        &mut bytes,
        serde_json::ser::PrettyFormatter::with_indent(b"    "),
    );
    doc.serialize(&mut serializer)
        .ok()
        .and_then(|()| String::from_utf8(bytes).ok())
        .unwrap_or_default()
}

fn custom_columns(columns: &str, doc: &Value) -> Outcome<String> {
    let columns: Option<Vec<(&str, &str)>> = columns
        .split(',')
        .map(|column| column.split_once(':'))
        .collect();
    let columns = columns.ok_or("write custom columns as HEADER:.path,HEADER:.path")?;
    let mut text = columns
        .iter()
        .map(|(header, _)| *header)
        .collect::<Vec<_>>()
        .join("\t")
        + "\n";
    for item in if doc.text("kind") == "List" {
        doc.list("items")
    } else {
        std::slice::from_ref(doc)
    } {
        let cells = columns
            .iter()
            .map(|(_, path)| jsonpath::column(path, item).map(or_none));
        text += &(cells.collect::<Outcome<Vec<_>>>()?.join("\t") + "\n");
    }
    Ok(tabs::align(&text, 3))
}

/// An autoscaler's CPU now, and its target.
fn cpu_figures(doc: &Value) -> (String, String) {
    let target = crate::controllers::autoscaler::cpu_target(doc);
    let percent = |value: &Value| {
        value
            .get("averageUtilization")
            .map(|percent| format!("{percent}%"))
    };
    let current = percent(doc.at("status.currentMetrics[0].resource.current"))
        .unwrap_or("<unknown>".to_owned());
    (
        current,
        percent(target).unwrap_or(target.owned("averageValue")),
    )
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
