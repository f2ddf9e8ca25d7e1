//! A map of outcomes over two settings, and the fastest cell that meets an operator's limits.

mod advice;
mod axes;
mod baseline;
mod best;
mod figure;
mod limits;
mod patch;

pub use advice::{FileChange, Step};
pub use axes::{Axes, MOST_VALUES, default_axes};
pub use baseline::Floor;
pub use best::{Cause, Nearest, NoBest};
pub use figure::Figure;
pub use limits::{Breach, Limits};

use super::{Analysis, FailedLine, NoVerdict, Outcome, Summary};
use crate::api::Json;
use crate::model::SECOND;
use crate::scenario::{APP, Edit, EditError, Focus, Knob, Scenario, Setting};
use baseline::Baseline;
use serde_json::Value;

/// `minReadySeconds` must stay below the default progress deadline of 600 s.
const MOST_MIN_READY_SECONDS: u32 = 599;

/// A map that is worked out one cell at a time, so that a page can draw it as it fills.
pub struct Sweep {
    baseline: Baseline,
    pub focus: Focus,
    pub axes: Axes,
    /// The values of the columns and of the rows.
    pub values: Axes<Vec<u32>>,
    pub limits: Limits,
    /// `None` if the limits state an availability, or if today's rollout keeps none.
    pub floor: Option<Floor>,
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
    /// The first line of the script that fails with these settings.
    pub failed_line: Option<FailedLine>,
}

/// Why a cell has no figure to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Void {
    Refused,
    NeverCompletes,
    /// Its run was cut off, or a line of its script failed.
    NoVerdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SweepError {
    SameSettingTwice,
    NoVerdict(NoVerdict),
    /// The scenario does not take a setting that the map needs.
    Edit(EditError),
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
            Outcome::Stuck | Outcome::Manual | Outcome::Deleted => Some(Void::NeverCompletes),
            Outcome::Unknown => Some(Void::NoVerdict),
            Outcome::Complete | Outcome::Degraded => {
                self.failed_line.as_ref().map(|_| Void::NoVerdict)
            }
        }
    }

    /// Whether it may be recommended, limits aside.
    fn is_sound(&self) -> bool {
        self.summary.outcome == Outcome::Complete && self.failed_line.is_none()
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

        if let Some(reason) = analysis.no_verdict() {
            return Err(SweepError::NoVerdict(reason));
        }

        // A setting that the manifest can't take is one error, not a map full of refusals.
        let baseline = Baseline::new(analysis, focus);
        let sample = [axes.across, axes.down].map(|knob| Edit::Set(knob.with_number(1)));
        baseline.scenario.with_edits(focus, &sample)?;

        let floor = match limits.least_available {
            Some(_) => None,
            None => baseline.floor(analysis),
        };
        let workload = analysis.find(focus);
        let replicas = workload.map_or(1, |workload| analysis.run.cluster()[workload].replicas);
        let mut sweep = Self {
            baseline,
            focus: focus.clone(),
            axes,
            values: Axes {
                across: axes::values(axes.across, replicas),
                down: axes::values(axes.down, replicas),
            },
            limits,
            floor,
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

    /// The scenario of the cell with these values: that of a person who has followed its advice.
    pub fn scenario(&self, values: Axes<u32>) -> Result<Scenario, SweepError> {
        Ok(self.with(&self.axis_settings(values))?)
    }

    /// All that a cell sets: its two values, then the prerequisites.
    pub fn settings(&self, cell: &Cell) -> Vec<Setting> {
        self.and_prerequisites(&self.axis_settings(cell.values))
    }

    /// How to get a cell's figures. It may take a run.
    pub fn advice(&self, cell: &Cell) -> Result<Vec<Step>, SweepError> {
        Ok(self.baseline.advice(&self.settings(cell))?)
    }

    fn work_out(&self, values: Axes<u32>) -> Cell {
        let mut cell = Cell {
            values,
            summary: Summary::default(),
            broken: Vec::new(),
            failed_line: None,
        };
        let Ok(scenario) = self.scenario(values) else {
            return cell;
        };

        let analysis = Analysis::new(scenario, self.baseline.toolbox);
        if let Some(workload) = analysis.find(&self.focus) {
            cell.summary = analysis.summary(workload);
        }
        // Setup worked until it had these settings.
        if let Some(NoVerdict::SetupFailed(_)) = analysis.no_verdict() {
            cell.summary.outcome = Outcome::Invalid;
        }
        cell.failed_line = analysis.failed_lines().into_iter().next();

        cell.broken.extend(self.broken_floor(&cell));
        cell.broken.extend(self.limits.broken_by(&cell.summary));

        // Only a cell that could still be the answer is worth a second run.
        if cell.broken.is_empty() && cell.is_sound() {
            cell.broken
                .extend(self.broken_by_crash(&analysis.run.scenario));
        }
        cell
    }

    fn broken_floor(&self, cell: &Cell) -> Option<Breach> {
        let floor = self.floor.filter(|_| cell.void().is_none())?;
        let available = cell.summary.fewest_available;
        let required = floor.required(cell.summary.replicas);
        (available < required).then_some(Breach::Availability {
            available,
            required,
        })
    }

    /// A sleep that outlasts the route delay, without which every cell would lose requests.
    /// The running pods need it too, as they are the ones that stop.
    fn needed_pre_stop(&self) -> Option<Setting> {
        self.limits.most_failed_requests?;

        let route_delay = self.baseline.scenario.traffic.delay();
        let sleep = |doc: &Value| doc.at(APP).number("lifecycle.preStop.sleep.seconds");
        let has_other_hook = |doc: &Value| {
            doc.at(APP).has("lifecycle.preStop") && !doc.at(APP).has("lifecycle.preStop.sleep")
        };
        let is_covered =
            |doc: &Value| has_other_hook(doc) || u64::from(sleep(doc)) * SECOND >= route_delay;

        let next = self.focus.doc(&self.baseline.scenario);
        if has_other_hook(next) || self.varies(Knob::PreStop) {
            return None;
        }
        if !is_covered(next) {
            return Some(Setting::PreStopSeconds((route_delay / SECOND + 1) as u32));
        }

        let live = self.baseline.live.as_ref()?;
        (!is_covered(live)).then(|| Setting::PreStopSeconds(sleep(next)))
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
        self.with(&[setting])?;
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
        self.baseline.following(&self.and_prerequisites(settings))
    }

    fn and_prerequisites(&self, settings: &[Setting]) -> Vec<Setting> {
        [settings, &self.prerequisites].concat()
    }

    fn broken_by_crash(&self, scenario: &Scenario) -> Option<Breach> {
        self.limits
            .broken_by_crash(scenario, &self.focus, self.baseline.toolbox)
    }
}
