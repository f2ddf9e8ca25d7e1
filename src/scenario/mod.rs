//! A scenario is the only state: manifests, behaviour and a script. A run is a pure function of it.

pub mod catalogue;
mod checkpoints;
mod edit;
mod error;
mod focus;
mod format;
mod image;
pub mod import;
mod link;
mod machine;
mod migrate;
mod node_group;
mod nodes;
mod pod_words;
mod problem;
mod read;
mod reader;
mod run;
mod script;
pub mod secrets;
mod setting;
mod share;
mod shell_export;

pub use catalogue::NamedEdit;
pub use edit::Edit;
pub use error::{ContentError, Cut, EditError, Expected, LinkError, Mistake, ScenarioError};
pub use focus::{APP, Focus, POD};
pub use format::{FORMAT_VERSION, Scenario};
pub use image::retagged;
pub use link::Link;
pub use machine::{Line, Machine};
pub use node_group::NodeGroup;
pub use nodes::{NodeSpec, Nodes};
pub use problem::{FileProblem, Hint};
pub use run::{Point, Run, SetupLine};
pub use setting::{Knob, Setting};
