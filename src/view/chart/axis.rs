//! The time axis, on which a long wait takes little room.

use crate::insight::Story;
use crate::model::{Millis, SECOND};
use std::collections::BTreeSet;
use std::ops::Range;

/// A gap between steps that is longer than this is squeezed on the chart and announced in playback.
pub const LONG_WAIT: Millis = 45 * SECOND;
const SQUEEZED_TO: Millis = 15 * SECOND;
/// The axis goes on past the last step, by this fraction of its length or by the shortest tail.
const TAIL_DIVISOR: Millis = 14;
const SHORTEST_TAIL: Millis = 2 * SECOND;

const TICK_SECONDS: [u64; 14] = [
    1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600,
];
const LONGEST_TICK_SECONDS: u64 = 86_400;
/// In pixels. The least is lower than the aim to allow for rounding.
const AIMED_TICK_DISTANCE: f64 = 64.0;
const LEAST_TICK_DISTANCE: i32 = 62;

/// All its times are counted from the start of the script, so several runs can share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// At least two, in order. The axis is linear between neighbours.
    knots: Vec<Knot>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Knot {
    time: Millis,
    /// How far along the axis: its time, less what was squeezed out before it.
    along: Millis,
}

pub struct Tick {
    /// Pixels from the start of the axis.
    pub x: i32,
    pub time: Millis,
}

impl Axis {
    pub fn of(stories: &[&Story]) -> Self {
        let mut times = BTreeSet::new();
        for story in stories {
            times.extend(story.steps.iter().map(|step| step.at - story.run().origin));
        }
        Self::through(times)
    }

    fn through(times: BTreeSet<Millis>) -> Self {
        let mut last = Knot::default();
        let mut knots = vec![last];
        for time in times {
            let gap = time - last.time;
            if gap > LONG_WAIT {
                let after = Knot {
                    time,
                    along: last.along + SQUEEZED_TO,
                };
                knots.extend([last, after]);
                last = after;
            } else {
                last = Knot {
                    time,
                    along: last.along + gap,
                };
            }
        }

        let tail = (last.along / TAIL_DIVISOR).max(SHORTEST_TAIL);
        knots.push(Knot {
            time: last.time + tail,
            along: last.along + tail,
        });
        Self { knots }
    }

    /// How far along the axis a time is, from 0 to 1.
    pub fn share(&self, time: Millis) -> f64 {
        self.convert(time as f64, |knot| knot.time, |knot| knot.along) / self.length()
    }

    /// The inverse of `share`.
    pub fn time(&self, share: f64) -> Millis {
        self.convert(share * self.length(), |knot| knot.along, |knot| knot.time) as Millis
    }

    /// Pixels from the start of an axis that is `span` pixels long.
    pub fn x(&self, time: Millis, span: i32) -> i32 {
        (self.share(time) * f64::from(span)).round() as i32
    }

    /// The waits that are squeezed.
    pub fn waits(&self) -> impl Iterator<Item = Range<Millis>> {
        self.knots
            .windows(2)
            .filter(|pair| is_squeezed(pair))
            .map(|pair| pair[0].time..pair[1].time)
    }

    /// The start, the end of each wait and round times, in that order of precedence, as far as they fit.
    pub fn ticks(&self, span: i32) -> Vec<Tick> {
        let least_seconds = self.length() * AIMED_TICK_DISTANCE / f64::from(span) / SECOND as f64;
        let seconds = TICK_SECONDS
            .into_iter()
            .find(|seconds| *seconds as f64 >= least_seconds);
        let interval = seconds.unwrap_or(LONGEST_TICK_SECONDS) * SECOND;

        let mut times = vec![0];
        times.extend(self.waits().map(|wait| wait.end));
        for pair in self.knots.windows(2).filter(|pair| !is_squeezed(pair)) {
            let first = pair[0].time.next_multiple_of(interval);
            times.extend((first..=pair[1].time).step_by(interval as usize));
        }

        let mut ticks: Vec<Tick> = Vec::new();
        for time in times {
            let x = self.x(time, span);
            if ticks
                .iter()
                .all(|tick| (tick.x - x).abs() >= LEAST_TICK_DISTANCE)
            {
                ticks.push(Tick { x, time });
            }
        }
        ticks
    }

    fn length(&self) -> f64 {
        self.knots[self.knots.len() - 1].along as f64
    }

    /// Interpolates from one measure of the knots to the other. Beyond an end, it gives that end.
    fn convert(&self, value: f64, from: fn(Knot) -> Millis, to: fn(Knot) -> Millis) -> f64 {
        let passed = self
            .knots
            .partition_point(|knot| from(*knot) as f64 <= value);
        let index = passed.clamp(1, self.knots.len() - 1);
        let before = self.knots[index - 1];
        let after = self.knots[index];

        let distance = (from(after) - from(before)).max(1) as f64;
        let share = ((value - from(before) as f64) / distance).clamp(0.0, 1.0);
        to(before) as f64 + (to(after) - to(before)) as f64 * share
    }
}

fn is_squeezed(pair: &[Knot]) -> bool {
    pair[1].time - pair[0].time > pair[1].along - pair[0].along
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_of_ten_minutes_is_as_long_as_fifteen_seconds() {
        // 10 s, the wait as 15 s, 3 s more and a tail of 2 s make an axis of 30 s.
        let axis = Axis::through([0, 10, 610, 613].map(|seconds| seconds * SECOND).into());
        for (seconds, x) in [
            (0, 0),
            (10, 100),
            (310, 175),
            (610, 250),
            (615, 300),
            (999, 300),
        ] {
            assert_eq!(axis.x(seconds * SECOND, 300), x, "{seconds} s");
        }
        assert_eq!(axis.time(0.5), 210 * SECOND);
        assert_eq!(axis.waits().next(), Some(10 * SECOND..610 * SECOND));
    }
}
