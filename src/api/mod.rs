//! Kubernetes objects as the API server sees them: kinds, decoding, defaults, validation and merges.

pub mod allowed;
mod decode;
pub mod defaults;
pub mod json;
pub mod kind;
pub mod manifest;
pub mod merge;
pub mod placement;
pub mod pod_spec;
pub mod quantity;
mod refusal;
mod schema;
pub mod selector;
mod validate;
pub mod workload;

pub use json::Json;
pub use kind::Kind;
pub use pod_spec::{ContainerSpec, PodSpec, Probe, Role};
pub use quantity::Resources;
pub use refusal::{FieldError, Refusal, Stage};
pub use schema::is_field_name;
pub use selector::Selector;
pub use validate::Check;
pub use workload::{Allowance, Amount, SetKind, Strategy, StrategyType};

use serde_json::Value;

/// Turns a submitted document into the one to store, or refuses it. `live` is the stored one, for an update.
/// The defaults and rules that one kind of workload adds to those for any pod template.
pub trait WorkloadRules {
    fn fill_defaults(&self, doc: &mut Value);

    /// Whether its name must be a DNS label, where most kinds take a subdomain.
    fn needs_dns_label(&self) -> bool {
        false
    }

    /// Checks a defaulted document's `spec`. `live` is the stored document, for an update.
    fn validate(&self, check: &mut Check, live: Option<&Value>);
}

/// Decodes, defaults and validates a document. A workload comes with its `rules`, which
/// `controllers::admit` looks up.
pub fn admit_with(
    rules: Option<&dyn WorkloadRules>,
    kind: &Kind,
    submitted: &Value,
    live: Option<&Value>,
) -> Result<Value, Refusal> {
    let refusal = |stage, errors| Refusal::new(stage, kind, submitted, errors);

    let mut doc =
        decode::decode(kind, submitted).map_err(|errors| refusal(Stage::Decoding, errors))?;
    defaults::fill(rules, kind, &mut doc);

    let errors = validate::object(rules, kind, &doc, live);
    if !errors.is_empty() {
        return Err(refusal(Stage::Validation, errors));
    }
    Ok(doc)
}
