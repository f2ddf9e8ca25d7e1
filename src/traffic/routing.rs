//! Ingresses and HTTPRoutes, read into one small routing table.

use super::UserGroup;
use crate::api::Json;
use crate::api::json::plain;
use serde_json::Value;

const NGINX: &str = "nginx.ingress.kubernetes.io/";

#[derive(Clone)]
pub struct Rule {
    /// Host and path. Only rules for one address compete for a request.
    pub address: String,
    /// The highest wins.
    pub precedence: usize,
    headers: Vec<(String, String)>,
    cookie: Option<(String, String)>,
    /// Services and their shares. What a canary leaves over falls through to the next rule.
    pub backends: Vec<(String, f64)>,
    pub mirrors: Vec<(String, f64)>,
    pub is_canary: bool,
}

impl Rule {
    pub fn matches(&self, group: &UserGroup) -> bool {
        let has_header = |(name, value): &(String, String)| {
            group
                .headers
                .labels("")
                .iter()
                .any(|(n, v)| n.eq_ignore_ascii_case(name) && v == value)
        };
        self.headers.iter().all(has_header)
            && self
                .cookie
                .as_ref()
                .is_none_or(|(name, value)| plain(&group.cookies[name]) == *value)
    }

    pub fn services(&self) -> impl Iterator<Item = &String> {
        self.backends
            .iter()
            .chain(&self.mirrors)
            .map(|(name, _)| name)
    }
}

/// Whether a route has a rule for these Services, and no rival rule for that address that leads elsewhere.
pub fn leads_only_to(doc: &Value, services: &[&str]) -> bool {
    let (all, is_listed) = (rules(doc), |name: &String| {
        services.contains(&name.as_str())
    });
    let first = all.iter().find(|rule| rule.services().any(is_listed));
    first.is_some_and(|first| {
        !first.is_canary
            && all
                .iter()
                .filter(|rule| rule.address == first.address)
                .flat_map(Rule::services)
                .all(is_listed)
    })
}

pub fn rules(doc: &Value) -> Vec<Rule> {
    match doc.text("kind") {
        "Ingress" => ingress(doc),
        "HTTPRoute" => http_route(doc),
        _ => Vec::new(),
    }
}

/// Among a canary's rules the header comes first, then the cookie, then the weight.
fn ingress(doc: &Value) -> Vec<Rule> {
    let annotation = |key: &str| doc.at("metadata.annotations")[format!("{NGINX}{key}")].as_str();
    let number = |key: &str| {
        annotation(key)
            .and_then(|text| text.parse::<u32>().ok())
            .map(f64::from)
    };
    let shadow = annotation("mirror-target")
        .and_then(|url| url.split("://").nth(1)?.split(['.', ':', '/', '$']).next());
    let paths = doc.list("spec.rules").iter().flat_map(|rule| {
        rule.list("http.paths")
            .iter()
            .map(|path| (rule.owned("host") + path.text("path"), path.at("backend")))
    });
    let mut all = Vec::new();
    for (address, backend) in paths.chain(
        doc.at("spec")
            .get("defaultBackend")
            .map(|backend| (String::new(), backend)),
    ) {
        let to = |share: f64| vec![(backend.owned("service.name"), share)];
        let is_canary = annotation("canary") == Some("true");
        let mirrors = shadow
            .filter(|_| !is_canary)
            .map(|name| (name.to_owned(), 1.0))
            .into_iter()
            .collect();
        let base = Rule {
            address,
            precedence: 0,
            headers: Vec::new(),
            cookie: None,
            backends: to(1.0),
            mirrors,
            is_canary,
        };
        if !is_canary {
            all.push(base);
            continue;
        }
        let switches = [("always", 1.0), ("never", 0.0)];
        let header_values = annotation("canary-by-header-value")
            .map_or(switches.to_vec(), |value| vec![(value, 1.0)]);
        for (name, (value, share)) in annotation("canary-by-header")
            .into_iter()
            .cycle()
            .zip(header_values)
        {
            all.push(Rule {
                precedence: 3,
                headers: vec![(name.to_owned(), value.to_owned())],
                backends: to(share),
                ..base.clone()
            });
        }
        for (name, (value, share)) in annotation("canary-by-cookie")
            .into_iter()
            .cycle()
            .zip(switches)
        {
            all.push(Rule {
                precedence: 2,
                cookie: Some((name.to_owned(), value.to_owned())),
                backends: to(share),
                ..base.clone()
            });
        }
        let share = number("canary-weight").unwrap_or(0.0)
            / number("canary-weight-total").unwrap_or(100.0).max(100.0);
        all.push(Rule {
            precedence: 1,
            backends: to(share.min(1.0)),
            ..base
        });
    }
    all
}

/// The match with the most headers wins, and a backend's weight is 1 unless it is given.
fn http_route(doc: &Value) -> Vec<Rule> {
    let mut all = Vec::new();
    for rule in doc.list("spec.rules") {
        let weight = |backend: &Value| backend["weight"].as_u64().unwrap_or(1) as f64;
        let total = rule
            .list("backendRefs")
            .iter()
            .map(weight)
            .sum::<f64>()
            .max(1.0);
        let backends: Vec<_> = rule
            .list("backendRefs")
            .iter()
            .map(|backend| (backend.owned("name"), weight(backend) / total))
            .collect();
        let mirror = |filter: &Value| {
            let mirror = filter.get("requestMirror")?;
            let part = mirror["percent"]
                .as_f64()
                .or(mirror.at("fraction.numerator").as_f64())
                .unwrap_or(100.0);
            Some((
                mirror.owned("backendRef.name"),
                (part
                    / mirror
                        .at("fraction.denominator")
                        .as_f64()
                        .unwrap_or(100.0)
                        .max(1.0))
                .clamp(0.0, 1.0),
            ))
        };
        let mirrors: Vec<_> = rule.list("filters").iter().filter_map(mirror).collect();
        for matched in if rule.list("matches").is_empty() {
            &[Value::Null]
        } else {
            rule.list("matches")
        } {
            let headers: Vec<_> = matched
                .list("headers")
                .iter()
                .map(|header| (header.owned("name"), plain(&header["value"])))
                .collect();
            let address =
                doc.owned("spec.hostnames[0]") + matched.at("path.value").as_str().unwrap_or("/");
            all.push(Rule {
                address,
                precedence: headers.len(),
                headers,
                cookie: None,
                backends: backends.clone(),
                mirrors: mirrors.clone(),
                is_canary: false,
            });
        }
    }
    all
}
