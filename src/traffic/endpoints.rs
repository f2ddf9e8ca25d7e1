//! A Service's endpoints, counted in pools so that the work does not grow with the number of pods.

use super::{Fate, Stream};
use crate::api::Selector;
use crate::model::{App, Labels, Look, SetId, Standing};

#[derive(Default)]
pub struct Service {
    /// `None` while it does not exist, or has no selector.
    pub selector: Option<Selector>,
    /// `publishNotReadyAddresses`.
    pub publishes_unready: bool,
    pools: Vec<Pool>,
}

/// All about an endpoint that decides what becomes of a request.
#[derive(Clone, Copy, PartialEq)]
pub struct Endpoint {
    workload: Option<SetId>,
    version: Option<SetId>,
    app: App,
    terminating: bool,
}

/// Endpoints that treat a request alike.
struct Pool {
    endpoint: Endpoint,
    error_share: f64,
    pods: u32,
}

impl Service {
    pub fn selects(&self, labels: &Labels) -> bool {
        self.selector
            .as_ref()
            .is_some_and(|selector| selector.matches(labels))
    }

    /// How it lists a pod that it selects, if it does. `routed` is what the routers know, and `app` is the truth.
    pub fn endpoint(&self, routed: Look, app: App) -> Option<Endpoint> {
        let is_listed =
            routed.standing != Standing::Absent && (routed.ready || self.publishes_unready);
        is_listed.then_some(Endpoint {
            workload: routed.workload,
            version: routed.version,
            app,
            terminating: routed.standing == Standing::Terminating && !self.publishes_unready,
        })
    }

    /// The first pod of a pool gives it its share of errors.
    pub fn add(&mut self, endpoint: Endpoint, error_share: impl FnOnce() -> f64) {
        match self.pool(endpoint) {
            Some(pool) => pool.pods += 1,
            None => self.pools.push(Pool {
                endpoint,
                error_share: error_share(),
                pods: 1,
            }),
        }
    }

    pub fn remove(&mut self, endpoint: Endpoint) {
        let pool = self.pool(endpoint);
        debug_assert!(pool.is_some(), "only what was added is removed");
        if let Some(pool) = pool {
            pool.pods -= 1;
        }
    }

    fn pool(&mut self, endpoint: Endpoint) -> Option<&mut Pool> {
        self.pools.iter_mut().find(|pool| pool.endpoint == endpoint)
    }

    pub fn has_endpoints(&self) -> bool {
        self.pools.iter().any(|pool| pool.pods > 0)
    }

    /// Shares `requests` among the endpoints, and adds what becomes of them to `streams`.
    ///
    /// By kube-proxy's rule they go to the ready endpoints, or if there are none, to those that are
    /// terminating but still ready.
    pub fn deliver(&self, requests: Stream, streams: &mut Vec<Stream>) {
        let occupied = self.pools.iter().filter(|pool| pool.pods > 0);
        let all_terminate = occupied.clone().all(|pool| pool.endpoint.terminating);
        let targets = occupied.filter(|pool| all_terminate || !pool.endpoint.terminating);
        let total: u32 = targets.clone().map(|pool| pool.pods).sum();

        for pool in targets {
            let part = |fate, share: f64| Stream {
                workload: pool.endpoint.workload,
                version: pool.endpoint.version,
                fate,
                per_second: requests.per_second * share * f64::from(pool.pods) / f64::from(total),
                ..requests
            };
            if pool.endpoint.app == App::Serving {
                streams.push(part(Fate::Served, 1.0 - pool.error_share));
                streams.push(part(Fate::Error, pool.error_share));
            } else {
                streams.push(part(Fate::Lost(pool.endpoint.app), 1.0));
            }
        }
    }
}
