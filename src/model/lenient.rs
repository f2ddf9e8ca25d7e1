//! Readers for `#[serde(deserialize_with)]` that take YAML as people write it.

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A key with nothing after it counts as absent.
pub fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// Any scalar as text, so that `name: 2` needs no quotes.
pub fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text),
        Value::Array(_) => Err(Error::invalid_type(Unexpected::Seq, &"a string")),
        Value::Object(_) => Err(Error::invalid_type(Unexpected::Map, &"a string")),
        scalar => Ok(scalar.to_string()),
    }
}

/// As [`text`], where empty text counts as absent.
pub fn optional_text<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    Ok(Some(text(deserializer)?).filter(|text| !text.is_empty()))
}

/// A map with any keys and values, or null.
pub fn map<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    Ok(Option::deserialize(deserializer)?.map_or(Value::Null, Value::Object))
}
