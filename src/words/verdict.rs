//! What each outcome means.

use crate::insight::Outcome;

pub fn meaning(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Complete => "Every pod is updated and available.",
        Outcome::Manual => "It waits for a person: paused, partitioned or OnDelete.",
        Outcome::Degraded => "It completed, and then lost availability.",
        Outcome::Stuck => "It never completes.",
        Outcome::Invalid => "Kubernetes refuses the manifest.",
    }
}
