//! Plain data that every layer shares: time, ids, container behaviour and the facts that a run records.

pub mod behaviour;
mod cause;
pub mod fact;
pub mod ids;
mod labels;
pub mod lenient;
pub mod limits;
pub mod order;
pub mod random;
pub mod reason;
pub mod text;
pub mod time;

pub use behaviour::{Behaviour, BehaviourSpec, Fault};
pub use cause::{Excess, Intent, Misfit, PodRefusal, RefusalCause, Unfit, UnfitNodes, Unstated};
pub use fact::{App, Budget, Change, Entry, Fact, Look, NodeEvent, PodEvent, Standing};
pub use ids::{NodeId, ObjectId, PodId, SetId};
pub use labels::Labels;
pub use reason::{Rank, Removal, Resize, Wait};
pub use time::{Millis, SECOND};
