//! Ingresses and HTTPRoutes, read into one small routing table.

use super::UserGroup;
use crate::api::Json;
use crate::api::json::plain;
use serde_json::Value;

const NGINX: &str = "nginx.ingress.kubernetes.io/";

/// Among a canary's rules the header comes first, then the cookie, then the weight.
const BY_HEADER: usize = 3;
const BY_COOKIE: usize = 2;
const BY_WEIGHT: usize = 1;

/// Where the requests go that come to one address with certain headers or a cookie.
#[derive(Clone, Default)]
pub struct Rule {
    /// Host and path. Only rules for one address compete for a request.
    pub address: String,
    /// The highest wins.
    pub precedence: usize,
    headers: Vec<NameValue>,
    cookie: Option<NameValue>,
    pub backends: Vec<Backend>,
    /// These get copies, and their answers are dropped.
    pub mirrors: Vec<Backend>,
    /// What a canary leaves over falls through to the main rule.
    pub is_canary: bool,
}

#[derive(Clone)]
pub struct Backend {
    pub service: String,
    /// Of the rule's requests, from 0 to 1.
    pub share: f64,
}

#[derive(Clone)]
struct NameValue {
    name: String,
    value: String,
}

impl NameValue {
    fn new(name: &str, value: &str) -> Self {
        Self {
            name: name.to_owned(),
            value: value.to_owned(),
        }
    }
}

impl Rule {
    pub fn matches(&self, group: &UserGroup) -> bool {
        let has_header = |wanted: &NameValue| {
            let mut headers = group.headers.as_object().into_iter().flatten();
            headers.any(|(name, value)| {
                name.eq_ignore_ascii_case(&wanted.name) && plain(value) == wanted.value
            })
        };
        let has_cookie = |wanted: &NameValue| plain(&group.cookies[&wanted.name]) == wanted.value;
        self.headers.iter().all(has_header) && self.cookie.as_ref().is_none_or(has_cookie)
    }

    /// The names of its backends and mirrors.
    pub fn services(&self) -> impl Iterator<Item = &str> {
        let backends = self.backends.iter().chain(&self.mirrors);
        backends.map(|backend| backend.service.as_str())
    }
}

/// Whether a route has a rule for these Services, and no rival rule for that address that leads elsewhere.
pub fn leads_only_to(doc: &Value, services: &[&str]) -> bool {
    let rules = rules(doc);
    let is_listed = |name: &str| services.contains(&name);
    let Some(first) = rules.iter().find(|rule| rule.services().any(is_listed)) else {
        return false;
    };

    let rivals = rules.iter().filter(|rule| rule.address == first.address);
    !first.is_canary && rivals.flat_map(Rule::services).all(is_listed)
}

/// None, unless the document is a route.
pub fn rules(doc: &Value) -> Vec<Rule> {
    match doc.text("kind") {
        "Ingress" => Ingress(doc).rules(),
        "HTTPRoute" => http_route_rules(doc),
        _ => Vec::new(),
    }
}

/// An Ingress as ingress-nginx reads it.
struct Ingress<'a>(&'a Value);

impl Ingress<'_> {
    fn annotation(&self, key: &str) -> Option<&str> {
        self.0.at("metadata.annotations")[format!("{NGINX}{key}")].as_str()
    }

    fn number(&self, key: &str) -> Option<f64> {
        let number: u32 = self.annotation(key)?.parse().ok()?;
        Some(number.into())
    }

    fn rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for host in self.0.list("spec.rules") {
            for path in host.list("http.paths") {
                let address = host.owned("host") + path.text("path");
                rules.extend(self.rules_for(&address, path.text("backend.service.name")));
            }
        }
        if let Some(backend) = self.0.at("spec").get("defaultBackend") {
            rules.extend(self.rules_for("", backend.text("service.name")));
        }
        rules
    }

    fn rules_for(&self, address: &str, service: &str) -> Vec<Rule> {
        let is_canary = self.annotation("canary") == Some("true");
        let rule = |precedence, share| Rule {
            address: address.to_owned(),
            precedence,
            backends: vec![Backend {
                service: service.to_owned(),
                share,
            }],
            is_canary,
            ..Rule::default()
        };
        if !is_canary {
            return vec![Rule {
                mirrors: self.mirror().into_iter().collect(),
                ..rule(0, 1.0)
            }];
        }

        let always_or_never = [("always", 1.0), ("never", 0.0)];
        let mut rules = Vec::new();
        if let Some(name) = self.annotation("canary-by-header") {
            let values = match self.annotation("canary-by-header-value") {
                Some(value) => vec![(value, 1.0)],
                None => always_or_never.to_vec(),
            };
            for (value, share) in values {
                let headers = vec![NameValue::new(name, value)];
                rules.push(Rule {
                    headers,
                    ..rule(BY_HEADER, share)
                });
            }
        }
        if let Some(name) = self.annotation("canary-by-cookie") {
            for (value, share) in always_or_never {
                let cookie = Some(NameValue::new(name, value));
                rules.push(Rule {
                    cookie,
                    ..rule(BY_COOKIE, share)
                });
            }
        }
        rules.push(rule(BY_WEIGHT, self.canary_share()));
        rules
    }

    fn canary_share(&self) -> f64 {
        let weight = self.number("canary-weight").unwrap_or(0.0);
        let total = self.number("canary-weight-total").unwrap_or(100.0);
        (weight / total.max(100.0)).min(1.0)
    }

    /// The Service is the first word of the target's host, as in `http://shadow.default.svc$request_uri`.
    fn mirror(&self) -> Option<Backend> {
        let (_, location) = self.annotation("mirror-target")?.split_once("://")?;
        let service = location.split(['.', ':', '/', '$']).next()?;
        Some(Backend {
            service: service.to_owned(),
            share: 1.0,
        })
    }
}

/// A rule for each match. The one with the most headers wins.
fn http_route_rules(doc: &Value) -> Vec<Rule> {
    let read_header = |header: &Value| NameValue {
        name: header.owned("name"),
        value: plain(&header["value"]),
    };

    let mut rules = Vec::new();
    for rule in doc.list("spec.rules") {
        let backends = weighted_backends(rule.list("backendRefs"));
        let mirrors: Vec<Backend> = rule.list("filters").iter().filter_map(mirror).collect();
        let matches = match rule.list("matches") {
            [] => &[Value::Null],
            written => written,
        };

        for matched in matches {
            let path = matched.at("path.value").as_str().unwrap_or("/");
            let headers = matched.list("headers");
            rules.push(Rule {
                address: doc.owned("spec.hostnames[0]") + path,
                precedence: headers.len(),
                headers: headers.iter().map(read_header).collect(),
                backends: backends.clone(),
                mirrors: mirrors.clone(),
                ..Rule::default()
            });
        }
    }
    rules
}

/// A backend's weight is 1 unless it is given.
fn weighted_backends(references: &[Value]) -> Vec<Backend> {
    let weight = |reference: &Value| reference["weight"].as_u64().unwrap_or(1) as f64;
    let total = references.iter().map(weight).sum::<f64>().max(1.0);
    let backend = |reference: &Value| Backend {
        service: reference.owned("name"),
        share: weight(reference) / total,
    };
    references.iter().map(backend).collect()
}

fn mirror(filter: &Value) -> Option<Backend> {
    let mirror = filter.get("requestMirror")?;
    let number = |path| mirror.at(path).as_f64();
    let numerator = number("percent")
        .or(number("fraction.numerator"))
        .unwrap_or(100.0);
    let denominator = number("fraction.denominator").unwrap_or(100.0).max(1.0);
    Some(Backend {
        service: mirror.owned("backendRef.name"),
        share: (numerator / denominator).clamp(0.0, 1.0),
    })
}
