//! What a run means: its steps, its figures, what went wrong and what would fix it.
//! All of it is data. `words` makes the sentences.

mod analysis;
mod availability;
pub mod check;
mod diagnosis;
mod failure;
mod finding;
mod fix;
pub mod lesson;
pub mod meaning;
mod pod_state;
mod refusal;
mod release;
mod review;
mod rollout;
pub mod setting;
mod steps;
mod story;
mod summary;
pub mod sweep;
mod track;
pub mod variants;

pub use analysis::{Analysis, COLOURS};
pub use failure::{FailedLine, NoVerdict};
pub use finding::{
    Crash, Evidence, Finding, Lapse, LostPod, PendingPod, Place, Rule, RuleId, Symptom,
};
pub use fix::{Effect, Fix, Quota, TriedFix};
pub use meaning::{DecidingField, StepKind};
pub use pod_state::PodState;
pub use rollout::{Rollout, RolloutOutcome};
pub use steps::{Source, Step};
pub use story::Story;
pub use summary::{Ongoing, Outcome, Summary};
pub use track::{Sample, Track};
