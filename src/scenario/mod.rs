//! A scenario is the only state: manifests, behaviour and a script. A run is a pure function of it.

mod format;
mod machine;
mod nodes;
mod run;
mod script;

pub use format::{FORMAT_VERSION, Scenario, TrafficSpec, UserGroup};
pub use machine::{Line, Machine};
pub use nodes::NodeGroup;
pub use run::{Point, Run};
