//! The numbers behind a chart: bands stacked from the bottom, and lines across them.

use super::{LegendEntry, Subject};
use crate::insight::{COLOURS, Story};
use crate::model::text::clipped;
use crate::model::{Millis, SetId};
use crate::traffic::{Fate, Stream};
use crate::view::stage::{colour_class, is_own_version, usable_ceiling};
use crate::words::stage as words;
use std::collections::BTreeSet;

const LONGEST_TAG: usize = 14;
/// The ways to fail take these in turn.
const FAILURE_CLASSES: [&str; 3] = ["lost0", "lost1", "lost2"];

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// From the bottom up. None is empty throughout.
    pub bands: Vec<LegendEntry>,
    /// In order of time.
    pub rows: Vec<Row>,
}

/// The values from one time until the next row's.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub at: Millis,
    /// The thickness of each band.
    pub bands: Vec<f64>,
    pub bounds: Option<Bounds>,
}

/// The lines on a chart of pods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub floor: f64,
    pub ceiling: f64,
}

impl Row {
    /// The height of the lowest `count` bands together.
    pub fn stacked(&self, count: usize) -> f64 {
        self.bands[..count].iter().sum()
    }

    fn highest(&self) -> f64 {
        let bounds = self.bounds.unwrap_or_default();
        self.stacked(self.bands.len())
            .max(bounds.floor)
            .max(bounds.ceiling)
    }
}

impl Series {
    pub fn of(story: &Story, subject: Subject) -> Self {
        let mut series = match subject {
            Subject::Pods => pods(story),
            Subject::Requests => requests(story),
        };
        series.remove_empty_bands();
        series
    }

    /// The top of the scale that it needs, which is at least 1.
    pub fn highest(&self) -> f64 {
        self.rows.iter().map(Row::highest).fold(1.0, f64::max)
    }

    fn remove_empty_bands(&mut self) {
        debug_assert!(
            self.rows
                .iter()
                .all(|row| row.bands.len() == self.bands.len())
        );
        for band in (0..self.bands.len()).rev() {
            if self.rows.iter().all(|row| row.bands[band] == 0.0) {
                self.bands.remove(band);
                for row in &mut self.rows {
                    row.bands.remove(band);
                }
            }
        }
    }
}

fn band(class: &str, label: &str) -> LegendEntry {
    LegendEntry {
        class: class.to_owned(),
        label: label.to_owned(),
    }
}

/// A band for each colour, labelled by the tag of the last version on stage that has it.
fn version_bands(story: &Story, label: fn(&str) -> String) -> Vec<LegendEntry> {
    let mut tags = [""; COLOURS];
    for (index, set) in story.run().cluster().sets.iter().enumerate() {
        let is_staged = match set.made_by() {
            Some(origin) => story.stage.contains(&origin.workload),
            None => is_own_version(set),
        };
        if is_staged
            && set.pods_created > 0
            && let Some(colour) = story.analysis.colour(Some(SetId::at(index)))
        {
            tags[usize::from(colour)] = set.template.tag();
        }
    }

    (0..)
        .zip(tags)
        .map(|(colour, tag)| {
            band(
                colour_class(Some(colour)),
                &label(&clipped(tag, LONGEST_TAG)),
            )
        })
        .collect()
}

fn pods(story: &Story) -> Series {
    let mut bands = version_bands(story, words::available_band);
    bands.push(band("coming", words::NOT_YET_AVAILABLE));
    bands.push(band("going", words::TERMINATING));

    let tracks = || {
        story
            .stage
            .iter()
            .map(|workload| story.analysis.track(*workload))
    };
    let times: BTreeSet<Millis> = tracks()
        .flat_map(|track| &track.samples)
        .map(|sample| sample.at)
        .collect();

    let row = |at: Millis| {
        let mut totals = vec![0.0; bands.len()];
        let mut bounds = Bounds::default();
        for sample in tracks().map(|track| track.live_at(at)) {
            let others = [sample.not_available, sample.terminating];
            let counts = sample.available.into_iter().chain(others);
            for (total, count) in totals.iter_mut().zip(counts) {
                *total += f64::from(count);
            }
            bounds.floor += f64::from(sample.budget.floor);
            bounds.ceiling += f64::from(usable_ceiling(sample.budget));
        }
        Row {
            at,
            bands: totals,
            bounds: Some(bounds),
        }
    };
    let rows = times.into_iter().map(row).collect();
    Series { bands, rows }
}

fn requests(story: &Story) -> Series {
    let spans = story.flow().map_or(&[][..], |flow| &flow.spans);
    let failures: BTreeSet<Fate> = spans
        .iter()
        .flat_map(|(_, streams)| streams)
        .filter(|stream| stream.fails_users())
        .map(|stream| stream.fate)
        .collect();

    let mut bands = version_bands(story, words::served_band);
    for (fate, class) in failures.iter().zip(FAILURE_CLASSES.iter().cycle()) {
        bands.push(band(class, &words::failed_band(*fate)));
    }
    let band_of = |stream: &Stream| match failures.iter().position(|fate| *fate == stream.fate) {
        Some(failure) => COLOURS + failure,
        None => usize::from(story.analysis.colour(stream.version).unwrap_or(0)),
    };

    let mut rows = Vec::new();
    for (at, streams) in spans {
        let mut rates = vec![0.0; bands.len()];
        for stream in streams.iter().filter(|stream| !stream.mirrored) {
            rates[band_of(stream)] += stream.per_second;
        }
        rows.push(Row {
            at: *at,
            bands: rates,
            bounds: None,
        });
    }
    Series { bands, rows }
}
