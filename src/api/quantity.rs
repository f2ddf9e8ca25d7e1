//! Amounts such as `500m` and `1Gi`, held in thousandths.

use super::Json;
use crate::model::text::decimal;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

pub const FORM: &str = "^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$";
const DECIMAL: [&str; 8] = ["m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// Thousandths of each resource, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources(BTreeMap<String, i64>);

impl Deref for Resources {
    type Target = BTreeMap<String, i64>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Resources {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl FromIterator<(String, i64)> for Resources {
    fn from_iter<I: IntoIterator<Item = (String, i64)>>(amounts: I) -> Self {
        Self(amounts.into_iter().collect())
    }
}

pub fn parse(text: &str) -> Option<i64> {
    let text = text.trim();
    let (number, suffix) = text.split_at(
        text.find(|c: char| c.is_ascii_alphabetic())
            .unwrap_or(text.len()),
    );
    let position = |names: &[&str]| names.iter().position(|name| *name == suffix);
    let power = |base: f64, exponent: usize| (0..exponent).fold(1.0, |product, _| product * base);
    let thousandths = match (suffix, position(&DECIMAL), position(&BINARY)) {
        (_, Some(exponent), _) => decimal(number)? * power(1000.0, exponent),
        (_, _, Some(exponent)) => decimal(number)? * 1000.0 * power(1024.0, exponent),
        ("u", ..) => decimal(number)? / 1e3,
        ("n", ..) => decimal(number)? / 1e6,
        _ if suffix.starts_with(['e', 'E']) => decimal(text)? * 1000.0,
        _ => return None,
    };
    // Kubernetes rounds up; the margin keeps 1.1 from becoming 1101m.
    Some((thousandths - 1e-6).ceil() as i64)
}

pub fn format(thousandths: i64, binary: bool) -> String {
    let (mut number, step, names) = match binary && thousandths % 1000 == 0 {
        true => (thousandths / 1000, 1024, &BINARY[..]),
        false => (thousandths, 1000, &DECIMAL[..]),
    };
    let mut exponent = 0;
    while number != 0 && number % step == 0 {
        number /= step;
        exponent += 1;
    }
    if number == 0 {
        "0".to_owned()
    } else {
        format!("{number}{}", names[exponent])
    }
}

/// An amount of a named resource, in the units usual for it.
pub fn of(resource: &str, thousandths: i64) -> String {
    format(
        thousandths,
        ["memory", "storage", "hugepages"]
            .iter()
            .any(|bytes| resource.contains(bytes))
            && thousandths % 1_024_000 == 0,
    )
}

/// The spelling that the API server stores: `0.5` becomes `500m`.
pub fn canonical(text: &str) -> Option<String> {
    parse(text).map(|thousandths| format(thousandths, text.ends_with('i')))
}

pub fn resources(map: &Value) -> Resources {
    map.labels("")
        .iter()
        .map(|(name, text)| (name.clone(), parse(text).unwrap_or(0)))
        .collect()
}

impl Resources {
    pub fn amount(&self, name: &str) -> i64 {
        self.get(name).copied().unwrap_or(0)
    }

    /// Adds `other`, or with a `sign` of -1 takes it away.
    pub fn add(&mut self, other: &Self, sign: i64) {
        for (name, amount) in other.iter() {
            let total = self.entry(name.clone()).or_default();
            *total = total.saturating_add(amount.saturating_mul(sign));
        }
    }

    pub fn raise_to(&mut self, other: &Self) {
        for (name, amount) in other.iter() {
            let own = self.entry(name.clone()).or_default();
            *own = (*own).max(*amount);
        }
    }
}
