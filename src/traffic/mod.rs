//! Requests, worked out from a run's facts. Traffic changes nothing in the cluster, so it is not simulated with it.

mod endpoints;
mod flow;
mod front;
mod integrate;
mod relevant;
mod routers;
mod routing;
mod spec;

pub use flow::{Fate, Flow, Stream};
pub use front::{Front, Gate};
pub use relevant::Relevant;
pub use routing::leads_only_to;
pub use spec::{TrafficSpec, UserGroup};
