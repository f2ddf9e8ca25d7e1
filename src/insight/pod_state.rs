//! A pod's condition in one word, as the stage shows it.

use crate::cluster::{Cluster, Phase};
use crate::model::{App, PodId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PodState {
    Pending,
    /// Running, but not ready.
    Starting,
    /// Ready, but not yet for `minReadySeconds`.
    Ready,
    Available,
    Failing,
    Terminating,
}

impl PodState {
    pub const ALL: [Self; 6] = [
        Self::Pending,
        Self::Starting,
        Self::Ready,
        Self::Available,
        Self::Failing,
        Self::Terminating,
    ];

    pub fn of(cluster: &Cluster, id: PodId) -> Self {
        let pod = &cluster[id];
        if pod.deletion().is_some() {
            Self::Terminating
        } else if is_failing(cluster, id) {
            Self::Failing
        } else if pod.available {
            Self::Available
        } else if pod.is_ready() {
            Self::Ready
        } else if pod.has_started() {
            Self::Starting
        } else {
            Self::Pending
        }
    }
}

fn is_failing(cluster: &Cluster, id: PodId) -> bool {
    let pod = &cluster[id];
    let is_backing_off = pod.containers.iter().any(|container| {
        matches!(
            container.phase,
            Phase::PullFailed { .. } | Phase::BackOff { .. }
        )
    });

    is_backing_off
        || pod.misfit.is_some()
        || matches!(pod.app, App::Unreachable | App::Hung)
        || cluster.awaiting_volumes.contains(&id)
}
