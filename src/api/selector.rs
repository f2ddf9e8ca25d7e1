//! Label selectors, from a manifest or from `-l`.

use super::Json;
use crate::model::Labels;
use serde_json::Value;
use std::fmt;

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

impl Operator {
    pub fn named(name: &str) -> Option<Self> {
        let all = [
            Self::In,
            Self::NotIn,
            Self::Exists,
            Self::DoesNotExist,
            Self::Gt,
            Self::Lt,
        ];
        ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]
            .iter()
            .position(|known| *known == name)
            .map(|at| all[at])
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

    pub fn accepts(&self, value: Option<&str>) -> bool {
        let listed = || value.is_some_and(|value| self.values.iter().any(|listed| listed == value));
        let numbers = || {
            Some((
                value?.parse::<i64>().ok()?,
                self.values.first()?.parse::<i64>().ok()?,
            ))
        };
        match self.operator {
            Operator::In => listed(),
            Operator::NotIn => !listed(),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => numbers().is_some_and(|(value, bound)| value > bound),
            Operator::Lt => numbers().is_some_and(|(value, bound)| value < bound),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (key, operator, values) = if let Some((head, list)) = text.split_once('(') {
            let (key, word) = head.trim().split_once(' ')?;
            let operator = [("in", Operator::In), ("notin", Operator::NotIn)]
                .iter()
                .find(|o| o.0 == word.trim())?
                .1;
            (key, operator, list.strip_suffix(')')?.split(',').collect())
        } else if let Some((key, value)) = text.split_once("!=") {
            (key, Operator::NotIn, vec![value])
        } else if let Some((key, value)) = text.split_once("==").or_else(|| text.split_once('=')) {
            (key, Operator::In, vec![value])
        } else if let Some(key) = text.strip_prefix('!') {
            (key, Operator::DoesNotExist, Vec::new())
        } else {
            (text, Operator::Exists, Vec::new())
        };
        let (key, values) = (
            key.trim().to_owned(),
            values
                .iter()
                .map(|v| v.trim().to_owned())
                .collect::<Vec<_>>(),
        );
        (is_label_key(&key) && values.iter().all(|v| is_label_value(v))).then_some(Self {
            key,
            operator,
            values,
        })
    }
}

impl Selector {
    /// From `matchLabels` and `matchExpressions`.
    pub fn read(value: &Value) -> Self {
        let mut selector = Self::from_map(value.at("matchLabels"));
        selector
            .0
            .extend(Self::from_expressions(value.list("matchExpressions")).0);
        selector
    }

    pub fn from_map(map: &Value) -> Self {
        Self(
            map.labels("")
                .iter()
                .map(|(key, value)| Requirement::equals(key, value))
                .collect(),
        )
    }

    pub fn from_expressions(expressions: &[Value]) -> Self {
        let read = |term: &Value| {
            let operator = Operator::named(term.text("operator"))?;
            Some(Requirement {
                key: term.owned("key"),
                operator,
                values: term.texts("values"),
            })
        };
        Self(expressions.iter().filter_map(read).collect())
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let mut in_list = false;
        let terms = text.split(|c| {
            in_list = (in_list || c == '(') && c != ')';
            c == ',' && !in_list
        });
        let read = |term: &str| {
            Requirement::parse(term).ok_or_else(|| {
                format!(
                    "unable to parse requirement \"{term}\": write key=value, key!=value, key, !key or key in (a,b)"
                )
            })
        };
        terms
            .map(str::trim)
            .filter(|term| !term.is_empty())
            .map(read)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0
            .iter()
            .all(|requirement| requirement.accepts(labels.value(&requirement.key)))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let term = |Requirement {
                        key,
                        operator,
                        values,
                    }: &Requirement| match (operator, values.as_slice()) {
            (Operator::In, [value]) => format!("{key}={value}"),
            (Operator::In, _) => format!("{key} in ({})", values.join(",")),
            (Operator::NotIn, _) => format!("{key} notin ({})", values.join(",")),
            (Operator::Exists, _) => key.clone(),
            (Operator::DoesNotExist, _) => format!("!{key}"),
            (Operator::Gt, _) => format!("{key}>{}", values.concat()),
            (Operator::Lt, _) => format!("{key}<{}", values.concat()),
        };
        let mut terms: Vec<String> = self.0.iter().map(term).collect();
        terms.sort_by(String::cmp);
        out.write_str(&if terms.is_empty() {
            "<none>".to_owned()
        } else {
            terms.join(",")
        })
    }
}

pub fn is_label_value(text: &str) -> bool {
    let edge = |c: char| c.is_ascii_alphanumeric();
    let inner = text.len() <= 63 && text.chars().all(|c| edge(c) || "-_.".contains(c));
    text.is_empty() || inner && text.starts_with(edge) && text.ends_with(edge)
}

pub fn is_label_key(text: &str) -> bool {
    let (prefix, name) = text
        .split_once('/')
        .map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

pub fn is_dns_subdomain(text: &str) -> bool {
    let is_part = |part: &str| {
        let characters = part
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
        characters && !part.is_empty() && !part.starts_with('-') && !part.ends_with('-')
    };
    text.len() <= 253 && text.split('.').all(is_part)
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && !text.contains('.') && is_dns_subdomain(text)
}
