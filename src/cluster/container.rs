//! The state of one container in a pod. The kubelet moves it on.

use crate::model::{Behaviour, Millis, SECOND};

/// How long kubectl shows a failure itself, before it shows the back-off.
const FAILURE_SHOWN: Millis = 2 * SECOND;

#[derive(Clone)]
pub struct Container {
    pub behaviour: Behaviour,
    pub phase: Phase,
    pub started: Option<Millis>,
    pub restarts: u32,
    /// The wait that its next exit will cost.
    pub back_off: Millis,
    pub last_exit: Option<Exit>,
    pub startup: Prober,
    pub readiness: Prober,
    /// Runs the startup probe's failure count until that has passed, then the liveness probe's.
    pub liveness: Prober,
    /// A person made its readiness probe fail or pass.
    pub forced_readiness: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Waiting,
    PullFailed {
        since: Millis,
    },
    Running,
    Stopping {
        sigterm: Millis,
        exit: Millis,
        killed: bool,
    },
    BackOff {
        until: Millis,
    },
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    pub started: Millis,
    pub at: Millis,
    pub code: u8,
    pub out_of_memory: bool,
    /// A failing startup or liveness probe caused it.
    pub probed: bool,
}

/// Where one of a container's probes stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prober {
    pub next: Millis,
    /// Results in a row that differ from `passing`.
    pub streak: u32,
    pub passing: bool,
}

impl Container {
    pub fn new(behaviour: Behaviour) -> Self {
        Self {
            behaviour,
            phase: Phase::Waiting,
            started: None,
            restarts: 0,
            back_off: 0,
            last_exit: None,
            startup: Prober::default(),
            readiness: Prober::default(),
            liveness: Prober::default(),
            forced_readiness: None,
        }
    }

    /// One that is stopping still runs.
    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Stopping { .. })
    }

    pub fn is_ready(&self) -> bool {
        self.is_running() && self.startup.passing && self.readiness.passing
    }

    /// The reason that kubectl shows for a container that is not running.
    pub fn trouble(&self, now: Millis) -> Option<&'static str> {
        match (self.phase, self.last_exit) {
            (Phase::PullFailed { since }, _) if now < since + FAILURE_SHOWN => Some("ErrImagePull"),
            (Phase::PullFailed { .. }, _) => Some("ImagePullBackOff"),
            (Phase::BackOff { .. }, Some(exit)) if now >= exit.at + FAILURE_SHOWN => {
                Some("CrashLoopBackOff")
            }
            (Phase::BackOff { .. } | Phase::Done, Some(exit)) => Some(exit.reason()),
            _ => None,
        }
    }
}

impl Exit {
    /// `state.terminated.reason`.
    pub fn reason(self) -> &'static str {
        if self.out_of_memory {
            "OOMKilled"
        } else if self.code == 0 {
            "Completed"
        } else {
            "Error"
        }
    }
}
