//! What the cells of a map can show.

use crate::insight::Summary;
use crate::model::SECOND;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Figure {
    #[default]
    Seconds,
    FewestAvailable,
    MostPods,
    FailedRequests,
}

impl Figure {
    pub const ALL: [Self; 4] = [
        Self::Seconds,
        Self::FewestAvailable,
        Self::MostPods,
        Self::FailedRequests,
    ];

    /// Its key in a summary's JSON, and its value for `rollout sweep --show`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Seconds => "seconds",
            Self::FewestAvailable => "fewestAvailable",
            Self::MostPods => "mostPods",
            Self::FailedRequests => "failedRequests",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|figure| figure.name() == name)
    }

    /// Seconds are rounded up, and are 0 for a rollout that never completes.
    pub fn of(self, summary: &Summary) -> u64 {
        match self {
            Self::Seconds => summary.duration.unwrap_or(0).div_ceil(SECOND),
            Self::FewestAvailable => summary.fewest_available.into(),
            Self::MostPods => summary.most_pods.into(),
            Self::FailedRequests => summary.failed_requests,
        }
    }

    pub fn is_more_better(self) -> bool {
        self == Self::FewestAvailable
    }
}
