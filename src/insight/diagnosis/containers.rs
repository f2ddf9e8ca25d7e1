//! Root causes inside a pod, and the settings that would have contained them.

use super::Stall;
use crate::api::{ContainerSpec, Role};
use crate::cluster::{Container, Exit, Phase, Pod};
use crate::insight::{Crash, Evidence, Finding, Fix, Place, Rule};
use crate::model::{Fault, Millis, PodId, SECOND};
use crate::scenario::POD;

/// One container of a pod that holds its workload up.
struct Suspect<'a> {
    stall: &'a Stall<'a>,
    id: PodId,
    pod: &'a Pod,
    state: &'a Container,
    spec: &'a ContainerSpec,
}

impl Stall<'_> {
    /// What is wrong with the first of a pod's containers that is in trouble.
    pub(super) fn container_trouble(&self, id: PodId) -> Option<Finding> {
        let pod = &self.cluster[id];
        let mut containers = pod.containers.iter().zip(&pod.template.spec.containers);
        containers.find_map(|(state, spec)| {
            let suspect = Suspect {
                stall: self,
                id,
                pod,
                state,
                spec,
            };
            suspect.trouble()
        })
    }
}

impl Suspect<'_> {
    fn trouble(&self) -> Option<Finding> {
        if matches!(self.state.phase, Phase::PullFailed { .. }) {
            return Some(self.image_pull());
        }

        match self.failure() {
            Some(exit) if self.was_killed_while_booting(exit) => Some(self.probe_kills_boot()),
            Some(_) if self.spec.role == Role::Init => Some(self.init_fails()),
            Some(exit) => Some(self.crash_loop(exit)),
            None if self.is_failing_readiness() => Some(self.unready()),
            None => None,
        }
    }

    /// Its last exit, if that was a failure that will come again. A crash that a person caused will not.
    fn failure(&self) -> Option<Exit> {
        let exit = self.state.last_exit?;
        let recurs = match self.state.behaviour.fault {
            Fault::Crash | Fault::OutOfMemory | Fault::InitFails => exit.code != 0 || exit.probed,
            Fault::None
            | Fault::Hang
            | Fault::ImagePull
            | Fault::NeverReady
            | Fault::Unready
            | Fault::Flapping
            | Fault::IgnoreSigterm => exit.probed,
        };
        let has_succeeded =
            self.state.phase == Phase::Done && self.pod.template.spec.restarts_containers;
        (recurs && !has_succeeded).then_some(exit)
    }

    /// Only a boot or a hang fails a startup or liveness probe.
    fn was_killed_while_booting(&self, exit: Exit) -> bool {
        let behaviour = self.state.behaviour;
        let is_early = exit.at - exit.started <= behaviour.boot + behaviour.stop;
        exit.probed && (behaviour.fault != Fault::Hang || is_early)
    }

    /// Whether its probe fails in earnest, and is not merely waiting for the boot or for its next tick.
    fn is_failing_readiness(&self) -> bool {
        let state = self.state;
        if state.phase != Phase::Running || self.spec.readiness.is_none() {
            return false;
        }

        match (state.forced_readiness, state.behaviour.fault) {
            (Some(passes), _) => !passes && !state.readiness.passing,
            (None, Fault::NeverReady) => true,
            (None, Fault::Unready | Fault::Flapping) => {
                let never_passes = self.stall.is_final && !state.readiness.passing;
                self.pod.lost_readiness.is_some() || never_passes
            }
            (
                None,
                Fault::None
                | Fault::ImagePull
                | Fault::Crash
                | Fault::OutOfMemory
                | Fault::InitFails
                | Fault::Hang
                | Fault::IgnoreSigterm,
            ) => false,
        }
    }

    fn image_pull(&self) -> Finding {
        let rule = Rule::ImagePull {
            pod: self.id,
            image: self.spec.image.clone(),
        };
        self.stall.finding(rule).at(self.place("image"))
    }

    fn probe_kills_boot(&self) -> Finding {
        let boot = self.state.behaviour.boot;
        let probe = if self.spec.startup.is_some() {
            "startupProbe"
        } else {
            "livenessProbe"
        };
        let fix = Fix::AddStartupProbe {
            container: self.path(),
            boot,
        };

        self.stall
            .finding(Rule::ProbeKillsBoot { pod: self.id, boot })
            .at(self.place(probe))
            .offering([fix])
    }

    fn init_fails(&self) -> Finding {
        let rule = Rule::InitFails {
            pod: self.id,
            container: self.spec.name.clone(),
        };
        self.stall
            .finding(rule)
            .at(self.place("name"))
            .shown_by(self.logs())
    }

    fn crash_loop(&self, exit: Exit) -> Finding {
        let crash = if exit.out_of_memory {
            Crash::OutOfMemory
        } else if exit.probed {
            Crash::Hang
        } else {
            Crash::Exit
        };
        let lasted = exit.at - exit.started;
        let rule = Rule::CrashLoop {
            pod: self.id,
            crash,
            lasted,
            restarts: self.state.restarts,
        };

        self.stall
            .finding(rule)
            .shown_by(self.logs())
            .offering([outwait(lasted)])
    }

    fn unready(&self) -> Finding {
        let pod = self.id;
        let finding = match (self.state.started, self.pod.lost_readiness) {
            (Some(started), Some(lost)) => self
                .stall
                .finding(Rule::TurnsUnready { pod })
                .offering([outwait(self.longest_ready(lost.saturating_sub(started)))]),
            _ => self.stall.finding(Rule::NeverReady { pod }),
        };
        finding.at(self.place("readinessProbe"))
    }

    /// A flapping pod lasts one flap and the probes that it takes to notice, however long ago it started.
    fn longest_ready(&self, since_start: Millis) -> Millis {
        match (self.state.behaviour.fault, self.spec.readiness) {
            (Fault::Flapping, Some(probe)) => {
                let noticing = probe.period * Millis::from(probe.failures);
                since_start.min(self.state.behaviour.after + noticing)
            }
            _ => since_start,
        }
    }

    fn path(&self) -> String {
        format!("{POD}.{}", self.spec.path)
    }

    fn place(&self, key: &str) -> Option<Place> {
        self.stall.place(format!("{}.{key}", self.path()))
    }

    fn logs(&self) -> Evidence {
        Evidence::PreviousLogs {
            pod: self.id,
            container: self.spec.name.clone(),
        }
    }
}

/// Makes the rollout wait for longer than a bad pod lasts: the next multiple of 5 s, so 25 s for a pod that lasts 20 s.
fn outwait(lasts: Millis) -> Fix {
    const LONGEST: Millis = 3000 * SECOND;
    let seconds = (lasts.min(LONGEST) / SECOND) as u32;
    Fix::CatchWithMinReady {
        seconds: (seconds + 1).next_multiple_of(5),
    }
}
