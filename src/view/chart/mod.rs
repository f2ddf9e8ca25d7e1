//! Pods and requests over time, drawn once for each run. Long waits are squeezed, and marked as such.

mod axis;

pub use axis::{Axis, LONG_WAIT};

use crate::insight::narration::requests::label;
use crate::insight::{COLOURS, Story};
use crate::model::{Millis, text::grouped};
use crate::traffic::Fate;
use plotters::coord::types::RangedCoordi32;
use plotters::prelude::*;
use std::collections::BTreeSet;

pub const LEFT: i32 = 40;
pub const RIGHT: i32 = 8;
const TOP: i32 = 10;
const BOTTOM: i32 = 20;
/// Steps of the vertical scale.
const FULL: i32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Pods,
    Requests,
}

/// Bands stacked from the bottom, and lines across them.
pub struct Series {
    /// A class and a legend's words.
    pub bands: Vec<(String, String)>,
    /// The bands' values and then the lines', from each time on.
    rows: Vec<(Millis, Vec<f64>)>,
}

impl Series {
    pub fn of(story: &Story, subject: Subject) -> Self {
        let mut series = if subject == Subject::Pods {
            Self::pods(story)
        } else {
            Self::requests(story)
        };
        for band in (0..series.bands.len()).rev() {
            if series.rows.iter().all(|(_, values)| values[band] == 0.0) {
                series.bands.remove(band);
                series
                    .rows
                    .iter_mut()
                    .for_each(|(_, values)| _ = values.remove(band));
            }
        }
        series
    }

    fn versions(story: &Story, suffix: &str) -> Vec<(String, String)> {
        let cluster = story.run().cluster();
        let tag = |colour: u8| {
            let mut versions = (0..cluster.sets.len())
                .map(crate::model::SetId::at)
                .filter(|id| {
                    cluster[*id].pods_created > 0
                        && story.analysis.colour(Some(*id)) == Some(colour)
                });
            versions
                .rfind(|id| {
                    cluster[*id].origin.map_or(
                        cluster[*id].kind == crate::api::SetKind::ReplicaSet,
                        |(maker, _)| story.stage.contains(&maker),
                    )
                })
                .map_or("", |id| cluster[id].template.tag())
        };
        (0..COLOURS as u8)
            .map(|colour| {
                (
                    format!("c{colour}"),
                    format!("{} {suffix}", crate::model::text::clipped(tag(colour), 14)),
                )
            })
            .collect()
    }

    fn pods(story: &Story) -> Self {
        let mut bands = Self::versions(story, "available");
        bands.extend(
            [("coming", "not yet available"), ("going", "terminating")]
                .map(|(class, words)| (class.to_owned(), words.to_owned())),
        );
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
            let mut values = vec![0.0; COLOURS + 4];
            for sample in tracks().map(|track| track.at(at)) {
                let counts = sample.available.into_iter().chain([
                    sample.not_available,
                    sample.terminating,
                    sample.budget.floor,
                    sample.budget.ceiling.min(2 * sample.budget.desired),
                ]);
                values
                    .iter_mut()
                    .zip(counts)
                    .for_each(|(value, count)| *value += f64::from(count));
            }
            (at, values)
        };
        Self {
            bands,
            rows: times.iter().copied().map(row).collect(),
        }
    }

    fn requests(story: &Story) -> Self {
        let spans = story.flow().map_or(&[][..], |flow| &flow.spans);
        let fates: BTreeSet<Fate> = spans
            .iter()
            .flat_map(|(_, streams)| streams)
            .filter(|stream| stream.fails_users())
            .map(|stream| stream.fate)
            .collect();
        let mut bands = Self::versions(story, "served");
        bands.extend(fates.iter().copied().enumerate().map(|(index, fate)| {
            (
                format!("lost{}", index % 3),
                format!("failed: {}", label(fate)),
            )
        }));
        let row = |(at, streams): &(Millis, Vec<crate::traffic::Stream>)| {
            let mut values = vec![0.0; bands.len()];
            for stream in streams.iter().filter(|stream| !stream.mirrored) {
                let band = fates
                    .iter()
                    .copied()
                    .position(|fate| fate == stream.fate)
                    .map_or(
                        story.analysis.colour(stream.version).unwrap_or(0).into(),
                        |index| COLOURS + index,
                    );
                values[band] += stream.per_second;
            }
            (*at, values)
        };
        Self {
            rows: spans.iter().map(row).collect(),
            bands,
        }
    }

    pub fn highest(&self) -> f64 {
        let top = |(_, values): &(Millis, Vec<f64>)| {
            values[self.bands.len()..]
                .iter()
                .fold(values[..self.bands.len()].iter().sum(), |top: f64, line| {
                    top.max(*line)
                })
        };
        self.rows.iter().map(top).fold(1.0, f64::max)
    }

    /// SVG elements, styled by class. No text of a user's goes into them.
    pub fn draw(&self, axis: &Axis, width: i32, height: i32, highest: f64) -> String {
        let (mut svg, mut classes) = (String::new(), Vec::<&str>::new());
        let (span, scale) = ((width - LEFT - RIGHT).max(1), |value: f64| {
            (value / highest * f64::from(FULL)) as i32
        });
        let x_of = |at: Millis| (axis.share(at) * f64::from(span)).round() as i32;
        // Rows that fall on one pixel are drawn as the last of them.
        let mut rows: Vec<(i32, &[f64])> = self
            .rows
            .iter()
            .rev()
            .map(|(at, values)| (x_of(*at), values.as_slice()))
            .collect();
        rows.dedup_by_key(|(x, _)| *x);
        rows.reverse();
        let outline = |level: &dyn Fn(&[f64]) -> f64| {
            let ends = rows.iter().skip(1).map(|(x, _)| *x).chain([span]);
            rows.iter()
                .zip(ends)
                .flat_map(|((from, values), to)| {
                    [(*from, scale(level(values))), (to, scale(level(values)))]
                })
                .collect::<Vec<_>>()
        };
        {
            let root =
                SVGBackend::with_string(&mut svg, (width.max(1) as u32, height.max(1) as u32))
                    .into_drawing_area();
            let plot = root.apply_coord_spec(Cartesian2d::<RangedCoordi32, RangedCoordi32>::new(
                0..span,
                0..FULL,
                (LEFT..LEFT + span, (height - BOTTOM).max(TOP + 1)..TOP),
            ));
            // plotters knows colours and not classes, so a colour stands for each class until the end.
            let mut ink = |class| {
                classes.push(class);
                RGBColor(1, 1, classes.len() as u8)
            };
            for (band, (class, _)) in self.bands.iter().enumerate() {
                let mut points = outline(&|values| values[..=band].iter().sum());
                points.extend(
                    outline(&|values| values[..band].iter().sum())
                        .into_iter()
                        .rev(),
                );
                _ = plot.draw(&Polygon::new(points, ink(class.as_str())));
            }
            let lines = self.bands.len()..rows.first().map_or(0, |(_, values)| values.len());
            let (bound, gap) = (ink("bound"), ink("squeezed"));
            lines.for_each(|line| {
                _ = plot.draw(&PathElement::new(outline(&|values| values[line]), bound))
            });
            for (from, to) in axis.waits().map(|(from, to)| (x_of(from), x_of(to))) {
                let zigzag = (0..=8).map(|step| {
                    (
                        (from + to) / 2 + if step % 2 == 0 { -3 } else { 3 },
                        FULL * step / 8,
                    )
                });
                _ = plot.draw(&PathElement::new(zigzag.collect::<Vec<_>>(), gap));
            }
        }
        let mut drawn = svg
            .split_once('>')
            .map_or("", |(_, inner)| inner)
            .replace("</svg>", "")
            .replace(" opacity=\"1\"", "");
        for (index, class) in classes.iter().enumerate() {
            drawn = drawn
                .replace(
                    &format!("fill=\"#0101{:02X}\"", index + 1),
                    &format!("class=\"band {class}\""),
                )
                .replace(
                    &format!("stroke=\"#0101{:02X}\"", index + 1),
                    &format!("class=\"{class}\""),
                );
        }
        self.labels(axis, span, height, highest).write(&mut drawn);
        drawn
    }

    fn labels(&self, axis: &Axis, span: i32, height: i32, highest: f64) -> super::Shape {
        let y_of = |value: f64| {
            height - BOTTOM - (value / highest * f64::from(height - BOTTOM - TOP)) as i32
        };
        let lines = self
            .rows
            .last()
            .map_or(&[][..], |(_, values)| &values[self.bands.len()..]);
        let (mut shapes, mut taken) = (Vec::new(), Vec::<i32>::new());
        for value in lines.iter().copied().chain([highest, 0.0]) {
            if taken.iter().all(|y| (y - y_of(value)).abs() >= 12) {
                taken.push(y_of(value));
                shapes.push(super::Shape::label(
                    "small faint end",
                    LEFT - 7,
                    y_of(value) + 4,
                    &grouped(value.round() as u64),
                ));
            }
        }
        for (x, words) in axis.ticks(span) {
            shapes.push(super::Shape::label(
                if x > span - 24 {
                    "small faint end"
                } else {
                    "small faint middle"
                },
                LEFT + x,
                height - 4,
                &words,
            ));
        }
        super::Shape::group("", shapes)
    }
}
