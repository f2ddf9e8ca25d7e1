//! What is running today, and the scenario in which a person brings other settings in.

use super::patch::Patch;
use crate::api::{Json, Kind};
use crate::controllers;
use crate::insight::{Analysis, Outcome, Summary};
use crate::kubectl::Toolbox;
use crate::scenario::{Edit, EditError, Focus, Scenario, Setting, catalogue};
use serde_json::Value;
use std::rc::Rc;

/// Ends the line of setup that a cell adds, so that the next map can start from what ran before it.
const MARK: &str = " # from Find settings";

pub(super) struct Baseline {
    pub scenario: Rc<Scenario>,
    pub toolbox: &'static Toolbox,
    pub focus: Focus,
    /// The workload as the script finds it. `None` if the script creates it.
    pub live: Option<Rc<Value>>,
}

/// The availability of today's rollout, which holds unless a limit on it is stated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    pub available: u32,
    pub replicas: u32,
}

impl Floor {
    /// No fewer pods than today, and no smaller a share of them.
    pub(super) fn required(self, replicas: u32) -> u32 {
        let scaled = u64::from(self.available) * u64::from(replicas);
        let share = scaled.div_ceil(self.replicas.into());
        self.available.max(share as u32)
    }

    fn of(summary: Summary) -> Option<Self> {
        let has_run = !matches!(summary.outcome, Outcome::Invalid | Outcome::Unknown);
        let available = summary.fewest_available.min(summary.replicas);
        (has_run && available > 0).then_some(Self {
            available,
            replicas: summary.replicas,
        })
    }
}

impl Baseline {
    pub fn new(analysis: &Analysis, focus: &Focus) -> Self {
        if let Some(earlier) = without_added_lines(&analysis.run.scenario) {
            return Self::new(&analysis.rerun(earlier), focus);
        }

        let cluster = &analysis.run.start().cluster;
        let object = focus.set(cluster).map(|set| cluster[set].object);
        Self {
            scenario: analysis.run.scenario.clone(),
            toolbox: analysis.run.last.toolbox,
            focus: focus.clone(),
            live: object.map(|object| cluster[object].doc.clone()),
        }
    }

    /// The higher of the next manifest's and the running strategy's, so that trying a reckless cell does not lower it.
    pub fn floor(&self, analysis: &Analysis) -> Option<Floor> {
        let floor_in = |analysis: &Analysis| {
            let workload = analysis.find(&self.focus)?;
            Floor::of(analysis.summary(workload))
        };

        let as_running = self
            .with_running_strategy()
            .and_then(|scenario| floor_in(&analysis.rerun(scenario)));
        let both = floor_in(analysis).into_iter().chain(as_running);
        both.max_by_key(|floor| floor.available)
    }

    /// The scenario of a person who follows the advice for these settings.
    pub fn following(&self, settings: &[Setting]) -> Result<Scenario, EditError> {
        let edited = self.edited(settings)?;
        match self.patch(&edited, settings) {
            Some(patch) if self.releases_file() && self.must_come_first(&patch) => {
                let line = patch.command(&self.focus) + MARK;
                edited.with_edits(&self.focus, &[Edit::AppendToSetup(line)])
            }
            _ => Ok(edited),
        }
    }

    /// With the settings in the file that is released.
    pub fn edited(&self, settings: &[Setting]) -> Result<Scenario, EditError> {
        let edits = catalogue::policy(self.focus.kind, settings);
        let mut edited = self.scenario.with_edits(&self.focus, &edits)?;

        // The running manifest stays as the record of what runs. But behaviour that goes by its
        // name would not pass to a version that a patch makes, so then it takes the edits too.
        if let Some(running) = &self.focus.running
            && self.releases_file()
            && !edited.versions.contains_key(running)
        {
            edited.set_file(running, self.scenario.file(running));
        }
        Ok(edited)
    }

    /// `None` if nothing runs yet, if nothing differs, or if Kubernetes refuses the edited manifest.
    pub fn patch(&self, edited: &Scenario, settings: &[Setting]) -> Option<Patch> {
        let live = self.live.as_ref()?;
        let patch = Patch::between(live, &self.admitted(edited)?, &self.focus, settings);
        (!patch.is_empty()).then_some(patch)
    }

    /// Whether the release applies a manifest of its own, which brings its settings with it.
    pub fn releases_file(&self) -> bool {
        self.focus.next.is_some() && self.focus.next != self.focus.running
    }

    /// Whether the running pods have to change before the release, which can't do that for them.
    pub fn must_come_first(&self, patch: &Patch) -> bool {
        patch.rolls() || self.live.as_ref().is_some_and(|live| patch.scales(live))
    }

    fn admitted(&self, scenario: &Scenario) -> Option<Value> {
        let kind = Kind::named(self.focus.kind.name());
        controllers::admit(&kind, self.focus.doc(scenario), None).ok()
    }

    /// `None` if the next manifest has that strategy anyway.
    fn with_running_strategy(&self) -> Option<Scenario> {
        let path = self.focus.kind.strategy_path();
        let running = self.live.as_ref()?.at(path);
        let next = self.admitted(&self.scenario);
        if next.is_some_and(|next| next.at(path) == running) {
            return None;
        }

        let edits = [
            Edit::Field(path.to_owned(), Value::Null),
            Edit::Field(path.to_owned(), running.clone()),
        ];
        self.scenario.with_edits(&self.focus, &edits).ok()
    }
}

/// `None` if no cell has added one.
fn without_added_lines(scenario: &Scenario) -> Option<Scenario> {
    let is_added = |line: &str| line.ends_with(MARK);
    if !scenario.setup.lines().any(is_added) {
        return None;
    }

    let kept = scenario.setup.lines().filter(|line| !is_added(line));
    Some(Scenario {
        setup: kept.flat_map(|line| [line, "\n"]).collect(),
        ..scenario.clone()
    })
}
