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
pub use workload::{Allowance, Amount, SetKind, Strategy, StrategyType, WorkloadSpec};

use serde_json::Value;

/// Turns a submitted document into the one to store, or refuses it. `live` is the stored one, for an update.
// SHIM: use controllers::admit
pub fn admit(kind: &Kind, submitted: &Value, live: Option<&Value>) -> Result<Value, Refusal> {
    let refusal = |stage, errors| Refusal::new(stage, kind, submitted, errors);
    let mut doc =
        decode::decode(kind, submitted).map_err(|errors| refusal(Stage::Decoding, errors))?;
    defaults::fill(kind, &mut doc);
    let errors = validate::object(kind, &doc, live);
    if errors.is_empty() {
        Ok(doc)
    } else {
        Err(refusal(Stage::Validation, errors))
    }
}
