//! Pods and requests over time, drawn once for each run. Long waits are squeezed, and marked as such.

mod axis;
mod backend;
mod drawing;
mod series;

pub use axis::LONG_WAIT;

use super::{Rect, Shape};
use crate::insight::Story;
use crate::model::Millis;
use axis::Axis;
use series::Series;

/// The margins around the plotted area. The left and bottom ones hold the labels.
pub(super) const LEFT: i32 = 40;
const RIGHT: i32 = 8;
const TOP: i32 = 10;
const BOTTOM: i32 = 20;

const HANDLE_RADIUS: i32 = 5;
/// A time that is picked with the pointer is rounded down to a multiple of this.
const POINTER_PRECISION: Millis = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Pods,
    Requests,
}

/// Whether what comes after the playhead can be seen. A lesson hides it until its question is answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Future {
    Shown,
    Hidden,
}

/// One band of a chart.
#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    /// The class that gives it its colour.
    pub class: String,
    pub label: String,
}

/// A chart that can be drawn at any size. Its times are those of its run, as a step's are.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    series: Series,
    axis: Axis,
    /// When the run's script began, which is 0 on the axis.
    origin: Millis,
    /// The value at the top.
    highest: f64,
}

impl Plot {
    pub fn of(story: &Story, subject: Subject) -> Self {
        Self::on_axis(story, subject, Axis::of(&[story]))
    }

    /// A chart of pods for each story, all to the same scales.
    pub fn on_shared_axes(stories: &[&Story]) -> Vec<Self> {
        let axis = Axis::of(stories);
        let mut plots: Vec<Self> = stories
            .iter()
            .map(|story| Self::on_axis(story, Subject::Pods, axis.clone()))
            .collect();

        let highest = plots.iter().map(|plot| plot.highest).fold(0.0, f64::max);
        for plot in &mut plots {
            plot.highest = highest;
        }
        plots
    }

    fn on_axis(story: &Story, subject: Subject, axis: Axis) -> Self {
        let series = Series::of(story, subject);
        Self {
            highest: series.highest(),
            series,
            axis,
            origin: story.run().origin,
        }
    }

    /// The bands, from the bottom up.
    pub fn legend(&self) -> Vec<LegendEntry> {
        self.series.bands.clone()
    }

    /// The height of all the bands together at a time.
    pub fn total_at(&self, time: Millis) -> f64 {
        let row = self.series.rows.iter().rfind(|row| row.at <= time);
        row.map_or(0.0, |row| row.stacked(row.bands.len()))
    }

    /// All but the playhead.
    pub fn draw(&self, width: i32, height: i32) -> Shape {
        drawing::draw(self, width, height)
    }

    /// A layer to go above `draw`'s, with a veil over the future.
    pub fn playhead(&self, time: Millis, width: i32, height: i32, future: Future) -> Shape {
        let share = self.axis.share(time.saturating_sub(self.origin));
        let x = LEFT + (share * f64::from(span(width))) as i32;
        let baseline = height - BOTTOM;
        let veil_class = match future {
            Future::Shown => "veil",
            Future::Hidden => "veil opaque",
        };

        let shapes = vec![
            Shape::rect(veil_class, Rect::new(x, 0, width - x, baseline + 1), 0),
            Shape::path(
                "mark",
                &format!("M{x} {}V{}", HANDLE_RADIUS - 1, baseline + 2),
            ),
            Shape::circle("handle", x, HANDLE_RADIUS, HANDLE_RADIUS),
        ];
        Shape::group("playhead", shapes)
    }

    /// The time under the pointer, to a tenth of a second. In a margin, it is that of the nearer end.
    pub fn time_at(&self, x: i32, width: i32) -> Millis {
        let time = self.origin + self.axis.time(f64::from(x - LEFT) / f64::from(span(width)));
        time - time % POINTER_PRECISION
    }
}

/// The length of the time axis on a chart of this width.
fn span(width: i32) -> i32 {
    (width - LEFT - RIGHT).max(1)
}
