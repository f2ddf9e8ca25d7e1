//! The small rules that every kind's validation is made of.

use crate::api::selector::{is_dns_label, is_dns_subdomain, is_label_key, is_label_value};
use crate::api::{Amount, FieldError, Json};
use serde_json::Value;
use std::collections::BTreeSet;

const NAME_RULE: &str = "must consist of lower case alphanumeric characters";
const EDGE_RULE: &str = "and must start and end with an alphanumeric character";
const LABEL_RULE: &str =
    "a valid label must be at most 63 alphanumeric characters, '-', '_' or '.',";
const PERCENT_RULE: &str = "a valid percent string must be a numeric string followed by an ending '%' \
    (e.g. '1%',  or '93%', regex used for validation is '[0-9]+%')";

/// A document, and what has been found wrong with it so far. Each rule takes the path of a field.
pub struct Check<'a> {
    pub doc: &'a Value,
    pub(super) errors: Vec<FieldError>,
}

impl<'a> Check<'a> {
    pub(super) fn new(doc: &'a Value) -> Self {
        Self {
            doc,
            errors: Vec::new(),
        }
    }

    pub fn fail(&mut self, path: &str, message: String) {
        self.errors.push(FieldError {
            path: path.to_owned(),
            message,
            hint: None,
        });
    }

    /// Adds the likely fix to the latest error.
    pub fn hint(&mut self, hint: &str) {
        if let Some(error) = self.errors.last_mut() {
            error.hint = Some(hint.to_owned());
        }
    }

    pub fn invalid(&mut self, path: &str, rule: &str) {
        let value = self.doc.at(path);
        self.fail(path, format!("Invalid value: {value}: {rule}"));
    }

    /// `detail` is empty, or starts with a colon.
    pub fn required(&mut self, path: &str, detail: &str) {
        self.fail(path, format!("Required value{detail}"));
    }

    pub fn forbidden(&mut self, path: &str, rule: &str) {
        self.fail(path, format!("Forbidden: {rule}"));
    }

    pub fn one_of(&mut self, path: &str, allowed: &[&str]) {
        let value = self.doc.at(path);
        if !allowed.contains(&value.text("")) {
            let supported = allowed.join("\", \"");
            let message = format!("Unsupported value: {value}: supported values: \"{supported}\"");
            self.fail(path, message);
        }
    }

    /// The path of each item of a list.
    pub fn items(&self, path: &str) -> Vec<String> {
        (0..self.doc.list(path).len())
            .map(|index| format!("{path}[{index}]"))
            .collect()
    }

    /// No two items of a list may agree on a key, where it is set.
    pub fn unique(&mut self, list: &str, key: &str) {
        let mut seen = BTreeSet::new();
        for item in self.items(list) {
            let path = format!("{item}.{key}");
            let value = self.doc.at(&path);
            let text = value.text("");
            if text.is_empty() || seen.insert(text) {
                continue;
            }

            if key == "name" {
                self.fail(&path, format!("Duplicate value: {value}"));
            } else {
                self.invalid(&path, "must be unique");
            }
        }
    }

    pub fn not_negative(&mut self, path: &str) {
        if self.doc.at(path).as_i64().is_some_and(|number| number < 0) {
            self.invalid(path, "must be greater than or equal to 0");
        }
    }

    /// A port's number or its name.
    pub fn port(&mut self, path: &str) {
        let port = self.doc.at(path);
        if port.is_string() {
            self.port_name(path);
        } else if !(1..=65_535).contains(&port.number("")) {
            self.invalid(path, "must be between 1 and 65535, inclusive");
        }
    }

    /// It may be left out.
    pub fn port_name(&mut self, path: &str) {
        match self.doc.text(path) {
            "" => {}
            name if name.len() > 15 => self.invalid(path, "must be no more than 15 characters"),
            name if name.parse::<u32>().is_ok() => {
                self.invalid(path, "must contain at least one letter (a-z)");
                self.hint("write a port's number without quotes");
            }
            _ => self.dns_label(path),
        }
    }

    pub fn dns_label(&mut self, path: &str) {
        match self.doc.text(path) {
            "" => self.required(path, ""),
            name if name.len() > 63 => self.invalid(path, "must be no more than 63 characters"),
            name if !is_dns_label(name) => {
                let rule = format!("a lowercase RFC 1123 label {NAME_RULE} or '-', {EDGE_RULE}");
                self.invalid(path, &rule);
            }
            _ => {}
        }
    }

    pub fn dns_subdomain(&mut self, path: &str) {
        if !is_dns_subdomain(self.doc.text(path)) {
            let rule =
                format!("a lowercase RFC 1123 subdomain {NAME_RULE}, '-' or '.', {EDGE_RULE}");
            self.invalid(path, &rule);
        }
    }

    pub fn labels(&mut self, path: &str) {
        for (key, value) in self.doc.labels(path).iter() {
            let wrong = if !is_label_key(key) {
                key
            } else if !is_label_value(value) {
                value
            } else {
                continue;
            };
            let wrong = Value::from(wrong.as_str());
            self.fail(
                path,
                format!("Invalid value: {wrong}: {LABEL_RULE} {EDGE_RULE}"),
            );
        }
    }

    /// A whole number or a percentage. Gives it, if it is one of these.
    pub fn any_amount(&mut self, path: &str) -> Option<Amount> {
        self.not_negative(path);
        let value = self.doc.at(path);
        let Some(text) = value.as_str() else {
            return Amount::read(value);
        };

        let digits = text.strip_suffix('%');
        let is_percent =
            digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        let amount = Amount::parse(text).filter(|_| is_percent);
        if amount.is_none() {
            self.invalid(path, PERCENT_RULE);
            match text.parse::<u32>() {
                Ok(number) => self.hint(&format!("write `{number}`, without quotes")),
                Err(_) => self
                    .hint("write a whole number such as `1`, or a whole percentage such as `25%`"),
            }
        }
        amount
    }

    /// As [`Self::any_amount`], but no more than 100%.
    pub fn amount_up_to_all(&mut self, path: &str) -> Option<Amount> {
        let amount = self.any_amount(path);
        if let Some(Amount::Percent(101..)) = amount {
            self.invalid(path, "must not be greater than 100%");
        }
        amount
    }

    /// A label selector.
    pub fn selector(&mut self, path: &str) {
        self.labels(&format!("{path}.matchLabels"));
        for term in self.items(&format!("{path}.matchExpressions")) {
            let operator = format!("{term}.operator");
            let values = format!("{term}.values");
            match (self.doc.text(&operator), self.doc.has(&values)) {
                ("In" | "NotIn", true) | ("Exists" | "DoesNotExist", false) => {}
                ("In" | "NotIn", false) => {
                    let rule = ": must be specified when `operator` is 'In' or 'NotIn'";
                    self.required(&values, rule);
                }
                ("Exists" | "DoesNotExist", true) => {
                    let rule = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'";
                    self.forbidden(&values, rule);
                }
                _ => self.invalid(&operator, "not a valid selector operator"),
            }
        }
    }
}
