//! The `traffic` section of a scenario.

use crate::model::{Millis, lenient};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The requests that enter at each front.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TrafficSpec {
    pub requests_per_second: Option<f64>,
    /// How long routers take to learn of a change.
    pub route_delay_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "lenient::or_default")]
    pub groups: Vec<UserGroup>,
}

/// Users whose requests carry the same headers and cookies.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserGroup {
    #[serde(deserialize_with = "lenient::text")]
    pub name: String,
    /// Of all requests.
    #[serde(deserialize_with = "lenient::or_default")]
    pub percent: f64,
    /// A map, or null.
    #[serde(deserialize_with = "lenient::map")]
    pub headers: Value,
    /// A map, or null.
    #[serde(deserialize_with = "lenient::map")]
    pub cookies: Value,
}

impl TrafficSpec {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Requests a second.
    pub fn rate(&self) -> f64 {
        self.requests_per_second.unwrap_or(100.0)
    }

    /// How long routers take to learn of a change.
    pub fn delay(&self) -> Millis {
        (self.route_delay_seconds.unwrap_or(1.0) * 1e3).round() as Millis
    }

    /// The listed groups, and one for everyone else.
    pub fn all_groups(&self) -> Vec<UserGroup> {
        let listed: f64 = self.groups.iter().map(|group| group.percent).sum();
        let mut groups = self.groups.clone();
        if listed < 100.0 {
            groups.push(UserGroup {
                name: "everyone else".to_owned(),
                percent: 100.0 - listed,
                ..UserGroup::default()
            });
        }
        groups
    }
}
