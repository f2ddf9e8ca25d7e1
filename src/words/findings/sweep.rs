//! A map's figures, cells and settings, and why it has no answer.

use crate::insight::sweep::{Axes, Breach, Cell, Figure, Nearest, NoBest, Sweep, SweepError, Void};
use crate::model::text::{count, grouped};
use crate::scenario::Setting;
use std::fmt;

pub fn figure(figure: Figure) -> &'static str {
    match figure {
        Figure::Seconds => "Seconds to finish",
        Figure::FewestAvailable => "Fewest available",
        Figure::MostPods => "Most pods at once",
        Figure::FailedRequests => "Failed requests",
    }
}

/// `Seconds to finish, by maxSurge (across) and maxUnavailable (down).`
pub fn caption(shown: Figure, axes: Axes) -> String {
    let across = axes.across.name();
    let down = axes.down.name();
    format!("{}, by {across} (across) and {down} (down).", figure(shown))
}

/// What a cell shows in place of a figure.
pub fn mark(void: Void) -> &'static str {
    match void {
        Void::Refused => "×",
        Void::NeverCompletes => "∞",
    }
}

/// A cell's settings: `maxSurge 2, maxUnavailable 0`.
pub fn describe(sweep: &Sweep, cell: &Cell) -> String {
    settings(&sweep.settings(cell))
}

/// How a cell's rollout goes, and the first limit that it breaks.
pub fn outcome(cell: &Cell) -> String {
    let summary = &cell.summary;
    if summary.duration.is_none() {
        return format!("{}.", summary.outcome.word());
    }

    let figures = format!(
        "{} s, at least {} of {} available, at most {} pods, {} failed requests.",
        Figure::Seconds.of(summary),
        summary.fewest_available,
        summary.replicas,
        summary.most_pods,
        grouped(summary.failed_requests)
    );
    match cell.broken.first() {
        Some(first) => format!("{figures} Breaks a limit: {}.", breach(first)),
        None => figures,
    }
}

/// A clause: `3 available, and 4 required`.
pub fn breach(breach: &Breach) -> String {
    match *breach {
        Breach::Availability {
            available,
            required,
        } => format!("{available} available, and {required} required"),
        Breach::ExtraPods { extra, allowed } => {
            let extra = count(extra, "extra pod");
            format!("{extra}, terminating ones included, and {allowed} allowed")
        }
        Breach::FailedRequests { failed, allowed } => {
            format!("{} failed requests, and {allowed} allowed", grouped(failed))
        }
        Breach::Time { allowed_seconds } => format!("not done within {allowed_seconds} s"),
        Breach::CrashGetsThrough { after_seconds } => {
            format!("a version that crashes after {after_seconds} s gets past the first batch")
        }
    }
}

fn settings(settings: &[Setting]) -> String {
    let each = settings
        .iter()
        .map(|setting| format!("{} {}", setting.knob().name(), setting.amount()));
    each.collect::<Vec<_>>().join(", ")
}

fn limit(breach: &Breach) -> &'static str {
    match breach {
        Breach::Availability { .. } => "availability",
        Breach::ExtraPods { .. } => "extra pods",
        Breach::FailedRequests { .. } => "failed requests",
        Breach::Time { .. } => "time",
        Breach::CrashGetsThrough { .. } => "crash",
    }
}

impl fmt::Display for SweepError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SameSettingTwice => out.write_str("choose two different settings"),
            Self::Edit(error) => error.fmt(out),
        }
    }
}

impl fmt::Display for NoBest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::WaitsForPerson => out.write_str(
                "No settings complete the rollout, as it waits for a person: it is paused, \
                 partitioned or OnDelete.",
            ),
            Self::NoneCompletes => out.write_str("No settings on this map complete the rollout."),
            Self::LimitOutOfReach(nearest) => {
                let limit = limit(&nearest.breach);
                write!(out, "Every cell breaks the limit on {limit}. {nearest}")
            }
            Self::LimitsConflict(nearest) => {
                write!(out, "No cell meets all the limits together. {nearest}")
            }
        }
    }
}

impl fmt::Display for Nearest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let settings = settings(&self.settings);
        write!(
            out,
            "The nearest, {settings}, has {}.",
            breach(&self.breach)
        )
    }
}
