//! The two settings that a map varies, and the values that it tries.

use crate::controllers::Pacing;
use crate::scenario::{Focus, Knob, Scenario};

/// The most values on one axis.
pub const MOST_VALUES: u32 = 20;

/// One thing for each direction of the map: by default, the setting that varies along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes<T = Knob> {
    pub across: T,
    pub down: T,
}

/// The settings that matter most for a workload.
pub fn default_axes(scenario: &Scenario, focus: &Focus) -> Axes {
    match focus.kind.profile().pacing {
        Pacing::SurgeAndUnavailable => Axes {
            across: Knob::MaxSurge,
            down: Knob::MaxUnavailable,
        },
        // One that surges keeps every pod available, which no value of maxUnavailable can match.
        Pacing::SurgeOrUnavailable => Axes {
            across: if surges(scenario, focus) {
                Knob::MaxSurge
            } else {
                Knob::MaxUnavailable
            },
            down: Knob::MinReadySeconds,
        },
        Pacing::Partition | Pacing::None => Axes {
            across: Knob::MinReadySeconds,
            down: if focus.has_working_hook(scenario) {
                Knob::Replicas
            } else {
                Knob::PreStop
            },
        },
    }
}

fn surges(scenario: &Scenario, focus: &Focus) -> bool {
    let surge = Knob::MaxSurge.current(scenario, focus);
    surge.is_some_and(|surge| surge.number() > 0)
}

/// The values to try, from the least up to the largest that makes sense.
pub(super) fn values(knob: Knob, replicas: u32) -> Vec<u32> {
    match knob {
        Knob::MinReadySeconds => widening(0, 60),
        Knob::PreStop => widening(0, 19),
        Knob::Replicas | Knob::Nodes => widening(1, replicas.saturating_mul(2).clamp(8, 1000)),
        Knob::MaxSurge | Knob::MaxUnavailable | Knob::Partition => widening(0, replicas.max(1)),
    }
}

/// Every small value, then ever wider steps: each step adds 1, and the rest of the span is added along a cubic curve.
fn widening(least: u32, most: u32) -> Vec<u32> {
    let span = u64::from(most - least);
    let last_step = u64::from(MOST_VALUES - 1);
    let rest = span.saturating_sub(last_step);

    (0..=span.min(last_step))
        .map(|step| step + rest * step.pow(3) / last_step.pow(3))
        .map(|offset| least + offset as u32)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::widening;

    #[test]
    fn a_short_range_is_tried_in_full() {
        assert_eq!(widening(1, 4), [1, 2, 3, 4]);
    }

    #[test]
    fn a_long_range_is_dense_at_its_start_and_reaches_its_end() {
        let values = widening(0, 60);
        assert_eq!(values.len(), 20);
        assert_eq!(values[..7], [0, 1, 2, 3, 4, 5, 7]);
        assert_eq!(values[17..], [46, 52, 60]);
    }
}
