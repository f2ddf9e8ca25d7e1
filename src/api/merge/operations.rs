//! JSON Patch (RFC 6902), with bounds on how much a patch can grow a document.

use crate::api::Json;
use json_patch::PatchOperation;
use serde::Deserialize;
use serde_json::Value;
use std::fmt;

const OPERATIONS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];
/// Copying a map into itself doubles it, so only small values may be copied.
const COPY_BYTES: usize = 10_000;
/// Each operation could otherwise nest the document deeper than the last.
const PATH_DEPTH: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub enum PatchError {
    NotAList,
    UnknownOperation(String),
    /// An `add`, `replace` or `test` has no `value`.
    MissingValue {
        operation: String,
        path: String,
    },
    /// A path is malformed or leads nowhere, or a `test` fails.
    DoesNotApply {
        operation: String,
        path: String,
    },
    PathTooDeep {
        path: String,
    },
    CopyTooLarge {
        from: String,
    },
}

/// The document after all the operations, or the first that fails.
pub fn json_patch(live: &Value, operations: &Value) -> Result<Value, PatchError> {
    let mut doc = live.clone();
    for written in operations.as_array().ok_or(PatchError::NotAList)? {
        let operation = read(written)?;
        check_limits(&doc, &operation)?;
        json_patch::patch_unsafe(&mut doc, &[operation]).map_err(|_| does_not_apply(written))?;
    }
    Ok(doc)
}

fn read(written: &Value) -> Result<PatchOperation, PatchError> {
    let operation = written.text("op");
    if !OPERATIONS.contains(&operation) {
        return Err(PatchError::UnknownOperation(operation.to_owned()));
    }
    if matches!(operation, "add" | "replace" | "test") && written.get("value").is_none() {
        return Err(PatchError::MissingValue {
            operation: operation.to_owned(),
            path: written.owned("path"),
        });
    }
    PatchOperation::deserialize(written).map_err(|_| does_not_apply(written))
}

fn check_limits(doc: &Value, operation: &PatchOperation) -> Result<(), PatchError> {
    let path = operation.path();
    if path.count() > PATH_DEPTH {
        return Err(PatchError::PathTooDeep {
            path: path.to_string(),
        });
    }

    if let PatchOperation::Copy(copy) = operation
        && let Some(copied) = doc.pointer(copy.from.as_str())
        && copied.to_string().len() >= COPY_BYTES
    {
        return Err(PatchError::CopyTooLarge {
            from: copy.from.to_string(),
        });
    }
    Ok(())
}

fn does_not_apply(written: &Value) -> PatchError {
    PatchError::DoesNotApply {
        operation: written.owned("op"),
        path: written.owned("path"),
    }
}

impl fmt::Display for PatchError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAList => out.write_str("a JSON patch is a list of operations"),
            Self::UnknownOperation(name) => write!(
                out,
                "unknown operation \"{name}\": use add, remove, replace, move, copy or test"
            ),
            Self::MissingValue { operation, path } => {
                write!(out, "the {operation} operation at \"{path}\" has no value")
            }
            Self::DoesNotApply { operation, path } => {
                write!(
                    out,
                    "the {operation} operation does not apply at \"{path}\""
                )
            }
            Self::PathTooDeep { path } => {
                write!(out, "\"{path}\" is over the limit of {PATH_DEPTH} levels")
            }
            Self::CopyTooLarge { from } => write!(
                out,
                "\"{from}\" is over the limit of {COPY_BYTES} bytes for a copy"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn operations_apply_in_order() {
        let operations = json!([
            {"op": "add", "path": "/list/-", "value": 2},
            {"op": "copy", "from": "/list", "path": "/a~1b"},
            {"op": "remove", "path": "/list/0"},
            {"op": "move", "from": "/list", "path": "/moved"},
            {"op": "replace", "path": "/moved/0", "value": 3},
            {"op": "test", "path": "/a~1b/1", "value": 2},
        ]);
        let patched = json_patch(&json!({"list": [1]}), &operations);
        assert_eq!(patched, Ok(json!({"a/b": [1, 2], "moved": [3]})));
    }

    #[test]
    fn a_refusal_names_what_is_at_fault() {
        let live = json!({"big": "x".repeat(COPY_BYTES)});
        let deep = "/a".repeat(PATH_DEPTH + 1);
        for (operation, expected) in [
            (json!({"op": "put"}), "unknown operation \"put\""),
            (json!({"op": "add", "path": "/a"}), "has no value"),
            (json!({"op": "remove", "path": "/a"}), "apply at \"/a\""),
            (json!({"op": "remove", "path": "big"}), "apply at \"big\""),
            (json!({"op": "remove", "path": deep}), "20 levels"),
            (json!({"op": "copy", "from": "/big", "path": "/a"}), "bytes"),
        ] {
            let error = json_patch(&live, &json!([operation])).unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
