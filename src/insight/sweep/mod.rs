//! A map of outcomes over two settings, and the fastest cell that meets an operator's limits.

mod axes;
mod figure;
mod limits;
mod patch;

pub use axes::{Axes, MOST_VALUES, default_axes};
pub use figure::Figure;
pub use limits::{Breach, Limits};
pub use patch::patch_command;

use super::{Analysis, Outcome, Summary};
use crate::api::Json;
use crate::kubectl::Toolbox;
use crate::model::SECOND;
use crate::scenario::{APP, Edit, EditError, Focus, Knob, Scenario, Setting, catalogue};
use std::cmp::Reverse;

/// `minReadySeconds` must stay below the default progress deadline of 600 s.
const MOST_MIN_READY_SECONDS: u32 = 599;

/// A map that is worked out one cell at a time, so that a page can draw it as it fills.
pub struct Sweep {
    /// With the prerequisites in it.
    base: Scenario,
    toolbox: &'static Toolbox,
    pub focus: Focus,
    pub axes: Axes,
    /// The values of the columns and of the rows.
    pub values: Axes<Vec<u32>>,
    pub limits: Limits,
    /// What the limits call for beyond the two axes. Every cell has these.
    pub prerequisites: Vec<Setting>,
    /// Those worked out so far, row by row.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub values: Axes<u32>,
    pub summary: Summary,
    pub broken: Vec<Breach>,
}

/// Why a cell has no figure to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Void {
    Refused,
    NeverCompletes,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SweepError {
    SameSettingTwice,
    /// The scenario does not take a setting that the map needs.
    Edit(EditError),
}

/// Why no cell is the answer.
#[derive(Clone, Debug, PartialEq)]
pub enum NoBest {
    /// The rollout is paused, partitioned or OnDelete.
    WaitsForPerson,
    NoneCompletes,
    /// Every cell that completes breaks the limit that the nearest does.
    LimitOutOfReach(Nearest),
    /// Some cell meets that limit, and none meets all of them.
    LimitsConflict(Nearest),
}

/// The cell that breaks the fewest limits, and the first of those.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    pub settings: Vec<Setting>,
    pub breach: Breach,
}

impl From<EditError> for SweepError {
    fn from(error: EditError) -> Self {
        Self::Edit(error)
    }
}

impl Cell {
    pub fn void(&self) -> Option<Void> {
        match self.summary.outcome {
            Outcome::Invalid => Some(Void::Refused),
            Outcome::Stuck | Outcome::Manual | Outcome::Deleted | Outcome::Unknown => {
                Some(Void::NeverCompletes)
            }
            Outcome::Complete | Outcome::Degraded => None,
        }
    }
}

impl Sweep {
    /// An empty map. `advance` fills it.
    pub fn new(
        analysis: &Analysis,
        focus: &Focus,
        axes: Axes,
        limits: Limits,
    ) -> Result<Self, SweepError> {
        if axes.across == axes.down {
            return Err(SweepError::SameSettingTwice);
        }

        // A setting that the manifest can't take is one error, not a map full of refusals.
        let base = (*analysis.run.scenario).clone();
        let sample = [axes.across, axes.down].map(|knob| Edit::Set(knob.with_number(1)));
        base.with_edits(focus, &sample)?;

        let workload = analysis.find(focus);
        let replicas = workload.map_or(1, |workload| analysis.run.cluster()[workload].replicas);
        let mut sweep = Self {
            base,
            toolbox: analysis.run.last.toolbox,
            focus: focus.clone(),
            axes,
            values: Axes {
                across: axes::values(axes.across, replicas),
                down: axes::values(axes.down, replicas),
            },
            limits,
            prerequisites: Vec::new(),
            cells: Vec::new(),
        };

        if let Some(setting) = sweep.needed_pre_stop() {
            sweep.require(setting)?;
        }
        if let Some(setting) = sweep.needed_min_ready() {
            sweep.require(setting)?;
        }
        Ok(sweep)
    }

    /// How many cells the full map has.
    pub fn size(&self) -> usize {
        self.values.across.len() * self.values.down.len()
    }

    /// Works out one more cell. Gives false once the map is full.
    pub fn advance(&mut self) -> bool {
        let index = self.cells.len();
        if index == self.size() {
            return false;
        }

        let columns = self.values.across.len();
        let cell = self.work_out(Axes {
            across: self.values.across[index % columns],
            down: self.values.down[index / columns],
        });
        self.cells.push(cell);
        true
    }

    /// The scenario of the cell with these values.
    pub fn scenario(&self, values: Axes<u32>) -> Result<Scenario, SweepError> {
        Ok(self.with(&self.axis_settings(values))?)
    }

    /// All that a cell sets: its two values, then the prerequisites.
    pub fn settings(&self, cell: &Cell) -> Vec<Setting> {
        let mut settings = self.axis_settings(cell.values);
        settings.extend(&self.prerequisites);
        settings
    }

    /// The fastest cell that meets every limit; of equals, the gentlest.
    pub fn best(&self) -> Result<&Cell, NoBest> {
        let cells_that_end = |outcome| {
            self.cells
                .iter()
                .filter(move |cell| cell.summary.outcome == outcome)
        };
        let rank = |cell: &&Cell| {
            let summary = &cell.summary;
            (
                cell.broken.len(),
                summary.duration,
                Reverse(summary.fewest_available),
                summary.most_pods,
            )
        };

        let Some(cell) = cells_that_end(Outcome::Complete).min_by_key(rank) else {
            return match cells_that_end(Outcome::Manual).next() {
                Some(_) => Err(NoBest::WaitsForPerson),
                None => Err(NoBest::NoneCompletes),
            };
        };
        let Some(&breach) = cell.broken.first() else {
            return Ok(cell);
        };

        let nearest = Nearest {
            settings: self.settings(cell),
            breach,
        };
        let breaks_it_too =
            |other: &Cell| other.broken.iter().any(|own| own.is_of_same_limit(&breach));
        if cells_that_end(Outcome::Complete).all(breaks_it_too) {
            Err(NoBest::LimitOutOfReach(nearest))
        } else {
            Err(NoBest::LimitsConflict(nearest))
        }
    }

    fn work_out(&self, values: Axes<u32>) -> Cell {
        let Ok(scenario) = self.scenario(values) else {
            return Cell {
                values,
                summary: Summary::default(),
                broken: Vec::new(),
            };
        };
        let analysis = Analysis::new(scenario, self.toolbox);
        let workload = analysis.find(&self.focus);
        let summary = workload
            .map(|workload| analysis.summary(workload))
            .unwrap_or_default();

        // Only a cell that could still be the answer is worth a second run.
        let mut broken = self.limits.broken_by(&summary);
        if broken.is_empty() && summary.outcome == Outcome::Complete {
            broken.extend(self.broken_by_crash(&analysis.run.scenario));
        }
        Cell {
            values,
            summary,
            broken,
        }
    }

    /// A sleep that outlasts the route delay, without which every cell would lose requests.
    fn needed_pre_stop(&self) -> Option<Setting> {
        self.limits.most_failed_requests?;

        let route_delay = self.base.traffic.delay();
        let has_hook = self.focus.doc(&self.base).at(APP).has("lifecycle.preStop");
        if route_delay == 0 || has_hook || self.varies(Knob::PreStop) {
            return None;
        }
        Some(Setting::PreStopSeconds((route_delay / SECOND + 1) as u32))
    }

    /// The shortest `minReadySeconds` that catches the crash in the limits, found by bisection.
    fn needed_min_ready(&self) -> Option<Setting> {
        let crash_seconds = self.limits.catches_crash_after?;
        if self.varies(Knob::MinReadySeconds) {
            return None;
        }

        let longest = crash_seconds.saturating_add(1).min(MOST_MIN_READY_SECONDS);
        let candidates: Vec<Setting> = (0..=longest).map(Setting::MinReadySeconds).collect();
        let catches = |setting: &Setting| {
            self.with(&[*setting])
                .is_ok_and(|scenario| self.broken_by_crash(&scenario).is_none())
        };
        let too_short = candidates.partition_point(|setting| !catches(setting));
        candidates.get(too_short).copied()
    }

    fn require(&mut self, setting: Setting) -> Result<(), EditError> {
        self.base = self.with(&[setting])?;
        self.prerequisites.push(setting);
        Ok(())
    }

    fn varies(&self, knob: Knob) -> bool {
        knob == self.axes.across || knob == self.axes.down
    }

    fn axis_settings(&self, values: Axes<u32>) -> Vec<Setting> {
        vec![
            self.axes.across.with_number(values.across),
            self.axes.down.with_number(values.down),
        ]
    }

    fn with(&self, settings: &[Setting]) -> Result<Scenario, EditError> {
        let edits = catalogue::policy(self.focus.kind, settings);
        self.base.with_edits(&self.focus, &edits)
    }

    fn broken_by_crash(&self, scenario: &Scenario) -> Option<Breach> {
        self.limits
            .broken_by_crash(scenario, &self.focus, self.toolbox)
    }
}
