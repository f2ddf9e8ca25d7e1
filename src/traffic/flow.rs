//! Requests over time, as rates that hold from one change to the next.

use super::Front;
use crate::model::{App, Millis, SetId};
use std::collections::BTreeMap;

/// What becomes of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Served,
    /// The app answered with an error.
    Error,
    /// The pod was in this state, and could not answer.
    Lost(App),
    /// There was no pod to send it to.
    NoEndpoint,
}

/// A steady stream of requests with one end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stream {
    /// The one that got the requests, or that they were meant for.
    pub workload: Option<SetId>,
    /// `None` if they reached no pod, or a bare one.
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
    /// When the last span ends.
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
    /// The streams at a time. There are none before the first span.
    pub fn at(&self, time: Millis) -> &[Stream] {
        let begun = self.spans.partition_point(|(start, _)| *start <= time);
        self.spans[..begun]
            .last()
            .map_or(&[], |(_, streams)| streams)
    }

    /// Each version's requests a second at a time, by whether they are a shadow's copies and then by version.
    pub fn split(&self, time: Millis) -> BTreeMap<(bool, SetId), f64> {
        let mut rates = BTreeMap::new();
        for stream in self.at(time) {
            if let Some(version) = stream.version {
                *rates.entry((stream.mirrored, version)).or_default() += stream.per_second;
            }
        }
        rates
    }

    /// The integral of `rate`, which is per second, between two times.
    pub fn sum(&self, from: Millis, to: Millis, rate: &dyn Fn(&[Stream]) -> f64) -> f64 {
        let mut total = 0.0;
        for (index, (start, streams)) in self.spans.iter().enumerate() {
            if *start >= to {
                break;
            }
            let end = self
                .spans
                .get(index + 1)
                .map_or(self.end, |(next, _)| *next);
            let overlap = end.min(to).saturating_sub(from.max(*start));
            total += overlap as f64 / 1e3 * rate(streams);
        }
        total
    }

    /// How many requests there are between two times, in the streams that count.
    pub fn requests(&self, from: Millis, to: Millis, counts: &dyn Fn(&Stream) -> bool) -> u64 {
        let rate = |streams: &[Stream]| {
            let counted = streams.iter().filter(|stream| counts(stream));
            counted.map(|stream| stream.per_second).sum()
        };
        self.sum(from, to, &rate).round() as u64
    }

    /// For how long in all something holds of the streams.
    pub fn time_when(&self, holds: &dyn Fn(&[Stream]) -> bool) -> Millis {
        let seconds = self.sum(0, self.end, &|streams| f64::from(holds(streams)));
        (seconds * 1e3).round() as Millis
    }
}
