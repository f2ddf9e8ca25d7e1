//! The life of one container: pull, start, probes, exit and back-off.

use super::probe::{self, NEVER};
use super::{back_off, health};
use crate::api::pod_spec::Hook;
use crate::api::{ContainerSpec, PodSpec, Probe, Role};
use crate::cluster::{Container, Exit, Phase, Pod};
use crate::model::{Fault, Millis, PodEvent};

/// How many flaps of readiness are worked out in one go.
const FLAPS_AHEAD: u64 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum ExitCause {
    Completed,
    Error,
    OutOfMemory,
    /// A probe failed, and the container obeyed SIGTERM.
    ProbeStop,
    /// A probe failed, and the container outlasted the grace period.
    ProbeKill,
}

impl ExitCause {
    fn code(self) -> u8 {
        match self {
            Self::Completed | Self::ProbeStop => 0,
            Self::Error => 1,
            // 128 plus the number of SIGKILL.
            Self::OutOfMemory | Self::ProbeKill => 137,
        }
    }
}

/// One container at one instant, with all that it takes to move it on.
pub struct Life<'a> {
    state: &'a mut Container,
    spec: &'a ContainerSpec,
    pod_spec: &'a PodSpec,
    index: u8,
    now: Millis,
    events: &'a mut Vec<PodEvent>,
}

impl<'a> Life<'a> {
    /// What happens to the pod's `index`-th container is added to `events`.
    pub fn of(pod: &'a mut Pod, index: usize, now: Millis, events: &'a mut Vec<PodEvent>) -> Self {
        let pod_spec = &pod.template.spec;
        Self {
            state: &mut pod.containers[index],
            spec: &pod_spec.containers[index],
            pod_spec,
            index: index as u8,
            now,
            events,
        }
    }

    /// Makes the transitions that are due. `pulled` is when its image arrives, once nothing else holds it back.
    pub fn advance(&mut self, pulled: Option<Millis>) {
        match self.state.phase {
            Phase::Waiting if pulled.is_some_and(|at| at <= self.now) => self.finish_pull(),
            Phase::BackOff { until } if until <= self.now => {
                self.state.restarts += 1;
                self.start();
            }
            _ => {}
        }

        if self.state.phase == Phase::Running {
            match health::own_exit(self.state, self.spec.role) {
                Some(exit) if exit.at <= self.now => self.exit(exit.cause),
                _ => {
                    self.probe_startup();
                    self.probe_liveness();
                    self.probe_readiness();
                }
            }
        }

        if let Phase::Stopping { exit, killed, .. } = self.state.phase
            && exit <= self.now
        {
            self.exit(if killed {
                ExitCause::ProbeKill
            } else {
                ExitCause::ProbeStop
            });
        }
    }

    fn finish_pull(&mut self) {
        if self.state.behaviour.fault == Fault::ImagePull {
            self.state.phase = Phase::PullFailed { since: self.now };
            self.events.push(PodEvent::PullFailed {
                container: self.index,
            });
        } else {
            self.start();
        }
    }

    fn start(&mut self) {
        let now = self.now;
        self.state.phase = Phase::Running;
        self.state.started = Some(now);
        self.events.push(PodEvent::Started {
            container: self.index,
            restarts: self.state.restarts,
        });

        let startup = self.spec.startup;
        let earliest = now + startup.map_or(0, |probe| probe.delay);
        self.state.startup = probe::start_failing(startup, now, earliest);
        self.state.liveness = probe::start_passing(startup, now, earliest);
        self.state.readiness = probe::start_failing(None, now, now);
        if startup.is_none() {
            self.finish_startup();
        }
    }

    /// Readiness is tried at once and ticks from now; liveness keeps the ticks that began with the container.
    fn finish_startup(&mut self) {
        let now = self.now;
        let started = self.state.started.unwrap_or(0);
        let earliest =
            |probe: Option<Probe>| now.max(started + probe.map_or(0, |probe| probe.delay));

        let ContainerSpec {
            readiness,
            liveness,
            ..
        } = *self.spec;
        self.state.readiness = probe::start_failing(readiness, now, earliest(readiness));
        self.state.liveness = probe::start_passing(liveness, started, earliest(liveness));
    }

    fn probe_startup(&mut self) {
        let Some(startup) = self.spec.startup.filter(|_| !self.state.startup.passing) else {
            return;
        };
        let mut successes = self.state.startup;
        let mut failures = self.state.liveness;
        let health = |at| health::liveness(self.state, at);

        let passed_in_time = probe::advance(&mut successes, startup, health, self.now)
            .is_some_and(|passed| probe::advance(&mut failures, startup, health, passed).is_none());
        self.state.startup = successes;
        if passed_in_time {
            self.finish_startup();
        }
    }

    fn probe_liveness(&mut self) {
        let Some(liveness) = killing_probe(self.state, self.spec) else {
            return;
        };
        let mut prober = self.state.liveness;
        let health = |at| health::liveness(self.state, at);
        let failed = probe::advance(&mut prober, liveness, health, self.now);
        self.state.liveness = prober;

        if failed.is_some() {
            self.events.push(PodEvent::ProbeKill {
                container: self.index,
                startup: !self.state.startup.passing,
            });
            self.stop(self.now, self.now + self.pod_spec.grace);
        }
    }

    fn probe_readiness(&mut self) {
        let Some(readiness) = self.spec.readiness.filter(|_| self.state.startup.passing) else {
            return;
        };
        let mut prober = self.state.readiness;
        let health = |at| health::readiness(self.state, at);
        // Each call stops at a change, and there may have been several.
        while probe::advance(&mut prober, readiness, health, self.now).is_some() {}
        self.state.readiness = prober;
    }

    /// Runs the preStop hook, sends SIGTERM no earlier than `signal`, and kills at `deadline`.
    pub fn stop(&mut self, signal: Millis, deadline: Millis) {
        let behaviour = &self.state.behaviour;
        let hook = match self.spec.pre_stop {
            Hook::None => 0,
            Hook::Sleep(time) => time,
            Hook::Opaque => behaviour.hook,
        };
        let sigterm = signal.max(self.now + hook);
        let clean_exit = match behaviour.fault {
            Fault::IgnoreSigterm => NEVER,
            _ => sigterm + behaviour.stop,
        };

        self.state.phase = Phase::Stopping {
            sigterm: sigterm.min(deadline),
            exit: clean_exit.min(deadline),
            killed: clean_exit > deadline,
        };
    }

    pub fn exit(&mut self, cause: ExitCause) {
        let container = self.index;
        let exit = Exit {
            started: self.state.started.unwrap_or(0),
            at: self.now,
            code: cause.code(),
            out_of_memory: cause == ExitCause::OutOfMemory,
            probed: matches!(cause, ExitCause::ProbeStop | ExitCause::ProbeKill),
        };
        let previous = self.state.last_exit.replace(exit);
        self.state.startup.passing = false;

        if self.spec.role == Role::Init && exit.code == 0 {
            self.state.phase = Phase::Done;
            self.events.push(PodEvent::InitDone { container });
            return;
        }

        let until = self.back_off(exit, previous);
        self.state.phase = if self.pod_spec.restarts_containers {
            Phase::BackOff { until }
        } else {
            Phase::Done
        };
        self.events.push(PodEvent::Exited {
            container,
            code: exit.code,
            out_of_memory: exit.out_of_memory,
            back_off: until - exit.at,
        });
    }

    /// Gives the time of the restart, and lengthens the next wait. The first restart is immediate.
    fn back_off(&mut self, exit: Exit, previous: Option<Exit>) -> Millis {
        let ran_long = exit.at - exit.started > back_off::RESET_AFTER;
        let wait = if ran_long { 0 } else { self.state.back_off };
        self.state.back_off = back_off::after(wait);

        // After a probe's kill, the kubelet counts the wait from the exit before this one.
        let since = match previous {
            Some(previous) if exit.probed => previous.at,
            _ => exit.at,
        };
        exit.at.max(since + wait)
    }
}

/// The probe whose failure kills the container now.
fn killing_probe(state: &Container, spec: &ContainerSpec) -> Option<Probe> {
    if state.startup.passing {
        spec.liveness
    } else {
        spec.startup
    }
}

/// When something next happens to a container that has started.
pub fn next_wake(state: &Container, spec: &ContainerSpec, now: Millis) -> Millis {
    match state.phase {
        Phase::Waiting | Phase::PullFailed { .. } | Phase::Done => NEVER,
        Phase::BackOff { until } => until,
        Phase::Running => next_wake_while_running(state, spec, now),
        Phase::Stopping { sigterm, exit, .. } => {
            let next_step = if sigterm > now { sigterm } else { exit };
            next_step.min(health::liveness(state, now).until)
        }
    }
}

fn next_wake_while_running(state: &Container, spec: &ContainerSpec, now: Millis) -> Millis {
    let liveness = |at| health::liveness(state, at);
    let readiness = |at| health::readiness(state, at);
    let horizon = if state.behaviour.fault == Fault::Flapping && spec.readiness.is_some() {
        now + FLAPS_AHEAD * health::flap_interval(&state.behaviour)
    } else {
        NEVER
    };

    let exits = health::own_exit(state, spec.role).map_or(NEVER, |exit| exit.at);
    let is_killed = probe::next_change(state.liveness, killing_probe(state, spec), liveness, NEVER);
    let readiness_changes = if state.startup.passing {
        probe::next_change(state.readiness, spec.readiness, readiness, horizon)
    } else {
        probe::next_change(state.startup, spec.startup, liveness, NEVER)
    };

    exits
        .min(is_killed)
        .min(readiness_changes)
        .min(liveness(now).until)
        .min(horizon)
}
