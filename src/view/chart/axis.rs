//! The time axis, on which a long wait takes little room.

use crate::insight::Story;
use crate::model::{Millis, SECOND, time::spoken};
use std::collections::BTreeSet;

/// A gap between steps that is longer than this is squeezed on the chart and announced in playback.
pub const LONG_WAIT: Millis = 45 * SECOND;
const SQUEEZED_TO: Millis = 15 * SECOND;

/// Times since the script began, and how far along the axis each is.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    origin: Millis,
    knots: Vec<(Millis, Millis)>,
}

impl Axis {
    /// One axis for several runs.
    pub fn of(stories: &[&Story]) -> Self {
        let since = |story: &Story, at: Millis| at - story.run().origin;
        let times: BTreeSet<Millis> = stories
            .iter()
            .flat_map(|story| story.steps.iter().map(|step| since(story, step.at)))
            .collect();
        let (mut knots, mut last) = (vec![(0, 0)], (0, 0));
        for time in times.iter().copied() {
            let gap = time - last.0;
            knots.extend(
                (gap > LONG_WAIT)
                    .then_some([last, (time, last.1 + SQUEEZED_TO)])
                    .into_iter()
                    .flatten(),
            );
            last = (
                time,
                last.1 + if gap > LONG_WAIT { SQUEEZED_TO } else { gap },
            );
        }
        let tail = (last.1 / 14).max(2 * SECOND);
        knots.push((last.0 + tail, last.1 + tail));
        Self {
            origin: stories.first().map_or(0, |story| story.run().origin),
            knots,
        }
    }

    /// The same axis for a run that began at another time.
    pub fn from(&self, origin: Millis) -> Self {
        Self {
            origin,
            ..self.clone()
        }
    }

    fn length(&self) -> f64 {
        self.knots.last().map_or(1.0, |(_, along)| *along as f64)
    }

    fn map(&self, value: f64, pick: fn(&(Millis, Millis)) -> (f64, f64)) -> f64 {
        let index = self
            .knots
            .partition_point(|knot| pick(knot).0 <= value)
            .clamp(1, self.knots.len() - 1);
        let ((from, low), (to, high)) = (pick(&self.knots[index - 1]), pick(&self.knots[index]));
        low + (high - low) * ((value - from) / (to - from).max(1.0)).clamp(0.0, 1.0)
    }

    /// From 0 to 1.
    pub fn share(&self, time: Millis) -> f64 {
        self.map(time.saturating_sub(self.origin) as f64, |(time, along)| {
            (*time as f64, *along as f64)
        }) / self.length()
    }

    pub fn time(&self, share: f64) -> Millis {
        self.origin
            + self.map(share * self.length(), |(time, along)| {
                (*along as f64, *time as f64)
            }) as Millis
    }

    pub fn waits(&self) -> impl Iterator<Item = (Millis, Millis)> {
        let squeezed = self
            .knots
            .windows(2)
            .filter(|pair| pair[1].0 - pair[0].0 > pair[1].1 - pair[0].1);
        squeezed.map(|pair| (self.origin + pair[0].0, self.origin + pair[1].0))
    }

    /// Pixels from the left, and words.
    pub fn ticks(&self, span: i32) -> Vec<(i32, String)> {
        let least = self.length() * 64.0 / f64::from(span) / 1e3;
        let step = [
            1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600,
        ]
        .into_iter()
        .find(|step| *step as f64 >= least)
        .unwrap_or(86_400)
            * SECOND;
        let round = self
            .knots
            .windows(2)
            .filter(|pair| pair[1].0 - pair[0].0 == pair[1].1 - pair[0].1)
            .flat_map(|pair| (pair[0].0.next_multiple_of(step)..=pair[1].0).step_by(step as usize));
        let mut ticks: Vec<(i32, String)> = Vec::new();
        for time in [0]
            .into_iter()
            .chain(self.waits().map(|(_, to)| to - self.origin))
            .chain(round)
        {
            let x = (self.share(self.origin + time) * f64::from(span)).round() as i32;
            ticks.extend(
                ticks
                    .iter()
                    .all(|(taken, _)| (taken - x).abs() >= 62)
                    .then(|| (x, spoken(time))),
            );
        }
        ticks
    }
}
