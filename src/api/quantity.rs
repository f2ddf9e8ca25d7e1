//! Amounts such as `500m` and `1Gi`, held in thousandths.

use super::Json;
use crate::model::order;
use crate::model::text::decimal;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

/// The pattern that Kubernetes quotes when it refuses a quantity.
pub const FORM: &str = "^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$";

/// A ladder of suffixes, each worth `step` of the one before.
struct Scale {
    /// The thousandths that the first suffix is worth.
    unit: i64,
    step: i64,
    suffixes: &'static [&'static str],
}

const DECIMAL: Scale = Scale {
    unit: 1,
    step: 1000,
    suffixes: &["m", "", "k", "M", "G", "T", "P", "E"],
};
const BINARY: Scale = Scale {
    unit: 1000,
    step: 1024,
    suffixes: &["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"],
};

impl Scale {
    /// The thousandths that a suffix is worth.
    fn worth(&self, suffix: &str) -> Option<f64> {
        let exponent = self.suffixes.iter().position(|known| *known == suffix)?;
        let worth = i128::from(self.unit) * i128::from(self.step).pow(exponent as u32);
        Some(worth as f64)
    }

    /// With the largest suffix that leaves a whole number.
    fn format(&self, thousandths: i64) -> String {
        debug_assert_eq!(thousandths % self.unit, 0);
        if thousandths == 0 {
            return "0".to_owned();
        }

        let mut number = thousandths / self.unit;
        let mut exponent = 0;
        while number % self.step == 0 {
            number /= self.step;
            exponent += 1;
        }
        format!("{number}{}", self.suffixes[exponent])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QuantityError {
    NotANumber,
    UnknownSuffix,
}

/// Reads a quantity. One too large to hold saturates.
pub fn thousandths(text: &str) -> Result<i64, QuantityError> {
    let text = text.trim();
    let first_letter = text.find(|c: char| c.is_ascii_alphabetic());
    let (digits, suffix) = text.split_at(first_letter.unwrap_or(text.len()));
    let number = |text| decimal(text).ok_or(QuantityError::NotANumber);

    let exact = match DECIMAL.worth(suffix).or_else(|| BINARY.worth(suffix)) {
        Some(worth) => number(digits)? * worth,
        None if suffix == "u" => number(digits)? / 1e3,
        None if suffix == "n" => number(digits)? / 1e6,
        None if suffix.starts_with(['e', 'E']) => number(text)? * 1000.0,
        None => return Err(QuantityError::UnknownSuffix),
    };

    // Kubernetes rounds up; the margin keeps 1.1 from becoming 1101m.
    Ok((exact - 1e-6).ceil() as i64)
}

/// An amount of a named resource, in the units usual for it.
pub fn of(resource: &str, thousandths: i64) -> String {
    let is_bytes = ["memory", "storage", "hugepages"]
        .iter()
        .any(|name| resource.contains(name));
    if is_bytes && thousandths % (BINARY.unit * BINARY.step) == 0 {
        BINARY.format(thousandths)
    } else {
        DECIMAL.format(thousandths)
    }
}

/// The spelling that the API server stores: `0.5` becomes `500m`.
pub fn canonical(text: &str) -> Result<String, QuantityError> {
    let amount = thousandths(text)?;
    if text.ends_with('i') && amount % BINARY.unit == 0 {
        Ok(BINARY.format(amount))
    } else {
        Ok(DECIMAL.format(amount))
    }
}

/// From a map such as `resources.requests`. What is not a quantity counts as 0.
pub fn resources(map: &Value) -> Resources {
    map.labels("")
        .iter()
        .map(|(name, text)| (name.clone(), thousandths(text).unwrap_or(0)))
        .collect()
}

/// Thousandths of each resource, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources(BTreeMap<String, i64>);

impl Resources {
    /// 0 for a resource that is not listed.
    pub fn amount(&self, name: &str) -> i64 {
        self.get(name).copied().unwrap_or(0)
    }

    /// Adds `other` so many times. -1 takes it away.
    pub fn add(&mut self, other: &Self, times: i64) {
        for (name, amount) in other.iter() {
            let total = self.entry(name.clone()).or_default();
            *total = total.saturating_add(amount.saturating_mul(times));
        }
    }

    /// Keeps the greater amount of each resource.
    pub fn raise_to(&mut self, other: &Self) {
        for (name, amount) in other.iter() {
            let own = self.entry(name.clone()).or_default();
            *own = (*own).max(*amount);
        }
    }
}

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
        Self(order::inserted(amounts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_are_stored_in_their_shortest_exact_form() {
        for (text, stored) in [
            ("0.5", "500m"),
            ("1.1", "1100m"),
            ("1000m", "1"),
            ("1e3", "1k"),
            ("1u", "1m"),
            ("1.5Gi", "1536Mi"),
            ("0.1Ki", "102400m"),
        ] {
            assert_eq!(canonical(text).as_deref(), Ok(stored), "{text}");
        }
        assert_eq!(canonical("1GB"), Err(QuantityError::UnknownSuffix));
        assert_eq!(canonical("Mi"), Err(QuantityError::NotANumber));
    }
}
