//! Replays a run's facts twice over: as they happen to the pods, and as the routers learn of them after the delay.

use super::relevant::Excerpt;
use super::routers::Routers;
use super::{Fate, Flow, Front, Stream, TrafficSpec};
use crate::cluster::Cluster;
use crate::model::Millis;

impl Flow {
    /// Counts from `origin`, or from when the front first has or misses an endpoint, until `end`.
    pub fn integrate(
        cluster: &Cluster,
        excerpt: &Excerpt,
        front: Front,
        spec: &TrafficSpec,
        origin: Millis,
        end: Millis,
    ) -> Self {
        let groups = spec.all_groups();
        let delay = spec.delay();
        let mut routers = Routers::new(cluster, &front, &excerpt.pods);
        let mut to_happen = excerpt.facts.iter().peekable();
        let mut to_learn = excerpt.facts.iter().peekable();
        let mut spans: Vec<(Millis, Vec<Stream>)> = Vec::new();

        let mut now = origin;
        while now <= end {
            while let Some(fact) = to_happen.next_if(|fact| fact.entry.at <= now) {
                routers.happen(fact);
            }
            while let Some(fact) = to_learn.next_if(|fact| fact.entry.at + delay <= now) {
                routers.learn(fact);
            }

            let opens_astray = spans.is_empty() && routers.misses_ready_pods();
            if routers.take_changed() || opens_astray {
                let streams = routers.streams(&groups, spec.rate());
                let opens_a_span = match spans.last() {
                    Some((_, previous)) => *previous != streams,
                    None => {
                        opens_astray || streams.iter().any(|stream| stream.fate != Fate::NoEndpoint)
                    }
                };
                if opens_a_span {
                    spans.push((now, streams));
                }
            }

            let next_happens = to_happen.peek().map_or(Millis::MAX, |fact| fact.entry.at);
            let next_learnt = to_learn
                .peek()
                .map_or(Millis::MAX, |fact| fact.entry.at + delay);
            now = next_happens.min(next_learnt);
        }

        Self { front, spans, end }
    }
}
