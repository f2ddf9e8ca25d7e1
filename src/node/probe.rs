//! Probes, computed rather than ticked: the cost is in changes of health, not in the number of probes.

use crate::api::Probe;
use crate::cluster::Prober;
use crate::model::Millis;

/// The time of something that will not happen.
pub const NEVER: Millis = Millis::MAX;

/// What a probe would find at some moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Health {
    pub passes: bool,
    /// The first later moment at which that may differ.
    pub until: Millis,
}

impl Health {
    pub fn passing_until(until: Millis) -> Self {
        Self {
            passes: true,
            until,
        }
    }

    pub fn failing_until(until: Millis) -> Self {
        Self {
            passes: false,
            until,
        }
    }
}

/// A prober that has yet to pass, as for startup and readiness. With no probe it passes from the start.
///
/// Its ticks fall each period from `anchor`, the first of them no earlier than `earliest`.
pub fn start_failing(probe: Option<Probe>, anchor: Millis, earliest: Millis) -> Prober {
    let first_tick = |probe: Probe| {
        let periods = earliest.saturating_sub(anchor).div_ceil(probe.period);
        anchor + periods * probe.period
    };
    Prober {
        next: probe.map_or(NEVER, first_tick),
        streak: 0,
        passing: probe.is_none(),
    }
}

/// As [`start_failing`], for one that passes until it has failed often enough, as liveness does.
pub fn start_passing(probe: Option<Probe>, anchor: Millis, earliest: Millis) -> Prober {
    Prober {
        passing: true,
        ..start_failing(probe, anchor, earliest)
    }
}

/// Runs the ticks up to `until`, and stops early at one that changes the result. Gives that tick's time.
///
/// Ticks that find the same health are taken together. Say that the next is at 10 s, the period is
/// 5 s, and the app fails until 32 s. That is 5 ticks, so a threshold of 3 is met at 20 s.
pub fn advance(
    prober: &mut Prober,
    probe: Probe,
    health_at: impl Fn(Millis) -> Health,
    until: Millis,
) -> Option<Millis> {
    while prober.next <= until && prober.next != NEVER {
        let health = health_at(prober.next);
        debug_assert!(health.until > prober.next);
        let ticks = (until.min(health.until - 1) - prober.next) / probe.period + 1;

        if health.passes == prober.passing {
            prober.streak = 0;
        } else {
            let threshold = if health.passes {
                probe.successes
            } else {
                probe.failures
            };
            let needed = u64::from(threshold.saturating_sub(prober.streak)).max(1);
            if ticks >= needed {
                let at = prober.next + (needed - 1) * probe.period;
                *prober = Prober {
                    next: at + probe.period,
                    streak: 0,
                    passing: health.passes,
                };
                return Some(at);
            }
            prober.streak += ticks as u32;
        }

        let elapsed = ticks.saturating_mul(probe.period);
        prober.next = prober.next.saturating_add(elapsed);
    }
    None
}

/// When the result next changes, looking no further than `horizon`. [`NEVER`] if it does not.
pub fn next_change(
    mut prober: Prober,
    probe: Option<Probe>,
    health_at: impl Fn(Millis) -> Health,
    horizon: Millis,
) -> Millis {
    probe
        .and_then(|probe| advance(&mut prober, probe, health_at, horizon))
        .unwrap_or(NEVER)
}
