//! Requests, worked out from a run's facts. Traffic changes nothing in the cluster, so it is not simulated with it.

mod front;
mod integrate;
mod relevant;
mod routing;

pub use front::{Front, Gate};
pub use relevant::Relevant;
pub use routing::leads_only_to;

use crate::model::{App, Millis, SetId, lenient};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TrafficSpec {
    pub requests_per_second: Option<f64>,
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
    #[serde(deserialize_with = "lenient::or_default")]
    pub percent: f64,
    #[serde(deserialize_with = "lenient::map")]
    pub headers: Value,
    #[serde(deserialize_with = "lenient::map")]
    pub cookies: Value,
}

impl TrafficSpec {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn rate(&self) -> f64 {
        self.requests_per_second.unwrap_or(100.0)
    }

    pub fn delay(&self) -> Millis {
        (self.route_delay_seconds.unwrap_or(1.0) * 1e3).round() as Millis
    }

    /// The listed groups, and one for everyone else.
    pub fn all_groups(&self) -> Vec<UserGroup> {
        let percent = 100.0 - self.groups.iter().map(|group| group.percent).sum::<f64>();
        let others = UserGroup {
            name: "everyone else".to_owned(),
            percent,
            ..UserGroup::default()
        };
        self.groups
            .iter()
            .cloned()
            .chain((percent > 0.0).then_some(others))
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Served,
    /// The app answered with an error.
    Error,
    /// The pod was in this state, and could not answer.
    Lost(App),
    NoEndpoint,
}

/// A steady stream of requests with one end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stream {
    pub workload: Option<SetId>,
    pub version: Option<SetId>,
    pub fate: Fate,
    pub per_second: f64,
    /// Which of `all_groups` sends it.
    pub group: u8,
    /// A copy for a shadow, whose answers nobody sees.
    pub mirrored: bool,
}

/// All the traffic that enters at one front.
pub struct Flow {
    pub front: Front,
    /// Each list holds from its time until the next.
    pub spans: Vec<(Millis, Vec<Stream>)>,
    pub end: Millis,
}

impl Stream {
    pub fn fails_users(&self) -> bool {
        self.fate != Fate::Served && !self.mirrored
    }

    pub fn serves_users(&self) -> bool {
        self.fate == Fate::Served && !self.mirrored
    }
}

impl Flow {
    pub fn at(&self, time: Millis) -> &[Stream] {
        self.spans[..self.spans.partition_point(|(from, _)| *from <= time)]
            .last()
            .map_or(&[], |(_, streams)| streams)
    }

    /// Each version's requests a second at a time, with whether they are a shadow's copies.
    pub fn split(&self, time: Millis) -> BTreeMap<(bool, SetId), f64> {
        let mut rates = BTreeMap::default();
        for stream in self.at(time) {
            stream.version.iter().for_each(|version| {
                *rates.entry((stream.mirrored, *version)).or_default() += stream.per_second
            });
        }
        rates
    }

    /// The integral of `rate` between two times.
    pub fn sum(&self, from: Millis, to: Millis, rate: &dyn Fn(&[Stream]) -> f64) -> f64 {
        let ends = self
            .spans
            .iter()
            .skip(1)
            .map(|(at, _)| *at)
            .chain([self.end]);
        let spans = self
            .spans
            .iter()
            .zip(ends)
            .take_while(|((start, _), _)| *start < to);
        spans
            .map(|((start, streams), end)| {
                end.min(to).saturating_sub(from.max(*start)) as f64 / 1e3 * rate(streams)
            })
            .sum()
    }

    pub fn requests(&self, from: Millis, to: Millis, counts: &dyn Fn(&Stream) -> bool) -> u64 {
        self.sum(from, to, &|streams| {
            streams
                .iter()
                .filter(|stream| counts(stream))
                .map(|stream| stream.per_second)
                .sum()
        })
        .round() as u64
    }

    pub fn time_when(&self, holds: &dyn Fn(&[Stream]) -> bool) -> Millis {
        (self.sum(0, self.end, &|streams| u8::from(holds(streams)).into()) * 1e3).round() as Millis
    }
}
