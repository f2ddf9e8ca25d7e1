//! Reduces an API server's OpenAPI v2 document to the table in `src/api/schema.txt`.
//!
//!     kubectl get --raw /openapi/v2 | cargo run --example schema > src/api/schema.txt

use serde_json::Value;
use std::collections::BTreeMap;

const KINDS: [&str; 15] = [
    "apps.v1.Deployment",
    "apps.v1.ReplicaSet",
    "apps.v1.StatefulSet",
    "apps.v1.DaemonSet",
    "core.v1.Pod",
    "core.v1.Service",
    "core.v1.Node",
    "core.v1.Namespace",
    "core.v1.ConfigMap",
    "core.v1.ServiceAccount",
    "core.v1.ResourceQuota",
    "core.v1.PersistentVolumeClaim",
    "policy.v1.PodDisruptionBudget",
    "autoscaling.v2.HorizontalPodAutoscaler",
    "networking.v1.Ingress",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let document: Value = serde_json::from_reader(std::io::stdin().lock())?;
    let mut pending = KINDS.map(|kind| format!("io.k8s.api.{kind}")).to_vec();

    let mut lines = BTreeMap::new();
    while let Some(name) = pending.pop() {
        if lines.contains_key(short(&name)) {
            continue;
        }
        let fields = document["definitions"][&name]["properties"]
            .as_object()
            .ok_or(format!("{name} has no fields"))?;
        let entries: Vec<String> = fields
            .iter()
            .map(|(field, schema)| entry(field, schema, &mut pending))
            .collect();
        lines.insert(short(&name).to_owned(), entries.join(" "));
    }

    for (name, entries) in lines {
        println!("{name} {entries}");
    }
    Ok(())
}

/// One field, in the notation that `src/api/schema.rs` describes.
fn entry(field: &str, schema: &Value, pending: &mut Vec<String>) -> String {
    let mut entry = match field {
        // The server ignores the status of a write.
        "status" => "status:*".to_owned(),
        _ => format!("{field}:{}", shape(schema, pending)),
    };

    if let Some(key) = schema["x-kubernetes-patch-merge-key"].as_str() {
        entry += &format!("@{key}");
    }
    let strategy = schema["x-kubernetes-patch-strategy"].as_str();
    if strategy.is_some_and(|strategy| strategy.contains("retainKeys")) {
        entry += "!";
    }
    entry
}

/// `Deployment` for `io.k8s.api.apps.v1.Deployment`.
fn short(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The types that it refers to are added to `pending`.
fn shape(schema: &Value, pending: &mut Vec<String>) -> String {
    if let Some(name) = schema["$ref"]
        .as_str()
        .and_then(|path| path.strip_prefix("#/definitions/"))
    {
        return match short(name) {
            "Quantity" => "q",
            "IntOrString" => "x",
            "Time" => "s",
            "FieldsV1" => "*",
            other => {
                pending.push(name.to_owned());
                other
            }
        }
        .to_owned();
    }

    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("array"), _) => format!("[{}", shape(&schema["items"], pending)),
        (Some("object"), _) => format!("{{{}", shape(&schema["additionalProperties"], pending)),
        (Some("integer"), Some("int32")) => "i".to_owned(),
        (Some("integer"), _) => "l".to_owned(),
        (Some("boolean"), _) => "b".to_owned(),
        (Some("string"), _) => "s".to_owned(),
        _ => "*".to_owned(),
    }
}
