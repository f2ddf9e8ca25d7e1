//! The API server's rules for a decoded, defaulted object. The messages are its own.

mod others;
mod placement;
mod pod;
mod workload;

use super::selector::{is_dns_label, is_dns_subdomain, is_label_key, is_label_value};
use super::{FieldError, Json, Kind, SetKind};
use serde_json::Value;

const NAME_RULE: &str = "must consist of lower case alphanumeric characters";
const EDGE_RULE: &str = "and must start and end with an alphanumeric character";

pub fn object(kind: &Kind, doc: &Value, live: Option<&Value>) -> Vec<FieldError> {
    let mut check = Check {
        doc,
        errors: Vec::new(),
    };
    let name = doc.text("metadata.name");
    if name.is_empty() {
        check.required("metadata.name", ": name or generateName is required");
    } else if kind.is("Service") || kind.is("Namespace") || kind.is("StatefulSet") {
        check.dns_label("metadata.name");
    } else if !is_dns_subdomain(name) && !kind.group.starts_with("rbac") {
        check.invalid(
            "metadata.name",
            &format!("a lowercase RFC 1123 subdomain {NAME_RULE}, '-' or '.', {EDGE_RULE}"),
        );
    }
    check.labels("metadata.labels");
    match SetKind::of(kind) {
        Some(set) => workload::check(&mut check, set, live),
        None if kind.is("Pod") => pod::check_bare(&mut check, live),
        None if kind.is("Service") => others::service(&mut check),
        None if kind.is("HorizontalPodAutoscaler") => others::autoscaler(&mut check),
        None if kind.is("PodDisruptionBudget") => others::disruption_budget(&mut check),
        None if kind.is("Node") => others::node(&mut check),
        None => {}
    }
    check.errors
}

struct Check<'a> {
    doc: &'a Value,
    errors: Vec<FieldError>,
}

impl Check<'_> {
    fn fail(&mut self, path: &str, message: String) {
        self.errors.push(FieldError {
            path: path.to_owned(),
            message,
            hint: None,
        });
    }

    /// Adds the likely mend to the latest error.
    fn hint(&mut self, hint: &str) {
        if let Some(error) = self.errors.last_mut() {
            error.hint = Some(hint.to_owned());
        }
    }

    fn invalid(&mut self, path: &str, rule: &str) {
        self.fail(
            path,
            format!("Invalid value: {}: {rule}", self.doc.at(path)),
        );
    }

    fn required(&mut self, path: &str, detail: &str) {
        self.fail(path, format!("Required value{detail}"));
    }

    fn forbidden(&mut self, path: &str, rule: &str) {
        self.fail(path, format!("Forbidden: {rule}"));
    }

    fn one_of(&mut self, path: &str, allowed: &[&str]) {
        let value = self.doc.at(path);
        if !allowed.contains(&value.text("")) {
            self.fail(
                path,
                format!(
                    "Unsupported value: {value}: supported values: \"{}\"",
                    allowed.join("\", \"")
                ),
            );
        }
    }

    /// The path of each item of a list.
    fn items(&self, path: &str) -> Vec<String> {
        (0..self.doc.list(path).len())
            .map(|index| format!("{path}[{index}]"))
            .collect()
    }

    /// No two items of a list may agree on a key, where it is set.
    fn unique(&mut self, list: &str, key: &str) {
        let mut seen = crate::model::Labels::default();
        for item in self.items(list) {
            let (path, value) = (format!("{item}.{key}"), self.doc.at(&item).owned(key));
            match seen.get(&value).filter(|_| !value.is_empty()) {
                Some(_) if key == "name" => {
                    self.fail(&path, format!("Duplicate value: {}", self.doc.at(&path)))
                }
                Some(_) => self.invalid(&path, "must be unique"),
                None => {}
            }
            seen.insert(value, String::new());
        }
    }

    fn port_name(&mut self, path: &str) {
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

    fn not_negative(&mut self, path: &str) {
        if self.doc.at(path).as_i64().is_some_and(|number| number < 0) {
            self.invalid(path, "must be greater than or equal to 0");
        }
    }

    fn port(&mut self, path: &str) {
        let port = self.doc.at(path);
        self.port_name(path);
        if !port.is_string() && !(1..=65_535).contains(&port.number("")) {
            self.invalid(path, "must be between 1 and 65535, inclusive");
        }
    }

    fn dns_label(&mut self, path: &str) {
        match self.doc.text(path) {
            "" => self.required(path, ""),
            name if name.len() > 63 => self.invalid(path, "must be no more than 63 characters"),
            name if !is_dns_label(name) => {
                self.invalid(
                    path,
                    &format!("a lowercase RFC 1123 label {NAME_RULE} or '-', {EDGE_RULE}"),
                );
            }
            _ => {}
        }
    }

    fn labels(&mut self, path: &str) {
        for (key, value) in self.doc.labels(path).iter() {
            let wrong = if !is_label_key(key) {
                Some(key)
            } else {
                Some(value).filter(|v| !is_label_value(v))
            };
            if let Some(wrong) = wrong {
                let rule =
                    "a valid label must be at most 63 alphanumeric characters, '-', '_' or '.',";
                self.fail(
                    path,
                    format!(
                        "Invalid value: {}: {rule} {EDGE_RULE}",
                        Value::from(wrong.as_str())
                    ),
                );
            }
        }
    }

    /// A whole number or a percentage. Gives the number, if it is one of these.
    fn amount(&mut self, path: &str, at_most_all: bool) -> Option<i64> {
        self.not_negative(path);
        let Some(text) = self.doc.at(path).as_str() else {
            return self.doc.at(path).as_i64();
        };
        let digits = text
            .strip_suffix('%')
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        let percent = digits.and_then(|digits| digits.parse::<i32>().ok());
        if percent.is_none() {
            let example = "(e.g. '1%',  or '93%', regex used for validation is '[0-9]+%')";
            self.invalid(
                path,
                &format!("a valid percent string must be a numeric string followed by an ending '%' {example}"),
            );
            self.hint(&match text.parse::<u32>() {
                Ok(number) => format!("write `{number}`, without quotes"),
                Err(_) => "write a whole number such as `1`, or a whole percentage such as `25%`"
                    .to_owned(),
            });
        } else if at_most_all && percent > Some(100) {
            self.invalid(path, "must not be greater than 100%");
        }
        percent.map(i64::from)
    }

    fn selector(&mut self, path: &str) {
        self.labels(&format!("{path}.matchLabels"));
        for (index, term) in self
            .doc
            .at(path)
            .list("matchExpressions")
            .iter()
            .enumerate()
        {
            let at = |key: &str| format!("{path}.matchExpressions[{index}].{key}");
            match (term.text("operator"), term.has("values")) {
                ("In" | "NotIn", false) => self.required(
                    &at("values"),
                    ": must be specified when `operator` is 'In' or 'NotIn'",
                ),
                ("Exists" | "DoesNotExist", true) => {
                    self.forbidden(
                        &at("values"),
                        "may not be specified when `operator` is 'Exists' or 'DoesNotExist'",
                    );
                }
                ("In" | "NotIn" | "Exists" | "DoesNotExist", _) => {}
                _ => self.invalid(&at("operator"), "not a valid selector operator"),
            }
        }
    }
}
