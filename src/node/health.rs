//! What a container's behaviour makes it do: how it answers probes and requests, and when it exits.

use super::container::ExitCause;
use super::probe::{Health, NEVER};
use crate::api::Role;
use crate::cluster::{Container, Phase};
use crate::model::{App, Behaviour, Fault, Millis, SECOND};

/// An exit that nothing outside the container brings about.
#[derive(Clone, Copy)]
pub struct OwnExit {
    pub at: Millis,
    pub cause: ExitCause,
}

pub fn own_exit(state: &Container, role: Role) -> Option<OwnExit> {
    let behaviour = &state.behaviour;
    let (uptime, cause) = match (behaviour.fault, role) {
        (Fault::Crash | Fault::InitFails, Role::Init) => (behaviour.boot, ExitCause::Error),
        (Fault::Crash, _) => (behaviour.after, ExitCause::Error),
        (Fault::OutOfMemory, _) => (behaviour.after, ExitCause::OutOfMemory),
        (_, Role::Init) => (behaviour.boot, ExitCause::Completed),
        _ => return None,
    };
    Some(OwnExit {
        at: state.started? + uptime,
        cause,
    })
}

/// What a startup or liveness probe would find at a time.
pub fn liveness(state: &Container, at: Millis) -> Health {
    let started = state.started.unwrap_or(0);
    let booted = started + state.behaviour.boot;
    let hangs = match state.behaviour.fault {
        Fault::Hang => started + state.behaviour.after,
        _ => NEVER,
    };

    if at >= hangs {
        Health::failing_until(NEVER)
    } else if at < booted {
        Health::failing_until(booted)
    } else {
        Health::passing_until(hangs)
    }
}

/// What a readiness probe would find at a time.
pub fn readiness(state: &Container, at: Millis) -> Health {
    let started = state.started.unwrap_or(0);
    let booted = started + state.behaviour.boot;
    let turns_unready = started + state.behaviour.after;

    match (state.forced_readiness, state.behaviour.fault) {
        (Some(false), _) | (None, Fault::NeverReady) => Health::failing_until(NEVER),
        _ if at < booted => Health::failing_until(booted),
        (None, Fault::Unready) if at < turns_unready => Health::passing_until(turns_unready),
        (None, Fault::Unready) => Health::failing_until(NEVER),
        (None, Fault::Flapping) => {
            let interval = flap_interval(&state.behaviour);
            let flaps = (at - started) / interval;
            Health {
                passes: flaps.is_multiple_of(2),
                until: started + (flaps + 1) * interval,
            }
        }
        _ => Health::passing_until(NEVER),
    }
}

/// How long a flapping container stays ready, and then unready.
pub fn flap_interval(behaviour: &Behaviour) -> Millis {
    behaviour.after.max(SECOND)
}

/// What a request to the container meets.
pub fn app(state: &Container, now: Millis) -> App {
    let fault = state.behaviour.fault;
    let never_boots = fault == Fault::NeverReady && state.forced_readiness != Some(true);
    let serves_on = state.behaviour.serves_after_sigterm || fault == Fault::IgnoreSigterm;

    match state.phase {
        Phase::Waiting | Phase::PullFailed { .. } => App::Booting,
        Phase::BackOff { .. } | Phase::Done => App::Crashed,
        Phase::Stopping { sigterm, .. } if sigterm <= now && !serves_on => App::Stopping,
        Phase::Running | Phase::Stopping { .. } => {
            let health = liveness(state, now);
            if health == Health::failing_until(NEVER) {
                App::Hung
            } else if health.passes && !never_boots {
                App::Serving
            } else {
                App::Booting
            }
        }
    }
}
