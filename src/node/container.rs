//! The life of one container: pull, start, probes, exit and back-off.

use super::probe::{self, NEVER};
use crate::api::pod_spec::Hook;
use crate::api::{ContainerSpec, Probe, Role};
use crate::cluster::{Container, Exit, Phase};
use crate::model::{App, Fault, Millis, PodEvent, SECOND};

/// The exit code after SIGKILL.
const KILLED: u8 = 137;
const FIRST_BACK_OFF: Millis = 10 * SECOND;
const LONGEST_BACK_OFF: Millis = 300 * SECOND;
const BACK_OFF_RESET: Millis = 600 * SECOND;
/// How far ahead flapping readiness is worked out in one go.
const FLAPS_AHEAD: Millis = 64;

pub struct Life<'a> {
    pub state: &'a mut Container,
    pub spec: &'a ContainerSpec,
    pub index: u8,
    pub now: Millis,
    pub events: &'a mut Vec<PodEvent>,
}

impl Life<'_> {
    /// Makes the transitions that are due. `pulled` is when its image arrives, once nothing else holds it back.
    pub fn advance(&mut self, pulled: Option<Millis>, grace: Millis, restarts: bool) {
        let now = self.now;
        match self.state.phase {
            Phase::Waiting if pulled.is_none_or(|at| at > now) => {}
            Phase::Waiting if self.state.behaviour.fault == Fault::ImagePull => {
                self.state.phase = Phase::PullFailed { since: now };
                self.events.push(PodEvent::PullFailed {
                    container: self.index,
                });
            }
            Phase::Waiting => self.start(),
            Phase::BackOff { until } if until <= now => {
                self.state.restarts += 1;
                self.start();
            }
            _ => {}
        }
        if self.state.phase == Phase::Running {
            match own_exit(self.state, self.spec).filter(|(at, _)| *at <= now) {
                Some((_, code)) => self.exit(code, false, restarts),
                None => self.probe(grace),
            }
        }
        if let Phase::Stopping { exit, killed, .. } = self.state.phase
            && exit <= now
        {
            self.exit(if killed { KILLED } else { 0 }, true, restarts);
        }
    }

    fn start(&mut self) {
        let (state, spec, now) = (&mut *self.state, self.spec, self.now);
        (state.phase, state.started) = (Phase::Running, Some(now));
        let first = now + spec.startup.map_or(0, |probe| probe.delay);
        state.startup = probe::start(spec.startup, now, first, false);
        state.liveness = probe::start(spec.startup, now, first, true);
        state.readiness = probe::start(None, now, now, false);
        self.events.push(PodEvent::Started {
            container: self.index,
            restarts: state.restarts,
        });
        if spec.startup.is_none() {
            self.begin_probing();
        }
    }

    /// Readiness is tried at once and ticks from now; liveness keeps the ticks that began with the container.
    fn begin_probing(&mut self) {
        let (started, now) = (self.state.started.unwrap_or(0), self.now);
        let earliest =
            |probe: Option<Probe>| now.max(started + probe.map_or(0, |probe| probe.delay));
        self.state.readiness = probe::start(
            self.spec.readiness,
            now,
            earliest(self.spec.readiness),
            false,
        );
        self.state.liveness = probe::start(
            self.spec.liveness,
            started,
            earliest(self.spec.liveness),
            true,
        );
    }

    fn probe(&mut self, grace: Millis) {
        let (snapshot, now) = (self.state.clone(), self.now);
        let alive = |at| is_alive(&snapshot, at);
        if let Some(startup) = self.spec.startup.filter(|_| !self.state.startup.passing) {
            let mut failures = self.state.liveness;
            let passed = probe::advance(&mut self.state.startup, startup, &alive, now);
            if passed.is_some()
                && probe::advance(&mut failures, startup, &alive, passed.unwrap_or(now)).is_none()
            {
                self.begin_probing();
            }
        }
        if let Some(guard) = guard(self.state, self.spec)
            && probe::advance(&mut self.state.liveness, guard, &alive, now).is_some()
        {
            self.events.push(PodEvent::ProbeKill {
                container: self.index,
                startup: !self.state.startup.passing,
            });
            self.stop(now, now + grace);
        }
        if let Some(readiness) = self.spec.readiness.filter(|_| self.state.startup.passing) {
            while probe::advance(
                &mut self.state.readiness,
                readiness,
                &|at| is_ready(&snapshot, at),
                now,
            )
            .is_some()
            {}
        }
    }

    /// Runs the preStop hook, sends SIGTERM no earlier than `signal`, and kills at `deadline`.
    pub fn stop(&mut self, signal: Millis, deadline: Millis) {
        let behaviour = self.state.behaviour;
        let hook = match self.spec.pre_stop {
            Hook::None => 0,
            Hook::Sleep(time) => time,
            Hook::Opaque => behaviour.hook,
        };
        let sigterm = signal.max(self.now + hook).min(deadline);
        let willing = if behaviour.fault == Fault::IgnoreSigterm {
            NEVER
        } else {
            signal.max(self.now + hook) + behaviour.stop
        };
        self.state.phase = Phase::Stopping {
            sigterm,
            exit: willing.min(deadline),
            killed: willing > deadline,
        };
    }

    /// The first restart is immediate; later ones wait 10 s, doubling up to 5 minutes.
    pub fn exit(&mut self, code: u8, probed: bool, restarts: bool) {
        let (state, container, out_of_memory) =
            (&mut *self.state, self.index, code == KILLED && !probed);
        let exit = Exit {
            started: state.started.unwrap_or(0),
            at: self.now,
            code,
            out_of_memory,
            probed,
        };
        let previous = state.last_exit.replace(exit);
        state.startup.passing = false;
        if self.spec.role == Role::Init && exit.code == 0 {
            state.phase = Phase::Done;
            return self.events.push(PodEvent::InitDone { container });
        }
        if exit.at - exit.started > BACK_OFF_RESET {
            state.back_off = 0;
        }
        // After a probe's kill, the kubelet counts the wait from the exit before this one.
        let since = previous
            .filter(|_| exit.probed)
            .map_or(exit.at, |previous| previous.at);
        let until = exit.at.max(since + state.back_off);
        state.back_off = (2 * state.back_off).clamp(FIRST_BACK_OFF, LONGEST_BACK_OFF);
        state.phase = if restarts {
            Phase::BackOff { until }
        } else {
            Phase::Done
        };

        self.events.push(PodEvent::Exited {
            container,
            code,
            out_of_memory,
            back_off: until - exit.at,
        });
    }
}

/// The probe whose failure kills the container now.
fn guard(state: &Container, spec: &ContainerSpec) -> Option<Probe> {
    if state.startup.passing {
        spec.liveness
    } else {
        spec.startup
    }
}

/// When it exits of its own accord, and with what code.
fn own_exit(state: &Container, spec: &ContainerSpec) -> Option<(Millis, u8)> {
    let (behaviour, is_init) = (state.behaviour, spec.role == Role::Init);
    let (uptime, code) = match behaviour.fault {
        Fault::Crash | Fault::InitFails if is_init => (behaviour.boot, 1),
        Fault::Crash => (behaviour.after, 1),
        Fault::OutOfMemory => (behaviour.after, KILLED),
        _ if is_init => (behaviour.boot, 0),
        _ => return None,
    };
    Some((state.started? + uptime, code))
}

fn is_alive(state: &Container, at: Millis) -> (bool, Millis) {
    let (started, behaviour) = (state.started.unwrap_or(0), &state.behaviour);
    let hangs = if behaviour.fault == Fault::Hang {
        started + behaviour.after
    } else {
        NEVER
    };
    match started + behaviour.boot {
        _ if at >= hangs => (false, NEVER),
        booted if at < booted => (false, booted),
        _ => (true, hangs),
    }
}

fn is_ready(state: &Container, at: Millis) -> (bool, Millis) {
    let (started, behaviour) = (state.started.unwrap_or(0), &state.behaviour);
    let (booted, turns) = (started + behaviour.boot, started + behaviour.after);
    match (state.forced_readiness, behaviour.fault) {
        (Some(false), _) | (None, Fault::NeverReady) => (false, NEVER),
        _ if at < booted => (false, booted),
        (None, Fault::Unready) => {
            if at < turns {
                (true, turns)
            } else {
                (false, NEVER)
            }
        }
        (None, Fault::Flapping) => {
            let spell = behaviour.after.max(SECOND);
            let spells = (at - started) / spell;
            (spells.is_multiple_of(2), started + (spells + 1) * spell)
        }
        _ => (true, NEVER),
    }
}

/// What a request to the container meets.
pub fn app(state: &Container, now: Millis) -> App {
    let never_boots =
        state.behaviour.fault == Fault::NeverReady && state.forced_readiness != Some(true);
    let goes_on =
        state.behaviour.serves_after_sigterm || state.behaviour.fault == Fault::IgnoreSigterm;
    match state.phase {
        Phase::Waiting | Phase::PullFailed { .. } => App::Booting,
        Phase::BackOff { .. } | Phase::Done => App::Crashed,
        Phase::Stopping { sigterm, .. } if sigterm <= now && !goes_on => App::Stopping,
        _ => match is_alive(state, now) {
            (false, NEVER) => App::Hung,
            (true, _) if !never_boots => App::Serving,
            _ => App::Booting,
        },
    }
}

/// When something next happens to a container that has started.
pub fn next_wake(state: &Container, spec: &ContainerSpec, now: Millis) -> Millis {
    let alive = |at| is_alive(state, at);
    match state.phase {
        Phase::BackOff { until } => until,
        Phase::Stopping { sigterm, exit, .. } => {
            (if sigterm > now { sigterm } else { exit }).min(alive(now).1)
        }
        Phase::Running => {
            let flaps = state.behaviour.fault == Fault::Flapping && spec.readiness.is_some();
            let horizon = if flaps {
                now + FLAPS_AHEAD * state.behaviour.after.max(SECOND)
            } else {
                NEVER
            };
            let changes = [
                own_exit(state, spec).map(|(at, _)| at),
                probe::next_change(state.liveness, guard(state, spec), &alive, NEVER),
                match state.startup.passing {
                    true => probe::next_change(
                        state.readiness,
                        spec.readiness,
                        &|at| is_ready(state, at),
                        horizon,
                    ),
                    false => probe::next_change(state.startup, spec.startup, &alive, NEVER),
                },
            ];
            changes
                .into_iter()
                .flatten()
                .fold(alive(now).1.min(horizon), Millis::min)
        }
        _ => NEVER,
    }
}

/// How many pulls have failed by `now`, when the last did, and when the next starts.
pub fn pull_attempts(first_failure: Millis, pull: Millis, now: Millis) -> (u32, Millis, Millis) {
    let (mut failures, mut failed, mut wait) = (1, first_failure, FIRST_BACK_OFF);
    while failed + wait + pull <= now {
        (failures, failed, wait) = (
            failures + 1,
            failed + wait + pull,
            (2 * wait).min(LONGEST_BACK_OFF),
        );
    }
    (failures, failed, failed + wait)
}

/// When a container that waits to be pulled or restarted is next tried.
pub fn next_pull(state: &Container, now: Millis) -> Option<Millis> {
    match state.phase {
        Phase::PullFailed { since } => Some(pull_attempts(since, state.behaviour.pull, now).2),
        Phase::BackOff { until } => Some(until),
        _ => None,
    }
}
