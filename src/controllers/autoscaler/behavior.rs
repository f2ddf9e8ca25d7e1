//! An autoscaler's `spec.behavior`: stabilisation windows, and limits on the rate of change.

use crate::api::Json;
use crate::cluster::{Autoscaler, Recommendation};
use crate::model::{Millis, SECOND, limits};
use serde_json::Value;
use std::cmp::Ordering;

const LONGEST_WINDOW: Millis = 3600 * SECOND;
const EVENTS_KEPT_FOR: Millis = 24 * 3600 * SECOND;
const DEFAULT_POLICIES: [ScalingPolicy; 2] = [
    ScalingPolicy {
        step: Step::Pods(4),
        period: 15 * SECOND,
    },
    ScalingPolicy {
        step: Step::Percent(100),
        period: 15 * SECOND,
    },
];

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
}

impl Direction {
    fn rules(self, behavior: &Value) -> &Value {
        match self {
            Self::Up => behavior.at("scaleUp"),
            Self::Down => behavior.at("scaleDown"),
        }
    }

    fn window(self, behavior: &Value) -> Millis {
        let default = match self {
            Self::Up => 0,
            Self::Down => 300,
        };
        let seconds = self.rules(behavior).at("stabilizationWindowSeconds");
        seconds.as_u64().unwrap_or(default) * SECOND
    }

    fn sign(self) -> i64 {
        match self {
            Self::Up => 1,
            Self::Down => -1,
        }
    }
}

/// How far the size may move within one period.
#[derive(Clone, Copy)]
struct ScalingPolicy {
    step: Step,
    period: Millis,
}

#[derive(Clone, Copy)]
enum Step {
    Pods(i64),
    Percent(i64),
}

impl ScalingPolicy {
    fn read(policy: &Value) -> Self {
        let value = policy.number("value").into();
        Self {
            step: match policy.text("type") {
                "Pods" => Step::Pods(value),
                _ => Step::Percent(value),
            },
            period: Millis::from(policy.number("periodSeconds")) * SECOND,
        }
    }

    /// The furthest size that it allows now. A rise of 50% from the 5 at the period's start reaches 8.
    fn reach(
        self,
        autoscaler: &Autoscaler,
        direction: Direction,
        now: Millis,
        current: u32,
    ) -> i64 {
        let recent = autoscaler
            .scale_events
            .iter()
            .filter(|event| event.at + self.period > now);
        let start = i64::from(current) - recent.map(|event| event.added).sum::<i64>();
        let pods = match self.step {
            Step::Pods(pods) => pods,
            Step::Percent(percent) => (start * percent + 99) / 100,
        };
        start + direction.sign() * pods
    }
}

/// Whether these sizes differ, and the behavior lets it get from one to the other in time.
pub fn allows(behavior: &Value, from: u32, to: u32) -> bool {
    let direction = match to.cmp(&from) {
        Ordering::Greater => Direction::Up,
        Ordering::Less => Direction::Down,
        Ordering::Equal => return false,
    };
    direction.rules(behavior).text("selectPolicy") != "Disabled"
}

/// Notes a recommendation, and gives how far toward it the autoscaler may go now.
pub fn restrain(
    autoscaler: &mut Autoscaler,
    behavior: &Value,
    now: Millis,
    current: u32,
    wanted: u32,
) -> u32 {
    let recommendations = &mut autoscaler.recommendations;
    if recommendations.is_empty() {
        recommendations.push(Recommendation {
            at: now,
            replicas: current,
        });
    }
    recommendations.retain(|old| old.at + LONGEST_WINDOW > now);
    autoscaler
        .scale_events
        .retain(|old| old.at + EVENTS_KEPT_FOR > now);

    let within = |direction: Direction| {
        let window = direction.window(behavior);
        let recent = recommendations
            .iter()
            .filter(move |old| old.at + window > now);
        recent.map(|old| old.replicas)
    };
    let lowest = within(Direction::Up).fold(wanted, u32::min);
    let highest = within(Direction::Down).fold(wanted, u32::max);
    recommendations.push(Recommendation {
        at: now,
        replicas: wanted,
    });

    // Without a `behavior`, an older rule holds: at most double, or up to 4.
    if behavior.is_null() {
        return highest.min((2 * current).max(4));
    }

    let stable = current.clamp(lowest, highest);
    let limit = |direction| rate_limit(autoscaler, behavior, direction, now, current);
    if stable > current {
        stable.min(limit(Direction::Up).max(current))
    } else {
        stable.max(limit(Direction::Down).min(current))
    }
}

fn rate_limit(
    autoscaler: &Autoscaler,
    behavior: &Value,
    direction: Direction,
    now: Millis,
    current: u32,
) -> u32 {
    let rules = direction.rules(behavior);
    let policies: Vec<ScalingPolicy> = if rules.has("policies") {
        rules
            .list("policies")
            .iter()
            .map(ScalingPolicy::read)
            .collect()
    } else {
        DEFAULT_POLICIES.to_vec()
    };

    let reaches = policies
        .iter()
        .map(|policy| policy.reach(autoscaler, direction, now, current));
    let distance = |reach: &i64| direction.sign() * reach;
    let reach = match rules.text("selectPolicy") {
        "Disabled" => None,
        "Min" => reaches.min_by_key(distance),
        _ => reaches.max_by_key(distance),
    };
    reach.map_or(current, |reach| {
        reach.clamp(0, limits::REPLICAS.into()) as u32
    })
}
