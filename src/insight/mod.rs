//! What a run means: its steps, its figures, what went wrong and what would fix it.
//! All of it is data. `words` makes the sentences.

mod analysis;
pub mod check;
pub mod diagnosis;
pub mod findings;
pub mod lesson;
pub mod meaning;
pub mod mend;
// SHIM: use words::narration
pub mod narration;
mod pod_state;
mod steps;
mod story;
mod summary;
pub mod sweep;
mod track;
pub mod variants;

pub use analysis::{Analysis, COLOURS};
pub use meaning::{DecidingField, StepKind};
pub use pod_state::PodState;
pub use steps::{Source, Step};
pub use story::Story;
pub use summary::{Outcome, Summary};
pub use track::{Sample, Track};
