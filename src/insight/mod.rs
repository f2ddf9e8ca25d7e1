//! What a run means: its steps in words, its figures, what went wrong and what would mend it.

mod analysis;
pub mod check;
pub mod diagnosis;
pub mod findings;
pub mod lesson;
pub mod meaning;
pub mod mend;
pub mod narration;
mod pod_state;
mod steps;
mod summary;
pub mod sweep;
mod track;
pub mod variants;

pub use analysis::{Analysis, COLOURS, Story};
pub use meaning::{DecidingField, StepKind};
pub use pod_state::PodState;
pub use steps::{Source, Step};
pub use summary::{Outcome, Summary};
pub use track::{Sample, Track};
