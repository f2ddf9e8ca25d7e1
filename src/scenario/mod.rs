//! A scenario is the only state: manifests, behaviour and a script. A run is a pure function of it.

mod edit;
mod focus;
mod format;
pub mod import;
mod link;
mod machine;
mod migrate;
mod nodes;
mod read;

mod run;
mod script;
pub mod secrets;
mod share;
mod shell_export;

pub use edit::{APP, Edit, Knob, POD, retagged};
pub use focus::Focus;
pub use format::{FORMAT_VERSION, Scenario};
pub use link::Link;
pub use machine::{Line, Machine};
pub use nodes::NodeGroup;

pub use run::{Point, Run};
