//! Label selectors, from a manifest or from `-l`.

use super::Json;
use crate::model::Labels;
use crate::model::order;
use serde_json::Value;
use std::cmp::Ordering;
use std::fmt;

/// Matches labels that meet all its requirements, so an empty one matches any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector(pub Vec<Requirement>);

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub key: String,
    pub operator: Operator,
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

/// A term of a selector that can't be read.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectorError {
    pub term: String,
    pub cause: SelectorCause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelectorCause {
    /// It has a bracket, and is not `key in (…)` or `key notin (…)`.
    MalformedList,
    InvalidKey,
    InvalidValue,
}

impl Operator {
    /// From a manifest's `operator` field.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "In" => Some(Self::In),
            "NotIn" => Some(Self::NotIn),
            "Exists" => Some(Self::Exists),
            "DoesNotExist" => Some(Self::DoesNotExist),
            "Gt" => Some(Self::Gt),
            "Lt" => Some(Self::Lt),
            _ => None,
        }
    }
}

impl Requirement {
    pub fn equals(key: &str, value: &str) -> Self {
        Self {
            key: key.to_owned(),
            operator: Operator::In,
            values: vec![value.to_owned()],
        }
    }

    /// `value` is that of the label, if the object has it.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        let is_listed =
            || value.is_some_and(|value| self.values.iter().any(|listed| listed == value));
        let order = || {
            let number: i64 = value?.parse().ok()?;
            let bound: i64 = self.values.first()?.parse().ok()?;
            Some(number.cmp(&bound))
        };

        match self.operator {
            Operator::In => is_listed(),
            Operator::NotIn => !is_listed(),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => order() == Some(Ordering::Greater),
            Operator::Lt => order() == Some(Ordering::Less),
        }
    }

    fn parse(term: &str) -> Result<Self, SelectorCause> {
        if let Some((head, list)) = term.split_once('(') {
            let (key, operator) = match head.trim().split_once(' ') {
                Some((key, word)) if word.trim() == "in" => (key, Operator::In),
                Some((key, word)) if word.trim() == "notin" => (key, Operator::NotIn),
                _ => return Err(SelectorCause::MalformedList),
            };
            let list = list.strip_suffix(')').ok_or(SelectorCause::MalformedList)?;
            Self::checked(key, operator, list.split(','))
        } else if let Some((key, value)) = term.split_once("!=") {
            Self::checked(key, Operator::NotIn, [value])
        } else if let Some((key, value)) = term.split_once("==").or_else(|| term.split_once('=')) {
            Self::checked(key, Operator::In, [value])
        } else if let Some(key) = term.strip_prefix('!') {
            Self::checked(key, Operator::DoesNotExist, [])
        } else {
            Self::checked(term, Operator::Exists, [])
        }
    }

    fn checked<'a>(
        key: &str,
        operator: Operator,
        values: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, SelectorCause> {
        let key = key.trim().to_owned();
        let values: Vec<String> = values
            .into_iter()
            .map(|value| value.trim().to_owned())
            .collect();

        if !is_label_key(&key) {
            Err(SelectorCause::InvalidKey)
        } else if !values.iter().all(|value| is_label_value(value)) {
            Err(SelectorCause::InvalidValue)
        } else {
            Ok(Self {
                key,
                operator,
                values,
            })
        }
    }
}

impl Selector {
    /// From `matchLabels` and `matchExpressions`.
    pub fn read(value: &Value) -> Self {
        let Self(mut requirements) = Self::from_map(value.at("matchLabels"));
        requirements.extend(Self::from_expressions(value.list("matchExpressions")).0);
        Self(requirements)
    }

    /// From plain labels, as a Service has them.
    pub fn from_map(map: &Value) -> Self {
        let labels = map.labels("");
        let requirements = labels
            .iter()
            .map(|(key, value)| Requirement::equals(key, value));
        Self(requirements.collect())
    }

    /// Leaves out those with an unknown operator, which validation refuses.
    pub fn from_expressions(expressions: &[Value]) -> Self {
        let read = |expression: &Value| {
            Some(Requirement {
                key: expression.owned("key"),
                operator: Operator::named(expression.text("operator"))?,
                values: expression.texts("values"),
            })
        };
        Self(expressions.iter().filter_map(read).collect())
    }

    /// From `app=web,tier in (a,b)`.
    pub fn parse(text: &str) -> Result<Self, SelectorError> {
        let mut is_in_list = false;
        let terms = text.split(|character| {
            match character {
                '(' => is_in_list = true,
                ')' => is_in_list = false,
                _ => {}
            }
            character == ',' && !is_in_list
        });

        let mut requirements = Vec::new();
        for term in terms.map(str::trim).filter(|term| !term.is_empty()) {
            let requirement = Requirement::parse(term).map_err(|cause| SelectorError {
                term: term.to_owned(),
                cause,
            })?;
            requirements.push(requirement);
        }
        Ok(Self(requirements))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0
            .iter()
            .all(|requirement| requirement.accepts(labels.value(&requirement.key)))
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let key = &self.key;
        let values = self.values.join(",");
        match self.operator {
            Operator::In if self.values.len() == 1 => write!(out, "{key}={values}"),
            Operator::In => write!(out, "{key} in ({values})"),
            Operator::NotIn => write!(out, "{key} notin ({values})"),
            Operator::Exists => write!(out, "{key}"),
            Operator::DoesNotExist => write!(out, "!{key}"),
            Operator::Gt => write!(out, "{key}>{values}"),
            Operator::Lt => write!(out, "{key}<{values}"),
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            return out.write_str("<none>");
        }
        let mut terms: Vec<String> = self.0.iter().map(Requirement::to_string).collect();
        order::sort_by(&mut terms, Ord::cmp);
        out.write_str(&terms.join(","))
    }
}

impl fmt::Display for SelectorError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "unable to parse requirement \"{}\": \
             write key=value, key!=value, key, !key or key in (a,b)",
            self.term
        )
    }
}

/// Empty, or up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end.
pub fn is_label_value(text: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    let is_allowed = |c: char| is_alphanumeric(c) || "-_.".contains(c);
    let has_plain_ends = text.starts_with(is_alphanumeric) && text.ends_with(is_alphanumeric);
    text.is_empty() || (text.len() <= 63 && has_plain_ends && text.chars().all(is_allowed))
}

/// A name, with an optional `example.com/` before it.
pub fn is_label_key(text: &str) -> bool {
    let (prefix, name) = text
        .split_once('/')
        .map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

/// RFC 1123, in lower case: what most objects' names must be.
pub fn is_dns_subdomain(text: &str) -> bool {
    let is_part = |part: &str| {
        let has_allowed_characters = part
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
        has_allowed_characters && !part.is_empty() && !part.starts_with('-') && !part.ends_with('-')
    };
    text.len() <= 253 && text.split('.').all(is_part)
}

/// One part of a subdomain.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && !text.contains('.') && is_dns_subdomain(text)
}
