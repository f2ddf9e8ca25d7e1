//! Readers for serde under which a mistake costs only the part that has it.
//! Format 1 took any map as a lesson, and what it opened must still open.

use super::Cue;
use crate::scenario::Knob;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The default stands in for a value of the wrong type.
pub fn value<'de, D, T>(input: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let written = Value::deserialize(input)?;
    Ok(T::deserialize(&written).unwrap_or_default())
}

/// The default stands in for each item of the wrong type, so that the others keep their places.
pub fn items<'de, D, T>(input: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let written: Vec<Value> = value(input)?;
    Ok(written
        .iter()
        .map(|item| T::deserialize(item).unwrap_or_default())
        .collect())
}

/// Leaves out the items that can't be read.
pub fn known_items<'de, D, T>(input: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let items: Vec<Option<T>> = items(input)?;
    Ok(items.into_iter().flatten().collect())
}

pub fn cue<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Cue>, D::Error> {
    let text: String = value(input)?;
    Ok(Cue::parse(&text))
}

pub fn knob<'de, D: Deserializer<'de>>(input: D) -> Result<Knob, D::Error> {
    let name = String::deserialize(input)?;
    Knob::named(&name).ok_or_else(|| D::Error::unknown_variant(&name, &[]))
}
