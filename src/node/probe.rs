//! Probes, computed rather than ticked: the cost is in changes of health, not in the number of probes.

use crate::api::Probe;
use crate::cluster::Prober;
use crate::model::Millis;

pub const NEVER: Millis = Millis::MAX;

/// For a moment: whether a probe would pass then, and the first later moment at which that may differ.
pub type Health<'a> = &'a dyn Fn(Millis) -> (bool, Millis);

/// A prober whose ticks fall each period from `anchor`, the first of them no earlier than `earliest`.
pub fn start(probe: Option<Probe>, anchor: Millis, earliest: Millis, passing: bool) -> Prober {
    let first_tick = |probe: Probe| {
        anchor + earliest.saturating_sub(anchor).div_ceil(probe.period) * probe.period
    };
    Prober {
        next: probe.map_or(NEVER, first_tick),
        streak: 0,
        passing: passing || probe.is_none(),
    }
}

/// Runs the ticks up to `until`, and stops early at one that changes the result. Gives that tick's time.
pub fn advance(prober: &mut Prober, probe: Probe, health: Health, until: Millis) -> Option<Millis> {
    while prober.next <= until && prober.next != NEVER {
        let (passes, changes) = health(prober.next);
        let last = until.min(changes - 1);
        let ticks = (last - prober.next) / probe.period + 1;
        let needed = u64::from(
            if passes {
                probe.successes
            } else {
                probe.failures
            }
            .saturating_sub(prober.streak),
        )
        .max(1);
        if passes != prober.passing && ticks >= needed {
            let at = prober.next + (needed - 1) * probe.period;
            *prober = Prober {
                next: at + probe.period,
                streak: 0,
                passing: passes,
            };
            return Some(at);
        }
        prober.streak = if passes == prober.passing {
            0
        } else {
            prober.streak + ticks as u32
        };
        prober.next = prober
            .next
            .saturating_add(ticks.saturating_mul(probe.period));
    }
    None
}

/// When the result next changes, looking no further than `horizon`.
pub fn next_change(
    prober: Prober,
    probe: Option<Probe>,
    health: Health,
    horizon: Millis,
) -> Option<Millis> {
    advance(&mut { prober }, probe?, health, horizon)
}
