//! SHIM: this whole file goes, once tests/engine/{import,properties,work}.rs are off it.

use super::{FixText, sweep};
use crate::insight::sweep::{Axes, Cell, Figure, Limits, NoBest, Sweep};
use crate::insight::{Analysis, Finding, Summary, check};
use crate::model::SetId;
use crate::scenario::import::Bundle;
use crate::scenario::{EditError, Knob};
use std::ops::Deref;

// SHIM: use words::findings::ReportText
pub struct Report {
    pub summary: Summary,
    pub findings: Vec<Entry>,
    pub assumed: Vec<String>,
}

pub struct Entry {
    pub code: &'static str,
    pub title: String,
    pub detail: String,
    pub mends: Vec<String>,
}

// SHIM: use check::manifests(bundle, limits).map(|verdict| words::findings::report(&verdict))
pub fn bundle(bundle: &Bundle, limits: &Limits) -> Vec<Report> {
    let entry = |entry: super::EntryText| Entry {
        code: entry.code,
        title: entry.title,
        detail: entry.detail,
        mends: entry.fixes,
    };

    let report = |verdict| {
        let text = super::report(&verdict);
        Report {
            summary: text.summary,
            findings: text.findings.into_iter().map(entry).collect(),
            assumed: text.assumed,
        }
    };
    check::manifests(bundle, limits).map(report).collect()
}

pub struct FigureName {
    pub name: &'static str,
}

// SHIM: use Figure::ALL.map(Figure::name)
pub const FIGURES: [FigureName; 4] = [
    FigureName {
        name: Figure::Seconds.name(),
    },
    FigureName {
        name: Figure::FewestAvailable.name(),
    },
    FigureName {
        name: Figure::MostPods.name(),
    },
    FigureName {
        name: Figure::FailedRequests.name(),
    },
];

impl Analysis {
    // SHIM: use try_fixes, and words::findings::fix
    pub fn mends(&self, workload: SetId, finding: &Finding) -> Vec<FixText> {
        self.try_fixes(workload, finding)
            .iter()
            .map(super::fix)
            .collect()
    }
}

// SHIM: use Axes { across, down }
impl From<[Knob; 2]> for Axes {
    fn from([across, down]: [Knob; 2]) -> Self {
        Self { across, down }
    }
}

impl Cell {
    // SHIM: use Cell::void
    pub fn mark(&self) -> Option<&'static str> {
        self.void().map(sweep::mark)
    }
}

impl Sweep {
    // SHIM: use words::findings::sweep::describe
    pub fn describe(&self, cell: &Cell) -> String {
        sweep::describe(self, cell)
    }
}

// SHIM: use `.to_string()`
impl Deref for NoBest {
    type Target = str;

    fn deref(&self) -> &str {
        self.to_string().leak()
    }
}

// SHIM: use `.to_string()`
impl Deref for EditError {
    type Target = str;

    fn deref(&self) -> &str {
        self.to_string().leak()
    }
}
